"""The turn-taking of skills whose moves go on until another is asked for, as a juggling pattern or a pose does."""

from dataclasses import dataclass, field

from ball_character.events import Request
from ball_character.skill import Inputs


@dataclass
class Turn:
    """What became of the requests in one tick. The fields are those of an Intent."""

    taken: list[Request] = field(default_factory=list)
    played: list[Request] = field(default_factory=list)
    abandoned: list[Request] = field(default_factory=list)


class Showing:
    """The request that is being shown, if any, and the second at which it began.

    A request that was already in the queue by then waits until this one has been seen. One that is made later takes
    over at once. So a list of moves shows each of them, and a person's command is never kept waiting.
    """

    def __init__(self, request: Request | None, time: float) -> None:
        self._request = request
        self._began = time

    def step(self, time: float, inputs: Inputs, *, has_been_seen: bool) -> Turn:
        turn = Turn()
        if self._request in inputs.cancelled:
            self._request = None
        if self._request and has_been_seen:
            turn.played.append(self._request)
            self._request = None
        if not inputs.requests:
            return turn

        coming = inputs.requests[0]
        if self._request:
            if coming.time <= self._began:
                return turn
            turn.abandoned.append(self._request)
        turn.taken.append(coming)
        self._request = coming
        self._began = time
        return turn

    @property
    def is_over(self) -> bool:
        return self._request is None
