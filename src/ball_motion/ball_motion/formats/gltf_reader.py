"""Skeletal animation from glTF 2 and GLB, as a Rig. glTF libraries leave accessors and sampling to their users."""

import base64
import struct
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import parse_json, read_bytes, read_text
from ball_motion.formats.numbers import whole_rate
from ball_motion.rig import MAX_FRAMES, Rig, check_size
from ball_motion.rotations import Array

COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
KEYED_FPS = 30.0
"""The rate at which an animation of sparse keys is sampled."""
FRAME_SECONDS = (1e-4, 0.09)
"""Keys whose usual spacing is in this range are frames."""
FRAME_JITTER = 0.2
"""The share by which one frame's spacing may differ from the usual. A wider gap is a hold."""
PLAYER_MARK = "ball_player"
PROP_MARK = "ball_prop"
"""Keys in the `extras` of the nodes that we write for further players and for props. They are no part of the rig."""
_PACKED = {"EXT_meshopt_compression", "KHR_meshopt_compression"}
_GLB_HEADER, _CHUNK_HEADER = 12, 8  # In bytes.

Json = dict[str, Any]


class _Transform(NamedTuple):
    translation: Array
    rotation: Array
    scale: Array


class _Document:
    """A glTF file. `tree` is its JSON, and its buffers are read when they are first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._buffers: dict[int, bytes] = {}
        data = read_bytes(path)
        if data.startswith(b"glTF"):
            text, self._binary_chunk = self._split_glb(data)
        else:
            text = read_text(path)
            self._binary_chunk = b""
        self.tree = parse_json(text, path)
        if _PACKED & set(self.tree.get("extensionsRequired", ())):
            raise BallError(f"{path}: its data is packed by meshopt; export it without compression")

    def _split_glb(self, data: bytes) -> tuple[str, bytes]:
        _, version, total_length, json_length = struct.unpack_from("<4I", data)
        if version != 2 or total_length > len(data):
            raise BallError(f"{self.path}: the file is cut short, or is not glTF 2; export it again")
        json_start = _GLB_HEADER + _CHUNK_HEADER
        json_end = json_start + json_length
        return data[json_start:json_end].decode(), data[json_end + _CHUNK_HEADER :]

    def _buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            self._buffers[index] = self._read_buffer(index)
        return self._buffers[index]

    def _read_buffer(self, index: int) -> bytes:
        uri = self.tree["buffers"][index].get("uri")
        if uri is None:
            return self._binary_chunk
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        name = Path(unquote(uri))
        if ":" in uri or name.is_absolute() or ".." in name.parts:
            raise BallError(f"{self.path}: buffer {index} lies outside the file's folder; put it beside the file")
        return read_bytes(self.path.parent / name)

    def _view(self, reference: Json, component: int, count: int, width: int) -> Array:
        view = self.tree["bufferViews"][reference["bufferView"]]
        dtype = np.dtype(COMPONENTS[component])
        start = view.get("byteOffset", 0) + reference.get("byteOffset", 0)
        strides = view.get("byteStride", width * dtype.itemsize), dtype.itemsize
        return np.ndarray((count, width), dtype, self._buffer(view["buffer"]), start, strides)

    def values(self, index: int) -> Array:
        """Return an accessor as floats: (count, width)."""
        accessor = self.tree["accessors"][index]
        component = accessor["componentType"]
        count = accessor["count"]
        width = WIDTHS[accessor["type"]]
        check_size(self.path, frames=count // 3)  # A cubic spline has three values for each frame.
        if "bufferView" in accessor:
            values = self._view(accessor, component, count, width).astype(float)
        else:
            values = np.zeros((count, width))
        if sparse := accessor.get("sparse"):
            rows = self._view(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)[:, 0]
            values[rows] = self._view(sparse["values"], component, sparse["count"], width)
        if not np.isfinite(values).all():
            raise BallError(f"{self.path}: accessor {index} holds a value that is not finite; export the file again")
        if accessor.get("normalized"):
            return np.maximum(values / np.iinfo(COMPONENTS[component]).max, -1)
        return values

    def sample(self, sampler: Json, times: Array) -> Array:
        """Return an animation sampler's values at these times: (times, width)."""
        keys = self.values(sampler["input"])[:, 0]
        values = self.values(sampler["output"])
        interpolation = sampler.get("interpolation", "LINEAR")
        if interpolation == "LINEAR":
            is_rotation = values.shape[1] == 4
            return _slerp(keys, values, times) if is_rotation else curves.linear(keys, values, times)
        if interpolation == "CUBICSPLINE":
            arriving, values, leaving = values[0::3], values[1::3], values[2::3]
            if len(keys) > 1:
                return curves.hermite(keys, values, leaving, times, arriving=arriving)
        last_keys = np.maximum(np.searchsorted(keys, times + 1e-5) - 1, 0)  # Times in the file have single precision.
        return values[last_keys]


def _slerp(keys: Array, rotations: Array, times: Array) -> Array:
    indices = np.interp(times, keys, np.arange(len(keys)))
    before = rotations[indices.astype(int)]
    after = rotations[np.ceil(indices).astype(int)]
    step = rot.to_rotvec(rot.multiply(after, rot.inverse(before)))
    return rot.multiply(rot.from_rotvec(step * (indices % 1)[:, None]), before)


def read_gltf(path: Path) -> Rig:
    """Read every node as a joint, with the file's longest animation."""
    try:
        return _to_rig(_Document(path))
    except (LookupError, TypeError, ValueError, AttributeError, struct.error) as error:
        raise BallError(f"{path}: not valid glTF 2 ({type(error).__name__}: {error}); export it again") from None


def _to_rig(document: _Document) -> Rig:
    order, parents = _hierarchy(document)
    animation, times, fps = _longest_animation(document)
    nodes = [document.tree["nodes"][index] for index in order]
    joint_of_node = {index: joint for joint, index in enumerate(order)}
    offsets, rest, parent_scales = _node_transforms(nodes, parents)

    rotations = np.tile(rest, (len(times), 1, 1))
    translations = {}
    for channel in animation["channels"]:
        target = channel["target"]
        sampler = animation["samplers"][channel["sampler"]]
        joint = joint_of_node.get(target.get("node"))
        if joint is None:
            continue
        if target["path"] == "rotation":
            rotations[:, joint] = document.sample(sampler, times)
        elif target["path"] == "translation":
            translations[joint] = document.sample(sampler, times) * parent_scales[joint]

    notes = []
    if (count := len(document.tree["animations"])) > 1:
        notes.append(f"read the longest of {count} animations, {animation.get('name', '')!r}")
    marks = [_marks(node) for node in document.tree["nodes"]]
    others = ", ".join(dict.fromkeys(str(mark[PLAYER_MARK]) for mark in marks if PLAYER_MARK in mark))
    left_out = f"only the first player is read, and not {others}; a table or a bag gives them all back"
    return Rig(
        names=tuple(str(node.get("name") or f"node{index}") for node, index in zip(nodes, order)),
        parents=tuple(parents),
        offsets=offsets,
        rotations=rot.unit(rotations),
        translations=translations,
        fps=fps,
        rest=_bind_pose(document, joint_of_node, parents, rot.unit(rest)),
        notes=tuple(notes),
        warnings=(left_out,) if others else (),
    )


def _hierarchy(document: _Document) -> tuple[list[int], list[int]]:
    """Return the nodes' indices with parents before children, and each one's parent as an index into that list."""
    nodes = document.tree.get("nodes", [])
    check_size(document.path, joints=len(nodes))
    all_children = {child for node in nodes for child in node.get("children", ())}
    order = [index for index in range(len(nodes)) if index not in all_children and not _marks(nodes[index])]
    parents = [-1] * len(order)
    depths = [1] * len(order)
    for joint, index in enumerate(order):  # The list grows as it is walked.
        children = [child for child in nodes[index].get("children", []) if not _marks(nodes[child])]
        order += children
        parents += [joint] * len(children)
        depths += [depths[joint] + 1] * len(children)
        check_size(document.path, joints=len(order), depth=depths[joint])
    return order, parents


def _marks(node: Json) -> Json:
    extras = node.get("extras")
    return {key: extras[key] for key in (PLAYER_MARK, PROP_MARK) if key in extras} if isinstance(extras, dict) else {}


def _longest_animation(document: _Document) -> tuple[Json, Array, float]:
    """Return the longest animation, the times of its frames, and their rate."""
    animations = document.tree.get("animations")
    if not animations:
        raise BallError(f"{document.path}: there is no animation; export it with the skeleton's animation")

    def key_times(animation: Json) -> list[Array]:
        accessors = {sampler["input"] for sampler in animation["samplers"]}
        return [document.values(accessor)[:, 0] for accessor in accessors]

    longest = max(animations, key=lambda animation: float(np.ptp(np.concatenate(key_times(animation)))))
    tracks = key_times(longest)
    fps = _frame_rate(max(tracks, key=len))
    all_keys = np.concatenate(tracks)
    count = round(float(np.ptp(all_keys)) * fps) + 1
    check_size(document.path, frames=min(count, MAX_FRAMES + 1))
    return longest, all_keys.min() + np.arange(count) / fps, fps


def _frame_rate(keys: Array) -> float:
    """glTF states no frame rate, so it is read from the spacing of the keys."""
    steps = np.diff(keys)
    shortest, longest = FRAME_SECONDS
    if len(steps) <= 3 or not shortest < np.median(steps) < longest:
        return KEYED_FPS
    is_frame = abs(steps / np.median(steps) - 1) < FRAME_JITTER
    return whole_rate(float(steps[is_frame].mean()))


def _decompose(matrix: Array) -> _Transform:
    """Split sixteen numbers, which glTF lists column by column."""
    columns = matrix.reshape(4, 4)
    axes = columns[:3, :3]
    return _Transform(columns[3, :3], rot.from_matrix(rot.unit(axes).T), rot.norm(axes))


def _transform_of(node: Json) -> _Transform:
    if "matrix" in node:
        return _decompose(np.array(node["matrix"], dtype=float))
    return _Transform(
        node.get("translation", np.zeros(3)), node.get("rotation", rot.IDENTITY), node.get("scale", np.ones(3))
    )


def _node_transforms(nodes: list[Json], parents: list[int]) -> tuple[Array, Array, Array]:
    """Return the offsets (joints, 3), the rotations (joints, 4), and the scale (joints,) that each joint inherits.

    A rig has no scales, so a node's scale, such as an armature's 0.01, goes into the offsets below it.
    """
    offsets = np.empty((len(nodes), 3))
    rotations = np.empty((len(nodes), 4))
    inherited = np.empty(len(nodes))
    world_scales = {-1: 1.0}
    for joint, (node, parent) in enumerate(zip(nodes, parents)):
        offsets[joint], rotations[joint], scale = _transform_of(node)
        inherited[joint] = world_scales[parent]
        offsets[joint] *= inherited[joint]
        world_scales[joint] = inherited[joint] * np.mean(np.abs(scale))
    if not (np.isfinite(offsets).all() and np.isfinite(rotations).all()):
        raise ValueError("a node's transform is not finite")
    return offsets, rotations, inherited


def _bind_pose(document: _Document, joint_of_node: dict[int, int], parents: list[int], node_rotations: Array) -> Array:
    """Nodes often hold whatever pose was on screen at export. The first skin knows the true rest pose."""
    skins = document.tree.get("skins", [])
    if not skins or "inverseBindMatrices" not in skins[0]:
        return node_rotations
    matrices = document.values(skins[0]["inverseBindMatrices"])
    world_to_joint = {
        joint_of_node[node]: _decompose(matrix).rotation for node, matrix in zip(skins[0]["joints"], matrices)
    }
    rest = node_rotations.copy()
    for joint, rotation in world_to_joint.items():
        if parents[joint] in world_to_joint:
            rest[joint] = rot.multiply(world_to_joint[parents[joint]], rot.inverse(rotation))
    return rest
