"""The one avatar. With no rotation it stands on the floor facing +x, arms down, palms to its thighs."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.fixed_points import FixedPoints
from ball_motion.rotations import Array

SIDES = ("l", "r")
SIDE_SIGN = {"l": 1.0, "r": -1.0}
SIDE_WORD = {"l": "left", "r": "right"}
TOE_HEIGHT = 0.025
"""Metres from the floor to the toe joint of a flat foot."""
STANDARD_LEG = 0.84
"""Metres from the hip to the ankle of the standard avatar."""

# Each joint's parent and offset from it, in metres, for a person 1.75 m tall.
_TRUNK = {
    "pelvis": ("", (0, 0, 0)),
    "spine": ("pelvis", (-0.01, 0, 0.12)),
    "chest": ("spine", (0, 0, 0.19)),
    "neck": ("chest", (0, 0, 0.22)),
    "head": ("neck", (0.015, 0, 0.10)),
}
_LEFT_SIDE = {
    "clavicle": ("chest", (0, 0.03, 0.18)),
    "shoulder": ("clavicle", (0, 0.155, 0)),
    "elbow": ("shoulder", (0, 0, -0.30)),
    "wrist": ("elbow", (0, 0, -0.255)),
    "hand": ("wrist", (0, 0, -0.08)),
    "hip": ("pelvis", (0, 0.09, 0)),
    "knee": ("hip", (0, 0, -0.425)),
    "ankle": ("knee", (0, 0, -0.415)),
    "toe": ("ankle", (0.135, 0, -0.055)),
}


def _whole_tree() -> dict[str, tuple[str, tuple[float, float, float]]]:
    tree: dict[str, tuple[str, tuple[float, float, float]]] = dict(_TRUNK)
    for side in SIDES:
        for part, (parent, (x, y, z)) in _LEFT_SIDE.items():
            sided_parent = parent if parent in _TRUNK else f"{side}_{parent}"
            tree[f"{side}_{part}"] = sided_parent, (x, y * SIDE_SIGN[side], z)
    return tree


def opposite(joint: str) -> str:
    """Return the same joint on the other side. A joint of the trunk is its own opposite."""
    if joint.startswith("l_"):
        return "r_" + joint.removeprefix("l_")
    if joint.startswith("r_"):
        return "l_" + joint.removeprefix("r_")
    return joint


_TREE = _whole_tree()
JOINTS: tuple[str, ...] = tuple(_TREE)
INDEX = {name: index for index, name in enumerate(JOINTS)}
"""Each joint's index, by its name, in arrays over JOINTS."""
PARENTS = np.array([INDEX.get(parent, 0) for parent, _ in _TREE.values()])
"""Each joint's parent. The pelvis is its own."""
MIRROR = np.array([INDEX[opposite(name)] for name in JOINTS])
"""The index of each joint's opposite."""


def _lineage() -> Array:
    lineage = np.eye(len(JOINTS))
    for joint in range(1, len(JOINTS)):
        lineage[joint] += lineage[PARENTS[joint]]
    return lineage


LINEAGE = _lineage()
"""LINEAGE[j, a] is 1 where joint a is j or one of its ancestors."""


@cache
def below(joint: str) -> Array:
    """Return the indices of a joint and of all that it carries."""
    return np.flatnonzero(LINEAGE[:, INDEX[joint]])


def both(part: str) -> list[int]:
    """Return the indices of a part's left and right joint."""
    return [INDEX[f"{side}_{part}"] for side in SIDES]


def symmetric(offsets: Array) -> Array:
    """Return offsets (joints, 3) with the left and the right side averaged."""
    return (offsets + offsets[MIRROR] * [1, -1, 1]) / 2


class Capsules(NamedTuple):
    """The `ends` (capsules, 2, 3) and `radii` (capsules,) of a body's capsules, in the order of `body.body_of`."""

    ends: Array
    radii: Array


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The avatar's proportions: `offsets` (joints, 3) from each parent, in the parent's frame, in metres.

    `capsules` are given where the body's shape was measured, as from a character's mesh.
    """

    offsets: Array
    capsules: Capsules | None = None

    @classmethod
    def standard(cls) -> "Skeleton":
        """Return the proportions of a person 1.75 m tall."""
        return cls(np.array([offset for _, offset in _TREE.values()], dtype=float))

    @classmethod
    def of_pose(cls, positions: Array, rotations: Array) -> "Skeleton":
        """Return the skeleton that has these world positions (joints, 3) at these world rotations (joints, 4)."""
        return cls(rot.unrotate(rotations[PARENTS], positions - positions[PARENTS]))

    def length(self, joint: str) -> float:
        """Return the length in metres of the bone that ends at a joint."""
        return float(self._lengths[INDEX[joint]])

    @cached_property
    def _lengths(self) -> Array:
        return rot.norm(self.offsets)

    @property
    def leg_length(self) -> float:
        return self.length("l_knee") + self.length("l_ankle")

    @property
    def scale(self) -> float:
        """The size against the standard avatar, measured by the legs."""
        return self.leg_length / STANDARD_LEG

    @property
    def ankle_height(self) -> float:
        return TOE_HEIGHT - float(self.offsets[INDEX["l_toe"], 2])

    @cached_property
    def rest_positions(self) -> Array:
        return LINEAGE @ self.offsets + rot.UP * (self.leg_length + self.ankle_height)

    @cached_property
    def levers(self) -> Array:
        """(joints, joints, 3): at [j, p], the bone that leads from joint p toward joint j, or zero if none does."""
        is_parent = np.eye(len(JOINTS))[PARENTS]
        return np.einsum("jb,bp,bx->jpx", LINEAGE, is_parent, self.offsets)

    @cached_property
    def fk_table(self) -> Array:
        """The table (joints * 10, joints, 3) that takes a pose's `rotations.squares` to each joint from the pelvis."""
        return rot.rotation_table(self.levers).transpose(1, 2, 0, 3).reshape(-1, len(JOINTS), 3)

    @cached_property
    def _all_joints(self) -> FixedPoints:
        return FixedPoints(self.levers)

    @cached_property
    def _each_joint(self) -> dict[str, FixedPoints]:
        return {joint: FixedPoints(levers[None]) for joint, levers in zip(JOINTS, self.levers)}

    def positions(self, root: Array, rotations: Array) -> Array:
        """Forward kinematics: (..., joints, 3) from the pelvis (..., 3) and world rotations (..., joints, 4)."""
        positions = self._all_joints.in_world(root.reshape(-1, 3), rotations.reshape(-1, len(JOINTS), 4))
        return positions.reshape(*rotations.shape[:-1], 3)

    def position(self, joint: str, root: Array, rotations: Array) -> Array:
        """The same for one joint: (frames, 3) from the pelvis (frames, 3) and world rotations (frames, joints, 4)."""
        return self._each_joint[joint].in_world(root, rotations)[:, 0]


def to_local(rotations: Array) -> Array:
    """Return world rotations (..., joints, 4) as seen from each parent. The pelvis keeps its own."""
    local = rot.multiply(rot.inverse(rotations[..., PARENTS, :]), rotations)
    local[..., 0, :] = rotations[..., 0, :]
    return local


def to_world(local: Array) -> Array:
    """Undo `to_local`."""
    world = local.copy()
    depths = LINEAGE.sum(axis=1)
    for depth in range(2, int(depths.max()) + 1):
        level = np.flatnonzero(depths == depth)
        world[..., level, :] = rot.multiply(world[..., PARENTS[level], :], local[..., level, :])
    return world
