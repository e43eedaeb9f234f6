"""Clips of one right hand's catch and throw, and the paper's search among them (section IV)."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ball_analysis.hands.recordings import ALONG_HAND, points_of, read_hand_table
from ball_analysis.hands.throws import LEAST_RISE
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.alignment import distances
from ball_motion.files import user_file
from ball_motion.hands import HandFrames
from ball_motion.rotations import Array

SAMPLES = 49
"""Every cycle is resampled to this many, with both ends."""
CYCLE_SECONDS = (0.3, 2.0)
"""A movement that is quicker or slower than these is no catch and throw."""
SHORTEST_HALF = 3
"""Samples on either side of a cycle's bottom, which leave room for a catch and a throw."""
BLUR_SAMPLES = 1.5
"""A live cycle is smoothed by this much, against the tracker's jitter."""
REMEMBERED_READINGS = 2500
"""Enough for the longest cycle from a tracker at 1 kHz."""

GENERATED = 240
"""So many cycles are generated, each with a style drawn evenly from STYLE_RANGES."""
STYLE_RANGES = {
    "seconds": (0.5, 1.2),
    "depth": (0.08, 0.3),
    "width": (0.02, 0.2),
    "reach": (0, 0.07),
    "skew": (0, 0.45),
    "flick": (0.1, 0.5),
}
STYLE_SEED = 6
REACH_LEAD = 0.7
FLICK_LEAD = 0.4
"""Radians of a generated cycle by which the reach leads the sideways swing, and the flick leads the height."""
FINGERS_POINT = rot.unit(np.array([1, 0.15, 0]))
"""A right hand points ahead and a little inward."""

TIME_WEIGHT = 0.5
"""Metres that a second counts for."""
ALIGNMENT_WEIGHT = 6.0
"""Metres that each metre counts for, of the gap that is left between two cycles once they are aligned."""
MARK_WEIGHTS = np.repeat([1.0, 2, 3, 2, 1], 3)
"""Of the three points at each mark, in that alignment. The bottom of the scoop counts most."""

_SHARES = np.linspace(0, 1, SAMPLES)
_MIRRORS = {"r": [1, 1, 1], "l": [1, -1, 1]}


@dataclass(frozen=True, eq=False)
class Cycle:
    """From the top of one throw to the top of the next: wrist, palm and finger (SAMPLES, 3, 3) at even times."""

    name: str
    points: Array
    seconds: float

    @cached_property
    def marks(self) -> Array:
        """The samples that part the four sections: the top, the catch, the bottom, the throw and the top."""
        height = self.points[:, 1, 2]
        velocity = curves.rate_of(height, 1)
        bottom = int(np.clip(height.argmin(), SHORTEST_HALF, SAMPLES - 1 - SHORTEST_HALF))
        caught = 1 + velocity[1:bottom].argmin()
        thrown = bottom + 1 + velocity[bottom + 1 : -1].argmax()
        return np.array([0, caught, bottom, thrown, SAMPLES - 1])

    def looped(self, shares: Array) -> Array:
        """Points (n, 3, 3) at shares of the cycle, closed up so that they may run past 1."""
        closed = self.points - (self.points[-1] - self.points[0]) * _SHARES[:, None, None]
        flat = closed.reshape(SAMPLES, -1)
        wrapped = np.vstack([flat[-2], flat, flat[1]])
        slopes = curves.rate_of(wrapped, SAMPLES - 1)[1:-1]
        return curves.hermite(_SHARES, flat, slopes, shares % 1).reshape(-1, 3, 3)


def generated_cycle(
    name: str,
    *,
    seconds: float,
    depth: float,
    width: float,
    reach: float = 0.03,
    skew: float = 0.25,
    flick: float = 0.35,
) -> Cycle:
    """A scoop: down on the outside, and up on the inside.

    `depth`, `width` and `reach` are the metres that it spans up, across and ahead. `skew` quickens the rise, and
    the fingers `flick` through it by so many radians.
    """
    even_phase = 2 * np.pi * _SHARES
    phase = even_phase - 2 * skew * np.sin(even_phase / 2) ** 2
    palm = np.column_stack([reach * np.sin(phase + REACH_LEAD), -width * np.sin(phase), depth * np.cos(phase)]) / 2
    pitch = -flick * np.cos(phase + FLICK_LEAD)
    toward_fingers = rot.rotate(rot.about(rot.LEFT, pitch), FINGERS_POINT)
    return Cycle(name, palm[:, None] + toward_fingers[:, None] * ALONG_HAND[:, None], seconds)


USUAL = generated_cycle("generated/usual", seconds=0.8, depth=0.19, width=0.13)


class CycleFinder:
    """Cuts a live hand's motion at its tops."""

    def __init__(self) -> None:
        self._readings: deque[tuple[float, Array]] = deque(maxlen=REMEMBERED_READINGS)
        self._last_top_time = -np.inf
        # The lowest and highest since then. The height is -inf until the hand has risen.
        self._low_height = np.inf
        self._top_height = -np.inf
        self._top_time = 0.0

    def feed(self, time: float, points: Array) -> Cycle | None:
        """Take the wrist, palm and finger (3, 3). Gives the cycle that has just ended, if any."""
        self._readings.append((time, points))
        height = points[1, 2]
        self._low_height = min(self._low_height, height)
        if height > max(self._top_height, self._low_height + LEAST_RISE):
            self._top_time = time
            self._top_height = height
        if height > self._top_height - LEAST_RISE / 2:
            return None

        # The hand has come down far enough to show that it was at a top.
        start = self._last_top_time
        end = self._last_top_time = self._top_time
        self._top_height = -np.inf
        self._low_height = height
        if not CYCLE_SECONDS[0] <= end - start <= CYCLE_SECONDS[1]:
            return None
        return self._between(start, end)

    def _between(self, start: float, end: float) -> Cycle:
        """The readings between two times, resampled evenly and centred on the palm's mean position."""
        times = np.array([time for time, _ in self._readings if time >= start])
        rows = np.array([points.ravel() for time, points in self._readings if time >= start])
        even_rows = curves.linear(times, rows, start + (end - start) * _SHARES)
        points = curves.smooth(even_rows, BLUR_SAMPLES).reshape(-1, 3, 3)
        return Cycle("", points - points[:, 1].mean(axis=0), end - start)


def cycles_in(frames: HandFrames, name: str) -> list[Cycle]:
    """The cycles of both hands in a recording. The left one's are mirrored."""
    cycles: list[Cycle] = []
    for side, mirror in _MIRRORS.items():
        finder = CycleFinder()
        readings = [(time, hand) for time, hands in frames for hand in hands if hand.side == side]
        for time, hand in readings:
            if cycle := finder.feed(time, points_of(hand) * mirror):
                cycles.append(Cycle(f"{name}/{len(cycles)}", cycle.points, cycle.seconds))
    return cycles


class CycleStore:
    """The cycles that can be played, and the search for the one most like a live hand's."""

    def __init__(self, cycles: Sequence[Cycle]) -> None:
        self.cycles = cycles
        self._keys = np.array([cycle.points[cycle.marks] for cycle in cycles])
        self._section_vectors = np.diff(self._keys, axis=1)
        self._section_seconds = np.array([_section_seconds(cycle) for cycle in cycles])

    @classmethod
    def load(cls) -> "CycleStore":
        """The generated clips, and those that the user has recorded."""
        lows, highs = zip(*STYLE_RANGES.values())
        styles = np.random.default_rng(STYLE_SEED).uniform(lows, highs, (GENERATED, len(STYLE_RANGES)))
        cycles = []
        for number, style in enumerate(styles):
            cycles.append(generated_cycle(f"generated/{number}", **dict(zip(STYLE_RANGES, style))))
        for path in sorted(user_file("data", "hand_clips").glob("*.csv")):
            cycles += cycles_in(read_hand_table(path), path.stem)
        return cls(cycles)

    def unlikeness(self, cycle: Cycle) -> Array:
        """Equations 8 to 11, against every clip: each section's motion and time, and the gap left after aligning."""
        keys = cycle.points[cycle.marks]
        motion = rot.norm(self._section_vectors - np.diff(keys, axis=0)).sum(axis=1).mean(axis=1)
        timing = abs(self._section_seconds - _section_seconds(cycle)).sum(axis=1)
        gap = distances(keys.reshape(1, -1, 3), self._keys.reshape(len(self.cycles), -1, 3), MARK_WEIGHTS)[0]
        return motion + TIME_WEIGHT * timing + ALIGNMENT_WEIGHT * gap

    def nearest(self, cycle: Cycle) -> Cycle:
        return self.cycles[int(self.unlikeness(cycle).argmin())]


def _section_seconds(cycle: Cycle) -> Array:
    return np.diff(cycle.marks) * cycle.seconds / (SAMPLES - 1)
