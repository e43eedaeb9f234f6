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

SHORTEST_FLIGHT_SECONDS = 0.3
USUAL_FLIGHT_SECONDS = 0.65
LONGEST_FLIGHT_SECONDS = 1.3
SAME_HAND_COST = 0.5
"""A throw back to the same hand counts as this many seconds further from the usual flight."""
UPWARD_BIAS = 1.5
"""A mimed hand is lax about facing up, so the ball lies this far toward its top, against 1 for the palm's side."""
SPARE_BALL_RADII = 2.1
"""Balls that start in one hand lie this many radii apart, toward the fingers."""


def juggled(ball: Ball, take: Take, holds: Sequence[Touch]) -> list[list[Contact]]:
    """Each ball's contacts. How the throws pair up with the catches sets how many balls there are."""
    balls: list[list[Touch]] = []
    for chain in _chains(holds, take.fps):
        opening = chain[0]
        # After a pause, a ball that was kept in this hand is thrown again.
        kept = next((own for own in balls if own[-1].joint == opening.joint and own[-1].last < opening.last), None)
        if kept:
            kept[-1] = replace(opening, first=kept[-1].first)
            kept.extend(chain[1:])
        else:
            balls.append(chain)
    return [_contacts(ball, take, own, number) for number, own in enumerate(balls)]


def _chains(holds: Sequence[Touch], fps: float) -> list[list[Touch]]:
    """Runs of holds that one ball flies along. Each throw goes to the free catch that suits it best."""
    landings: dict[Touch, Touch] = {}
    for throw in holds:
        costs: dict[Touch, float] = {}
        for catch in holds:
            seconds = (catch.first - throw.last) / fps
            if SHORTEST_FLIGHT_SECONDS <= seconds <= LONGEST_FLIGHT_SECONDS and catch not in landings.values():
                costs[catch] = abs(seconds - USUAL_FLIGHT_SECONDS)
                if catch.joint == throw.joint:
                    costs[catch] += SAME_HAND_COST
        if costs:
            landings[throw] = min(costs, key=costs.__getitem__)

    chains = [[hold] for hold in holds if hold not in landings.values()]
    for chain in chains:
        while chain[-1] in landings:
            chain.append(landings[chain[-1]])
    return chains


def _palm(ball: Ball, take: Take, hand: str, frame: int, toward_fingers: float = 0.0) -> Limb:
    """A ball that rests on a hand, so many metres from its middle."""
    up_in_hand = rot.unrotate(take.rotations[frame, INDEX[hand]], rot.UP)
    direction = rot.unit(palm_normal(hand[0]) + UPWARD_BIAS * up_in_hand)
    return Limb(take, frame, hand, direction * (ball.radius + PALM_RADIUS) - rot.UP * toward_fingers)


def _contacts(ball: Ball, take: Take, holds: list[Touch], number: int) -> list[Contact]:
    """The contacts of the ball with this number, counted from 0, which goes through these holds."""
    opening = holds[0]
    caught_at = opening.first / take.fps
    if 0 < caught_at < LONGEST_FLIGHT_SECONDS / 2:  # The take begins with this ball in the air.
        palm = _palm(ball, take, opening.joint, opening.first)
        serve = planner.serve(palm.centre, caught_at, USUAL_FLIGHT_SECONDS / 2)
        contacts = [serve, planner.catch(serve, caught_at, palm)]
    else:
        balls_before = number // 2  # The hands take turns.
        palm = _palm(ball, take, opening.joint, 0, SPARE_BALL_RADII * ball.radius * balls_before)
        contacts = [planner.catch(None, 0.0, palm)]

    for hold, following in zip(holds, holds[1:]):
        thrower = _palm(ball, take, hold.joint, hold.last)
        catcher = _palm(ball, take, following.joint, following.first)
        velocity = flight.launch_velocity(thrower.centre, catcher.centre, (following.first - hold.last) / take.fps)
        contacts.append(planner.release(contacts[-1], hold.last / take.fps, thrower, velocity, np.zeros(3)))
        contacts.append(planner.catch(contacts[-1], following.first / take.fps, catcher))
    return contacts
