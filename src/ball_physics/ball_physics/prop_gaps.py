"""How far points are from props, in closed form."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ball_motion import props
from ball_motion import rotations as rot
from ball_motion.props import Solid, StageProp
from ball_motion.rotations import Array

GRIPPING_REACH = 0.1
"""Metres from its cords within which a hoop's net may grip a ball."""


def gaps_to(stage: Iterable[StageProp], points: Array, far: float) -> Array:
    """Return the metres from points (n, 3) to the nearest prop, but no more than `far`."""
    gaps = np.full(len(points), far)
    for prop in stage:
        gaps = np.minimum(gaps, _shape_of(prop).gaps(points, far))
    return gaps


@lru_cache(maxsize=1024)
def _shape_of(prop: StageProp) -> "_Shape":
    return _Shape(prop)


class _Shape:
    """A prop's solids, for measuring how near something is."""

    def __init__(self, prop: StageProp) -> None:
        solids = prop.solids()
        self._cone = prop if prop.kind == props.CONE else None
        self._positions = np.array([solid.position for solid in solids])
        self._axes = np.array([rot.rotate(solid.rotation, np.eye(3)) for solid in solids])
        self._radii = np.array([0.0 if solid.shape == props.BOX else solid.radius for solid in solids])
        self._halves = np.array([_core(solid) for solid in solids])
        reach = np.einsum("sa,sax->sx", self._halves, abs(self._axes)) + self._radii[:, None]
        self._lowest = (self._positions - reach).min(axis=0)
        self._highest = (self._positions + reach).max(axis=0)
        if prop.kind == props.HOOP:  # The net grips a ball that touches none of its cords.
            self._radii[[solid.material == props.NET for solid in solids]] = GRIPPING_REACH

    def gaps(self, points: Array, far: float) -> Array:
        """Metres from points (n, 3) to the nearest solid. Some that are over `far` are given as infinite."""
        gaps = np.full(len(points), np.inf)
        is_close = ((points > self._lowest - far) & (points < self._highest + far)).all(axis=1)
        if is_close.any() and self._cone:
            gaps[is_close] = _gaps_to_cone(points[is_close] - self._cone.target)
        elif is_close.any():
            own = np.einsum("nsx,sax->nsa", points[is_close, None] - self._positions, self._axes)
            gaps[is_close] = (rot.norm(np.maximum(abs(own) - self._halves, 0)) - self._radii).min(axis=1)
        return gaps


def _gaps_to_cone(offsets: Array) -> Array:
    """From points that are given from its foot, to its slanting side."""
    from_edge = rot.norm(offsets[:, :2]) - props.CONE_RADIUS + 1j * offsets[:, 2]
    side = complex(-props.CONE_RADIUS, props.CONE_HEIGHT)
    return abs(from_edge - side * (from_edge / side).real.clip(0, 1))


def _core(solid: Solid) -> Array:
    """Half the size of the box that a solid is, or that its radius is wrapped round."""
    return np.array(solid.size) / 2 * (1 if solid.shape == props.BOX else rot.UP)
