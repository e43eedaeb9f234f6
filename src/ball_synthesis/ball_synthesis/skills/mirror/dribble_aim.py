"""Where a pushed ball is sent: by one bounce, clear of the legs, to where a hand is expected."""

from itertools import product

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import Body, part_of
from ball_motion.mass import GRAVITY
from ball_motion.rotations import UP, Array
from ball_motion.skeleton import INDEX, both
from ball_motion.take import Take
from ball_physics import flight, planner
from ball_physics.balls import BASKETBALL

_SOLID = (INDEX["pelvis"], INDEX["spine"], INDEX["chest"], *both("hip"), *both("knee"), *both("ankle"))
LEVEL = np.array([1.0, 1.0, 0.0])

HELD_MARGIN = 0.04
"""Metres that a held ball keeps from the body, since the arm takes a moment to make way."""
SKIRTING_GAIN = 3.0
"""How much harder the body turns a carried ball away than the person's hand draws it on."""
FLYING_MARGIN = 0.07
"""Metres that a flight keeps from where the body is expected, since it cannot be changed later."""
STRIDE_SECONDS = 0.25
"""A leg may swing as far ahead of its present place, or behind it, as the body travels in this time,"""
LONGEST_SWING = 0.35
"""up to so many metres."""
DEPTH_COST = 8.0
CATCH_SHIFT_COST = 1.5
"""For each metre that the ball comes too near the body, and that the catch moves, against 1 for the bounce's."""
ARRIVING_SPEED = 0.5
"""m/s at which a ball still rises as it comes to the hand, so that it meets one that is a little higher."""
LEAST_RISE = 0.15
"""Metres that a ball is made to come up from the floor."""
PATH_POINTS = 4
"""On the way down, and as many on the way up."""

_COMPASS = np.array([[np.cos(angle), np.sin(angle), 0] for angle in np.arange(6) * np.pi / 3])
_NO_SHIFT = np.zeros((1, 3))
_BOUNCE_SHIFTS = np.vstack([_NO_SHIFT, 0.13 * _COMPASS, 0.3 * _COMPASS])
_CATCH_SHIFTS = np.vstack([_NO_SHIFT, 0.14 * _COMPASS])


def _solid(pose: Take) -> Body:
    return part_of(pose.skeleton, _SOLID)


def way_out(pose: Take, centres: Array) -> Array:
    """The level shifts (n, 3) that take held balls at `centres` (n, 3) out of the trunk and the legs."""
    body = _solid(pose)
    gaps, nearest = body.gaps(body.axes(pose)[0], centres)
    depths = np.maximum(BASKETBALL.radius + HELD_MARGIN - gaps.min(axis=1), 0)
    outward = centres - nearest[np.arange(len(centres)), gaps.argmin(axis=1)]
    return rot.unit(outward * LEVEL) * depths[:, None]


def held_shift(pose: Take, spot: Array, shift: Array) -> Array:
    """The shift toward which a hand should carry the ball from a present one: back to its `spot`, round the body."""
    at_spot, on_the_way = way_out(pose, np.array([spot, spot + shift]))
    return at_spot + SKIRTING_GAIN * on_the_way


def rising_seconds(start_height: float, end_height: float) -> float:
    """The longest that a ball can take from one height to another by a bounce, if it is to be rising at the end."""
    rise = max(end_height - BASKETBALL.radius, LEAST_RISE)
    rebound_speed = np.sqrt(ARRIVING_SPEED**2 + 2 * GRAVITY * rise)
    impact_speed = rebound_speed / BASKETBALL.restitution
    push_speed = np.sqrt(max(impact_speed**2 - 2 * GRAVITY * (start_height - BASKETBALL.radius), 0))
    return float(impact_speed - push_speed + rebound_speed - ARRIVING_SPEED) / GRAVITY


def aim(pose: Take, travel: Array, start: Array, end: Array, seconds: float) -> tuple[Array, Array]:
    """The velocity and spin of a ball that goes from `start` to about `end`, beside a body that keeps its `travel`."""
    velocity, _, fall = planner.bounce_pass(BASKETBALL, start, end, seconds)
    bounce = flight.fly(start, velocity, fall)
    shares = np.arange(1, PATH_POINTS + 1) / PATH_POINTS
    rise = seconds - fall
    falling = flight.fly(start, velocity, shares * fall)
    rising = flight.fly(bounce, flight.launch_velocity(bounce, end, rise), shares * rise)
    times = np.concatenate([shares * fall, fall + shares * rise])
    path = np.vstack([falling, rising]) - travel * times[:, None]  # As the body sees it.

    # The path is linear in the shifts. The bounce follows the catch, besides its own shift.
    of_bounce = np.interp(times, [0, fall, seconds], [0, 1, 0])[:, None]
    of_catch = np.interp(times, [0, fall, seconds], [0, fall / (fall + flight.KEPT_PACE * rise), 1])[:, None]
    asides, shifts = np.array(list(product(_BOUNCE_SHIFTS, _CATCH_SHIFTS))).transpose(1, 0, 2)
    paths = path + asides[:, None] * of_bounce + shifts[:, None] * of_catch

    depths = _depths(pose, travel, paths, np.minimum(times / STRIDE_SECONDS, 1))
    costs = DEPTH_COST * (depths.max(axis=1) + depths.mean(axis=1)) + rot.norm(asides)
    best = (costs + CATCH_SHIFT_COST * rot.norm(shifts)).argmin()
    velocity, spin, _ = planner.bounce_pass(BASKETBALL, start, end + shifts[best], seconds, asides[best])
    return velocity, spin


def _depths(pose: Take, travel: Array, paths: Array, doubt: Array) -> Array:
    """How much too near the body each point of `paths` (paths, points, 3) is. `doubt` (points,) runs from 0 to 1."""
    body = _solid(pose)
    axes = body.axes(pose)[0]
    speed = float(rot.norm(travel))
    swing = rot.unit(travel) * min(speed * STRIDE_SECONDS, LONGEST_SWING)
    under_hips = np.clip(1 - (paths[0] @ UP) / pose.root[0, 2], 0, 1)
    swings = (np.sqrt(under_hips) * doubt)[:, None] * swing
    gaps = np.min([body.gaps(axes, paths + way * swings)[0].min(axis=-1) for way in (-1, 0, 1)], axis=0)
    return np.maximum(BASKETBALL.radius + FLYING_MARGIN * doubt - gaps, 0)
