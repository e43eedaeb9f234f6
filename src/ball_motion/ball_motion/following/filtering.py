"""A Kalman filter that takes the jitter out of many signals at once, and predicts them so that they do not lag."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

FIRST_SPEED_VARIANCE = 1.0
"""(units/s)^2 by which the rate of a signal that has just appeared is unknown."""
NOISE_SECONDS = 1.0
"""The sensor's noise is averaged over this long."""
FORGOTTEN_SECONDS = 0.2
"""A signal that was not measured for this long is unseen, and starts afresh when it is measured again."""
SPEED_AGILITY = 25.0
"""1/s. The process noise grows by this times the squared speed, as the One Euro filter's cutoff grows with speed."""
RATE_SECONDS = 0.4
"""A rate is expected to die away over this long, since limbs swing to and fro."""


class Filter:
    """Each row of `values` (signals, parts) moves at its `rates`, pushed by white noise in acceleration.

    `agility` (signals,) is that noise's density at rest, in units^2/s^3. The sensor's noise is learnt for each part,
    since a camera's depth is noisier than the rest, and is never taken to be under `least_noise`, in units.
    """

    def __init__(self, rest: Array, agility: Array, least_noise: float) -> None:
        self.values = rest.copy()
        self.rates = np.zeros_like(rest)
        self.noise = np.full(rest.shape[1], least_noise)
        self._agility = agility
        self._least_noise = least_noise
        self._covariance = np.zeros((3, *rest.shape))
        """Of the value, of the value with the rate, and of the rate."""
        self._measured_at = np.full(len(rest), -np.inf)
        self._time = -np.inf
        self._recent: list[tuple[float, Array, Array]] = []
        self._noise_count = 0

    def seen(self, time: float) -> Array:
        """Return which signals (signals,) were measured lately."""
        return time - self._measured_at < FORGOTTEN_SECONDS

    def predicted(self, time: float) -> Array:
        return self.values + self.rates * min(time - self._time, FORGOTTEN_SECONDS)

    def update(self, time: float, measured: Array, is_given: Array) -> None:
        """Take in finite `measured` (signals, parts), of which only the rows that `is_given` (signals,) count."""
        self._learn_noise(time, measured, is_given)
        self._advance(min(time - self._time, FORGOTTEN_SECONDS))
        self._time = time

        value_variance, covariance, rate_variance = self._covariance
        weight = is_given[:, None] / (value_variance + self.noise**2)
        value_gain = value_variance * weight
        rate_gain = covariance * weight
        surprise = measured - self.values
        self.values += value_gain * surprise
        self.rates += rate_gain * surprise
        rate_variance -= rate_gain * covariance
        self._covariance[:2] *= 1 - value_gain

        is_new = is_given & ~self.seen(time)
        if is_new.any():
            self.values[is_new] = measured[is_new]
            self.rates[is_new] = 0
            value_variance[is_new] = self.noise**2
            covariance[is_new] = 0
            rate_variance[is_new] = FIRST_SPEED_VARIANCE
        self._measured_at[is_given] = time

    def _advance(self, dt: float) -> None:
        kept = np.exp(-dt / RATE_SECONDS)
        density = self._agility + SPEED_AGILITY * rot.dot(self.rates, self.rates)
        self.values += self.rates * dt
        self.rates *= kept
        carry = np.array([[1, 2 * dt, dt * dt], [0, kept, kept * dt], [0, 0, kept * kept]])
        self._covariance = carry.dot(self._covariance.reshape(3, -1)).reshape(self._covariance.shape)
        self._covariance += np.array([[dt**3 / 3], [dt**2 / 2], [dt]])[..., None] * density[:, None]

    def _learn_noise(self, time: float, measured: Array, is_given: Array) -> None:
        """Most signals are nearly straight over three samples, so the median of how far they bend is the noise."""
        self._recent = [*self._recent[-2:], (time, measured, is_given)]
        if len(self._recent) < 3:
            return
        (first_time, first, had_first), (middle_time, middle, had_middle), _ = self._recent
        rows = is_given & had_first & had_middle
        if not rows.any() or time - first_time > 2 * FORGOTTEN_SECONDS:
            return
        share = (middle_time - first_time) / (time - first_time)
        bends = np.sort(abs(first + share * (measured - first) - middle)[rows], axis=0)
        median_of_unit_noise = 0.6745 * (1 + share**2 + (1 - share) ** 2) ** 0.5
        noise = np.maximum(bends[len(bends) // 2] / median_of_unit_noise, self._least_noise)
        self._noise_count += 1
        self.noise += (noise - self.noise) * max(1 / self._noise_count, (time - middle_time) / NOISE_SECONDS)
