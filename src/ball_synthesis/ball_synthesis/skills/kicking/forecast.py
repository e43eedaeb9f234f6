"""Where a ball is going to be, by its plan, if nobody else plays it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ball_character.balls import BallState
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.performance import FLOOR
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_physics import air
from ball_physics.balls import FOOTBALL, Contact, Kind
from ball_physics.plan import BallMotion, follow

_NOBODY = Take(Skeleton.standard(), np.zeros((1, 3)), np.tile(rot.IDENTITY, (1, 1, 1)), FPS)
"""A free ball needs no pose to be followed."""


@dataclass(frozen=True, eq=False)
class Forecast:
    """`contacts` go on until the ball only rolls. A player can have it from the tick `free_from`."""

    contacts: Sequence[Contact]
    free_from: int = 0

    @classmethod
    def of(cls, state: BallState, me: str, *, drag: bool) -> "Forecast | None":
        """None while another player has the ball and has not yet planned to let it go."""
        if not state.holder:
            return cls(state.contacts)
        if state.holder == me:  # Whatever this player had planned is open again.
            past = [contact for contact in state.contacts if contact.time <= state.time + 1e-9] or state.contacts[:1]
            return cls(air.to_rest(FOOTBALL, [state.let_go()] if state.carrier else past, drag=False))
        last = state.contacts[-1]
        if last.kind != Kind.SERVE:
            return None
        return cls(air.to_rest(FOOTBALL, state.contacts, drag=drag), round(last.time * FPS))

    @classmethod
    def seen(cls, state: BallState, me: str) -> "Forecast":
        """Good enough to watch a ball by, whoever has it."""
        here = Contact(Kind.BOUNCE, 0.0, FLOOR, state.centre)
        return cls.of(state, me, drag=False) or cls([here])

    def motion(self, first: int, frames: int) -> BallMotion:
        """From a tick on."""
        return follow(FOOTBALL, self._free_contacts, (first + np.arange(frames)) / FPS, _NOBODY)

    def centres(self, first: int, frames: int) -> Array:
        return self.motion(first, frames).track.centres

    def at(self, tick: int) -> Contact:
        """The ball's state, as a serve."""
        motion = self.motion(tick, 1)
        state = motion.track.centres[0], motion.track.rotations[0], motion.velocities[0], motion.spins[0]
        return Contact(Kind.SERVE, tick / FPS, "", *state)

    def before(self, tick: int) -> list[Contact]:
        return [contact for contact in self.contacts if contact.time * FPS < tick - 1e-6]

    def then(self, contacts: Sequence[Contact], *, drag: bool) -> "Forecast":
        """The same until the first of some further contacts, and by those from there."""
        kept = self.before(round(contacts[0].time * FPS))
        return replace(self, contacts=air.to_rest(FOOTBALL, [*kept, *contacts], drag=drag))

    @cached_property
    def _free_contacts(self) -> Sequence[Contact]:
        """Those after the last catch."""
        catches = [index for index, contact in enumerate(self.contacts) if contact.kind == Kind.CATCH]
        return self.contacts[catches[-1] + 1 :] if catches else self.contacts
