"""Finding a robot's limbs in its tree, by shape and not by name.

Positions are in metres in the root link's frame, with every joint at zero.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Joint, Urdf

MOST_JOINTS = {"leg": 6, "arm": 7, "neck": 4}
"""Any joints beyond these belong to toes, fingers or eyes."""
FEWEST_JOINTS = 3
FEWEST_LEG_JOINTS = 4
LEAST_LEG_DROP = 0.05
"""Metres by which a leg ends below its start."""
LEVEL_TOLERANCE = 0.02
"""Metres by which the starts of a left and a right limb may differ in height."""
_SAMPLES_OF_RANGE = 41


@dataclass(frozen=True, eq=False)
class Limb:
    """An arm or a leg, which ends at the link `end`.

    `middle` is the knee or elbow. It is straight at the angle `straight`, and flexes in the direction `bend`, 1 or -1.
    """

    joints: list[Joint]
    end: str
    middle: Joint
    straight: float
    bend: float


@dataclass(frozen=True, eq=False)
class Anatomy:
    """A humanoid's limbs, left first, and the links of its trunk.

    `facing` (3, 3) has the robot's forward, left and up as its columns.
    """

    legs: list[Limb]
    arms: list[Limb]
    pelvis: str
    chest: str
    head: str
    facing: Array


class _Branch(NamedTuple):
    """The joints of what may be a limb, and its last link."""

    joints: list[Joint]
    end: str


class Tree:
    """A robot in its zero pose. `zero` has the moving joints' angles, and `poses` each link's transform (4, 4)."""

    def __init__(self, urdf: Urdf) -> None:
        self.urdf = urdf
        self.zero = urdf.with_mimics(np.zeros(len(urdf.moving)))
        self.poses = urdf.link_poses(self.zero)
        # The moving joints that come next after each one. Those under None come first after the root.
        self._children: dict[Joint | None, list[Joint]] = {}
        for joint in urdf.moving:
            if joint.mimic and not self._carries_driven_joint(joint):
                continue
            above = urdf.chain(joint.parent)
            self._children.setdefault(above[-1] if above else None, []).append(joint)

    def _carries_driven_joint(self, joint: Joint) -> bool:
        return any(joint in self.urdf.chain(other.parent) for other in self.urdf.moving if not other.mimic)

    def position(self, link: str) -> Array:
        return self.poses[link][:3, 3]

    def height(self, link: str) -> float:
        return float(self.position(link)[2])

    def axis(self, joint: Joint) -> Array:
        return self.poses[joint.child][:3, :3] @ joint.axis

    def runs(self) -> list[list[Joint]]:
        """Return the stretches of moving joints between the tree's forks."""
        runs = []
        for parent, children in self._children.items():
            if parent is None or len(children) > 1:
                runs += [self._run_from(child) for child in children]
        return runs

    def _run_from(self, first: Joint) -> list[Joint]:
        run = [first]
        while len(children := self._children.get(run[-1], [])) == 1:
            run.append(children[0])
        return run

    def links_from(self, link: str) -> list[str]:
        """Return a link and all the links beyond it."""
        links = [link]
        for joint in self.urdf.joints:
            if joint.parent == link:
                links += self.links_from(joint.child)
        return links

    def furthest(self, links: list[str], point: Array) -> str:
        """Return the one of these links that is furthest from a point."""
        return max(links, key=lambda link: float(rot.norm(self.position(link) - point)))

    def limb(self, joints: list[Joint], end: str) -> Limb:
        """Describe a limb. Its knee or elbow is the joint that changes its length most."""
        base = self.position(joints[min(1, len(joints) - FEWEST_JOINTS)].child)
        tip = self.position(end)
        candidates = joints[1:-1] if len(joints) > 4 else joints[1:]
        sweeps = {joint: self._sweep(joint, base, tip) for joint in candidates}
        middle = max(candidates, key=lambda joint: float(np.ptp(sweeps[joint][1])))
        angles, lengths = sweeps[middle]
        bend = -1.0 if lengths.argmin() < lengths.argmax() else 1.0
        return Limb(joints, end, middle, straight=angles[lengths.argmax()], bend=bend)

    def _sweep(self, joint: Joint, base: Array, tip: Array) -> tuple[Array, Array]:
        """Return angles across a joint's range, and the distance from `base` to `tip` at each."""
        angles = joint.limits[0] + np.linspace(0, 1, _SAMPLES_OF_RANGE) * np.ptp(joint.limits)
        rotations = rot.about(self.axis(joint), angles - self.zero[self.urdf.moving.index(joint)])
        centre = self.position(joint.child)
        return angles, rot.norm(centre + rot.rotate(rotations, tip - centre) - base)


def find_anatomy(tree: Tree, links: dict[str, str]) -> Anatomy | None:
    """Find a humanoid's parts, or return None for a robot without two legs. `links` names the ends of any limbs."""
    leg_branches = _named_pair(tree.urdf, links, "foot") or _find_legs(tree)
    if "tool" in links or not leg_branches:
        return None
    arm_branches = _named_pair(tree.urdf, links, "hand") or _find_arms(tree, leg_branches)
    if any(len(branch.joints) < FEWEST_JOINTS for branch in leg_branches + arm_branches):
        raise BallError(f"{tree.urdf.name}: a limb has under three joints of its own; name other links")

    legs = [tree.limb(*branch) for branch in leg_branches]
    arms = [tree.limb(*branch) for branch in arm_branches]
    left = rot.unit(tree.axis(legs[0].middle) * legs[0].bend * [1, 1, 0])  # A knee flexes about the body's left.
    for pair in (legs, arms):
        pair.sort(key=lambda limb: -tree.position(limb.middle.child) @ left)

    pelvis = legs[0].joints[0].parent
    chest = arms[0].joints[0].parent if arms else pelvis
    head = links.get("head") or _find_head(tree, chest, legs + arms)
    facing = np.column_stack([rot.cross(left, rot.UP), left, rot.UP])
    return Anatomy(legs, arms, pelvis, chest, head, facing)


def _named_pair(urdf: Urdf, links: dict[str, str], part: str) -> list[_Branch]:
    """Return the two limbs whose `part`, a hand or a foot, the user named. Each has the joints that the other lacks."""
    ends = [links[key] for key in (f"left_{part}", f"right_{part}") if key in links]
    if len(ends) == 1:
        raise BallError(f"{urdf.name}: only one {part} is named; name left_{part} and right_{part}")
    branches = []
    for end, other_end in zip(ends, reversed(ends)):
        shared = urdf.chain(other_end)
        branches.append(_Branch([joint for joint in urdf.chain(end) if joint not in shared], end))
    return branches


def _level_pairs(tree: Tree, runs: list[list[Joint]], most_joints: int) -> list[list[_Branch]]:
    """Return each two runs that, cut to `most_joints`, have as many joints and start at the same height."""
    cut = [run[:most_joints] for run in runs]
    pairs = []
    for first, second in combinations(cut, 2):
        rise = tree.height(first[0].child) - tree.height(second[0].child)
        if len(first) == len(second) and abs(rise) < LEVEL_TOLERANCE:
            pairs.append([_Branch(first, first[-1].child), _Branch(second, second[-1].child)])
    return pairs


def _find_legs(tree: Tree) -> list[_Branch]:
    """Return the pair of hanging runs that ends lowest, or nothing."""
    hanging = [
        run
        for run in tree.runs()
        if len(run) >= FEWEST_LEG_JOINTS and tree.height(run[-1].child) < tree.height(run[0].child) - LEAST_LEG_DROP
    ]
    pairs = _level_pairs(tree, hanging, MOST_JOINTS["leg"])
    return max(pairs, key=lambda pair: (-tree.height(pair[0].end), len(pair[0].joints)), default=[])


def _find_arms(tree: Tree, legs: list[_Branch]) -> list[_Branch]:
    """Return the pair of runs with most joints that is not on a leg, or nothing."""
    in_legs = {joint for leg in legs for joint in leg.joints}
    apart = [
        run
        for run in tree.runs()
        if len(run) >= FEWEST_JOINTS and in_legs.isdisjoint([*tree.urdf.chain(run[0].parent), *run])
    ]
    pairs = _level_pairs(tree, apart, MOST_JOINTS["arm"])
    return max(pairs, key=lambda pair: len(pair[0].joints), default=[])


def _find_head(tree: Tree, chest: str, limbs: list[Limb]) -> str:
    """Return the highest end of a run that starts on the chest and is no limb. With no neck, it is the chest."""
    spine = tree.urdf.chain(chest)
    taken = {joint for limb in limbs for joint in limb.joints} | set(spine)
    necks = [
        run[: MOST_JOINTS["neck"]]
        for run in tree.runs()
        if taken.isdisjoint(run) and tree.urdf.chain(run[0].parent) == spine
    ]
    return max((neck[-1].child for neck in necks), key=tree.height, default=chest)


def find_tool(tree: Tree, links: dict[str, str]) -> str:
    """Return the end of a single arm: the furthest link that is fixed to the last joint of its longest run."""
    if "tool" in links:
        return links["tool"]
    run = max(tree.runs(), key=len, default=[])
    mimicked = {joint.mimic[0] for joint in tree.urdf.moving if joint.mimic}
    if len(run) > FEWEST_JOINTS and run[-1].name in mimicked:
        run = run[:-1]  # It is a gripper's jaw, which the other jaw follows.
    if len(run) < FEWEST_JOINTS:
        raise BallError(
            f"{tree.urdf.name}: it has no usable limbs: neither two legs, nor an arm of three joints; "
            "name their last links in a YAML file, as docs/robots.md shows"
        )
    wrist = run[-1]
    rigid = [link for link in tree.links_from(wrist.child) if tree.urdf.chain(link)[-1] is wrist]
    return tree.furthest(rigid, tree.position(wrist.child))
