"""A robot's visuals as one mesh, with no more triangles than a picture can show."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Visual

BRIGHTEST = 0.8
"""The most of red, green or blue. A white robot would lose its shading, and be lost against the sky."""


class RobotMesh:
    """`shapes` has each visual's trimesh. Vertices that share a cube of `detail` metres are made one.

    `faces` (3, n) index the vertices that `posed` gives, and each has one of the `colours` (n, 3).
    """

    def __init__(self, shapes: Mapping[Visual, Any], detail: float) -> None:
        self._parts: list[tuple[str, Array, Array]] = []
        all_faces = []
        colours = []
        vertex_count = 0
        for visual, shape in shapes.items():
            vertices, faces, normals = _simplified(np.asarray(shape.vertices), np.asarray(shape.faces), detail)
            self._parts.append((visual.link, vertices, normals))
            all_faces.append(faces + vertex_count)
            colours.append(np.tile(np.clip(visual.colour, 0, BRIGHTEST), (len(faces), 1)))
            vertex_count += len(vertices)
        self.faces = np.ascontiguousarray(np.concatenate(all_faces).T)
        self.colours = np.concatenate(colours)

    def posed(self, links_to_world: dict[str, Array]) -> tuple[Array, Array]:
        """Return the vertices, and the faces' normals, in the world."""
        all_vertices = []
        all_normals = []
        for link, vertices, normals in self._parts:
            link_to_world = links_to_world[link]
            all_vertices.append(vertices @ link_to_world[:3, :3].T + link_to_world[:3, 3])
            all_normals.append(normals @ link_to_world[:3, :3].T)
        return np.concatenate(all_vertices), np.concatenate(all_normals)


def _simplified(vertices: Array, faces: Array, detail: float) -> tuple[Array, Array, Array]:
    """Vertex clustering (Rossignac and Borrel 1993). Each face that is left keeps its normal, so shading stays true."""
    cells = np.floor(vertices / detail).astype(np.int64)
    cells -= cells.min(axis=0)
    _, cluster_of, sizes = np.unique(
        np.ravel_multi_index(cells.T, cells.max(axis=0) + 1), return_inverse=True, return_counts=True
    )
    centres = np.column_stack([np.bincount(cluster_of, axis) for axis in vertices.T]) / sizes[:, None]
    first, second, third = cluster_of[faces].T
    kept = faces[(first != second) & (second != third) & (third != first)]
    a, b, c = vertices[kept.T]
    return centres, cluster_of[kept], rot.unit(rot.cross(b - a, c - a) / detail**2)
