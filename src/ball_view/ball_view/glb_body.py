"""A skinned body in a GLB file. Its nodes rest in a T-pose with flat hands and no rotation. Metres, y up."""

from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.blocks import blocks
from ball_motion.formats.gltf_reader import PLAYER_MARK
from ball_motion.hand_shapes import SHAPES
from ball_motion.performance import label
from ball_motion.retarget.export import TO_Y_UP, t_pose
from ball_motion.rotations import Array
from ball_motion.skin import Part, Skin
from ball_motion.take import Take
from ball_view.glb_file import GlbFile

STILL = 1e-5
"""A bone has not moved while its translation in metres, or its quaternion, stays within this."""


def add_body(file: GlbFile, skin: Skin, take: Take, fingers: Array, who: str) -> tuple[int, int]:
    """Return the nodes of its first bone and of its mesh. The other bones' follow the first's, in order."""
    standing = rot.multiply(rot.inverse(TO_Y_UP), t_pose())
    in_t_pose = take.with_motion(take.skeleton.rest_positions[:1], standing[None])
    rest_positions, rest_rotations = skin.pose(in_t_pose, SHAPES["flat"][None])
    to_node = rot.inverse(rot.multiply(TO_Y_UP, rest_rotations[0]))  # From a bone's own axes to its node's.
    (offsets,), _ = _in_parents(skin, to_node, rest_positions, rest_rotations)

    first = len(file.tree["nodes"])
    for name, parent, offset in zip(skin.names, skin.parents, offsets):
        node = file.add("nodes", name=label(who, name), translation=offset.tolist())
        if parent >= 0:
            file.add_child(first + parent, node)
    translations = [_Track(offset) for offset in offsets]
    rotations = [_Track(rot.IDENTITY) for _ in offsets]
    for frames in blocks(len(take)):
        moved, turned = _in_parents(skin, to_node, *skin.pose(take[frames], fingers[frames]))
        turned *= np.copysign(1.0, turned[..., 3:])
        for bone in range(len(offsets)):
            translations[bone].extend(moved[:, bone])
            rotations[bone].extend(turned[:, bone])
    file.animate(first, "translation", translations[0].every_frame())  # Even a still take has its length.
    for bone in range(len(offsets)):
        for path, track in (("translation", translations[bone]), ("rotation", rotations[bone])):
            if (bone, path) != (0, "translation") and len(keys := track.take_keys()):
                file.animate(first + bone, path, keys)

    name = label(who, "body")
    bones = list(range(first, first + len(offsets)))
    matrices = file.accessor(_inverse_bind_matrices(skin, to_node))
    marks = {"ball_rest": "nodes"}  # Our reader takes the rest pose from the nodes, and not from the binding.
    skin_index = file.add("skins", name=who or "avatar", joints=bones, inverseBindMatrices=matrices, extras=marks)
    mesh = file.add("meshes", name=name, primitives=[_primitive(file, part, who) for part in skin.parts])
    skinned = file.add("nodes", name=name, mesh=mesh, skin=skin_index)
    if who:
        for node in (first, skinned):
            file.tree["nodes"][node]["extras"] = {PLAYER_MARK: who}
    return first, skinned


class _Track:
    """A node's translation or rotation, a block of frames at a time. A block in which it is still is one value."""

    def __init__(self, rest: Array) -> None:
        self._rest = rest
        self._blocks: list[Array] = []

    def extend(self, values: Array) -> None:
        if _stays_at(values, values[0]):
            self._blocks.append(np.broadcast_to(values[0].astype(np.float32), values.shape))
        else:
            self._blocks.append(values.astype(np.float32))

    def every_frame(self) -> Array:
        return np.concatenate(self._blocks)

    def take_keys(self) -> Array:
        """Empty the track, and return the keys that it needs: one if it never moves, and none if that is its rest."""
        values = self.every_frame()
        self._blocks.clear()
        if _stays_at(values, self._rest):
            return values[:0]
        return values[:1] if _stays_at(values, values[0]) else values


def _stays_at(values: Array, value: Array) -> bool:
    return bool(abs(values - value).max() < STILL)


def _in_parents(skin: Skin, to_node: Array, positions: Array, rotations: Array) -> tuple[Array, Array]:
    """Return the nodes' translations (frames, bones, 3) and rotations, given the bones in the world."""
    positions = positions @ rot.to_matrix(TO_Y_UP).T
    rotations = rot.multiply(rot.multiply(TO_Y_UP, rotations), to_node)
    parents = np.array(skin.parents)
    parent_positions = positions[:, parents]
    parent_rotations = rotations[:, parents]
    parent_positions[:, parents < 0] = 0
    parent_rotations[:, parents < 0] = rot.IDENTITY
    translations = rot.unrotate(parent_rotations, positions - parent_positions)
    return translations, rot.multiply(rot.inverse(parent_rotations), rotations)


def _inverse_bind_matrices(skin: Skin, to_node: Array) -> Array:
    """Return (bones, 16), column by column. The mesh stays bound in its own rest pose, so it bends as in the viewer."""
    bound = rot.multiply(rot.multiply(TO_Y_UP, skin.rest_rotations), to_node)
    columns = np.tile(np.eye(4), (len(bound), 1, 1))
    columns[:, :3, :3] = rot.to_matrix(bound)  # The inverse of a rotation is its transpose.
    columns[:, 3, :3] = -rot.unrotate(bound, rot.rotate(TO_Y_UP, skin.rest_positions))
    return columns.reshape(-1, 16)


def _primitive(file: GlbFile, part: Part, who: str) -> dict[str, Any]:
    to_y_up = rot.to_matrix(TO_Y_UP).T
    return file.primitive(
        label(who, part.material),
        part.colour,
        part.faces,
        POSITION=part.vertices @ to_y_up,
        NORMAL=rot.unit(part.normals) @ to_y_up,
        JOINTS_0=np.where(part.weights > 0, part.bones, 0),  # glTF wants bone 0 where there is no weight.
        WEIGHTS_0=part.weights / part.weights.sum(axis=1, keepdims=True, dtype=float),
    )
