"""Our rotations and colours, as viser takes them."""

import numpy as np

from ball_motion.rotations import Array
from ball_view import looks


def to_wxyz(rotations: Array) -> Array:
    """Return xyzw quaternions (..., 4) in the order wxyz."""
    return rotations[..., [3, 0, 1, 2]].astype(np.float32)


def linear_bytes(colours: object) -> Array:
    """Colours from 0 to 1, in linear light from 0 to 255, as the page's materials take them."""
    return (255 * np.array(colours) ** looks.GAMMA).astype(np.uint8)
