"""Flight through air: drag and Magnus lift, as short ballistic pieces.

The air's force is given as a small impulse in the middle of each step, which is the leapfrog method. Each impulse is a
contact, a serve with no joint, so whatever can follow a plan can follow such a flight.

The drag coefficient is the fit to wind-tunnel data in Goff and Carré, "Soccer ball lift coefficients via trajectory
analysis", Eur. J. Phys. 31 (2010). Other balls are taken to be footballs of another size. Spin does not decay.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import pi, tanh

import numpy as np
from numpy.typing import ArrayLike

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_physics import flight
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.plan import is_rolling, let_fly, with_free_bounces

AIR_DENSITY = 1.2
"""kg/m^3."""
FAST_DRAG = 0.155
SLOW_DRAG = 0.501
"""Drag coefficients above and below the drag crisis, where the boundary layer turns turbulent."""
CRISIS_SPEED = 12.19
CRISIS_WIDTH = 1.309
"""m/s, for a ball of this radius in metres:"""
MEASURED_RADIUS = 0.11
SPIN_DRAG = 0.4127
SPIN_DRAG_POWER = 0.3056
"""Above the crisis, the drag coefficient is SPIN_DRAG * S ** SPIN_DRAG_POWER. S is surface speed over air speed."""
MOST_LIFT = 0.42
HALF_LIFT_SPIN = 0.15
"""The lift coefficient is MOST_LIFT * S / (S + HALF_LIFT_SPIN): 0.17 at S = 0.1 and 0.31 at 0.4, as for real balls."""

LARGEST_IMPULSE = 0.3
"""m/s that one piece's velocity differs from the next. It is too little to see in a fast ball."""
SHORTEST_PIECE = 1 / 60
LONGEST_PIECE = 0.25
"""Seconds."""
AIM_TOLERANCE = 1e-4
"""Metres."""
MOST_AIMS = 40


def acceleration(ball: Ball, velocity: Array, spin: Array) -> Array:
    """Return what still air does to a ball, in m/s^2. Gravity is not in it."""
    speed = float(rot.norm(velocity))
    if speed < 1e-9:
        return np.zeros(3)
    sideways = rot.cross(spin, velocity) * ball.radius / speed**2
    spin_ratio = float(rot.norm(sideways))
    past_crisis = (speed * ball.radius / MEASURED_RADIUS - CRISIS_SPEED) / CRISIS_WIDTH
    drag = FAST_DRAG + (SLOW_DRAG - FAST_DRAG) * (1 - tanh(past_crisis / 2)) / 2
    drag = max(drag, SPIN_DRAG * min(spin_ratio, 1.0) ** SPIN_DRAG_POWER)
    lift = sideways * MOST_LIFT / (spin_ratio + HALF_LIFT_SPIN)
    pressure_per_mass = AIR_DENSITY / 2 * speed**2 * pi * ball.radius**2 / ball.mass
    return pressure_per_mass * (lift - drag * velocity / speed)


def fly(ball: Ball, start: Array, velocity: Array, seconds: ArrayLike, spin: Array, *, drag: bool) -> Array:
    """Return where a ball is after so many seconds, if it meets nothing, not even the floor: (..., 3)."""
    if not drag:
        return flight.fly(start, velocity, seconds)
    times = np.asarray(seconds, dtype=float)
    last_time = times.max()
    centres = flight.fly(start, velocity, times)
    for time, impulse in _impulses(ball, Contact(Kind.SERVE, 0.0, "", start, velocity=velocity, spin=spin), 0.0):
        if time >= last_time:
            break
        centres += impulse * np.maximum(times - time, 0)[..., None]
    return centres


def launch_velocity(ball: Ball, start: Array, end: Array, seconds: float, spin: Array, *, drag: bool) -> Array:
    """Return the velocity that takes a ball with a spin (rad/s) from `start` to `end` in so many seconds."""
    velocity = flight.launch_velocity(start, end, seconds)
    if not drag:
        return velocity
    # Broyden's method. Without air, a metre more of flight takes 1 / seconds more of speed.
    speed_per_metre = np.eye(3) / seconds
    miss = fly(ball, start, velocity, seconds, spin, drag=True) - end
    for _ in range(MOST_AIMS):
        if rot.norm(miss) < AIM_TOLERANCE:
            break
        change = -speed_per_metre @ miss
        velocity = velocity + change
        moved = fly(ball, start, velocity, seconds, spin, drag=True) - end - miss
        miss = miss + moved
        speed_per_metre += np.outer(change - speed_per_metre @ moved, moved) / (moved @ moved)
    return velocity


def to_rest(ball: Ball, contacts: Sequence[Contact], *, drag: bool) -> list[Contact]:
    """Return the plan, and how the ball then flies and bounces on an empty floor until it only rolls."""
    if not drag:
        return with_free_bounces(ball, contacts, np.inf)
    plan = list(contacts)
    felt_until = _flight_start(plan)
    while plan[-1].kind != Kind.CATCH and not is_rolling(plan[-1]):
        for time, impulse in _impulses(ball, plan[-1], felt_until):
            if time >= flight.landing_time(ball, plan[-1]):
                break
            piece = let_fly(plan[-1], time)
            plan.append(replace(piece, velocity=piece.velocity + impulse))
        felt_until = flight.landing_time(ball, plan[-1])
        plan.append(flight.bounce(ball, plan[-1], felt_until))
    return plan


def _flight_start(plan: Sequence[Contact]) -> float:
    """A skill lets a ball go loose a moment after it has struck it. The air is owed that moment too."""
    last = plan[-1]
    if len(plan) > 1 and last.kind == Kind.SERVE and plan[-2].kind in (Kind.STRIKE, Kind.RELEASE):
        return max(plan[-2].time, last.time - LONGEST_PIECE)
    return last.time


def _impulses(ball: Ball, start: Contact, felt_until: float) -> Iterator[tuple[float, Array]]:
    """Yield, without end, each second at which the air changes the velocity, and that change."""
    given = np.zeros(3)
    push = acceleration(ball, start.velocity, start.spin)
    while True:
        seconds = min(max(LARGEST_IMPULSE / (float(rot.norm(push)) + 1e-9), SHORTEST_PIECE), LONGEST_PIECE)
        middle = felt_until + seconds / 2
        velocity = start.velocity + given - rot.UP * GRAVITY * (middle - start.time)
        push = acceleration(ball, velocity + push * seconds / 2, start.spin)
        given = given + push * seconds
        felt_until += seconds
        yield max(middle, start.time), push * seconds
