"""A gesture's picture: its line in the air, as points right + i up, as the person who draws it sees them."""

import numpy as np

from ball_analysis.gestures.shapes import SHAPES
from ball_analysis.gestures.stroke import Stroke, evenly
from ball_motion import rotations as rot
from ball_motion.rotations import Array

POINT_STEP = 2
"""Every second sample of a stroke makes a line that is smooth enough."""


def shipped_outline(name: str) -> Array:
    return np.concatenate(SHAPES[name])


def outline_of(stroke: Stroke) -> Array:
    """Where the device went, by dead reckoning from rest to rest, scaled to lie within -1 to 1.

    The grip is taken to point ahead. With no gyroscope the device is taken not to turn, which distorts the line.
    """
    first, last = stroke.times[0], stroke.times[-1]
    felt = evenly(stroke.times, stroke.accelerations, first, last)
    if stroke.rates is not None:
        turns = evenly(stroke.times, stroke.rates, first, last) * (last - first) / len(felt)
        felt = rot.rotate(_orientations(turns), felt)

    gravity = felt.mean(axis=0)  # From rest to rest, the rest of the acceleration sums to nothing.
    path = np.cumsum(np.cumsum(felt - gravity, axis=0), axis=0)
    up = rot.unit(gravity)
    right = rot.unit(rot.cross(rot.FORWARD, up))
    seen = path[::POINT_STEP] @ np.column_stack([right, up])
    seen -= (seen.min(axis=0) + seen.max(axis=0)) / 2
    seen /= abs(seen).max() + 1e-9
    return seen[:, 0] + 1j * seen[:, 1]


def _orientations(turns: Array) -> Array:
    """The device's rotation from its start, in the middle of each step. `turns` (n, 3) are rotation vectors."""
    orientations = []
    orientation = rot.from_rotvec(np.zeros(3))
    for half_turn in rot.from_rotvec(turns / 2):
        orientations.append(rot.multiply(orientation, half_turn))
        orientation = rot.multiply(orientations[-1], half_turn)
    return np.array(orientations)
