"""The transforms of glTF's nodes, which have scales, as those of a rig's joints, which have none.

A node's axes in the world are `rotation @ stretch`, where `rotation` is its joint's. The stretch holds every scale
from the root down, and goes into the offsets below it, so each joint lies exactly where glTF puts its node.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.formats.gltf_document import Json
from ball_motion.rotations import Array

SAME_SCALE = 1e-5
"""The share by which scales may differ and count as one. Exporters write 1 as 0.9999998."""


class Transform(NamedTuple):
    translation: Array
    rotation: Array
    scale: Array


def decompose(matrix: Array, signs: Array | None = None) -> Transform:
    """Split a matrix (4, 4). If it mirrors, its scale along x is negative, unless `signs` (3,) mirror as well."""
    axes = matrix[:3, :3]
    signs = np.ones(3) if signs is None else signs
    if np.linalg.det(axes) * signs.prod() < 0:
        signs = signs * [-1, 1, 1]
    rotation = rot.from_matrix(rot.unit(axes.T).T * signs)
    return Transform(matrix[:3, 3], rotation, rot.norm(axes.T) * signs)


def transform_of(node: Json) -> Transform:
    """Return a node's transform in its parent's frame, whether it is given in parts or as a matrix."""
    if "matrix" in node:
        matrix = np.array(node["matrix"], dtype=float).reshape(4, 4).T  # glTF lists it column by column.
        _check_finite(matrix)
        return decompose(matrix)
    translation = np.array(node.get("translation", (0, 0, 0)), dtype=float).reshape(3)
    rotation = np.array(node.get("rotation", rot.IDENTITY), dtype=float).reshape(4)
    scale = np.array(node.get("scale", (1, 1, 1)), dtype=float).reshape(3)
    _check_finite(np.concatenate([translation, rotation, scale]))
    return Transform(translation, rot.unit(rotation), scale)


def _check_finite(numbers: Array) -> None:
    if not (abs(numbers) <= np.finfo(np.float32).max).all():  # glTF's numbers have single precision.
        raise ValueError("a node's transform is not finite")


def signs_of(scale: Array) -> Array:
    """Return -1 for each axis that a scale mirrors, and 1 for the others."""
    return np.where(scale < 0, -1.0, 1.0)


def inherited_mirrors(parents: Sequence[int], scales: Array) -> Array:
    """Return the signs (joints, 3) of the product of the scales (joints, 3) above each joint."""
    mirrors = np.ones((len(parents), 3))
    for joint, parent in enumerate(parents):
        if parent >= 0:
            mirrors[joint] = mirrors[parent] * signs_of(scales[parent])
    return mirrors


def reflect(rotations: Array, mirrors: Array) -> Array:
    """Return rotations (..., 4) as they look when the axes whose sign (..., 3) is -1 are reversed. It undoes itself."""
    axis_signs = mirrors * mirrors.prod(axis=-1, keepdims=True)  # A rotation's axis is a pseudovector.
    return rotations * np.concatenate([axis_signs, np.ones_like(axis_signs[..., :1])], axis=-1)


def scaled_translations(
    parents: Sequence[int], mirrors: Array, translations: Sequence[Array], rotations: Array, scales: Mapping[int, Array]
) -> list[Array]:
    """Return each joint's translation under all the scales above it: (3,) if it is constant, or else (frames, 3).

    Each node's own translation and scale has one of those shapes too. `rotations` (frames, joints, 4) are the nodes'.
    """
    scaled = []
    stretches = {-1: np.eye(3)}
    last_child = {parent: joint for joint, parent in enumerate(parents)}
    for joint, parent in enumerate(parents):
        stretch = stretches.pop(parent) if last_child[parent] == joint else stretches[parent]
        scaled.append((stretch @ translations[joint][..., None])[..., 0])
        if joint not in last_child:
            continue
        if not _is_even(stretch * mirrors[joint]):  # An even stretch is the same however the node turns.
            node_rotation = rot.to_matrix(rotations[:, joint])
            joint_rotation = rot.to_matrix(reflect(rotations[:, joint], mirrors[joint]))
            stretch = joint_rotation.swapaxes(-1, -2) @ stretch @ node_rotation
        stretches[joint] = stretch * _simplest(scales[joint])[..., None, :]
    return scaled


def _is_even(stretch: Array) -> bool:
    """Whether matrices (..., 3, 3) scale all directions alike."""
    size = stretch[..., :1, :1]
    return bool((abs(stretch - size * np.eye(3)) <= SAME_SCALE * abs(size)).all())


def _simplest(scale: Array) -> Array:
    """Return a scale without its exporter's rounding: one for all frames, and one size for all axes, where it is."""
    if scale.ndim > 1 and np.allclose(scale, scale[0], rtol=SAME_SCALE, atol=0):
        scale = scale[0]
    size = abs(scale).mean(axis=-1, keepdims=True)
    return size * signs_of(scale) if np.allclose(abs(scale), size, rtol=SAME_SCALE, atol=0) else scale
