"""What the mirror's sports share: calling the ball into play, letting it drop, and the count."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ball_character.balls import BallState
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, Skeleton
from ball_motion.take import Take
from ball_physics.balls import Ball, Contact, Kind
from ball_synthesis.skills.hands.settings import Tally
from ball_synthesis.skills.mirror import loose_ball

SAME_TOUCH_SECONDS = 0.12
"""A touch that a new plan has moved by less than this is not counted again."""


@dataclass(frozen=True, eq=False)
class Moment:
    """One step of the scene. Steps come about 60 times a second, but not evenly.

    `pose` is the person's, a one-frame take in the world, and must not be edited. `planted` (2,) says how firmly the
    left and right foot stand. `assist` runs from 0, which forgives least, to 1.
    The `ball` is as it was at the last step.
    """

    time: float
    pose: Take
    planted: Array
    is_seen: bool
    assist: float
    ball: BallState


class BallPlay(ABC):
    """A sport that a person mimes. It sees no future pose, and never bends a flight.

    A subclass writes `_play`, in which it calls `_call_ball`, `_replan` and `_let_drop`. Each strike or release by a
    joint is counted when its time comes. After a push or a reset the sport is made anew, with the ball loose.
    """

    ball: ClassVar[Ball]

    def __init__(self, skeleton: Skeleton, tally: Tally | None = None) -> None:
        self.skeleton = skeleton
        self.tally = tally or Tally()
        self.plan: list[Contact] = []
        """The contacts as they were last planned. It is empty while the ball is loose."""
        self._new_plan: list[Contact] | None = None
        self._counted_until = -1.0

    @property
    def is_in_play(self) -> bool:
        return bool(self.plan)

    def step(self, moment: Moment) -> tuple[Take, list[Contact] | None]:
        """The pose to show, and the ball's plan if that has changed."""
        self._new_plan = None
        self._count_touches(moment.time)
        pose = self._play(moment)
        self._count_touches(moment.time)
        return pose, self._new_plan

    def prepare(self) -> None:  # noqa: B027
        """Work that the next step would otherwise do. A live scene calls it once a pose has gone out."""

    @abstractmethod
    def _play(self, moment: Moment) -> Take:
        """The person's pose, with whatever a limb must add to meet the ball."""

    def _replan(self, contacts: Sequence[Contact]) -> None:
        """The world keeps the ball's past. It takes these from the last one whose time has come, or else the first.

        After the last of them, the ball flies and bounces freely, but through the body until it is let drop.
        """
        self.plan = self._new_plan = list(contacts)

    def _call_ball(self, moment: Moment, centre: Array, arrival: float, flight_seconds: float) -> Contact | None:
        """Have the loose ball hop from the floor, so that it flies through `centre` at the second `arrival`.

        The flight is as near to `flight_seconds` as can be. Gives the hop, which now ends the plan, and may lie in the
        future. Gives None if the ball cannot be there in time: ask again for a later stroke, and it will be nearer.
        """
        call = loose_ball.Call(moment.time, moment.pose, centre, arrival, flight_seconds)
        hops = loose_ball.hops_to(moment.ball, call)
        if hops:
            self._replan(hops)
            return hops[-1]
        self._new_plan = loose_ball.leap_nearer(moment.ball, call) or self._new_plan
        return None

    def _let_drop(self, moment: Moment) -> None:
        """Leave the ball to free physics, as it is moving now."""
        if self.is_in_play:
            self._new_plan = [loose_ball.let_go(moment.ball, moment.time)]
            self.plan = []
            if self.tally.run:
                self.tally.count_drop()

    def _count_touches(self, time: float) -> None:
        for contact in self.plan:
            is_touch = contact.kind in (Kind.STRIKE, Kind.RELEASE) and contact.joint in INDEX
            if is_touch and self._counted_until < contact.time <= time:
                self._counted_until = contact.time + SAME_TOUCH_SECONDS
                self.tally.throws += 1
                self.tally.count_catch()
