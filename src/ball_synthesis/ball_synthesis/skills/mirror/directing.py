"""How the scene `mirror` is played offline."""

from collections.abc import Callable, Iterable

from ball_character import Input, World
from ball_character.state import TICK
from ball_motion.tracked_body import TrackedBody


def by_person(samples: Iterable[tuple[float, TrackedBody]]) -> Callable[[World], list[Input]]:
    """A director that hands over each sample once its second has come, as a sensor would."""
    coming = iter(samples)
    waiting = next(coming, None)

    def director(world: World) -> list[Input]:
        nonlocal waiting
        due = []
        while waiting and waiting[0] <= world.time + TICK + 1e-9:
            due.append(Input("tracked_body", waiting[1], time=waiting[0]))
            waiting = next(coming, None)
        return due

    return director
