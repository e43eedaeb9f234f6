"""The one resolver of move names."""

from collections.abc import Sequence

from ball_character.skill import Skill
from ball_motion.errors import BallError, UnknownNameError

LONGEST_NAME = 100


def resolve(name: str, skills: Sequence[Skill]) -> list[tuple[Skill, str]]:
    """Each skill that knows a name, with its own spelling. Letter case, spaces and hyphens do not matter."""
    key = plain(name[:LONGEST_NAME])
    found = []
    for skill in skills:
        known = {plain(own): move for own, move in skill.aliases.items()} | {plain(m): m for m in skill.moves}
        if key in known:
            found.append((skill, known[key]))
    if not found:
        found = [(skill, spelled) for skill in skills if (spelled := skill.spell(name[:LONGEST_NAME].strip()))]
    if not found:
        others = [alias for skill in skills for alias in skill.aliases]
        raise UnknownNameError("move", name[:LONGEST_NAME], dict.fromkeys([*moves_of(skills), *others]))
    return found


def moves_of(skills: Sequence[Skill]) -> list[str]:
    return list(dict.fromkeys(move for skill in skills for move in skill.moves))


def knows(name: str, skills: Sequence[Skill]) -> bool:
    try:
        return bool(resolve(name, skills))
    except BallError:
        return False


def plain(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())
