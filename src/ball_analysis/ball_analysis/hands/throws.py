"""Throws, in a live hand and in a take. A hand catches as it falls fastest, and throws as it rises fastest."""

from collections.abc import Sequence

import numpy as np

from ball_analysis.touches import Touch, height_curve
from ball_motion import curves
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_WORD
from ball_motion.take import Take

LEAST_SPEED = 0.5
LEAST_RISE = 0.04
LET_GO_SHARE = 0.85


class ThrowDetector:
    def __init__(self) -> None:
        self._peak, self._lowest, self._armed = np.zeros(3), np.inf, False

    def feed(self, height: float, velocity: Array) -> Array | None:
        """Gives the hand's fastest velocity, as soon as it slows after a rise."""
        if velocity[2] < 0.1:
            self._peak, self._lowest, self._armed = np.zeros(3), height, True
        elif velocity[2] > self._peak[2]:
            self._peak = velocity
        elif (
            self._armed
            and LEAST_SPEED < self._peak[2] > velocity[2] / LET_GO_SHARE
            and height > self._lowest + LEAST_RISE
        ):
            self._armed = False
            return self._peak
        return None


def find_throws(take: Take, joints: Sequence[str]) -> list[Touch]:
    """Each from its catch to its throw, in the order of the throws."""
    touches = []
    for joint in joints:
        height, velocity = height_curve(take, joint)
        turns = curves.swings(height - curves.smooth(take.root[:, 2], 0.15 * take.fps), LEAST_RISE)
        for top, low, high in zip([0, *turns], turns, turns[1:]):
            thrown = low + int(velocity[low : high + 1].argmax())
            before_body = (take.position(joint)[low] - take.root[low])[2] > -0.02  # Not an arm that hangs and swings.
            if (
                height[high] > height[low]
                and velocity[thrown] > 0.7 * LEAST_SPEED
                and before_body
                and thrown < len(take) - 1
            ):
                caught = top + int(velocity[top : low + 1].argmin()) if top < low else 0
                touches.append(Touch(joint, min(caught, max(thrown - 1, 0)), thrown, f"{SIDE_WORD[joint[0]]}_throw"))
    return sorted(touches, key=lambda touch: touch.last)
