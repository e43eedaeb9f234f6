"""Cutting strokes out of a stream: while a button is held, or from rest to rest."""

from collections import deque
from collections.abc import Sequence
from math import dist, exp

import numpy as np

from ball_analysis.gestures.stroke import Stroke, evenly
from ball_motion import curves
from ball_motion import rotations as rot

STIRRED = 0.9
"""m/s^2 between the signal and its recent mean."""
CALM = 0.55
CALM_SHARE = 0.12
CALM_SECONDS = 0.4
LEAD_SECONDS = 0.25
SHORTEST_SECONDS = 0.35
LONGEST_SECONDS = 8.0
QUICK_SECONDS, SLOW_SECONDS = 0.03, 0.12
GAP_SECONDS = 1.0
BUTTON_HABIT_SECONDS = 20.0
MOST_SAMPLES = 20_000
LEAST_DETOUR = 1.2


class Spotter:
    """After the button has been used, movement without it is ignored for a while."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, ...]] = deque(maxlen=MOST_SAMPLES)
        self._quick = self._slow = [0.0] * 3
        self._began: float | None = None
        self._pressed: float | None = None
        self._stirred = self._peak = 0.0
        self._released = -np.inf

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
            self._samples.clear()
            self._quick = self._slow = list(acceleration)
            self._began, self._released = None, self._released if step > 0 else -np.inf
        self._samples.append((time, *acceleration, *rate))
        while self._samples[0][0] < time - LONGEST_SECONDS - 1:
            self._samples.popleft()
        quick, slow = exp(-abs(step) / QUICK_SECONDS), exp(-abs(step) / SLOW_SECONDS)
        self._quick = [new + (old - new) * quick for old, new in zip(self._quick, acceleration)]
        activity = dist(self._quick, self._slow)
        self._slow = [new + (old - new) * slow for old, new in zip(self._slow, self._quick)]
        if self._pressed is not None or time < self._released + BUTTON_HABIT_SECONDS:
            return None
        if self._began is None and activity > STIRRED:
            self._began, self._peak = time, 0.0
        if self._began is None:
            return None
        self._peak = max(self._peak, min(activity, 15.0))
        if activity > max(CALM, CALM_SHARE * self._peak):
            self._stirred = time
        if time - self._stirred < CALM_SECONDS:
            return None
        began, self._began = self._began, None
        if not SHORTEST_SECONDS <= self._stirred - began <= LONGEST_SECONDS:
            return None
        stroke = self._between(began - LEAD_SECONDS, self._stirred + 0.1)
        return None if stroke is None or _only_tilts(stroke) else stroke

    def button(self, time: float, down: bool) -> Stroke | None:
        """Gives the stroke made while it was held, as it is let go."""
        if down == (self._pressed is not None):
            return None
        pressed, self._pressed, self._began = self._pressed, time if down else None, None
        if pressed is None:
            return None
        self._released = time
        return self._between(pressed - 0.1, time) if time - pressed >= 0.15 else None

    def _between(self, first: float, last: float) -> Stroke | None:
        rows = np.array([sample for sample in self._samples if first <= sample[0] <= last])
        if len(rows) < 4:
            return None
        return Stroke(rows[:, 0] - rows[0, 0], rows[:, 1:4], rows[:, 4:] if rows[:, 4:].any() else None)


def _only_tilts(stroke: Stroke) -> bool:
    """As when the hand moves to where a gesture starts: the signal then goes straight from one rest to the other."""
    path = curves.smooth(evenly(stroke.times, stroke.accelerations, 0, stroke.times[-1]), 3)
    return bool(rot.norm(np.diff(path, axis=0)).sum() < LEAST_DETOUR * rot.norm(path[-1] - path[0]))
