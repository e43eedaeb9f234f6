"""A rig's up axis, unit and rest pose, worked out from its body."""

from collections.abc import Mapping

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "cmu": 0.0254 / 0.45}
DIRECTIONS = {sign + name: axis * float(f"{sign}1") for sign in "+-" for name, axis in zip("xyz", rot.AXES)}
HUMAN_LEG = (0.62, 1.07)
"""Metres from hip to ankle."""

Joints = Mapping[str, int]


def middle(positions: Array, joints: Joints, part: str) -> Array:
    return (positions[..., joints[f"l_{part}"], :] + positions[..., joints[f"r_{part}"], :]) / 2


def leftward(positions: Array, joints: Joints, part: str) -> Array:
    return rot.unit(positions[..., joints[f"l_{part}"], :] - positions[..., joints[f"r_{part}"], :])


def up_axis(positions: Array, joints: Joints) -> str:
    """The direction that the body mostly stands along. A close call goes to the usual +y or +z."""
    body = rot.unit(middle(positions, joints, "shoulder") - middle(positions, joints, "ankle"))

    def score(name: str) -> float:
        along = body @ DIRECTIONS[name]
        return float(along.mean() + 2 * along.max() + 0.9 * (name in ("+y", "+z")))

    return max(DIRECTIONS, key=score)


def unit_of(leg: float) -> tuple[str, float]:
    """The unit that makes a leg of this length human, and its metres. Failing that, any scale that does."""
    name = min(UNITS, key=lambda name: abs(np.log(UNITS[name] * leg / 0.83)))
    return (name, UNITS[name]) if HUMAN_LEG[0] <= UNITS[name] * leg <= HUMAN_LEG[1] else ("unknown", 0.84 / leg)


def snapped(direction: Array, degrees: float) -> Array:
    """The nearest axis if it is within this angle, else the direction itself."""
    direction = rot.unit(direction)
    axis = max(DIRECTIONS.values(), key=lambda axis: float(axis @ direction))
    return axis if axis @ direction > np.cos(np.radians(degrees)) else direction


def rest_pose(positions: Array, joints: Joints) -> str:
    """`T`, `A` or `arms down` for an upright rest pose (joints, 3), else `neither`."""
    up = rot.unit(middle(positions, joints, "shoulder") - middle(positions, joints, "hip"))
    legs = rot.unit(middle(positions, joints, "hip") - middle(positions, joints, "ankle"))
    left = leftward(positions, joints, "hip")
    arms = [rot.unit(positions[joints[f"{side}_elbow"]] - positions[joints[f"{side}_shoulder"]]) for side in "lr"]
    upright = up @ legs > 0.9 and left @ leftward(positions, joints, "shoulder") > 0.95
    if not upright or abs((arms[0] + arms[1]) @ left) > 0.3 or arms[0] @ up > 0.4:
        return "neither"
    return "T" if arms[0] @ up > -0.35 else "A" if arms[0] @ up > -0.94 else "arms down"
