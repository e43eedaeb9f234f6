"""A stretch of play while it is being keyed, and once it is ready to be shown. Ticks count from the scene's start."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ball_analysis.dribbles import palm_grip
from ball_analysis.grips import limb_at
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.take import Take
from ball_physics import planner
from ball_physics.balls import BASKETBALL, Contact, Kind
from ball_physics.passing import clear_way
from ball_physics.planner import Limb
from ball_synthesis.skills.court import poses
from ball_synthesis.skills.court.sheet import Sheet

GATHER_SECONDS = 0.42
SHARED_METRES = 0.04
"""Two hands whose balls would be this near each other hold the same one."""
SETTLING_TICKS = 8
"""A ball that is off the middle of the palm rolls there in this time."""
COMMITTED_SECONDS = 0.2
"""This long before a release, the push can no longer be changed."""
NEVER = 2**62


def tick_of(time: float) -> int:
    return round(time * FPS)


class Bounce(NamedTuple):
    """The ball is pushed at the tick `release`, and the hand of a `side` has it at the tick `catch`.

    `aside` (3,) moves the bounce along the floor.
    """

    release: int
    catch: int
    side: str
    aside: Array


class Transfer(NamedTuple):
    """At a tick at which both hands are on the ball, it goes on with that of a `side`."""

    tick: int
    side: str


@dataclass(eq=False)
class Passage:
    """The `take` has a frame for each tick from `first` - 1 to `last` + 1. `contacts` are the ball's, if it has one.

    From the tick `free_from` until `fixed_from` its `sheet` can be cut, to go on in another way.
    """

    first: int
    take: Take
    contacts: list[Contact]
    sheet: Sheet | None
    fixed_from: int = NEVER
    free_from: int = 0

    @property
    def last(self) -> int:
        return self.first + len(self.take) - 3

    def frame(self, tick: int) -> int:
        return tick - self.first + 1

    def pose(self, tick: int) -> Take:
        return self.take[self.frame(tick) : self.frame(tick) + 1]

    def palm(self, tick: int, side: str) -> Limb:
        return Limb(self.take, self.frame(tick), f"{side}_hand", palm_grip(f"{side}_hand"))

    def since(self, tick: int) -> list[Contact]:
        """The contact that the ball goes by at a tick, and those that follow."""
        passed = sum(contact.time <= tick / FPS + 1e-6 for contact in self.contacts)
        return self.contacts[max(passed - 1, 0) :]

    def hold_at(self, tick: int) -> Contact | None:
        """The catch by which a hand has the ball at a tick."""
        first = next(iter(self.since(tick)), None)
        return first if first and first.kind == Kind.CATCH and first.time <= tick / FPS + 1e-6 else None

    def can_cut(self, tick: int) -> bool:
        """Not while the ball is in the air, about to be pushed, or rolling into the palm."""
        if not self.free_from <= tick < self.fixed_from:
            return False
        hold = self.hold_at(tick)
        is_busy = any(contact.time < tick / FPS + COMMITTED_SECONDS for contact in self.since(tick)[1:2])
        return hold is not None and not is_busy

    def grasp(self, last: Contact, tick: int, limb: Limb) -> None:
        """Add a catch by a limb, of a ball that has flown since the `last` contact, or that it has carried."""
        caught = planner.catch(last, tick / FPS, limb)
        if last.kind == Kind.CATCH:
            rotation = rot.multiply(self.palm(tick, last.joint[0]).rotation, last.grip_rotation)
            caught = replace(
                caught, rotation=rotation, grip_rotation=rot.multiply(rot.inverse(limb.rotation), rotation)
            )
        self.contacts.append(caught)

    def settle(self, tick: int) -> None:
        """Let the ball that is held at a tick roll into the middle of the palm."""
        hold = self.contacts[-1]
        if rot.norm(hold.grip - palm_grip(hold.joint)) > 1e-3:
            if hold.time < tick / FPS - 1e-6:
                self.grasp(hold, tick, Limb(self.take, self.frame(tick), hold.joint, hold.grip))
            self.grasp(hold, tick + SETTLING_TICKS, self.palm(tick + SETTLING_TICKS, hold.joint[0]))


@dataclass(eq=False)
class Draft:
    """It goes on from the tick `first`, at which the ball has its `hold`. The hands are keyed until the second `time`.

    By then the ball is in the hand of a `side`, after these `touches`.
    """

    sheet: Sheet
    first: int
    hold: Contact | None = None
    touches: list[Bounce | Transfer] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.time = self.first / FPS
        self.side = self.hold.joint[0] if self.hold else "r"

    def anew(self) -> "Draft":
        """A draft from the same start, with nothing keyed."""
        return Draft(self.sheet.cut(self.first / FPS), self.first, self.hold)

    @property
    def is_gathered(self) -> bool:
        left, right = (poses.ball_of(self.sheet.arms[side].value) for side in SIDES)
        return bool(rot.norm(left - right) < SHARED_METRES)

    @property
    def gather_seconds(self) -> float:
        """How long it takes to have the ball still in both hands."""
        return GATHER_SECONDS / 2 if self.is_gathered else GATHER_SECONDS

    def pose_arms(self, time: float, arm: Array, slope: Array | None = None) -> None:
        """Key both arms alike."""
        for side in SIDES:
            self.sheet.arms[side].key(time, poses.sided(arm, side), 0.0 if slope is None else poses.sided(slope, side))
        self.time = time

    def gather(self, side: str, seconds: float | None = None) -> None:
        """Take the ball into both hands. It goes on with that of a side."""
        tick = tick_of(self.time + (seconds or self.gather_seconds))
        self.pose_arms(tick / FPS, poses.HOLDING)
        self.sheet.trunk.key(self.time, poses.READY)
        if side != self.side:
            self.touches.append(Transfer(tick, side))
            self.side = side

    def passage(self, last: int) -> Passage:
        """The motion up to a tick, with the ball's contacts."""
        passage = Passage(self.first, self.sheet.take(self.first - 1, last + 1), [], self.sheet)
        if self.hold is None:
            return passage
        passage.contacts.append(self.hold)
        passage.settle(self.first)
        for touch in self.touches:
            hold = passage.contacts[-1]
            if isinstance(touch, Bounce):
                passage.contacts += _bounce_contacts(passage, hold, touch)
            else:
                centre = passage.take[[passage.frame(touch.tick)]].point(hold.joint, hold.grip)[0]
                passage.grasp(
                    hold, touch.tick, limb_at(passage.take, passage.frame(touch.tick), f"{touch.side}_hand", centre)
                )
                passage.settle(min(touch.tick, last - SETTLING_TICKS))
        return passage


def _bounce_contacts(passage: Passage, hold: Contact, bounce: Bounce) -> list[Contact]:
    """The release, the bounce, which is moved off the legs, and the catch."""
    pusher = passage.palm(bounce.release, hold.joint[0])
    catcher = passage.palm(bounce.catch, bounce.side)
    flying = passage.take[passage.frame(bounce.release) : passage.frame(bounce.catch) + 1]
    shifts, _ = clear_way(BASKETBALL, flying, pusher.centre[None], np.zeros((2, 1)), catcher.centre, hands_move=False)
    aside = max(shifts[3], bounce.aside, key=lambda shift: float(rot.norm(shift)))
    seconds = (bounce.catch - bounce.release) / FPS
    return planner.dribble(BASKETBALL, hold, bounce.release / FPS, pusher, seconds, catcher, aside)
