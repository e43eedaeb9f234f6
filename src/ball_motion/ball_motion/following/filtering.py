"""A Kalman filter that takes the jitter out of many signals at once, and predicts them so that they do not lag.

Each signal moves at a rate that white noise pushes about. While its samples fall on all sides of the prediction, that
push is taken to be slight, and the signal is smoothed hard. Once they fall to one side, it is followed at once.
"""

from math import exp

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

CALM_AGILITY = 0.02
"""units^2/s^3: the density of the push on a signal that does as predicted."""
SURPRISE_AGILITY = 800.0
"""1/s^3. The density grows by this times the fourth power of the mean surprise, over the noise's variance."""
SURPRISE_SECONDS = 0.06
"""The surprise is averaged over this long: about two of a camera's samples."""
TOP_AGILITY = 200.0
"""A greater density would follow no more closely."""
TOP_SPEED = 12.0
"""units/s. A sample that is further from the prediction than this allows is a glitch, and is drawn in."""
NOISE_SECONDS = 1.0
"""The sensor's noise is averaged over this long."""
FORGOTTEN_SECONDS = 0.25
"""A signal that was not measured for this long is unseen, and starts afresh when it is measured again."""
_MEDIAN_OF_UNIT_NOISE = 0.6745


class Filter:
    """`values` and `rates` are (signals, parts). `rate_seconds` (signals,) is how long each one's rate tends to last.

    The sensor's `noise` (parts,) is learnt for each part, since a camera's depth is noisier than the rest. It is never
    under `least_noise`, and each signal has `spreads` (signals,) times as much of it.
    """

    def __init__(self, start: Array, *, rate_seconds: Array, least_noise: float, spreads: Array | float = 1.0) -> None:
        self.values = start.copy()
        self.rates = np.zeros_like(start)
        self.noise = np.full(start.shape[1], least_noise)
        self._rate_seconds = rate_seconds[:, None]
        self._least_noise = least_noise
        self._spreads = np.reshape(spreads, (-1, 1))
        self._value_variance = np.zeros_like(start)
        self._covariance = np.zeros_like(start)
        self._rate_variance = np.zeros_like(start)
        self._mean_surprise = np.zeros_like(start)
        self._measured_at = np.full(len(start), -np.inf)
        self._time = -np.inf
        self._recent: list[tuple[float, Array, Array]] = []
        self._noise_count = 0

    def seen(self, time: float) -> Array:
        """Return which signals (signals,) were measured lately."""
        return self._measured_at > time - FORGOTTEN_SECONDS

    def predicted(self, time: float) -> Array:
        return self.values + self.rates * min(time - self._time, FORGOTTEN_SECONDS)

    def update(self, time: float, measured: Array, is_given: Array) -> None:
        """Take in finite `measured` (signals, parts), of which only the rows that `is_given` (signals,) count."""
        self._learn_noise(time, measured, is_given)
        dt = min(time - self._time, FORGOTTEN_SECONDS)
        self._time = time
        noise_variance = (self._spreads * self.noise) ** 2
        given = is_given[:, None]

        self.values += self.rates * dt
        furthest = TOP_SPEED * max(dt, 1 / 60)
        surprise = np.minimum(np.maximum(measured - self.values, -furthest), furthest) * given
        self._mean_surprise += (surprise - self._mean_surprise) * (1 - exp(-dt / SURPRISE_SECONDS))
        squares = self._mean_surprise**2
        # Each part is weighed against its own noise, so that a noisy depth does not loosen the others.
        unrest = rot.dot(self._mean_surprise, self._mean_surprise) * rot.dot(squares, 1 / noise_variance)
        self._grow_doubt(dt, np.minimum(CALM_AGILITY + SURPRISE_AGILITY * unrest, TOP_AGILITY)[:, None])

        weight = given / (self._value_variance + noise_variance)
        value_gain = self._value_variance * weight
        rate_gain = self._covariance * weight
        self.values += value_gain * surprise
        self.rates += rate_gain * surprise
        self._rate_variance -= rate_gain * self._covariance
        self._covariance -= value_gain * self._covariance
        self._value_variance -= value_gain * self._value_variance

        is_new = is_given & ~self.seen(time)
        if is_new.any():
            self.values[is_new] = measured[is_new]
            self._value_variance[is_new] = 1
            for state in (self.rates, self._mean_surprise, self._covariance, self._rate_variance):
                state[is_new] = 0
        self._measured_at[is_given] = time

    def _grow_doubt(self, dt: float, agility: Array) -> None:
        kept = np.exp(-dt / self._rate_seconds)
        pushed = agility * dt
        carried = self._rate_variance * dt
        self.rates *= kept
        self._value_variance += (2 * self._covariance + carried + pushed * (dt / 3)) * dt
        self._covariance = kept * (self._covariance + carried) + pushed * (dt / 2)
        self._rate_variance = kept * kept * self._rate_variance + pushed

    def _learn_noise(self, time: float, measured: Array, is_given: Array) -> None:
        """Most signals are nearly straight over three samples, so the median of how far they bend tells the noise."""
        self._recent = [*self._recent[-2:], (time, measured / self._spreads, is_given)]
        if len(self._recent) < 3:
            return
        (first_time, first, had_first), (middle_time, middle, had_middle), (_, last, _) = self._recent
        share = (middle_time - first_time) / (time - first_time)
        bends = abs(first + share * (last - first) - middle)[is_given & had_first & had_middle]
        if len(bends) == 0 or time - first_time > 2 * FORGOTTEN_SECONDS:
            return
        bends.sort(axis=0)
        usual_bend = _MEDIAN_OF_UNIT_NOISE * (1 + share**2 + (1 - share) ** 2) ** 0.5
        noise = np.maximum(bends[len(bends) // 2] / usual_bend, self._least_noise)
        self._noise_count += 1
        self.noise += (noise - self.noise) * max(1 / self._noise_count, (time - middle_time) / NOISE_SECONDS)
