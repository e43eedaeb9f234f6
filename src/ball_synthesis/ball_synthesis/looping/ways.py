"""Ways to play a show's steps so that the play comes round, if it does not by itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ball_character import BodyState, Entry, Inputs, Intent, Request, Skill, World, WorldState
from ball_character.show import Step
from ball_character.show_director import ShowDirector, Timing
from ball_synthesis.looping.seams import Bounds

FETCH = "fetch"
GO_HOME = "go_home"
LEAD_IN_SECONDS = (8.0, 17.0, 26.0, 35.0)
"""Idle play before the steps gives more moments at which a loop can start."""
NOTICE_SECONDS = 2.0
"""A move that is to land on a second is asked for this long before."""


@dataclass(frozen=True)
class Way:
    """The loop must hold those of the director's steps whose indices are `held`."""

    director: ShowDirector
    held: range


def other_ways(director: ShowDirector, bounds: Bounds, world: World) -> Iterator[Way]:
    """The likeliest first. `director` has just played the steps by themselves, within the `bounds`."""
    steps = director.steps
    timing = director.timing
    count = len(steps)
    held = range(count)

    # The steps begin again, so that the play meets its own first move.
    again = [replace(step, at=None) for step in steps if step.moves != (FETCH,)]
    if again and bounds.first is not None and bounds.seconds:
        due = bounds.first + bounds.seconds
        wait = due - NOTICE_SECONDS - bounds.last
        delays = {**timing.delays, count: wait} if wait > 0 else timing.delays
        if due > bounds.last:
            yield Way(
                ShowDirector([*steps, replace(again[0], at=due), *again[1:]], replace(timing, delays=delays)), held
            )
    if again:
        yield Way(ShowDirector([*steps, *again], timing), held)

    home = [Step((GO_HOME,), "the way back", name) for name in world.characters]
    yield Way(ShowDirector([*steps, *home], replace(timing, starts={**timing.starts, count: bounds.last})), held)

    if not again or bounds.keeps_seconds:
        return
    if any(turn.follows_with_ball for turn in director.turns[:2]):
        first_after_fetch = 1 if steps[0].moves == (FETCH,) else 0
        for seconds in LEAD_IN_SECONDS:
            yield Way(ShowDirector(steps, Timing(delays={first_after_fetch: seconds})), held)
    # The second round starts as the first has ended, and so it may also end as it has started.
    yield Way(ShowDirector([*steps] * 3), range(count, 2 * count))


class _GoingHome(Skill):
    """It needs the body where that began the scene, and does nothing more."""

    moves = (GO_HOME,)

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        return Entry(world.home, world.home_heading)

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        self._pose = body.pose

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        return Intent(self._pose, done=True)


@contextmanager
def able_to_go_home(world: World) -> Iterator[None]:
    """For that long, every player knows the move GO_HOME."""
    own_skills = {character: character.skills for character in world.characters.values()}
    for character, skills in own_skills.items():
        character.skills = [*skills, _GoingHome()]
    try:
        yield
    finally:
        for character, skills in own_skills.items():
            character.skills = skills
