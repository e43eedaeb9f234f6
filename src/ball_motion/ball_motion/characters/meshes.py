"""A document's meshes as they lie in its rig's rest pose, in the file's own axes and unit."""

import itertools

import numpy as np

from ball_motion import rotations as rot
from ball_motion.characters.materials import Materials
from ball_motion.errors import BallError
from ball_motion.formats import gltf_nodes
from ball_motion.formats.gltf_document import GltfDocument, Json
from ball_motion.formats.gltf_reader import GltfRig
from ball_motion.rotations import Array
from ball_motion.skin import Part

TRIANGLES, STRIP, FAN = 4, 5, 6
"""The modes of the primitives that have a surface."""
MOST_VERTICES = 3_000_000


class Meshes:
    """`matrices` (joints, 4, 4) take each node's frame to the file's world, at rest.

    `rigid_joints` are the nodes that hold a mesh with no skin.
    """

    def __init__(self, document: GltfDocument, rig: GltfRig) -> None:
        self._document = document
        self._rig = rig
        self._nodes = [document.tree["nodes"][node] for node in rig.nodes]
        self._joint_of_node = {node: joint for joint, node in enumerate(rig.nodes)}
        self.rigid_joints = {joint for joint, node in enumerate(self._nodes) if "mesh" in node and "skin" not in node}
        self.materials = Materials(document)
        self.matrices = self._rest_matrices()

    def _rest_matrices(self) -> Array:
        rotations = rot.to_matrix(gltf_nodes.reflect(self._rig.rotations[0], self._rig.mirrors))
        matrices = np.tile(np.eye(4), (len(self._nodes), 1, 1))
        for joint, (node, parent) in enumerate(zip(self._nodes, self._rig.parents)):
            transform = gltf_nodes.transform_of(node)
            matrices[joint, :3, :3] = rotations[joint] * transform.scale
            matrices[joint, :3, 3] = transform.translation
            if parent >= 0:
                matrices[joint] = matrices[parent] @ matrices[joint]
        return matrices

    def modelling_axes(self, joint: int) -> Array:
        """Return the axes (3, 3), as columns in the world, in which the mesh about a joint was modelled."""
        for node in self._nodes:
            if "skin" in node:
                joints, to_world = self._skin(node)
                if joint in joints:
                    return rot.unit(to_world[list(joints).index(joint), :3, :3].T).T
        return np.eye(3)

    def parts(self, bones: set[int]) -> list[Part]:
        """Return the triangles that are skinned to any of these bones, or hang from one."""
        owned = []
        for joint, node in enumerate(self._nodes):
            if "mesh" in node and not bones.isdisjoint(self._skin(node)[0] if "skin" in node else [joint]):
                primitives = self._document.tree["meshes"][node["mesh"]]["primitives"]
                owned += [(joint, primitive) for primitive in primitives if _has_surface(primitive)]
        self._check([primitive for _, primitive in owned])
        parts = [self._part(joint, primitive) for joint, primitive in owned]
        return [part for part in parts if len(part.faces)]

    def _check(self, primitives: list[Json]) -> None:
        path = self._document.path
        accessors = [self._document.tree["accessors"][each["attributes"]["POSITION"]] for each in primitives]
        if sum(accessor["count"] for accessor in accessors) > MOST_VERTICES:
            raise BallError(f"{path}: the character is over the limit of {MOST_VERTICES:,} vertices; decimate it")
        if "KHR_draco_mesh_compression" in self._document.tree.get("extensionsRequired", ()):
            raise BallError(f"{path}: its meshes are packed by Draco; export it without compression")

    def _skin(self, node: Json) -> tuple[Array, Array]:
        """Return the joints of a node's skin, and the matrices by which each takes the mesh to the world."""
        skin = self._document.tree["skins"][node["skin"]]
        joints = np.array([self._joint_of_node[each] for each in skin["joints"]])
        if "inverseBindMatrices" not in skin:
            return joints, self.matrices[joints]
        mesh_to_joint = self._document.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
        return joints, self.matrices[joints] @ mesh_to_joint[: len(joints)]

    def _part(self, joint: int, primitive: Json) -> Part:
        node = self._nodes[joint]
        attributes = primitive["attributes"]
        vertices = self._morphed(node, primitive)
        if "skin" in node and "JOINTS_0" in attributes:
            joints, to_world = self._skin(node)
            slots, weights = self._influences(attributes)
        else:
            joints, to_world = np.array([joint]), self.matrices[[joint]]
            slots, weights = np.zeros((len(vertices), 4), dtype=int), np.tile([1.0, 0, 0, 0], (len(vertices), 1))
        blended = sum(weights[:, slot, None, None] * to_world[slots[:, slot], :3] for slot in range(4))
        linear = np.asarray(blended)[..., :3]
        vertices = np.einsum("nij,nj->ni", linear, vertices) + np.asarray(blended)[..., 3]

        faces = self._faces(primitive, len(vertices))
        if np.linalg.det(linear[0]) < 0:  # A mirror turns the triangles inside out.
            faces = faces[:, ::-1]
        if "NORMAL" in attributes:
            normals = rot.unit(np.einsum("nij,nj->ni", linear, self._document.values(attributes["NORMAL"])))
        else:
            normals = _smooth_normals(vertices, faces)
        part = Part(self._rig.names[joint], vertices, normals, faces, joints[slots], weights, (1.0, 1.0, 1.0))
        return self.materials.painted(part, primitive)

    def _morphed(self, node: Json, primitive: Json) -> Array:
        """Return the vertices with the morph targets as the file sets them."""
        vertices = self._document.values(primitive["attributes"]["POSITION"])
        weights = node.get("weights") or self._document.tree["meshes"][node["mesh"]].get("weights", ())
        for weight, target in zip(weights, primitive.get("targets", ())):
            if weight and "POSITION" in target:
                vertices = vertices + weight * self._document.values(target["POSITION"])
        return vertices

    def _influences(self, attributes: Json) -> tuple[Array, Array]:
        """Return each vertex's four strongest joints (n, 4), as indices into its skin, and their weights."""
        sets = list(itertools.takewhile(lambda number: f"JOINTS_{number}" in attributes, itertools.count()))
        slots = np.hstack([self._document.values(attributes[f"JOINTS_{number}"]) for number in sets]).astype(int)
        weights = np.hstack([self._document.values(attributes[f"WEIGHTS_{number}"]) for number in sets])
        strongest = np.argsort(-weights, axis=1, kind="stable")[:, :4]
        weights = np.take_along_axis(weights, strongest, axis=1).clip(0)
        slots = np.take_along_axis(slots, strongest, axis=1) * (weights > 0)
        weights[weights[:, 0] == 0, 0] = 1
        return slots, weights / weights.sum(axis=1, keepdims=True)

    def _faces(self, primitive: Json, count: int) -> Array:
        indices = np.arange(count)
        if "indices" in primitive:
            indices = indices[self._document.values(primitive["indices"])[:, 0].astype(int)]
        mode = primitive.get("mode", TRIANGLES)
        if mode == TRIANGLES:
            return indices[: len(indices) // 3 * 3].reshape(-1, 3)
        faces = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
        if mode == FAN:
            faces[:, 0] = indices[0]
        else:
            faces[1::2] = faces[1::2, ::-1]
        return faces


def _has_surface(primitive: Json) -> bool:
    return primitive.get("mode", TRIANGLES) in (TRIANGLES, STRIP, FAN) and "POSITION" in primitive["attributes"]


def face_normals(vertices: Array, faces: Array) -> Array:
    """Return each triangle's normal, whose length is twice its area."""
    first, second, third = vertices[faces].swapaxes(0, 1)
    return rot.cross(second - first, third - first)


def _smooth_normals(vertices: Array, faces: Array) -> Array:
    sums = np.zeros_like(vertices)
    np.add.at(sums, faces, face_normals(vertices, faces)[:, None])
    return rot.unit(sums)
