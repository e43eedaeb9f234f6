"""The room that a robot's links take up, as convex hulls."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf, Visual

ROD_RADIUS = 0.015
"""Metres. A link with no shape is a rod this thin, so that only what surely collides is said to."""
SHEET_THICKNESS = 1e-4
"""Metres. A flat mesh is made this thick, since it has no hull otherwise."""
_CUBE = np.array(list(product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, eq=False)
class Hull:
    """`corners` (n, 3) are in the link's frame, and `faces` (m, 3) index them."""

    link: str
    corners: Array
    faces: Array


def link_hulls(urdf: Urdf) -> tuple[list[Hull], list[str]]:
    """Return the hulls of a robot's shapes, and warnings of the shapes that could not be used.

    A link has those of its collision shapes, or else those of its visual ones. A rigid part that has neither is
    taken for rods between its joints.
    """
    warnings = []
    try:
        collisions = urdf.collisions()
    except BallError as error:
        warnings.append(str(error))
        collisions = []

    hulls, unusable = _hulls_of(collisions)
    whole_links = {hull.link for hull in hulls} - set(unusable)
    visual_hulls, _ = _hulls_of([shape for shape in urdf.visuals if shape.link not in whole_links])
    hulls += visual_hulls
    if unusable:
        warnings.append(
            f"{urdf.name}: the collision mesh of {', '.join(unusable)} is missing or cannot be read, so clearance is "
            "judged by a visual shape or a thin rod there; put the mesh beside the URDF, or source its package"
        )
    elif not hulls:
        warnings.append(f"{urdf.name}: it has no shapes, so clearance is judged by thin rods; add <collision> shapes")
    return hulls + _rods(urdf, {hull.link for hull in hulls}), warnings


def _hulls_of(shapes: list[Visual]) -> tuple[list[Hull], list[str]]:
    """Return the hulls, and the links that have a shape that gives none."""
    hulls = []
    unusable = []
    for shape in shapes:
        try:
            points = np.asarray(shape.mesh().vertices)
        except (BallError, ValueError):
            points = np.zeros((0, 3))
        if len(points) and np.isfinite(points).all():
            hulls.append(_hull(shape.link, points))
        elif shape.link not in unusable:
            unusable.append(shape.link)
    return hulls, unusable


def _rods(urdf: Urdf, shaped_links: set[str]) -> list[Hull]:
    """Links that the same joints move are one rigid part, so a bare frame on a part with a shape gets no rod."""
    shaped_parts = {tuple(urdf.chain(link)) for link in shaped_links}
    rods = []
    for joint in urdf.joints:
        end = joint.origin[:3, 3]
        if end.any() and tuple(urdf.chain(joint.parent)) not in shaped_parts:
            rods.append(_hull(joint.parent, _thickened(np.array([np.zeros(3), end]), ROD_RADIUS)))
    return rods


def _thickened(points: Array, margin: float) -> Array:
    return (points[:, None] + _CUBE * margin).reshape(-1, 3)


def _hull(link: str, points: Array) -> Hull:
    offsets = points - points.mean(axis=0)
    thinnest_variance = np.linalg.eigvalsh(offsets.T @ offsets / len(points))[0]
    if thinnest_variance < SHEET_THICKNESS**2:
        points = _thickened(points, SHEET_THICKNESS / 2)
    hull = ConvexHull(points, qhull_options="Qt Q12")
    corner_indices, faces = np.unique(hull.simplices, return_inverse=True)
    return Hull(link, points[corner_indices], faces.reshape(-1, 3))
