"""Where the feet land, to take a body a short way along a course and leave it with its feet side by side.

Places are x + iy in metres, for a body of the standard size. Yaws are in radians, and do not wrap.
"""

from cmath import exp
from dataclasses import dataclass
from math import radians

import numpy as np

from ball_motion.rotations import Array

LEFT = 0
RIGHT = 1
OUTWARD = (1, -1)
"""By foot: the sign of y, and of a yaw, away from the other foot."""
STANCE = np.array([0.11 + 0.125j, 0.11 - 0.125j])
"""The balls of the feet in an ordinary stand, as seen from the pelvis."""

# The most that one easy step does, measured from where it would stand beside the other foot.
STEP_AHEAD = 0.5
STEP_BACK = 0.34
STEP_OUT = 0.27
STEP_IN = 0.09
TURN_OUT = radians(70)
TURN_IN = radians(20)
EFFORTS = (1.0, 0.85, 0.7, 0.55, 0.4)
"""Shares of those limits. The least that needs no more steps is used, which makes the steps even."""
NEAR_METRES = 0.025
NEAR_RADIANS = radians(12)
"""A foot that is this near to where it should be stays there."""


@dataclass(frozen=True)
class Footprint:
    """Where a foot stands, given as the `place` and `yaw` of the pelvis in the ordinary stand that has it there."""

    foot: int
    place: complex
    yaw: float

    @property
    def toe(self) -> complex:
        return self.place + complex(STANCE[self.foot]) * exp(1j * self.yaw)

    def is_near(self, other: "Footprint") -> bool:
        return abs(self.toe - other.toe) < NEAR_METRES and abs(self.yaw - other.yaw) < NEAR_RADIANS


def footprints_along(
    places: Array, yaws: Array, start: list[Footprint], first_foot: int | None = None
) -> list[Footprint]:
    """The fewest steps from the left and right footprint `start`, along closely spaced samples of a course."""
    first_feet = (LEFT, RIGHT) if first_foot is None else (first_foot,)
    plans = [_furthest_steps(places, yaws, start, foot, effort) for effort in EFFORTS[::-1] for foot in first_feet]
    return min(plans, key=len)


def _furthest_steps(places: Array, yaws: Array, start: list[Footprint], foot: int, effort: float) -> list[Footprint]:
    """The feet take turns, and each goes as far along the course as the other one lets it."""
    standing = list(start)
    reached = [0, 0]
    last = len(places) - 1
    steps = []
    while min(reached) < last:
        within_reach = np.flatnonzero(_efforts(foot, places, yaws, standing[1 - foot]) <= effort)
        reached[foot] = min(max(int(within_reach.max(initial=0)), max(reached) + 1), last)
        landing = Footprint(foot, complex(places[reached[foot]]), float(yaws[reached[foot]]))
        if not landing.is_near(standing[foot]):
            standing[foot] = landing
            steps.append(landing)
        foot = 1 - foot
    return steps


def _efforts(foot: int, places: Array, yaws: Array, other: Footprint) -> Array:
    """The share of an easy step that it takes to put a foot at each sample, while the `other` stands."""
    shifts = (places - other.place) * np.exp(-0.5j * (yaws + other.yaw))
    outward = shifts.imag * OUTWARD[foot]
    turns = (yaws - other.yaw) * OUTWARD[foot]
    lengthwise = np.maximum(shifts.real / STEP_AHEAD, -shifts.real / STEP_BACK)
    sideways = np.maximum(outward / STEP_OUT, -outward / STEP_IN)
    return np.maximum(np.hypot(lengthwise, sideways), np.maximum(turns / TURN_OUT, -turns / TURN_IN))
