"""The centre of mass, and what its flight says about a take's frame rate."""

import numpy as np

from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES, both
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
MOST_SWERVE = 0.2
"""The same for its distance from a straight, steady course over the floor."""
PLAUSIBLE_GRAVITY = (0.45, 1.7)
"""As shares of the true one. A frame rate that is out by a factor of two gives 0.25 or 4."""
SIZE_DOUBT = 1.5
"""The factor by which that range widens for a body whose true size is not known. Gravity seems to scale with it."""
SUPPORT_SPEED = 0.25
"""A hand or foot that is slower than this share of the body's speed bears it, as on a slope, a box or a bar."""
LEAST_CROUCH = 0.07
"""Metres by which a jump's legs push off or give way. A body that drifts or is lifted does neither."""
STIFF_RISE, STIFF_MISFIT = 0.25, 0.02
"""Without a crouch, an arc must rise these metres and fit this closely, as a jump does that was made by formula."""
CAPTURE_RATES = (8, 500)
"""The frames a second at which motion is recorded. An arc that needs another rate is no jump."""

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


def _jump_gravities(take: Take) -> list[float]:
    """Return the m/s^2 at which the centre of mass falls in each clear jump, the highest first.

    What tells a jump from other arcs must not depend on the frame rate, so it compares lengths and speeds.
    """
    positions = take.positions()
    lowest_sole = feet.sole_heights(take, positions).min(axis=1)
    lowest_skin = positions[..., 2].min(axis=1) - JOINT_RADIUS
    is_airborne = np.minimum(lowest_sole, lowest_skin) > AIRBORNE_HEIGHT
    is_inverted = positions[:, INDEX["head"], 2] < positions[:, INDEX["pelvis"], 2]
    centres = centre_of_mass(positions)
    heights = centres[:, 2]
    above_soles = heights - lowest_sole
    jumps = []
    for first, last in curves.runs(is_airborne):
        arc = heights[first : last + 1]
        if len(arc) < FEWEST_JUMP_FRAMES or first == 0 or last == len(take) - 1:
            continue
        coefficients, residuals, *_ = np.polyfit(np.arange(len(arc)) / take.fps, arc, 2, full=True)
        gravity = -2 * float(coefficients[0])
        misfit = np.sqrt(residuals[0] / len(arc))
        rise = arc.max() - max(arc[0], arc[-1])
        if gravity <= 0 or rise <= LEAST_RISE or misfit >= MOST_MISFIT * rise:
            continue
        _, swerves, *_ = np.polyfit(np.arange(len(arc)), centres[first : last + 1, :2], 1, full=True)
        if np.sqrt(swerves.sum() / len(arc)) > MOST_SWERVE * rise:
            continue
        push_off = above_soles[first] - above_soles[max(first - len(arc), 0) : first].min()
        landing = above_soles[last] - above_soles[last : last + len(arc)].min()
        is_sprung = max(push_off, landing) > LEAST_CROUCH or (rise > STIFF_RISE and misfit < STIFF_MISFIT * rise)
        # A slow arc upside down is a cartwheel, on arms that may not reach the floor.
        is_on_hands = gravity < GRAVITY and is_inverted[first : last + 1].any()
        if is_sprung and not is_on_hands and not _is_supported(positions[first : last + 1]):
            jumps.append((rise, gravity))
    return [gravity for _, gravity in sorted(jumps, reverse=True)]


def _is_supported(positions: Array) -> bool:
    """Whether some hand or foot stands still in most frames of an arc (frames, joints, 3)."""
    body_steps = rot.norm(np.diff(centre_of_mass(positions), axis=0))
    limb_steps = rot.norm(np.diff(positions[:, both("ankle") + both("toe") + both("hand")], axis=0))
    return bool(np.mean(limb_steps.min(axis=1) < SUPPORT_SPEED * body_steps) > 0.5)


def frame_rate_warning(take: Take, *, is_true_size: bool = True) -> str | None:
    """Return a warning, with a likelier rate, if the take has jumps and all of them show that its rate is wrong."""
    gravities = _jump_gravities(take)
    weakest, strongest = PLAUSIBLE_GRAVITY
    doubt = 1.0 if is_true_size else SIZE_DOUBT
    if not gravities or any(weakest / doubt < gravity / GRAVITY < strongest * doubt for gravity in gravities):
        return None
    gravity = gravities[0]
    likely = take.fps * np.sqrt(GRAVITY / gravity)
    doublings = np.log2(likely / take.fps)
    if abs(doublings - round(doublings)) < 0.35:  # A rate is most often out by a factor of two.
        likely = take.fps * 2 ** round(doublings)
    rate = round(likely)
    slowest, fastest = CAPTURE_RATES
    if not slowest <= rate <= fastest:
        return None
    cause = f"a jump shows a gravity of {gravity:.1f} m/s^2"
    return f"{cause}, so the frame rate is probably {rate}, not {take.fps:g}; try --source-fps {rate}"
