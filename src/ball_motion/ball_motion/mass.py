"""The centre of mass, and what its flight says about a take's frame rate."""

import numpy as np

from ball_motion import curves, feet
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES
from ball_motion.take import Take

GRAVITY = 9.81
SEGMENT_CENTRE = 0.44
"""The share of the way along a segment at which its mass is centred."""
AIRBORNE_HEIGHT = 0.04
"""Metres that the whole body must clear in a jump."""
JOINT_RADIUS = 0.08
"""Metres from a joint to the skin, for a body that rolls on the floor."""
FEWEST_JUMP_FRAMES = 5
LEAST_RISE = 0.03
"""Metres."""
MOST_MISFIT = 0.15
"""A jump's RMS distance from its parabola, as a share of its rise. Stairs are no parabola."""
PLAUSIBLE_GRAVITY = (0.45, 1.7)
"""As shares of the true one. A frame rate that is out by a factor of two gives 0.25 or 4."""

# Each segment's two ends and its share of the body's mass, after Dempster's tables.
_TRUNK_SEGMENTS = [
    ("pelvis", "spine", 0.142),
    ("spine", "chest", 0.139),
    ("chest", "neck", 0.216),
    ("head", "head", 0.081),
]
_LIMB_SEGMENTS = [
    ("shoulder", "elbow", 0.028),
    ("elbow", "wrist", 0.016),
    ("hand", "hand", 0.006),
    ("hip", "knee", 0.1),
    ("knee", "ankle", 0.0465),
    ("ankle", "toe", 0.0145),
]


def _joint_shares() -> Array:
    """Split each segment's mass between the joints at its ends."""
    limbs = [(f"{side}_{start}", f"{side}_{end}", share) for side in SIDES for start, end, share in _LIMB_SEGMENTS]
    shares = np.zeros(len(JOINTS))
    for start, end, share in _TRUNK_SEGMENTS + limbs:
        shares[INDEX[start]] += share * (1 - SEGMENT_CENTRE)
        shares[INDEX[end]] += share * SEGMENT_CENTRE
    return shares


_JOINT_SHARES = _joint_shares()


def centre_of_mass(positions: Array) -> Array:
    """Return the centre of mass (..., 3), from joint positions (..., joints, 3)."""
    return _JOINT_SHARES @ positions


def apparent_gravity(take: Take) -> float | None:
    """Return the m/s^2 at which the centre of mass falls in the take's highest jump, or None if it has no clear one."""
    positions = take.positions()
    lowest_sole = feet.sole_heights(take, positions).min(axis=1)
    lowest_skin = positions[..., 2].min(axis=1) - JOINT_RADIUS
    is_airborne = np.minimum(lowest_sole, lowest_skin) > AIRBORNE_HEIGHT
    is_inverted = positions[:, INDEX["head"], 2] < positions[:, INDEX["pelvis"], 2]
    heights = centre_of_mass(positions)[:, 2]
    jumps = []
    for first, last in curves.runs(is_airborne):
        arc = heights[first : last + 1]
        if len(arc) < FEWEST_JUMP_FRAMES or first == 0 or last == len(take) - 1:
            continue
        coefficients, residuals, *_ = np.polyfit(take.times[: len(arc)], arc, 2, full=True)
        gravity = -2 * float(coefficients[0])
        misfit = np.sqrt(residuals[0] / len(arc))
        rise = arc.max() - max(arc[0], arc[-1])
        # A slow arc upside down is a cartwheel, on arms that may not reach the floor.
        is_on_hands = gravity < GRAVITY and is_inverted[first : last + 1].any()
        if rise > LEAST_RISE and misfit < MOST_MISFIT * rise and not is_on_hands:
            jumps.append((rise, gravity))
    return max(jumps)[1] if jumps else None


def frame_rate_warning(take: Take) -> str | None:
    """Return a warning, with a likelier rate, if a jump shows that the take's frame rate is wrong."""
    gravity = apparent_gravity(take)
    weakest, strongest = PLAUSIBLE_GRAVITY
    if gravity is None or gravity <= 0 or weakest < gravity / GRAVITY < strongest:
        return None
    likely = take.fps * np.sqrt(GRAVITY / gravity)
    doublings = np.log2(likely / take.fps)
    if abs(doublings - round(doublings)) < 0.35:  # A rate is most often out by a factor of two.
        likely = take.fps * 2 ** round(doublings)
    rate = round(likely)
    cause = f"a jump shows a gravity of {gravity:.1f} m/s^2"
    return f"{cause}, so the frame rate is probably {rate}, not {take.fps:g}; try --source-fps {rate}"
