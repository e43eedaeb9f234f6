"""Playing a list of moves offline."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ball_character import Character, Request, Status, World, run
from ball_character.events import Event
from ball_character.names import resolve
from ball_motion.errors import BallError
from ball_motion.performance import Performance
from ball_synthesis.skills.basketball.skill import Basketball
from ball_synthesis.skills.clips.library import Library
from ball_synthesis.skills.football.skill import Football

Director = Callable[[World], Iterable[Event] | None]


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
