"""A rig's up axis, unit and rest pose, worked out from its body."""

from collections.abc import Mapping

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, STANDARD_LEG

UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "cmu": 0.0254 / 0.45}
"""Metres in each unit."""
DIRECTIONS = {"+x": rot.FORWARD, "+y": rot.LEFT, "+z": rot.UP, "-x": -rot.FORWARD, "-y": -rot.LEFT, "-z": -rot.UP}
USUAL_UP_BONUS = 0.9
"""Added to the scores of +y and +z, which reach 3 for a body that always stands along them."""
USUAL_LEG = 0.83
HUMAN_LEG = (0.62, 1.07)
"""Metres from hip to ankle."""
LONGEST_TRUNK = 0.9
"""From hip to shoulder, in leg lengths. A body with shorter legs than that is sized as a whole, or it would be huge."""

Joints = Mapping[str, int]


def middle(positions: Array, joints: Joints, part: str) -> Array:
    """Return the point midway between a part's left and right joint, from a rig's positions (..., joints, 3)."""
    return (positions[..., joints[f"l_{part}"], :] + positions[..., joints[f"r_{part}"], :]) / 2


def leftward(positions: Array, joints: Joints, part: str) -> Array:
    """Return the unit vector from a part's right joint to its left."""
    return rot.unit(positions[..., joints[f"l_{part}"], :] - positions[..., joints[f"r_{part}"], :])


def up_axis(positions: Array, joints: Joints) -> str:
    """Name the direction that the body mostly stands along. A close call goes to the usual +y or +z."""
    body = rot.unit(middle(positions, joints, "shoulder") - middle(positions, joints, "ankle"))

    def score(name: str) -> float:
        along = body @ DIRECTIONS[name]
        bonus = USUAL_UP_BONUS if name in ("+y", "+z") else 0.0
        # The most upright moment counts double, since a body that mostly lies or tumbles still stands at some time.
        return float(along.mean() + 2 * along.max() + bonus)

    return max(DIRECTIONS, key=score)


def unit_of(leg: float, trunk: float = 0.0) -> tuple[str, float]:
    """Return the unit that makes a leg of this length human, and its metres. Failing that, any scale that does."""
    leg = max(leg, (leg + trunk) / (1 + LONGEST_TRUNK))
    name = min(UNITS, key=lambda name: abs(np.log(UNITS[name] * leg / USUAL_LEG)))
    shortest, longest = HUMAN_LEG
    if shortest <= UNITS[name] * leg <= longest:
        return name, UNITS[name]
    return "unknown", STANDARD_LEG / leg


def nearest_direction(vector: Array) -> str:
    """Name the one of DIRECTIONS that is nearest to a vector."""
    return max(DIRECTIONS, key=lambda name: float(DIRECTIONS[name] @ vector))


def snapped(direction: Array, degrees: float) -> Array:
    """Return the nearest axis if it is within this angle, and otherwise the direction itself."""
    direction = rot.unit(direction)
    axis = DIRECTIONS[nearest_direction(direction)]
    return axis if axis @ direction > np.cos(np.radians(degrees)) else direction


def rest_pose(positions: Array, joints: Joints) -> str:
    """Name a rest pose (joints, 3): `T`, `A` or `arms down` if it is upright and even, and otherwise `neither`."""
    up = rot.unit(middle(positions, joints, "shoulder") - middle(positions, joints, "hip"))
    legs = rot.unit(middle(positions, joints, "hip") - middle(positions, joints, "ankle"))
    left = leftward(positions, joints, "hip")
    left_arm, right_arm = (
        rot.unit(positions[joints[f"{side}_elbow"]] - positions[joints[f"{side}_shoulder"]]) for side in SIDES
    )
    is_straight = up @ legs > 0.9  # Within 26 degrees.
    is_square = left @ leftward(positions, joints, "shoulder") > 0.95  # Within 18 degrees.
    is_lopsided = abs((left_arm + right_arm) @ left) > 0.3
    arm_rise = left_arm @ up  # The sine of its angle above the level.
    if not (is_straight and is_square) or is_lopsided or arm_rise > 0.4:
        return "neither"
    if arm_rise > -0.35:  # Down to 20 degrees below the level.
        return "T"
    if arm_rise > -0.94:  # Down to 70 degrees.
        return "A"
    return "arms down"
