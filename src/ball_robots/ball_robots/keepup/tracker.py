"""Follows a ball through late, noisy and sometimes false sightings.

Two Kalman filters compete for each track: one has the ball falling freely, and one has it held or rolling. A sighting
that fits neither is a stray. One stray is an outlier, but three in a row that agree are a bounce, or a new ball.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_robots.keepup.signals import BallEstimate, Sighting

USUAL_NOISE = 0.002
LEAST_NOISE = 0.001
"""Metres. Even a perfect camera sees a ball that is squashed, or slowed by the air."""
GATE = 21.0
"""The squared error, in variances, that a true sighting passes once in 10,000 times (chi-square, three axes)."""
DECISIVE = 16.0
"""A filter is given up when the sum of its squared errors, in variances, exceeds its rival's by this."""
ACCELERATION_DENSITY = 0.002
"""m^2/s^3 of acceleration that is not modelled. It covers the drag on a tennis ball at 3 m/s."""
UNKNOWN_SPEED = 30.0
"""m/s. Nothing faster is taken for a ball."""
SLOWEST_FLIGHT = 0.5
"""m/s. A ball that is slower when it is first seen is taken to be held."""
STRAYS_TO_START = 3
LONGEST_GAP = 0.12
"""Seconds without a sighting that fits, after which the ball is lost."""
LONGEST_DELAY = 0.2
"""Seconds by which a sighting may be late."""


class _Filter:
    """A Kalman filter for a known upward `acceleration`. The three axes share one covariance (2, 2)."""

    def __init__(self, first: Sighting, acceleration: float, noise: float) -> None:
        self._acceleration = acceleration * rot.UP
        self._variance = noise**2
        self.time = first.time
        self._state = np.array([first.position, np.zeros(3)])
        self._covariance = np.diag([self._variance, UNKNOWN_SPEED**2 / GATE])
        self.misfit = 0.0

    def predict(self, time: float) -> tuple[rot.Array, rot.Array]:
        """Return the position and the velocity."""
        seconds = time - self.time
        position, velocity = self._state
        gained = self._acceleration * seconds
        return position + (velocity + gained / 2) * seconds, velocity + gained

    def take(self, sighting: Sighting) -> bool:
        """Correct the state by a sighting, unless that is outside the gate. Return whether it was taken."""
        seconds = sighting.time - self.time
        transition = np.array([[1.0, seconds], [0.0, 1.0]])
        wander = np.array([[seconds**3 / 3, seconds**2 / 2], [seconds**2 / 2, seconds]])
        covariance = transition @ self._covariance @ transition.T + ACCELERATION_DENSITY * wander
        state = np.array(self.predict(sighting.time))
        innovation = sighting.position - state[0]
        spread = covariance[0, 0] + self._variance
        misfit = float(innovation @ innovation / spread)
        if misfit > GATE:
            return False
        gain = covariance[:, :1] / spread
        self._state = state + gain * innovation
        self._covariance = covariance - gain * covariance[0]
        self.time = sighting.time
        self.misfit += misfit
        return True


class _Track:
    """One flight, or one spell of being held. Both filters run until it is plain which it is."""

    def __init__(self, first: Sighting, noise: float) -> None:
        self._flying = _Filter(first, -GRAVITY, noise)
        self._held = _Filter(first, 0.0, noise)
        self._filters = [self._flying, self._held]
        self.samples = 1

    @property
    def time(self) -> float:
        return self._filters[0].time

    def take(self, sighting: Sighting) -> bool:
        fitting = [candidate for candidate in self._filters if candidate.take(sighting)]
        if not fitting:
            return False
        least_misfit = min(candidate.misfit for candidate in fitting)
        self._filters = [candidate for candidate in fitting if candidate.misfit < least_misfit + DECISIVE]
        self.samples += 1
        return True

    def estimate(self, time: float, flight: int) -> BallEstimate:
        chosen = self._filters[0]
        is_undecided = len(self._filters) > 1
        if is_undecided and self._seems_held():
            chosen = self._held
        position, velocity = chosen.predict(time)
        return BallEstimate(time, position, velocity, chosen is self._held, flight, self.samples)

    def _seems_held(self) -> bool:
        _, velocity = self._held.predict(self.time)
        return bool(rot.norm(velocity) < SLOWEST_FLIGHT)


class BallTracker:
    """Give it each sighting, stamped with when it was taken. `noise` is their standard deviation in metres.

    `seen` counts the sightings, and `strays` those that did not fit the ball's track.
    """

    def __init__(self, noise: float = USUAL_NOISE) -> None:
        self._noise = max(noise, LEAST_NOISE)
        self._track: _Track | None = None
        self._strays: deque[Sighting] = deque(maxlen=STRAYS_TO_START)
        self._newest = -np.inf
        self._flight = 0
        self.seen = 0
        self.strays = 0

    def observe(self, sighting: Sighting) -> None:
        """Take in a sighting. One that is out of order is dropped, but a clock that has jumped back is followed."""
        if not np.isfinite([sighting.time, *sighting.position]).all():
            return
        gap = sighting.time - self._newest
        if -LONGEST_DELAY < gap <= 0:
            return
        if abs(gap) > LONGEST_GAP:
            self._strays.clear()
        if self._track and abs(sighting.time - self._track.time) > LONGEST_GAP:
            self._track = None
        self._newest = sighting.time
        self.seen += 1

        if self._track and self._track.take(sighting):
            self._strays.clear()
            return
        self.strays += 1
        self._strays.append(sighting)
        if len(self._strays) == STRAYS_TO_START:
            self._start_track(list(self._strays))

    def estimate(self, now: float) -> BallEstimate | None:
        """Return where the ball is now, which makes up for the delay, or None if it is lost."""
        if self._track is None or abs(now - self._track.time) > LONGEST_GAP + LONGEST_DELAY:
            return None
        return self._track.estimate(now, self._flight)

    def _start_track(self, sightings: Sequence[Sighting]) -> None:
        track = _Track(sightings[0], self._noise)
        if all(track.take(sighting) for sighting in sightings[1:]):
            self._track = track
            self._flight += 1
            self._strays.clear()
