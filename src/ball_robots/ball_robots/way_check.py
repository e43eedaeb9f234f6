"""Whether a robot can go from one pose to another without running into itself or the floor."""

import math
from collections.abc import Iterable

import numpy as np

from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.clearance import Clearance, Gap

CHECK_STEP = 0.03
"""Radians between two poses that are checked. The end of a long arm moves by 3 cm, less than a link's thickness."""
GRAZE = 0.005
"""Metres of overlap that count as none, since a hull is larger than its link."""
NESTING = 0.02
"""Metres. Links that are three joints apart, and this close at rest, are built to nest."""


class WayCheck:
    """Arrays of angles are over the URDF's moving joints, and `free` has the indices of those that will move.

    The root link is fixed at `base` (7,), or else at the origin, and `floor` is the floor's height. A robot may leave
    an overlap in which it starts, but not deepen it.
    """

    def __init__(
        self, urdf: Urdf, rest: Array, *, free: Iterable[int], base: Array | None = None, floor: float = 0.0
    ) -> None:
        self._clearance = Clearance(urdf, rest, free=free)
        self._clearance.leave_out_nested(rest, NESTING)
        self._base = base
        self._floor = floor
        self.warnings = self._clearance.warnings

    def obstacle_between(self, start: Array, end: Array) -> str:
        """Return what would collide first on the straight way, in words, or nothing."""
        steps = math.ceil(abs(end - start).max() / CHECK_STEP)
        obstacles = (self.obstacle_at(pose, start=start) for pose in np.linspace(start, end, steps + 1)[1:])
        return next(filter(None, obstacles), "")

    def obstacle_at(self, pose: Array, *, start: Array) -> str:
        """Return what collides in a pose, in words, or nothing."""
        for measure in (self._between_links, self._above_floor):
            gap = measure(pose)
            if gap.metres < -GRAZE and gap.metres < min(measure(start).metres, 0) - GRAZE:
                link, *others = gap.links
                return f"{link} would hit {others[0] if others else 'the floor'}"
        return ""

    def _between_links(self, angles: Array) -> Gap:
        return self._clearance.between_links(angles, within=0.0)

    def _above_floor(self, angles: Array) -> Gap:
        return self._clearance.above_floor(angles, self._base, floor=self._floor, is_fixed=True)
