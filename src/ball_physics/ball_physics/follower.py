"""Every ball, pose by pose: on its plan, or loose where that ends in a serve."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.loose import LooseBalls
from ball_physics.plan import Plan, follow, is_rolling

CIRCLING_RATE = 18.0
LONGEST_STEP = 0.5
"""Seconds. Poses that are further apart say nothing of the body's speed."""
USUAL_FPS = 60.0


class BallNow(NamedTuple):
    centre: Array
    rotation: Array
    velocity: Array
    spin: Array
    contact: str


class Follower:
    """`circling` is the radius, in metres, of Kim's circling flight. It is not physical."""

    def __init__(self, circling: float = 0.0) -> None:
        self._circling = circling
        self.plan: Plan = []
        self._props: tuple[StageProp, ...] = ()
        self._states: list[BallNow] = []
        self._time = -np.inf
        self._world: LooseBalls | None = None
        self._loose: dict[int, Contact] = {}

    @property
    def props(self) -> Sequence[StageProp]:
        """What a ball hits once its plan has ended in a serve."""
        return self._props

    @props.setter
    def props(self, props: Sequence[StageProp]) -> None:
        if tuple(props) == self._props:
            return
        self._props = tuple(props)
        if self._world:
            before = self._world
            self._world = LooseBalls(self._props)
            for number in self._loose:
                self._world.drop(number, self.plan[number][0], *before.state(number)[:4])

    def take_plan(self, plan: Plan, elapsed: float = 0.0) -> None:
        """Its clock starts `elapsed` seconds into the old one's. A known ball with no contacts goes on freely."""
        self._time -= elapsed
        self.plan = [
            (ball, contacts or [self._unplanned(number, ball)]) for number, (ball, contacts) in enumerate(plan)
        ]
        for number in [number for number in self._loose if number >= len(plan)]:
            self._take_back(number)

    def needs_body(self, time: float) -> bool:
        """Whether the body's pose matters at a second. It does not to a ball in planned flight."""
        for _, contacts in self.plan:
            current = next((contact for contact in reversed(contacts) if contact.time <= time + 1e-9), contacts[0])
            if current.kind == Kind.CATCH or contacts[-1].kind == Kind.SERVE:
                return True
        return False

    def at(self, time: float, pose: Take) -> list[BallNow]:
        step = time - self._time
        self._time = time
        follows_on = 0 < step < LONGEST_STEP
        pose = Take(pose.skeleton, pose.root, pose.rotations, 1 / step if follows_on else USUAL_FPS)
        if self._world:
            self._world.advance(step if follows_on else 0.0, pose)
        before = self._states if follows_on else []
        self._states = [
            self._state_of(number, pose, before[number] if number < len(before) else None)
            for number in range(len(self.plan))
        ]
        return self._states

    def _unplanned(self, number: int, ball: Ball) -> Contact:
        """A ball goes on as it is. One that has not been seen lies a metre ahead."""
        if number < len(self._states):
            return self._loose.get(number) or Contact(Kind.SERVE, self._time, "", *self._states[number][:4])
        return Contact(Kind.SERVE, self._time, "", np.array([1.0, 0, ball.radius]))

    def _state_of(self, number: int, pose: Take, before: BallNow | None) -> BallNow:
        ball, contacts = self.plan[number]
        last = contacts[-1]
        is_loose = last.kind == Kind.SERVE and self._time >= last.time
        is_simulated = number in self._loose and np.array_equal(self._loose[number].centre, last.centre)
        if self._world and is_loose and is_simulated:
            return BallNow(*self._world.state(number))
        self._take_back(number)

        state = _on_plan(ball, contacts, self._time, pose)
        if np.isnan(state.velocity[0]):  # Carried: it moves as the limb has since the last pose.
            was = before or state
            spin = rot.to_rotvec(rot.multiply(state.rotation, rot.inverse(was.rotation))) * pose.fps
            state = state._replace(velocity=(state.centre - was.centre) * pose.fps, spin=spin)
        if self._circling and not state.contact and not is_loose:
            state = state._replace(centre=state.centre + self._circling * _circle(contacts, self._time))
        if is_loose:
            self._world = self._world or LooseBalls(self._props)
            self._world.drop(number, ball, *state[:4])
            self._loose[number] = last
        return state

    def _take_back(self, number: int) -> None:
        if self._world and self._loose.pop(number, None):
            self._world.take_away(number)


def _on_plan(ball: Ball, contacts: Sequence[Contact], time: float, pose: Take) -> BallNow:
    """Most poses find the ball in the air, over half a frame from any contact. That takes a third of the work."""
    half = 0.5 / pose.fps
    for last, following in pairwise(contacts):
        if last.time + half < time < following.time - half and last.kind != Kind.CATCH and not is_rolling(last):
            velocity, rotation = flight.arrival(last, time)
            return BallNow(flight.fly(last.centre, last.velocity, time - last.time), rotation, velocity, last.spin, "")
    motion = follow(ball, contacts, np.array([time]), pose)
    track = motion.track
    return BallNow(track.centres[0], track.rotations[0], motion.velocities[0], motion.spins[0], track.contacts[0])


def _circle(contacts: Sequence[Contact], time: float) -> Array:
    """Equation 13, with a radius that fades in and out, so that the ball does not jump at either hand."""
    last = max((contact for contact in contacts if contact.time <= time), key=lambda c: c.time, default=contacts[0])
    if last.kind != Kind.RELEASE:
        return np.zeros(3)
    since = time - last.time
    flight_seconds = max(2 * last.velocity[2] / GRAVITY, 1e-3)
    fade = np.sin(np.pi * np.clip(since / flight_seconds, 0, 1)) ** 2
    return fade * np.array([np.sin(CIRCLING_RATE * since), 0, np.cos(CIRCLING_RATE * since)])
