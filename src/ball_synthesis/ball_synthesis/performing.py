"""Playing a list of moves, or a show, offline."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ball_character import Character, Request, Status, World, run
from ball_character.events import Event
from ball_character.names import resolve
from ball_character.show import LONGEST_SECONDS
from ball_character.show_director import ShowDirector
from ball_motion.errors import BallError
from ball_motion.performance import Performance
from ball_synthesis.skills.basketball.skill import Basketball
from ball_synthesis.skills.clips.library import Library
from ball_synthesis.skills.football.skill import Football

Director = Callable[[World], Iterable[Event] | None]

CLOSING_SECONDS = 1.2
"""A show's output goes on for this long after its last move, and after a goal."""
LONGEST_CLOSING_SECONDS = 5.0
"""It waits this long at most for a ball to come to rest, or to be received."""


def perform(
    library: Library,
    seconds: float,
    *,
    moves: Sequence[str] = (),
    seed: int = 0,
    fps: float = 60.0,
    height: float | None = None,
    power: float = 1.0,
) -> Performance:
    """Play `moves` in order, at a `power`, and then idle, for so many seconds.

    `height` is how far a juggled ball rises, in metres; by default 0.4. The take's `warnings` say what was asked for
    and not met.
    """
    from ball_synthesis.skills.locomotion.footwork import Footwork

    if not (seconds > 0 and fps > 0 and seed >= 0 and (height is None or height > 0)):
        raise BallError("seconds, fps and height must be above 0, and the seed 0 or more")
    kind = Football if library.sport == Football.sport else Basketball
    skill = kind({"height": height} if height and kind is Football else {}, library=library)
    player = Character("player", [skill], travel=Footwork({}, library.skeleton))
    return perform_in(World([player], [(library.ball, None)], seed=seed), seconds, fps, moves=moves, power=power)


def perform_in(
    world: World,
    seconds: float,
    fps: float,
    *,
    moves: Sequence[str] = (),
    power: float = 1.0,
    events: Sequence[Event] = (),
    director: Director | None = None,
) -> Performance:
    """The first character's performance. Without a `director` to ask for the `moves`, all are asked for at the start.

    Its take's `warnings` name those that were refused, and those for which there was no time.
    """
    player = next(iter(world.characters.values()))
    for move in moves:
        resolve(move, player.skills)
    requests = [] if director else [Request(move.strip(), power) for move in moves]
    player.longest_queue = max(player.longest_queue, len(requests))
    performance = run(world, [*requests, *events], seconds, fps, director=director)[player.name]

    warnings = list(performance.take.warnings)
    for outcome in world.outcomes:
        is_lost = outcome.status == Status.CANCELLED and outcome.request in requests
        if is_lost or outcome.status == Status.REFUSED:
            warnings.append(f"{outcome.request.name} was not played, since {outcome.reason}")
    ended = {outcome.request for outcome in world.outcomes}
    if unplayed := [request.name for request in requests if request not in ended]:
        warnings.append(f"{seconds:g} s leave no time for {', '.join(unplayed)}; give more seconds")
    return replace(performance, take=replace(performance.take, warnings=tuple(warnings)))


def perform_show(
    world: World, show: ShowDirector, seconds: float | None, fps: float, *, events: Sequence[Event] = ()
) -> Performance:
    """The first character's performance. With no `seconds`, it lasts as long as the show and its ball's flight."""
    director = show if seconds else _UntilClosed(show)
    performance = next(iter(run(world, events, seconds or 2 * LONGEST_SECONDS, fps, director=director).values()))
    warnings = list(performance.take.warnings)
    for outcome in world.outcomes:
        if outcome.request.is_urgent and outcome.status == Status.REFUSED:
            warnings.append(f"{outcome.request.who} has not received a pass, since {outcome.reason}")
    if not show.is_over:
        step = show.steps[show.finished_steps]
        warnings.append(f"{step.where}: {seconds:g} s leave no time for the show from here on; leave --seconds out")
    return replace(performance, take=replace(performance.take, warnings=tuple(warnings)))


class _UntilClosed:
    """A show's director that ends the run once the last ball has arrived."""

    def __init__(self, show: ShowDirector) -> None:
        self._show = show
        self._over_at = 0.0

    def __call__(self, world: World) -> Iterable[Event] | None:
        events = self._show(world)
        if not self._show.is_over:
            self._over_at = world.time
        since = world.time - self._over_at
        is_closed = since > LONGEST_CLOSING_SECONDS or (since > CLOSING_SECONDS and self._has_ball_arrived(world))
        return None if is_closed else events

    def _has_ball_arrived(self, world: World) -> bool:
        if world.score.scorer and world.score.time > self._over_at - CLOSING_SECONDS:
            return world.time > world.score.time + CLOSING_SECONDS
        if any(character.agenda.taken or character.agenda.waiting for character in world.characters.values()):
            return False
        balls = world.state_for(next(iter(world.characters.values())), world.time).balls
        return all(ball.holder or ball.resting_time <= world.time for ball in balls)
