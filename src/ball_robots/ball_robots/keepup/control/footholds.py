"""Where and when a foot should land to catch a falling body, looking a few steps ahead. Places are as in `balance`."""

from dataclasses import dataclass, replace
from math import exp, hypot, sqrt

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_robots.keepup.control.balance import Balance, Stance
from ball_robots.keepup.control.biped import OUTWARD, Biped

FOOT_GAP = np.array([0.03, 0.05])
"""Metres that are left between the feet, along x and y."""
LONGEST_STEP, WIDEST_STEP, FURTHEST_CROSSING = 0.7, 0.7, 0.25
"""As shares of the leg's length."""
OVERSTEP = 0.02
"""Metres by which a foot lands beyond the capture point, toward its own side."""
STRIDE_GAIN = 1.1
"""Ahead or behind, it lands this many times as far out as the capture point will be."""
QUICKEST_STEP = 0.18
STEP_ACCELERATION = 70.0
"""m/s^2 of a foot in a hurry."""
STEPS_AHEAD = 3
STRIDE_COST = 0.3
"""A metre of stride counts as much as this of missing the capture point."""


@dataclass(frozen=True, eq=False)
class Step:
    """The foot of a `side` lands at `place` in so many `seconds`, perhaps across and in front of the other.

    `cost` is that of this step and of those that must follow it.
    """

    side: int
    place: Array
    seconds: float
    crosses: bool
    cost: float = 0.0


class Footholds:
    def __init__(self, biped: Biped, balance: Balance) -> None:
        self._balance = balance
        self._passing = 2 * biped.feet[0].half_size + FOOT_GAP
        """How far apart two soles must be, along x or along y, not to meet."""
        longest = LONGEST_STEP * biped.leg_length
        # The corners of where a foot may land, ahead of the planted one and toward its own side.
        self._own_side = np.array([[-longest, self._passing[1]], [longest, WIDEST_STEP * biped.leg_length]])
        self._across = np.array(
            [[self._passing[0], -FURTHEST_CROSSING * biped.leg_length], [longest, self._passing[1]]]
        )

    def best(self, stance: Stance, sides: list[int], steps_ahead: int = STEPS_AHEAD) -> Step:
        """Return the best step for a foot of one of these sides. Only one that is already ahead may cross."""
        steps = []
        for side in sides:
            is_ahead = self._from_planted(stance, side, stance.soles[side])[0] > self._passing[0]
            may_cross = is_ahead and stance.heights[side] > FOOT_GAP[0]
            for crosses in (False, True) if may_cross else (False,):
                steps.append(self._costed(stance, self._timed(stance, side, crosses), steps_ahead))
        return min(steps, key=lambda step: step.cost)

    def aimed(self, stance: Stance, side: int, seconds: float, crosses: bool) -> Step:
        """Return the step of this kind that lands nearest to where the capture point will then be."""
        capture = self._from_planted(stance, side, self._capture_after(stance, side, seconds, crosses))
        ideal = capture * [STRIDE_GAIN, 1] + [0, OVERSTEP]
        place = ideal.clip(*(self._across if crosses else self._own_side))
        return Step(side, stance.soles[1 - side] + place * [1, OUTWARD[side]], seconds, crosses)

    def goal(self, stance: Stance, side: int, crosses: bool) -> Array:
        """Return where to steer during a step: over the planted foot, or forward to where the other will cross it."""
        return stance.soles[1 - side] + [self._passing[0] if crosses else 0.0, 0.0]

    def way_round(self, stance: Stance, side: int, place: Array) -> Array:
        """Return a foothold, or while the legs are crossed the place to make for that clears the planted foot."""
        ahead, aside = self._from_planted(stance, side, stance.soles[side])
        if aside > self._passing[1] - FOOT_GAP[1]:
            return place
        planted = stance.soles[1 - side]
        way = np.sign(ahead)
        return np.array([planted[0] + way * max(way * (place[0] - planted[0]), self._passing[0]), place[1]])

    def _from_planted(self, stance: Stance, side: int, place: Array) -> Array:
        """Return how far a place is ahead of the planted foot, and toward the side of the other."""
        return (place - stance.soles[1 - side]) * [1, OUTWARD[side]]

    def _capture_after(self, stance: Stance, side: int, seconds: float, crosses: bool) -> Array:
        pressure = self._balance.pressure(stance, [1 - side], self.goal(stance, side, crosses))
        return pressure + (stance.capture - pressure) * exp(stance.frequency * seconds)

    def _timed(self, stance: Stance, side: int, crosses: bool) -> Step:
        place = self.aimed(stance, side, QUICKEST_STEP, crosses).place
        way = hypot(*(place - stance.soles[side]), stance.heights[side])
        # A cubic from rest to rest starts at an acceleration of 6 way / t^2.
        return self.aimed(stance, side, max(sqrt(6 * way / STEP_ACCELERATION), QUICKEST_STEP), crosses)

    def _costed(self, stance: Stance, step: Step, steps_ahead: int) -> Step:
        soles = stance.soles.copy()
        soles[step.side] = step.place
        capture = self._capture_after(stance, step.side, step.seconds, step.crosses)
        landed = Stance(capture, stance.frequency, soles, np.zeros(2))
        miss = self._balance.excess(landed, [0, 1])
        cost = miss + STRIDE_COST * float(rot.norm(soles[0] - soles[1]))
        if miss > 0 and steps_ahead > 1:
            cost += self.best(landed, [1 - step.side], steps_ahead - 1).cost
        return replace(step, cost=cost)
