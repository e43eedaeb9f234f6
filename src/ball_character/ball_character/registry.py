"""Skills, scenes, sensors and nodes by name. Ours come through the same entry points as anyone's."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from ball_motion.errors import BallError, UnknownNameError


@cache
def _entry_points(kind: str) -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=f"ball.{kind}s")}


def names(kind: str) -> list[str]:
    """Of all that is installed of a kind, such as `skill`."""
    return sorted(_entry_points(kind))


def load(kind: str, name: str, *, where: object = None) -> Any:
    """What the entry point of that name in the group `ball.KINDs` refers to. `where` is the file that asks for it."""
    if name not in _entry_points(kind):
        raise UnknownNameError(kind, name, names(kind), where=where)
    point = _entry_points(kind)[name]
    try:
        return point.load()
    except (ImportError, AttributeError) as error:
        raise BallError(f"the {kind} {name} ({point.value}) cannot be loaded: {error}; install it again") from None
