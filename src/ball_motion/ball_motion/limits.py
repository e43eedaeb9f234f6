"""How far a person's joints turn, as bounds on each joint's rotation vector in its parent's frame."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, to_local, to_world

# Degrees about x, y and z, for the left side. A limb that hangs swings out about +x, and forward about -y.
_DEGREES = {
    "pelvis": ((-360, 360), (-360, 360), (-360, 360)),
    "spine": ((-30, 30), (-30, 55), (-30, 30)),
    "chest": ((-30, 30), (-30, 45), (-40, 40)),
    "neck": ((-30, 30), (-40, 45), (-45, 45)),
    "head": ((-25, 25), (-40, 35), (-45, 45)),
    "clavicle": ((-15, 35), (-15, 15), (-25, 25)),
    "shoulder": ((-45, 160), (-170, 65), (-100, 90)),
    "elbow": ((-12, 12), (-150, 2), (-25, 25)),
    "wrist": ((-70, 70), (-35, 35), (-100, 100)),
    "hand": ((-50, 50), (-25, 25), (-20, 20)),
    "hip": ((-30, 70), (-130, 40), (-45, 60)),
    "knee": ((-8, 8), (-2, 150), (-15, 15)),
    "ankle": ((-30, 30), (-45, 55), (-30, 30)),
    "toe": ((-5, 5), (-65, 30), (-5, 5)),
}


def _range(joint: str) -> Array:
    """Return a joint's lowest and highest radians about each axis: (3, 2)."""
    bounds = np.radians(_DEGREES[joint.rpartition("_")[2]])
    if joint.startswith("r_"):  # A mirror reverses turns about x and z.
        bounds[[0, 2]] = -bounds[[0, 2], ::-1]
    return bounds


LOWEST = np.array([_range(joint)[:, 0] for joint in JOINTS])
HIGHEST = np.array([_range(joint)[:, 1] for joint in JOINTS])
"""Radians, (joints, 3) each."""


def joint_vectors(rotations: Array) -> Array:
    """Return each joint's rotation vector (..., joints, 3) in its parent's frame, from world rotations."""
    return rot.to_rotvec(to_local(rotations))


def excess(rotations: Array) -> Array:
    """Return the radians by which each joint is past its range: (..., joints)."""
    vectors = joint_vectors(rotations)
    return abs(vectors - vectors.clip(LOWEST, HIGHEST)).max(axis=-1)


def within(rotations: Array, slack: float) -> Array:
    """Return world rotations (..., joints, 4) with no joint more than `slack` radians past its range."""
    vectors = joint_vectors(rotations).clip(LOWEST - slack, HIGHEST + slack)
    return to_world(rot.from_rotvec(vectors))
