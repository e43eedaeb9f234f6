"""A skeleton and its motion as a file has them: any joints, axes and unit."""

from dataclasses import dataclass, field

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

END_SITE = "End Site"


@dataclass(frozen=True, eq=False)
class Rig:
    """Parents come before their children; a root's parent is -1. A bone's bare tip is named `END_SITE`.

    `offsets` (joints, 3) and `rotations` (frames, joints, 4) are in each parent's frame. `translations`
    replaces the offsets of joints that move, with (frames, 3). `rest` (joints, 4) is the rest pose, where
    that is not simply no rotation. `up` and `unit` (metres) are given where the format fixes them.
    """

    names: tuple[str, ...]
    parents: tuple[int, ...]
    offsets: Array
    rotations: Array
    translations: dict[int, Array]
    fps: float
    rest: Array | None = None
    up: Array | None = None
    unit: float | None = None
    channels: tuple[tuple[str, ...], ...] = ()
    notes: tuple[str, ...] = field(default=())

    def __len__(self) -> int:
        return len(self.rotations)

    def world(self, frames: slice | Array = slice(None)) -> tuple[Array, Array]:
        """Positions (frames, joints, 3) and rotations (frames, joints, 4) in the file's own axes and unit."""
        return self._chained(self.rotations[frames], {joint: t[frames] for joint, t in self.translations.items()})

    def rest_world(self) -> tuple[Array, Array]:
        """The same for the rest pose, without the axis of frames."""
        rest = np.tile(rot.IDENTITY, (len(self.names), 1)) if self.rest is None else self.rest
        # Some exporters leave an offset at zero and give the bone by its position channels.
        moved = {joint: t[:1] for joint, t in self.translations.items() if not self.offsets[joint].any()}
        positions, rotations = self._chained(rest[None], moved)
        return positions[0], rotations[0]

    def _chained(self, local: Array, translations: dict[int, Array]) -> tuple[Array, Array]:
        rotations = local.swapaxes(0, 1).copy()
        positions = np.empty((*rotations.shape[:2], 3))
        for joint, parent in enumerate(self.parents):
            offset = translations.get(joint, self.offsets[joint])
            if parent < 0:
                positions[joint] = offset
                continue
            positions[joint] = positions[parent] + (rot.rotate(rotations[parent], offset) if offset.any() else 0)
            rotations[joint] = rot.multiply(rotations[parent], rotations[joint])
        return positions.swapaxes(0, 1), rotations.swapaxes(0, 1)

    def children(self, joint: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == joint]

    def lineage(self, joint: int) -> list[int]:
        """From the root down to the joint."""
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
