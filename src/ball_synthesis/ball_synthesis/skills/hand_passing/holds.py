"""Which ball is in which hand, and the plans that follow from a list of catches and throws.

A throw does not name its ball: the hand throws the newest that it has. So a catch can be added or taken away at any
time, and the throws that are already planned still hold.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ball_motion.rotations import Array
from ball_physics.balls import Contact
from ball_physics.plan import let_fly
from ball_synthesis.skills.hand_passing.passes import LOOSE_AFTER_SECONDS
from ball_synthesis.skills.hands import figure, throwing
from ball_synthesis.skills.hands.figure import HANDS
from ball_synthesis.skills.hands.hand_track import Key

MAKE_ROOM_SECONDS = (0.19, 0.05)
"""Between these times before a catch, a ball that lies on the palm rolls off it."""
ROLL_SECONDS = 0.4
"""A ball that lies behind rolls onto the palm in this time before it is thrown."""
KEPT_CONTACTS = 3
REMEMBERED = 128
FILLED_SLOTS = (figure.WRIST, figure.FINGERS, figure.ON_WRIST, figure.ON_FINGERS, figure.PALM)
"""The order in which balls that are not to be thrown next fill a hand. One behind the palm is in no flight's way."""


@dataclass(eq=False)
class Throw:
    """A pass, or else a self, which a Catch of this juggler has as its source."""

    side: int
    key: Key
    velocity: Array
    is_pass: bool


@dataclass(eq=False)
class Incoming:
    """The world's ball `number`, on a `flight` toward this juggler. One that hops in has its plan `before` that."""

    number: int
    flight: Contact
    before: tuple[Contact, ...] = ()


@dataclass(eq=False)
class Catch:
    side: int
    key: Key
    source: Throw | Incoming


Event = Throw | Catch


# The same events are played through many times, so their contacts are remembered.
_caught = lru_cache(REMEMBERED)(throwing.caught)
_let_fly = lru_cache(REMEMBERED)(let_fly)


@lru_cache(REMEMBERED)
def _released(held: Contact, side: int, key: Key, velocity: tuple[float, ...]) -> Contact:
    return throwing.released(held, side, key, np.array(velocity))


def free_slot(taken: Collection[int]) -> int:
    """For a ball that leaves the palm to another."""
    return next((slot for slot in FILLED_SLOTS if slot not in taken), figure.ON_FINGERS)


class Holds:
    """`stacks` are the numbers of the balls in the left and the right hand, the newest last. `plans` are by number."""

    def __init__(self, held: Mapping[int, Contact]) -> None:
        self.plans = {number: [contact] for number, contact in held.items()}
        self.stacks: list[list[int]] = []
        for side, hand in enumerate(HANDS):
            slots = {number: figure.slot_of(side, own.grip) for number, own in held.items() if own.joint == hand}
            self.stacks.append(sorted(slots, key=lambda number: FILLED_SLOTS.index(slots[number])))
        self._in_air: dict[Throw, int] = {}

    @property
    def ball_count(self) -> int:
        """With the selfs that are in the air."""
        return sum(map(len, self.stacks)) + len(self._in_air)

    def after(self, events: Iterable[Event]) -> "Holds":
        """A copy, to which these have happened too."""
        later = Holds({})
        later.plans = dict(self.plans)
        later.stacks = [list(stack) for stack in self.stacks]
        later._in_air = dict(self._in_air)
        for event in events:
            later.apply(event)
        return later

    def apply(self, event: Event) -> bool:
        """Events must come in the order of their times. False if there is no ball for it, so that it is only mimed."""
        return self._throw(event) if isinstance(event, Throw) else self._catch(event)

    def forget_before(self, time: float) -> None:
        """Passed balls are no longer this juggler's, and old contacts are of no more use."""
        held = {*self.stacks[0], *self.stacks[1], *self._in_air.values()}
        self.plans = {
            number: plan[-KEPT_CONTACTS:]
            for number, plan in self.plans.items()
            if number in held or plan[-1].time > time
        }

    def _throw(self, throw: Throw) -> bool:
        if not self.stacks[throw.side]:
            return False
        number = self.stacks[throw.side].pop()
        held = self.plans[number][-1]
        if figure.slot_of(throw.side, held.grip) != figure.PALM:
            self._add(number, replace(held, time=max(held.time + 1e-3, throw.key.time - ROLL_SECONDS)))
        release = _released(held, throw.side, throw.key, tuple(throw.velocity))
        self._add(number, release)
        if throw.is_pass:
            self._add(number, _let_fly(release, release.time + LOOSE_AFTER_SECONDS))
        else:
            self._in_air[throw] = number
        return True

    def _catch(self, catch: Catch) -> bool:
        if isinstance(catch.source, Incoming):
            number = catch.source.number
            self.plans[number] = [*catch.source.before, catch.source.flight]
        elif catch.source in self._in_air:
            number = self._in_air.pop(catch.source)
        else:
            return False
        self._make_room(catch.side, catch.key.time)
        self._add(number, _caught(self.plans[number][-1], catch.side, catch.key))
        self.stacks[catch.side].append(number)
        return True

    def _make_room(self, side: int, time: float) -> None:
        slots = [figure.slot_of(side, self.plans[number][-1].grip) for number in self.stacks[side]]
        if figure.PALM not in slots:
            return
        number = self.stacks[side][slots.index(figure.PALM)]
        held = self.plans[number][-1]
        starts, ends = (time - seconds for seconds in MAKE_ROOM_SECONDS)
        self._add(number, replace(held, time=max(starts, held.time + 1e-3)))
        self._add(number, replace(held, time=max(ends, held.time + 2e-3), grip=figure.grip(side, free_slot(slots))))

    def _add(self, number: int, contact: Contact) -> None:
        self.plans[number] = [*self.plans[number], contact]  # A new list, since copies share the old one.
