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


def fly(centre: Array, velocity: Array, seconds: ArrayLike) -> Array:
    """Where a ball is after so many seconds: (..., 3)."""
    t = np.asarray(seconds)[..., None]
    return centre + velocity * t - UP * (GRAVITY / 2 * t * t)


def launch_velocity(start: Array, end: Array, seconds: float) -> Array:
    return (end - start) / seconds + UP * (GRAVITY * seconds / 2)


def arrival(last: Contact, time: float) -> tuple[Array, Array]:
    """The velocity and rotation of a ball that has flown since a contact."""
    seconds = time - last.time
    return last.velocity - UP * (GRAVITY * seconds), rot.multiply(rot.from_rotvec(last.spin * seconds), last.rotation)


def hang_time(height: float) -> float:
    """Seconds in the air for a ball that rises this far and falls back."""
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
    """The strike that turns one velocity into another. The limb keeps its own speed across the normal."""
    change = after - before
    normal = rot.unit(change)
    slip = rot.reject(before - limb_velocity - ball.radius * rot.cross(spin, normal), normal)
    friction = -rot.unit(slip) * min(GRIP * rot.norm(slip), LIMB_FRICTION * rot.norm(change))
    normal = rot.unit(change - friction)
    speed = (after + LIMB_RESTITUTION * before) @ normal / (1 + LIMB_RESTITUTION)
    return Strike(normal, rot.reject(limb_velocity, normal) + speed * normal, spin + _spin_change(ball, normal, change))


def time_to_floor(drop: float, rise: float, seconds: float, restitution: float) -> float:
    """When a ball must bounce, if it falls `drop` metres and is `rise` metres up again `seconds` after release."""
    drop, rise = max(drop, 1e-3), max(rise, 1e-3)

    def overshoot(t: float) -> float:
        rest = seconds - t
        return restitution * (drop / t + GRAVITY * t / 2) * rest - GRAVITY * rest * rest / 2 - rise

    free_fall = min(sqrt(2 * drop / GRAVITY), seconds)
    early, late = (0.0, free_fall) if overshoot(free_fall) < 0 else (free_fall, seconds)
    for _ in range(32):
        middle = (early + late) / 2
        early, late = (middle, late) if overshoot(middle) > 0 else (early, middle)
    return (early + late) / 2


def floor_point(ball: Ball, start: Array, end: Array, fall: float, seconds: float) -> Array:
    """Where a ball bounces on a straight line from `start` to `end`, losing a fifth of its pace there."""
    point = start + (end - start) * fall / (fall + 0.8 * (seconds - fall))
    point[2] = ball.radius
    return point


def spin_for_bounce(ball: Ball, before: Array, after: Array) -> Array:
    """The spin with which a gripping floor turns one velocity along it into another."""
    slip = -rot.reject(after - before, UP) / GRIP
    return rot.cross(UP, before - slip) / ball.radius


def bounce(ball: Ball, last: Contact, time: float) -> Contact:
    """The contact of a ball that has flown since `last` and meets the floor at `time`."""
    velocity, rotation = arrival(last, time)
    friction = -GRIP * rot.reject(velocity - ball.radius * rot.cross(last.spin, UP), UP)
    leaving = velocity * [1, 1, -ball.restitution] + friction
    spin = last.spin + _spin_change(ball, UP, friction)
    return Contact(
        Kind.BOUNCE, time, FLOOR, fly(last.centre, last.velocity, time - last.time), rotation, leaving, spin, UP
    )


def landing_time(ball: Ball, last: Contact) -> float:
    rising, height = last.velocity[2], max(last.centre[2] - ball.radius, 0.0)
    return last.time + (rising + sqrt(rising**2 + 2 * GRAVITY * height)) / GRAVITY
