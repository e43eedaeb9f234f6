"""Where a camera must stand to have some points in view."""

from dataclasses import replace

import numpy as np

from ball_motion.rotations import Array
from ball_view.canvas import FOCAL_LENGTH, Camera

FILLED_SHARE = 0.9
"""How much of the picture's width or height the points take up."""


def framed(points: Array, size: tuple[int, int], *, azimuth: float, elevation: float) -> Camera:
    """Return the nearest camera that has all the `points` (n, 3) in a picture of `size`."""
    camera = Camera(np.zeros(3), 1.0, azimuth, elevation)
    local = points @ camera.basis.T
    middle = (local.min(axis=0) + local.max(axis=0)) / 2
    right, down, ahead = (local - middle).T
    width, height = size
    off_centre = np.maximum(abs(down), abs(right) * height / width)
    # At `ahead` metres beyond the target, the picture is `span + ahead / FOCAL_LENGTH` metres high.
    span = (2 * off_centre / FILLED_SHARE - ahead / FOCAL_LENGTH).max()
    return replace(camera, target=middle @ camera.basis, span=float(span))
