"""The football that lies ready for the right foot, and hops back after each kick."""

from cmath import phase, rect

import numpy as np

from ball_character import BodyState, Entry, Placement, WorldState
from ball_character.balls import BallState, lying
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import below
from ball_motion.take import Take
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
HOP_SECONDS = (1.0, 1.4, 1.8, 2.2)
"""A ball hops back in the first of these that takes it clear of the body."""
FURTHEST_WAIT = 12.0
"""Metres within which a ball waits for an action to end. From much further, its hop would be too fast."""
HOP_SAMPLES = 60
HOP_CLEARANCE = 0.05
SLOWEST_KNOCK = 0.8
"""m/s at which a ball leaves a limb that only presses on it."""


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

    def hop_back(self, pose: Take, world: WorldState, *, is_standing: bool) -> list[Contact]:
        """Its new plan, once it has been away for long enough. `pose` is in the body's own frame."""
        if self.kicked_at is None or world.time <= self.kicked_at + AWAY_SECONDS:
            return []
        state = world.balls[self.number]
        start = self._placement.inverse.point(state.centre)
        if not is_standing and rot.norm(start) < FURTHEST_WAIT:
            return []
        self.kicked_at = None
        seconds = _hop_seconds(start, pose)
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
        # A kick covers most of the ball's radius in a tick, so the ball leaves between two poses, as the shoe meets it.
        share_past = (toe[0] - touching) / (toe[0] - toe_before[0])
        self.kicked_at = world.time - share_past * seconds
        return [Contact(Kind.SERVE, self.kicked_at, "", state.centre, state.rotation, self._placement.vector(velocity))]

    def knock(self, before: Take, pose: Take, seconds: float, world: WorldState, *, is_kicking: bool) -> list[Contact]:
        """Its new plan, if any part has run into it between two poses. The foot that `is_kicking` is left to `kick`."""
        if self.kicked_at is not None or seconds <= 0:
            return []
        state = world.balls[self.number]
        centre = self._placement.inverse.point(state.centre)
        body = body_of(pose.skeleton)
        gaps, nearest = body.gaps(body.axes(pose)[0], centre)
        if is_kicking:
            gaps[np.isin(body.joints, below("r_ankle"))] = np.inf
        capsule = gaps.argmin()
        centre_before = self._placement.inverse.point(state.centre - state.velocity * seconds)
        gap_before = body.gaps(body.axes(before)[0], centre_before)[0][capsule]
        closing = max(gap_before - gaps[capsule], 0)
        if gaps[capsule] - closing > FOOTBALL.radius:  # It leaves just before the next pose would be inside it.
            return []
        speed = np.clip((1 + flight.LIMB_RESTITUTION) * closing / seconds, SLOWEST_KNOCK, FASTEST_KICK)
        away = rot.unit((centre - nearest[capsule]) * [1, 1, 0])
        velocity = self._placement.vector(speed * (away + LOFT * rot.UP))
        self.kicked_at = world.time
        self._lands_at = -np.inf
        return [Contact(Kind.SERVE, world.time, "", state.centre, state.rotation, velocity)]


def _hop_seconds(start: Array, pose: Take) -> float:
    """From a position to the spot, in the body's own frame."""
    end = lying(FOOTBALL, SPOT).centre
    body = body_of(pose.skeleton)
    axes = np.broadcast_to(body.axes(pose), (HOP_SAMPLES, len(body.radii), 2, 3))
    for least in HOP_SECONDS:
        seconds = max(least, float(rot.norm(end - start)) / FASTEST_KICK)
        velocity = flight.launch_velocity(start, end, seconds)
        centres = flight.fly(start, velocity, np.linspace(0, seconds, HOP_SAMPLES))
        gaps = body.gaps(axes, centres)[0].min(axis=1)
        if gaps.min() >= min(FOOTBALL.radius + HOP_CLEARANCE, gaps[0], gaps[-1]):
            break
    return seconds
