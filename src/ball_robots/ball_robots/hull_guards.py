"""Keeps the links of a robot with a fixed base out of each other and above the floor, by their real shapes."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.clearance import Clearance
from ball_robots.solver import Site, Solver

MARGIN, FLOOR_MARGIN = 0.01, 0.025
"""Metres that are kept between two links, and above the floor."""
NEAR = 0.1
"""Metres. A wider gap is left out of the solver's problem."""
BRAKING = 0.15
"""How hard a link can brake, in m/s^2 for each rad/s^2 of the slowest joint's acceleration."""
LARGEST_LINK = 3.0
"""Metres from the middle. A larger mesh is in the wrong units."""
CLOSING_SHARE = 0.5
"""The share of a gap that one step may close."""


class HullGuards(Clearance):
    """Gives a solver rows that guard its hulls. The solver's last sites must be this one's `sites`.

    The floor is at z = 0, unless the robot `hangs`.
    """

    def __init__(self, urdf: Urdf, rest: Array, *, free: Iterable[int], hangs: bool = False) -> None:
        super().__init__(urdf, rest, free=free)
        self.sites = [Site(hull.link, np.eye(4)) for hull in self._hulls]
        at_rest = self._placed(rest)
        floored = [] if hangs else [hull for hull in self._can_sink.tolist() if self._can_be_lifted(hull, at_rest)]
        self._floored = np.array(floored, dtype=int)

    def constraints(self, solver: Solver, seconds: float) -> tuple[Array, Array]:
        """Return `rows` and `least`, such that after a step x with `rows @ x >= least` each link can stop in time."""
        own = slice(len(solver.positions) - len(self.sites), None)
        link_to_world = np.tile(np.eye(4), (len(self.sites), 1, 1))
        link_to_world[:, :3, :3] = solver.rotations[own]
        link_to_world[:, :3, 3] = solver.positions[own]
        linear, angular = (jacobian[own] for jacobian in solver.jacobians())

        def along(hull: int, point: Array, direction: Array) -> Array:
            """Return the row that gives the velocity of a point on a hull in one direction."""
            return direction @ linear[hull] + rot.cross(point - link_to_world[hull, :3, 3], direction) @ angular[hull]

        rows = []
        rooms = []
        transforms: dict[int, Any] = {}
        for one, other in self._pairs[self._least_possible_gaps(link_to_world) < NEAR].tolist():
            gap = self._distance(one, other, link_to_world, transforms)
            if gap < NEAR:
                on_one = self._result.getNearestPoint1()
                on_other = self._result.getNearestPoint2()
                parting = rot.unit(on_other - on_one) * np.sign(gap)
                rows.append(along(other, on_other, parting) - along(one, on_one, parting))
                rooms.append(gap - MARGIN)
        for hull in self._near_floor(link_to_world):
            corner = self._lowest_corner(hull, link_to_world)
            rows.append(along(hull, corner, rot.UP))
            rooms.append(corner[2] - FLOOR_MARGIN)

        room = np.array(rooms)
        stoppable = seconds * np.sqrt(2 * BRAKING * solver.acceleration.min() * abs(room))
        closing = np.sign(room) * np.minimum(CLOSING_SHARE * abs(room), stoppable)
        return np.reshape(rows, (-1, linear.shape[2])), -closing

    def _can_be_lifted(self, hull: int, at_rest: Array) -> bool:
        """The housing of a first joint may reach under the mount however it turns."""
        is_housing = len(self._urdf.chain(self._hulls[hull].link)) == 1 and self._lowest_corner(hull, at_rest)[2] < 0
        return bool(not is_housing and self._box_halves[hull].max() < LARGEST_LINK)

    def _near_floor(self, link_to_world: Array) -> list[int]:
        ups = link_to_world[:, 2, :3]
        lowest = link_to_world[:, 2, 3] + (ups * self._box_centres - abs(ups) * self._box_halves).sum(axis=1)
        return self._floored[lowest[self._floored] < NEAR].tolist()

    def _lowest_corner(self, hull: int, link_to_world: Array) -> Array:
        rotation = link_to_world[hull, :3, :3]
        corners = self._hulls[hull].corners
        return rotation @ corners[(corners @ rotation[2]).argmin()] + link_to_world[hull, :3, 3]
