"""When an animator that answers each sample of a tracker also shows a pose on its tick."""

SHORTEST_STEP = 3_000_000
"""Nanoseconds between two poses that answer a tracker."""
SLOWEST_TRACKER = 200_000_000
"""Nanoseconds. A longer gap between two samples is a pause, and says nothing of the tracker's rate."""
GAP_WEIGHT = 0.2
"""The share that the newest gap has in the estimate of the next."""


class TrackerPace:
    """Ticks fill the gaps of a slow tracker, but keep out of the way of its samples. Times are nanoseconds."""

    def __init__(self, rate: float) -> None:
        self._half_tick = 0.5e9 / rate
        self._answered: int | None = None
        self._gap = 0.0

    def answers(self, now: int) -> bool:
        """Whether a sample that comes now gets a pose of its own. Of a burst, only the first does."""
        since = SLOWEST_TRACKER if self._answered is None else now - self._answered
        if 0 <= since < SHORTEST_STEP:
            return False
        if 0 < since < SLOWEST_TRACKER:
            self._gap += (since - self._gap) * (GAP_WEIGHT if self._gap else 1.0)
        self._answered = now
        return True

    def is_near_sample(self, now: int) -> bool:
        """Whether one was answered within half a tick, or is due within that. A pose made now would only delay it."""
        if self._answered is None:
            return False
        since = now - self._answered
        return 0 <= since < self._half_tick or abs(since - self._gap) < self._half_tick
