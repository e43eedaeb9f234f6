"""A play that has been set out on, and what it was planned for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ball_character import WorldState
from ball_motion import rotations as rot
from ball_physics.balls import Contact
from ball_synthesis.skills.kicking.forecast import Forecast
from ball_synthesis.skills.kicking.plays import Play

OFF_COURSE = 0.004
"""Metres from where it was foreseen at which a ball needs a new plan."""


@dataclass(eq=False)
class Underway:
    """A `play` with the ball `number`, made for a `situation` and for the ball's plan as it was last `seen`."""

    play: Play
    number: int
    situation: tuple[Any, ...]
    seen: Sequence[Contact]
    receiver_place: complex
    is_own_idea: bool
    is_for_slow_ball: bool
    has_ball: bool = False
    has_missed: bool = False

    def is_on_course(self, world: WorldState) -> bool:
        """Whether the ball will still be where the foot is to meet it."""
        state = world.balls[self.number]
        if self.has_ball or state.contacts is self.seen:
            return not self.has_missed
        self.seen = state.contacts
        forecast = Forecast.of(state, world.me, drag=world.drag)
        action = self.play.action
        if forecast is None or forecast.free_from >= action.tick:
            return False
        return bool(rot.norm(forecast.at(action.tick).centre - action.contacts[0].centre) < OFF_COURSE)
