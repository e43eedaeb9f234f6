"""The world's balls, and the one rule for who has one.

A character has a ball from when its skill plans it, until the plan ends in a serve, the skill ends without carrying it,
or a push interrupts. Meanwhile nobody else may plan it. A loose ball's plan is its bounces off the floor and the props,
and its roll to rest. It is made anew whenever PyBullet finds that it has hit a body or another ball.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import log

import numpy as np

from ball_character.score import Point
from ball_motion import rotations as rot
from ball_motion.performance import FLOOR
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take, from_floor, on_floor
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.plan import ROLL_SECONDS, follow, free_contact, is_rolling, with_free_bounces
from ball_physics.rebounds import Rebounds

STILL_SPEED = 0.06
"""m/s under which a rolling ball counts as lying still."""
KEPT_SECONDS = 0.3
"""A plan keeps this much of its past, since the world runs a little ahead of what is shown."""


class BallState:
    """Ball `number` at a `time`, by its plan of `contacts`. `holder` is a character's name, or empty if it is loose.

    `recent` gives the holder's last two poses, the second of them at that time.
    """

    def __init__(
        self, number: int, ball: Ball, contacts: Sequence[Contact], holder: str, time: float, recent: Callable[[], Take]
    ) -> None:
        self.number = number
        self.ball = ball
        self.contacts = contacts
        self.holder = holder
        self.time = time
        self._recent = recent

    @cached_property
    def _now(self) -> tuple[Array, Array, Array, Array]:
        last = self.contacts[-1]
        if last.time <= self.time and is_rolling(last) and not (last.velocity.any() or last.spin.any()):
            return last.centre.copy(), last.rotation.copy(), np.zeros(3), np.zeros(3)  # It lies where it was put.
        step = 1 / self._recent().fps
        motion = follow(self.ball, self.contacts, np.array([self.time - step, self.time]), self._recent())
        centres = motion.track.centres
        rotations = motion.track.rotations
        if self.carrier:
            spin = rot.to_rotvec(rot.multiply(rotations[1], rot.inverse(rotations[0]))) / step
            return centres[1], rotations[1], (centres[1] - centres[0]) / step, spin
        return centres[1], rotations[1], motion.velocities[1], motion.spins[1]

    @property
    def centre(self) -> Array:
        return self._now[0]

    @property
    def rotation(self) -> Array:
        return self._now[1]

    @property
    def velocity(self) -> Array:
        return self._now[2]

    @property
    def spin(self) -> Array:
        return self._now[3]

    @property
    def carrier(self) -> str:
        """The joint that carries it, if one does."""
        past = [contact for contact in self.contacts if contact.time <= self.time + 1e-9] or self.contacts[:1]
        return past[-1].joint if past[-1].kind == Kind.CATCH else ""

    @property
    def resting_place(self) -> complex:
        """Where a loose ball will lie, as x + iy, unless it is hit on the way."""
        last = self.contacts[-1]
        return complex(on_floor(last.centre + last.velocity * ROLL_SECONDS))

    @property
    def resting_time(self) -> float:
        """The second from which a loose ball lies still."""
        last = self.contacts[-1]
        speed = abs(complex(on_floor(last.velocity)))
        return last.time + ROLL_SECONDS * log(max(speed / STILL_SPEED, 1))

    def let_go(self) -> Contact:
        """The contact from which it goes on freely, as it is moving now."""
        if not self.carrier:
            return free_contact(self.ball, self.time, "", *self._now)
        turn = self._recent().rotations[1, INDEX[self.carrier]]
        grip = rot.unrotate(turn, self.centre - self._recent().position(self.carrier)[1])
        return Contact(Kind.RELEASE, self.time, self.carrier, *self._now, limb_velocity=self.velocity, grip=grip)


def lying(ball: Ball, place: complex, time: float = 0.0) -> Contact:
    """The plan of a ball that lies still at x + iy."""
    return Contact(Kind.BOUNCE, time, FLOOR, from_floor(place) + rot.UP * ball.radius, normal=rot.UP)


class WorldBall:
    """`contacts` is its plan, and `history`, where one is kept, all that came before."""

    def __init__(self, ball: Ball, contacts: Sequence[Contact] = ()) -> None:
        self.ball = ball
        self.contacts = list(contacts)
        self.holder = ""
        self.history: list[Contact] | None = None
        self.version = 0
        self.played_by = ""
        """Who last had it; or, if nobody has, the first who ran into it."""
        self.has_scored = False
        """Since it was last played."""
        self.coming_point: Point | None = None
        """What its plan is going to score."""

    def replan(self, contacts: Sequence[Contact], time: float) -> None:
        """Go on by a new plan, from its last contact that has come by `time`, or else from its first."""
        first = max((index for index, contact in enumerate(contacts) if contact.time <= time), default=0)
        cut = contacts[first].time
        if self.coming_point and self.coming_point.time > cut:
            self.coming_point = None
        past = [contact for contact in self.contacts if contact.time < cut - 1e-9]
        if past and len(past) == len(self.contacts):
            past = [contact for contact in with_free_bounces(self.ball, past, cut) if contact.time < cut]
        plan = past + list(contacts[first:] if self.contacts else contacts)
        while len(plan) > 1 and plan[1].time < time - KEPT_SECONDS:
            forgotten = plan.pop(0)
            if self.history is not None:
                self.history.append(forgotten)
        self.contacts = plan
        self.version += 1

    def loosen(self, contact: Contact, time: float, rebounds: Rebounds) -> None:
        """Leave it to bounce and roll from a contact."""
        if contact.kind == Kind.SERVE:
            state = contact.centre, contact.rotation, contact.velocity, contact.spin
            contact = free_contact(self.ball, contact.time, "", *state)
        self.holder = ""
        self.replan([contact], time)
        self.contacts = rebounds.to_rest(self.ball, self.contacts)
