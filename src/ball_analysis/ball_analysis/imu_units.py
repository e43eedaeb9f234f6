"""Tells a stream of accelerations in g from one in m/s^2. Many IMU drivers publish g, against REP-145."""

from collections.abc import Sequence
from math import hypot

from ball_motion.mass import GRAVITY

IN_G_WARNING = "imu/data_raw seems to be in g, and is read so; have its driver publish m/s^2, as REP-145 asks"

WINDOW_SECONDS = 1.0
"""Over this long, a hand's own accelerations nearly cancel, and gravity is left."""
LEAST_MEAN_IN_G = 0.7
"""A window in g has a mean vector at least this long. One with its gravity taken out has not."""
MOST_SIZE_IN_G = 2.5
"""A window in g has readings of at most this mean size, even while the device is swung."""
SIZES_THAT_STAY_G = (0.3, 6.0)
"""No hand keeps a device outside these g for a whole window, so another sensor has taken over."""


class AccelerationUnit:
    """Give it each sample in turn. `is_g` is true once a whole window has shown the stream to be in g.

    Until a stream's first window is full, the samples so far decide, so that what it returns does not jump.
    """

    def __init__(self) -> None:
        self.is_g = False
        self._is_known = False
        self._latest = 0.0
        self._began = 0.0
        self._count = 0
        self._sum = (0.0, 0.0, 0.0)
        self._sum_of_sizes = 0.0

    def in_si(self, time: float, acceleration: Sequence[float]) -> tuple[float, float, float]:
        """Return a finite reading in m/s^2. `time` is in seconds, on any clock."""
        is_new_stream = abs(time - self._latest) > WINDOW_SECONDS
        self._latest = time
        if is_new_stream:
            self._start_window(time)
            self._is_known = self.is_g = False
        x, y, z = acceleration
        self._count += 1
        self._sum = (self._sum[0] + x, self._sum[1] + y, self._sum[2] + z)
        self._sum_of_sizes += hypot(x, y, z)
        if time - self._began >= WINDOW_SECONDS:
            self.is_g = self._window_is_in_g()
            self._is_known = True
            self._start_window(time)
        is_g = self.is_g if self._is_known else self._window_is_in_g()
        scale = GRAVITY if is_g else 1.0
        return x * scale, y * scale, z * scale

    def _start_window(self, time: float) -> None:
        self._began = time
        self._count = 0
        self._sum = (0.0, 0.0, 0.0)
        self._sum_of_sizes = 0.0

    def _window_is_in_g(self) -> bool:
        size = self._sum_of_sizes / self._count
        if self.is_g:
            return SIZES_THAT_STAY_G[0] < size < SIZES_THAT_STAY_G[1]
        return size < MOST_SIZE_IN_G and hypot(*self._sum) / self._count > LEAST_MEAN_IN_G
