"""Finds which axes of a gyroscope are reversed, by comparing its turns with those of gravity.

While a device is calm, its accelerometer shows which way is up. From one calm moment to the next, that direction
changes as du/dt = -w x u. Each of the eight choices of signs predicts where it ends, and the best one is believed.
A turn about the vertical does not move it, so an axis is only checked once it has been turned about while level.
"""

from collections import deque
from itertools import product

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array

CALM_SAMPLES = 20  # A device is calm if, over so many samples,
CALM_SPREAD = 0.12 * GRAVITY  # its acceleration varies by no more m/s^2 than this,
CALM_ERROR = 0.12 * GRAVITY  # and is this near to gravity's size. An uncalibrated zero can be that far off.
LEAST_TILT = np.radians(20)
"""A smaller change of the up direction could be the hand's own acceleration, and is not counted."""
LONGEST_SECONDS = 3.0
"""After longer than this, the gyroscope's drift spoils a prediction."""
MEMORY = 0.9
"""The share of the earlier misses that is kept at each tilt, so that a wrong verdict does not last."""
MARGIN = 0.6
"""Radians squared, by which the other sign must miss less. One tilt of 25 degrees the wrong way gives 0.7."""

_CHOICES = np.array(list(product((1.0, -1.0), repeat=3)))


class GyroscopeSigns:
    """Give it each sample, at about 100 Hz. `signs` (3,) are the factors, 1 or -1, that make the rates right-handed."""

    def __init__(self) -> None:
        self.signs = np.ones(3)
        self._recent: deque[Array] = deque(maxlen=CALM_SAMPLES)
        self._misses = np.zeros(len(_CHOICES))
        self._up = rot.UP  # At the calm moment from which the predictions start.
        self._predictions = np.tile(self._up, (len(_CHOICES), 1))
        self._began = -np.inf
        self._time = 0.0

    def observe(self, time: float, acceleration: Array, rate: Array) -> None:
        """Take a sample in seconds, m/s^2 and rad/s. `rate` has the device's own signs."""
        step = time - self._time
        self._time = time
        self._recent.append(acceleration)
        is_predicting = step >= 0 and time - self._began < LONGEST_SECONDS
        if is_predicting:
            self._predictions = rot.unrotate(rot.from_rotvec(_CHOICES * rate * step), self._predictions)
        else:
            self._began = -np.inf
        if not self._is_calm():
            return
        up = rot.unit(acceleration)
        has_tilted = is_predicting and up @ self._up < np.cos(LEAST_TILT)
        if has_tilted:
            self._judge(up)
        # Starting anew halfway leaves time for a tilt that begins just then.
        if has_tilted or time - self._began > LONGEST_SECONDS / 2:
            self._up = up
            self._predictions = np.tile(up, (len(_CHOICES), 1))
            self._began = time

    def _is_calm(self) -> bool:
        if len(self._recent) < CALM_SAMPLES or abs(rot.norm(self._recent[-1]) - GRAVITY) > CALM_ERROR:
            return False
        return bool(np.ptp(np.array(self._recent), axis=0).max() < CALM_SPREAD)

    def _judge(self, up: Array) -> None:
        self._misses = MEMORY * self._misses + rot.norm(self._predictions - up) ** 2
        for axis in range(3):
            is_as_now = _CHOICES[:, axis] == self.signs[axis]
            if self._misses[~is_as_now].min() + MARGIN < self._misses[is_as_now].min():
                self.signs[axis] *= -1
