"""When the beats of a pair fall. Beats are numbered, and the right hands throw on the even ones."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from ball_synthesis.skills.hands.throwing import DWELL_BEATS, side_of

BEAT_SECONDS = (0.3, 0.6)
"""The quickest and the slowest beat. At a quicker one, a pass is too flat to be caught on the palm."""
FLIGHT_BEATS = 3 - DWELL_BEATS
"""A self or a pass is thrown again three beats later."""
LEAST_GAP = 0.2
"""Seconds that a hand needs between one catch or throw and the next."""
_SHIFTS = sorted(np.arange(-12, 50) * 0.02, key=abs)

# How much of each of a person's throws is believed. The rest is taken to be unevenness.
PHASE_GAIN = 0.6
PERIOD_GAIN = 0.3
FELT_BEATS = (0.2, 0.8)
"""Seconds. A person's throws that are closer together or further apart than these say nothing of the beat."""


class Rhythm:
    """Beat number `beat` falls at a `time`, and the others follow each `period` seconds."""

    def __init__(self, beat: int, time: float, period: float) -> None:
        self.period = period
        self._beats = [beat]
        self._times = [time]

    def time_of(self, beat: float) -> float:
        beyond = beat - min(max(beat, self._beats[0]), self._beats[-1])
        return float(np.interp(beat, self._beats, self._times)) + beyond * self.period

    def beat_at(self, time: float) -> float:
        beyond = time - min(max(time, self._times[0]), self._times[-1])
        return float(np.interp(time, self._times, self._beats)) + beyond / self.period

    def next_beat(self, side: int, time: float) -> int:
        """The first on which a hand throws, at or after a second."""
        beat = ceil(self.beat_at(time) - 1e-6)
        return beat if side_of(beat) == side else beat + 1

    def stretch(self, kept: int, beat: int, time: float) -> None:
        """Bring a beat to a second, by spacing evenly those between it and an earlier one that is `kept`."""
        earlier = [own for own in self._beats if own < kept][-2:]
        self._times = [*map(self.time_of, [*earlier, kept]), time]
        self._beats = [*earlier, kept, beat]

    def follow(self, beat: int, time: float, interval: float) -> None:
        """Go with a person who has thrown a beat at a `time`, an `interval` after the beat before."""
        if FELT_BEATS[0] <= interval <= FELT_BEATS[1]:
            time += (1 - PHASE_GAIN) * (self.time_of(beat) - time)
            self.period = float(np.clip(self.period + PERIOD_GAIN * (interval - self.period), *BEAT_SECONDS))
        self._beats = [beat]
        self._times = [time]


def free_moment(wanted: float, busy: Sequence[float], earliest: float) -> float:
    """The second nearest to a wanted one, from the `earliest` on, that leaves a hand time for all that it is to do."""
    moments = (max(wanted, earliest) + shift for shift in _SHIFTS)
    free = (time for time in moments if time >= earliest and all(abs(time - own) >= LEAST_GAP - 1e-6 for own in busy))
    return float(next(free, max([wanted, *busy]) + LEAST_GAP))
