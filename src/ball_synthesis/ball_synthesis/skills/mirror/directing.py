"""How the scene `mirror` is played offline."""

from collections.abc import Callable, Iterable

from ball_character import Input, World
from ball_motion.tracked_body import TrackedBody


def by_person(samples: Iterable[tuple[float, TrackedBody]]) -> Callable[[World], list[Input]]:
    """A director that gives the world a sensor's samples, each with its second. None is seen before its time."""
    inputs = [Input("tracked_body", body, time=seconds) for seconds, body in samples]
    return lambda world: inputs if world.time < 0 else []
