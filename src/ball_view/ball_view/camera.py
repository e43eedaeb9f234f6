"""A camera that is never rolled, and where it sees a point."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

Size = tuple[int, int]
"""A picture's width and height, in pixels."""

FOCAL_LENGTH = 2.6
"""In picture heights. It is a mild telephoto, which keeps the body's proportions."""
NEAREST_DEPTH = 0.2
"""Metres. Nothing nearer is seen."""


@dataclass(frozen=True)
class Camera:
    """Looks at `target` from `azimuth` (radians from +x), so that `span` metres fill the picture's height."""

    target: Array
    span: float
    azimuth: float = -0.7
    elevation: float = 0.2

    @cached_property
    def basis(self) -> Array:
        """Its axes in the world, as rows: right, down and ahead."""
        back = rot.rotate(rot.from_euler("zy", np.array([self.azimuth, -self.elevation])), rot.FORWARD)
        right = rot.unit(rot.cross(rot.UP, back))
        return np.stack([right, rot.cross(right, back), -back])

    @property
    def eye(self) -> Array:
        return self.target - self.basis[2] * FOCAL_LENGTH * self.span

    def project(self, points: Array, size: Size) -> tuple[Array, Array, Array]:
        """Return, for `points` (n, 3), pixels from the left, pixels from the top, and metres ahead."""
        width, height = size
        right, down, ahead = self.basis.astype(points.dtype) @ (points - self.eye.astype(points.dtype)).T
        pixels_per_metre = FOCAL_LENGTH * height / np.maximum(ahead, NEAREST_DEPTH)
        return right * pixels_per_metre + width / 2, down * pixels_per_metre + height / 2, ahead

    def rays(self, x: Array, y: Array, size: Size) -> Array:
        """Return the directions (3, n) through the places (n,) in the picture. Each goes one metre ahead."""
        width, height = size
        focal = FOCAL_LENGTH * height
        in_camera = np.stack([(x - width / 2) / focal, (y - height / 2) / focal, np.ones_like(x)])
        return self.basis.T.astype(x.dtype) @ in_camera
