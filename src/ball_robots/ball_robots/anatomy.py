"""What kind of robot a tree is, and where its limbs are, from its kinematics. Positions are as in `tree`.

Limbs come in mirrored pairs. Two pairs, one above the other, are a humanoid. One pair is legs if they hang close
together, and otherwise two arms. With no pair, the longest run is a single arm.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Joint
from ball_robots.limbs import FEWEST_JOINTS, Limb, describe_limb, find_limb, without_lift_or_jaw
from ball_robots.tree import Tree

FEWEST_LEG_JOINTS = 4
MOST_NECK_JOINTS = 4
"""Any joints beyond these belong to eyes or a jaw."""
SHORTEST_LIMB = 0.18
"""From its first joint to its last, as a share of the longest. What is shorter is a finger or a neck."""
ALIKE = 0.08
"""The share by which the lengths of two limbs of a pair may differ."""
WIDEST_HIPS = 0.5
"""As a share of the limbs' length. A lone pair that is further apart is two arms."""
TOE_DISTANCE = 0.2
"""As a share of the shin. A last joint that is further from the ankle is a toe's."""
CLEAR_TOES = 0.15
"""The share of its length by which a foot must reach further one way, for that to be forward."""
CLEARLY_BENT = 0.3
"""Radians."""
_NAME_LINKS = "name their last links in a YAML file, as docs/robots.md shows"
Pair = list[Limb]


@dataclass(frozen=True, eq=False)
class Anatomy:
    """The limbs, left first, and the links of the trunk. A robot with two arms on a base has no `legs`.

    `facing` (3, 3) has the robot's forward, left and up as its columns.
    """

    legs: list[Limb]
    arms: list[Limb]
    pelvis: str
    chest: str
    head: str
    facing: Array


def find_anatomy(tree: Tree, links: dict[str, str]) -> Anatomy | None:
    """Return None for a single arm, and refuse what is neither. `links` names the ends of any limbs, and wins."""
    if "tool" in links:
        return None
    named_legs = _named_pair(tree, links, "foot")
    named_arms = _named_pair(tree, links, "hand")
    legs, arms = _legs_and_arms(tree, named_legs, named_arms)
    if not legs and not arms:
        return None

    up = _up(legs, arms)
    first, second = named_legs or named_arms or legs or arms
    across = rot.unit(rot.reject(_start(tree, first) - _start(tree, second), up))
    if not across.any():
        across = rot.unit(rot.reject(first.base - second.base, up))
    if not across.any():
        raise BallError(f"{tree.urdf.name}: its two limbs are not side by side; name one as `links: {{tool: LINK}}`")
    left = across if named_legs or named_arms else _left(tree, legs, arms, across, up)
    facing = np.column_stack([rot.cross(left, up), left, up])

    legs = [_with_knee_bend(tree, leg, left) for leg in named_legs or _left_first(tree, legs, left)]
    arms = [_with_elbow_bend(tree, arm, facing) for arm in named_arms or _left_first(tree, arms, left)]
    pelvis = legs[0].joints[0].parent if legs else tree.urdf.root
    chest = arms[0].joints[0].parent if arms else pelvis
    return Anatomy(legs, arms, pelvis, chest, links.get("head") or _find_head(tree, chest, legs + arms, up), facing)


def find_tool(tree: Tree, links: dict[str, str]) -> str:
    """Return the end of a single arm: the furthest link that is fixed to its last joint."""
    if "tool" in links:
        return links["tool"]
    arms = [without_lift_or_jaw(tree, run) for run in tree.runs() if len(run) >= FEWEST_JOINTS]
    if not arms:
        raise BallError(
            f"{tree.urdf.name}: it has no usable limbs: neither two legs, nor an arm of three joints; {_NAME_LINKS}"
        )
    wrist = max(arms, key=lambda arm: (_span(tree, arm), len(arm)))[-1]
    return tree.furthest(tree.links_fixed_to(wrist.child), tree.position(wrist.child))


def _named_pair(tree: Tree, links: dict[str, str], part: str) -> Pair:
    """Return the two limbs whose `part`, a hand or a foot, the user named. Each has the joints that the other lacks."""
    urdf = tree.urdf
    ends = [links[key] for key in (f"left_{part}", f"right_{part}") if key in links]
    if len(ends) == 1:
        raise BallError(f"{urdf.name}: only one {part} is named; name left_{part} and right_{part}")
    pair = []
    for end, other_end in zip(ends, reversed(ends)):
        joints = [joint for joint in urdf.chain(end) if joint not in urdf.chain(other_end)]
        if len(joints) < FEWEST_JOINTS:
            raise BallError(f"{urdf.name}: a limb has under three joints of its own; name other links")
        pair.append(describe_limb(tree, joints, end))
    return pair


def _legs_and_arms(tree: Tree, named_legs: Pair, named_arms: Pair) -> tuple[Pair, Pair]:
    """Either may be empty."""
    if named_legs and named_arms:
        return named_legs, named_arms
    named = {joint for limb in named_legs + named_arms for joint in limb.joints}
    limbs = [limb for limb in _all_limbs(tree) if named.isdisjoint(tree.urdf.chain(limb.end))]
    pairs = _pairs(tree, limbs)
    if named_legs:
        return named_legs, pairs[0] if pairs else []
    if named_arms:
        is_biped = len(pairs) == 1 and len(pairs[0][0].joints) >= FEWEST_LEG_JOINTS
        return _without_toes(tree, pairs[0]) if is_biped else [], named_arms

    _refuse_many_limbs(tree, limbs)
    if len(pairs) == 1 and not _hang_like_legs(tree, pairs[0]):
        return [], pairs[0]
    if not pairs:
        return [], []
    legs, *others = _legs_first(tree, pairs[:2])
    if len(legs[0].joints) < FEWEST_LEG_JOINTS:
        raise BallError(
            f"{tree.urdf.name}: its legs have {len(legs[0].joints)} joints each, and it takes {FEWEST_LEG_JOINTS} to "
            f"follow a person's; if they are arms, {_NAME_LINKS}"
        )
    return _without_toes(tree, legs), others[0] if others else []


def _all_limbs(tree: Tree) -> list[Limb]:
    """Return the runs that could be arms or legs, longest first. A waist is none, since limbs branch from it."""
    runs = [without_lift_or_jaw(tree, run) for run in tree.runs() if len(run) >= FEWEST_JOINTS]
    longest = max((_span(tree, run) for run in runs), default=0.0)
    runs = [run for run in runs if _span(tree, run) >= SHORTEST_LIMB * longest]
    carriers = {joint for run in runs for joint in tree.urdf.chain(run[0].parent)}
    limbs = [find_limb(tree, run) for run in runs if run[-1] not in carriers]
    return sorted(limbs, key=lambda limb: -limb.length)


def _span(tree: Tree, run: list[Joint]) -> float:
    """Return the metres along a run from its first joint to its last."""
    return float(rot.norm(np.diff([tree.position(joint.child) for joint in run], axis=0)).sum())


def _start(tree: Tree, limb: Limb) -> Array:
    return tree.position(limb.joints[0].child)


def _are_alike(one: Limb, other: Limb) -> bool:
    return len(one.joints) == len(other.joints) and abs(one.length - other.length) <= ALIKE * one.length


def _pairs(tree: Tree, limbs: list[Limb]) -> list[Pair]:
    """Pair off the limbs that are alike, each with the one that starts most nearly at its height."""
    candidates = [[one, other] for one, other in combinations(limbs, 2) if _are_alike(one, other)]
    candidates.sort(key=lambda pair: abs(_start(tree, pair[0])[2] - _start(tree, pair[1])[2]))
    pairs: list[Pair] = []
    for candidate in candidates:
        if not any(limb in pair for pair in pairs for limb in candidate):
            pairs.append(candidate)
    return sorted(pairs, key=lambda pair: -pair[0].length)


def _refuse_many_limbs(tree: Tree, limbs: list[Limb]) -> None:
    """Three or more limbs that are alike belong to a hand or to a many-legged robot, unless two are above two."""
    for limb in limbs:
        alike = [other for other in limbs if _are_alike(limb, other)]
        if len(alike) < 3:
            continue
        heights = np.sort([_start(tree, each)[2] for each in alike])
        is_upright = len(alike) == 4 and heights[2] - heights[1] > WIDEST_HIPS * limb.length / 2
        if not (is_upright and len(limb.joints) >= FEWEST_LEG_JOINTS):
            raise BallError(
                f"{tree.urdf.name}: it has {len(alike)} limbs that are alike, as a quadruped or a hand has, so it is "
                f"no arm and no humanoid; to drive only one or two of its limbs as arms, {_NAME_LINKS}"
            )


def _hang_like_legs(tree: Tree, pair: Pair) -> bool:
    first, second = (tree.position(limb.joints[limb.joints.index(limb.middle) - 1].child) for limb in pair)
    is_close = rot.norm(first - second) < WIDEST_HIPS * pair[0].length
    return bool(is_close and all(limb.tip[2] < limb.base[2] - limb.length / 2 for limb in pair))


def _legs_first(tree: Tree, pairs: list[Pair]) -> list[Pair]:
    """Legs start lower than arms. In a file where z is not up, they are the longer pair."""
    first, last = (np.mean([limb.base for limb in pair], axis=0) for pair in (pairs[0], pairs[-1]))
    is_clearly_higher = first[2] - last[2] > rot.norm(first - last) / 2
    return pairs[::-1] if is_clearly_higher else pairs


def _without_toes(tree: Tree, legs: Pair) -> Pair:
    trimmed = []
    for leg in legs:
        below_knee = leg.joints[leg.joints.index(leg.middle) + 1 :]
        points = [tree.position(joint.child) for joint in (leg.middle, *below_knee)]
        gaps = rot.norm(np.diff(points, axis=0)) if below_knee else np.zeros(0)
        has_toe = len(gaps) == 3 and TOE_DISTANCE * gaps.max() < gaps[-1] < gaps.max() / 2
        trimmed.append(describe_limb(tree, leg.joints[:-1], leg.joints[-2].child) if has_toe else leg)
    return trimmed


def _up(legs: Pair, arms: Pair) -> Array:
    """Return the root's axis that leads from the hips to the shoulders. Without both, it is z."""
    if not (legs and arms):
        return rot.UP
    spine = np.mean([arm.base for arm in arms], axis=0) - np.mean([leg.base for leg in legs], axis=0)
    axis = abs(spine).argmax()
    return rot.AXES[axis] * np.sign(spine[axis])


def _left(tree: Tree, legs: Pair, arms: Pair, across: Array, up: Array) -> Array:
    """Return `across` or its opposite. The first of these that is clear decides: knees, toes, x forward, hands."""
    forward = rot.cross(across, up)
    cues = [sum(float(tree.axis(leg.middle) @ across) * leg.bend for leg in legs)]  # A knee flexes about the left.
    if legs and not cues[0]:
        cues.append(_toe_reach(tree, legs[0], forward))
    cues.append(round(forward[0]))
    cues.append(sum(float((arm.tip - arm.base) @ forward) for arm in arms))
    return -across if next(filter(None, cues), 1) < 0 else across


def _toe_reach(tree: Tree, leg: Limb, forward: Array) -> float:
    """Return how much further the foot reaches that way than the other, or 0 if that is not clear."""
    reaches = (tree.outline(tree.links_from(leg.end)) - leg.tip) @ forward
    if not len(reaches):
        return 0.0
    excess = float(reaches.max() + reaches.min())
    return excess if abs(excess) > CLEAR_TOES * np.ptp(reaches) else 0.0


def _left_first(tree: Tree, pair: Pair, left: Array) -> Pair:
    return sorted(pair, key=lambda limb: -(_start(tree, limb) + limb.base) @ left)


def _with_knee_bend(tree: Tree, leg: Limb, left: Array) -> Limb:
    return leg if leg.bend else replace(leg, bend=1.0 if tree.axis(leg.middle) @ left > 0 else -1.0)


def _with_elbow_bend(tree: Tree, arm: Limb, facing: Array) -> Limb:
    """An elbow that bends both ways flexes as it does in the zero pose, or else so that the hand goes forward or up."""
    if arm.bend:
        return arm
    bent_by = tree.zero[tree.urdf.moving.index(arm.middle)] - arm.straight
    hand_velocity = rot.cross(tree.axis(arm.middle), arm.tip - tree.position(arm.middle.child))
    cue = bent_by if abs(bent_by) > CLEARLY_BENT else hand_velocity @ facing @ [2, 0, 1]
    return replace(arm, bend=1.0 if cue > 0 else -1.0)


def _find_head(tree: Tree, chest: str, limbs: list[Limb], up: Array) -> str:
    """Return the highest end of a run that starts on the chest and is no limb. With no neck, it is the chest."""
    spine = tree.urdf.chain(chest)
    taken = {joint for limb in limbs for joint in limb.joints} | set(spine)
    ends = [
        run[:MOST_NECK_JOINTS][-1].child
        for run in tree.runs()
        if taken.isdisjoint(run) and tree.urdf.chain(run[0].parent) == spine
    ]
    above_hips = [end for end in ends if (tree.position(end) - limbs[0].base) @ up > 0]
    return max(above_hips, key=lambda end: float(tree.position(end) @ up), default=chest)
