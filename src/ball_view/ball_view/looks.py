"""How balls look, in every viewer."""

import numpy as np

from ball_motion.body import COLOURS
from ball_motion.rotations import FORWARD, Array
from ball_motion.skeleton import INDEX, SIDES, Skeleton

_GOLDEN = (1 + 5**0.5) / 2
CORNERS = np.array([np.roll([0, a, b * _GOLDEN], shift) for shift in range(3) for a in (-1, 1) for b in (-1, 1)])
CORNERS /= np.linalg.norm(CORNERS[0])
BALL_COLOURS = {"football": (0.96, 0.96, 0.95), "basketball": (0.90, 0.42, 0.12)}
PLAIN_BALLS = ((0.97, 0.78, 0.1), (0.9, 0.15, 0.15), (0.15, 0.7, 0.3), (0.65, 0.25, 0.85), (1.0, 0.5, 0.1))
TRAIL_COLOUR = (1.0, 0.72, 0.2)
PATH_COLOUR = (0.2, 0.7, 0.4)
ARC_COLOUR = (0.35, 0.75, 0.95)
PATTERN_COLOUR = (0.10, 0.10, 0.12)


def is_pattern(kind: str, directions: Array) -> Array:
    """Where a ball has its dark patches or seams, which show its spin, for unit vectors (..., 3) in its frame."""
    if kind == "football":
        return (directions @ CORNERS.T).max(axis=-1) > 0.95
    x, _, z = np.moveaxis(abs(directions), -1, 0)
    if kind != "basketball":
        return z < 0.08
    return (np.minimum(x, z) < 0.035) | (abs(x - 0.55 - 0.25 * z * z) < 0.03)


def colours_of(who: str) -> dict[str, tuple[float, float, float]]:
    """By material. The rival wears red."""
    return COLOURS | ({"shirt": (0.8, 0.17, 0.15), "shoe": (0.15, 0.15, 0.18)} if who == "rival" else {})


def main_colour(kind: str, number: int) -> tuple[float, float, float]:
    """Juggling balls differ, so that the eye can follow each."""
    return BALL_COLOURS.get(kind, PLAIN_BALLS[number % len(PLAIN_BALLS)])


def muscle_colour(activation: float) -> tuple[float, float, float]:
    """From blue when relaxed to red when contracted. The usual range of an elbow is stretched over most of that."""
    share = float(np.clip(np.nan_to_num(2.5 * activation - 0.75), 0, 1))
    return 0.1 + 0.85 * share, 0.25 - 0.15 * share + 1.6 * share * (1 - share), 0.95 - 0.85 * share


def muscle_patches(skeleton: Skeleton) -> list[tuple[str, Array, float]]:
    """For each biceps and triceps: its joint, its capsule's ends (2, 3) in that joint's frame, and its radius."""
    along = np.outer([0.48, 0.74], skeleton.offsets[INDEX["l_elbow"]])
    return [
        (f"{side}_shoulder", along + FORWARD * way * 0.019 * skeleton.scale, 0.035 * skeleton.scale)
        for side in SIDES
        for way in (1, -1)
    ]


def ball_colours(kind: str, directions: Array, number: int = 0) -> Array:
    """RGB from 0 to 1, (..., 3)."""
    return np.where(is_pattern(kind, directions)[..., None], PATTERN_COLOUR, main_colour(kind, number))
