"""Joining a skill's motion to the pose that the body was in."""

import numpy as np

from ball_character.state import TICK, BodyState
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.foot_lock import FootLock
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_motion.transition import Transition

HALF_LIFE = 0.13
WIDEST_GAP = 0.07
"""Metres from its place in the new stance at which a foot steps there."""
CLOSED_GAP = 0.001
SOLE_HEIGHTS = (0.01, 0.04)
"""Metres. Where a skill does not say, a foot is planted below the first height, and free above the second."""
PLANTING_PER_SECOND = 12.0
EASE_SECONDS = 0.1


class Join:
    """A transition from the body's last poses, with the feet locked until each has taken its place."""

    def __init__(self, body: BodyState, time: float) -> None:
        self._transition = Transition(body.recent, HALF_LIFE)
        self._lock = FootLock(WIDEST_GAP)
        self._planted = planted_in(body.pose)
        self._time = time - TICK
        self._strength = 0.0
        self.is_over = False

    def apply(self, time: float, pose: Take, planted: Array | None) -> Take:
        seconds = time - self._time
        self._time = time
        most = PLANTING_PER_SECOND * seconds
        self._planted += np.clip((planted_in(pose) if planted is None else planted) - self._planted, -most, most)
        joined = self._transition.apply(time, pose).copy()

        has_arrived = self._transition.is_over and self._lock.gap < CLOSED_GAP
        self._strength = float(np.clip(self._strength + (-seconds if has_arrived else seconds) / EASE_SECONDS, 0, 1))
        self._lock.apply(joined, curves.ease(self._planted)[None], float(curves.ease(self._strength)))
        self.is_over = has_arrived and not self._strength
        return joined


def planted_in(pose: Take) -> Array:
    """How firmly each foot of a one-frame take stands, by its height alone: (2,)."""
    low, high = SOLE_HEIGHTS
    heights = feet.sole_heights(pose, pose.positions())[0]
    is_upright = rot.rotate(pose.rotations[0, feet.ANKLES], rot.UP)[:, 2] > 0
    return np.clip((high - heights) / (high - low), 0, 1) * is_upright
