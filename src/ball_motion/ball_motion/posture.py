"""What no body does, whatever moves it: bend a knee backwards, break a wrist, or sink into the floor.

Each function that mends a take does so in place, and changes only the frames that are at fault.
"""

import numpy as np

from ball_motion import ik
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, below, both
from ball_motion.take import Take

MOST_KNEE_BACKWARDS = np.radians(4)
FOLDED_KNEE = np.radians(90)
"""A shin that seems to be further forward than this has folded past the thigh from behind."""
MOST_WRIST_BEND = np.radians(83)
DEEPEST_IN_FLOOR = 0.007
"""Metres by which a sole or a palm may give."""

_UPPER_AND_LOWER_BONES = np.array(both("hip") + both("elbow") + both("knee") + both("wrist"))


def is_in_range(take: Take) -> bool:
    """Whether `hold_in_range` would find nothing to do. It is quick, to be asked of every pose."""
    return bool(_past_range(take).max() <= 0)


def hold_in_range(take: Take) -> None:
    """Stop the knees and the wrists at the ends of their ranges. Each leg keeps its direction."""
    excess = np.maximum(_past_range(take), 0)
    for side, knee, wrist in zip(SIDES, excess.T[:2], excess.T[2:]):
        _straighten_knee(take, side, knee)
        straighten_wrist(take, side, wrist)


def _past_range(take: Take) -> Array:
    """Return the radians (frames, 4) by which the knees bend too far backwards, and then the wrists too far any way."""
    matrices = rot.to_matrix(take.rotations.take(_UPPER_AND_LOWER_BONES, axis=1))
    # Each lower bone's z axis, in the frame of the bone above it.
    x, y, z = np.einsum("fbrc,fbr->cbf", matrices[:, :4], matrices[:, 4:, :, 2])
    backwards = np.arctan2(-x[:2], z[:2])
    bends = np.arctan2(np.hypot(x[2:], y[2:]), z[2:])
    return np.concatenate([backwards * (backwards < FOLDED_KNEE) - MOST_KNEE_BACKWARDS, bends - MOST_WRIST_BEND]).T


def _straighten_knee(take: Take, side: str, angles: Array) -> None:
    thigh = INDEX[f"{side}_hip"]
    shin = INDEX[f"{side}_knee"]
    hinges = rot.rotate(take.rotations[:, thigh], rot.LEFT)
    thigh_share = take.skeleton.length(f"{side}_ankle") / take.skeleton.leg_length
    take.rotations[:, thigh] = rot.multiply(rot.about(hinges, -thigh_share * angles), take.rotations[:, thigh])
    take.rotations[:, shin] = rot.multiply(rot.about(hinges, (1 - thigh_share) * angles), take.rotations[:, shin])


def straighten_wrist(take: Take, side: str, angles: Array) -> None:
    """Turn a hand toward the line of its forearm, by radians (frames,)."""
    forearm = rot.rotate(take.rotations[:, INDEX[f"{side}_elbow"]], rot.UP)
    hand = rot.rotate(take.rotations[:, INDEX[f"{side}_wrist"]], rot.UP)
    ik.turn_joint(take, f"{side}_wrist", rot.about(rot.unit(rot.cross(hand, forearm)), angles))


def too_deep(take: Take, axes: Array | None = None) -> Array:
    """Return the metres (frames, capsules) by which the drawn body is further in the floor than it may be.

    They are negative where it is not. Pass the body's `axes` if they are at hand.
    """
    body = body_of(take.skeleton)
    if axes is None:
        axes = body.axes(take)
    return body.radii - DEEPEST_IN_FLOOR - np.minimum(axes[..., 0, 2], axes[..., 1, 2])


def is_sound(take: Take, axes: Array) -> Array:
    """Return whether each frame has its joints in range and its body, with these `axes`, above the floor."""
    return (_past_range(take).max(axis=1) <= 0) & (too_deep(take, axes).max(axis=1) <= 0)


def keep_above_floor(take: Take) -> None:
    """Lift each foot or hand that is in the floor by bending its limb, and then the whole body if it still is."""
    joints = body_of(take.skeleton).joints
    depths = too_deep(take)
    for end in ("l_ankle", "r_ankle", "l_wrist", "r_wrist"):
        lifts = depths[:, np.isin(joints, below(end))].max(axis=1)
        frames = np.flatnonzero(lifts > 0)
        if len(frames):
            sunk = take[frames]
            ik.move_limb(sunk, end, lifts[frames, None] * rot.UP)
            take.rotations[frames] = sunk.rotations
    take.root[:, 2] += np.maximum(too_deep(take).max(axis=1), 0)
