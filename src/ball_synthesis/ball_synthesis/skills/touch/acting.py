"""An action under way: it sets out from the pose that is shown, and plays whole or as a finger drives it."""

from math import exp, sqrt

import numpy as np
from scipy.ndimage import maximum_filter1d

from ball_character.state import FPS
from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_motion.skeleton import both, to_local, to_world
from ball_motion.take import Take
from ball_synthesis.blending import calmed, jolts
from ball_synthesis.skills.touch.strokes import ActionModel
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
COMMITTED = 0.7
"""The share of the leading part's way to its peak from which an action that is let go runs on."""
WIDEST_PULL = 0.3
"""Metres by which a finger can lead a part higher or wider than the action's take goes."""
DRIVE_LAG = 0.03
PULL_LAG = 0.06
PULL_BACK_LAG = 0.2
AIRBORNE_METRES = 0.25
"""The whole body follows a pull only as its feet rise to this height."""


class Acting:
    """Its `driver` is a finger's id, or None if it plays whole. `offset` is from the action's path to that finger's."""

    def __init__(self, action: ActionModel, start: Take, driver: int | None, offset: Array) -> None:
        self.action = action
        self.is_finished = False
        self.is_rewound = False
        self._take = _entered(action.take, start)
        self._driver = driver
        self._offset = offset
        self._frame = 0.0
        self._pace = 1.0
        self._runs_on = driver is None
        self._pull = np.zeros(3)

        # Acceleration grows with the square of the pace, and with its change times the speed.
        sharpest = maximum_filter1d(jolts(self._take), FORESIGHT_FRAMES) + 1e-9
        speeds = rot.norm(curves.rate_of(self._take.positions(), FPS)).max(axis=1)
        self._fastest_paces = np.sqrt(SHARPEST_DRIVE / sharpest).clip(1, FASTEST_PACE)
        self._pace_changes = SHARPEST_CHANGE / np.maximum(speeds, SLOWEST_PART)
        seconds_left = np.arange(len(speeds))[::-1] / FPS
        ending_paces = np.maximum(np.sqrt(self._pace_changes * seconds_left), LAST_PACE)
        self._fastest_paces = np.minimum(self._fastest_paces, ending_paces)

    def pose(self, fingers: list[Finger], seconds: float) -> Take:
        finger = next((finger for finger in fingers if finger.id == self._driver), None)
        if finger:
            pace = self._follow(finger, seconds)
        else:
            self._driver = None
            pace = 1.0 if self._runs_on else -1.0
            self._pull = self._pull * exp(-seconds / PULL_BACK_LAG)
        self._advance(pace, seconds)
        self.is_finished = self._frame == len(self._take) - 1 and (not finger or self._runs_on)
        self.is_rewound = self._frame == 0 and not finger and not self._runs_on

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

    def _follow(self, finger: Finger, seconds: float) -> float:
        """Pull the leading part toward the finger. Gives the pace that reaches it, and can still stop there."""
        action = self.action
        goal = action.frame_near(finger, self._offset, self._frame)
        metres = np.interp(goal, np.arange(len(action.along)), action.along)
        self._runs_on = bool(metres >= COMMITTED * action.along[action.peak])

        point = curves.linear(np.arange(len(action.path)), action.path, np.array([goal]))[0] + self._offset
        pull = finger.nearest(point) - point
        pull *= min(WIDEST_PULL / (rot.norm(pull) + 1e-9), 1)
        self._pull = pull + (self._pull - pull) * exp(-seconds / PULL_LAG)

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
