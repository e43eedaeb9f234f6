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
    "from_axes",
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
_MANY_NUMBERS = 600
"""From this size of array on, the count of operations costs more than the count of numpy's calls."""


class _Bilinear:
    """A product with `table` (left, right, out), as three small matrix products: numpy is slow along short axes."""

    def __init__(self, table: Array) -> None:
        left, right = np.nonzero(table.any(axis=2))
        # These two pick the factors of each term that is not zero.
        self.left = np.eye(table.shape[0])[:, left]
        self.right = np.eye(table.shape[1])[:, right]
        self.table = table[left, right]

    def __call__(self, a: Array, b: Array) -> Array:
        if a.ndim < 3 and b.ndim < 3:
            return (a.dot(self.left) * b.dot(self.right)).dot(self.table)
        if a.shape == b.shape:
            size = self.table.shape[1]
            return self(a.reshape(-1, a.shape[-1]), b.reshape(-1, b.shape[-1])).reshape(*a.shape[:-1], size)
        return _times(_times(a, self.left) * _times(b, self.right), self.table)


def _times(rows: Array, matrix: Array) -> Array:
    """Return `rows @ matrix` as one flat product, which is faster than a stack of them."""
    if rows.ndim < 3:
        return rows.dot(matrix)
    return rows.reshape(-1, len(matrix)).dot(matrix).reshape(*rows.shape[:-1], matrix.shape[1])


def _tables() -> tuple[Array, Array, Array]:
    """Return the tables of the cross product, the quaternion product, and the rotation matrix of q and q."""
    vector_product = np.cross(AXES[:, None], AXES[None, :])
    product = np.zeros((4, 4, 4))
    product[:3, :3, :3] = vector_product
    product[:3, :3, 3] = -AXES
    product[3, :, :] = product[:, 3, :] = np.eye(4)
    # Column k of the rotation matrix is q * e_k * conj(q). Terms a b and b a are gathered into one.
    matrix = np.einsum("akm,mbr,b->abrk", product[:, :3], product[..., :3], _CONJUGATE).reshape(4, 4, 9)
    lower_triangle = np.tri(4) - np.eye(4) / 2
    return vector_product, product, (matrix + matrix.swapaxes(0, 1)) * lower_triangle[..., None]


_CROSS, _PRODUCT, _MATRIX = map(_Bilinear, _tables())
_ROTATED = _MATRIX.table.reshape(30, 3).T.copy()
_ONES = [np.ones(size) for size in range(5)]


def cross(a: Array, b: Array) -> Array:
    return _CROSS(a, b)


def dot(a: Array, b: Array) -> Array:
    terms = a * b
    ones = _ONES[terms.shape[-1]]
    if terms.ndim < 3:
        return terms.dot(ones)
    return terms.reshape(-1, len(ones)).dot(ones).reshape(terms.shape[:-1])


def norm(vectors: Array) -> Array:
    """Return the lengths of vectors with up to four parts."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    """Scale vectors to length one. Zero stays zero."""
    return vectors / np.maximum(norm(vectors), 1e-12)[..., None]


def reject(vectors: Array, axis: Array) -> Array:
    """Return the part of each vector that is square to a unit axis."""
    return vectors - dot(vectors, axis)[..., None] * axis


def multiply(a: Array, b: Array) -> Array:
    """Return the rotation that is b and then a."""
    if a.size < _MANY_NUMBERS and b.size < _MANY_NUMBERS:
        return _PRODUCT(a, b)
    a_xy, a_zw = _complex_pair(a)
    b_xy, b_zw = _complex_pair(b)
    # A quaternion is a pair of complex numbers (Cayley and Dickson), which numpy multiplies at great speed.
    xy = 1j * (a_zw.conj() * b_xy - a_xy * b_zw)
    product = np.empty((*xy.shape, 2), complex)
    product[..., 0] = xy
    product[..., 1] = -1j * (a_zw * b_zw + a_xy.conj() * b_xy)
    return product.view(float)


def _complex_pair(q: Array) -> tuple[Array, Array]:
    """Return x + iy and z + iw."""
    pairs = np.ascontiguousarray(q, dtype=float).view(complex)
    return pairs[..., 0], pairs[..., 1]


def inverse(q: Array) -> Array:
    return q * _CONJUGATE


def to_matrix(q: Array) -> Array:
    """Return matrices (..., 3, 3), whose columns are the rotated axes."""
    return _MATRIX(q, q).reshape(*q.shape[:-1], 3, 3)


def matrix_entries(q: Array) -> Array:
    """Return the matrices of quaternions (n, 4) as (3, 3, n), in which sums over many are quick."""
    terms = _MATRIX.left.T.dot(q.T) * _MATRIX.right.T.dot(q.T)
    return _MATRIX.table.T.dot(terms).reshape(3, 3, len(q))


def squares(q: Array) -> Array:
    """Return the ten products of a quaternion's parts, in which its rotation matrix is linear."""
    rows = q.reshape(-1, 4)
    return (rows.dot(_MATRIX.left) * rows.dot(_MATRIX.right)).reshape(*q.shape[:-1], 10)


def rotation_table(vectors: Array) -> Array:
    """For vectors (..., 3), return tables (..., 10, 3) such that `squares(q) @ table` is the vector rotated by q."""
    return vectors.dot(_ROTATED).reshape(*vectors.shape[:-1], 10, 3)


def rotate(q: Array, vectors: Array) -> Array:
    """Take vectors from the frame that q describes into the world."""
    if vectors.ndim == 1:
        return _times(squares(q), rotation_table(vectors))
    return np.einsum("...ij,...j->...i", to_matrix(q), vectors)


def unrotate(q: Array, vectors: Array) -> Array:
    """Take vectors from the world into the frame that q describes."""
    return np.einsum("...ji,...j->...i", to_matrix(q), vectors)


def from_matrix(matrix: Array) -> Array:
    """Return the quaternions of rotation matrices (..., 3, 3)."""
    # Every row of q q^T is a multiple of q, and the row with the largest diagonal is the best conditioned.
    lower = np.einsum("nt,at,bt->nab", matrix.reshape(-1, 9) @ _MATRIX.table.T, _MATRIX.left, _MATRIX.right)
    outer = (lower + lower.swapaxes(1, 2)) / 2 + np.eye(4)
    best = outer[:, range(4), range(4)].argmax(axis=1)
    return unit(outer[np.arange(len(outer)), best]).reshape(*matrix.shape[:-2], 4)


def from_axes(*, z: Array, y: Array) -> Array:
    """Return the frame whose z axis is along `z`, and whose y axis is as near to `y` as that allows."""
    z = unit(z)
    y = unit(reject(y, z))
    return from_matrix(np.stack(np.broadcast_arrays(cross(y, z), y, z), axis=-1))


def from_rotvec(rotvec: Array) -> Array:
    """Return the rotation of an axis that is scaled by its angle in radians."""
    angle = np.maximum(norm(rotvec), 1e-12)[..., None]
    half = angle / 2
    return np.concatenate([rotvec * (np.sin(half) / angle), np.cos(half)], axis=-1)


def to_rotvec(q: Array) -> Array:
    """Return the axis scaled by its angle, which is at most pi."""
    sine = np.maximum(norm(q[..., :3]), 1e-12)
    cosine = q[..., 3]
    return q[..., :3] * np.copysign(2 * np.arctan2(sine, abs(cosine)) / sine, cosine)[..., None]


def about(axis: Array, angle: ArrayLike) -> Array:
    """Return the rotation by `angle` radians about a unit axis."""
    half = np.asarray(angle, dtype=float)[..., None] / 2
    vector = axis * np.sin(half)
    q = np.empty((*vector.shape[:-1], 4))
    q[..., :3] = vector
    q[..., 3:] = np.cos(half)
    return q


def between(a: Array, b: Array) -> Array:
    """Return the shortest rotation from direction a to direction b."""
    a = unit(a)
    b = unit(b)
    q = np.concatenate([cross(a, b), 1 + dot(a, b)[..., None]], axis=-1)
    opposite = q[..., 3] < 1e-12
    if opposite.any():  # Half a turn about any square axis will do.
        a = np.broadcast_to(a, q[..., :3].shape)[opposite]
        q[opposite] = np.pad(cross(a, AXES[abs(a).argmin(axis=-1)]), ((0, 0), (0, 1)))
    return unit(q)


def blend(a: Array, b: Array, weight: ArrayLike) -> Array:
    """Blend from a at weight 0 to b at 1 along the shorter arc (normalised linear interpolation)."""
    share = np.asarray(weight)[..., None]
    return unit(a * (1 - share) + b * np.copysign(1.0, dot(a, b))[..., None] * share)


def mean(q: Array) -> Array:
    """Return the average over the first axis of rotations that lie near each other."""
    return unit((q * np.copysign(1.0, dot(q, q[0]))[..., None]).sum(axis=0))


def continuous(q: Array) -> Array:
    """Return the same rotations, signed so that each lies beside the one before it along the first axis."""
    signs = np.ones(q.shape[:-1])
    nearness = np.einsum("...i,...i->...", q[1:], q[:-1])
    signs[1:] = np.cumprod(np.copysign(1.0, nearness), axis=0)
    return q * signs[..., None]


def heading(q: Array) -> Array:
    """Return the yaw in radians. It is read from the y axis so that leaning forward does not change it."""
    left = rotate(q, LEFT)
    return np.arctan2(-left[..., 0], left[..., 1])


def from_euler(order: str, angles: Array) -> Array:
    """Return the rotation of radians about moving axes: "zxy" is the matrix Rz Rx Ry."""
    if len(set(order)) == len(order) == 3:
        return _from_three_axes(order, angles)
    q = about(AXES["xyz".index(order[0])], angles[..., 0])
    for index, axis in enumerate(order[1:], start=1):
        q = multiply(q, about(AXES["xyz".index(axis)], angles[..., index]))
    return q


def _axes_and_sign(order: str) -> tuple[int, int, int, float]:
    """Return the indices of three different axes, and 1 if they are in cyclic order or -1 if not."""
    i, j, k = ("xyz".index(axis) for axis in order)
    return i, j, k, 1.0 if (j - i) % 3 == 1 else -1.0


def _from_three_axes(order: str, angles: Array) -> Array:
    """Multiply out the three rotations, each divided by its cosine, so that only tangents are needed."""
    i, j, k, sign = _axes_and_sign(order)
    a, b, c = np.tan(np.moveaxis(angles, -1, 0).copy() / 2)
    cosines = 1 / np.sqrt((1 + a * a) * (1 + b * b) * (1 + c * c))
    signed_ab = sign * a * b
    signed_c = sign * c
    q = np.empty((*angles.shape[:-1], 4))
    q[..., i] = (a + b * signed_c) * cosines
    q[..., j] = (b - a * signed_c) * cosines
    q[..., k] = (c + signed_ab) * cosines
    q[..., 3] = (1 - signed_ab * c) * cosines
    return q


def to_euler(order: str, q: Array) -> Array:
    """Undo `from_euler` for three different axes. The middle angle is within +-pi/2."""
    i, j, k, sign = _axes_and_sign(order)
    m = to_matrix(q)
    first = np.arctan2(-sign * m[..., j, k], m[..., k, k])
    middle = np.arctan2(sign * m[..., i, k], np.hypot(m[..., j, k], m[..., k, k]))
    # The last angle is read with the first taken out, which stays exact in gimbal lock.
    cos = np.cos(first)
    sin = sign * np.sin(first)
    last = np.arctan2(sign * (cos * m[..., j, i] + sin * m[..., k, i]), cos * m[..., j, j] + sin * m[..., k, j])
    return np.stack([first, middle, last], axis=-1)


def to_smooth_euler(order: str, q: Array) -> Array:
    """Do `to_euler` on (frames, 4), and choose in each frame the equal angles that lie nearest the last frame's."""
    angles = to_euler(order, q)
    twins = angles * [1, -1, 1] + np.pi  # These give the same rotations.
    nearness = np.cos(angles[1:] - angles[:-1]).sum(axis=1)
    twin_nearness = np.cos(twins[1:] - angles[:-1]).sum(axis=1)
    swaps = np.concatenate([[0], np.cumsum(twin_nearness > nearness)])
    uses_twin = swaps % 2 == 1
    return np.unwrap(np.where(uses_twin[:, None], twins, angles), axis=0)
