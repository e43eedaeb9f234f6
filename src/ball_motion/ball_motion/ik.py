"""Inverse kinematics of arms and legs, in closed form, for all frames at once. These edit a take in place."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, below, both
from ball_motion.take import Take

__all__ = ["move_limb", "reach", "turn_joint"]

EASY_REACH = 0.97
"""The share of a limb's length within which it reaches a target exactly."""

# A limb's four joints, and the sign of the turn about y that bends its middle one.
_LIMBS = {
    f"{side}_{parts[-2]}": ([f"{side}_{part}" for part in parts], bend)
    for side in "lr"
    for parts, bend in ((("hip", "knee", "ankle", "toe"), 1.0), (("shoulder", "elbow", "wrist", "hand"), -1.0))
}
_LIMBS |= {limb[-1]: (limb, bend) for limb, bend in _LIMBS.values()}
_ARMS = np.array([both("shoulder"), both("elbow")]).T


def ends_limb(joint: str) -> bool:
    """Whether `move_limb` can move this joint."""
    return joint in _LIMBS


def reach(take: Take, end: str, target: Array, *, hinge: Array | None = None) -> None:
    """Bend a limb so that its ankle or wrist is at `target` (frames, 3). The foot or hand keeps its rotation.

    The limb changes as little as it can, unless `hinge` gives the knee's or elbow's y axis in the
    world. A target out of reach straightens the limb toward it.
    """
    (base, middle, tip, _), bend = _LIMBS[end]
    pair, lengths = [INDEX[base], INDEX[middle]], (take.skeleton.length(middle), take.skeleton.length(tip))
    take.rotations[:, pair] = _bent(take.rotations[:, pair], target - take.position(base), *lengths, bend, hinge)


def reach_legs(take: Take, legs: Array) -> None:
    """`reach` for both legs in one pass. `legs` (frames, 2, 3) go from each hip to where its ankle should be."""
    pairs = np.array([both("hip"), both("knee")]).T
    lengths = take.skeleton.length("l_knee"), take.skeleton.length("l_ankle")
    bent = _bent(take.rotations[:, pairs].reshape(-1, 2, 4), legs.reshape(-1, 3), *lengths, 1.0, None)
    take.rotations[:, pairs] = bent.reshape(-1, 2, 2, 4)


def reach_arms(take: Take, wrists: Array, elbows_toward: Array) -> None:
    """`reach` for both arms in one pass, to (frames, 2, 3), with the elbows pointing some way."""
    arms = wrists - take.positions()[:, _ARMS[:, 0]]
    lengths = take.skeleton.length("l_elbow"), take.skeleton.length("l_wrist")
    hinges = rot.cross(arms, elbows_toward).reshape(-1, 3)
    bent = _bent(take.rotations[:, _ARMS].reshape(-1, 2, 4), arms.reshape(-1, 3), *lengths, -1.0, hinges)
    take.rotations[:, _ARMS] = bent.reshape(-1, 2, 2, 4)


def _bent(rotations: Array, wanted: Array, upper: float, lower: float, bend: float, hinge: Array | None) -> Array:
    """New rotations (n, 2, 4) of a limb's two bones, so that together they span `wanted` (n, 3)."""
    direction = rot.unit(wanted)
    line = np.array([-upper, -lower]) @ rot.rotate(rotations, rot.UP) if hinge is None else wanted
    # A joint snaps as its limb straightens, so the last of the reach is given up gradually.
    easy = np.maximum(EASY_REACH * (upper + lower), rot.norm(line) if hinge is None else 0)
    room = np.maximum(0.999 * (upper + lower) - easy, 1e-9)
    span = np.maximum(rot.norm(wanted), abs(upper - lower) + 1e-3)
    span = (np.minimum(span, easy) + room * np.tanh(np.maximum(span - easy, 0) / room))[:, None]
    along = (span**2 + upper**2 - lower**2) / (2 * span)
    aside = np.sqrt(np.maximum(upper**2 - along**2, 0))

    def bones_toward(outward: Array) -> Array:
        joint = along * direction + aside * outward
        return np.stack([joint, span * direction - joint], axis=1)

    if hinge is not None:
        outward = bend * rot.unit(rot.cross(direction, hinge))
        return rot.from_axes(z=-bones_toward(outward), y=bend * rot.cross(outward, direction)[:, None])
    swung = rot.multiply(rot.between(line, direction)[:, None], rotations)
    frames = rot.to_matrix(swung)
    outward = rot.reject(-upper * frames[:, 0, :, 2], direction)
    # A straight limb has no plane of its own, so any further bend goes the way that the joint faces.
    outward += 2 * np.maximum(aside - rot.norm(outward)[:, None], 1e-9) * bend * frames[:, 0, :, 0]
    bones = bones_toward(rot.unit(rot.reject(outward, direction)))
    return rot.multiply(rot.between(-frames[..., 2], bones), swung)


def move_limb(take: Take, end: str, shift: Array, *, turn: Array | None = None, about: Array | None = None) -> None:
    """Shift a foot or hand by (frames, 3), after a `turn` (frames, 4) about world points, or its own joint."""
    tip = _LIMBS[end][0][2]
    place = take.position(tip)
    if turn is not None:
        turn_joint(take, tip, turn)
        if about is not None:
            place = about + rot.rotate(turn, place - about)
    reach(take, end, place + shift)


def loosen(take: Take, end: str, share: Array) -> None:
    """Keep a limb short of straight, by a share (frames,) of the way, so that later corrections have room."""
    base, middle, tip, _ = _LIMBS[end][0]
    start = take.position(base)
    line, length = take.position(tip) - start, take.skeleton.length(middle) + take.skeleton.length(tip)
    excess = np.logaddexp(0, 25 * (rot.norm(line) / length - 0.88)) / 25
    reach(take, end, start + line - rot.unit(line) * (0.65 * length * excess * share)[:, None])


def turn_joint(take: Take, joint: str, turn: Array) -> None:
    """Turn a joint and all that it carries, by world rotations (frames, 4)."""
    carried = below(joint)
    take.rotations[:, carried] = rot.multiply(turn[:, None], take.rotations[:, carried])
