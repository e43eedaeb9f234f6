"""An FBX file as a ufbx scene in glTF's axes and unit, and its nodes."""

import ctypes
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
import ufbx

from ball_motion.errors import BallError
from ball_motion.formats.fbx_glb import GlbBuilder, Json
from ball_motion.rig import check_size
from ball_motion.rotations import Array

SMALLEST_SKELETON_METRES = 0.05
"""Many exporters write metres and call them centimetres. That makes a person under 2 cm tall, which nobody means."""
_HEADER_BYTES = 4096  # These name the exporter.
_STRING_OR_COMMENT = re.compile(rb'"[^"]*"|;[^\r\n]*')


def load_scene(path: Path, data: bytes, *, meshes: bool) -> ufbx.Scene:
    """Pivots, pre-rotations and FBX's ways of inheriting scale all go into plain local transforms."""
    scene = _load(data, meshes=meshes, unit_metres=1.0)
    if scene.metadata.ascii and _has_open_section(data):
        raise BallError(f"{path}: the file is cut short or damaged; copy or export it again")
    check_size(path, joints=len(scene.nodes) - 1, depth=max(node.node_depth for node in scene.nodes))
    bones = rows((node.node_to_world.c3 for node in scene.nodes if node.bone is not None), 3)
    if len(bones) and 0 < np.ptp(bones, axis=0).max() < SMALLEST_SKELETON_METRES:
        return _load(data, meshes=meshes, unit_metres=0.01)
    return scene


def _load(data: bytes, *, meshes: bool, unit_metres: float) -> ufbx.Scene:
    # Blender keeps metres, under top nodes that it scales by 100. Others' numbers are in the file's unit.
    # Each of these two conversions leaves its kind of file with a scale of 1.
    is_blenders = b"Blender" in data[:_HEADER_BYTES]
    conversions = ufbx.SpaceConversion
    scene = ufbx.load_memory(
        data,
        file_format=ufbx.FileFormat.FBX if _looks_like_fbx(data) else ufbx.FileFormat.UNKNOWN,
        no_format_from_content=True,
        target_axes=ufbx.axes_right_handed_y_up,
        target_unit_meters=unit_metres,
        space_conversion=conversions.ADJUST_TRANSFORMS if is_blenders else conversions.MODIFY_GEOMETRY,
        handedness_conversion_axis=ufbx.MirrorAxis.X,
        inherit_mode_handling=ufbx.InheritModeHandling.COMPENSATE,
        scale_helper_name="scale",
        pivot_handling=ufbx.PivotHandling.ADJUST_TO_PIVOT,
        ignore_geometry=not meshes,
        ignore_embedded=not meshes,
        generate_missing_normals=True,
        use_blender_pbr_material=True,
    )
    _keep_alive(scene)
    return scene


def _looks_like_fbx(data: bytes) -> bool:
    """The library's own test would also let OBJ files through."""
    return b"FBX" in data[:_HEADER_BYTES]


def _has_open_section(text: bytes) -> bool:
    """The library reads text as far as it goes, which could give half a skeleton without a word."""
    bare = _STRING_OR_COMMENT.sub(b"", text)
    return bare.count(b"{") > bare.count(b"}")


def _keep_alive(scene: ufbx.Scene) -> None:
    """ufbx 0.0.5 hands out an element without counting the reference, so a second use finds it freed and crashes.

    Each element is therefore given more references than can be lost. The process ends soon, so nothing leaks.
    """
    for element in chain([scene], scene.elements):
        ctypes.c_ssize_t.from_address(id(element)).value += 1 << 30


def rows(vectors: Iterable[Iterable[float]], width: int) -> Array:
    """Return one of ufbx's lists of vectors as an array: (count, width)."""
    return np.fromiter(chain.from_iterable(vectors), float).reshape(-1, width)


def matrix(columns: ufbx.Matrix) -> Array:
    """Return one of ufbx's affine matrices as an array: (4, 4)."""
    return np.vstack([np.array(columns).T, [0, 0, 0, 1]])


def add_nodes(glb: GlbBuilder, scene: ufbx.Scene) -> dict[int, int]:
    """Return each node's index in the GLB, by its `typed_id`. The scene's own root is left out if it can be."""
    nodes = [node for node in scene.nodes if not node.is_root or _is_root_needed(scene)]
    indices = {node.typed_id: glb.add("nodes", _entry(node)) for node in nodes}
    for node in nodes:
        if children := [indices[child.typed_id] for child in node.children]:
            glb.lists["nodes"][indices[node.typed_id]]["children"] = children
    return indices


def _is_root_needed(scene: ufbx.Scene) -> bool:
    """glTF wants a skin's bones under one node."""
    tops = {_top_of(cluster.bone_node) for cluster in scene.skin_clusters if cluster.bone_node is not None}
    is_moved = not np.allclose(matrix(scene.root_node.node_to_world), np.eye(4))
    return len(tops) > 1 or scene.root_node.typed_id in tops or is_moved


def _top_of(node: ufbx.Node) -> int:
    while node.parent is not None and not node.parent.is_root:
        node = node.parent
    return node.typed_id


def _entry(node: ufbx.Node) -> Json:
    translation, rotation, scale = node.local_transform
    return {
        "name": "RootNode" if node.is_root else node.name,
        "translation": list(translation),
        "rotation": np.clip(np.array(rotation) / np.linalg.norm(rotation), -1, 1).tolist(),
        "scale": list(scale),
    }


def mesh_holder(glb: GlbBuilder, node: ufbx.Node, indices: dict[int, int], *, is_skinned: bool) -> Json:
    """Return the glTF node that is to hold this node's mesh.

    A skinned mesh follows only its bones, so glTF wants it on a root with no transform.
    """
    index = indices[node.typed_id]
    nodes = glb.lists["nodes"]
    if not is_skinned:
        return nodes[index]
    is_bone = any(index in skin["joints"] for skin in glb.lists["skins"])
    if is_bone or "children" in nodes[index]:
        return nodes[glb.add("nodes", {"name": f"{node.name} mesh"})]
    for parent in nodes:
        if index in parent.get("children", ()):
            parent["children"].remove(index)
            if not parent["children"]:
                del parent["children"]
    nodes[index] = {"name": node.name}
    del indices[node.typed_id]  # Nothing may animate it.
    return nodes[index]
