"""A skinned surface while it is being made: it can be cut along any line, moved, and joined to others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skin import Part

BONES_A_VERTEX = 4
"""As many as glTF and the viewers blend."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """`vertices` and `normals` (n, 3), triangles `faces` (m, 3), and `weights` (n, bones) on every bone."""

    vertices: Array
    normals: Array
    faces: Array
    weights: Array

    @classmethod
    def of(cls, vertices: Array, faces: Array, weights: Array) -> "Sheet":
        """Return a sheet that is shaded smoothly."""
        return cls(vertices, vertex_normals(vertices, faces), faces, weights)

    def as_part(self, material: str, colour: tuple[float, float, float] = (1.0, 1.0, 1.0)) -> Part:
        """Return it with each vertex on its strongest bones."""
        rows = np.arange(len(self.weights))
        left = self.weights.copy()
        bones = np.zeros((len(rows), BONES_A_VERTEX), int)
        weights = np.zeros(bones.shape)
        for slot in range(BONES_A_VERTEX):
            bones[:, slot] = left.argmax(axis=1)
            weights[:, slot] = left[rows, bones[:, slot]]
            left[rows, bones[:, slot]] = 0
        weights /= weights.sum(axis=1, keepdims=True)
        return Part(material, self.vertices, self.normals, self.faces, bones, weights, colour)

    def moved(self, vertices: Array) -> "Sheet":
        return Sheet.of(vertices, self.faces, self.weights)

    def raised(self, metres: Array | float) -> "Sheet":
        """Return it moved along its normals, which stay as they are."""
        return replace(self, vertices=self.vertices + self.normals * np.reshape(metres, (-1, 1)))

    def with_faces(self, faces: Array) -> "Sheet":
        """Return a sheet of these faces, without the vertices that they do not use."""
        is_used = np.zeros(len(self.vertices), bool)
        is_used[faces] = True
        renumbered = np.cumsum(is_used) - 1
        return Sheet(self.vertices[is_used], self.normals[is_used], renumbered[faces], self.weights[is_used])

    def where(self, is_kept: Array) -> "Sheet":
        """Return the faces all of whose vertices are kept."""
        return self.with_faces(self.faces[is_kept[self.faces].all(axis=1)])

    def cut(self, field: Array) -> "Sheet":
        """Return the side on which a `field` (n,) is above 0. Triangles are split where it crosses 0."""
        is_in = field[self.faces] > 0
        counts = is_in.sum(axis=1)
        is_split = (counts == 1) | (counts == 2)
        is_tip = counts[is_split] == 1
        # Each split triangle is turned so that the corner which is alone on its side comes first.
        lone_corner = (is_in[is_split] == is_tip[:, None]).argmax(axis=1)
        turned = np.take_along_axis(self.faces[is_split], (lone_corner[:, None] + np.arange(3)) % 3, axis=1)
        lone, second, third = turned.T
        crossed = np.sort(np.concatenate([turned[:, [0, 1]], turned[:, [0, 2]]]), axis=1)
        edges, numbers = np.unique(crossed, axis=0, return_inverse=True)
        on_second, on_third = numbers.reshape(2, -1) + len(self.vertices)
        start, end = edges.T
        share = (field[start] / (field[start] - field[end]))[:, None]

        def extended(values: Array) -> Array:
            return np.concatenate([values, values[start] + share * (values[end] - values[start])], dtype=values.dtype)

        faces = [
            self.faces[counts == 3],
            np.column_stack([lone, on_second, on_third])[is_tip],
            np.column_stack([on_second, second, third])[~is_tip],
            np.column_stack([on_second, third, on_third])[~is_tip],
        ]
        whole = Sheet(extended(self.vertices), rot.unit(extended(self.normals)), self.faces, extended(self.weights))
        return whole.with_faces(np.concatenate(faces))

    def split(self, field: Array) -> tuple["Sheet", "Sheet"]:
        """Return both sides of a `cut`."""
        return self.cut(field), self.cut(-field)

    def border(self) -> Array:
        """Return the edges (k, 2) that only one face has, in that face's order."""
        edges = edges_of(self.faces)
        keys = edges.min(axis=1) * len(self.vertices) + edges.max(axis=1)
        _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
        return edges[counts[numbers] == 1]

    def hem(self, depth: Array | float) -> "Sheet":
        """Return a strip that turns inwards from the border by so many metres, so that nobody sees under it."""
        ring, numbers = np.unique(self.border(), return_inverse=True)
        start, end = numbers.reshape(-1, 2).T
        outer = self.vertices[ring]
        vertices = np.concatenate([outer, self.raised(-depth).vertices[ring]])
        faces = np.column_stack([end, start, start + len(ring), end, start + len(ring), end + len(ring)])
        return Sheet.of(vertices, faces.reshape(-1, 3), np.tile(self.weights[ring], (2, 1)))


def joined(sheets: Sequence[Sheet]) -> Sheet:
    firsts = np.cumsum([0, *(len(sheet.vertices) for sheet in sheets)])
    return Sheet(
        np.concatenate([sheet.vertices for sheet in sheets]),
        np.concatenate([sheet.normals for sheet in sheets]),
        np.concatenate([sheet.faces + first for sheet, first in zip(sheets, firsts)]),
        np.concatenate([sheet.weights for sheet in sheets]),
    )


def tube(rings: Array, weights: Array) -> Sheet:
    """Return the surface through `rings` (count, sides, 3), each of which goes anticlockwise about the way they lead.

    `weights` are those of all vertices (bones,), or of each.
    """
    indices = np.arange(rings[..., 0].size).reshape(rings.shape[:2])
    beside = np.roll(indices, -1, axis=1)
    faces = np.stack([indices[:-1], beside[:-1], beside[1:], indices[:-1], beside[1:], indices[1:]], axis=-1)
    each = np.broadcast_to(weights, (indices.size, weights.shape[-1])).astype(np.float32)
    return Sheet.of(rings.reshape(-1, 3), faces.reshape(-1, 3), each)


def sphere(centre: Array, radius: float, weights: Array, sides: int = 16) -> Sheet:
    """Return a sphere whose poles lie along x."""
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, sides // 2 + 1)[:, None]
    around = np.cos(latitudes) * np.exp(2j * np.pi * np.arange(sides) / sides)
    directions = np.stack(np.broadcast_arrays(np.sin(latitudes), around.real, around.imag), axis=-1)
    return replace(tube(centre + radius * directions, weights), normals=directions.reshape(-1, 3))


def vertex_normals(vertices: Array, faces: Array) -> Array:
    """Return the mean normal of the faces round each vertex, by area. Where they have none, it is up."""
    first, second, third = vertices[faces.T]
    areas = rot.cross(second - first, third - first)
    sums = _sums(faces.ravel(), areas.repeat(3, axis=0), len(vertices)) + 1e-20 * rot.UP
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def neighbour_means(values: Array, faces: Array) -> Array:
    """Return the mean of `values` (n, k) over the vertices next to each."""
    edges = edges_of(faces)
    own, other = np.concatenate([edges, edges[:, ::-1]]).T
    return _sums(own, values[other], len(values)) / np.bincount(own, minlength=len(values))[:, None]


def edges_of(faces: Array) -> Array:
    """Return the edge (3 m, 2) that leaves each corner of each face."""
    return faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def _sums(indices: Array, values: Array, count: int) -> Array:
    return np.column_stack([np.bincount(indices, column, count) for column in values.T])


def ramp(values: Array, start: float, end: float) -> Array:
    """Return 0 at `start` and 1 at `end`, with a smooth step between them."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)
