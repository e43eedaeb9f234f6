"""Finding a robot's limbs in its tree, by shape and not by name. Places are in the root's frame, at zero angles."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Joint, Urdf

MOST_JOINTS = {"leg": 6, "arm": 7, "neck": 4}


@dataclass(frozen=True, eq=False)
class Limb:
    """`middle` is the knee or elbow. It is `straight` at that angle, and flexes in the direction of `bend`, 1 or -1."""

    joints: list[Joint]
    end: str
    middle: Joint
    straight: float
    bend: float


@dataclass(frozen=True, eq=False)
class Anatomy:
    """Pairs are left first. `facing` (3, 3) has the robot's forward, left and up as its columns."""

    legs: list[Limb]
    arms: list[Limb]
    pelvis: str
    chest: str
    head: str
    facing: Array


class Tree:
    def __init__(self, urdf: Urdf) -> None:
        self.urdf, self.zero = urdf, urdf.with_mimics(np.zeros(len(urdf.moving)))
        self.poses = urdf.link_poses(self.zero)
        self._children: dict[Joint | None, list[Joint]] = {}
        for joint in urdf.moving:
            if not joint.mimic or any(joint in urdf.chain(other.parent) for other in urdf.moving if not other.mimic):
                self._children.setdefault([None, *urdf.chain(joint.parent)][-1], []).append(joint)

    def place(self, link: str) -> Array:
        return self.poses[link][:3, 3]

    def runs(self) -> list[list[Joint]]:
        """The stretches of joints between forks."""
        runs = [[joint] for before, own in self._children.items() if before is None or len(own) > 1 for joint in own]
        for run in runs:
            while len(own := self._children.get(run[-1], [])) == 1:
                run.append(own[0])
        return runs

    def fixed_to(self, link: str) -> list[str]:
        """It, and the links beyond it."""
        return [link] + [
            other for joint in self.urdf.joints if joint.parent == link for other in self.fixed_to(joint.child)
        ]

    def limb(self, joints: list[Joint], end: str) -> Limb:
        """The middle joint is the one that changes the limb's length most."""
        tries, best = np.linspace(0, 1, 41), (-1.0, joints[0], 0.0, 1.0)
        base, tip = self.place(joints[min(1, len(joints) - 3)].child), self.place(end)
        for joint in joints[1:-1] if len(joints) > 4 else joints[1:]:
            angles, centre = joint.limits[0] + tries * np.ptp(joint.limits), self.place(joint.child)
            turns = rot.about(self.axis(joint), angles - self.zero[self.urdf.moving.index(joint)])
            lengths = rot.norm(centre + rot.rotate(turns, tip - centre) - base)
            if np.ptp(lengths) > best[0]:
                best = (
                    float(np.ptp(lengths)),
                    joint,
                    angles[lengths.argmax()],
                    np.sign(lengths.argmin() - lengths.argmax()) or 1.0,
                )
        return Limb(joints, end, *best[1:])

    def axis(self, joint: Joint) -> Array:
        return self.poses[joint.child][:3, :3] @ joint.axis


def find_anatomy(tree: Tree, links: dict[str, str]) -> Anatomy | None:
    """None for a robot without two legs. `links` names the ends of any limbs."""
    runs, urdf = [run for run in tree.runs() if len(run) >= 3], tree.urdf

    def named(part: str) -> list[tuple[list[Joint], str]]:
        ends = [links[key] for key in (f"left_{part}", f"right_{part}") if key in links]
        if len(ends) == 1:
            raise BallError(f"{urdf.name}: only one {part} is named; name left_{part} and right_{part}")
        chains = [urdf.chain(end) for end in ends]
        return [([j for j in own if j not in other], end) for own, other, end in zip(chains, chains[::-1], ends)]

    def pair(among: list[list[Joint]], most: int, sign: int) -> list[tuple[list[Joint], str]]:
        """The lowest or highest two of a like length that are as high as each other."""
        cut = [(run[:most], run[:most][-1].child) for run in among]
        level = [
            (a, b)
            for a, b in combinations(cut, 2)
            if len(a[0]) == len(b[0]) and abs(tree.place(a[0][0].child) - tree.place(b[0][0].child))[2] < 0.02
        ]
        return list(
            max(
                level,
                key=lambda two: (len(two[0][0]) >= 4, sign * tree.place(two[0][1])[2] * (sign < 0), len(two[0][0])),
                default=(),
            )
        )

    feet = named("foot") or pair(
        [r for r in runs if len(r) >= 4 and tree.place(r[-1].child)[2] < tree.place(r[0].child)[2] - 0.05],
        MOST_JOINTS["leg"],
        -1,
    )
    if "tool" in links or not feet:
        return None
    used = {joint for joints, _ in feet for joint in joints}
    hands = named("hand") or pair(
        [run for run in runs if not used & {*run, *urdf.chain(run[0].parent)}], MOST_JOINTS["arm"], 1
    )
    if any(len(joints) < 3 for joints, _ in feet + hands):
        raise BallError(f"{urdf.name}: a limb has under three joints of its own; name other links")
    legs, arms = ([tree.limb(*own) for own in limbs] for limbs in (feet, hands))
    left = rot.unit(tree.axis(legs[0].middle) * legs[0].bend * [1, 1, 0])  # A knee flexes about the body's left.
    legs, arms = (sorted(limbs, key=lambda limb: -tree.place(limb.middle.child) @ left) for limbs in (legs, arms))
    pelvis = legs[0].joints[0].parent
    chest = arms[0].joints[0].parent if arms else pelvis
    used |= {joint for arm in arms for joint in arm.joints} | set(urdf.chain(chest))
    necks = [
        run[: MOST_JOINTS["neck"]]
        for run in tree.runs()
        if not used & set(run) and urdf.chain(run[0].parent) == urdf.chain(chest)
    ]
    head = links.get("head") or max(
        (run[-1].child for run in necks), key=lambda link: tree.place(link)[2], default=chest
    )
    return Anatomy(legs, arms, pelvis, chest, head, np.column_stack([rot.cross(left, rot.UP), left, rot.UP]))


def find_tool(tree: Tree, links: dict[str, str]) -> str:
    """The end of a single arm: the furthest link that is fixed to the last joint of its longest run."""
    run = max(tree.runs(), key=len, default=[])
    if "tool" not in links and len(run) < 3:
        raise BallError(
            f"{tree.urdf.name}: it has no usable limbs: neither two legs, nor an arm of three joints; "
            "name their last links in a YAML file, as docs/robots.md shows"
        )
    if "tool" in links:
        return links["tool"]
    rigid = [link for link in tree.fixed_to(run[-1].child) if tree.urdf.chain(link)[-1] is run[-1]]
    return max(rigid, key=lambda link: float(rot.norm(tree.place(link) - tree.place(run[-1].child))))
