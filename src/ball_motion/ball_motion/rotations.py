"""Unit quaternions (x, y, z, w) and vectors, in the last axis of arrays that broadcast.

These are plain arrays because scipy's Rotation takes a third of a second to import, which every
node would pay, and before scipy 1.17 cannot broadcast over frames and joints.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = [
    "FORWARD",
    "IDENTITY",
    "LEFT",
    "UP",
    "about",
    "between",
    "blend",
    "from_matrix",
    "from_rotvec",
    "heading",
    "inverse",
    "multiply",
    "norm",
    "rotate",
    "to_matrix",
    "to_rotvec",
    "unit",
    "unrotate",
]

Array = NDArray[Any]

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
AXES = np.eye(3)
FORWARD, LEFT, UP = AXES
_CONJUGATE = np.array([-1.0, -1.0, -1.0, 1.0])


class _Bilinear:
    """A product with `table` (left, right, out), as three small matrix products: numpy is slow along short axes."""

    def __init__(self, table: Array) -> None:
        left, right = np.nonzero(table.any(axis=2))
        self.left, self.right = np.eye(table.shape[0])[:, left], np.eye(table.shape[1])[:, right]
        self.table = table[left, right]

    def terms(self, a: Array, b: Array) -> Array:
        return _times(a, self.left) * _times(b, self.right)

    def __call__(self, a: Array, b: Array) -> Array:
        return _times(self.terms(a, b), self.table)


def _times(rows: Array, matrix: Array) -> Array:
    if rows.ndim < 3:
        return rows.dot(matrix)
    return rows.reshape(-1, len(matrix)).dot(matrix).reshape(*rows.shape[:-1], matrix.shape[1])


def _tables() -> tuple[Array, Array, Array]:
    vector_product = np.cross(AXES[:, None], AXES[None, :])
    product = np.zeros((4, 4, 4))
    product[:3, :3, :3] = vector_product
    product[:3, :3, 3] = -AXES
    product[3, :, :] = product[:, 3, :] = np.eye(4)
    # Column k of the rotation matrix is q * e_k * conj(q). Terms a b and b a are gathered into one.
    matrix = np.einsum("akm,mbr,b->abrk", product[:, :3], product[..., :3], _CONJUGATE).reshape(4, 4, 9)
    return vector_product, product, (matrix + matrix.swapaxes(0, 1)) * (np.tri(4) - np.eye(4) / 2)[..., None]


_CROSS, _PRODUCT, _MATRIX = map(_Bilinear, _tables())
_ONES = [np.ones(size) for size in range(5)]


def cross(a: Array, b: Array) -> Array:
    return _CROSS(a, b)


def dot(a: Array, b: Array) -> Array:
    terms = a * b
    ones = _ONES[terms.shape[-1]]
    return terms.dot(ones) if terms.ndim < 3 else terms.reshape(-1, len(ones)).dot(ones).reshape(terms.shape[:-1])


def norm(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    """Vectors scaled to length one; zero stays zero."""
    return vectors / np.maximum(norm(vectors), 1e-12)[..., None]


def reject(vectors: Array, axis: Array) -> Array:
    """The part of each vector that is square to a unit axis."""
    return vectors - dot(vectors, axis)[..., None] * axis


def multiply(a: Array, b: Array) -> Array:
    """The rotation b, then a."""
    return _PRODUCT(a, b)


def inverse(q: Array) -> Array:
    return q * _CONJUGATE


def to_matrix(q: Array) -> Array:
    return _MATRIX(q, q).reshape(*q.shape[:-1], 3, 3)


def squares(q: Array) -> Array:
    """The ten products of a quaternion's parts, in which its rotation matrix is linear."""
    return _MATRIX.terms(q, q)


def rotation_table(vectors: Array) -> Array:
    """For vectors (..., 3), tables (..., 10, 3) such that `squares(q) @ table` is the vector rotated by q."""
    return (vectors @ _MATRIX.table.reshape(30, 3).T).reshape(*vectors.shape[:-1], 10, 3)


def rotate(q: Array, vectors: Array) -> Array:
    if vectors.ndim == 1:
        return _times(squares(q), rotation_table(vectors))
    return np.einsum("...ij,...j->...i", to_matrix(q), vectors)


def unrotate(q: Array, vectors: Array) -> Array:
    return np.einsum("...ji,...j->...i", to_matrix(q), vectors)


def from_matrix(matrix: Array) -> Array:
    """Every row of q q^T is a multiple of q; the row with the largest diagonal is the best conditioned."""
    lower = np.einsum("nt,at,bt->nab", matrix.reshape(-1, 9) @ _MATRIX.table.T, _MATRIX.left, _MATRIX.right)
    outer = (lower + lower.swapaxes(1, 2)) / 2 + np.eye(4)
    best = outer[:, range(4), range(4)].argmax(axis=1)
    return unit(outer[np.arange(len(outer)), best]).reshape(*matrix.shape[:-2], 4)


def from_axes(*, z: Array, y: Array) -> Array:
    """The frame whose z axis is along `z`, and whose y axis is as near to `y` as that allows."""
    z = unit(z)
    y = unit(reject(y, z))
    return from_matrix(np.stack(np.broadcast_arrays(cross(y, z), y, z), axis=-1))


def from_rotvec(rotvec: Array) -> Array:
    """From an axis scaled by its angle in radians."""
    half = np.maximum(norm(rotvec), 1e-12)[..., None] / 2
    return np.concatenate([rotvec * (np.sin(half) / half / 2), np.cos(half)], axis=-1)


def to_rotvec(q: Array) -> Array:
    """The axis scaled by its angle, which is at most pi."""
    sine, cosine = np.maximum(norm(q[..., :3]), 1e-12), q[..., 3]
    return q[..., :3] * np.copysign(2 * np.arctan2(sine, abs(cosine)) / sine, cosine)[..., None]


def about(axis: Array, angle: ArrayLike) -> Array:
    """A turn by `angle` radians about a unit axis."""
    half = np.asarray(angle, dtype=float)[..., None] / 2
    vector = axis * np.sin(half)
    q = np.empty((*vector.shape[:-1], 4))
    q[..., :3], q[..., 3:] = vector, np.cos(half)
    return q


def between(a: Array, b: Array) -> Array:
    """The shortest turn from direction a to direction b."""
    a, b = unit(a), unit(b)
    q = np.concatenate([cross(a, b), 1 + dot(a, b)[..., None]], axis=-1)
    opposite = q[..., 3] < 1e-12
    if opposite.any():
        a = np.broadcast_to(a, q[..., :3].shape)[opposite]
        q[opposite] = np.pad(cross(a, AXES[abs(a).argmin(axis=-1)]), ((0, 0), (0, 1)))
    return unit(q)


def blend(a: Array, b: Array, weight: ArrayLike) -> Array:
    """From a at weight 0 to b at 1 along the shorter arc (normalised linear interpolation)."""
    share = np.asarray(weight)[..., None]
    return unit(a * (1 - share) + b * np.copysign(1.0, dot(a, b))[..., None] * share)


def mean(q: Array) -> Array:
    """The average over the first axis of rotations that lie near each other."""
    return unit((q * np.copysign(1.0, dot(q, q[0]))[..., None]).sum(axis=0))


def continuous(q: Array) -> Array:
    """The same rotations, signed so that each lies beside the one before it along the first axis."""
    signs = np.ones(q.shape[:-1])
    signs[1:] = np.cumprod(np.copysign(1.0, dot(q[1:], q[:-1])), axis=0)
    return q * signs[..., None]


def heading(q: Array) -> Array:
    """Radians about z, read from the y axis so that leaning forward does not change it."""
    left = rotate(q, LEFT)
    return np.arctan2(-left[..., 0], left[..., 1])


def from_euler(order: str, angles: Array) -> Array:
    """From radians about moving axes: "zxy" is the matrix Rz Rx Ry."""
    if len(set(order)) == len(order) == 3:  # The product in closed form, over its three cosines.
        i, j, k = ("xyz".index(axis) for axis in order)
        sign, (a, b, c) = 1.0 if (j - i) % 3 == 1 else -1.0, np.tan(np.moveaxis(angles, -1, 0).copy() / 2)
        q, ab, c_signed = np.empty((*angles.shape[:-1], 4)), sign * a * b, sign * c
        size = 1 / np.sqrt((1 + a * a) * (1 + b * b) * (1 + c * c))
        for place, part in ((i, a + b * c_signed), (j, b - a * c_signed), (k, c + ab), (3, 1 - ab * c)):
            q[..., place] = part * size
        return q
    q = about(AXES["xyz".index(order[0])], angles[..., 0])
    for place, axis in enumerate(order[1:], start=1):
        q = multiply(q, about(AXES["xyz".index(axis)], angles[..., place]))
    return q


def to_euler(order: str, q: Array) -> Array:
    """The inverse of `from_euler` for three different axes. The middle angle is within +-pi/2."""
    i, j, k = ("xyz".index(axis) for axis in order)
    sign = 1.0 if (j - i) % 3 == 1 else -1.0
    m = to_matrix(q)
    first = np.arctan2(-sign * m[..., j, k], m[..., k, k])
    middle = np.arctan2(sign * m[..., i, k], np.hypot(m[..., j, k], m[..., k, k]))
    # The last angle is read with the first taken out, which stays exact in gimbal lock.
    cos, sin = np.cos(first), sign * np.sin(first)
    last = np.arctan2(sign * (cos * m[..., j, i] + sin * m[..., k, i]), cos * m[..., j, j] + sin * m[..., k, j])
    return np.stack([first, middle, last], axis=-1)


def to_smooth_euler(order: str, q: Array) -> Array:
    """`to_euler` of (frames, 4), choosing in each frame the equal angles that lie nearest the last frame's."""
    angles = to_euler(order, q)
    twin = angles * [1, -1, 1] + np.pi
    same, swapped = (np.cos(choice[1:] - angles[:-1]).sum(axis=1) for choice in (angles, twin))
    use_twin = np.concatenate([[0], np.cumsum(swapped > same)]) % 2 == 1
    return np.unwrap(np.where(use_twin[:, None], twin, angles), axis=0)
