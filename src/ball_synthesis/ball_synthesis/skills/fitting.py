"""Playing motion that was made for the standard avatar on a body of other proportions."""

from dataclasses import replace

import numpy as np

from ball_motion import ik
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX, SIDES, Skeleton
from ball_motion.take import Take

LIKE_SIZE = 0.1
"""A body whose size is within this share of the standard can reach all that the standard avatar does."""
NEEDS_LIKE_SIZE = "needs a body with an adult's legs, of 76 to 92 cm; scale the rig, or play another sport"
_TIPS = [(f"{side}_{end}", f"{side}_{tip}") for side in SIDES for end, tip in (("ankle", "toe"), ("wrist", "hand"))]


class Fitting:
    """Hands and toes keep their places, so contacts hold. For a body of another size, those places are scaled."""

    def __init__(self, skeleton: Skeleton) -> None:
        standard = Skeleton.standard()
        self.is_standard = np.allclose(skeleton.offsets, standard.offsets)
        self.is_of_like_size = abs(skeleton.scale - 1) <= LIKE_SIZE
        self._skeleton = skeleton
        self._scale = 1.0 if self.is_of_like_size else skeleton.scale
        self._rise = skeleton.rest_positions[0, 2] - self._scale * standard.rest_positions[0, 2]

    @staticmethod
    def best_resizing(skeleton: Skeleton) -> float:
        """The factor that brings a body's shoulders nearest to the standard's height, with its legs of like size."""
        shoulder = INDEX["l_shoulder"]
        by_shoulders = Skeleton.standard().rest_positions[shoulder, 2] / skeleton.rest_positions[shoulder, 2]
        sizes = 1 + 0.99 * LIKE_SIZE * np.array([-1, 1])
        return float(np.clip(by_shoulders, *(sizes / skeleton.scale)))

    def apply(self, take: Take) -> Take:
        """A take of the standard avatar at the origin, on this body."""
        if self.is_standard:
            return take
        root = take.root * self._scale + self._rise * rot.UP
        fitted = replace(take, skeleton=self._skeleton, root=root, rotations=take.rotations.copy())
        gaps = take.positions() * self._scale - fitted.positions()
        for end, tip in _TIPS:
            ik.move_limb(fitted, end, gaps[:, INDEX[tip]])
        return fitted
