"""What a skill is told of its body and of the world. A place on the floor is x + iy, in metres."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import Protocol, runtime_checkable

from ball_character.balls import BallState
from ball_motion import rotations as rot
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.take import Take, on_floor

FPS = 60.0
"""The world's ticks a second. Every skill is stepped at this rate, whatever the rate of the output."""
TICK = 1 / FPS


@runtime_checkable
class Signalling(Protocol):
    """A skill that tells where it is taking the body, so that other players can keep out of the way."""

    def places_ahead(self) -> Array | None:
        """The body's place at each coming tick, for as long as that is planned; or None."""


class BodyState:
    """The body as it was last shown, which is a tick before the coming step."""

    def __init__(self, recent: Callable[[], Take], skill: object = None) -> None:
        self._recent = recent
        self._skill = skill

    @property
    def places_ahead(self) -> Array | None:
        """Its place at each coming tick, as its skill plans at this very moment, if that is Signalling."""
        return self._skill.places_ahead() if isinstance(self._skill, Signalling) else None

    @property
    def recent(self) -> Take:
        """Its last two poses, a tick apart."""
        return self._recent()

    @property
    def pose(self) -> Take:
        return self.recent[1:]

    @cached_property
    def place(self) -> complex:
        """Of the pelvis."""
        return complex(on_floor(self.recent.root[1]))

    @cached_property
    def heading(self) -> float:
        """Radians from the world's x axis to where the pelvis faces."""
        return float(rot.heading(self.recent.rotations[1, 0]))

    @property
    def velocity(self) -> Array:
        """Of the pelvis, in m/s."""
        return (self.recent.root[1] - self.recent.root[0]) * FPS


@dataclass(frozen=True, eq=False)
class WorldState:
    """As one character sees it: `me` is its name, and `home` and `home_heading` are where it stood at the start.

    A character that `plays_along` has nobody to direct it, so it passes back a ball that it has received.
    `beat` is the seconds between the beats that touches fall on, or 0. With `drag`, a loose ball feels the air.
    """

    time: float
    seed: int
    balls: Sequence[BallState]
    bodies: Mapping[str, BodyState]
    me: str
    home: complex
    home_heading: float
    props: Mapping[str, StageProp] = field(default_factory=dict)
    plays_along: bool = False
    beat: float = 0.0
    drag: bool = False

    def on_beat(self, time: float) -> float:
        """The first beat at or after a second. With no beat, that second itself."""
        return ceil(time / self.beat - 1e-6) * self.beat if self.beat else time

    def balls_for_me(self, kind: str) -> list[BallState]:
        """Those of a kind that this character has, and then those that nobody has, the nearest first."""
        here = self.bodies[self.me].place if self.me in self.bodies else self.home
        usable = [state for state in self.balls if state.ball.kind == kind and state.holder in ("", self.me)]
        return sorted(usable, key=lambda state: 0.0 if state.holder else 1 + abs(state.resting_place - here))
