"""How balls look, in every viewer."""

import numpy as np

from ball_motion.rotations import Array

_GOLDEN = (1 + 5**0.5) / 2
CORNERS = np.array([np.roll([0, a, b * _GOLDEN], shift) for shift in range(3) for a in (-1, 1) for b in (-1, 1)])
CORNERS /= np.linalg.norm(CORNERS[0])
BALL_COLOURS = {"football": (0.96, 0.96, 0.95), "basketball": (0.90, 0.42, 0.12)}
PLAIN_BALL = (0.95, 0.78, 0.15)
TRAIL_COLOUR = (1.0, 0.72, 0.2)
ARC_COLOUR = (0.35, 0.75, 0.95)
PATTERN_COLOUR = (0.10, 0.10, 0.12)


def is_pattern(kind: str, directions: Array) -> Array:
    """Where a ball has its dark patches or seams, which show its spin, for unit vectors (..., 3) in its frame."""
    if kind == "football":
        return (directions @ CORNERS.T).max(axis=-1) > 0.95
    x, _, z = np.moveaxis(abs(directions), -1, 0)
    return (np.minimum(x, z) < 0.035) | (abs(x - 0.55 - 0.25 * z * z) < 0.03)


def ball_colours(kind: str, directions: Array) -> Array:
    """RGB from 0 to 1, (..., 3)."""
    return np.where(is_pattern(kind, directions)[..., None], PATTERN_COLOUR, BALL_COLOURS.get(kind, PLAIN_BALL))
