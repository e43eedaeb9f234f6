"""Every ball, pose by pose: on its plan, or loose where that ends in a serve."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics.balls import Contact, Kind
from ball_physics.loose import LooseBalls
from ball_physics.plan import Plan, follow

CIRCLING_RATE = 18.0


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
        self._states: list[BallNow] = []
        self._time = -np.inf
        self._world: LooseBalls | None = None
        self._loose: dict[int, Contact] = {}

    def take_plan(self, plan: Plan, elapsed: float = 0.0) -> None:
        """Its clock starts `elapsed` seconds into the old one's. A known ball with no contacts goes on freely."""
        self._time -= elapsed
        self.plan = []
        for number, (ball, contacts) in enumerate(plan):
            if not contacts and number < len(self._states):
                contacts = [self._loose.get(number) or Contact(Kind.SERVE, self._time, "", *self._states[number][:4])]
            self.plan.append((ball, contacts or [Contact(Kind.SERVE, self._time, "", np.array([1.0, 0, ball.radius]))]))
        for number in [number for number in self._loose if number >= len(plan)]:
            self._take_back(number)

    def at(self, time: float, pose: Take) -> list[BallNow]:
        step, self._time = time - self._time, time
        follows = 0 < step < 0.5
        pose = Take(pose.skeleton, pose.root, pose.rotations, 1 / step if follows else 60.0)
        if self._world:
            self._world.advance(step if follows else 0.0, pose)
        states = []
        for number, (ball, contacts) in enumerate(self.plan):
            last = contacts[-1]
            loose = last.kind == Kind.SERVE and time >= last.time
            if (
                self._world
                and loose
                and number in self._loose
                and np.array_equal(self._loose[number].centre, last.centre)
            ):
                states.append(BallNow(*self._world.state(number)))
                continue
            self._take_back(number)
            motion = follow(ball, contacts, np.array([time]), pose)
            state = BallNow(
                motion.track.centres[0],
                motion.track.rotations[0],
                motion.velocities[0],
                motion.spins[0],
                motion.track.contacts[0],
            )
            if np.isnan(state.velocity[0]):  # Carried: it moves as the limb has since the last pose.
                was = self._states[number] if follows and number < len(self._states) else state
                spin = rot.to_rotvec(rot.multiply(state.rotation, rot.inverse(was.rotation))) * pose.fps
                state = state._replace(velocity=(state.centre - was.centre) * pose.fps, spin=spin)
            if self._circling and not state.contact and not loose:
                state = state._replace(centre=state.centre + self._circling * _circle(contacts, time))
            if loose:
                self._world, self._loose[number] = self._world or LooseBalls(), last
                self._world.drop(number, ball, *state[:4])
            states.append(state)
        self._states = states
        return states

    def _take_back(self, number: int) -> None:
        if self._world and self._loose.pop(number, None):
            self._world.take_away(number)


def _circle(contacts: Sequence[Contact], time: float) -> Array:
    """Equation 13, with a radius that fades in and out, so that the ball does not jump at either hand."""
    last = max((contact for contact in contacts if contact.time <= time), key=lambda c: c.time, default=contacts[0])
    since, seconds = time - last.time, max(2 * last.velocity[2] / GRAVITY, 1e-3)
    fade = np.sin(np.pi * np.clip(since / seconds, 0, 1)) ** 2 * (last.kind == Kind.RELEASE)
    return fade * np.array([np.sin(CIRCLING_RATE * since), 0, np.cos(CIRCLING_RATE * since)])
