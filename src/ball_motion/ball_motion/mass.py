"""The centre of mass, and what its flight says about a take's frame rate."""

import numpy as np

from ball_motion import curves, feet
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES
from ball_motion.take import Take

GRAVITY = 9.81
# Each segment's two ends and its share of the body's mass, after Dempster's tables.
_SEGMENTS = [
    ("pelvis", "spine", 0.142),
    ("spine", "chest", 0.139),
    ("chest", "neck", 0.216),
    ("head", "head", 0.081),
] + [
    (f"{side}_{a}", f"{side}_{b}", share)
    for side in SIDES
    for a, b, share in (
        ("shoulder", "elbow", 0.028),
        ("elbow", "wrist", 0.016),
        ("hand", "hand", 0.006),
        ("hip", "knee", 0.1),
        ("knee", "ankle", 0.0465),
        ("ankle", "toe", 0.0145),
    )
]
_JOINT_SHARES = sum(
    share * (0.56 * np.eye(len(JOINTS))[INDEX[a]] + 0.44 * np.eye(len(JOINTS))[INDEX[b]]) for a, b, share in _SEGMENTS
)


def centre_of_mass(positions: Array) -> Array:
    """(..., 3), from joint positions (..., joints, 3)."""
    return _JOINT_SHARES @ positions


def apparent_gravity(take: Take) -> float | None:
    """The m/s^2 at which the centre of mass falls in the take's highest jump. None if it has no clear one."""
    positions = take.positions()
    clear = np.minimum(feet.sole_heights(take, positions).min(axis=1), positions[..., 2].min(axis=1) - 0.08) > 0.04
    height = centre_of_mass(positions)[:, 2]
    inverted = positions[:, INDEX["head"], 2] < positions[:, 0, 2]
    jumps = []
    for first, last in curves.runs(clear):
        if last - first >= 4 and first > 0 and last < len(take) - 1:
            arc = height[first : last + 1]
            (bend, *_), (misfit,), *_ = np.polyfit(take.times[: len(arc)], arc, 2, full=True)
            rise = arc.max() - max(arc[0], arc[-1])
            # Stairs are no parabola. A slow arc upside down is a cartwheel, on arms that may not reach the floor.
            on_hands = -2 * bend < GRAVITY and inverted[first : last + 1].any()
            if rise > 0.03 and np.sqrt(misfit / len(arc)) < 0.15 * rise and not on_hands:
                jumps.append((rise, -2 * float(bend)))
    return max(jumps)[1] if jumps else None


def frame_rate_warning(take: Take) -> str | None:
    gravity = apparent_gravity(take)
    if gravity is None or gravity <= 0 or 0.45 < gravity / GRAVITY < 1.7:
        return None
    likely = take.fps * np.sqrt(GRAVITY / gravity)
    halvings = np.log2(likely / take.fps)  # A rate is most often out by a factor of two.
    usual = round(take.fps * 2 ** round(halvings) if abs(halvings - round(halvings)) < 0.35 else likely)
    cause = f"a jump shows a gravity of {gravity:.1f} m/s^2"
    return f"{cause}, so the frame rate is probably {usual}, not {take.fps:g}; try --source-fps {usual}"
