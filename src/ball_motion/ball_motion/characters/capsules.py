"""Fitting the body's capsules to a character's surface, so that a ball touches what is drawn.

A ball rests on the outside, and bridges creases. So the capsules are not fitted to the points of the mesh, but to the
distances at which probes, lowered onto the body from all sides, find it. The fit is Gauss-Newton on those distances.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from ball_motion import rotations as rot
from ball_motion.body import Body, body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, MIRROR, Capsules, Skeleton, both

PROBES = 160
"""For each capsule."""
PROBE_RADIUS = 0.08
FARTHEST = 0.3
"""Metres on the standard avatar, from a capsule's surface: where a probe stops, and where it sets out."""
LOWERINGS = 5
STEPS = 14
ROUGHNESS = 0.01
"""Metres. A probe that is further off than this counts for less and less, so that a plume does not swell the head."""
PLAYING_WEIGHT = 4.0
"""A probe on top or in front, where balls are played, counts for up to so many more."""
CROWN_WEIGHT = 30.0
CROWN_SLOPE = np.cos(np.radians(35))
"""The same for the top of the head, which is small, and often has a cap or hair."""
STIFFNESS = 0.15
DAMPING = 1.5
"""In probes: how firmly a capsule keeps the mannequin's size and place, and that of the last step."""
RADII = (0.3, 3.5)
"""The least and the most that a radius may be, in the mannequin's."""
_FLIP = np.array([1.0, -1.0, 1.0])


def measured(skeleton: Skeleton, positions: Array, rotations: Array, points: Array) -> Skeleton:
    """Return a skeleton with capsules that fit a surface's `points` (n, 3) in a pose (joints, 3), (joints, 4).

    The left and the right side come out alike, and the hands stay as they are, since their joints lie by the palms.
    """
    mannequin = body_of(skeleton)
    frames = rot.to_matrix(rotations[mannequin.joints])
    origins = positions[mannequin.joints, None]

    def axes_of(body: Body) -> Array:
        return np.asarray(origins + body.ends @ frames.swapaxes(1, 2))

    probes, distances, weights = _probes(mannequin, axes_of(mannequin), points)
    is_free = ~np.isin(mannequin.joints, both("hand"))
    twins = _Twins(mannequin)
    body = mannequin
    for _ in range(STEPS):
        normal, gradient = _normal_equations(body, axes_of(body), frames, probes, distances, weights)
        normal += (STIFFNESS + DAMPING) * np.eye(7)
        gradient += STIFFNESS * (_packed(body) - _packed(mannequin))
        step = np.linalg.solve(twins.pooled_matrices(normal), twins.pooled(gradient)[..., None])[..., 0]
        values = twins.pooled(_packed(body) - step * is_free[:, None])
        radii = np.clip(values[:, 6], *np.outer(RADII, mannequin.radii))
        body = _above_floor(replace(body, ends=values[:, :6].reshape(-1, 2, 3), radii=radii))
    return replace(skeleton, capsules=Capsules(body.ends, body.radii))


def _packed(body: Body) -> Array:
    """Return each capsule's seven numbers: its two ends, and its radius."""
    return np.column_stack([body.ends.reshape(-1, 6), body.radii])


def _probes(body: Body, axes: Array, points: Array) -> tuple[Array, Array, Array]:
    """Return probes (n, 3) near the surface, their distances from it, and their weights."""
    generator = np.random.default_rng(0)
    size = body.skeleton.scale
    outward = rot.unit(generator.normal(size=(len(axes) * PROBES, 3)))
    starts, ends = axes.repeat(PROBES, axis=0).swapaxes(0, 1)
    spots = starts + generator.random((len(outward), 1)) * (ends - starts)
    heights = body.radii.repeat(PROBES) + FARTHEST * size
    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    for _ in range(LOWERINGS):
        distances, _ = tree.query(spots + heights[:, None] * outward, eps=0.1)
        heights = np.maximum(heights - np.maximum(distances - PROBE_RADIUS * size, 0), 0)
    probes = spots + heights[:, None] * outward
    distances, nearest = tree.query(probes)
    normals = rot.unit(probes - points[nearest])
    is_outside = abs(distances / (PROBE_RADIUS * size) - 1) < 0.5
    weights = 1 + PLAYING_WEIGHT * np.clip(normals[:, 2] + normals[:, 0] / 2, 0, 1)
    is_on_head = body.joints.repeat(PROBES) == INDEX["head"]
    weights += CROWN_WEIGHT * (is_on_head & (normals[:, 2] > CROWN_SLOPE))
    return probes[is_outside], distances[is_outside], weights[is_outside]


def _normal_equations(
    body: Body, axes: Array, frames: Array, probes: Array, distances: Array, weights: Array
) -> tuple[Array, Array]:
    """Return J'WJ (capsules, 7, 7) and J'We (capsules, 7). A probe's error e depends on its nearest capsule alone."""
    gaps, feet = body.gaps(axes, probes)
    nearest = gaps.argmin(axis=1)
    rows = np.arange(len(probes))
    errors = gaps[rows, nearest] - distances
    foot = feet[rows, nearest]
    start, end = axes[nearest].swapaxes(0, 1)
    share = (rot.norm(foot - start) / np.maximum(rot.norm(end - start), 1e-9))[:, None]
    outward = np.einsum("nji,nj->ni", frames[nearest], rot.unit(probes - foot))
    jacobian = -np.column_stack([(1 - share) * outward, share * outward, np.ones(len(probes))])

    weighted = jacobian * (weights / np.hypot(1, errors / ROUGHNESS))[:, None]
    normal = np.zeros((len(axes), 7, 7))
    gradient = np.zeros((len(axes), 7))
    np.add.at(normal, nearest, weighted[:, :, None] * jacobian[:, None])
    np.add.at(gradient, nearest, weighted * errors[:, None])
    return normal, gradient


class _Twins:
    """Each capsule's mirror image. One in the middle is its own, and one that lies across has its ends swapped too."""

    def __init__(self, body: Body) -> None:
        images = body.ends * _FLIP
        misfits = np.stack([abs(ends[:, None] - body.ends).sum(axis=(2, 3)) for ends in (images, images[:, ::-1])])
        misfits += abs(body.radii[:, None] - body.radii) + len(JOINTS) * (MIRROR[body.joints, None] != body.joints)
        self._twins = misfits.min(axis=0).argmin(axis=1)
        swaps = misfits[:, np.arange(len(images)), self._twins].argmin(axis=0)
        straight = np.diag([*_FLIP, *_FLIP, 1])
        self._mirrors = np.array([straight, straight[[3, 4, 5, 0, 1, 2, 6]]])[swaps]

    def pooled(self, values: Array) -> Array:
        """Return the mean of each capsule's values (capsules, 7) and its twin's, as a mirror shows those."""
        return np.asarray(values + np.einsum("cij,cj->ci", self._mirrors, values[self._twins])) / 2

    def pooled_matrices(self, matrices: Array) -> Array:
        return np.asarray(matrices + self._mirrors @ matrices[self._twins] @ self._mirrors) / 2


def _above_floor(body: Body) -> Body:
    """Raise any end that is in the floor when the body stands, or it would be lifted off its soles."""
    heights = body.skeleton.rest_positions[body.joints, 2, None] + body.ends[..., 2]
    lifts = np.maximum(body.radii[:, None] - heights, 0)
    return replace(body, ends=body.ends + lifts[..., None] * rot.UP)
