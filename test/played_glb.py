"""A GLB file's first animation, played by the letter of the glTF specification, with none of our retargeting."""

import numpy as np
from scipy.spatial.transform import Rotation
from trimesh.triangles import closest_point

from ball_motion.formats.gltf_document import GltfDocument

NEAREST_TRIANGLES = 400


class PlayedGlb:
    """Its frames are the keys of the longest channel. The body is every mesh but the balls and what is marked ours."""

    def __init__(self, path):
        self.document = GltfDocument(path)
        self.tree = self.document.tree
        self.nodes = self.tree["nodes"]
        self.names = [node.get("name") for node in self.nodes]
        animation = self.tree["animations"][0]
        keys = [self.document.values(sampler["input"])[:, 0] for sampler in animation["samplers"]]
        self.times = max(reversed(keys), key=len)
        self._tracks = {
            (channel["target"]["node"], channel["target"]["path"]): self.document.sample(
                animation["samplers"][channel["sampler"]], self.times
            )
            for channel in animation["channels"]
            if channel["target"]["path"] != "weights"
        }
        self._worlds = {}

    def _local(self, index, frame):
        node = self.nodes[index]
        if "matrix" in node:
            return np.reshape(node["matrix"], (4, 4)).T
        translation, rotation, scale = (
            self._tracks[index, path][frame] if (index, path) in self._tracks else node.get(path, default)
            for path, default in (("translation", [0, 0, 0]), ("rotation", [0, 0, 0, 1]), ("scale", [1, 1, 1]))
        )
        matrix = np.eye(4)
        matrix[:3] = np.column_stack([Rotation.from_quat(rotation).as_matrix() * scale, translation])
        return matrix

    def world(self, frame):
        """Return the matrix of each node in the scene, by its index."""
        if frame not in self._worlds:
            self._worlds[frame] = world = {}
            waiting = [(root, np.eye(4)) for root in self.tree["scenes"][self.tree["scene"]]["nodes"]]
            for index, above in waiting:
                world[index] = above @ self._local(index, frame)
                waiting += [(child, world[index]) for child in self.nodes[index].get("children", ())]
        return self._worlds[frame]

    def matrix(self, frame, name):
        return self.world(frame)[self.names.index(name)]

    def triangles(self, frame):
        """Return the body's triangles (n, 3, 3)."""
        values = self.document.values
        world = self.world(frame)
        found = []
        for index, matrix in world.items():
            node = self.nodes[index]
            if "mesh" not in node or "ball" in node.get("name", "")[:4] + str(node.get("extras")):
                continue
            for primitive in self.tree["meshes"][node["mesh"]]["primitives"]:
                attributes = primitive["attributes"]
                points = np.pad(values(attributes["POSITION"]), ((0, 0), (0, 1)), constant_values=1)
                if "skin" in node:
                    skin = self.tree["skins"][node["skin"]]
                    unbinding = values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
                    bones = np.array([world[joint] for joint in skin["joints"]]) @ unbinding
                    moved = np.einsum("nkij,nj->nki", bones[values(attributes["JOINTS_0"]).astype(int)], points)
                    points = np.einsum("nk,nki->ni", values(attributes["WEIGHTS_0"]), moved)
                else:
                    points = points @ matrix.T
                corners = values(primitive["indices"]).astype(int) if "indices" in primitive else slice(None)
                found.append(points[corners][..., :3].reshape(-1, 3, 3))
        return np.concatenate(found)

    def vertices(self, frame):
        return self.triangles(frame).reshape(-1, 3)

    def ball_gap(self, frame, name="ball0"):
        """Return the distance from the body's surface to a ball's, which is negative where they overlap."""
        centre = self.matrix(frame, name)[:3, 3]
        radius = np.linalg.norm(self.matrix(frame, f"{name}_top")[:3, 3] - centre)
        triangles = self.triangles(frame)
        near = triangles[np.linalg.norm(triangles - centre, axis=2).min(axis=1).argsort()[:NEAREST_TRIANGLES]]
        with np.errstate(invalid="ignore", divide="ignore"):  # A triangle may have no area.
            nearest = closest_point(near, np.tile(centre, (len(near), 1)))
        return np.nanmin(np.linalg.norm(nearest - centre, axis=1)) - radius
