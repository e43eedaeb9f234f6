"""Balance by the capture point: the place on the floor over which the body would come to rest.

With the centre of pressure at p, the capture point c runs away from it as dc/dt = frequency (c - p). So pressure just
beyond it steers it, and once it has left the feet only a step can catch it (Pratt and others, 2006). The body's own
angular momentum counts in, as in Gong and Grizzle (2021), so that swinging a leg does not look like falling.

Places are (2,) on the floor, in metres, along the axes of the robot's heading.
"""

from dataclasses import dataclass
from math import exp

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_robots.keepup.control.biped import OUTWARD, Biped
from ball_robots.keepup.control.whole_body import SOLE_SHARE

STEERING = 2.5
"""The pressure goes this many times the capture point's error beyond it."""
FOOT_GAP = 0.05
"""Metres that are left between the feet."""
LONGEST_STEP, WIDEST_STEP, FURTHEST_CROSSING = 0.55, 0.7, 0.3
"""As shares of the leg's length."""
OVERSTEP = 0.02
"""Metres by which a foot lands beyond the capture point, toward its own side."""
MISS_WEIGHTS = np.array([1.0, 2.0])
"""A miss to the side is worse than one ahead or behind, since a foot is narrow and the legs are in each other's way."""


@dataclass(frozen=True, eq=False)
class Stance:
    """The `capture` point, the `frequency` in rad/s at which it runs away, and the `soles` (2, 2) and their `heights`."""

    capture: Array
    frequency: float
    soles: Array
    heights: Array


class Balance:
    def __init__(self, biped: Biped) -> None:
        self._half_size = biped.feet[0].half_size
        self._room = SOLE_SHARE * self._half_size
        self._leg_length = biped.leg_length
        self.passing = 2 * self._half_size + FOOT_GAP
        """How far apart two soles must be, along x or along y, not to meet."""

    def nearest_support(self, point: Array, soles: Array) -> Array:
        """Return the place nearest to a point where the pressure can be, on one sole (1, 2) or on and between two."""
        first = soles[0]
        between = soles[-1] - first
        scaled = between / self._room
        share = np.clip((point - first) / self._room @ scaled / (scaled @ scaled + 1e-9), 0, 1)
        middle = first + share * between
        return point.clip(middle - self._room, middle + self._room)

    def excess(self, stance: Stance, planted: list[int]) -> float:
        """Return the metres by which the capture point is beyond what the planted feet can hold."""
        return float(rot.norm(stance.capture - self.nearest_support(stance.capture, stance.soles[planted])))

    def pressure(self, stance: Stance, planted: list[int], goal: Array) -> Array:
        """Return the centre of pressure that takes the capture point to a goal."""
        return self.nearest_support(stance.capture + STEERING * (stance.capture - goal), stance.soles[planted])

    def foothold(self, stance: Stance, swinging: int, seconds: float) -> Array:
        """Return where a foot that lands in so many seconds best catches the body."""
        planted = stance.soles[1 - swinging]
        pressure = self.pressure(stance, [1 - swinging], planted)
        capture = pressure + (stance.capture - pressure) * exp(stance.frequency * seconds)
        mirror = np.array([1.0, OUTWARD[swinging]])
        ideal = (capture - planted) * mirror + [0, OVERSTEP]
        foot = (stance.soles[swinging] - planted) * mirror
        places = [ideal.clip(*box) for box in self._landing_boxes(foot)]
        best = min(places, key=lambda place: float(rot.norm(MISS_WEIGHTS * (place - ideal))))
        return planted + best * mirror

    def way_round(self, stance: Stance, swinging: int, foothold: Array) -> Array:
        """Return the foothold, or while the legs are crossed the place to make for that clears the planted foot."""
        planted = stance.soles[1 - swinging]
        ahead, aside = (stance.soles[swinging] - planted) * [1.0, OUTWARD[swinging]]
        if aside > self.passing[1] - FOOT_GAP:
            return foothold
        way = np.sign(ahead)
        x = planted[0] + way * max(way * (foothold[0] - planted[0]), self.passing[0])
        return np.array([x, foothold[1]])

    def _landing_boxes(self, foot: Array) -> list[tuple[Array, Array]]:
        """A foot may land on its own side. One that is already ahead may also cross in front of the other."""
        longest = LONGEST_STEP * self._leg_length
        widest = WIDEST_STEP * self._leg_length
        boxes = [(np.array([-longest, self.passing[1]]), np.array([longest, widest]))]
        if foot[0] > self.passing[0] - FOOT_GAP:
            crossed = -FURTHEST_CROSSING * self._leg_length
            boxes.append((np.array([self.passing[0], crossed]), np.array([longest, self.passing[1]])))
        return boxes
