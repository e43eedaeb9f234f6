"""What happens to a world from outside, and how each request ends.

An event takes effect at its `time`, in seconds of the scene, whenever it arrives. `who` names a character, and is by
default the first.
"""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from ball_motion.rotations import Array


@dataclass(frozen=True, eq=False)
class Request:
    """For the move `name`, or else for the first of the `alternatives` that the character knows.

    A request with `data`, such as a path's points, belongs to a stream: it replaces the one before it, and goes on
    after a push. `target` names whom or what the move is aimed at. `at` is a cue: the second at which the move's
    contact is to land. One that `is_urgent` goes to the head of the queue, as a call to receive a pass does.
    One with `not_before` is played from a stand, and its skill is not entered before that second.
    """

    name: str
    power: float = 1.0
    target: str = ""
    data: Any = None
    alternatives: tuple[str, ...] = ()
    at: float | None = field(default=None, kw_only=True)
    not_before: float = field(default=0.0, kw_only=True)
    is_urgent: bool = field(default=False, kw_only=True)
    time: float = field(default=0.0, kw_only=True)
    who: str = field(default="", kw_only=True)


@dataclass(frozen=True, eq=False)
class Cancel:
    """Take back one request, or with none, all that have not ended."""

    request: Request | None = None
    time: float = field(default=0.0, kw_only=True)
    who: str = field(default="", kw_only=True)


@dataclass(frozen=True, eq=False)
class Push:
    """An `impulse` (3,) in N s on a joint. It is in the world's axes, or, if `relative`, in those of the heading."""

    joint: str
    impulse: Array
    relative: bool = False
    time: float = field(default=0.0, kw_only=True)
    who: str = field(default="", kw_only=True)


@dataclass(frozen=True, eq=False)
class Input:
    """A sample of a sensor, on one of the topics that a skill lists in its `inputs`."""

    topic: str
    value: Any
    time: float = field(default=0.0, kw_only=True)
    who: str = field(default="", kw_only=True)


Event = Request | Cancel | Push | Input


class Status(str, Enum):
    PLAYED = "played"
    REFUSED = "refused"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Outcome:
    """Every request gets exactly one. `reason` says why it was not played.

    `landed` is the second of the move's contact, where its skill has told that.
    """

    request: Request
    status: Status
    time: float
    reason: str = ""
    landed: float | None = None
