"""When a ball's plan takes it into a goal, or down through a hoop."""

from collections.abc import Iterable, Sequence
from math import log

import numpy as np

from ball_motion import props
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.take import on_floor
from ball_physics.balls import Ball, Contact
from ball_physics.plan import ROLL_SECONDS, free_motion

SAMPLE_SECONDS = 1 / 120
SETTLING_SECONDS = ROLL_SECONDS * log(1000)
"""A roll has all but a thousandth of its way behind it after this long."""


def first_score(
    ball: Ball, plan: Sequence[Contact], after: float, stage: Iterable[StageProp]
) -> tuple[float, str] | None:
    """Return the first second after another at which a loose ball scores, and the prop's name; or None."""
    targets = [prop for prop in stage if prop.kind != props.CONE]
    if not targets:
        return None
    evenly = np.arange(after, plan[-1].time + SETTLING_SECONDS, SAMPLE_SECONDS)
    times = np.union1d(evenly, [contact.time for contact in plan if contact.time > after])
    centres = free_motion(plan, times)[0]
    scores = []
    for prop in targets:
        level = (on_floor(centres) - prop.place) * np.exp(-1j * prop.heading)
        find = _goals if prop.kind == props.GOAL else _baskets
        scores += [(float(time), prop.name) for time in find(ball, times, level, centres[:, 2])]
    return min(scores, default=None)


def _goals(ball: Ball, times: Array, level: Array, heights: Array) -> Array:
    """The whole ball is over the line, which is as wide as the posts, between them and under the bar."""
    seconds = _falls_through(times, level.real + 2 * props.POST_RADIUS + ball.radius)
    is_between = abs(np.interp(seconds, times, level.imag)) < props.GOAL_WIDTH / 2 + props.POST_RADIUS
    return seconds[is_between & (np.interp(seconds, times, heights) < props.GOAL_HEIGHT)]


def _baskets(ball: Ball, times: Array, level: Array, heights: Array) -> Array:
    """The whole ball is under the rim, having come down inside it, and not first up through it."""

    def inside(seconds: Array) -> Array:
        return seconds[abs(np.interp(seconds, times, level)) < props.RIM_RADIUS]

    entered = inside(_falls_through(times, heights - props.RIM_HEIGHT)).min(initial=np.inf)
    from_below = inside(_falls_through(times, props.RIM_HEIGHT - props.BASKET_DEPTH - heights)).min(initial=np.inf)
    seconds = inside(_falls_through(times, heights + ball.radius - props.RIM_HEIGHT))
    return seconds[(seconds > entered) & (seconds < from_below)]


def _falls_through(times: Array, values: Array) -> Array:
    """The seconds at which values go from 0 or more to under 0."""
    before = np.flatnonzero((values[:-1] >= 0) & (values[1:] < 0))
    shares = values[before] / (values[before] - values[before + 1])
    return times[before] + shares * (times[before + 1] - times[before])
