"""A body's surface, bound to bones: what viewers, films and GLB files draw. Metres, z up, rotations xyzw."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take

Poser = Callable[[Take, Array | None], tuple[Array, Array]]


@dataclass(frozen=True, eq=False)
class Part:
    """The triangles `faces` (m, 3) of one material, with `vertices` and `normals` (n, 3) in the world, at rest.

    Each vertex follows four `bones` (n, 4) by `weights` (n, 4) that sum to 1. `colour` is sRGB, from 0 to 1. It tints
    any `texture`, (height, width, 4) bytes, in which `uv` (n, 2) runs from the top left corner, as in glTF.
    """

    material: str
    vertices: Array
    normals: Array
    faces: Array
    bones: Array
    weights: Array
    colour: tuple[float, float, float]
    uv: Array | None = None
    texture: Array | None = None


@dataclass(frozen=True, eq=False)
class Skin:
    """Parents come before their children, and a root's is -1. The rest pose is in the world: (bones, 3) and (bones, 4).

    `pose(take, fingers)` gives the bones in the world: positions (frames, bones, 3) and rotations (frames, bones, 4).
    `fingers` are as `hand_shapes` has them, or None for relaxed hands.
    """

    names: tuple[str, ...]
    parents: tuple[int, ...]
    rest_positions: Array
    rest_rotations: Array
    parts: tuple[Part, ...]
    pose: Poser

    def deformed(self, part: Part, positions: Array, rotations: Array) -> tuple[Array, Array]:
        """Return a part's vertices and normals (n, 3) for one frame of the bones, by linear blend skinning."""
        turns = rot.to_matrix(rot.multiply(rotations, rot.inverse(self.rest_rotations)))
        shifts = positions - np.einsum("bij,bj->bi", turns, self.rest_positions)
        transforms = np.concatenate([turns, shifts[..., None]], axis=2)
        blended = np.einsum("nk,nkij->nij", part.weights, transforms[part.bones])
        vertices = np.einsum("nij,nj->ni", blended[..., :3], part.vertices) + blended[..., 3]
        normals = np.einsum("nij,nj->ni", blended[..., :3], part.normals)
        return vertices, rot.unit(normals)
