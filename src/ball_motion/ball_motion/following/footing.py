"""The body on the floor: which feet stand, how the pelvis travels over them, and legs that reach them.

This runs for every pose on its way from the sensor, so it works in plain numbers, with x + iy along the floor.
"""

import numpy as np

from ball_motion import feet
from ball_motion.following.room import Pelvis
from ball_motion.following.sources import AHEAD_SECONDS
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take


class Footing:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self.place = 0j
        self.planted = np.ones(2)
        self._anchors = [None, None]

    def step(self, dt: float, rotations: Array, pelvis: Pelvis | None) -> Take:
        take = Take(self._skeleton, np.zeros((2, 3)), rotations, 60.0)
        positions = take.positions()
        heights = feet.sole_heights(take, positions)[0]
        toes = positions[:, feet.TOES, 0] + 1j * positions[:, feet.TOES, 1]
        lower = heights.argmin()
        if pelvis:
            self.place = pelvis.place
        else:
            self.place -= (toes[1, lower] - toes[0, lower]) / AHEAD_SECONDS * dt
        self.planted = (heights - heights.min() < 0.04) * 1.0
        return Take(self._skeleton, np.array([[self.place.real, self.place.imag, -heights.min()]]), rotations[:1], 60.0)
