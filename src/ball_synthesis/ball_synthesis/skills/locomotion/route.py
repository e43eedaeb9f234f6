"""A drawn path, rounded a stretch at a time, so that a long one costs no more to start on than a short one."""

from dataclasses import dataclass

import numpy as np

from ball_motion import curves
from ball_motion.errors import BallError
from ball_motion.rotations import Array

SAMPLE_METRES = 0.05
SHORTEST = 0.2
LONGEST = 10_000.0
"""Metres. A longer path is probably written in another unit."""
ROUNDING = {"walk": 0.33, "run": 0.6}
"""Metres over which each gait rounds a corner."""
ROUNDING_REACH = 5
"""How many times its `rounding` away a corner still bends the way, or the heading."""


@dataclass(frozen=True, eq=False)
class Stretch:
    """Samples of the rounded path. Its `headings` do not wrap.

    `progress` is where each sample lies on the path as it was drawn, in metres from its first point.
    """

    places: Array
    headings: Array
    progress: Array
    ends_route: bool

    @property
    def length(self) -> float:
        return float(abs(np.diff(self.places)).sum())

    def place_at(self, progress: Array) -> Array:
        """A cubic, since the corners between samples would show as jolts."""
        slopes = np.gradient(self.places, self.progress)
        return curves.hermite(self.progress, self.places[:, None], slopes[:, None], progress)[:, 0]

    def heading_at(self, progress: Array) -> Array:
        return np.interp(progress, self.progress, self.headings)


def check_path(points: Array, name: str = "the path") -> None:
    """Refuse points x + iy that cannot be walked."""
    length = abs(np.diff(points)).sum()
    if length < SHORTEST:
        raise BallError(f"{name}: it goes nowhere; give two or more points, at least {SHORTEST} m apart")
    if not length <= LONGEST:
        raise BallError(f"{name}: it is not a finite path of up to {LONGEST:.0f} m; give its points in metres")


class Route:
    """Straight lines through points x + iy. Its corners are rounded over `rounding` metres."""

    def __init__(self, points: Array, rounding: float) -> None:
        self._points = points
        self._progress = np.concatenate([[0], np.cumsum(abs(np.diff(points)))])
        self._rounding = rounding
        self.length = float(self._progress[-1])

    def points_after(self, progress: float) -> Array:
        """The place that is so many metres along, and the points that follow it."""
        reached = np.interp([progress], self._progress, self._points)
        return np.concatenate([reached, self._points[self._progress > progress]])

    def stretch(self, progress: float, metres: float) -> Stretch:
        """From `progress` metres along the drawn path, for at least `metres` of the rounded one, or to its end."""
        drawn_metres = metres
        while True:
            stretch = self._rounded(progress, progress + drawn_metres)
            if stretch.ends_route or stretch.length >= metres:
                return stretch
            drawn_metres *= 2  # Rounding takes much of the length out of a zigzag.

    def _rounded(self, start: float, end: float) -> Stretch:
        """All stretches share one grid of samples, and are rounded with a margin, so they agree where they overlap."""
        steps = max(round(self.length / SAMPLE_METRES), 1)
        step = self.length / steps
        margin = round(ROUNDING_REACH * self._rounding / step)
        first = min(int(start / step), steps - 1)
        last = min(int(end / step) + 2, steps)
        samples = np.arange(max(first - margin, 0), min(last + margin, steps) + 1)
        progress = samples * step

        blur = self._rounding / SAMPLE_METRES
        places = curves.smooth(np.interp(progress, self._progress, self._points), blur)
        headings = curves.smooth(np.unwrap(np.angle(np.gradient(places))), blur / 2)
        whole = Stretch(places, headings, progress, ends_route=last == steps)

        start = min(start, self.length - step / 2)
        kept = np.append(start, progress[(progress > start + step / 4) & (samples <= last)])
        return Stretch(whole.place_at(kept), whole.heading_at(kept), kept, whole.ends_route)
