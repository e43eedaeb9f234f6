"""glTF files for tests: a rig's nodes with scales, and their positions by the specification's own matrices."""

import base64
import json

import numpy as np
from scipy.spatial.transform import Rotation


class Scene:
    """A rig in metres under one more node, `Armature`. Node `joint + 1` is the rig's joint.

    `nodes` is the JSON, and `tracks` has the values (frames, width) for each animated (node, path).
    """

    def __init__(self, rig, unit=0.01):
        self.fps = rig.fps
        self.frames = len(rig)
        self.nodes = [{"name": "Armature"}]
        self.tracks = {}
        for joint, (name, parent) in enumerate(zip(rig.names, rig.parents)):
            self.nodes.append({"name": name, "translation": (rig.offsets[joint] * unit).tolist()})
            self.nodes[parent + 1].setdefault("children", []).append(joint + 1)
            self.tracks[joint + 1, "rotation"] = rig.rotations[:, joint]
        for joint, moved in rig.translations.items():
            self.tracks[joint + 1, "translation"] = moved * unit

    def index(self, name):
        return [node["name"] for node in self.nodes].index(name)

    def node(self, name):
        return self.nodes[self.index(name)]

    def _local(self, index):
        node = self.nodes[index]
        if "matrix" in node:
            return np.reshape(node["matrix"], (4, 4)).T
        defaults = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
        translation, rotation, scale = (
            np.array(self.tracks.get((index, path), node.get(path, default))) for path, default in defaults.items()
        )
        matrices = np.tile(np.eye(4), (self.frames, 1, 1))
        matrices[:, :3, :3] = Rotation.from_quat(rotation).as_matrix() * scale[..., None, :]
        matrices[:, :3, 3] = translation
        return matrices

    def positions(self):
        """Each node in the world: (frames, nodes, 3)."""
        world = [np.broadcast_to(self._local(index), (self.frames, 4, 4)) for index in range(len(self.nodes))]
        for index, node in enumerate(self.nodes):
            for child in node.get("children", ()):
                world[child] = world[index] @ world[child]
        return np.stack(world, axis=1)[..., :3, 3]

    def write(self, path, *, animations=None, **more):
        """`animations` has each one's name and its count of frames."""
        tree = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": self.nodes}
        tree |= {"accessors": [], "bufferViews": [], **more}
        data = bytearray()

        def accessor(values):
            values = np.asarray(values, "<f4").reshape(len(values), -1)
            tree["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
            data.extend(values.tobytes())
            kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[values.shape[1]]
            view = len(tree["accessors"])
            tree["accessors"].append({"bufferView": view, "componentType": 5126, "count": len(values), "type": kind})
            return view

        for name, count in ({"take": self.frames} if animations is None else animations).items():
            times = accessor(np.arange(count) / self.fps)
            samplers = [{"input": times, "output": accessor(values[:count])} for values in self.tracks.values()]
            targets = [{"node": node, "path": animated} for node, animated in self.tracks]
            channels = [{"sampler": index, "target": target} for index, target in enumerate(targets)]
            tree.setdefault("animations", []).append({"name": name, "samplers": samplers, "channels": channels})
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        path.write_text(json.dumps(tree | {"buffers": [{"uri": uri, "byteLength": len(data)}]}))
        return path
