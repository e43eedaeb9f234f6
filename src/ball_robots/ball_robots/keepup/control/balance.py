"""Balance by the capture point: the place on the floor over which the body would come to rest.

With the centre of pressure at p, the capture point c runs away from it as dc/dt = frequency (c - p). So pressure just
beyond it steers it, and once it has left the feet only a step can catch it. The body's own angular momentum
counts in, so that swinging a leg does not look like falling.

Places are (2,) on the floor, in metres, along the axes of the robot's heading.
"""

from dataclasses import dataclass
from math import hypot

import numpy as np

from ball_motion.rotations import Array
from ball_robots.keepup.control.biped import Biped
from ball_robots.keepup.control.whole_body import SOLE_SHARE

STEERING = 2.5
"""The pressure goes this many times the capture point's error beyond it."""


@dataclass(frozen=True, eq=False)
class Stance:
    """The `capture` point, the `frequency` in rad/s at which it runs, and the `soles` (2, 2) with their `heights`."""

    capture: Array
    frequency: float
    soles: Array
    heights: Array


class Balance:
    def __init__(self, biped: Biped) -> None:
        self._room = SOLE_SHARE * biped.feet[0].half_size

    def nearest_support(self, point: Array, soles: Array) -> Array:
        """Return the place nearest to a point where the pressure can be, on one sole (1, 2) or on and between two."""
        middle = soles[0]
        if len(soles) == 2:
            between = soles[1] - middle
            scaled = between / self._room
            share = (point - middle) / self._room @ scaled / (scaled @ scaled + 1e-9)
            middle = middle + min(max(share, 0.0), 1.0) * between
        return np.minimum(np.maximum(point, middle - self._room), middle + self._room)

    def excess(self, stance: Stance, planted: list[int]) -> float:
        """Return the metres by which the capture point is beyond what the planted feet can hold."""
        return hypot(*(stance.capture - self.nearest_support(stance.capture, stance.soles[planted])))

    def pressure(self, stance: Stance, planted: list[int], goal: Array) -> Array:
        """Return the centre of pressure that takes the capture point to a goal."""
        return self.nearest_support(stance.capture + STEERING * (stance.capture - goal), stance.soles[planted])
