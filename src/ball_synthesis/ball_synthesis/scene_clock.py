"""A live scene's time, against the clock of its node."""

LONGEST_STEP = 2.0
"""Seconds. A longer gap between two poses is a stall, such as a laptop's sleep, and the scene's time skips it."""
FOREIGN_CLOCK = 2 * 10**9
"""A stamp this many nanoseconds from now is from another clock, and is read as now."""


class SceneClock:
    """`time` is in seconds after `origin`, which is in nanoseconds. A pause or a stall moves the origin on."""

    def __init__(self, step: float) -> None:
        self.origin = 0
        self.time = 0.0
        self.is_paused = False
        self.has_begun = False
        self._step = step

    def begin(self, now: int) -> None:
        self.origin = now
        self.time = 0.0
        self.has_begun = True

    def has_gone_back(self, now: int) -> bool:
        return (now - self.origin) / 1e9 < self.time - 1e-6

    def advance(self, now: int) -> bool:
        """Bring `time` up to now. Gives whether the origin has moved."""
        time = (now - self.origin) / 1e9
        if not self.is_paused and time <= self.time + LONGEST_STEP:
            self.time = max(time, self.time)
            return False
        if not self.is_paused:
            self.time += self._step
        self.origin = now - round(self.time * 1e9)
        return True

    def time_of(self, stamp: int, now: int) -> float:
        """The scene's second for a message's stamp, where 0 means now."""
        if not self.has_begun:
            return 0.0
        if not stamp or abs(stamp - now) >= FOREIGN_CLOCK:
            stamp = now
        present = (now - self.origin) / 1e9
        if self.is_paused or not self.time - 1e-6 <= present <= self.time + LONGEST_STEP:
            return self.time + (stamp - now) / 1e9
        return (stamp - self.origin) / 1e9
