"""A person's whole body at one moment, as a camera or a suit sees it."""

from dataclasses import dataclass

import numpy as np

from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, SIDES

_SIDED_MARKS = ("ear", "index", "little", "heel", "tip")
MARKS = ("nose", *(f"{side}_{mark}" for side in SIDES for mark in _SIDED_MARKS))
"""Points that a camera sees and that are no joints. `index` and `little` are knuckles, and `tip` is a foot's."""
POINTS = (*JOINTS, *MARKS)
POINT_INDEX = {name: index for index, name in enumerate(POINTS)}


@dataclass(frozen=True, eq=False)
class TrackedBody:
    """`positions` (points, 3) are in metres, in the order of POINTS, and NaN where the sensor gives none.

    z is up, and x points from the person toward the camera. `confidences` (points,) run from 0, for a point that is
    not given, to 1. A suit also has `rotations` (joints, 4), as a Take's are, with NaN for a joint that it lacks.
    A body that `is_placed` is in a room whose floor is z = 0. Any other is given about its hips.
    """

    positions: Array
    confidences: Array
    rotations: Array | None = None
    is_placed: bool = False

    @classmethod
    def nobody(cls) -> "TrackedBody":
        return cls(np.full((len(POINTS), 3), np.nan), np.zeros(len(POINTS)))

    @property
    def is_seen(self) -> bool:
        return bool(self.confidences.any())
