"""The athlete's trainers, lofted over its feet's capsules, so that they meet the ball and the floor as those do."""

import numpy as np

from ball_motion.athlete.bones import only
from ball_motion.athlete.kit import Pieces
from ball_motion.body import SHOE_RADIUS, part_of
from ball_motion.rotations import Array
from ball_motion.sheet import Sheet, ramp, tube
from ball_motion.skeleton import INDEX, SIDES, Skeleton

SECTIONS = 26
SIDES_OF_SECTION = 20
LAST = {
    0.0: 0.0,
    0.02: 0.5,
    0.08: 0.82,
    0.18: 0.97,
    0.4: 0.98,
    0.68: 1.06,
    0.82: 1.02,
    0.93: 0.74,
    0.985: 0.38,
    1.0: 0.0,
}
"""The shoe's half width in SHOE_RADIUS, by the share of its length from the heel."""
WIDEST_AT = 0.4
"""A share of its height."""
ROUND = 0.85
BOXY = 0.68
"""The exponents of a section's superellipse: over the forefoot, and at the sole and round the ankle."""
# Metres.
SLIMMING = 0.004
"""The shoe's top lies this far within the capsules, which are bulkier than a shoe."""
HEEL_BEVEL = 0.018
TOE_SPRING = 0.014
"""How far the sole's ends curve up, as the capsules' do. They would otherwise sink when the foot rolls."""
SOLE_THICKNESS = 0.019
COLLAR_HEIGHT = 0.016
"""Above the ankle, at the heel."""
TOE_BEND = 0.025
"""The shoe bends over this length, either side of the toe joint."""
LACES = (0.43, 0.49, 0.55, 0.61)
"""Shares of the length."""
LACE_WIDTH = 0.006
LACE_LENGTH = 0.036


def shoe_pieces(skeleton: Skeleton, joints: Array) -> Pieces:
    """Return both shoes, level, at the ankles of `joints` (joints, 3)."""
    return [piece for side in SIDES for piece in _shoe(skeleton, side, joints[INDEX[f"{side}_ankle"]])]


def _shoe(skeleton: Skeleton, side: str, ankle: Array) -> Pieces:
    toe = skeleton.offsets[INDEX[f"{side}_toe"]]
    rings = _sections(skeleton, side)
    on_toe = ramp(rings[..., 0].reshape(-1, 1), toe[0] - TOE_BEND, toe[0] + TOE_BEND)
    shoe = tube(ankle + rings, (1 - on_toe) * only(f"{side}_ankle") + on_toe * only(f"{side}_toe"))
    heel, tip = ankle[0] + rings[[0, -1], 0, 0]

    shares = (shoe.vertices[:, 0] - heel) / (tip - heel)
    floor = ankle[2] - skeleton.ankle_height
    welt = floor + SOLE_THICKNESS + 0.008 * ramp(shares, 0.5, 0.1) + 0.008 * ramp(shares, 0.8, 1.0)
    upper, sole = shoe.split(shoe.vertices[:, 2] - welt)
    top = upper.where(upper.normals[:, 2] > 0.1)
    laces = [_lace(top, heel + share * (tip - heel), ankle[1]) for share in LACES]
    return [("shoe", upper), ("sole", sole), *(("sole", lace) for lace in laces)]


def _sections(skeleton: Skeleton, side: str) -> Array:
    """Return rings (SECTIONS, SIDES_OF_SECTION, 3) from the heel to the tip, in the ankle's frame."""
    toe = INDEX[f"{side}_toe"]
    foot = part_of(skeleton, (INDEX[f"{side}_ankle"], toe))
    ends = foot.ends + np.outer(foot.joints == toe, skeleton.offsets[toe])[:, None]
    centres = np.linspace(ends[:, 0], ends[:, 1], 12).reshape(-1, 3)
    radii = np.tile(foot.radii, 12)
    heel = (centres[:, 0] - radii).min()
    tip = (centres[:, 0] + radii).max()
    shares = (1 - np.cos(np.linspace(0, np.pi, SECTIONS))) / 2  # They lie closer where the ends curve.
    x = heel + shares * (tip - heel)

    squared = radii**2 - (x[:, None] - centres[:, 0]) ** 2
    top = np.where(squared > -1e-9, centres[:, 2] + np.sqrt(abs(squared)), -np.inf).max(axis=1) - SLIMMING
    top = np.maximum(top, np.where(x < 0, COLLAR_HEIGHT - 0.03 * ramp(shares, 0.06, 0), -np.inf))
    top[1:-1] = (top[:-2] + 2 * top[1:-1] + top[2:]) / 4
    lift = HEEL_BEVEL * np.clip(1 - shares / 0.16, 0, 1) ** 2 + TOE_SPRING * np.clip((shares - 0.8) / 0.2, 0, 1) ** 2
    bottom = lift - skeleton.ankle_height
    half_width = SHOE_RADIUS * np.interp(shares, list(LAST), list(LAST.values()))

    # A section is an arch on a flat sole with rounded edges.
    angles = 2 * np.pi * np.arange(SIDES_OF_SECTION) / SIDES_OF_SECTION
    is_upper = np.sin(angles) > 0
    roundness = np.where(is_upper, BOXY + (ROUND - BOXY) * ramp(shares[:, None], 0.3, 0.5), BOXY)
    across = np.sign(np.cos(angles)) * abs(np.cos(angles)) ** roundness
    up = WIDEST_AT + np.where(is_upper, 1 - WIDEST_AT, -WIDEST_AT) * abs(np.sin(angles)) ** roundness
    y = half_width[:, None] * across
    z = bottom[:, None] + (top - bottom)[:, None] * up
    return np.stack(np.broadcast_arrays(x[:, None], y, z), axis=-1)


def _lace(top: Sheet, x: float, y: float) -> Sheet:
    for axis, middle, size in ((0, x, LACE_WIDTH), (1, y, LACE_LENGTH)):
        for sign in (1, -1):
            top = top.cut(size / 2 + sign * (top.vertices[:, axis] - middle))
    return top.raised(0.0015)
