"""An action under way: it sets out from the pose that is shown, and plays whole or as a finger drives it."""

from math import exp, sqrt

import numpy as np
from scipy.ndimage import maximum_filter1d

from ball_character.state import FPS
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.skeleton import both, to_local, to_world
from ball_motion.take import Take
from ball_synthesis.blending import calmed, jolts
from ball_synthesis.skills.touch.action_model import ActionModel
from ball_synthesis.skills.touch.strokes import Drive
from ball_synthesis.stunts import ROUGHEST

ENTRY_FRAMES = 16
HOP_HEIGHT = 0.04
HOP_METRES = 0.04
"""A foot with this far to go to the action's stance is lifted by the whole height."""
HOP_SHARES = (0.2, 0.8)
"""Of the entry, between which a lifted foot travels."""

FASTEST_PACE = 2.5
"""How many times faster than its take a finger can drive an action."""
SHARPEST_DRIVE = 150.0
SHARPEST_CHANGE = 80.0
"""m/s^2. A finger hurries an action only up to the first, and a change of pace adds at most the second."""
SLOWEST_PART = 0.5
"""m/s. Where the take is stiller, its pace changes no faster."""
LAST_PACE = 0.3
"""A take that ends in full swing is slowed to this, before the steps back take over."""
FORESIGHT_FRAMES = 13
WIDEST_PULL = 0.3
"""Metres by which a finger can lead a part higher or wider than the action's take goes."""
PULL_SHARE = 0.5
"""Of the way by which the finger strays from the stroke. All of it would turn a rough hand into a wild blow."""
DRIVE_LAG = 0.03
PULL_LAG = 0.06
PULL_BACK_LAG = 0.2
AIRBORNE_METRES = 0.25
"""The whole body follows a pull only as its feet rise to this height."""


class Acting:
    """With no `drive`, it plays whole."""

    def __init__(self, action: ActionModel, start: Take, drive: Drive | None = None) -> None:
        self.action = action
        self.is_finished = False
        self.is_rewound = False
        self._take = _entered(action.take, start)
        self._drive = drive
        self._is_held = drive is not None
        self._frame = 0.0
        self._pace = 1.0
        self._pull = np.zeros(3)

        # Acceleration grows with the square of the pace, and with its change times the speed.
        sharpest = maximum_filter1d(jolts(self._take), FORESIGHT_FRAMES) + 1e-9
        speeds = rot.norm(curves.rate_of(self._take.positions(), FPS)).max(axis=1)
        self._fastest_paces = np.sqrt(SHARPEST_DRIVE / sharpest).clip(1, FASTEST_PACE)
        self._pace_changes = SHARPEST_CHANGE / np.maximum(speeds, SLOWEST_PART)
        seconds_left = np.arange(len(speeds))[::-1] / FPS
        ending_paces = np.maximum(np.sqrt(self._pace_changes * seconds_left), LAST_PACE)
        self._fastest_paces = np.minimum(self._fastest_paces, ending_paces)

    def touch(self, fingers: list[Finger]) -> None:
        """Every sample counts, since a quick finger may turn and lift between two poses."""
        if self._drive and self._is_held:
            finger = next((finger for finger in fingers if finger.id == self._drive.finger_id), None)
            if finger:
                self._drive.follow(finger)
            self._is_held = finger is not None and not self._drive.is_released

    def pose(self, seconds: float) -> Take:
        drive = self._drive
        runs_on = drive is None or drive.is_committed
        if drive and self._is_held:
            self._advance(self._pace_toward(drive.frame, seconds), seconds)
        else:
            self._advance(1.0 if runs_on else -1.0, seconds)
        self._aim(seconds)
        self.is_finished = self._frame == len(self._take) - 1 and not self._is_held
        self.is_rewound = self._frame == 0 and not self._is_held and not runs_on

        pose = self._take.at(np.array([self._frame]))
        if ik.ends_limb(self.action.joint):
            ik.move_limb(pose, self.action.joint, self._pull[None] * curves.ease(self._frame / ENTRY_FRAMES))
        else:
            pose.root[:] += self._pull * curves.ease(feet.sole_heights(pose, pose.positions()).min() / AIRBORNE_METRES)
        return pose

    def _advance(self, pace: float, seconds: float) -> None:
        frame = round(self._frame)
        fastest = self._fastest_paces[frame]
        change = self._pace_changes[frame] * seconds
        self._pace += float(np.clip(np.clip(pace, -fastest, fastest) - self._pace, -change, change))
        self._frame = min(max(self._frame + self._pace * FPS * seconds, 0), len(self._take) - 1)

    def _aim(self, seconds: float) -> None:
        """Pull the leading part to the side on which the finger passed, until the peak. A backswing is for the ball."""
        drive = self._drive
        has_backswing = ik.ends_limb(self.action.joint) and self.action.stroke.wind_up is not None
        if drive is None or has_backswing:
            return
        if self._is_held or (drive.is_committed and self._frame < self.action.peak):
            pull = drive.stray * min(WIDEST_PULL / (float(rot.norm(drive.stray)) + 1e-9), PULL_SHARE)
            self._pull = pull + (self._pull - pull) * exp(-seconds / PULL_LAG)
        else:
            self._pull = self._pull * exp(-seconds / PULL_BACK_LAG)

    def _pace_toward(self, goal: float, seconds: float) -> float:
        """The pace that reaches a frame, and can still stop there."""
        behind = (goal - self._frame) / FPS
        stoppable = sqrt(2 * self._pace_changes[round(self._frame)] * abs(behind))
        return float(np.clip(behind / max(DRIVE_LAG, seconds), -stoppable, stoppable))


def _entered(take: Take, start: Take) -> Take:
    """A take that begins in a pose, and hops into its own stance.

    This goes by the frame and not by time, so that a finger that turns back finds the pose that it left.
    """
    shares = np.arange(len(take)) / ENTRY_FRAMES
    eased = curves.ease(shares)[:, None]
    rotations = rot.blend(to_local(start.rotations)[[0] * len(take)], to_local(take.rotations), eased)
    entered = take.with_motion(start.root + (take.root - start.root) * eased, to_world(rotations))
    for joints in (feet.ANKLES, feet.TOES):
        entered.rotations[:, joints] = rot.blend(
            start.rotations[[0] * len(take)][:, joints], take.rotations[:, joints], eased
        )

    first_toes = start.positions()[:, feet.TOES]
    ways = take.positions()[:, feet.TOES] - first_toes
    lifting, landing = HOP_SHARES
    toes = first_toes + ways * curves.ease((shares - lifting) / (landing - lifting))[:, None, None]
    heights = HOP_HEIGHT * curves.ease(rot.norm(ways[:ENTRY_FRAMES]).max(axis=0) / HOP_METRES)
    lifts = np.outer(np.sin(np.pi * shares.clip(0, 1)) ** 2, heights)
    toes[..., 2] += lifts
    entered.root[:, 2] += lifts.min(axis=1)

    positions = entered.positions()
    ankles = positions[:, feet.ANKLES] + toes - positions[:, feet.TOES]
    ik.reach_legs(entered, ankles - positions[:, both("hip")])
    return calmed(entered, ROUGHEST)
