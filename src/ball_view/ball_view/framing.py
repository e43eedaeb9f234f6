"""Where a camera must stand to have some points in view."""

from dataclasses import replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_view.camera import FOCAL_LENGTH, Camera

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


def nearest_eye(points: Array, direction: Array, aside: float, up: float) -> tuple[Array, float]:
    """Return the nearest place from which all the `points` (n, 3) are seen along a `direction`, and their median depth.

    The view opens to each side by the slope `aside`, and up and down by `up`. Unlike `framed`, it does not look
    at the points' middle, so a near player stays large beside a far goal.
    """
    to_right = rot.unit(rot.cross(direction, rot.UP))
    basis = np.stack([to_right, rot.cross(to_right, direction), direction])
    across, above, ahead = (points @ basis.T).T
    level, level_depth = _apex(across, ahead, aside)
    height, height_depth = _apex(above, ahead, up)
    depth = min(level_depth, height_depth)
    return np.array([level, height, depth]) @ basis, float(np.median(ahead) - depth)


def _apex(offsets: Array, depths: Array, slope: float) -> tuple[float, float]:
    """The offset and depth of the deepest wedge that holds the points. Its sides open by this slope."""
    low_side = (offsets + slope * depths).min()
    high_side = (offsets - slope * depths).max()
    depth = (low_side - high_side) / (2 * slope)
    return low_side - slope * depth, depth
