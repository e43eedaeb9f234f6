"""The avatar's balls, solved again for a robot's own hands and feet.

A flight is the avatar's plus a shift that changes evenly, which keeps it a true parabola. In its last moments it
also takes up how far the robot's limb lags its target.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import exp

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_physics.follower import BallNow, Follower
from ball_physics.plan import Plan

HOMING_SECONDS = 0.25
PlaceOf = Callable[[str], tuple[Array, float] | None]


@dataclass
class _Flight:
    key: tuple[float, ...]
    began: float
    start_shift: Array
    end: Array


class RobotBalls:
    """`place_of` gives where the robot has one of the avatar's joints, and its scale there."""

    def __init__(self, place_of: PlaceOf) -> None:
        self.follower, self._place_of = Follower(), place_of
        self._flights: dict[int, _Flight] = {}
        self._shifts: dict[int, Array] = {}
        self._time = 0.0

    def take_plan(self, plan: Plan, elapsed: float = 0.0) -> None:
        self.follower.take_plan(plan, elapsed)
        self._time -= elapsed
        for own in self._flights.values():
            own.began -= elapsed

    def at(self, time: float, pose: Take, scale: float) -> list[BallNow]:
        self._joints, self._scale, fade = pose.positions()[0], scale, exp(-max(time - self._time, 0) / 0.03)
        self._time, balls = time, []
        for number, (state, (ball, contacts)) in enumerate(zip(self.follower.at(time, pose), self.follower.plan)):
            place = max(sum(contact.time <= time for contact in contacts) - 1, 0)
            last, following = contacts[place], next(iter(contacts[place + 1 :]), None)
            if following is None and last.kind == Kind.RELEASE:
                following = self._guessed_catch(last)
            if following and last.kind != Kind.CATCH:
                shift = self._flying(number, time, last, following, ball.radius)
            else:
                self._flights.pop(number, None)
                wanted = (
                    self._mapped(replace(last, centre=state.centre, normal=0 * last.normal), 0, held=True)
                    - state.centre
                )
                shift = wanted + (self._shifts.get(number, wanted) - wanted) * fade * (state.contact == "")
            self._shifts[number] = shift
            balls.append(state._replace(centre=np.maximum(state.centre + shift, [-np.inf, -np.inf, ball.radius])))
        return balls

    def _flying(self, number: int, time: float, last: Contact, following: Contact, radius: float) -> Array:
        end, key = (
            self._mapped(following, radius) - following.centre,
            (*last.centre.round(6), *following.centre.round(6)),
        )
        if number not in self._flights or self._flights[number].key != key:
            start = self._shifts.get(number, self._mapped(last, radius) - last.centre)
            self._flights[number] = _Flight(
                key, last.time if number not in self._flights else max(last.time, time - 0.02), start, end
            )
        own = self._flights[number]
        share = min((time - own.began) / max(following.time - own.began, 1e-3), 1)
        homing = curves.ease(1 - (following.time - time) / min(HOMING_SECONDS, max(following.time - own.began, 1e-3)))
        return own.start_shift + (own.end - own.start_shift) * share + (end - own.end) * homing

    def _mapped(self, contact: Contact, radius: float, *, held: bool = False) -> Array:
        found = self._place_of(contact.joint) if contact.joint in INDEX else None
        if found is None:
            return contact.centre * [self._scale, self._scale, 1]
        beside = contact.centre - contact.normal * radius - self._joints[INDEX[contact.joint]]
        return found[0] + beside * (1 if held else found[1]) + contact.normal * radius

    def _guessed_catch(self, thrown: Contact) -> Contact:
        """Tracked hands plan no catch."""
        seconds = max(2 * thrown.velocity[2] / GRAVITY, 0.1)
        centre = flight.fly(thrown.centre, thrown.velocity, seconds)
        hand = min(("l_hand", "r_hand"), key=lambda joint: float(rot.norm(self._joints[INDEX[joint]] - centre)))
        return Contact(Kind.CATCH, thrown.time + seconds, hand, centre, normal=rot.UP)


class OneHandBall:
    """A single arm has nobody to throw to. It tosses one ball to itself, whenever the avatar's hand throws."""

    def __init__(self, place_of: PlaceOf, hand: str) -> None:
        self.follower, self._place_of, self._hand = Follower(), place_of, hand
        self._held, self._plays, self._thrown = 0, False, -np.inf
        self._start = np.zeros(3)

    def at(self, time: float, pose: Take, scale: float) -> list[BallNow]:
        states, found = self.follower.at(time, pose), self._place_of(self._hand)
        held = sum(state.contact == self._hand for state in states)
        self._plays |= bool(held)
        if not (self._plays and found and states):
            return []
        cup, since = found[0] + rot.UP * (self.follower.plan[0][0].radius + 0.012), time - self._thrown
        seconds = 2 * HOMING_SECONDS
        if held < self._held and not 0 <= since < seconds:
            self._thrown, self._start, since = time, cup, 0.0
        self._held, centre = held, cup
        if 0 <= since < seconds:
            centre = flight.fly(self._start, rot.UP * GRAVITY * seconds / 2, since)
            centre += (cup - self._start) * curves.ease(since / seconds)
        return [states[0]._replace(centre=centre)]

    def take_plan(self, plan: Plan, elapsed: float = 0.0) -> None:
        self.follower.take_plan(plan, elapsed)
        self._thrown -= elapsed
