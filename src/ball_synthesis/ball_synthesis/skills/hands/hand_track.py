"""One hand's way through its catches and throws: a clip, warped in time and bent to meet them.

The clips are of a right hand. The left hand plays them mirrored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from ball_analysis.hands.cycles import SAMPLES, USUAL, Cycle
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.hands import SIGNS
from ball_motion.rotations import Array

STEP = 1 / 240
FINGER_GAIN = 0.7
"""How far the clip's finger direction bends the hand."""
CATCHING_SIZE, EMPTY_SIZE = 0.7, 0.15
"""The share of the clip's size that is played. A hand with nothing to catch hardly moves."""
SPEED_UP_SECONDS, SLOW_DOWN_SECONDS = 0.26, 0.2
"""A key's velocity is gained within the first before it, and lost within the second after it."""


@dataclass(frozen=True, eq=False)
class Key:
    """Where a hand's cup is at a time, and its velocity."""

    time: float
    position: Array
    velocity: Array


class HandTrack:
    """Its rows (n, 6) hold the cup's position and the fingers' direction. It is planned as far as its `last` key."""

    def __init__(self, side: int, first: Key) -> None:
        self.last = first
        self._side = side
        self._cycle = USUAL
        self._times = np.array([first.time - 1])
        self._rows = _with_no_fingers(first.position[None])

    def at(self, times: Array) -> Array:
        return curves.linear(self._times, self._rows, times)

    def forget_before(self, time: float) -> None:
        first = max(int(np.searchsorted(self._times, time)) - 1, 0)
        self._times = self._times[first:]
        self._rows = self._rows[first:]

    def go_back_to(self, key: Key) -> None:
        """Forget the way beyond an earlier key. Given a later key at the place of the last, the hand waits there."""
        kept = self._times < key.time - 1e-9
        self._times = np.append(self._times[kept], key.time)
        self._rows = np.vstack([self._rows[kept], _with_no_fingers(key.position[None])])
        self.last = key

    def ease_from(self, old: "HandTrack", time: float, seconds: float) -> None:
        """Keep to an old way until a `time`, and go over to this one in so many seconds."""
        rows = old.at(self._times)
        self._rows = rows + (self._rows - rows) * curves.ease((self._times - time) / seconds)[:, None]

    def extend(self, catches: Sequence[Key], throw: Key, cycle: Cycle) -> None:
        """Go on to the next throw, by way of any catches. The clip's own catch falls on the first of them."""
        keys = [self.last, *catches, throw]
        key_times = np.array([key.time for key in (self.last, *catches[:1], throw)])
        seconds = throw.time - self.last.time
        times = np.linspace(self.last.time, throw.time, round(seconds / STEP) + 1)

        rows = self._warped(cycle, key_times, times)
        if cycle is not self._cycle:  # Equation 12 goes from one clip to the next over the first section.
            old = self._warped(self._cycle, key_times, times)
            rows = old + (rows - old) * curves.ease((times - times[0]) / (key_times[1] - times[0]))[:, None]
        rows *= (CATCHING_SIZE if catches else EMPTY_SIZE) * sqrt(min(seconds / USUAL.seconds, 1))

        self._times = np.concatenate([self._times, times[1:]])
        self._rows = np.vstack([self._rows, _bent_to(keys, times, rows)[1:]])
        self._cycle = cycle
        self.last = throw

    def _warped(self, cycle: Cycle, key_times: Array, times: Array) -> Array:
        """The clip's rows, with its throws on the first and last key, and its catch on any key between."""
        _, caught, _, thrown, _ = cycle.marks / (SAMPLES - 1)
        shares = np.array([thrown, caught + 1, thrown + 1] if len(key_times) == 3 else [thrown, thrown + 1])[:, None]
        pace = np.full_like(shares, np.min(np.diff(shares[:, 0]) / np.diff(key_times)))
        points = cycle.looped(curves.hermite(key_times, shares, pace, times)[:, 0]) * [1, -SIGNS[self._side], 1]
        wrist, palm, finger = points.swapaxes(0, 1)
        return np.hstack([palm, FINGER_GAIN * rot.unit(finger - wrist)])


def _with_no_fingers(vectors: Array) -> Array:
    return np.hstack([vectors, np.zeros_like(vectors)])


def _bent_to(keys: list[Key], times: Array, rows: Array) -> Array:
    """The rows, with each key's position and velocity at its time."""
    key_times = np.array([key.time for key in keys])
    positions = _with_no_fingers(np.array([key.position for key in keys]))
    velocities = _with_no_fingers(np.array([key.velocity for key in keys]))
    lacking_positions = positions - curves.linear(times, rows, key_times)
    lacking_velocities = velocities - curves.linear(times, curves.rate_of(rows, 1 / (times[1] - times[0])), key_times)

    bent = rows + curves.hermite(key_times, lacking_positions, np.zeros_like(positions), times)
    gaps = np.concatenate([[0], np.diff(key_times), [0]])
    for index, (time, lacking) in enumerate(zip(key_times, lacking_velocities)):
        since = times - time
        reach = np.where(since < 0, min(gaps[index], SPEED_UP_SECONDS), min(gaps[index + 1], SLOW_DOWN_SECONDS))
        fade = np.cos(np.pi / 2 * np.clip(since / np.maximum(reach, 1e-6), -1, 1)) ** 2
        bent += (since * fade)[:, None] * lacking
    return bent
