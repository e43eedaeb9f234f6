"""A glTF 2 or GLB file: its JSON, buffers and accessors. glTF libraries leave accessors and sampling to their users."""

import base64
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import parse_json, read_bytes, read_text
from ball_motion.rig import check_size
from ball_motion.rotations import Array

COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_PACKED = {"EXT_meshopt_compression", "KHR_meshopt_compression"}
_GLB_HEADER, _CHUNK_HEADER = 12, 8  # In bytes.

Json = dict[str, Any]


@contextmanager
def refusing_invalid(path: Path) -> Iterator[None]:
    """Turn what goes wrong in following a damaged document's indices and types into one line."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, struct.error) as error:
        raise BallError(f"{path}: not valid glTF 2 ({type(error).__name__}: {error}); export it again") from None


class GltfDocument:
    """`tree` is the file's JSON, and its buffers are read when they are first needed.

    `data` is a GLB that stands in for the file's content, such as one that was made from FBX.
    """

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        self.path = path
        self._buffers: dict[int, bytes] = {}
        if data is None:
            data = read_bytes(path)
        with refusing_invalid(path):
            text, self._binary_chunk = self._split_glb(data) if data.startswith(b"glTF") else (read_text(path), b"")
            self.tree: Json = parse_json(text, path)
            if _PACKED & set(self.tree.get("extensionsRequired", ())):
                raise BallError(f"{path}: its data is packed by meshopt; export it without compression")

    def _split_glb(self, data: bytes) -> tuple[str, bytes]:
        _, version, total_length, json_length = struct.unpack_from("<4I", data)
        if version != 2 or total_length > len(data):
            raise BallError(f"{self.path}: the file is cut short, or is not glTF 2; export it again")
        json_start = _GLB_HEADER + _CHUNK_HEADER
        json_end = json_start + json_length
        return data[json_start:json_end].decode(), data[json_end + _CHUNK_HEADER :]

    def buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            self._buffers[index] = self._read_buffer(index)
        return self._buffers[index]

    def _read_buffer(self, index: int) -> bytes:
        uri = self.tree["buffers"][index].get("uri")
        return self._binary_chunk if uri is None else self.read_uri(uri, f"buffer {index}")

    def read_uri(self, uri: str, what: str = "a linked file") -> bytes:
        """Return the content of a data URI, or of a file in or under the folder of the document."""
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        name = Path(unquote(uri))
        if ":" in uri or name.is_absolute() or ".." in name.parts:
            raise BallError(f"{self.path}: {what} lies outside the file's folder; put it beside the file")
        return read_bytes(self.path.parent / name)

    def image(self, index: int) -> bytes:
        """Return an image's file, whether it lies in a buffer, in a data URI or beside the document."""
        image = self.tree["images"][index]
        if "uri" in image:
            return self.read_uri(image["uri"], f"image {index}")
        view = self.tree["bufferViews"][image["bufferView"]]
        start = view.get("byteOffset", 0)
        return self.buffer(view["buffer"])[start : start + view["byteLength"]]

    def _view(self, reference: Json, component: int, count: int, width: int) -> Array:
        view = self.tree["bufferViews"][reference["bufferView"]]
        dtype = np.dtype(COMPONENTS[component])
        start = view.get("byteOffset", 0) + reference.get("byteOffset", 0)
        strides = view.get("byteStride", width * dtype.itemsize), dtype.itemsize
        return np.ndarray((count, width), dtype, self.buffer(view["buffer"]), start, strides)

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


def extras_of(item: Json) -> Json:
    extras = item.get("extras")
    return extras if isinstance(extras, dict) else {}


def converter_extras(document: GltfDocument) -> Json:
    """A document that was converted from FBX tells its `ball_warnings`, and the `ball_fps` of the original."""
    return extras_of(document.tree.get("asset", {}))
