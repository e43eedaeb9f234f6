"""Getting a show ready to be played in a world: its names are checked, and it is rehearsed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ball_character.cues import rehearse
from ball_character.events import Event
from ball_character.names import plain, resolve
from ball_character.show import DRIBBLE, Show, Step
from ball_character.show_director import ShowDirector, can_dribble, can_walk, player_of
from ball_character.world import World
from ball_motion.errors import BallError, UnknownNameError


def direct_show(show: Show, world: World, events: Sequence[Event] = ()) -> ShowDirector:
    """The director of a show, for a world of `show.staged(scene)`, which is left at its start.

    `events` are others that will come, such as pushes. BallError gives the line of a step that cannot be played, and
    for a cue that cannot be met, the earliest time that can. A player with a step no longer `plays_along`.
    """
    world.reset()
    warnings = [warning for step in show.steps for warning in _checked(step, world)]
    directed = {player_of(step, world).name for step in show.steps}
    for name in directed:
        world.characters[name].plays_along = False
    with _in_rehearsal(world, directed):
        director = ShowDirector(show.steps, rehearse(show.steps, world, events))
    director.warnings = warnings
    return director


@contextmanager
def _in_rehearsal(world: World, directed: set[str]) -> Iterator[None]:
    """A player whom a person will direct plays along for now."""
    kept_history = world.keeps_history
    standing_in = [each for name, each in world.characters.items() if name not in directed and not each.plays_along]
    world.keeps_history = True
    for character in standing_in:
        character.plays_along = True
    try:
        yield
    finally:
        for character in standing_in:
            character.plays_along = False
        world.keeps_history = kept_history
        world.reset()


def _checked(step: Step, world: World) -> list[str]:
    """Gives what is doubtful in a step that is not wrong."""
    if step.who and step.who not in world.characters:
        raise UnknownNameError("player", step.who[:50], world.characters, where=step.where)
    player = player_of(step, world)
    targets = [name for name in (*world.characters, *world.props) if name != player.name]
    if step.to and not targets:
        raise BallError(f"{step.where}: there is no {step.to[:50]!r} to aim at; add it under `players:` or `props:`")
    if step.to and step.to not in targets:
        raise UnknownNameError(f"target for {player.name}", step.to[:50], targets, where=step.where)

    if step.path:
        gait = plain(step.moves[0])
        if not (can_dribble(player, world) or (gait != DRIBBLE and can_walk(player, gait))):
            raise BallError(
                f"{step.where}: {player.name} cannot {gait} along a path here; "
                "use the scene play, and for a dribble, a football or a basketball"
            )
        return [f"{step.where}: `to` has no effect beside a path"] if step.to else []
    try:
        found = [pair for move in step.moves for pair in resolve(move, player.skills)]
    except BallError as error:
        raise BallError(f"{step.where}: {error}") from None
    if step.to and not any(name in skill.parting_moves for skill, name in found):
        return [f"{step.where}: `to` has no effect on {step.moves[0]}, which is neither a pass nor a shot"]
    return []
