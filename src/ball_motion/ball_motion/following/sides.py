"""A pose estimator sometimes takes left for right: in the whole body, or only in the arms or the legs."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.following.signals import FROM_POINTS, NEEDS
from ball_motion.rotations import Array
from ball_motion.skeleton import opposite
from ball_motion.tracked_body import POINT_INDEX, POINTS

PLAINLY_BETTER = 0.5
"""Sides are swapped back only if that leaves under this share of the squared distance to the prediction."""

_ARMS = ("elbow", "wrist", "index", "little")
_LEGS = ("knee", "ankle", "heel", "tip")


def _swap(*parts: str) -> list[int]:
    return [POINT_INDEX[opposite(name) if name[2:] in parts else name] for name in POINTS]


_ORDERS = np.array(
    [
        _swap(),
        [POINT_INDEX[opposite(name)] for name in POINTS],
        _swap(*_ARMS),
        _swap(*_ARMS, "shoulder"),
        _swap(*_LEGS),
        _swap(*_LEGS, "hip"),
    ]
)
_HANDICAPS = np.array([PLAINLY_BETTER] + [1.0] * (len(_ORDERS) - 1))


def unswapped(points: Array, is_trusted: Array, predicted: Array, seen: Array) -> tuple[Array, Array]:
    """Return `points` (points, 3) and `is_trusted` (points,) with the sides that best go on from the last samples.

    `predicted` (signals, 3) is where the signals that were `seen` (signals,) should be by now.
    """
    counts = seen & ~(~is_trusted[_ORDERS]).dot(NEEDS.T)
    misses = FROM_POINTS @ points[_ORDERS] - predicted
    costs = (rot.dot(misses, misses) * counts).sum(axis=1) + 1e-3
    order = _ORDERS[(_HANDICAPS * costs / (counts.sum(axis=1) + 1e-3)).argmin()]
    return points[order], is_trusted[order]
