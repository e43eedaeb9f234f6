"""An animation curve: keys with slopes, joined by cubics. Times are seconds of the scene."""

from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike

from ball_motion import curves
from ball_motion.rotations import Array

SHORTEST_SPAN = 0.01
"""Seconds. A key that would come sooner than this after the last one is put off until then."""
COASTING_SECONDS = 0.2
"""A curve that is told to hold while it moves takes this long to stop."""


class Curve:
    """Keys are only added at the end. It holds still before its first key and after its last."""

    def __init__(self, time: float, value: ArrayLike, slope: ArrayLike = 0.0) -> None:
        self._times: list[float] = []
        self._values: list[Array] = []
        self._slopes: list[Array] = []
        self._append(time, value, slope)

    @property
    def end(self) -> float:
        return self._times[-1]

    @property
    def value(self) -> Array:
        """Of the last key."""
        return self._values[-1]

    @property
    def slope(self) -> Array:
        """Of the last key, per second."""
        return self._slopes[-1]

    def key(self, time: float, value: ArrayLike, slope: ArrayLike = 0.0) -> None:
        self._append(max(time, self.end + SHORTEST_SPAN), value, slope)

    def hold(self, until: float) -> None:
        """Stay as it is until a second. A moving curve first coasts to rest, if there is time for that."""
        if self.slope.any():
            if until < self.end + COASTING_SECONDS:
                return
            self.key(self.end + COASTING_SECONDS, self.value + self.slope * COASTING_SECONDS / 3)
        if until >= self.end + SHORTEST_SPAN:
            self.key(until, self.value)

    def at(self, times: Array) -> Array:
        """The values (times, dimensions) at rising times."""
        first = max(bisect_left(self._times, times[0]) - 1, 0)
        span = slice(first, bisect_left(self._times, times[-1]) + 2)
        if len(self._times[span]) == 1:
            return np.tile(self.value, (len(times), 1))
        key_times, values, slopes = (np.array(column[span]) for column in (self._times, self._values, self._slopes))
        return curves.hermite(key_times, values, slopes, times)

    def state(self, time: float) -> tuple[Array, Array]:
        """The value and the slope at a second."""
        step = 1e-5
        before, value = self.at(np.array([time - step, time]))
        slope = self.slope if abs(time - self.end) < step else (value - before) / step
        return value, np.where(abs(slope) > 1e-3, slope, 0.0)

    def cut(self, time: float, *, since: float) -> "Curve":
        """A copy that is the same from the second `since` to `time`, and ends there."""
        value, slope = self.state(time)
        first = max(bisect_left(self._times, since) - 1, 0)
        kept = slice(first, bisect_left(self._times, time - 1e-6))
        copy = Curve(time, value, slope)
        copy._times[:0] = self._times[kept]
        copy._values[:0] = self._values[kept]
        copy._slopes[:0] = self._slopes[kept]
        return copy

    def _append(self, time: float, value: ArrayLike, slope: ArrayLike) -> None:
        values = np.array(value, dtype=float, ndmin=1)
        self._times.append(time)
        self._values.append(values)
        self._slopes.append(np.zeros_like(values) + slope)
