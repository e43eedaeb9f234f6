"""The moves that wait their turn. Times are nanoseconds."""

from bisect import insort

from ball_motion.errors import BallError
from ball_synthesis.skills.clips.sequencer import Request

LONGEST_QUEUE = 32


class RequestQueue:
    """Ordered by when each request takes effect, not by when it arrived, so that a replay chooses the same."""

    def __init__(self) -> None:
        self._waiting: list[tuple[int, Request]] = []

    def add(self, request: Request, effective: int) -> None:
        if len(self._waiting) >= LONGEST_QUEUE:
            raise BallError(f"{LONGEST_QUEUE} moves are waiting already")
        insort(self._waiting, (effective, request), key=lambda entry: entry[0])

    def due(self, time: int) -> list[Request]:
        return [request for effective, request in self._waiting if effective <= time]

    def remove(self, answered: Request | None) -> None:
        self._waiting = [entry for entry in self._waiting if entry[1] is not answered]

    def clear(self) -> None:
        self._waiting.clear()

    def names(self, *, without: Request | None = None) -> list[str]:
        return [request.name for _, request in self._waiting if request is not without]
