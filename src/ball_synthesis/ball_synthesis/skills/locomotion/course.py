"""The smooth line over the floor that a body's motion is played along."""

from dataclasses import dataclass

import numpy as np

from ball_motion import curves
from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion import track
from ball_synthesis.skills.locomotion.track import FPS

PUSH_BLUR_FRAMES = 6


@dataclass(frozen=True, eq=False)
class Course:
    """By frame: the `places` (x + iy) and `headings` that rows play along, and the route's metres so far."""

    places: Array
    headings: Array
    progress: Array

    @classmethod
    def of_rows(cls, rows: Array, place: complex, heading: float) -> "Course":
        """Where rows go by their own steps and turns."""
        return cls(*track.travelled(rows, place, heading), np.zeros(len(rows)))

    @classmethod
    def of_motion(cls, velocities: Array, turns: Array, place: complex, heading: float) -> "Course":
        """From each frame's m/s ahead + i m/s to the left, and its radians of turn."""
        headings = heading + np.cumsum(turns)
        return cls(place + np.cumsum(velocities * np.exp(1j * headings)) / FPS, headings, np.zeros(len(turns)))

    def __len__(self) -> int:
        return len(self.places)

    def lasting(self, frames: int) -> "Course":
        """It is cut short, or stays at its end."""
        kept = np.minimum(np.arange(frames), len(self) - 1)
        return Course(self.places[kept], self.headings[kept], self.progress[kept])

    @property
    def velocities(self) -> Array:
        """In m/s ahead + i m/s to the left."""
        return curves.rate_of(self.places, FPS) * np.exp(-1j * self.headings)

    @property
    def turn_rates(self) -> Array:
        """In rad/s to the left."""
        return curves.rate_of(self.headings, FPS)

    @property
    def pushes(self) -> Array:
        """The acceleration, in m/s^2 ahead + i m/s^2 to the left."""
        velocities = curves.smooth(curves.rate_of(self.places, FPS), PUSH_BLUR_FRAMES)
        return curves.rate_of(velocities, FPS) * np.exp(-1j * self.headings)
