"""The athlete's hair, eyebrows, lips and eyes. Lengths are metres on the standard avatar, from between the eyes."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.athlete.anatomy import EYE, Anatomy
from ball_motion.athlete.bones import only, share_of
from ball_motion.athlete.builds import Build
from ball_motion.athlete.kit import Pieces
from ball_motion.rotations import Array
from ball_motion.sheet import Sheet, ramp, sphere, tube

SKULL_CENTRE = np.array([-0.075, 0.0, 0.02])
HAIRLINE_DEGREES = (0, 20, 38, 50, 64, 71, 79, 85, 100, 114, 128, 150, 180)
HAIRLINE_HEIGHTS = (0.014, -0.006, -0.004, 0.02, 0.022, 0.005, -0.036, -0.054, -0.058)
"""Round the skull from the front. The first four heights are the build's own."""
HAIR_AT_EDGE = 0.002
HAIR_AT_SIDES = 0.005
HAIR_ON_TOP = 0.009
PONYTAIL = (
    (-0.14, 0.025, 0.022),
    (-0.176, 0.034, 0.013),
    (-0.2, 0.026, 0.019),
    (-0.212, -0.005, 0.026),
    (-0.209, -0.048, 0.025),
    (-0.198, -0.095, 0.016),
    (-0.191, -0.14, 0.001),
)
"""The x and z of points along it, and its radius there."""
PONYTAIL_RINGS = 19
PONYTAIL_SIDES = 12
PONYTAIL_SWAY = 0.6
"""The share by which its tip follows the chest, so that it hangs on when the head nods."""
BROW_SPAN = (0.011, 0.054)
"""From the middle of the face."""
IRIS_RADIUS = 0.006


def head_pieces(anatomy: Anatomy, build: Build) -> Pieces:
    body = anatomy.body
    head = body.where(share_of(body.weights, "head", "neck") > 0.5)
    pieces = [("hair", sheet) for sheet in (*_hair(head, build), _brows(head, build.brow_width / 2))]
    if build.has_ponytail:
        pieces.append(("hair", _ponytail()))
    return pieces + _eyes(anatomy.eyeballs)


def _above_hairline(sheet: Sheet, build: Build) -> Array:
    x, y, _ = (sheet.vertices - EYE - SKULL_CENTRE).T
    degrees = np.degrees(np.arctan2(abs(y), x))
    return sheet.vertices[:, 2] - EYE[2] - np.interp(degrees, HAIRLINE_DEGREES, build.forehead + HAIRLINE_HEIGHTS)


def _hair(head: Sheet, build: Build) -> list[Sheet]:
    scalp = head.cut(_above_hairline(head, build))
    height = scalp.vertices[:, 2] - EYE[2]
    full = HAIR_AT_SIDES + (HAIR_ON_TOP - HAIR_AT_SIDES) * ramp(height, 0.02, 0.08)
    hair = scalp.raised(HAIR_AT_EDGE + (full - HAIR_AT_EDGE) * ramp(_above_hairline(scalp, build), 0, 0.02))
    return [hair.moved(hair.vertices), hair.hem(2 * HAIR_AT_EDGE)]


def _brows(head: Sheet, half_width: float) -> Sheet:
    def across(sheet: Sheet) -> Array:
        """0 at a brow's inner end, and 1 at its outer."""
        return (abs(sheet.vertices[:, 1]) - BROW_SPAN[0]) / (BROW_SPAN[1] - BROW_SPAN[0])

    brows = head.where((head.vertices[:, 0] > EYE[0] - 0.02) & (head.normals[:, 0] > 0))
    for sign in (1, -1):
        share = across(brows)
        arch = EYE[2] + 0.021 - 0.018 * (share - 0.55) ** 2
        brows = brows.cut(half_width * (1.2 - 0.8 * share**2) + sign * (brows.vertices[:, 2] - arch))
    brows = brows.cut(across(brows))
    return brows.cut(1 - across(brows)).raised(0.0008)


def _ponytail() -> Sheet:
    taps, shares = curves.cubic_taps(len(PONYTAIL), np.linspace(0, len(PONYTAIL) - 1, PONYTAIL_RINGS))
    x, z, radii = np.einsum("rt,rtc->cr", shares, np.array(PONYTAIL)[taps])
    path = EYE + np.column_stack([x, np.zeros_like(x), z])
    across = rot.cross(rot.unit(np.gradient(path, axis=0)), rot.LEFT)
    angles = 2 * np.pi * np.arange(PONYTAIL_SIDES)[:, None] / PONYTAIL_SIDES
    locks = 1 + 0.1 * np.cos(angles * PONYTAIL_SIDES / 2)
    around = locks * (np.cos(angles) * rot.LEFT + np.sin(angles) * across[:, None])
    on_chest = PONYTAIL_SWAY * ramp(z, z[0], z[-1]).repeat(PONYTAIL_SIDES)[:, None]
    return tube(path[:, None] + radii[:, None, None] * around, (1 - on_chest) * only("head") + on_chest * only("chest"))


def _eyes(eyeballs: Sheet) -> Pieces:
    pieces = []
    for sign in (1, -1):
        points = eyeballs.vertices[sign * eyeballs.vertices[:, 1] > 0]
        centre = (points.max(axis=0) + points.min(axis=0)) / 2
        radius = float(np.ptp(points[:, 2])) / 2
        eye = sphere(centre, radius, only("head"))
        front = eye.cut(eye.vertices[:, 0] - centre[0])
        iris, white = front.split(front.vertices[:, 0] - centre[0] - np.sqrt(radius**2 - IRIS_RADIUS**2))
        pieces += [("iris", iris), ("eye", white)]
    return pieces
