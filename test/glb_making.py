"""A GLB file for tests, which shares no code with our own writer."""

import json
import struct
from collections import defaultdict

import numpy as np


class Glb:
    def __init__(self):
        self.tree = defaultdict(list, asset={"version": "2.0", "generator": "a test"})
        self.binary = b""

    def add(self, kind, **entry):
        self.tree[kind].append(entry)
        return len(self.tree[kind]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **more)
        self.binary += data + b"\0" * (-len(data) % 4)
        return index

    def accessor(self, values, number="<f4", **view):
        values = np.ascontiguousarray(values, number).reshape(len(values), -1)
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes(), **view),
            componentType={"<f4": 5126, "<u2": 5123}[number],
            type={1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]],
            count=len(values),
            min=values.min(axis=0).tolist(),
            max=values.max(axis=0).tolist(),
        )

    def primitive(self, material, faces, **attributes):
        stored = {
            name: self.accessor(values, "<u2" if name == "JOINTS_0" else "<f4", target=34962)
            for name, values in attributes.items()
        }
        return {
            "attributes": stored,
            "indices": self.accessor(faces.ravel(), "<u2", target=34963),
            "material": material,
        }

    def packed(self):
        text = json.dumps(self.tree | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary
