"""Clips of one right hand's catch and throw, and the paper's search among them (section IV)."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ball_analysis.hands.recordings import points_of, read_hand_table
from ball_analysis.hands.throws import LEAST_RISE
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.alignment import distances
from ball_motion.files import user_file
from ball_motion.hands import HandFrames
from ball_motion.rotations import Array

SAMPLES = 49
GENERATED = 240
CYCLE_SECONDS = (0.3, 2.0)
TIME_WEIGHT = 0.5
"""Metres that a second counts for."""
TURN_WEIGHT = 6.0
_SHARES = np.linspace(0, 1, SAMPLES)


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
        bottom, rising = int(np.clip(height.argmin(), 3, SAMPLES - 4)), curves.rate_of(height, 1)
        caught, thrown = 1 + rising[1:bottom].argmin(), bottom + 1 + rising[bottom + 1 : -1].argmax()
        return np.array([0, caught, bottom, thrown, SAMPLES - 1])

    def looped(self, shares: Array) -> Array:
        """Points (n, 3, 3) at shares of the cycle, closed up so that they may run past 1."""
        closed = self.points - (self.points[-1] - self.points[0]) * _SHARES[:, None, None]
        flat = closed.reshape(SAMPLES, -1)
        slopes = curves.rate_of(np.vstack([flat[-2], flat, flat[1]]), SAMPLES - 1)[1:-1]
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
    """A scoop: down on the outside, up on the inside. `skew` quickens the rise, and the fingers `flick` through it."""
    turn = 2 * np.pi * _SHARES
    turn = turn - skew * np.sin(turn / 2) ** 2 * 2
    palm = np.column_stack([reach * np.sin(turn + 0.7), -width * np.sin(turn), depth * np.cos(turn)]) / 2
    along = rot.rotate(rot.about(rot.LEFT, -flick * np.cos(turn + 0.4)), rot.unit(np.array([1, 0.15, 0])))
    return Cycle(name, palm[:, None] + along[:, None] * np.array([-0.07, 0, 0.1])[:, None], seconds)


USUAL = generated_cycle("generated/usual", seconds=0.8, depth=0.19, width=0.13)


class CycleFinder:
    """Cuts a live hand's motion at its tops."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, Array]] = deque(maxlen=2500)
        self._top, self._low, self._last_top = (0.0, -np.inf), np.inf, -np.inf

    def feed(self, time: float, points: Array) -> Cycle | None:
        """Gives the cycle that has just ended, if any."""
        self._samples.append((time, points))
        height = points[1, 2]
        self._low = min(self._low, height)
        if height > max(self._top[1], self._low + LEAST_RISE):
            self._top = time, height
        if height > self._top[1] - LEAST_RISE / 2:
            return None
        first, last = self._last_top, self._top[0]
        self._top, self._low, self._last_top = (time, -np.inf), height, last
        if not CYCLE_SECONDS[0] <= last - first <= CYCLE_SECONDS[1]:
            return None
        times, rows = map(np.array, zip(*(sample for sample in self._samples if sample[0] >= first)))
        even = curves.smooth(curves.linear(times, rows.reshape(len(rows), -1), first + (last - first) * _SHARES), 1.5)
        return Cycle("", even.reshape(-1, 3, 3) - even[:, 3:6].mean(axis=0), last - first)


def cycles_in(frames: HandFrames, name: str) -> list[Cycle]:
    """Of both hands; the left one's are mirrored."""
    found = []
    for side, mirror in (("r", [1, 1, 1]), ("l", [1, -1, 1])):
        finder = CycleFinder()
        found += [
            finder.feed(time, points_of(hand) * mirror) for time, hands in frames for hand in hands if hand.side == side
        ]
    return [Cycle(f"{name}/{number}", c.points, c.seconds) for number, c in enumerate(filter(None, found))]


class CycleStore:
    def __init__(self, cycles: Sequence[Cycle]) -> None:
        self.cycles = cycles
        self._keys = np.array([cycle.points[cycle.marks] for cycle in cycles])
        self._vectors = np.diff(self._keys, axis=1)
        self._times = np.array([_section_seconds(cycle) for cycle in cycles])

    @classmethod
    def load(cls) -> "CycleStore":
        """The generated clips, and those that the user has recorded."""
        names = "seconds", "depth", "width", "reach", "skew", "flick"
        styles = np.random.default_rng(6).uniform(
            [0.5, 0.08, 0.02, 0, 0, 0.1], [1.2, 0.3, 0.2, 0.07, 0.45, 0.5], (GENERATED, 6)
        )
        cycles = [generated_cycle(f"generated/{n}", **dict(zip(names, style))) for n, style in enumerate(styles)]
        for path in sorted(user_file("data", "hand_clips").glob("*.csv")):
            cycles += cycles_in(read_hand_table(path), path.stem)
        return cls(cycles)

    def unlikeness(self, cycle: Cycle) -> Array:
        """Equations 8 to 11, against every clip: each section's motion and time, and the gap left after aligning."""
        keys = cycle.points[cycle.marks]
        motion = rot.norm(self._vectors - np.diff(keys, axis=0)).sum(axis=1).mean(axis=1)
        timing = abs(self._times - _section_seconds(cycle)).sum(axis=1)
        weights = np.repeat([1.0, 2, 3, 2, 1], 3)
        return (
            motion
            + TIME_WEIGHT * timing
            + TURN_WEIGHT * distances(keys.reshape(1, -1, 3), self._keys.reshape(len(self.cycles), -1, 3), weights)[0]
        )

    def nearest(self, cycle: Cycle) -> Cycle:
        return self.cycles[int(self.unlikeness(cycle).argmin())]


def _section_seconds(cycle: Cycle) -> Array:
    return np.diff(cycle.marks) * cycle.seconds / (SAMPLES - 1)
