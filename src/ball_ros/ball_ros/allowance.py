"""A limit on how often something may happen, as a token bucket."""

from dataclasses import dataclass
from math import inf


@dataclass(frozen=True)
class Limit:
    """So many messages a second in the long run, and so many `at_once` after a quiet while."""

    a_second: int
    at_once: int


PUSHES = Limit(a_second=60, at_once=20)
"""One for each tick of a world. A push goes on costing work for as long as it lasts, which is up to a second."""


class Allowance:
    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self._left = 0.0
        self._counted_at = -inf

    def spend(self, now: float) -> bool:
        """Give whether one more is within the limit, and count it if so. `now` is in seconds on a steady clock."""
        earned = (now - self._counted_at) * self._limit.a_second
        self._counted_at = now
        self._left = min(self._left + earned, self._limit.at_once)
        if self._left < 1:
            return False
        self._left -= 1
        return True
