"""A pass: where it is aimed, how it is let go, and how the catcher reads it. All is in the juggler's own frame."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import sqrt

import numpy as np

from ball_character import Placement
from ball_character.balls import BallState
from ball_motion import rotations as rot
from ball_motion.hands import USUAL_SPACING
from ball_motion.mass import GRAVITY
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_synthesis.skills.hands import throwing
from ball_synthesis.skills.hands.figure import HOME, LEFT, RIGHT
from ball_synthesis.skills.hands.hand_track import Key

CATCH_OFFSET = np.array([0.05, 0, 0.07])
"""A pass is met this much further out and higher than a self, which leaves the hand room to give way."""
CATCH_SPOTS = np.array([throwing.spot(side, USUAL_SPACING, 1) + CATCH_OFFSET for side in (LEFT, RIGHT)])
CATCH_HEIGHT = float(CATCH_SPOTS[0, 2])
RELEASE_OFFSET = np.array([0.05, 0, -0.02])
"""It is let go this much further out and lower, at the end of a swing from beside the hip."""
REACH_AHEAD = (0.25, 0.62)
REACH_ASIDE = 0.55
"""Metres from the pelvis within which a ball that falls through the catch's height can be met."""
LOOSE_AFTER_SECONDS = 0.05
"""The passer lets the ball go loose once it is clear of the fingers."""
SHORTEST_FLIGHT = 0.45
LONGEST_FLIGHT = 1.1
"""Seconds in the air."""


def flight_of(state: BallState) -> Contact | None:
    """In the world: how a ball that is loose, or is about to be let go, flies on. None if it is too low to catch."""
    if state.holder:
        return state.contacts[-1] if state.contacts[-1].kind == Kind.SERVE else None
    if state.contacts[-1].time <= state.time or state.centre[2] < HOME[2] / 2:
        return None
    return Contact(Kind.SERVE, state.time, "", state.centre, state.rotation, state.velocity, state.spin)


def flown_on(plan: Sequence[Contact]) -> Sequence[Contact]:
    """A plan that ends in flight, with an end to that flight."""
    return plan if plan[-1].kind == Kind.CATCH else [*plan, replace(plan[-1], time=plan[-1].time + LONGEST_FLIGHT)]


def planned_flights(balls: Iterable[BallState], placement: Placement) -> list[Sequence[Contact]]:
    """The flights that are not over yet, each as its start in the frame of a placed juggler, and its end."""
    inverse = placement.inverse
    flights: list[Sequence[Contact]] = []
    for state in balls:
        for leaving, arriving in pairwise(flown_on(state.contacts)):
            if leaving.kind != Kind.CATCH and arriving.time > state.time:
                centre, velocity = inverse.point(leaving.centre), inverse.vector(leaving.velocity)
                flights.append([replace(leaving, centre=centre, velocity=velocity), arriving])
    return flights


def meeting(coming: Contact) -> Key | None:
    """The hand that catches a ball as it falls through the catch's height, if that is within reach."""
    rising = coming.velocity[2]
    falling_squared = rising**2 + 2 * GRAVITY * (coming.centre[2] - CATCH_HEIGHT)
    if falling_squared <= 0:
        return None
    seconds = (rising + sqrt(falling_squared)) / GRAVITY
    centre = flight.fly(coming.centre, coming.velocity, seconds)
    if seconds <= 0 or not REACH_AHEAD[0] <= centre[0] <= REACH_AHEAD[1] or abs(centre[1]) > REACH_ASIDE:
        return None
    return throwing.catching_key(coming.time + seconds, centre, coming.velocity - rot.UP * GRAVITY * seconds)
