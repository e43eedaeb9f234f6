"""Cutting strokes out of a stream: while a button is held, or from rest to rest."""

from collections import deque
from collections.abc import Sequence
from math import dist, exp

import numpy as np

from ball_analysis.gestures.stroke import FEWEST_SAMPLES, Stroke, only_tilts

# Activity is the m/s^2 between a quick and a slow running mean of the acceleration.
QUICK_SECONDS = 0.03
SLOW_SECONDS = 0.12
STIRRED = 0.9  # A stroke begins when the activity passes this.
CALM = 0.55  # It ends when the activity has stayed under this,
CALM_SHARE = 0.12  # or under this share of its peak,
CALM_SECONDS = 0.4  # for this long.
HIGHEST_PEAK = 15.0  # A knock on the device counts as no higher a peak than this.

LEAD_SECONDS = 0.25  # A stroke is cut out from this long before it is noticed,
TAIL_SECONDS = 0.1  # to this long after its last activity.
SHORTEST_SECONDS = 0.35
LONGEST_SECONDS = 8.0

BUTTON_LEAD_SECONDS = 0.1  # People start to move just before they press.
SHORTEST_PRESS_SECONDS = 0.15  # A shorter press is a click.
BUTTON_HABIT_SECONDS = 20.0  # After the button has been used, movement without it is ignored for this long.

GAP_SECONDS = 1.0  # Samples this far apart belong to different streams.
REMEMBERED_SECONDS = LONGEST_SECONDS + 1
MOST_SAMPLES = 20_000
ROUNDING_SECONDS = 1e-5  # The spans above are whole numbers of samples, and a stamp's rounding must not decide one.


class Spotter:
    """Finds the strokes in one device's stream. It works on plain lists, which are quicker for one sample at a time."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, ...]] = deque(maxlen=MOST_SAMPLES)
        self._quick_mean = [0.0, 0.0, 0.0]
        self._slow_mean = [0.0, 0.0, 0.0]
        self._peak_activity = 0.0
        self._began_at: float | None = None
        self._active_at = 0.0
        self._pressed_at: float | None = None
        self._released_at = -np.inf

    @property
    def latest(self) -> float:
        """The time of the newest sample."""
        return self._samples[-1][0] if self._samples else 0.0

    def feed(
        self, time: float, acceleration: Sequence[float], rate: Sequence[float] = (0.0, 0.0, 0.0)
    ) -> Stroke | None:
        """Take a sample, in seconds, m/s^2 and rad/s. Gives the stroke that it ends, if any."""
        step = time - self.latest if self._samples else np.inf
        if -GAP_SECONDS < step <= 0:
            return None  # Repeated or out of order.
        if abs(step) >= GAP_SECONDS:  # The stream broke off, or its clock jumped.
            self._restart(acceleration)
            if step < 0:
                self._released_at = -np.inf
        self._samples.append((time, *acceleration, *rate))
        while self._samples[0][0] < time - REMEMBERED_SECONDS:
            self._samples.popleft()

        self._quick_mean = _followed(self._quick_mean, acceleration, abs(step) / QUICK_SECONDS)
        activity = dist(self._quick_mean, self._slow_mean)
        self._slow_mean = _followed(self._slow_mean, self._quick_mean, abs(step) / SLOW_SECONDS)
        if self._pressed_at is not None or time < self._released_at + BUTTON_HABIT_SECONDS:
            return None
        return self._watch(time, activity)

    def button(self, time: float, down: bool) -> Stroke | None:
        """Gives the stroke made while the button was held, as it is let go."""
        pressed_at = self._pressed_at
        if pressed_at is None:
            if down:
                self._pressed_at = time
                self._began_at = None
            return None
        if down:
            return None
        self._pressed_at = None
        self._released_at = time
        if time - pressed_at < SHORTEST_PRESS_SECONDS:
            return None
        return self._between(pressed_at - BUTTON_LEAD_SECONDS, time)

    def _restart(self, acceleration: Sequence[float]) -> None:
        self._samples.clear()
        self._quick_mean = list(acceleration)
        self._slow_mean = list(acceleration)
        self._began_at = None

    def _watch(self, time: float, activity: float) -> Stroke | None:
        """Follow a movement with no button from rest to rest, and give it once it is over."""
        if self._began_at is None:
            if activity <= STIRRED:
                return None
            self._began_at = time
            self._peak_activity = 0.0
        self._peak_activity = max(self._peak_activity, min(activity, HIGHEST_PEAK))
        if activity > max(CALM, CALM_SHARE * self._peak_activity):
            self._active_at = time
        if time - self._active_at < CALM_SECONDS - ROUNDING_SECONDS:
            return None

        began_at = self._began_at
        self._began_at = None
        if not SHORTEST_SECONDS <= self._active_at - began_at <= LONGEST_SECONDS:
            return None
        stroke = self._between(began_at - LEAD_SECONDS, self._active_at + TAIL_SECONDS)
        if stroke is None or only_tilts(stroke):
            return None
        return stroke

    def _between(self, start: float, end: float) -> Stroke | None:
        start -= ROUNDING_SECONDS
        end += ROUNDING_SECONDS
        rows = np.array([sample for sample in self._samples if start <= sample[0] <= end])
        if len(rows) < FEWEST_SAMPLES:
            return None
        rates = rows[:, 4:]
        return Stroke(rows[:, 0] - rows[0, 0], rows[:, 1:4], rates if rates.any() else None)


def _followed(mean: Sequence[float], value: Sequence[float], time_constants: float) -> list[float]:
    """A running mean, after it has followed a value for so many of its time constants."""
    kept = exp(-time_constants)
    return [new + (old - new) * kept for old, new in zip(mean, value)]
