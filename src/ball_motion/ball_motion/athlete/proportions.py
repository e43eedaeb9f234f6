"""Fitting the athlete, which is made once for the standard avatar, to any skeleton."""

from dataclasses import replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.athlete.bones import CARRIERS
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES, Skeleton
from ball_motion.skin import Part

_LIMBS = (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"))


def stretch(bone: Array, new_bone: Array, girth: float) -> Array:
    """Return the matrix (3, 3) that takes one bone to another, and scales by `girth` across it."""
    return girth * np.eye(3) + np.outer(new_bone - girth * bone, bone) / (bone @ bone)


def resting(skeleton: Skeleton, rotations: Array) -> Array:
    """Return a skeleton's joints (joints, 3) at the rest `rotations` of the bones."""
    return skeleton.positions(skeleton.rest_positions[0], rotations[: len(JOINTS)])


def bone_transforms(skeleton: Skeleton, rotations: Array) -> Array:
    """Return the transforms (bones, 3, 4) that take each bone's flesh from the standard avatar to a skeleton.

    Girths scale as the capsules' do. Rigs put their spine's joints anywhere, so the trunk is stretched as one piece.
    """
    old = _landmarks(resting(Skeleton.standard(), rotations))
    new = _landmarks(resting(skeleton, rotations))
    size = skeleton.scale

    def transform(start: str, end: str = "") -> Array:
        matrix = stretch(old[end] - old[start], new[end] - new[start], size) if end else size * np.eye(3)
        return np.column_stack([matrix, new[start] - matrix @ old[start]])

    transforms = dict.fromkeys(("pelvis", "spine", "chest"), transform("hips", "collar"))
    transforms["neck"] = transform("collar", "head")
    transforms["head"] = transform("head")
    for side in SIDES:
        transforms[f"{side}_clavicle"] = transform("collar", f"{side}_shoulder")
        for start, end in _LIMBS:
            transforms[f"{side}_{start}"] = transform(f"{side}_{start}", f"{side}_{end}")
        transforms[f"{side}_wrist"] = transforms[f"{side}_hand"] = transform(f"{side}_wrist")
        transforms[f"{side}_ankle"] = transforms[f"{side}_toe"] = transform(f"{side}_ankle")
    return np.array([transforms[joint] for joint in JOINTS])[CARRIERS]


def transformed(part: Part, transforms: Array) -> Part:
    blended = np.einsum("nk,nkij->nij", part.weights, transforms[part.bones])
    vertices = np.einsum("nij,nj->ni", blended[..., :3], part.vertices) + blended[..., 3]
    # A normal turns by the matrix of cofactors, which exists even where a bone has no length.
    x, y, z = blended[..., :3].transpose(2, 0, 1)
    cofactors = np.stack([rot.cross(y, z), rot.cross(z, x), rot.cross(x, y)], axis=-1)
    return replace(part, vertices=vertices, normals=rot.unit(np.einsum("nij,nj->ni", cofactors, part.normals)))


def _landmarks(joints: Array) -> dict[str, Array]:
    return dict(zip(JOINTS, joints)) | {
        "hips": (joints[INDEX["l_hip"]] + joints[INDEX["r_hip"]]) / 2,
        "collar": (joints[INDEX["l_shoulder"]] + joints[INDEX["r_shoulder"]]) / 2,
    }
