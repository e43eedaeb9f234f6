"""How the scene `puppet` is played offline."""

from collections.abc import Callable, Sequence

from ball_character import Request, World
from ball_character.names import resolve
from ball_synthesis.skills.puppet.poses import HANG
from ball_synthesis.skills.puppet.skill import Puppetry


def over_equal_times(
    world: World, moves: Sequence[str], seconds: float, power: float
) -> Callable[[World], list[Request]]:
    """The moves in turn, over equal times. With none, it plays the user's first take, or else every move."""
    skills = next(iter(world.characters.values())).skills
    puppetry = next(skill for skill in skills if isinstance(skill, Puppetry))
    names = [resolve(move, skills)[0][1] for move in moves]
    if not names and puppetry.first_move == HANG:
        names = list(puppetry.moves)
    requests = [Request(name, power, time=seconds * index / len(names)) for index, name in enumerate(names)]
    return lambda world: requests if world.time < 0 else []
