"""How the mirror's ball goes out of play, and comes back.

A person cannot fetch a ball that they do not have, so it hops to them from the floor. That one bounce gains energy;
every flight is free.
"""

from dataclasses import replace

import numpy as np

from ball_character.balls import BallState
from ball_motion import rotations as rot
from ball_motion.performance import FLOOR
from ball_motion.rotations import Array
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_physics.plan import free_motion, is_rolling, with_free_bounces

TOP_SPEED = 10.0
"""m/s at which a ball may hop. From further off, it needs more time."""
SHORTEST_HOP_SECONDS = 0.15


def hop(loose: BallState, now: float, centre: Array, arrival: float, flight_seconds: float) -> Contact | None:
    """The bounce, from `now` on, after which a loose ball flies through `centre` at the second `arrival`.

    Of the moments at which it is on the floor, that is taken which leaves a flight nearest to `flight_seconds`.
    """
    contacts = with_free_bounces(loose.ball, loose.contacts, arrival)
    wished = arrival - flight_seconds
    starts = [contact.time for contact in contacts if contact.joint == FLOOR and contact.time >= now]
    if is_rolling(contacts[-1]):
        rolls_from = max(contacts[-1].time, now)
        starts += [rolls_from, max(wished, rolls_from)]
    for start in sorted(starts, key=lambda start: abs(start - wished)):
        if arrival - start < SHORTEST_HOP_SECONDS:
            continue
        place, rotation, _, spin = (values[0] for values in free_motion(contacts, np.array([start])))
        velocity = flight.launch_velocity(place, centre, arrival - start)
        if rot.norm(velocity) <= TOP_SPEED:
            return Contact(Kind.BOUNCE, start, FLOOR, place, rotation, velocity, spin, normal=rot.UP)
    return None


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
