"""What no body does, whatever moves it: bend a knee backwards, break a wrist, or sink into the floor.

Each function edits a take in place, and changes only the frames that are at fault.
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

_UPPER_BONES = both("hip") + both("elbow")
_LOWER_BONES = both("knee") + both("wrist")


def is_in_range(take: Take) -> bool:
    """Whether `hold_in_range` would find nothing to do. It is quick, to be asked of every pose."""
    backwards, bends = _knee_and_wrist_angles(take)
    return bool(backwards.max() <= MOST_KNEE_BACKWARDS and bends.max() <= MOST_WRIST_BEND)


def hold_in_range(take: Take) -> None:
    """Stop the knees and the wrists at the ends of their ranges. Each leg keeps its direction."""
    backwards, bends = _knee_and_wrist_angles(take)
    for index, side in enumerate(SIDES):
        _straighten_knee(take, side, np.maximum(backwards[:, index] - MOST_KNEE_BACKWARDS, 0))
        _straighten_wrist(take, side, np.maximum(bends[:, index] - MOST_WRIST_BEND, 0))


def _knee_and_wrist_angles(take: Take) -> tuple[Array, Array]:
    """Return the radians (frames, 2) by which each knee bends backwards, and by which each wrist bends any way."""
    local = rot.multiply(rot.inverse(take.rotations[:, _UPPER_BONES]), take.rotations[:, _LOWER_BONES])
    axes = rot.to_matrix(local)[..., 2]
    backwards = np.arctan2(-axes[:, :2, 0], axes[:, :2, 2])
    return backwards * (backwards < FOLDED_KNEE), np.arccos(axes[:, 2:, 2].clip(-1, 1))


def _straighten_knee(take: Take, side: str, angles: Array) -> None:
    thigh = INDEX[f"{side}_hip"]
    shin = INDEX[f"{side}_knee"]
    hinges = rot.rotate(take.rotations[:, thigh], rot.LEFT)
    thigh_share = take.skeleton.length(f"{side}_ankle") / take.skeleton.leg_length
    take.rotations[:, thigh] = rot.multiply(rot.about(hinges, -thigh_share * angles), take.rotations[:, thigh])
    take.rotations[:, shin] = rot.multiply(rot.about(hinges, (1 - thigh_share) * angles), take.rotations[:, shin])


def _straighten_wrist(take: Take, side: str, angles: Array) -> None:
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
