"""The colours and patterns that every viewer and output shares. A colour is red, green and blue from 0 to 1."""

import colorsys

import numpy as np

from ball_motion.body import COLOURS
from ball_motion.rotations import FORWARD, Array
from ball_motion.skeleton import INDEX, SIDES, Skeleton

Colour = tuple[float, float, float]

GAMMA = 2.2
"""A colour to this power is in linear light."""
BALL_COLOURS = {"football": (0.96, 0.96, 0.95), "basketball": (0.90, 0.42, 0.12), "tennis": (0.78, 0.88, 0.1)}
PLAIN_BALLS = ((0.97, 0.78, 0.1), (0.9, 0.15, 0.15), (0.15, 0.7, 0.3), (0.65, 0.25, 0.85), (1.0, 0.5, 0.1))
"""A ball of any other kind takes one of these, by its number."""
DARK_SHOE = (0.15, 0.15, 0.18)
SHIRTS = (
    (0.8, 0.17, 0.15),
    (0.95, 0.78, 0.12),
    (0.12, 0.6, 0.3),
    (0.55, 0.25, 0.75),
    (0.95, 0.95, 0.95),
    (0.1, 0.72, 0.78),
    (0.95, 0.5, 0.7),
)
"""Those of the players after the first: red, yellow, green, purple, white, turquoise and pink."""
WHITE = (0.95, 0.95, 0.94)
COMPLEXIONS = (
    (COLOURS["skin"], COLOURS["hair"]),
    ((0.66, 0.46, 0.33), (0.11, 0.09, 0.08)),
    ((0.47, 0.32, 0.23), (0.08, 0.07, 0.07)),
    ((0.92, 0.74, 0.62), (0.62, 0.45, 0.22)),
    ((0.8, 0.61, 0.44), (0.1, 0.09, 0.09)),
)
"""The athletes' skin and hair, in the players' order."""
IRIS_COLOUR = (0.16, 0.11, 0.08)
TRAIL_COLOUR = (1.0, 0.72, 0.2)
PATH_COLOUR = (0.2, 0.7, 0.4)
ESTIMATE_COLOUR = (0.97, 0.6, 0.72)
ARC_COLOUR = (0.35, 0.75, 0.95)
PATTERN_COLOUR = (0.10, 0.10, 0.12)
TENNIS_SEAM_COLOUR = (0.98, 0.98, 0.95)
BALL_SIDES = 96
"""How many faces go round a ball's mesh. The pattern is painted on its vertices, so fewer would blur the seams."""

_GOLDEN_RATIO = (1 + 5**0.5) / 2
PATCH_CENTRES = np.array(
    [np.roll([0, y, z * _GOLDEN_RATIO], shift) for shift in range(3) for y in (-1, 1) for z in (-1, 1)]
)
"""Unit vectors to a football's twelve dark patches, which lie at the corners of an icosahedron."""
PATCH_CENTRES /= np.linalg.norm(PATCH_CENTRES[0])
_PATCH_COSINE = 0.95
"""A patch reaches 18 degrees from its centre."""
# Half the width of each kind of line, in radii.
_BAND = 0.08
_STRAIGHT_SEAM = 0.035
_CURVED_SEAM = 0.03
_TENNIS_SEAM = 0.1

_USUAL_ACTIVATIONS = (0.3, 0.7)
"""The range that an elbow's muscles mostly work in, which is stretched over the whole scale of colours."""
_RELAXED_HUE = 0.64
_MUSCLE_SATURATION = 0.9
_MUSCLE_BRIGHTNESS = 0.95
"""Only the hue varies, since a dull colour on the way from blue to red would pass for skin."""
_MUSCLE_SPAN = (0.48, 0.74)
"""Where a muscle's patch begins and ends, as shares of the upper arm."""
# Metres, on a body of the standard size: the patch shows through the front or the back of the arm.
_MUSCLE_OFFSET = 0.019
_MUSCLE_RADIUS = 0.035


def kit(number: int) -> dict[str, Colour]:
    """A player's colours by material, for its place among the players. Each has a shirt of its own."""
    return COLOURS | {"shoe": DARK_SHOE, "shirt": SHIRTS[(number - 1) % len(SHIRTS)]} if number else COLOURS


def athlete_colours(number: int) -> dict[str, Colour]:
    """A player's `kit` on the athlete, which has more materials, and a complexion of its own."""
    colours = kit(number)
    skin, hair = COMPLEXIONS[number % len(COMPLEXIONS)]
    is_pale = min(colours["shirt"]) > 0.8
    trim = colours["shorts"] if is_pale else WHITE
    return colours | {"skin": skin, "hair": hair, "trim": trim, "sole": WHITE, "eye": WHITE, "iris": IRIS_COLOUR}


def main_colour(kind: str, number: int) -> Colour:
    """Juggling balls differ, so that the eye can follow each."""
    return BALL_COLOURS.get(kind, PLAIN_BALLS[number % len(PLAIN_BALLS)])


def pattern_colour(kind: str) -> Colour:
    return TENNIS_SEAM_COLOUR if kind == "tennis" else PATTERN_COLOUR


def is_pattern(kind: str, directions: Array) -> Array:
    """Where a ball has its patches or seams, which show its spin, for unit vectors (..., 3) in its frame."""
    if kind == "football":
        return (directions @ PATCH_CENTRES.T).max(axis=-1) > _PATCH_COSINE
    if kind == "tennis":
        x, y, z = np.moveaxis(directions, -1, 0)
        return abs(z - 2 * x * y) < _TENNIS_SEAM  # A saddle cuts a sphere along much the same curve.
    x, _, z = np.moveaxis(abs(directions), -1, 0)
    if kind == "basketball":
        on_straight_seam = np.minimum(x, z) < _STRAIGHT_SEAM
        on_curved_seam = abs(x - 0.55 - 0.25 * z * z) < _CURVED_SEAM
        return on_straight_seam | on_curved_seam
    return z < _BAND


def ball_colours(kind: str, directions: Array, number: int = 0) -> Array:
    """A ball's colour (..., 3) in each of the directions."""
    return np.where(is_pattern(kind, directions)[..., None], pattern_colour(kind), main_colour(kind, number))


def muscle_colour(activation: float) -> Colour:
    """A muscle goes from blue when relaxed, through green, to red when contracted."""
    low, high = _USUAL_ACTIVATIONS
    share = float(np.clip(np.nan_to_num((activation - low) / (high - low)), 0, 1))
    return colorsys.hsv_to_rgb(_RELAXED_HUE * (1 - share), _MUSCLE_SATURATION, _MUSCLE_BRIGHTNESS)


def muscle_patches(skeleton: Skeleton) -> list[tuple[str, Array, float]]:
    """For each biceps and triceps: its joint, its capsule's ends (2, 3) in that joint's frame, and its radius."""
    ends = np.outer(_MUSCLE_SPAN, skeleton.offsets[INDEX["l_elbow"]])
    forward = FORWARD * _MUSCLE_OFFSET * skeleton.scale
    radius = _MUSCLE_RADIUS * skeleton.scale
    return [(f"{side}_shoulder", ends + offset, radius) for side in SIDES for offset in (forward, -forward)]
