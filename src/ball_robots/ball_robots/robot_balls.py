"""The avatar's balls, solved again for a robot's own hands and feet.

A flight is the avatar's plus a shift that changes evenly, which keeps it a true parabola. In its last moments it
also takes up how far the robot's limb lags its target.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
from ball_robots.single_arm import SingleArm
from ball_robots.tossing import Toss

HOMING_SECONDS = 0.25
"""The end of a flight, in which the ball makes for where the robot's limb truly is."""
FADE_SECONDS = 0.03
"""The time constant with which the shift of a loose ball changes."""
REPLAN_SECONDS = 0.02
"""About a frame. A flight that is planned anew in the air goes on from the shift that it had this long ago."""
SHORTEST_GUESS = 0.1
"""The least seconds of a flight whose catch is guessed."""
SLOWEST_THROW = 0.5
"""m/s upward. A ball that leaves the avatar's hand more slowly is dropped or dribbled, and starts no toss."""
SAME_INSTANT, LONGEST_GAP = 1e-6, 0.5
"""Seconds between two poses. Outside these, they say nothing of a single arm's speed."""
CUP_DEPTH = 0.012
"""Metres between a single arm's tool and the ball that it holds."""

Locate = Callable[[str], tuple[Array, float] | None]
"""Gives where the robot has one of the avatar's joints and its scale there, or None if it has no such joint."""


@dataclass
class _Flight:
    """The shifts from the avatar's ball to the robot's at both ends of a flight. `key` tells it from other flights."""

    key: tuple[float, ...]
    start_time: float
    start_shift: Array
    end_shift: Array


class RobotBalls:
    """The balls of a humanoid."""

    def __init__(self, locate: Locate) -> None:
        self._locate = locate
        self._follower = Follower()
        self._flights: dict[int, _Flight] = {}
        self._shifts: dict[int, Array] = {}
        self._time = 0.0
        self._avatar_joints = np.zeros((len(INDEX), 3))
        self._scale = 1.0

    def take_plan(self, plan: Plan, elapsed: float = 0.0) -> None:
        """Follow a new plan, whose clock starts `elapsed` seconds into the old one's."""
        self._follower.take_plan(plan, elapsed)
        self._time -= elapsed
        for current in self._flights.values():
            current.start_time -= elapsed

    def at(self, time: float, pose: Take, scale: float) -> list[BallNow]:
        """Return the robot's balls. `pose` is the avatar's, and `scale` is the robot's size against it."""
        fade = exp(-max(time - self._time, 0) / FADE_SECONDS)
        self._time = time
        self._avatar_joints = pose.positions()[0]
        self._scale = scale

        balls = []
        for number, state in enumerate(self._follower.at(time, pose)):
            ball, contacts = self._follower.plan[number]
            last, following = self._contacts_around(contacts, time)
            if following and last.kind != Kind.CATCH:
                shift = self._flying_shift(number, last, following, ball.radius)
            else:
                self._flights.pop(number, None)
                shift = self._carried_shift(last.joint, state.centre)
                if not state.contact:
                    shift = shift + (self._shifts.get(number, shift) - shift) * fade
            self._shifts[number] = shift
            centre = state.centre + shift
            centre[2] = max(centre[2], ball.radius)
            balls.append(state._replace(centre=centre))
        return balls

    def _contacts_around(self, contacts: Sequence[Contact], time: float) -> tuple[Contact, Contact | None]:
        index = max(sum(1 for contact in contacts if contact.time <= time) - 1, 0)
        last = contacts[index]
        if index + 1 < len(contacts):
            return last, contacts[index + 1]
        if last.kind == Kind.RELEASE:
            return last, self._guessed_catch(last)
        return last, None

    def _guessed_catch(self, thrown: Contact) -> Contact:
        """Tracked hands plan no catch, so the nearer hand is taken to catch at the height of the throw."""
        seconds = max(2 * thrown.velocity[2] / GRAVITY, SHORTEST_GUESS)
        centre = flight.fly(thrown.centre, thrown.velocity, seconds)
        hand = min(("l_hand", "r_hand"), key=lambda joint: float(rot.norm(self._avatar_joints[INDEX[joint]] - centre)))
        return Contact(Kind.CATCH, thrown.time + seconds, hand, centre, normal=rot.UP)

    def _flying_shift(self, number: int, last: Contact, following: Contact, radius: float) -> Array:
        end_shift = self._contact_shift(following, radius)
        key = (*last.centre.round(6), *following.centre.round(6))
        current = self._flights.get(number)
        if current is None or current.key != key:
            start_time = last.time if current is None else max(last.time, self._time - REPLAN_SECONDS)
            start_shift = self._shifts.get(number, self._contact_shift(last, radius))
            current = _Flight(key, start_time, start_shift, end_shift)
            self._flights[number] = current

        duration = max(following.time - current.start_time, 1e-3)
        share = min((self._time - current.start_time) / duration, 1)
        even_shift = current.start_shift + (current.end_shift - current.start_shift) * share
        homing = curves.ease(1 - (following.time - self._time) / min(HOMING_SECONDS, duration))
        return even_shift + (end_shift - current.end_shift) * homing

    def _contact_shift(self, contact: Contact, radius: float) -> Array:
        """Return the shift at a contact. The point that is touched scales with the limb, but the ball does not."""
        found = self._locate(contact.joint) if contact.joint in INDEX else None
        if found is None:
            return self._floor_shift(contact.centre)
        position, scale = found
        touched = contact.centre - contact.normal * radius - self._avatar_joints[INDEX[contact.joint]]
        return position + touched * scale + contact.normal * radius - contact.centre

    def _carried_shift(self, joint: str, centre: Array) -> Array:
        """Return the shift that keeps a ball beside the robot's joint as it is beside the avatar's."""
        found = self._locate(joint) if joint in INDEX else None
        if found is None:
            return self._floor_shift(centre)
        position, _ = found
        return position - self._avatar_joints[INDEX[joint]]

    def _floor_shift(self, centre: Array) -> Array:
        return centre * [self._scale, self._scale, 1] - centre


class OneHandBall:
    """A single arm has nobody to throw to. It tosses one ball to itself, whenever the hand that it follows throws."""

    def __init__(self, arm: SingleArm) -> None:
        self._hand = arm.hand
        self._toss = Toss(arm)
        self._follower = Follower()
        self._has_ball = False
        self._held: list[int] = []
        self._time = -np.inf

    def take_plan(self, plan: Plan, elapsed: float = 0.0) -> None:
        """Follow a new plan, whose clock starts `elapsed` seconds into the old one's."""
        self._follower.take_plan(plan, elapsed)
        self._time -= elapsed

    def at(self, time: float, pose: Take, scale: float) -> list[BallNow]:
        """Return the arm's ball, or none until the avatar's hand has held one. Call it after each step of the arm."""
        seconds = time - self._time
        self._time = time
        if not 0 <= seconds < LONGEST_GAP:
            self._toss.reset()
        elif seconds > SAME_INSTANT:
            self._toss.step(seconds)

        states = self._follower.at(time, pose)
        was_held = [state for number, state in enumerate(states) if number in self._held]
        if any(state.contact != self._hand and state.velocity[2] > SLOWEST_THROW for state in was_held):
            self._toss.ask()
        self._held = [number for number, state in enumerate(states) if state.contact == self._hand]
        if self._held:
            self._has_ball = True
        if not (self._has_ball and states):
            return []

        ball, _ = self._follower.plan[0]
        return [states[0]._replace(centre=self._toss.position + rot.UP * (ball.radius + CUP_DEPTH))]
