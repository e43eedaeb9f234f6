"""Fewer triangles for the same shape. MakeHuman's face and hands are far denser than any view of ours shows.

Each round slides many vertices onto a neighbour, where that moves the surface least: half-edge collapses, by the
distance from the planes of a vertex's faces.
"""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.sheet import Sheet, edges_of

ROUNDS = 12
TOLERANCE = 0.0005
"""Metres that one collapse may move the surface."""
LONGEST_EDGE = 0.008
"""Metres. No longer edge is collapsed, so the limbs keep the rings at which they bend."""
LEAST_COSINE = 0.8
"""No face may be turned further by a collapse."""
SHADING_COST = 0.15
"""How much a difference of normals counts, times the edge's length."""


def thinned(sheet: Sheet) -> Sheet:
    """Return the sheet without the vertices that add least. Its border stays."""
    is_fixed = np.zeros(len(sheet.vertices), bool)
    is_fixed[sheet.border()] = True
    faces = sheet.faces
    for _ in range(ROUNDS):
        faces = _collapses(sheet, faces, is_fixed)[faces]
        faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    thin = sheet.with_faces(faces)
    return thin.moved(thin.vertices)


def _collapses(sheet: Sheet, faces: Array, is_fixed: Array) -> Array:
    """Return the vertex (n,) that each one becomes. No two neighbours move at once."""
    vertices = sheet.vertices
    count = len(vertices)
    start, end = edges_of(faces).T  # Row i belongs to corner i of the flattened faces.
    lengths = rot.norm(vertices[end] - vertices[start])
    guesses = lengths * (SHADING_COST + rot.norm(sheet.normals[end] - sheet.normals[start]))
    guesses[(lengths > LONGEST_EDGE) | is_fixed[start]] = np.inf
    is_best = np.isfinite(guesses) & (guesses == _least(start, guesses, count)[start])
    targets = np.arange(count)
    targets[start[is_best]] = end[is_best]

    # Each face at a moving vertex is tried with that corner moved.
    corners = np.flatnonzero(targets[start] != start)
    own = start[corners]
    second = end[corners]
    third = faces[:, [2, 0, 1]].ravel()[corners]
    base = vertices[third] - vertices[second]
    before = rot.unit(rot.cross(base, vertices[own] - vertices[second]))
    after = rot.unit(rot.cross(base, vertices[targets[own]] - vertices[second]))
    errors = abs(rot.dot(before, vertices[targets[own]] - vertices[own]))
    survives = (targets[own] != second) & (targets[own] != third)
    errors[survives & (rot.dot(before, after) < LEAST_COSINE)] = np.inf
    costs = -_least(own, -errors, count)
    costs[(costs > TOLERANCE) | (costs < 0)] = np.inf

    ranks = costs.argsort(kind="stable").argsort().astype(float)
    moves = np.isfinite(costs) & (ranks < _least(start, ranks[end], count))
    return np.where(moves, targets, np.arange(count))


def _least(indices: Array, values: Array, count: int) -> Array:
    least = np.full(count, np.inf)
    np.minimum.at(least, indices, values)
    return least
