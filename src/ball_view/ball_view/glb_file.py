"""A GLB file that is being put together: its JSON tree, its binary chunk, and one animation."""

import json
import struct
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.formats.gltf_document import COMPONENTS, WIDTHS
from ball_motion.rotations import Array
from ball_view import looks
from ball_view.prop_surfaces import Surface

_VERTICES = 34962
_INDICES = 34963


class GlbFile:
    """`times` (frames,) are the seconds of the animation's keys."""

    def __init__(self, times: Array) -> None:
        self.tree: dict[str, Any] = defaultdict(list)
        self._blocks: list[bytes] = []
        self._length = 0
        self._animation: dict[str, Any] = {"name": "performance", "samplers": [], "channels": []}
        self._times = times
        self._time_accessors: dict[int, int] = {}

    def add(self, kind: str, **entry: Any) -> int:
        self.tree[kind].append(entry)
        return len(self.tree[kind]) - 1

    def add_child(self, parent: int, child: int) -> None:
        self.tree["nodes"][parent].setdefault("children", []).append(child)

    def accessor(self, values: Array, number: str = "<f4", **view: int) -> int:
        """Store values (count, width)."""
        stored = np.ascontiguousarray(values, dtype=number)
        view_index = self.add("bufferViews", buffer=0, byteOffset=self._length, byteLength=stored.nbytes, **view)
        self._blocks.append(stored.tobytes() + b"\0" * (-stored.nbytes % 4))
        self._length += len(self._blocks[-1])
        return self.add(
            "accessors",
            bufferView=view_index,
            componentType=next(code for code, name in COMPONENTS.items() if name == number),
            type=next(name for name, width in WIDTHS.items() if width == stored.shape[1]),
            count=len(stored),
            min=stored.min(axis=0).tolist(),
            max=stored.max(axis=0).tolist(),
        )

    def primitive(
        self, name: str, colour: tuple[float, ...], faces: Array, opacity: float = 1.0, **attributes: Array
    ) -> dict[str, Any]:
        """Store triangles with a material of their own. `colour` is sRGB."""
        blending = {"alphaMode": "BLEND"} if opacity < 1 else {}
        surface = {
            "baseColorFactor": [*(np.array(colour) ** looks.GAMMA), opacity],
            "metallicFactor": 0,
            "roughnessFactor": 0.7,
        }
        return {
            "attributes": {
                key: self.accessor(values, "<u2" if key == "JOINTS_0" else "<f4", target=_VERTICES)
                for key, values in attributes.items()
            },
            "indices": self.accessor(faces.reshape(-1, 1), "<u4", target=_INDICES),
            "material": self.add("materials", name=name, pbrMetallicRoughness=surface, **blending),
        }

    def flat_mesh(self, name: str, surfaces: Iterable[Surface]) -> int:
        """Store a mesh with no normals, so that it is shaded flat."""
        primitives = [
            self.primitive(name, surface.colour, surface.faces, surface.opacity, POSITION=surface.vertices)
            for surface in surfaces
        ]
        return self.add("meshes", name=name, primitives=primitives)

    def animate(self, node: int, path: str, values: Array, **sampling: str) -> None:
        """Key a node's translation, rotation or scale in every frame, or with one value for them all."""
        if len(values) not in self._time_accessors:
            self._time_accessors[len(values)] = self.accessor(self._times[: len(values), None])
        output = self.accessor(rot.continuous(rot.unit(values)) if path == "rotation" else values)
        samplers = self._animation["samplers"]
        self._animation["channels"].append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": self._time_accessors[len(values)], "output": output, **sampling})

    def pieces(self, roots: list[int]) -> list[bytes]:
        """Return the file's bytes in order, for a scene of these nodes. A long take is not copied into one."""
        tree = {kind: entries for kind, entries in self.tree.items() if entries}
        tree |= {"asset": {"version": "2.0", "generator": "ball"}, "scene": 0, "scenes": [{"nodes": roots}]}
        tree["buffers"] = [{"byteLength": self._length}]
        if self._animation["channels"]:
            tree["animations"] = [self._animation]
        text = json.dumps(tree, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", self._length, b"BIN")
        header = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + self._length)
        return [header, chunks, *self._blocks]
