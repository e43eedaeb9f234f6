"""Playing a world until it comes round: by itself, by playing its steps again, or by walking back to the start."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ball_character import BodyState, Entry, Inputs, Intent, Request, Skill, Status, World, WorldState, run
from ball_character.cues import contact_time
from ball_character.events import Event
from ball_character.show import LONGEST_SECONDS, Step
from ball_character.show_director import ShowDirector, Timing
from ball_character.state import FPS, TICK
from ball_motion.errors import BallError
from ball_motion.performance import Performance
from ball_motion.take import on_floor
from ball_physics.balls import Ball, Contact
from ball_synthesis.looping.closing import clash_of, closed
from ball_synthesis.looping.seams import MOST_RETIMING, Bounds, Seam, seams_in
from ball_synthesis.performing import Director

SEARCH_SECONDS = 40.0
"""Play goes on for this much longer than the loop, to find two moments that are alike."""
STANDING_SECONDS = 6.0
"""Or only this long, once everyone stands."""
LONGEST_LOOP = 600.0
"""Seconds."""
GOOD_COST = 2.0
"""A seam that costs less is taken without trying another way to come round."""
LEAD_IN_SECONDS = (8.0, 17.0, 26.0, 35.0)
"""Idle play before the steps gives more moments at which a loop can start."""
MOST_SEAMS_TRIED = 8
UNSEEN_CLASH = 0.012
CLASH_COST = 500.0
"""For each metre, beyond the unseen ones, by which a ball is taken into a body."""
LEAD_SECONDS = 3 * TICK
"""A loop starts at least this long before the first contact that it must hold."""
PUSH_SECONDS = 1.0
"""A loop holds at least this much after a push."""
FETCH = "fetch"
GO_HOME = "go_home"
FAR_METRES = 0.5


@dataclass(frozen=True, eq=False)
class _Recording:
    """A play, with each ball's whole plan, and how many warnings there were by each tick."""

    played: Performance
    plans: list[tuple[Ball, list[Contact]]]
    warnings: list[str]
    warning_counts: list[int]
    bounds: Bounds
    seam: Seam | None


def perform_loop(
    world: World,
    director: ShowDirector | Director | None,
    seconds: float | None,
    fps: float,
    *,
    events: Sequence[Event] = (),
) -> Performance:
    """A performance whose last frame leads into its first. BallError says why the play does not come round.

    It holds every step of a show, and all the `events`. It lasts the `seconds` if it can, and warns if not. With
    none, it is as short as it can be. Any other director must keep the play going for SEARCH_SECONDS longer.
    """
    if (seconds or 0) > LONGEST_LOOP:
        raise BallError(f"a loop lasts {LONGEST_LOOP:g} s at most; give fewer seconds, and play it more often")
    if director is None and events:  # After a push, the body can at least walk back.
        director = ShowDirector(())
    steps = director.steps if isinstance(director, ShowDirector) else ()
    first = best = _record(world, director, steps, seconds, events)
    if isinstance(director, ShowDirector):
        with _able_to_go_home(world):
            for other in _other_endings(director, first.bounds, world):
                if best.seam and best.seam.cost < GOOD_COST:
                    break
                best = min(best, _record(world, other, steps, seconds, events), key=_cost_of)
    if best.seam is None:
        raise BallError(f"the play cannot loop, since {_why_not(first)}, or leave --loop out")
    return _closed(best, best.seam, fps)


def _cost_of(recording: _Recording) -> float:
    return recording.seam.cost if recording.seam else np.inf


def _other_endings(director: ShowDirector, bounds: Bounds, world: World) -> Iterator[ShowDirector]:
    """Directors that play the same steps, and then further ones that lead back; or the same steps later."""
    steps = director.steps
    again = [replace(step, at=None) for step in steps if step.moves != (FETCH,)]
    if again and bounds.first is not None:
        if bounds.seconds and bounds.first + bounds.seconds > bounds.last:
            due = bounds.first + LEAD_SECONDS + bounds.seconds
            on_time = [replace(again[0], at=due), *again[1:]]
            wait = due - bounds.last - min(bounds.first, 1.0) - 1.0
            delays = {**director.timing.delays, len(steps): wait} if wait > 0 else director.timing.delays
            yield ShowDirector([*steps, *on_time], replace(director.timing, delays=delays))
        yield ShowDirector([*steps, *again], director.timing)
    home = [Step((GO_HOME,), "the way back", name) for name in world.characters]
    after_all = {**director.timing.starts, len(steps): bounds.last}
    yield ShowDirector([*steps, *home], replace(director.timing, starts=after_all))
    plays_idly = any(turn.follows_with_ball for turn in director.turns[:2])
    if again and plays_idly and not bounds.keeps_seconds:
        first_after_fetch = 1 if steps[0].moves == (FETCH,) else 0
        for seconds in LEAD_IN_SECONDS:
            yield ShowDirector(steps, Timing(delays={first_after_fetch: seconds}))


def _record(
    world: World, director: Director | None, steps: Sequence[Step], seconds: float | None, events: Sequence[Event]
) -> _Recording:
    """`steps` are those that the loop must hold. They are the director's first."""
    counts = []
    least = max([(seconds or 0) * (1 + MOST_RETIMING), *(event.time for event in events)])
    steps_end = 0.0
    last_played = 0.0

    def direct(world: World) -> Iterable[Event] | None:
        nonlocal steps_end, last_played
        counts.append(len(world.warnings))
        asked = (director(world) or ()) if director else ()
        if isinstance(director, ShowDirector) and director.finished_steps < len(steps):
            steps_end = world.time
        if not _all_stand(world) or (isinstance(director, ShowDirector) and not director.is_over):
            last_played = world.time
        end = min(max(least, steps_end) + SEARCH_SECONDS, max(least, last_played) + STANDING_SECONDS)
        return None if world.time > end else asked

    played = next(iter(run(world, events, 2 * LONGEST_SECONDS, FPS, director=direct).values()))
    plans = [(ball.ball, [*(ball.history or ()), *ball.contacts]) for ball in world.balls]
    needed = [(event.time - LEAD_SECONDS, event.time + PUSH_SECONDS) for event in events]
    if isinstance(director, ShowDirector):
        needed += _spans_of(director, len(steps), world)
    bounds = Bounds(
        seconds,
        first=max(min(start for start, _ in needed), 0.0) if needed else None,
        last=max((end for _, end in needed), default=0.0),
        beat=world.beat,
        keeps_seconds=bool(events) or any(step.at is not None for step in steps),
    )
    return _Recording(played, plans, list(world.warnings), counts, bounds, _best_seam(played, plans, bounds))


def _all_stand(world: World) -> bool:
    players = world.characters.values()
    return all(each.playing is each.travel and not each.agenda.waiting and not each.plays_along for each in players)


def _best_seam(played: Performance, plans: list[tuple[Ball, list[Contact]]], bounds: Bounds) -> Seam | None:
    """A seam also costs for a ball that it would take through a limb, which only shows once it is closed."""
    best = None
    for seam in islice(seams_in(played, bounds, SEARCH_SECONDS), MOST_SEAMS_TRIED):
        if best and best.cost <= seam.cost:
            break
        clash = max(clash_of(played, plans, seam) - UNSEEN_CLASH, 0)
        cost = seam.cost + clash * CLASH_COST
        if best is None or cost < best.cost:
            best = replace(seam, cost=cost)
    return best


def _spans_of(director: ShowDirector, steps: int, world: World) -> Iterator[tuple[float, float]]:
    """The seconds that the moves of its first steps need. A ball that stays in play need not be fetched in the loop."""
    for turn in director.turns:
        if turn.index >= steps or turn.outcome is None or turn.outcome.status != Status.PLAYED:
            continue
        if turn.job.request.name == FETCH and turn is director.turns[0] and turn.job.request.at is None:
            yield turn.outcome.time + SEARCH_SECONDS, turn.outcome.time
        elif turn.job.skill.ball and turn.job.request.data is None:
            yield contact_time(turn, world) - LEAD_SECONDS, turn.outcome.time
        else:
            yield turn.begun or 0.0, turn.outcome.time


def _closed(recording: _Recording, seam: Seam, fps: float) -> Performance:
    bounds = recording.bounds
    loop = closed(recording.played, recording.plans, seam, bounds, fps)
    warnings = list(dict.fromkeys(recording.warnings[: recording.warning_counts[seam.end]]))
    if bounds.seconds and abs(seam.seconds - bounds.seconds) > max(1 / fps, bounds.beat / 2):
        warnings.append(
            f"the loop lasts {seam.seconds:.2f} s, since the play does not come round in {bounds.seconds:g}"
        )
    return replace(loop, take=replace(loop.take, warnings=tuple(warnings)))


def _why_not(recording: _Recording) -> str:
    """The cause, and what to do."""
    played = recording.played
    start = min(round((recording.bounds.first or 0.0) * FPS), len(played.take) - 1)
    end = round(recording.bounds.last * FPS)
    for number, ball in enumerate(played.balls):
        metres = abs(on_floor(ball.centres[-1] - ball.centres[start]))
        if abs(on_floor(ball.centres[end:] - ball.centres[start])).min() > FAR_METRES or (
            metres > FAR_METRES and not (ball.centres[-1] - ball.centres[-2]).round(3).any()
        ):
            return (
                f"ball {number} ends {metres:.1f} m from where it began, and nobody brings it back; "
                "end with the ball where it was at the first step"
            )
    for name, take in {played.player: played.take, **played.others}.items():
        metres = abs(on_floor(take.root[end:] - take.root[start])).min()
        if metres > FAR_METRES:
            return f"{name} ends {metres:.1f} m from where it began; end with a walk back to there"
    return "it never comes back to a moment that is like its start; end with the move that it begins with"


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
def _able_to_go_home(world: World) -> Iterator[None]:
    own_skills = {character: character.skills for character in world.characters.values()}
    for character, skills in own_skills.items():
        character.skills = [*skills, _GoingHome()]
    try:
        yield
    finally:
        for character, skills in own_skills.items():
            character.skills = skills
