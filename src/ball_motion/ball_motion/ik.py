"""Inverse kinematics of arms and legs, in closed form, for all frames at once. These edit a take in place."""

from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, below, both
from ball_motion.take import Take

__all__ = ["move_limb", "reach", "turn_joint"]

EASY_REACH = 0.97
"""The share of a limb's length within which it reaches a target exactly."""
FULL_REACH = 0.999
"""The share of its length that a limb nears, but never reaches, as a target goes out of reach."""
LOOSE_REACH = 0.88
"""The share of a limb's length beyond which `loosen` draws it in."""
LOOSENING = 0.65
"""The share of the excess that `loosen` takes back."""
LOOSENING_SHARPNESS = 25
"""`loosen` sets in smoothly, over about the reciprocal of this share of the limb's length."""
_KNEE_BEND, _ELBOW_BEND = 1.0, -1.0  # The sign of the turn about y that flexes each.


class _Limb(NamedTuple):
    base: str
    middle: str
    tip: str
    bend: float


def _limbs_by_end() -> dict[str, _Limb]:
    limbs: dict[str, _Limb] = {}
    for side in SIDES:
        leg = _Limb(f"{side}_hip", f"{side}_knee", f"{side}_ankle", _KNEE_BEND)
        arm = _Limb(f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist", _ELBOW_BEND)
        limbs |= {leg.tip: leg, f"{side}_toe": leg, arm.tip: arm, f"{side}_hand": arm}
    return limbs


_LIMBS = _limbs_by_end()
# The joints that turn each limb's two bones, with a row for each side.
_LEG_BONES = np.array([both("hip"), both("knee")]).T
_ARM_BONES = np.array([both("shoulder"), both("elbow")]).T


def ends_limb(joint: str) -> bool:
    """Whether `move_limb` can move this joint."""
    return joint in _LIMBS


def reach(take: Take, end: str, target: Array, *, hinge: Array | None = None) -> None:
    """Bend a limb so that its ankle or wrist is at `target` (frames, 3). The foot or hand keeps its rotation.

    `end` is the limb's ankle, toe, wrist or hand. The limb changes as little as it can, unless `hinge` gives the
    knee's or elbow's y axis in the world. A target out of reach straightens the limb toward it.
    """
    limb = _LIMBS[end]
    bones = [INDEX[limb.base], INDEX[limb.middle]]
    wanted = target - take.position(limb.base)
    take.rotations[:, bones] = _two_bone_ik(take.rotations[:, bones], wanted, *_lengths(take, limb), limb.bend, hinge)


def reach_legs(take: Take, legs: Array) -> None:
    """Do `reach` for both legs in one pass. `legs` (frames, 2, 3) go from each hip to where its ankle should be."""
    rotations = take.rotations[:, _LEG_BONES].reshape(-1, 2, 4)
    bent = _two_bone_ik(rotations, legs.reshape(-1, 3), *_lengths(take, _LIMBS["l_ankle"]), _KNEE_BEND, None)
    take.rotations[:, _LEG_BONES] = bent.reshape(-1, 2, 2, 4)


def reach_arms(take: Take, wrists: Array, elbows_toward: Array) -> None:
    """Do `reach` for both arms in one pass, to `wrists` (frames, 2, 3), with the elbows pointing as given."""
    arms = wrists - take.positions()[:, _ARM_BONES[:, 0]]
    hinges = rot.cross(arms, elbows_toward).reshape(-1, 3)
    rotations = take.rotations[:, _ARM_BONES].reshape(-1, 2, 4)
    bent = _two_bone_ik(rotations, arms.reshape(-1, 3), *_lengths(take, _LIMBS["l_wrist"]), _ELBOW_BEND, hinges)
    take.rotations[:, _ARM_BONES] = bent.reshape(-1, 2, 2, 4)


def _lengths(take: Take, limb: _Limb) -> tuple[float, float]:
    return take.skeleton.length(limb.middle), take.skeleton.length(limb.tip)


def _soft_span(distance: Array, upper: float, lower: float, present_span: Array | float) -> Array:
    """Return how far a limb should reach toward a target at some distance.

    A joint snaps as its limb straightens, so the last of the reach is given up gradually. A limb may still stay as
    straight as it is.
    """
    exact = np.maximum(EASY_REACH * (upper + lower), present_span)
    room = np.maximum(FULL_REACH * (upper + lower) - exact, 1e-9)
    span = np.maximum(distance, abs(upper - lower) + 1e-3)  # It cannot fold any shorter.
    return np.minimum(span, exact) + room * np.tanh(np.maximum(span - exact, 0) / room)


def _two_bone_ik(
    rotations: Array, wanted: Array, upper: float, lower: float, bend: float, hinge: Array | None
) -> Array:
    """Return new rotations (n, 2, 4) of two bones of these lengths, so that together they span `wanted` (n, 3)."""
    direction = rot.unit(wanted)
    if hinge is not None:
        span = _soft_span(rot.norm(wanted), upper, lower, 0)[:, None]
        along, aside = _middle_joint(span, upper, lower)
        outward = bend * rot.unit(rot.cross(direction, hinge))
        bones = _bones(along * direction + aside * outward, span * direction)
        return rot.from_axes(z=-bones, y=bend * rot.cross(outward, direction)[:, None])

    # Swing the limb toward the target as it is, and then bend it in the plane that it has.
    present = np.array([-upper, -lower]) @ rot.rotate(rotations, rot.UP)
    span = _soft_span(rot.norm(wanted), upper, lower, rot.norm(present))[:, None]
    along, aside = _middle_joint(span, upper, lower)
    swung = rot.multiply(rot.between(present, direction)[:, None], rotations)
    frames = rot.to_matrix(swung)
    outward = rot.reject(-upper * frames[:, 0, :, 2], direction)
    # A straight limb has no plane of its own, so any further bend goes the way that the joint faces.
    outward += 2 * np.maximum(aside - rot.norm(outward)[:, None], 1e-9) * bend * frames[:, 0, :, 0]
    outward = rot.unit(rot.reject(outward, direction))
    bones = _bones(along * direction + aside * outward, span * direction)
    return rot.multiply(rot.between(-frames[..., 2], bones), swung)


def _middle_joint(span: Array, upper: float, lower: float) -> tuple[Array, Array]:
    """Return how far the knee or elbow is along the line from base to tip, and beside it, by the law of cosines."""
    along = (span**2 + upper**2 - lower**2) / (2 * span)
    return along, np.sqrt(np.maximum(upper**2 - along**2, 0))


def _bones(middle: Array, tip: Array) -> Array:
    return np.stack([middle, tip - middle], axis=1)


def move_limb(take: Take, end: str, shift: Array, *, turn: Array | None = None, about: Array | None = None) -> None:
    """Move a foot or hand by `shift` (frames, 3), in the world.

    Before that, any `turn` (frames, 4) rotates it about the world points `about`, or else about its ankle or wrist.
    """
    tip = _LIMBS[end].tip
    position = take.position(tip)
    if turn is not None:
        turn_joint(take, tip, turn)
        if about is not None:
            position = about + rot.rotate(turn, position - about)
    reach(take, end, position + shift)


def loosen(take: Take, end: str, share: Array) -> None:
    """Keep a limb short of straight, by a share (frames,) of the way, so that later corrections have room."""
    limb = _LIMBS[end]
    base = take.position(limb.base)
    line = take.position(limb.tip) - base
    length = sum(_lengths(take, limb))
    excess = np.logaddexp(0, LOOSENING_SHARPNESS * (rot.norm(line) / length - LOOSE_REACH)) / LOOSENING_SHARPNESS
    drawn_in = LOOSENING * length * excess * share
    reach(take, end, base + line - rot.unit(line) * drawn_in[:, None])


def turn_joint(take: Take, joint: str, turn: Array) -> None:
    """Turn a joint and all that it carries, by world rotations (frames, 4)."""
    carried = below(joint)
    take.rotations[:, carried] = rot.multiply(turn[:, None], take.rotations[:, carried])
