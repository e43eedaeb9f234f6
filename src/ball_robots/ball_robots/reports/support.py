"""How planted soles carry a robot.

A wrench (6,) is a force and then its moment about the origin, in the world, whose floor is z = 0. `soles`
(frames, 2, 4, 3) are the corners of both soles, heels first, and `planted` (frames, 2) says which are down.
"""

from itertools import combinations

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

LEAST_LOAD = 1e-3
"""Newtons. A robot that presses on the floor with less, or would have to pull on it, has no zero-moment point."""
FURTHEST_OUTSIDE = 1.0
"""Metres. The point runs off without bound as the load vanishes, and is then taken to be this far outside."""
_TINY = 1e-12
_LEVEL = np.array([1, 1, 0])


def zero_moment_points(wrenches: Array) -> Array:
    """Return the points (frames, 3) of the floor about which wrenches have no tipping moment (Vukobratovic 1972)."""
    load = np.maximum(wrenches[:, 2], LEAST_LOAD)
    return rot.cross(rot.UP, wrenches[:, 3:]) / load[:, None]


def distances_outside(wrenches: Array, soles: Array, planted: Array) -> Array:
    """Return the metres (frames,) from the zero-moment point to the hull of the planted soles.

    That is 0 inside it, and also where no foot is planted.
    """
    # A lifted foot is replaced by the other, so that each frame has eight corners.
    corners = np.where(planted[..., None, None], soles, soles[:, ::-1]).reshape(len(soles), -1, 3)
    offsets = (corners - zero_moment_points(wrenches)[:, None]) * _LEVEL

    # A point is inside a hull if the corners, as seen from it, leave no gap of half a turn.
    bearings = np.sort(np.arctan2(offsets[..., 1], offsets[..., 0]), axis=1)
    gaps = np.diff(bearings, axis=1, append=bearings[:, :1] + 2 * np.pi)
    is_outside = gaps.max(axis=1) > np.pi

    distances = np.full(len(soles), FURTHEST_OUTSIDE)
    for one, other in combinations(range(offsets.shape[1]), 2):
        start = offsets[:, one]
        edge = offsets[:, other] - start
        nearest = start + edge * _share_along(-start, edge)[:, None]
        distances = np.minimum(distances, rot.norm(nearest))
    distances[~is_outside] = 0
    distances[wrenches[:, 2] < LEAST_LOAD] = FURTHEST_OUTSIDE
    return distances * planted.any(axis=1)


def sole_wrenches(wrenches: Array, soles: Array, planted: Array) -> Array:
    """Return the part (frames, 2, 6) of each wrench that the floor gives to each sole.

    Two feet share the force by the lever rule. The floor cannot pull, and presses only within a sole, so where the
    robot is out of balance the parts do not add up to the whole. The rest would tip it over, and loads no joint.
    """
    points = zero_moment_points(wrenches)
    forces = wrenches[:, :3] * (wrenches[:, 2:3] > LEAST_LOAD)
    centres = soles.mean(axis=2) * _LEVEL

    right_shares = _share_along(points - centres[:, 0], centres[:, 1] - centres[:, 0])
    levered = np.column_stack([1 - right_shares, right_shares])
    shares = np.where(planted.all(axis=1, keepdims=True), levered, planted)[..., None]

    off_centre = (points - (shares * centres).sum(axis=1))[:, None]
    pressures = centres.copy()
    for edge in (soles[:, :, 2] - soles[:, :, 0], soles[:, :, 1] - soles[:, :, 0]):
        level_edge = edge * _LEVEL
        pressures += level_edge * (_share_along(off_centre + level_edge / 2, level_edge) - 0.5)[..., None]

    sole_forces = shares * forces[:, None]
    sole_moments = rot.cross(pressures, sole_forces)
    twists = (wrenches[:, 3:] - sole_moments.sum(axis=1)) * rot.UP
    return np.concatenate([sole_forces, sole_moments + shares * twists[:, None]], axis=2)


def _share_along(offsets: Array, edges: Array) -> Array:
    """Return how far along each edge, from 0 to 1, it is nearest to a point that is given from its start."""
    return np.clip((offsets * edges).sum(axis=-1) / ((edges * edges).sum(axis=-1) + _TINY), 0, 1)
