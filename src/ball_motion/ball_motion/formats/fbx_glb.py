"""The GLB file that an FBX file becomes, while it is put together."""

import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np

from ball_motion.rotations import Array

VERTICES = 34962
INDICES = 34963
"""glTF's codes for what a buffer view holds."""
_COMPONENTS = {"<u2": 5123, "<u4": 5125, "<f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

Json = dict[str, Any]


class GlbBuilder:
    """`lists` holds glTF's top-level lists, such as `nodes`. Every node that is no child is a root of the scene."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.warnings: list[str] = []
        self._binary = bytearray()

    def add(self, kind: str, entry: Json) -> int:
        self.lists[kind].append(entry)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes, target: int | None = None) -> int:
        entry = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data
        self._binary += bytes(-len(data) % 4)
        return self.add("bufferViews", entry | ({"target": target} if target else {}))

    def accessor(self, values: Array, dtype: str = "<f4", *, target: int | None = None) -> int:
        """For values (count, width)."""
        stored = _stored(values, dtype)
        return self.add("accessors", _described(stored) | {"bufferView": self.view(stored.tobytes(), target)})

    def sparse_accessor(self, values: Array) -> int:
        """For values (count, width) of which most rows are zero."""
        stored = _stored(values, "<f4")
        rows = np.union1d(np.flatnonzero(stored.any(axis=1)), [0])  # glTF wants at least one row.
        sparse = {
            "count": len(rows),
            "indices": {"bufferView": self.view(rows.astype("<u4").tobytes()), "componentType": _COMPONENTS["<u4"]},
            "values": {"bufferView": self.view(stored[rows].tobytes())},
        }
        return self.add("accessors", _described(stored) | {"sparse": sparse})

    def packed(self) -> bytes:
        tree: Json = {kind: entries for kind, entries in self.lists.items() if entries}
        extras = {"ball_warnings": list(dict.fromkeys(self.warnings))}
        tree["asset"] = {"version": "2.0", "generator": "ball"} | ({"extras": extras} if self.warnings else {})
        children = {child for node in self.lists["nodes"] for child in node.get("children", ())}
        if roots := [index for index in range(len(self.lists["nodes"])) if index not in children]:
            tree |= {"scene": 0, "scenes": [{"nodes": roots}]}
        if self._binary:
            tree["buffers"] = [{"byteLength": len(self._binary)}]
        text = json.dumps(tree, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks: list[bytes | bytearray] = [struct.pack("<I4s", len(text), b"JSON"), text]
        if self._binary:
            chunks += [struct.pack("<I4s", len(self._binary), b"BIN"), self._binary]
        header = struct.Struct("<4sII")
        return b"".join([header.pack(b"glTF", 2, header.size + sum(map(len, chunks))), *chunks])


def _stored(values: Array, dtype: str) -> Array:
    stored = np.ascontiguousarray(values, dtype=dtype)
    if not np.isfinite(stored).all():
        raise ValueError("it holds a number that is not finite")
    return stored


def _described(stored: Array) -> Json:
    return {
        "componentType": _COMPONENTS[stored.dtype.str],
        "type": _TYPES[stored.shape[1]],
        "count": len(stored),
        "min": stored.min(axis=0).tolist(),
        "max": stored.max(axis=0).tolist(),
    }
