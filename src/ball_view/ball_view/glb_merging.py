"""A user's glTF document, to which GLB files of ours are added. All that it holds keeps its index."""

import copy
import json
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.files import written_whole
from ball_motion.formats.gltf_document import GltfDocument, Json
from ball_motion.retarget.export import Placement

_GROWING = ("bufferViews", "accessors", "materials", "meshes", "skins", "nodes")
"""The lists that our files add to."""
_ADDED = "ball_added"
"""A key of `asset.extras`, which has the lengths of those lists before and after we added to them."""
_IMAGE_TYPES = {b"\x89PNG": "image/png", b"\xff\xd8": "image/jpeg", b"RIFF": "image/webp", b"\xabKTX": "image/ktx2"}


class Timing(NamedTuple):
    """Our second t is the document's `start + t * stretch`."""

    start: float = 0.0
    stretch: float = 1.0


SAME_TIME = Timing()


class MergedGlb:
    """It has one buffer, into which any files beside the document are packed."""

    def __init__(self, document: GltfDocument) -> None:
        self.tree: Json = copy.deepcopy(document.tree)
        self._blocks: list[bytes] = []
        self._length = 0
        for kind in (*_GROWING, "animations"):
            self.tree.setdefault(kind, [])
        for view in self.tree["bufferViews"]:
            start = view.get("byteOffset", 0)
            data = document.buffer(view["buffer"])[start : start + view["byteLength"]]
            view.update(buffer=0, byteOffset=self._store(data))
        for index, image in enumerate(self.tree.get("images", ())):
            if "uri" in image:
                self._pack_image(image, document.image(index))
        if not self.tree.get("scenes"):
            children = {child for node in self.tree["nodes"] for child in node.get("children", ())}
            self.tree["scenes"] = [{"nodes": sorted(set(range(len(self.tree["nodes"]))) - children)}]
        self._scene = self.tree["scenes"][self.tree.setdefault("scene", 0)]
        self._own_lengths = self._lengths()

    def _lengths(self) -> dict[str, int]:
        return {kind: len(self.tree[kind]) for kind in _GROWING}

    def _store(self, data: bytes) -> int:
        start = self._length
        self._blocks.append(data + b"\0" * (-len(data) % 4))
        self._length += len(self._blocks[-1])
        return start

    def _pack_image(self, image: Json, data: bytes) -> None:
        del image["uri"]
        kinds = (kind for start, kind in _IMAGE_TYPES.items() if data.startswith(start))
        image.update(bufferView=len(self.tree["bufferViews"]), mimeType=next(kinds, "image/png"))
        self.tree["bufferViews"].append({"buffer": 0, "byteOffset": self._store(data), "byteLength": len(data)})

    def forget_additions(self) -> None:
        """If we wrote the document, and no tool has changed it since, take out the balls and all else that we added."""
        extras = self.tree["asset"].get("extras")
        added = extras.get(_ADDED) if isinstance(extras, dict) else None
        if not added or added["after"] != self._lengths():
            return
        self._own_lengths = before = added["before"]
        for kind in _GROWING:
            del self.tree[kind][before[kind] :]
        del self._blocks[before["bufferViews"] :]
        self._length = sum(map(len, self._blocks))
        for family, key in [(self._scene, "nodes"), *((node, "children") for node in self.tree["nodes"])]:
            if kept := [node for node in family.pop(key, ()) if node < before["nodes"]]:
                family[key] = kept
        for animation in self.tree["animations"]:
            samplers = [each for each in animation["samplers"] if each["input"] < before["accessors"]]
            animation["channels"] = [each for each in animation["channels"] if each["sampler"] < len(samplers)]
            animation["samplers"] = samplers

    def add(self, glb: bytes, animation: Json, timing: Timing = SAME_TIME) -> list[int]:
        """Add a file's content, and its channels to one of the document's animations. Return its root nodes.

        If the file has no nodes, its channels are for the document's.
        """
        ours = GltfDocument(Path(), glb)
        tree: Json = {kind: [] for kind in (*_GROWING, "animations")} | ours.tree
        first = self._lengths()
        self._add_data(ours, tree, timing)
        for primitive in (primitive for mesh in tree["meshes"] for primitive in mesh["primitives"]):
            _shift(primitive, indices=first["accessors"], material=first["materials"])
            _shift(primitive["attributes"], **dict.fromkeys(primitive["attributes"], first["accessors"]))
        for skin in tree["skins"]:
            _shift(skin, joints=first["nodes"], inverseBindMatrices=first["accessors"])
        for node in tree["nodes"]:
            _shift(node, children=first["nodes"], mesh=first["meshes"], skin=first["skins"])
        for each in tree["animations"]:
            for channel in each["channels"]:
                _shift(channel, sampler=len(animation["samplers"]))
                _shift(channel["target"], node=first["nodes"] if tree["nodes"] else 0)
            for sampler in each["samplers"]:
                _shift(sampler, input=first["accessors"], output=first["accessors"])
            animation["channels"] += each["channels"]
            animation["samplers"] += each["samplers"]
        for kind in _GROWING:
            self.tree[kind] += tree[kind]
        return [first["nodes"] + root for root in tree["scenes"][0]["nodes"]]

    def _add_data(self, ours: GltfDocument, tree: Json, timing: Timing) -> None:
        """Each accessor of ours has a view to itself."""
        clocks = {sampler["input"] for animation in tree["animations"] for sampler in animation["samplers"]}
        for index, accessor in enumerate(tree["accessors"]):
            view = tree["bufferViews"][accessor["bufferView"]]
            data = ours.buffer(0)[view["byteOffset"] : view["byteOffset"] + view["byteLength"]]
            if index in clocks:
                times = (timing.start + timing.stretch * np.frombuffer(data, "<f4").astype(float)).astype("<f4")
                accessor.update(min=[float(times[0])], max=[float(times[-1])])
                data = times.tobytes()
            view["byteOffset"] = self._store(data)
            _shift(accessor, bufferView=len(self.tree["bufferViews"]))

    def show(self, roots: list[int], placement: Placement) -> None:
        """Put nodes of ours into the scene. Where the document lies otherwise than our files do, they get a parent."""
        nodes = self.tree["nodes"]
        rotation = rot.multiply(rot.inverse(placement.rotation), Placement.y_up(1.0).rotation)
        translation = placement.to_rig(np.zeros(3))
        placed = [root for root in roots if "skin" not in nodes[root]]  # A skinned mesh goes where its bones are.
        if placed and not np.allclose([*rotation[:3], *translation, placement.unit - 1], 0):
            transform = {"rotation": rotation.tolist(), "translation": translation.tolist()}
            nodes.append({"name": "stage", "children": placed, "scale": [1 / placement.unit] * 3, **transform})
            roots = [len(nodes) - 1, *(root for root in roots if root not in placed)]
        self._scene["nodes"] = [*self._scene.get("nodes", ()), *roots]

    def write(self, path: Path) -> None:
        self._note_additions()
        self.tree["animations"] = [animation for animation in self.tree["animations"] if animation["channels"]]
        self.tree["buffers"] = [{"byteLength": self._length}]
        tree = {key: value for key, value in self.tree.items() if value != []}
        text = json.dumps(tree, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", self._length, b"BIN")
        header = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + self._length)
        with written_whole(path) as scratch, scratch.open("wb") as file:
            file.writelines([header, chunks, *self._blocks])

    def _note_additions(self) -> None:
        extras = self.tree["asset"].setdefault("extras", {})
        if not isinstance(extras, dict):
            return
        for note in ("ball_fps", "ball_warnings"):  # These told of the FBX file that the document was made from.
            extras.pop(note, None)
        if self._own_lengths != self._lengths():
            extras[_ADDED] = {"before": self._own_lengths, "after": self._lengths()}


def _shift(entry: Json, **steps: int) -> None:
    """Add to those indices, or lists of them, that an entry has."""
    for key in steps.keys() & entry.keys():
        entry[key] = (np.array(entry[key]) + steps[key]).tolist()
