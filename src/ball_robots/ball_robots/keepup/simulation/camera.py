"""A ball tracker's camera: noisy, late, and now and then blind or wrong."""

from collections import deque

import numpy as np

from ball_motion.rotations import Array
from ball_robots.keepup.signals import Sighting
from ball_robots.keepup.simulation.conditions import Conditions

PERIOD = 0.01
GAP_CHANCE = 0.01
"""For each frame, that a gap begins."""
LONGEST_GAP = 4
"""Frames."""
OUTLIER_CHANCE = 0.005
OUTLIER_SPREAD = 0.2
"""Metres by which a reflection that is taken for the ball is off."""


class Camera:
    def __init__(self, conditions: Conditions, random: np.random.Generator) -> None:
        self._conditions = conditions
        self._random = random
        self._on_their_way: deque[Sighting] = deque()
        self._blind_frames = 0

    def expose(self, time: float, centre: Array) -> None:
        """Take one frame of the ball."""
        if self._random.random() < GAP_CHANCE:
            self._blind_frames = int(self._random.integers(1, LONGEST_GAP, endpoint=True))
        if self._blind_frames:
            self._blind_frames -= 1
            return
        spread = OUTLIER_SPREAD if self._random.random() < OUTLIER_CHANCE else self._conditions.noise
        self._on_their_way.append(Sighting(time, centre + self._random.normal(0, spread, 3)))

    def arrived(self, now: float) -> list[Sighting]:
        """Return the sightings whose delay is over, each once."""
        sightings = []
        taken_by = now - self._conditions.delay + 1e-9
        while self._on_their_way and self._on_their_way[0].time <= taken_by:
            sightings.append(self._on_their_way.popleft())
        return sightings
