"""A character's surface as a cloud of points, by which it is measured."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ball_motion import rotations as rot
from ball_motion.characters.meshes import face_normals
from ball_motion.rotations import Array
from ball_motion.skin import Part

POINTS = 40_000
"""On a person they lie 7 mm apart."""


@dataclass(frozen=True, eq=False)
class Surface:
    """`points` (n, 3), and the `bones` (n,) that each mostly follows."""

    points: Array
    bones: Array

    @classmethod
    def of(cls, parts: Sequence[Part]) -> "Surface":
        """Spread points evenly by area, since a coarse mesh has few vertices. They are the same on every call."""
        starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
        vertices = np.vstack([part.vertices for part in parts])
        faces = np.vstack([part.faces + start for part, start in zip(parts, starts)])
        bones = np.concatenate([part.bones[:, 0] for part in parts])
        areas = np.cumsum(rot.norm(face_normals(vertices, faces)))
        corners = faces[np.searchsorted(areas, np.linspace(0, areas[-1], POINTS, endpoint=False))]
        shares = np.random.default_rng(0).dirichlet(np.ones(3), POINTS)
        nearest_corners = corners[np.arange(POINTS), shares.argmax(axis=1)]
        return cls(np.einsum("nk,nki->ni", shares, vertices[corners]), bones[nearest_corners])

    def on(self, bones: Iterable[int]) -> Array:
        """Return the points that follow some bones."""
        return self.points[np.isin(self.bones, list(bones))]
