"""Skeletal animation from glTF 2 and GLB, as a Rig. glTF libraries leave accessors and sampling to their users."""

import base64
import struct
from pathlib import Path
from typing import Any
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
_PACKED = {"EXT_meshopt_compression", "KHR_meshopt_compression"}


class _Document:
    def __init__(self, path: Path) -> None:
        self.path, data = path, read_bytes(path)
        self._buffers: dict[int, bytes] = {}
        if data[:4] == b"glTF":
            version, total, length = struct.unpack_from("<3I", data, 4)
            if version != 2 or total > len(data):
                raise BallError(f"{path}: the file is cut short, or is not glTF 2; export it again")
            self.tree, self._binary = parse_json(data[20 : 20 + length].decode(), path), data[28 + length :]
        else:
            self.tree, self._binary = parse_json(read_text(path), path), b""
        if _PACKED & set(self.tree.get("extensionsRequired", ())):
            raise BallError(f"{path}: its data is packed by meshopt; export it without compression")

    def _buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            uri = self.tree["buffers"][index].get("uri")
            if uri is None or uri.startswith("data:"):
                self._buffers[index] = base64.b64decode(uri.partition(",")[2]) if uri else self._binary
            elif ":" in uri or (name := Path(unquote(uri))).is_absolute() or ".." in name.parts:
                raise BallError(f"{self.path}: buffer {index} lies outside the file's folder; put it beside the file")
            else:
                self._buffers[index] = read_bytes(self.path.parent / name)
        return self._buffers[index]

    def _view(self, place: dict[str, Any], kind: int, count: int, width: int) -> Array:
        view, number = self.tree["bufferViews"][place["bufferView"]], np.dtype(COMPONENTS[kind])
        start = view.get("byteOffset", 0) + place.get("byteOffset", 0)
        strides = view.get("byteStride", width * number.itemsize), number.itemsize
        return np.ndarray((count, width), number, self._buffer(view["buffer"]), start, strides)

    def values(self, index: int) -> Array:
        """An accessor as floats: (count, width)."""
        accessor = self.tree["accessors"][index]
        kind, count, width = accessor["componentType"], accessor["count"], WIDTHS[accessor["type"]]
        check_size(self.path, frames=count // 3)
        values = (
            self._view(accessor, kind, count, width).astype(float)
            if "bufferView" in accessor
            else np.zeros((count, width))
        )
        if sparse := accessor.get("sparse"):
            rows = self._view(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)[:, 0]
            values[rows] = self._view(sparse["values"], kind, sparse["count"], width)
        if not np.isfinite(values).all():
            raise BallError(f"{self.path}: accessor {index} holds a value that is not finite; export the file again")
        return np.maximum(values / np.iinfo(COMPONENTS[kind]).max, -1) if accessor.get("normalized") else values

    def sample(self, sampler: dict[str, Any], times: Array) -> Array:
        keys, values = self.values(sampler["input"])[:, 0], self.values(sampler["output"])
        kind = sampler.get("interpolation", "LINEAR")
        if kind == "CUBICSPLINE" and len(keys) > 1:
            return curves.hermite(keys, values[1::3], values[2::3], times, arriving=values[0::3])
        if kind != "LINEAR":
            held = np.maximum(np.searchsorted(keys, times + 1e-5) - 1, 0)
            return values[held + (kind == "CUBICSPLINE")]
        if values.shape[1] != 4:
            return curves.linear(keys, values, times)
        place = np.interp(times, keys, np.arange(len(keys)))
        before, after = values[place.astype(int)], values[np.ceil(place).astype(int)]
        step = rot.to_rotvec(rot.multiply(after, rot.inverse(before)))
        return rot.multiply(rot.from_rotvec(step * (place % 1)[:, None]), before)


def read_gltf(path: Path) -> Rig:
    try:
        return _to_rig(_Document(path))
    except (LookupError, TypeError, ValueError, AttributeError, struct.error) as error:
        raise BallError(f"{path}: not valid glTF 2 ({type(error).__name__}: {error}); export it again") from None


def _parts_of(matrix: Array) -> tuple[Array, Array, Array]:
    """The translation, rotation and scale of sixteen numbers, column by column."""
    columns = matrix.reshape(4, 4)
    return columns[3, :3], rot.from_matrix(rot.unit(columns[:3, :3]).T), rot.norm(columns[:3, :3])


def _hierarchy(document: _Document) -> tuple[list[int], list[int]]:
    """The nodes with parents before children, and each one's parent in that order."""
    nodes = document.tree.get("nodes", [])
    check_size(document.path, joints=len(nodes))
    children = {child for node in nodes for child in node.get("children", ())}
    order = [index for index in range(len(nodes)) if index not in children]
    parents, depths = [-1] * len(order), [1] * len(order)
    for place, index in enumerate(order):  # The list grows as it is walked.
        below = nodes[index].get("children", [])
        order += below
        parents += [place] * len(below)
        depths += [depths[place] + 1] * len(below)
        check_size(document.path, joints=len(order), depth=depths[place])
    return order, parents


def _longest_animation(document: _Document) -> tuple[dict[str, Any], Array, float]:
    """With its frames' times and their rate."""
    animations = document.tree.get("animations")
    if not animations:
        raise BallError(f"{document.path}: there is no animation; export it with the skeleton's animation")
    keys = [[document.values(i)[:, 0] for i in {s["input"] for s in a["samplers"]}] for a in animations]
    longest = int(np.argmax([np.ptp(np.concatenate(times)) for times in keys]))
    densest, every = max(keys[longest], key=len), np.concatenate(keys[longest])
    steps = np.diff(densest)
    is_sampled = len(steps) > 3 and 1e-4 < np.median(steps) < 0.09
    fps = whole_rate(float(steps[abs(steps / np.median(steps) - 1) < 0.2].mean())) if is_sampled else 30.0
    count = round(float(np.ptp(every)) * fps) + 1
    check_size(document.path, frames=min(count, MAX_FRAMES + 1))
    return animations[longest], every.min() + np.arange(count) / fps, fps


def _to_rig(document: _Document) -> Rig:
    order, parents = _hierarchy(document)
    animation, times, fps = _longest_animation(document)
    nodes, place = [document.tree["nodes"][index] for index in order], {index: at for at, index in enumerate(order)}
    offsets, rest, scales = np.empty((len(nodes), 3)), np.empty((len(nodes), 4)), np.ones(len(nodes) + 1)
    for at, node in enumerate(nodes):
        parts = node.get("translation", [0] * 3), node.get("rotation", rot.IDENTITY), node.get("scale", [1] * 3)
        offsets[at], rest[at], scale = _parts_of(np.array(node["matrix"], dtype=float)) if "matrix" in node else parts
        # A node's scale, such as an armature's 0.01, goes into the bones below it.
        offsets[at] *= scales[parents[at]]
        scales[at] = scales[parents[at]] * np.mean(np.abs(scale))
    if not (np.isfinite(offsets).all() and np.isfinite(rest).all()):
        raise ValueError("a node's transform is not finite")
    rotations, translations = np.tile(rest, (len(times), 1, 1)), {}
    for channel in animation["channels"]:
        target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
        if target.get("node") in place and target["path"] == "rotation":
            rotations[:, place[target["node"]]] = document.sample(sampler, times)
        elif target.get("node") in place and target["path"] == "translation":
            at = place[target["node"]]
            translations[at] = document.sample(sampler, times) * scales[parents[at]]
    names = tuple(str(node.get("name") or f"node{index}") for node, index in zip(nodes, order))
    count = len(document.tree["animations"])
    notes = (f"read the longest of {count} animations, {animation.get('name', '')!r}",) * (count > 1)
    bind = _bind_pose(document, place, parents, rot.unit(rest))
    return Rig(names, tuple(parents), offsets, rot.unit(rotations), translations, fps, rest=bind, notes=notes)


def _bind_pose(document: _Document, place: dict[int, int], parents: list[int], rest: Array) -> Array:
    """Nodes often hold whatever pose was on screen at export. The skin knows the true rest pose."""
    for skin in document.tree.get("skins", [])[:1]:
        if "inverseBindMatrices" in skin:
            matrices = document.values(skin["inverseBindMatrices"])
            unbind = {place[joint]: _parts_of(matrix)[1] for joint, matrix in zip(skin["joints"], matrices)}
            for at in unbind.keys() & {at for at, parent in enumerate(parents) if parent in unbind}:
                rest[at] = rot.multiply(unbind[parents[at]], rot.inverse(unbind[at]))
    return rest
