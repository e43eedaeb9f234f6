"""Throws, in a live hand and in a take. A hand catches as it falls fastest, and throws as it rises fastest."""

from collections.abc import Sequence

import numpy as np

from ball_analysis.touches import Touch, height_curve
from ball_motion import curves
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_WORD
from ball_motion.take import Take

LEAST_SPEED = 0.5
"""m/s upward, that a live hand must reach to throw."""
LEAST_MIMED_SPEED = 0.7 * LEAST_SPEED
"""The same in a take. It is lower, since a whole rise is there to confirm it."""
LEAST_RISE = 0.04
"""Metres. A smaller rise is a tremor."""
LET_GO_SHARE = 0.85
"""A live hand has thrown once it slows to this share of its top speed."""
RISING_SPEED = 0.1
"""m/s. A hand that goes up more slowly has not begun its throw."""
LOWEST_OVER_PELVIS = -0.02
"""Metres. A hand that dips lower is on an arm that hangs and swings."""
PELVIS_BLUR_SECONDS = 0.15
"""A hand's rise is measured against the pelvis, smoothed by this much, so that crouching is no throw."""


class ThrowDetector:
    """Finds the throws of one live hand."""

    def __init__(self) -> None:
        self._peak_velocity = np.zeros(3)
        self._lowest = np.inf
        self._is_armed = False

    def feed(self, height: float, velocity: Array) -> Array | None:
        """Take a height in metres and a velocity (3,) in m/s. Gives a rise's fastest velocity, as soon as it slows."""
        if velocity[2] < RISING_SPEED:
            self._peak_velocity = np.zeros(3)
            self._lowest = height
            self._is_armed = True
            return None
        peak_speed = self._peak_velocity[2]
        if velocity[2] > peak_speed:
            self._peak_velocity = velocity
            return None
        has_slowed = velocity[2] < LET_GO_SHARE * peak_speed
        has_risen = height > self._lowest + LEAST_RISE
        if self._is_armed and peak_speed > LEAST_SPEED and has_slowed and has_risen:
            self._is_armed = False
            return self._peak_velocity
        return None


def find_throws(take: Take, joints: Sequence[str]) -> list[Touch]:
    """Each hold of a take, from its catch to its throw, in the order of the throws."""
    holds = [hold for joint in joints for hold in _holds(take, joint)]
    return sorted(holds, key=lambda hold: hold.last)


def _holds(take: Take, hand: str) -> list[Touch]:
    height, velocity = height_curve(take, hand)
    over_pelvis = take.position(hand)[:, 2] - take.root[:, 2]
    pelvis_height = curves.smooth(take.root[:, 2], PELVIS_BLUR_SECONDS * take.fps)
    extremes = curves.swings(height - pelvis_height, LEAST_RISE)
    holds = []
    for last_top, low, top in zip([0, *extremes], extremes, extremes[1:]):
        if height[top] <= height[low] or over_pelvis[low] <= LOWEST_OVER_PELVIS:
            continue
        thrown = low + int(velocity[low : top + 1].argmax())
        if velocity[thrown] <= LEAST_MIMED_SPEED or thrown == len(take) - 1:
            continue
        caught = last_top + int(velocity[last_top : low + 1].argmin())
        caught = min(caught, max(thrown - 1, 0))
        holds.append(Touch(hand, caught, thrown, f"{SIDE_WORD[hand[0]]}_throw"))
    return holds
