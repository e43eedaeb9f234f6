"""One arm or leg: which joints belong to it, and which is its elbow or knee. Positions are as in `tree`."""

import re
from dataclasses import dataclass
from math import atan2, pi, remainder, tau

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Joint
from ball_robots.tree import Tree

FEWEST_JOINTS = 3
MOST_AFTER_MIDDLE = 3
"""A wrist or an ankle has no more. Any joints beyond belong to fingers or toes."""
WRISTED_JOINTS = 6
"""A limb with this many joints has a wrist or an ankle. A shorter one may not, and is measured by its shape."""
FEWEST_BEFORE_JAW = 5
ONE_SIDED = 0.15
"""A jaw shuts at an angle of zero, which is within this share of its range from one end."""
FIXED_FINGER = 0.7
"""Its counterpart is at least this share as long."""
WIDEST_JAW = 2.5
"""Radians."""
LEAST_SEGMENT = 0.3
"""A forearm or a shin is at least this share as long as the part above it."""
CLEAR_BEND = 0.4
"""Radians by which a joint must bend further one way than the other, for that to be its way."""
_JAW_NAME = re.compile("gripper|finger|jaw|claw", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Limb:
    """An arm or a leg, whose last link is `end`. It reaches from `base` to `tip`, and is `length` long when straight.

    The `tip` is the wrist or ankle, or without one the far end of the last link. `middle` is the knee or elbow. It is
    straight at the angle `straight`, and flexes in the direction `bend`: 1 or -1, or 0 while that is not yet known
    of one that `bends_both_ways`.
    """

    joints: list[Joint]
    end: str
    middle: Joint
    straight: float
    bend: float
    bends_both_ways: bool
    base: Array
    tip: Array
    length: float
    has_wrist: bool


def without_lift_or_jaw(tree: Tree, run: list[Joint]) -> list[Joint]:
    """Return a run's own joints: not a lift or rail that carries it, nor its gripper. A gantry keeps its slides."""
    hinges = [index for index, joint in enumerate(run) if joint.kind != "prismatic"]
    if len(hinges) > FEWEST_JOINTS:
        run = run[hinges[0] : hinges[-1] + 1]
    while len(run) > FEWEST_JOINTS and _is_jaw(tree, run):
        run = run[:-1]
    return run


def _is_jaw(tree: Tree, run: list[Joint]) -> bool:
    last = run[-1]
    low, high = last.limits
    if any(joint.mimic and joint.mimic[0] == last.name for joint in tree.urdf.moving):
        return True
    if high - low > WIDEST_JAW:
        return False
    if _JAW_NAME.search(last.name):
        return True
    is_one_sided = min(abs(low), abs(high)) < ONE_SIDED * (high - low)
    return is_one_sided and len(run) > FEWEST_BEFORE_JAW and _has_fixed_finger(tree, last)


def _has_fixed_finger(tree: Tree, joint: Joint) -> bool:
    """Return whether the link before a joint reaches out beside the one after it, for that to close against."""
    hinge = tree.position(joint.child)
    jaw = tree.far_end(joint.child) - hinge
    beside = (tree.outline(tree.links_fixed_to(joint.parent)) - hinge) @ jaw
    return bool(jaw.any() and beside.max(initial=0.0) > FIXED_FINGER * (jaw @ jaw))


def find_limb(tree: Tree, run: list[Joint]) -> Limb:
    """Describe a run as a limb, leaving off what lies beyond its wrist or ankle."""
    limb = describe_limb(tree, run, run[-1].child)
    joints = run[: run.index(limb.middle) + 1 + MOST_AFTER_MIDDLE]
    return limb if joints == run else describe_limb(tree, joints, joints[-1].child)


def describe_limb(tree: Tree, joints: list[Joint], end: str) -> Limb:
    """The knee or elbow is the hinge that is far from both ends, so the zero pose does not matter."""
    first_candidate = 2 if len(joints) > FEWEST_JOINTS else 1
    base = tree.position(joints[first_candidate - 1].child)
    far_end = tree.far_end(end) if len(joints) < WRISTED_JOINTS else tree.position(end)

    def leverage(joint: Joint) -> float:
        arms = rot.reject(np.array([base, far_end]) - tree.position(joint.child), tree.axis(joint))
        return float(rot.norm(arms).min()) * (joint.kind != "prismatic")

    candidates = joints[first_candidate:]
    middle = max(candidates, key=leverage)
    upper_length = max(float(rot.norm(tree.position(joint.child) - base)) for joint in joints)
    if leverage(middle) < LEAST_SEGMENT**2 * upper_length:
        # Nothing tells where the last link ends, so it is taken to go straight on.
        middle = max(candidates, key=lambda joint: _distance_from_axis(tree, joint, base))
        far_end = 2 * tree.position(middle.child) - base

    centre = tree.position(middle.child)
    upper_length = float(rot.norm(centre - base))
    has_wrist = bool(rot.norm(tree.position(end) - centre) >= LEAST_SEGMENT * upper_length)
    tip = tree.position(end) if has_wrist else far_end
    straight, bend = _straight_and_bend(tree, middle, base, tip)
    length = upper_length + float(rot.norm(tip - centre))
    return Limb(joints, end, middle, straight, bend, bend == 0, base, tip, length, has_wrist)


def _distance_from_axis(tree: Tree, joint: Joint, point: Array) -> float:
    return float(rot.norm(rot.reject(point - tree.position(joint.child), tree.axis(joint))))


def _straight_and_bend(tree: Tree, joint: Joint, base: Array, tip: Array) -> tuple[float, float]:
    axis = tree.axis(joint)
    centre = tree.position(joint.child)
    onward = rot.reject(centre - base, axis)
    lower = rot.reject(tip - centre, axis)
    straight = tree.zero[tree.urdf.moving.index(joint)] + atan2(rot.cross(lower, onward) @ axis, lower @ onward)
    low, high = joint.limits
    straight = (low + high) / 2 + remainder(straight - (low + high) / 2, tau)
    further_up = min(high - straight, pi) - min(straight - low, pi)
    bend = float(np.sign(further_up)) if abs(further_up) > CLEAR_BEND else 0.0
    return float(np.clip(straight, low, high)), bend
