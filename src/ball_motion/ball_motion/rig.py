"""A skeleton and its motion as a file has them: any joints, axes and unit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.blocks import blocks, in_blocks
from ball_motion.errors import BallError
from ball_motion.rotations import Array

END_SITE = "End Site"
MAX_JOINTS = 2000
MAX_DEPTH = 200
MAX_FRAMES = 2_000_000
MAX_JOINT_FRAMES = 80_000_000
"""The joints, with their end sites, times the frames. Memory grows with this product."""
DOUBLE_JOINT_FRAMES = 4_000_000
"""A larger rig's rotations are kept in single precision, which is still good to a micrometre."""


def check_size(where: object, *, joints: int = 0, depth: int = 0, frames: int = 0) -> None:
    """Refuse a rig that is over the limits. `where` opens the message."""
    if joints > MAX_JOINTS or depth > MAX_DEPTH:
        raise BallError(
            f"{where}: over the limit of {MAX_JOINTS} joints, nested {MAX_DEPTH} deep; export the body alone"
        )
    if frames > MAX_FRAMES:
        raise BallError(f"{where}: the take is over the limit of {MAX_FRAMES:,} frames; cut it into parts")
    if frames * joints > MAX_JOINT_FRAMES:
        most = MAX_JOINT_FRAMES // joints
        raise BallError(f"{where}: a take of {joints} joints has a limit of {most:,} frames; cut it into parts")


def empty_rotations(frames: int, joints: int) -> Array:
    """Return room for a rig's rotations (frames, joints, 4). They lie joint by joint, as readers and FK take them."""
    number = np.float64 if frames * joints <= DOUBLE_JOINT_FRAMES else np.float32
    return np.empty((joints, frames, 4), number).swapaxes(0, 1)


@dataclass(frozen=True, eq=False)
class Rig:
    """Parents come before their children; a root's parent is -1. A bone's bare tip is named `END_SITE`.

    `offsets` (joints, 3) and `rotations` (frames, joints, 4) are in each parent's frame. `translations`
    replaces the offsets of joints that move, with (frames, 3). `rest` (joints, 4) is the rest pose, where
    that is not simply no rotation. `up` is given where the format fixes it. `channels` and their
    `channel_values` are a BVH file's own, for each joint, so that it can be written back unchanged.
    """

    names: tuple[str, ...]
    parents: tuple[int, ...]
    offsets: Array
    rotations: Array
    translations: dict[int, Array]
    fps: float
    rest: Array | None = None
    up: str | None = None
    channels: tuple[tuple[str, ...], ...] = ()
    channel_values: tuple[Array, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rotations)

    def world(self, frames: slice | Array = slice(None)) -> tuple[Array, Array]:
        """Return positions (frames, joints, 3) and rotations (frames, joints, 4) in the file's own axes and unit."""
        translations = {joint: moved[frames] for joint, moved in self.translations.items()}
        return self._forward_kinematics(self.rotations[frames], translations)

    def world_of(self, joints: Sequence[int]) -> tuple[Array, Array]:
        """Return the same for only some joints, in their order. A long take's other joints need no memory."""
        positions = np.empty((len(joints), len(self), 3)).swapaxes(0, 1)
        rotations = empty_rotations(len(self), len(joints))
        for block in blocks(len(self)):
            all_positions, all_rotations = self.world(block)
            positions[block] = all_positions[:, joints]
            rotations[block] = all_rotations[:, joints]
        return positions, rotations

    def rest_world(self) -> tuple[Array, Array]:
        """Return the same for the rest pose, without the axis of frames."""
        rest = np.tile(rot.IDENTITY, (len(self.names), 1)) if self.rest is None else self.rest
        # Some exporters leave an offset at zero and give the bone by its position channels.
        translations = {joint: moved[:1] for joint, moved in self.translations.items() if not self.offsets[joint].any()}
        positions, rotations = self._forward_kinematics(rest[None], translations)
        return positions[0], rotations[0]

    def at_zero_rest(self) -> "Rig":
        """Return the same motion under one root, with a rest pose of no rotation, as BVH needs."""
        if self.rest is None:
            return self
        _, joint_rest = self.rest_world()
        parent_rest = np.vstack([joint_rest, rot.IDENTITY])[list(self.parents)]  # A root's -1 picks the identity.

        def from_zero(block: slice) -> Array:
            return rot.multiply(rot.multiply(parent_rest, self.rotations[block]), rot.inverse(joint_rest))

        at_zero = replace(
            self,
            offsets=rot.rotate(parent_rest, self.offsets),
            rotations=in_blocks(len(self), from_zero),
            translations={joint: rot.rotate(parent_rest[joint], moved) for joint, moved in self.translations.items()},
            rest=None,
        )
        return at_zero.under_one_root("scene")

    def under_one_root(self, name: str) -> "Rig":
        """Return the rig with a still root of this name above its own, if it has several. Its rest must be zero."""
        if self.parents.count(-1) <= 1:
            return self
        return replace(
            self,
            names=(name, *self.names),
            parents=(-1, *(parent + 1 for parent in self.parents)),
            offsets=np.vstack([np.zeros(3), self.offsets]),
            rotations=np.concatenate([np.tile(rot.IDENTITY, (len(self), 1, 1)), self.rotations], axis=1),
            translations={joint + 1: moved for joint, moved in self.translations.items()},
        )

    def _forward_kinematics(self, local: Array, translations: dict[int, Array]) -> tuple[Array, Array]:
        # Joints come first in these arrays, and zero offsets and rotations are skipped, since long takes are slow.
        rotations = np.array(local.swapaxes(0, 1), dtype=float, order="C")
        positions = np.empty((*rotations.shape[:2], 3))
        for joint, parent in enumerate(self.parents):
            offset = translations.get(joint, self.offsets[joint])
            if parent < 0:
                positions[joint] = offset
                continue
            positions[joint] = positions[parent]
            if offset.any():
                positions[joint] += rot.rotate(rotations[parent], offset)
            is_still = (rotations[joint, :, 3] == 1).all()
            rotations[joint] = rotations[parent] if is_still else rot.multiply(rotations[parent], rotations[joint])
        return positions.swapaxes(0, 1), rotations.swapaxes(0, 1)

    def children(self, joint: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == joint]

    def lineage(self, joint: int) -> list[int]:
        """Return the joints from the root down to this one."""
        chain = [joint]
        while self.parents[chain[-1]] >= 0:
            chain.append(self.parents[chain[-1]])
        return chain[::-1]

    def descendants(self, joint: int) -> list[int]:
        found = {joint}
        for child in range(joint + 1, len(self.parents)):
            if self.parents[child] in found:
                found.add(child)
        return sorted(found - {joint})
