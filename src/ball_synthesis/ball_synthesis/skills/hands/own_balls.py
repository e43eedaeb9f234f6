"""The world's juggling balls, as a juggler who stands at the origin sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ball_character.balls import BallState
from ball_character.placement import Placement
from ball_character.state import WorldState
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX
from ball_physics.balls import Contact, Kind
from ball_synthesis.skills.hands.figure import BALL, HANDS


def as_it_is(state: BallState, world: WorldState) -> Contact:
    """A ball at the last tick: a CATCH if one of the character's hands has it, and otherwise a SERVE."""
    if state.carrier not in HANDS:
        return Contact(Kind.SERVE, state.time, "", state.centre, state.rotation, state.velocity, state.spin)
    hand_rotation = world.bodies[world.me].pose.rotations[0, INDEX[state.carrier]]
    grip_rotation = rot.multiply(rot.inverse(hand_rotation), state.rotation)
    return replace(state.let_go(), kind=Kind.CATCH, normal=rot.UP, grip_rotation=grip_rotation)


class OwnBalls:
    """The juggler counts its balls by an index from 0, those that it has first. `world` must be kept up to date."""

    def __init__(self, world: WorldState, placement: Placement) -> None:
        self.world = world
        self._placement = placement
        self._numbers = [state.number for state in world.balls_for_me(BALL.kind)]

    def __len__(self) -> int:
        return len(self._numbers)

    def index_of(self, number: int) -> int:
        """Of one of the world's balls, which from now on is counted among the juggler's."""
        if number not in self._numbers:
            self._numbers.append(number)
        return self._numbers.index(number)

    def find(self, index: int) -> Contact:
        """A ball `as_it_is`, in the juggler's frame."""
        return self._placement.inverse.contact(as_it_is(self.world.balls[self._numbers[index]], self.world))

    def is_loose(self, index: int) -> bool:
        return not self.world.balls[self._numbers[index]].holder

    def to_world(self, plans: Mapping[int, Sequence[Contact]]) -> dict[int, list[Contact]]:
        """Plans by index, as plans by the world's ball number. An index that is new adds a ball to the world."""
        added = max(plans, default=-1) + 1 - len(self._numbers)
        self._numbers += range(len(self.world.balls), len(self.world.balls) + added)
        if self._placement == Placement():
            return {self._numbers[index]: list(plan) for index, plan in plans.items()}
        return {self._numbers[index]: list(map(self._placement.contact, plan)) for index, plan in plans.items()}
