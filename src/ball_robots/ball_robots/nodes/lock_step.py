"""What holds the simulator back: the wall's clock, and the nodes that must keep up with it."""

import time
from collections import deque

CONTROLLER_HEARTBEAT = "controller/heartbeat"
TRACKER_HEARTBEAT = "ball_tracker/heartbeat"
"""On simulated time, a node says on its topic, by a std_msgs/Header, the stamp of each input that it has dealt with."""
SIMULATOR_RESETS = "simulator/resets"
"""The simulator says there, by a std_msgs/Header, when it has started again."""
LONGEST_ARREARS = 0.05
"""Seconds of lost time that are made up for. Without that, each hiccup of the machine would slow the scene."""
MOST_UNANSWERED = 100


class Pace:
    """Keeps simulated time from running ahead of the wall's."""

    def __init__(self, tick: float) -> None:
        self._tick = tick
        self._due = time.monotonic() + tick  # A tick is taken once the wall has reached its end.

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def count_tick(self) -> None:
        self._due = max(self._due + self._tick, time.monotonic() - LONGEST_ARREARS)


class Follower:
    """A node that must answer each input within `lead` nanoseconds of simulated time.

    It is waited for from its first answer on, until it `is_alive` no more.
    """

    def __init__(self, name: str, lead: int) -> None:
        self.name = name
        self.is_alive = False
        self._lead = lead
        self._unanswered: deque[tuple[int, int]] = deque(maxlen=MOST_UNANSWERED)

    def expect(self, stamp: int, now: int) -> None:
        """Note that an input with this stamp has just been sent."""
        self._unanswered.append((stamp, now + self._lead))

    def hear(self, stamp: int) -> None:
        """Take an answer. It stands for all earlier ones too, so one that is lost does no harm."""
        while self._unanswered and self._unanswered[0][0] <= stamp:
            self._unanswered.popleft()
            self.is_alive = True

    def is_awaited(self, now: int) -> bool:
        if not (self.is_alive and self._unanswered):
            return False
        _, deadline = self._unanswered[0]
        return now >= deadline
