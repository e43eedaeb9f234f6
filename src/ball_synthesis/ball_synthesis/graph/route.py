"""A drawn path, rounded so that it can be walked."""

import numpy as np

from ball_motion import curves
from ball_motion.errors import BallError
from ball_motion.rotations import Array

STEP = 0.05
SHORTEST, LONGEST = 0.2, 5000.0


class Route:
    """From points x + iy. Corners are rounded over `rounding` metres. `headings` do not wrap."""

    def __init__(self, points: Array, rounding: float, name: str = "the path") -> None:
        along = np.concatenate([[0], np.cumsum(abs(np.diff(points)))])
        if len(points) < 2 or along[-1] < SHORTEST:
            raise BallError(f"{name}: it goes nowhere; give two or more points, at least {SHORTEST} m apart")
        if not along[-1] < LONGEST:
            raise BallError(f"{name}: it is not a finite path of under {LONGEST:.0f} m; give its points in metres")
        even = np.interp(np.linspace(0, along[-1], round(along[-1] / STEP) + 1), along, points)
        self.points = curves.smooth(even, rounding / STEP)
        self.along = np.concatenate([[0], np.cumsum(abs(np.diff(self.points)))])
        self.headings = curves.smooth(np.unwrap(np.angle(np.gradient(self.points))), 0.5 * rounding / STEP)
        self.length = float(self.along[-1])

    def place(self, along: Array) -> Array:
        return np.interp(along, self.along, self.points)

    def heading(self, along: Array) -> Array:
        return np.interp(along, self.along, self.headings)
