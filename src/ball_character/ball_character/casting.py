"""Which of a character's skills gets a request, where several know its name."""

from collections.abc import Sequence

from ball_character.events import Request
from ball_character.names import resolve
from ball_character.skill import Skill
from ball_character.state import WorldState
from ball_motion.errors import UnknownNameError


def skill_for(request: Request, skills: Sequence[Skill], before: Skill | None, world: WorldState) -> tuple[Skill, str]:
    """The skill, and its spelling of the name. `before` is the skill that plays just before this request.

    It is one that the request suits and that has its ball, and by choice one that goes on with the same kind of ball.
    A ball that another player has counts too, since it may have been passed by the time that the request is played.
    """
    for name in (request.name, *request.alternatives):
        try:
            found = resolve(name, skills)
            break
        except UnknownNameError as error:
            unknown = error
    else:
        raise unknown

    def fitness(skill: Skill) -> tuple[bool, ...]:
        kind = skill.ball.kind if skill.ball else None
        is_in_scene = kind is None or any(state.ball.kind == kind for state in world.balls)
        can_play = is_in_scene or (skill.adds_balls and skill is before)
        goes_on = before is not None and skill.ball == before.ball and (kind is not None or skill is before)
        is_free = kind is None or bool(world.balls_for_me(kind))
        return skill.suits(request, world), can_play, goes_on, is_free, skill is before

    return max(found, key=lambda pair: fitness(pair[0]))
