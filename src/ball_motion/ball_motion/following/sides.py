"""A pose estimator sometimes takes left for right: in the whole body, or only in the arms or the legs.

The sides that best go on from the last samples are chosen. Anatomy has the last word, so no mistake lasts.
"""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.following import plain
from ball_motion.following.plain import Numbers
from ball_motion.following.signals import FROM_POINTS, NAMES, NEEDS
from ball_motion.rotations import Array
from ball_motion.skeleton import opposite
from ball_motion.tracked_body import POINT_INDEX, POINTS

PLAINLY_BETTER = 0.5
"""Sides are swapped back only if that leaves under this share of the squared distance to the prediction."""
PATIENCE_SECONDS = 0.4
"""Sides that have made an impossible body for this long are given up."""

_ARMS = ("elbow", "wrist", "index", "little")
_LEGS = ("knee", "ankle", "heel", "tip")


def _swap(*parts: str) -> list[int]:
    return [POINT_INDEX[opposite(name) if name[2:] in parts else name] for name in POINTS]


_ORDERS = np.array(
    [
        _swap(),
        _swap(*_ARMS, *_LEGS, "shoulder", "hip", "ear"),
        _swap(*_ARMS),
        _swap(*_ARMS, "shoulder"),
        _swap(*_LEGS),
        _swap(*_LEGS, "hip"),
    ]
)
_AS_GIVEN = 0
_HANDICAPS = np.array([PLAINLY_BETTER] + [1.0] * (len(_ORDERS) - 1))
_FROM_GIVEN = np.concatenate([FROM_POINTS[:, order] for order in _ORDERS])
"""Every order's signals, one after another, from the points as they were given. Each order is its own inverse."""
_GIVEN_NEEDS = np.concatenate([NEEDS[:, order] for order in _ORDERS])


def _leftward(part: str) -> Array:
    return np.equal(NAMES, f"l_{part}") * 1.0 - np.equal(NAMES, f"r_{part}")


_NECK = np.equal(NAMES, "skull") - abs(_leftward("shoulder")) / 2
_CLUES = np.array([*map(_leftward, ("shoulder", "hip", "elbow", "knee")), _NECK, np.equal(NAMES, "face")])
_CLUE_NEEDS = _CLUES != 0


class Sides:
    def __init__(self) -> None:
        self._possible_at = -np.inf

    def sorted(
        self, time: float, points: Array, is_trusted: Array, predicted: Array, seen: Array
    ) -> tuple[Array, Array]:
        """Return the signals (signals, 3) with their sides put right, and which (signals,) are given.

        `predicted` (signals, 3) is where those that were `seen` (signals,) should be by now.
        """
        signals = _FROM_GIVEN.dot(points).reshape(len(_ORDERS), -1, 3)
        is_given = ~_GIVEN_NEEDS.dot(~is_trusted).reshape(len(_ORDERS), -1)
        misses = signals - predicted
        counts = is_given & seen
        costs = ((rot.dot(misses, misses) * counts).sum(axis=1) + 1e-3) / (counts.sum(axis=1) + 1e-3)
        best = int((_HANDICAPS * costs).argmin())

        def is_possible(order: int) -> bool:
            clues = _CLUES.dot(signals[order])
            clues[_CLUE_NEEDS.dot(~is_given[order])] = 0
            return _is_possible(*clues.tolist(), may_cross=order == _AS_GIVEN)

        if is_possible(best):
            self._possible_at = time
        elif time > self._possible_at + PATIENCE_SECONDS or not counts.any():
            best = next(filter(is_possible, range(len(_ORDERS))), best)
        return signals[best], is_given[best]


def _is_possible(
    shoulders: Numbers, hips: Numbers, elbows: Numbers, knees: Numbers, neck: Numbers, face: Numbers, *, may_cross: bool
) -> bool:
    """The first four run from right to left. A clue that is not seen is zero, and rules nothing out."""
    if plain.dot(plain.cross(shoulders, neck), face) < 0 or plain.dot(shoulders, hips) < 0:
        return False
    return may_cross or (plain.dot(shoulders, elbows) >= 0 and plain.dot(hips, knees) >= 0)
