"""What scene files and show files both lay out: named players and props, each at a place on the floor."""

import re
from collections.abc import Collection
from math import isfinite, radians
from typing import Any

from ball_motion.errors import BallError, UnknownNameError
from ball_motion.performance import FLOOR
from ball_motion.props import KINDS, StageProp
from ball_motion.skeleton import INDEX

FURTHEST = 1000.0
"""Metres from the origin within which things are placed."""
MOST_PLAYERS = 22
MOST_PROPS = 200
PROP_KEYS = ("kind", "at", "facing")
_NAME = re.compile("[A-Za-z][A-Za-z0-9_]{0,39}")


def check_name(name: str, what: str, taken: Collection[str], where: object) -> None:
    """A player's name becomes a ROS namespace and a prefix of columns, and a prop's stands where a joint's does."""
    if not _NAME.fullmatch(name):
        raise BallError(
            f"{where}: {name[:50]!r} cannot name a {what}; "
            "use up to 40 letters from a to z, digits and underscores, with a letter first"
        )
    if name.lower() in (*INDEX, FLOOR):
        raise BallError(f"{where}: {name} is the name of a joint or of the floor; give the {what} another")
    if name.lower() in map(str.lower, taken):
        raise BallError(f"{where}: the name {name} is taken by another player or prop; give the {what} another")


def check_count(count: int, most: int, what: str, where: object) -> None:
    if count > most:
        raise BallError(f"{where}: there are {count} {what}, and the limit is {most}; leave some out")


def place_from(numbers: Any, what: str) -> complex:
    """x + iy from a pair of numbers. `what` opens the message of its BallError."""
    try:
        x, y = map(float, numbers if isinstance(numbers, list | tuple) else ())
    except (TypeError, ValueError, OverflowError):
        x = y = float("nan")
    if not abs(complex(x, y)) <= FURTHEST:
        raise BallError(f"{what} is not usable; give x and y in metres, within {FURTHEST:.0f} of the origin")
    return complex(x, y)


def heading_from(degrees: Any, what: str) -> float:
    """Radians."""
    try:
        if isfinite(float(degrees)):
            return radians(float(degrees))
    except (TypeError, ValueError, OverflowError):
        pass
    raise BallError(f"{what} is not usable; give a number of degrees")


def prop_from(name: str, own: dict[str, Any], where: object) -> StageProp:
    """From its PROP_KEYS. One that is named `goal`, `hoop` or `cone` need not say its kind."""
    kind = str(own.get("kind", name)).lower()
    if kind not in KINDS and "kind" not in own:
        raise BallError(f"{where}: the prop {name} has no kind; add `kind:` with one of: {', '.join(KINDS)}")
    if kind not in KINDS:
        raise UnknownNameError("kind of prop", kind[:50], KINDS, where=where)
    if "at" not in own:
        raise BallError(f"{where}: the prop {name} has no place; add one in metres, as `at: [10, 0]`")
    place = place_from(own["at"], f"{where}: {name}'s at")
    return StageProp(name, kind, place, heading_from(own.get("facing", 0), f"{where}: {name}'s facing"))
