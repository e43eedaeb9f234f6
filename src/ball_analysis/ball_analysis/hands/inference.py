"""Balls for a take of mimed juggling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_analysis.touches import Touch
from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS, palm_normal
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight, planner
from ball_physics.balls import Ball, Contact
from ball_physics.planner import Limb

FLIGHT_SECONDS = (0.3, 1.3)
USUAL_FLIGHT_SECONDS = 0.65


def juggled(ball: Ball, take: Take, holds: Sequence[Touch]) -> list[list[Contact]]:
    """Each throw goes to the free catch that suits it best, by choice in the other hand. That sets how many balls."""
    landings: dict[Touch, Touch] = {}
    for hold in holds:
        free = [
            (abs(seconds - USUAL_FLIGHT_SECONDS) + 0.5 * (other.joint == hold.joint), place)
            for place, other in enumerate(holds)
            if FLIGHT_SECONDS[0] <= (seconds := (other.first - hold.last) / take.fps) <= FLIGHT_SECONDS[1]
            and other not in landings.values()
        ]
        if free:
            landings[hold] = holds[min(free)[1]]
    chains = [[hold] for hold in holds if hold not in landings.values()]
    for chain in chains:
        while chain[-1] in landings:
            chain.append(landings[chain[-1]])
    balls: list[list[Touch]] = []
    for chain in chains:  # After a pause, a ball that was kept is thrown again.
        kept = next((own for own in balls if own[-1].joint == chain[0].joint and own[-1].last < chain[0].last), None)
        if kept:
            kept[-1:] = [replace(chain[0], first=kept[-1].first), *chain[1:]]
        else:
            balls.append(chain)
    return [_contacts(ball, take, own, number) for number, own in enumerate(balls)]


def _contacts(ball: Ball, take: Take, holds: list[Touch], number: int) -> list[Contact]:
    def palm(hold: Touch, frame: int, along: float = 0.0) -> Limb:
        # A mimed hand is lax about facing up, so the ball rests on its upper side.
        up = rot.unrotate(take.rotations[frame, INDEX[hold.joint]], rot.UP)
        side = rot.unit(palm_normal(hold.joint[0]) + 1.5 * up)
        return Limb(take, frame, hold.joint, side * (ball.radius + PALM_RADIUS) - rot.UP * along)

    first, contacts = holds[0], list[Contact]()
    falls = first.first / take.fps
    if 0 < falls < FLIGHT_SECONDS[1] / 2:  # The take begins with this ball in the air.
        contacts.append(planner.serve(palm(first, first.first).centre, falls, USUAL_FLIGHT_SECONDS / 2))
        contacts.append(planner.catch(contacts[0], falls, palm(first, first.first)))
    else:
        contacts.append(planner.catch(None, 0.0, palm(first, 0, 2.1 * ball.radius * (number // 2))))
    for hold, following in zip(holds, holds[1:]):
        start, end = palm(hold, hold.last), palm(following, following.first)
        velocity = flight.launch_velocity(start.centre, end.centre, (following.first - hold.last) / take.fps)
        contacts.append(planner.release(contacts[-1], hold.last / take.fps, start, velocity, np.zeros(3)))
        contacts.append(planner.catch(contacts[-1], following.first / take.fps, end))
    return contacts
