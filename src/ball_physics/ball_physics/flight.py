"""Flight without drag, and impacts of a hollow ball, in closed form.

A thin shell has inertia 2/3 m r^2. A sideways impulse j (per mass) at its surface therefore changes the
slip there by 5/2 j, so a surface that grips gives j = -2/5 slip.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.performance import FLOOR
from ball_motion.rotations import UP, Array
from ball_physics.balls import Ball, Contact, Kind

__all__ = ["arrival", "bounce", "fly", "hang_time", "landing_time", "launch_velocity"]

GRIP = 2 / 5
LIMB_RESTITUTION = 0.7
LIMB_FRICTION = 0.12
"""The most sideways impulse that a limb gives, as a share of the whole."""
KEPT_PACE = 0.8
"""The share of its speed along the floor that a dribbled ball keeps in a bounce."""


def fly(centre: Array, velocity: Array, seconds: ArrayLike) -> Array:
    """Return where a ball is after so many seconds: (..., 3)."""
    t = np.asarray(seconds)[..., None]
    return centre + velocity * t - UP * (GRAVITY / 2 * t * t)


def launch_velocity(start: Array, end: Array, seconds: float) -> Array:
    """Return the velocity that takes a ball from `start` to `end` in so many seconds."""
    return (end - start) / seconds + UP * (GRAVITY * seconds / 2)


def arrival(last: Contact, time: float) -> tuple[Array, Array]:
    """Return the velocity and rotation at `time` of a ball that has flown since a contact."""
    seconds = time - last.time
    velocity = last.velocity - UP * (GRAVITY * seconds)
    rotation = rot.multiply(rot.from_rotvec(last.spin * seconds), last.rotation)
    return velocity, rotation


def hang_time(height: float) -> float:
    """Return the seconds in the air of a ball that rises this far and falls back."""
    return sqrt(8 * height / GRAVITY)


def _spin_change(ball: Ball, normal: Array, impulse: Array) -> Array:
    return rot.cross(impulse, normal) * (1.5 / ball.radius)


@dataclass(frozen=True, eq=False)
class Strike:
    """What a limb must do to a ball: touch it along `normal`, moving at `limb_velocity`. It leaves with `spin`."""

    normal: Array
    limb_velocity: Array
    spin: Array


def solve_strike(ball: Ball, before: Array, after: Array, spin: Array, limb_velocity: Array) -> Strike:
    """Find the strike that turns one velocity into another. The limb keeps its own speed across the normal."""
    change = after - before
    normal = rot.unit(change)
    slip = rot.reject(before - limb_velocity - ball.radius * rot.cross(spin, normal), normal)
    friction = -rot.unit(slip) * min(GRIP * rot.norm(slip), LIMB_FRICTION * rot.norm(change))
    normal = rot.unit(change - friction)
    normal_speed = (after + LIMB_RESTITUTION * before) @ normal / (1 + LIMB_RESTITUTION)
    needed_velocity = rot.reject(limb_velocity, normal) + normal_speed * normal
    return Strike(normal, needed_velocity, spin + _spin_change(ball, normal, change))


def time_to_floor(drop: float, rise: float, seconds: float, restitution: float) -> float:
    """Return when a ball must bounce, if it falls `drop` metres and is `rise` metres up again after `seconds`."""
    drop = max(drop, 1e-3)
    rise = max(rise, 1e-3)

    def overshoot(fall: float) -> float:
        rebound_speed = restitution * (drop / fall + GRAVITY * fall / 2)
        climb = seconds - fall
        return rebound_speed * climb - GRAVITY * climb * climb / 2 - rise

    # The harder a ball is thrown down, the higher it ends, so bisection finds the time.
    free_fall = min(sqrt(2 * drop / GRAVITY), seconds)
    early, late = (0.0, free_fall) if overshoot(free_fall) < 0 else (free_fall, seconds)
    for _ in range(32):
        middle = (early + late) / 2
        if overshoot(middle) > 0:
            early = middle
        else:
            late = middle
    return (early + late) / 2


def floor_point(ball: Ball, start: Array, end: Array, fall: float, seconds: float) -> Array:
    """Return where a ball bounces, `fall` seconds into a pass of `seconds` on a straight line from `start` to `end`."""
    point = start + (end - start) * fall / (fall + KEPT_PACE * (seconds - fall))
    point[2] = ball.radius
    return point


def spin_for_bounce(ball: Ball, before: Array, after: Array) -> Array:
    """Return the spin with which a gripping floor turns one velocity along it into another."""
    slip = -rot.reject(after - before, UP) / GRIP
    return rot.cross(UP, before - slip) / ball.radius


def bounce(ball: Ball, last: Contact, time: float) -> Contact:
    """Return the contact of a ball that has flown since `last` and meets the floor at `time`."""
    velocity, rotation = arrival(last, time)
    friction = -GRIP * rot.reject(velocity - ball.radius * rot.cross(last.spin, UP), UP)
    leaving = velocity * [1, 1, -ball.restitution] + friction
    spin = last.spin + _spin_change(ball, UP, friction)
    centre = fly(last.centre, last.velocity, time - last.time)
    return Contact(Kind.BOUNCE, time, FLOOR, centre, rotation, velocity=leaving, spin=spin, normal=UP)


def landing_time(ball: Ball, last: Contact) -> float:
    """Return the time at which a ball that has flown since a contact meets the floor."""
    return time_down_to(last, min(ball.radius, last.centre[2]))


def time_down_to(last: Contact, height: float) -> float:
    """Return when a ball that has flown since a contact falls to a height; or its top, if that is lower."""
    upward_speed = last.velocity[2]
    squared_speed = max(upward_speed**2 + 2 * GRAVITY * (last.centre[2] - height), 0.0)
    return last.time + (upward_speed + sqrt(squared_speed)) / GRAVITY
