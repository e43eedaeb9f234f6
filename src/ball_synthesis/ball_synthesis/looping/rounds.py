"""Playing a world until it comes round, and keeping that round as a loop."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ball_character import Status, World, run
from ball_character.cues import contact_time
from ball_character.events import Event
from ball_character.show import LONGEST_SECONDS
from ball_character.show_director import ShowDirector
from ball_character.state import FPS, TICK
from ball_motion.errors import BallError
from ball_motion.performance import FLOOR, Performance
from ball_motion.take import on_floor
from ball_physics.balls import Ball, Contact
from ball_synthesis.looping.loop_closure import clash_of, closed
from ball_synthesis.looping.seams import MOST_RETIMING, Bounds, Seam, seams_in
from ball_synthesis.looping.ways import FETCH, able_to_go_home, other_ways
from ball_synthesis.performing import Director

SEARCH_SECONDS = 40.0
"""Play goes on for this much longer than the loop, to find two moments that are alike."""
STANDING_SECONDS = 6.0
"""Or only this long, once everyone stands."""
LONGEST_LOOP = 600.0
"""Seconds."""
GOOD_COST = 2.0
"""A seam that costs less is taken without trying another way to come round."""
MOST_SEAMS_TRIED = 8
UNSEEN_CLASH = 0.012
CLASH_COST = 500.0
"""For each metre, beyond the unseen ones, by which a ball is taken into a body."""
LEAD_SECONDS = 3 * TICK
"""A loop starts at least this long before the first contact that it must hold."""
PUSH_SECONDS = 1.0
"""A loop holds at least this much after a push."""
FAR_METRES = 0.5
SAME_PLACE = 2.0
"""Metres within which a step of a later round is played where it was in the first."""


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
    held = range(len(director.steps) if isinstance(director, ShowDirector) else 0)
    first = best = _record(world, director, held, seconds, events, 2 * LONGEST_SECONDS)
    if isinstance(director, ShowDirector):
        longest = 3 * (max(first.bounds.last, seconds or 0) + SEARCH_SECONDS)  # A later round may never end.
        with able_to_go_home(world):
            for way in other_ways(director, first.bounds, world):
                if _cost_of(best) < GOOD_COST:
                    break
                best = min(best, _record(world, way.director, way.held, seconds, events, longest), key=_cost_of)
    if best.seam is None:
        raise BallError(f"the play cannot loop, since {_why_not(first)}, or leave --loop out")
    return _closed(best, best.seam, fps)


def _cost_of(recording: _Recording) -> float:
    return recording.seam.cost if recording.seam else np.inf


def _record(
    world: World, director: Director | None, held: range, seconds: float | None, events: Sequence[Event], longest: float
) -> _Recording:
    """A play of at most the `longest` seconds. The loop must hold the steps whose indices are `held`."""
    show = director if isinstance(director, ShowDirector) else ShowDirector(())
    counts = []
    least = max([(seconds or 0) * (1 + MOST_RETIMING), *(event.time for event in events)])
    steps_end = 0.0
    last_played = 0.0

    def direct(world: World) -> Iterable[Event] | None:
        nonlocal steps_end, last_played
        counts.append(len(world.warnings))
        asked = (director(world) or ()) if director else ()
        if show.finished_steps < held.stop:
            steps_end = world.time
        if not (_all_stand(world) and show.is_over):
            last_played = world.time
        end = min(max(least, steps_end) + SEARCH_SECONDS, max(least, last_played) + STANDING_SECONDS)
        return None if world.time > end else asked

    played = next(iter(run(world, events, longest, FPS, director=direct).values()))
    plans = [(ball.ball, [*(ball.history or ()), *ball.contacts]) for ball in world.balls]
    needed = [(event.time - LEAD_SECONDS, event.time + PUSH_SECONDS) for event in events]
    needed += _spans_of(show, held, world)
    bounds = Bounds(
        seconds,
        first=max(min(start for start, _ in needed), 0.0) if needed else None,
        last=max((end for _, end in needed), default=0.0),
        beat=world.beat,
        keeps_seconds=bool(events) or any(step.at is not None for step in show.steps[: held.stop]),
    )
    is_whole = show.finished_steps >= held.stop and (held.start == 0 or _is_like_first_round(show, held, played))
    seam = _best_seam(played, plans, bounds) if is_whole else None
    return _Recording(played, plans, list(world.warnings), counts, bounds, seam)


def _is_like_first_round(show: ShowDirector, held: range, played: Performance) -> bool:
    """Whether each step ends where it did then. Keep-ups that are played inside the goal are another show."""
    takes = {played.player: played.take, **played.others}
    places = {}
    for turn in show.turns:
        if turn.index < held.stop and turn.outcome and turn.job.request.name != FETCH:
            if turn.outcome.status != Status.PLAYED:
                return False
            take = takes[turn.player.name]
            places[turn.index] = on_floor(take.root[min(round(turn.outcome.time * FPS), len(take) - 1)])
    return all(abs(places[index] - places[index - held.start]) < SAME_PLACE for index in held if index in places)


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


def _spans_of(director: ShowDirector, held: range, world: World) -> Iterator[tuple[float, float]]:
    """The seconds that the moves of the held steps need. A ball that stays in play need not be fetched in the loop."""
    for turn in director.turns:
        if turn.index not in held or turn.outcome is None or turn.outcome.status != Status.PLAYED:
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
    end = min(round(recording.bounds.last * FPS), len(played.take) - 1)
    for number, ball in enumerate(played.balls):
        metres = abs(on_floor(ball.centres[end:] - ball.centres[start]))
        is_left_lying = ball.contacts[-1] == FLOOR and metres[-1] > FAR_METRES
        if is_left_lying or metres.min() > FAR_METRES:
            advice = "end with the ball where it was at the first step"
            return f"ball {number} ends {metres[-1]:.1f} m from where it began, and nobody brings it back; {advice}"
    for name, take in {played.player: played.take, **played.others}.items():
        metres = abs(on_floor(take.root[end:] - take.root[start]))
        if metres.min() > FAR_METRES:
            return f"{name} ends {metres[-1]:.1f} m from where it began; end with a walk back to there"
    return "it never comes back to a moment that is like its start; end with the move that it begins with"
