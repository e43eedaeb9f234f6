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
    Of the request's name and its alternatives, the first counts that a skill with its ball knows.
    """

    def can_play(skill: Skill) -> bool:
        return skill.ball is None or _has_its_kind(skill, world) or (skill.adds_balls and skill is before)

    def fitness(skill: Skill) -> tuple[bool, ...]:
        goes_on = skill is before or (skill.takes_over and before is not None and skill.ball == before.ball)
        is_free = skill.ball is None or bool(world.balls_for_me(skill.ball.kind))
        return skill.suits(request, world), can_play(skill), goes_on, is_free, skill is before

    known = []
    for name in (request.name, *request.alternatives):
        try:
            known.append(max(resolve(name, skills), key=lambda pair: fitness(pair[0])))
        except UnknownNameError as error:
            unknown = error
    if not known:
        raise unknown
    return next((pair for pair in known if can_play(pair[0]) or pair[0].adds_balls), known[0])


def opening_skill(skills: Sequence[Skill], world: WorldState) -> Skill | None:
    """The first, unless its kind of ball is missing and a later one's is there."""
    if not skills or skills[0].ball is None or skills[0].adds_balls:
        return next(iter(skills), None)
    return next((skill for skill in skills if _has_its_kind(skill, world)), skills[0])


def _has_its_kind(skill: Skill, world: WorldState) -> bool:
    return skill.ball is not None and any(state.ball.kind == skill.ball.kind for state in world.balls)
