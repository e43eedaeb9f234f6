"""Rotations for a rig that has only moving points, as some depth cameras and pose estimators write."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rig import Rig
from ball_motion.rotations import Array

FEWEST_LIVE_JOINTS = 4
"""A body moves by at least this many joints. Fewer are a root and props."""
PARENT_WEIGHT = 1e-3
"""How much, against one bone, a joint prefers to turn as its parent does. It settles the twist about a lone bone."""


def is_points_only(rig: Rig) -> bool:
    """Whether the body moves by its joints' translations, and not by their rotations."""
    moving = sum(bool(np.ptp(translation, axis=0).any()) for translation in rig.translations.values())
    if moving < FEWEST_LIVE_JOINTS:
        return False
    turning = np.ptp(rig.rotations, axis=0).max(axis=1) > 1e-6
    return bool(turning.sum() < FEWEST_LIVE_JOINTS)


def rotations_from_points(rig: Rig, positions: Array) -> Array:
    """Return world rotations (frames, joints, 4) that best turn each joint's bones from rest to world `positions`."""
    rest_positions, rest_rotations = rig.rest_world()
    from_rest = {-1: np.tile(np.eye(3), (len(positions), 1, 1))}
    rotations = np.empty((*positions.shape[:2], 4))
    for joint, parent in enumerate(rig.parents):
        ends = [child for child in rig.children(joint) if child in rig.translations]
        from_rest[joint] = from_rest[parent]
        if ends:
            bones = rot.unit(positions[:, ends] - positions[:, [joint]])
            rest_bones = rot.unit(rest_positions[ends] - rest_positions[joint])
            from_rest[joint] = _nearest_rotation(bones.swapaxes(1, 2) @ rest_bones + PARENT_WEIGHT * from_rest[parent])
        rotations[:, joint] = rot.multiply(rot.from_matrix(from_rest[joint]), rest_rotations[joint])
    return rotations


def _nearest_rotation(matrices: Array) -> Array:
    """Kabsch's method, on matrices (frames, 3, 3)."""
    left, _, right = np.linalg.svd(matrices)
    left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
    return left @ right
