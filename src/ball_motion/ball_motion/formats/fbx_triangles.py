"""Polygons cut into triangles. ufbx can do this, but its Python binding does not offer it."""

import numpy as np

from ball_motion.rotations import Array


def triangulate(points: Array, faces: Array) -> tuple[Array, Array]:
    """Return triangles (triangles, 3) of indices into `points` (corners, 3), and the face of each.

    `faces` (faces, 2) gives each one's first corner and its number of corners. A face is cut as a fan, unless that
    would fold a triangle over.
    """
    starts, sizes = faces.T
    counts = np.maximum(sizes - 2, 0)
    first_triangles = np.cumsum(counts) - counts
    face_of_triangle = np.repeat(np.arange(len(faces)), counts)
    hubs = starts[face_of_triangle]
    steps = np.arange(len(hubs)) - first_triangles[face_of_triangle]
    triangles = np.column_stack([hubs, hubs + steps + 1, hubs + steps + 2])

    normals = np.cross(points[triangles[:, 1]] - points[hubs], points[triangles[:, 2]] - points[hubs])
    face_normals = np.zeros((len(faces), 3))
    np.add.at(face_normals, face_of_triangle, normals)
    is_folded = (normals * face_normals[face_of_triangle]).sum(axis=1) < 0
    for face in np.unique(face_of_triangle[is_folded]):
        outline = points[starts[face] : starts[face] + sizes[face]]
        own = slice(first_triangles[face], first_triangles[face] + counts[face])
        triangles[own] = starts[face] + _clip_ears(outline, face_normals[face])
    return triangles, face_of_triangle


def _clip_ears(outline: Array, normal: Array) -> Array:
    """Cut off, again and again, a convex corner whose triangle holds no other corner."""
    left = list(range(len(outline)))
    triangles = []
    place = 0
    misses = 0
    while len(left) > 3:
        place %= len(left)
        ear = [left[place - 1], left[place], left[(place + 1) % len(left)]]
        if misses > len(left) or _is_ear(outline[ear], outline[left], normal):  # One that crosses itself has none.
            triangles.append(ear)
            del left[place]
            misses = 0
        else:
            place += 1
            misses += 1
    return np.array([*triangles, left])


def _is_ear(triangle: Array, points: Array, normal: Array) -> bool:
    edges = np.roll(triangle, -1, axis=0) - triangle
    inwards = np.cross(normal, edges)
    if inwards[0] @ edges[1] <= 0:
        return False
    offsets = points[:, None] - triangle
    is_inside = ((offsets * inwards).sum(axis=2) >= 0).all(axis=1)
    is_own_corner = (offsets == 0).all(axis=2).any(axis=1)
    return not (is_inside & ~is_own_corner).any()
