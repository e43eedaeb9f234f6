"""How far a real robot is from where it was told to be. Times are in seconds."""

from collections import deque

import numpy as np

from ball_motion.rotations import Array

TRACKING_DELAY = 0.1
"""Seconds by which a sound robot may trail its command, with the network's delay both ways."""
STANDSTILL_SECONDS, STANDSTILL_ANGLE = 0.08, 0.005
"""A joint stands still if it has moved by less than so many radians in so many seconds."""
USUAL_LAG_LIMIT = 0.03
"""Radians. A blocked joint that is commanded at 0.4 rad/s passes it 0.075 s after STANDSTILL_SECONDS."""
LAG_LIMITS = (0.001, 10.0)


class LagWatch:
    """A joint's lag is its distance from the nearest angle that it has lately been asked to take.

    The plain distance from the present command would not do. A sound joint at 3 rad/s is further from that than a
    slow one that has been blocked for 0.2 s. But a command that swings to and fro keeps passing a blocked joint, so
    one that stands still is held to the command that was due when its standstill began.
    """

    def __init__(self) -> None:
        self._commands: deque[tuple[float, Array]] = deque()
        self._measurements: deque[tuple[float, Array]] = deque()

    def note(self, due: float, points: Array) -> None:
        """Note the points (n, joints) of a trajectory, of which the first is to be reached at the time `due`."""
        self._commands.append((due, points))

    def lags(self, time: float, measured: Array) -> Array:
        """Return each joint's lag, for a measurement that came at a time. Times must not go back."""
        self._measurements.append((time, measured))
        _forget_before(self._measurements, time - STANDSTILL_SECONDS)
        _forget_before(self._commands, time - TRACKING_DELAY)

        asked = np.vstack([points for _, points in self._commands])
        from_nearest = abs(measured - measured.clip(asked.min(axis=0), asked.max(axis=0)))
        overdue = [points[0] for due, points in self._commands if due <= time - STANDSTILL_SECONDS]
        first_measured_at, _ = self._measurements[0]
        if not overdue or first_measured_at > time - STANDSTILL_SECONDS:
            return from_nearest
        stands_still = np.ptp([angles for _, angles in self._measurements], axis=0) < STANDSTILL_ANGLE
        return np.where(stands_still, abs(measured - overdue[-1]), from_nearest)


def _forget_before(history: deque[tuple[float, Array]], time: float) -> None:
    """The last entry before that time is kept, since it still held then."""
    while len(history) > 1 and history[1][0] <= time:
        history.popleft()
