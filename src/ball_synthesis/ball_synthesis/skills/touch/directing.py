"""How the scene `touch` is played offline."""

from collections.abc import Callable

from ball_character import Input, World
from ball_character.state import TICK
from ball_motion.fingers import Finger
from ball_synthesis.skills.touch.skill import Touching, placed_finger


def by_fingers(world: World, fingers_at: Callable[[float], list[Finger]]) -> Callable[[World], list[Input]]:
    """`fingers_at` gives those that are down at a second, on a body at the origin. They follow it elsewhere."""
    skills = next(iter(world.characters.values())).skills
    touching = next(skill for skill in skills if isinstance(skill, Touching))

    def director(world: World) -> list[Input]:
        time = world.time + TICK
        fingers = [placed_finger(finger, touching.placement) for finger in fingers_at(time)]
        return [Input("touches", fingers, time=time)]

    return director
