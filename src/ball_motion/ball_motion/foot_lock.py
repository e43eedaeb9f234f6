"""The one foot lock, for any motion, travelling or not.

The ball of a planted foot stays where it landed, and the foot may pivot on it. Whatever gap that opens to the animation
is closed during the next swing. If the gap grows too wide first, the foot takes a step. The lock needs no future frame:
it takes one pose at a time, or many, and then uses them to smooth its corrections.
"""

import numpy as np

from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import both
from ball_motion.take import Take, from_floor, on_floor

CATCH_UP_PER_SECOND = 13.0
"""The share of its gap that a swinging foot closes in a second."""
WIDEST_GAP = 0.17
STEP_SECONDS = 0.33
FIRM = 0.9
"""A foot that is planted this firmly can bear the body while the other steps."""
SWING_CLEARANCE = 0.035
CLEARANCE_SPEED = 0.5
"""m/s from which a swinging foot is kept the whole clearance above the floor."""
DEEPEST_CROUCH = 0.15
EASE_IN_FRAMES = 5


class FootLock:
    """`widest_gap` is how many metres a planted foot may be from its animated place before it steps there."""

    def __init__(self, widest_gap: float = WIDEST_GAP) -> None:
        self._widest_gap = widest_gap
        self._animated: list[complex] = []
        self._locked: list[complex] = []
        self._steps: list[list[float]] = [[], []]

    @property
    def gap(self) -> float:
        """Metres from the animated to the locked place, of the foot that is further off."""
        return max((abs(animated - locked) for animated, locked in zip(self._animated, self._locked)), default=0.0)

    def apply(self, take: Take, planted: Array, strength: Array | float = 1.0) -> None:
        """Edit the next frames in place. `planted` (frames, 2), from 0 to 1, gains any steps that are taken.

        `strength` (frames,) eases the corrections of height in or out. Those along the floor start from nothing.
        """
        positions = take.positions()
        toes = on_floor(positions[:, feet.TOES])
        before = np.array([self._locked]) if self._locked else toes[:0]
        tracks = self._track(toes, planted, take.fps)
        speeds = abs(curves.rate_of(np.concatenate([before, tracks]), take.fps))[len(before) :]

        heights = feet.sole_heights(take, positions)
        clearance = SWING_CLEARANCE * curves.ease(curves.smooth(speeds, 1.5) / CLEARANCE_SPEED)
        swinging = np.maximum(heights, clearance) * (1 - planted)
        wanted = np.maximum(swinging, np.minimum(heights, 0.1) - 0.05)  # A foot far up is not pulled to the floor.
        shifts = from_floor(tracks - toes)
        shifts[..., 2] = np.maximum(curves.smooth(wanted - heights, 1.0), -heights)
        shifts[..., 2] *= np.reshape(strength, (-1, 1))

        legs = positions[:, feet.ANKLES] - positions[:, both("hip")]
        crouch = _crouch(take, legs, legs + shifts) * strength
        take.root[:, 2] -= crouch
        ik.reach_legs(take, legs + shifts + crouch[:, None, None] * rot.UP)
        feet.bend_toes(take, positions[:, feet.TOES, 2] + shifts[..., 2])

    def _track(self, toes: Array, planted: Array, fps: float) -> Array:
        """Where the ball of each foot goes, as x + iy: (frames, 2)."""
        firmness = planted.T.tolist()
        tracks = []
        step_frames = round(STEP_SECONDS * fps)
        for frame, places in enumerate(toes.tolist()):
            animated = self._animated or places
            locked = list(self._locked or places)
            for foot in (0, 1):
                gap = animated[foot] - locked[foot]
                if abs(gap) > self._widest_gap and not any(self._steps):
                    coming = slice(frame, frame + step_frames)
                    if min(firmness[0][coming] + firmness[1][coming]) > FIRM:
                        lift = curves.ease(1.6 * np.sin(np.linspace(0, np.pi, step_frames)))
                        self._steps[foot] = (1 - lift).tolist()
                if self._steps[foot]:
                    firmness[foot][frame] = min(firmness[foot][frame], self._steps[foot].pop(0))
                free = 1 - firmness[foot][frame]
                locked[foot] += free * (places[foot] - animated[foot] + free * gap * CATCH_UP_PER_SECOND / fps)
            self._animated = places
            self._locked = locked
            tracks.append(locked)
        planted[:] = np.transpose(firmness)
        return np.array(tracks)


def plant_feet(take: Take, planted: Array, *, continues: bool = False) -> None:
    """Lock a whole take's feet, in place. One that `continues` other motion keeps its first frame."""
    strength = curves.ease(np.arange(len(take)) / EASE_IN_FRAMES) if continues else 1.0
    FootLock().apply(take, planted, strength)


def _crouch(take: Take, legs: Array, wanted: Array) -> Array:
    """How far the pelvis must sink for legs (frames, 2, 3) to reach, without straightening more than they did."""
    longest = np.maximum(rot.norm(legs), ik.EASY_REACH * take.skeleton.leg_length)
    upright = np.sqrt(np.maximum(longest**2 - rot.dot(wanted[..., :2], wanted[..., :2]), 0))
    is_below = wanted[..., 2] < -0.4 * longest
    needed = np.clip(np.where(is_below, -wanted[..., 2] - upright, 0).max(axis=1), 0, DEEPEST_CROUCH)
    neighbours = np.clip(np.arange(len(needed))[:, None] + np.arange(-4, 5), 0, len(needed) - 1)
    return curves.smooth(needed[neighbours].max(axis=1), 2.5)
