"""Unity's humanoid bones, as the VMC protocol sends them, to a tracked body.

A bone has a position and a rotation in its parent's frame. With no rotations, the avatar stands in a T-pose with its
palms down. Unity's axes are left-handed: x is the avatar's right, y is up and z is forward.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDE_SIGN, SIDE_WORD, SIDES, Skeleton, below, both
from ball_motion.tracked_body import POINTS, TrackedBody

ROOT = "root"
LOWEST_HIPS = 0.02
"""Metres. Even a lying person's hips are higher, so a sender that puts them lower does not say where the floor is."""


class Transform(NamedTuple):
    """In Unity's axes. Only the root has a `scale`: the avatar's size over the person's."""

    position: tuple[float, ...]
    rotation: tuple[float, ...]
    scale: float = 1.0


class _Bone(NamedTuple):
    """`joint` is the one of ours at which it begins. An avatar may lack a bone that `is_optional`."""

    parent: str
    joint: str
    is_optional: bool = False


def _humanoid() -> dict[str, _Bone]:
    """Parents come first. Names are in lower case, since Unity writes LeftHand where VRM writes leftHand."""
    bones = {
        ROOT: _Bone(ROOT, ""),
        "hips": _Bone(ROOT, "pelvis"),
        "spine": _Bone("hips", "spine"),
        "chest": _Bone("spine", "chest", is_optional=True),
        "upperchest": _Bone("chest", "", is_optional=True),
        "neck": _Bone("upperchest", "neck", is_optional=True),
        "head": _Bone("neck", "head"),
    }
    for side, word in SIDE_WORD.items():
        bones |= {
            f"{word}shoulder": _Bone("upperchest", f"{side}_clavicle", is_optional=True),
            f"{word}upperarm": _Bone(f"{word}shoulder", f"{side}_shoulder"),
            f"{word}lowerarm": _Bone(f"{word}upperarm", f"{side}_elbow"),
            f"{word}hand": _Bone(f"{word}lowerarm", f"{side}_wrist"),
            f"{word}middleproximal": _Bone(f"{word}hand", f"{side}_hand"),
            f"{word}upperleg": _Bone("hips", f"{side}_hip"),
            f"{word}lowerleg": _Bone(f"{word}upperleg", f"{side}_knee"),
            f"{word}foot": _Bone(f"{word}lowerleg", f"{side}_ankle"),
            f"{word}toes": _Bone(f"{word}foot", f"{side}_toe", is_optional=True),
        }
    return bones


def _t_pose() -> Array:
    """Our joints' rotations (joints, 4) in Unity's rest pose."""
    rotations = np.tile(rot.IDENTITY, (len(JOINTS), 1))
    for side in SIDES:
        rotations[below(f"{side}_shoulder")] = rot.about(rot.FORWARD, SIDE_SIGN[side] * np.pi / 2)
    return rotations


def _standard_offsets() -> Array:
    """Each bone's position in its parent's frame, (bones, 3), on our standard avatar and in our axes."""
    skeleton = Skeleton.standard()
    joints = skeleton.positions(np.zeros(3), _T_POSE)
    positions = np.zeros((len(BONES), 3))
    for index, bone in enumerate(BONES.values()):
        positions[index] = joints[INDEX[bone.joint]] if bone.joint else positions[_PARENTS[index]]
    return positions - positions[_PARENTS]


def _levels() -> list[Array]:
    """The indices of the root's children, of theirs, and so on."""
    depths = np.zeros(len(BONES), dtype=int)
    for index in range(1, len(BONES)):
        depths[index] = depths[_PARENTS[index]] + 1
    return [np.flatnonzero(depths == depth) for depth in range(1, depths.max() + 1)]


BONES = _humanoid()
UNUSED_BONE = re.compile(
    r"jaw|lastbone|(left|right)(eye|(thumb|index|middle|ring|little)(metacarpal|proximal|intermediate|distal))"
)
"""The rest of Unity's names."""
_BONE_INDEX = {name: index for index, name in enumerate(BONES)}
_PARENTS = np.array([_BONE_INDEX[bone.parent] for bone in BONES.values()])
_IS_OPTIONAL = np.array([bone.is_optional for bone in BONES.values()])
_BONE_OF_JOINT = np.array([[bone.joint for bone in BONES.values()].index(joint) for joint in JOINTS])
_FIRST_LIMB = _BONE_INDEX["spine"]
"""The bones before it place the body in the room. Those from it on have lengths."""
_T_POSE = _t_pose()
_STANDARD_OFFSETS = _standard_offsets()
_LEVELS = _levels()


def body_of(transforms: Mapping[str, Transform]) -> TrackedBody:
    """Return the joints of the BONES that are given. A sender that gives no lengths gets the standard avatar's."""
    is_sent = np.array([name in transforms for name in BONES])
    offsets, local_rotations = _in_our_axes(transforms)
    if ROOT in transforms:
        offsets /= transforms[ROOT].scale
    has_lengths = bool(offsets[_FIRST_LIMB:].any())
    is_missing = ~offsets.any(axis=1)
    if has_lengths:
        is_missing &= ~_IS_OPTIONAL  # The length of a bone that the avatar lacks is in its child's offset.
    offsets[is_missing] = _STANDARD_OFFSETS[is_missing]
    bone_positions, bone_rotations = _in_world(offsets, local_rotations)

    bones = _BONE_OF_JOINT.copy()
    if "upperchest" in transforms:
        bones[INDEX["chest"]] = _BONE_INDEX["upperchest"]  # As our chest does, it carries the shoulders.
    is_given = is_sent[bones]
    positions = bone_positions[bones]
    rotations = rot.multiply(bone_rotations[bones], _T_POSE)
    # Our hand is the palm, which does not curl with the finger at its end. Our pelvis is between the hip joints.
    rotations[both("hand")] = rotations[both("wrist")]
    is_given[both("hand")] = is_given[both("wrist")]
    positions[INDEX["pelvis"]] = positions[both("hip")].mean(axis=0)

    # With no lengths, the hips' height fits no known body. SlimeVR then sends the height of the neck.
    is_placed = has_lengths and "hips" in transforms and bool(bone_positions[_BONE_INDEX["hips"], 2] > LOWEST_HIPS)
    if not is_placed:
        positions = positions - positions[INDEX["pelvis"]]
    rotations[~is_given] = np.nan
    given = np.flatnonzero(is_given)
    points = np.full((len(POINTS), 3), np.nan)
    points[given] = positions[given]
    confidences = np.zeros(len(POINTS))
    confidences[given] = 1
    return TrackedBody(points, confidences, rotations, is_placed)


def _in_our_axes(transforms: Mapping[str, Transform]) -> tuple[Array, Array]:
    """Each bone's offset (bones, 3) and rotation (bones, 4). One that is not given has neither."""
    offsets = np.zeros((len(BONES), 3))
    rotations = np.tile(rot.IDENTITY, (len(BONES), 1))
    for name, transform in transforms.items():
        right, up, forward = transform.position
        offsets[_BONE_INDEX[name]] = forward, -right, up
        x, y, z, w = transform.rotation
        rotations[_BONE_INDEX[name]] = -z, x, -y, w  # A change of handedness also reverses each turn.
    return offsets, rot.unit(rotations)


def _in_world(offsets: Array, local_rotations: Array) -> tuple[Array, Array]:
    rotations = local_rotations.copy()
    for level in _LEVELS:
        rotations[level] = rot.multiply(rotations[_PARENTS[level]], local_rotations[level])
    steps = rot.rotate(rotations[_PARENTS], offsets)
    positions = offsets.copy()
    for level in _LEVELS:
        positions[level] = positions[_PARENTS[level]] + steps[level]
    return positions, rotations
