"""How the mirror's ball goes out of play, and comes back.

A person cannot fetch a ball that they do not have, so it hops to them along the floor. Those bounces gain energy, but
every flight between them is free.
"""

from cmath import rect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import radians, sqrt

import numpy as np

from ball_character.balls import BallState
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.mass import GRAVITY
from ball_motion.performance import FLOOR
from ball_motion.rotations import Array
from ball_motion.take import Take, from_floor, on_floor
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_physics.plan import free_motion, is_rolling, let_fly, with_free_bounces

TOP_SPEED = 10.0
"""m/s at which a ball may hop. From further off, it needs more time."""
GENTLE_SPEED = 4.0
"""m/s along the floor. A ball that would arrive faster first hops to a place near the person, if there is time."""
SHORTEST_HOP_SECONDS = 0.15
LAST_SECONDS = 0.1
"""For so long before it arrives, a ball may be near the body, since a limb is about to meet it."""
BODY_MARGIN = 0.03
"""Metres by which the ball should miss the body, which moves a little meanwhile."""
STOP_METRES = 0.9
"""From the pelvis to where the ball bounces on its way round the body."""
STOP_YAWS = tuple(radians(degrees) for degrees in (0, 45, -45, 80, -80))
"""Of those places, from the direction in which the ball is wanted."""
FAR_METRES = 3.0
"""A ball that is further off than this, and cannot arrive in time, comes nearer for the next stroke."""
LONGEST_LEAP = 9.0
"""Metres, which is as far as TOP_SPEED carries."""
LANDING_REBOUND = 1.5
"""m/s at which the ball rises from the end of such a leap, so that it settles where it lands."""


@dataclass(frozen=True, eq=False)
class Call:
    """At `now`, a person wants the ball at `centre` at the second `arrival`, after about `flight_seconds` in flight."""

    now: float
    pose: Take
    centre: Array
    arrival: float
    flight_seconds: float


def hops_to(loose: BallState, call: Call) -> list[Contact]:
    """One or two bounces after which the ball flies as it is called for. There may be no time for any.

    Two take it round the body, or bring it from afar. Where there is no time for that, it comes straight.
    """
    wished = call.arrival - call.flight_seconds
    on_the_floor = _floor_contacts(loose, call.now, call.arrival, wished)
    by_fitness = sorted(on_the_floor, key=lambda contact: abs(contact.time - wished))
    straight = next(filter(None, (_hop(start, call.centre, call.arrival) for start in by_fitness)), None)
    if straight is None:
        return []
    clash = partial(_clash, loose, call)
    if abs(on_floor(straight.velocity)) <= GENTLE_SPEED and not clash([straight]):
        return [straight]
    return min([*_ways_by_a_stop(loose, on_the_floor[0], call), [straight]], key=clash)


def leap_nearer(loose: BallState, call: Call) -> list[Contact]:
    """A plan that brings a far ball toward the person, and leaves it loose there. It is empty for a near one."""
    start = next(iter(_floor_contacts(loose, call.now, call.arrival, call.now)), None)
    if start is None:
        return []
    way = complex(on_floor(call.pose.root[0] - start.centre))
    if abs(way) < FAR_METRES:
        return []
    metres = min(abs(way) - 2 * STOP_METRES, LONGEST_LEAP)
    end = start.centre + from_floor(way / abs(way) * metres)
    seconds = sqrt(2 * metres / GRAVITY)  # At 45 degrees, which needs the least speed.
    leap = replace(start, velocity=flight.launch_velocity(start.centre, end, seconds))
    landing = flight.bounce(loose.ball, leap, start.time + seconds)
    landing = replace(landing, velocity=rot.UP * LANDING_REBOUND, spin=np.zeros(3))
    return [leap, landing, let_fly(landing, landing.time + SHORTEST_HOP_SECONDS)]


def let_go(held: BallState, now: float) -> Contact:
    """The serve that leaves a ball to free physics at `now`, a step after its state."""
    if held.carrier:
        contacts = [held.let_go()]
    else:
        contacts = [contact for contact in held.contacts if contact.time <= now] or [held.contacts[0]]
        if contacts[-1].kind == Kind.CATCH:  # The limb was to take it at this very step.
            contacts = contacts[:-1] or [replace(contacts[-1], kind=Kind.RELEASE)]
    free = with_free_bounces(held.ball, contacts, now)
    centre, rotation, velocity, spin = (values[0] for values in free_motion(free, np.array([now])))
    return Contact(Kind.SERVE, now, "", centre, rotation, velocity, spin)


def _floor_contacts(loose: BallState, first: float, last: float, wished: float) -> list[Contact]:
    """The ball at each bounce between two seconds, in order. Of a roll, its start and the `wished` second are given."""
    contacts = with_free_bounces(loose.ball, loose.contacts, last)
    times = [contact.time for contact in contacts if contact.joint == FLOOR and first <= contact.time <= last]
    if is_rolling(contacts[-1]):
        rolls_from = max(contacts[-1].time, first)
        times += [rolls_from, max(wished, rolls_from)]
    centres, rotations, velocities, spins = free_motion(contacts, np.array(times))
    return [
        Contact(Kind.BOUNCE, time, FLOOR, centre, rotation, velocity, spin, normal=rot.UP)
        for time, centre, rotation, velocity, spin in zip(times, centres, rotations, velocities, spins)
    ]


def _hop(start: Contact, centre: Array, arrival: float) -> Contact | None:
    if arrival - start.time < SHORTEST_HOP_SECONDS:
        return None
    velocity = flight.launch_velocity(start.centre, centre, arrival - start.time)
    return replace(start, velocity=velocity) if rot.norm(velocity) <= TOP_SPEED else None


def _ways_by_a_stop(loose: BallState, start: Contact, call: Call) -> Iterator[list[Contact]]:
    """Each has a bounce near the person. The two flights share the time, if the last cannot have all that it wants."""
    pelvis = complex(on_floor(call.pose.root[0]))
    outward = float(np.angle(on_floor(call.centre) - pelvis))
    stop_time = max(call.arrival - call.flight_seconds, (start.time + call.arrival) / 2)
    for yaw in STOP_YAWS:
        stop = from_floor(pelvis + rect(STOP_METRES, outward + yaw)) + rot.UP * loose.ball.radius
        first = _hop(start, stop, stop_time)
        second = first and _hop(flight.bounce(loose.ball, first, stop_time), call.centre, call.arrival)
        if first and second:
            yield [first, second]


def _clash(loose: BallState, call: Call, hops: list[Contact]) -> float:
    """How far the ball goes into the body as that now stands, and its margin, in metres summed along the way."""
    centres = free_motion(hops, np.linspace(hops[0].time, call.arrival - LAST_SECONDS, 24))[0]
    body = body_of(call.pose.skeleton)
    gaps = body.gaps(body.axes(call.pose)[0], centres)[0].min(axis=1)
    return float(np.maximum(loose.ball.radius + BODY_MARGIN - gaps, 0).sum())
