"""Rehearsing a show, to find what is wrong with it, and the timing by which its cues are met.

The world is deterministic, so what a rehearsal finds holds for the performance. A skill that keeps cues lands its own
moves. For any other, the step is held back, the move before is stretched, or the player stands for a moment.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, inf

from ball_character.events import Event, Status
from ball_character.show import LONGEST_SECONDS, Step
from ball_character.show_director import CUE_TOLERANCE, ShowDirector, Timing, Turn
from ball_character.state import TICK
from ball_character.world import World
from ball_motion.errors import BallError

PATIENCE_SECONDS = 60.0
"""A move that has not ended this long after the one before it, its cue and its path, never will."""
SLOWEST_PACE = 0.25
"""m/s along a path."""
STEPS_TO_RETIME = 4
"""A cue is met by changing the timing of at most this many steps, up to its own."""
TRIES_PER_CHANGE = 4
TRIES_FOR_ADVICE = 8
STOPPING_SECONDS = 3.0
"""Any skill comes to a stand within this."""

_Change = Callable[[Timing, float], Timing]
"""Gives a timing by which a contact comes about so many seconds later."""


@dataclass(frozen=True)
class _Attempt:
    """With a `timing`, the cued contact comes at the second `landed`, after these `turns`."""

    timing: Timing
    landed: float
    turns: Sequence[Turn]


def rehearse(steps: Sequence[Step], world: World, events: Sequence[Event] = ()) -> Timing:
    """The timing that meets every cue. BallError names a step that cannot be played, or not on its cue."""
    timing = Timing()
    retimed: list[int] = []
    while missed := _first_missed_cue(steps, timing, world, events):
        index, landed = missed
        search = _Search(steps, index, timing, world, events)
        found = search.timing_for(steps[index].at or 0.0) if index not in retimed else None
        if found is None:
            raise BallError(search.explanation(landed))
        timing = found
        retimed.append(index)
    return timing


def contact_time(turn: Turn, world: World) -> float:
    """The second of an ended move's contact: as its skill tells, or its last touch of a ball, or else its end."""
    assert turn.outcome is not None
    if turn.outcome.landed is not None:
        return turn.outcome.landed
    if turn.job.skill.ball is None or turn.job.request.data is not None:
        return turn.outcome.time
    contacts = [contact for ball in world.balls for contact in (*(ball.history or ()), *ball.contacts)]
    touches = [contact.time for contact in contacts if contact.who == turn.player.name]
    during = [time for time in touches if (turn.begun or 0.0) <= time <= turn.outcome.time + TICK]
    return max(during, default=turn.outcome.time)


def _ended_turns(director: ShowDirector, world: World, events: Sequence[Event]) -> Iterator[Turn]:
    """Play the show from its start, and give each move as it ends."""
    world.reset()
    world.send(events)
    count = 0
    last_ended = 0.0
    while True:
        world.send(director(world))
        while count < len(director.turns) and (outcome := director.turns[count].outcome):
            turn = director.turns[count]
            if outcome.status == Status.REFUSED:
                where = director.steps[turn.index].where
                raise BallError(f"{where}: {outcome.request.name} cannot be played, since {outcome.reason}")
            yield turn
            count += 1
            last_ended = outcome.time
        if director.is_over:
            return
        if director.open_turns:
            _check_patience(director.open_turns[0], director.steps[director.open_turns[0].index], last_ended, world)
        world.tick()


def _check_patience(turn: Turn, step: Step, last_ended: float, world: World) -> None:
    if world.time > LONGEST_SECONDS + PATIENCE_SECONDS:
        raise BallError(f"{step.where}: the show goes on past the limit of {LONGEST_SECONDS:g} s; cut it into parts")
    waited = world.time - max(turn.asked, last_ended, turn.job.request.at or 0.0)
    if waited < PATIENCE_SECONDS:
        return
    places = [turn.player.home, *step.path] if step.path else [turn.player.home, *_places_of_balls(world)]
    metres = sum(abs(end - start) for start, end in zip(places, places[1:]))
    if waited < PATIENCE_SECONDS + metres / SLOWEST_PACE:
        return
    name = turn.job.asked.name
    others = [ball.holder for ball in world.balls if ball.holder not in ("", turn.player.name)]
    if others:
        cause = f"{turn.player.name} waits for the ball that {others[0]} has; let {others[0]} pass it first"
        raise BallError(f"{step.where}: {name} is never played, since {cause}")
    raise BallError(f"{step.where}: {name} has not ended after {waited:.0f} s; take it out, or give another move")


def _places_of_balls(world: World) -> list[complex]:
    return [complex(*ball.contacts[-1].centre[:2]) for ball in world.balls if ball.contacts]


def _first_missed_cue(
    steps: Sequence[Step], timing: Timing, world: World, events: Sequence[Event]
) -> tuple[int, float] | None:
    """The index of its step, and the second at which its contact came."""
    index = -1
    for turn in _ended_turns(ShowDirector(steps, timing), world, events):
        cue = steps[turn.index].at if turn.index > index else None
        index = turn.index
        if cue is not None and abs((landed := contact_time(turn, world)) - cue) > CUE_TOLERANCE:
            return index, landed
    return None


class _Search:
    """For the cue of the step with an `index`, while the `timing` of the earlier cues stays as it is."""

    def __init__(
        self, steps: Sequence[Step], index: int, timing: Timing, world: World, events: Sequence[Event]
    ) -> None:
        self._steps = steps
        self._index = index
        self._timing = timing
        self._world = world
        self._events = events
        self._soonest_late = inf
        """The soonest contact that has come after the cue that was last searched for."""

    def timing_for(self, cue: float) -> Timing | None:
        """Each change takes the contact as near to the cue as it can from below, and leaves the rest to the next."""
        self._soonest_late = inf
        start = self._attempt(self._timing, cue)
        best = start
        earlier_cues = [index for index, step in enumerate(self._steps[: self._index]) if step.at is not None]
        first = max(self._index - STEPS_TO_RETIME, *earlier_cues, -1) + 1
        for index in range(self._index, first - 1, -1):
            best = self._closest(partial(_held_back, index), best, cue)
            best = self._closest(self._stretch_before(index, best), best, cue)
            best = self._closest(self._stand_before(best), best, cue)
        if best.landed < cue - CUE_TOLERANCE:  # The stand may have come too late, since it takes time to stop.
            best = self._closest(partial(_held_back, self._index), start, cue, short_by=STOPPING_SECONDS)
            best = self._closest(self._stand_before(best), best, cue)
        return best.timing if abs(best.landed - cue) <= CUE_TOLERANCE else None

    def explanation(self, landed: float) -> str:
        """Why the cue is not met, with a second that has been tried and is."""
        step = self._steps[self._index]
        assert step.at is not None
        opening = f"{step.where}: {step.moves[0]} cannot land at {step.at:g} s"
        # A skill that hurries for a cue may fumble, and so be later than with none.
        if (unhurried := self._attempt(self._timing, None).landed) > step.at:
            self._soonest_late = min(self._soonest_late, unhurried)
        cue = step.at
        for _ in range(TRIES_FOR_ADVICE):
            if self._soonest_late == inf:
                break
            cue = ceil(max(self._soonest_late, cue + TICK) * 100 - 1e-6) / 100
            if self.timing_for(cue) is not None:
                earliest = "the earliest time that it can" if landed > step.at else "the earliest time after that"
                return f"{opening}; {earliest} is {cue:g} s, so give `at: {cue:g}`"
        return f"{opening}, since it comes at {landed:.2f} s and cannot be moved; take `at` out of this step"

    def _attempt(self, timing: Timing, cue: float | None) -> _Attempt:
        steps = list(self._steps)
        steps[self._index] = replace(steps[self._index], at=cue)
        director = ShowDirector(steps, timing)
        turn = next(turn for turn in _ended_turns(director, self._world, self._events) if turn.index == self._index)
        landed = contact_time(turn, self._world)
        if cue is not None and landed > cue + CUE_TOLERANCE:
            self._soonest_late = min(self._soonest_late, landed)
        return _Attempt(timing, landed, director.turns)

    def _stretch_before(self, index: int, attempt: _Attempt) -> _Change | None:
        """The last move of the step before lands later, if its skill keeps cues."""
        before = [turn for turn in attempt.turns if turn.index == index - 1]
        if not before or self._steps[index - 1].seconds is not None or before[-1].job.request.at is not None:
            return None
        landed = before[-1].outcome.landed if before[-1].outcome else None
        if landed is None or not before[-1].job.skill.keeps_cues:
            return None
        return lambda timing, seconds: replace(timing, endings={**timing.endings, index - 1: landed + seconds})

    def _stand_before(self, attempt: _Attempt) -> _Change | None:
        """The player stands, and then sets out on the cued step. A ball would fall meanwhile, so not with one."""
        turn = next(turn for turn in attempt.turns if turn.index == self._index)
        if turn.follows_with_ball and turn.job.skill.ball is not None:
            return None
        begun = turn.begun or 0.0
        return lambda timing, seconds: replace(timing, starts={**timing.starts, self._index: begun + seconds})

    def _closest(self, change: _Change | None, start: _Attempt, cue: float, *, short_by: float = 0.0) -> _Attempt:
        """The latest attempt that is not too late. A contact may move in jumps, as from one stride to the next."""
        aim = cue - short_by
        if change is None or start.landed >= aim - CUE_TOLERANCE:
            return start
        best = start
        too_little = 0.0
        too_much = inf
        seconds = aim - start.landed
        for _ in range(TRIES_PER_CHANGE):
            try:
                attempt = self._attempt(change(start.timing, seconds), cue)
            except BallError:  # With this timing an earlier step fails, as when a ball has rolled out of reach.
                break
            if abs(attempt.landed - aim) <= CUE_TOLERANCE:
                return attempt
            if attempt.landed > aim:
                too_much = seconds
            else:
                too_little = seconds
                best = max(best, attempt, key=lambda each: each.landed)
            if too_much - too_little < TICK:
                break
            seconds += aim - attempt.landed
            if not too_little < seconds < too_much:
                seconds = (too_little + too_much) / 2
        return best


def _held_back(index: int, timing: Timing, seconds: float) -> Timing:
    """A step is asked for later, and the player plays on meanwhile."""
    return replace(timing, delays={**timing.delays, index: seconds})
