"""The football that lies ready for the right foot, and hops back after each kick."""

from cmath import phase, rect

import numpy as np

from ball_character import BodyState, Entry, Placement, WorldState
from ball_character.balls import BallState, lying
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_physics import flight
from ball_physics.balls import FOOTBALL, Contact, Kind

SPOT = 0.42 - 0.13j
"""Where it lies for a body that stands at the origin, as x + iy."""
NEAR_SPOT = 0.3
"""Metres. The body shifts its stance for a ball this near to the spot, and a toe that passes this near hits."""
TOE_TIP = 0.06
"""Metres from the toe's joint to the tip of the shoe."""
LOFT = 0.25
"""The share of its speed that a kicked ball gains upward."""
FASTEST_KICK = 10.0
AWAY_SECONDS = 3.0
HOP_SECONDS = 1.0


def is_at_spot(ball: BallState, body: BodyState) -> bool:
    return abs(ball.resting_place - body.place - SPOT * rect(1, body.heading)) < NEAR_SPOT


def placement_by(ball: BallState, body: BodyState) -> Placement:
    """The nearest stance that has the ball on its spot."""
    heading = phase((ball.resting_place - body.place) / SPOT)
    return Placement(ball.resting_place - SPOT * rect(1, heading), heading)


def entry_by(ball: BallState, body: BodyState) -> Entry:
    if is_at_spot(ball, body):
        return Entry(not_before=ball.resting_time)
    placement = placement_by(ball, body)
    return Entry(placement.place, placement.heading, ball.resting_time)


class KickedBall:
    """The world's ball `number`. It was `kicked_at` a second, unless it is on its spot or on the way there."""

    def __init__(self, number: int, placement: Placement, kicked_at: float | None = None) -> None:
        self.number = number
        self.kicked_at = kicked_at
        self._placement = placement
        self._lands_at = -np.inf

    def is_ready(self, time: float) -> bool:
        return self.kicked_at is None and time > self._lands_at

    def is_hopping(self, time: float) -> bool:
        return time <= self._lands_at

    def on_spot(self, time: float) -> Contact:
        return self._placement.contact(lying(FOOTBALL, SPOT, time))

    def hop_back(self, world: WorldState) -> list[Contact]:
        """Its new plan, once it has been away for long enough."""
        if self.kicked_at is None or world.time <= self.kicked_at + AWAY_SECONDS:
            return []
        state = world.balls[self.number]
        self.kicked_at = None
        metres = float(rot.norm(self.on_spot(world.time).centre - state.centre))
        seconds = max(HOP_SECONDS, metres / FASTEST_KICK)
        self._lands_at = state.time + seconds
        landing = self.on_spot(self._lands_at)
        velocity = flight.launch_velocity(state.centre, landing.centre, seconds)
        return [Contact(Kind.RELEASE, state.time, "", state.centre, state.rotation, velocity), landing]

    def kick(self, toe_before: Array, toe: Array, seconds: float, world: WorldState) -> list[Contact]:
        """Its new plan, if the toe has just come through it. The toe's positions are in the body's own frame."""
        if not (seconds > 0 and self.is_ready(world.time)):
            return []
        state = world.balls[self.number]
        centre = self._placement.inverse.point(state.centre)
        touching = centre[0] - FOOTBALL.radius - TOE_TIP
        if not (toe_before[0] < touching <= toe[0] and rot.norm((toe - centre)[1:]) < NEAR_SPOT):
            return []
        velocity = (1 + flight.LIMB_RESTITUTION) * (toe - toe_before) / seconds
        speed = rot.norm(velocity)
        velocity = (velocity + LOFT * speed * rot.UP) * min(FASTEST_KICK / speed, 1)
        self.kicked_at = world.time
        return [Contact(Kind.SERVE, world.time, "", state.centre, state.rotation, self._placement.vector(velocity))]
