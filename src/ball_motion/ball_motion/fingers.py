"""A finger on a screen, as a ray in the world."""

from dataclasses import dataclass

import numpy as np

from ball_motion.rotations import Array

HANDLES = (
    "head",
    "pelvis",
    "l_hand",
    "r_hand",
    "l_ankle",
    "r_ankle",
    "chest",
    "l_elbow",
    "r_elbow",
    "l_knee",
    "r_knee",
)
"""The parts that a page offers. RViz has the first six."""


@dataclass(frozen=True, eq=False)
class Finger:
    """It holds a joint on its ray, or at `origin` itself if `direction` is zero. A `pinned` one starts no action."""

    id: int
    joint: str
    origin: Array
    direction: Array
    pinned: bool = False

    @property
    def across(self) -> Array:
        """The matrix (3, 3) that keeps the part of a vector that the camera sees."""
        return np.eye(3) - np.outer(self.direction, self.direction)

    def nearest(self, point: Array) -> Array:
        """Return the point on the ray that is nearest to another."""
        return self.origin + self.direction * (self.direction @ (point - self.origin))

    @classmethod
    def through(cls, id: int, joint: str, camera: Array, point: Array) -> "Finger":
        """Return the finger whose ray runs from a camera through a point."""
        return cls(id, joint, camera, (point - camera) / np.linalg.norm(point - camera))
