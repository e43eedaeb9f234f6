"""FBX's skin deformers as glTF skins."""

from typing import NamedTuple

import numpy as np
import ufbx

from ball_motion.formats.fbx_glb import GlbBuilder
from ball_motion.formats.fbx_scene import matrix
from ball_motion.rotations import Array

WEIGHTS_PER_VERTEX = 4
SAME_BIND = 1e-4
"""Two meshes share a skin if their bones' bind matrices differ by less than this, in any entry."""


class Binding(NamedTuple):
    """How a mesh hangs on a glTF skin. `joints` gives each cluster's place in that skin."""

    skin: int
    clusters: list[ufbx.SkinCluster]
    joints: Array
    geometry_to_world: Array


def add_skins(glb: GlbBuilder, scene: ufbx.Scene, node_indices: dict[int, int]) -> dict[int, Binding]:
    """Return the binding of each node that has a skinned mesh, by its `typed_id`.

    FBX gives each mesh a skin of its own. Those that agree are joined, so that the first knows the whole rest pose.
    """
    skinned = [(node, clusters) for node in scene.nodes if (clusters := _clusters_of(node))]
    skins: list[dict[int, Array]] = []
    bindings = {}
    for node, clusters in sorted(skinned, key=lambda pair: -len(pair[1])):
        geometry_to_world = matrix(node.geometry_to_world)
        if np.linalg.det(geometry_to_world) == 0:
            geometry_to_world = np.eye(4)
        world_to_geometry = np.linalg.inv(geometry_to_world)
        bones = [node_indices[cluster.bone_node.typed_id] for cluster in clusters]
        binds = [matrix(cluster.geometry_to_bone) @ world_to_geometry for cluster in clusters]
        skin = _join(skins, dict(zip(bones, binds)))
        joints = np.array([list(skins[skin]).index(bone) for bone in bones])
        bindings[node.typed_id] = Binding(skin, clusters, joints, geometry_to_world)
    for world_to_bones in skins:
        by_columns = np.array([bind.T.ravel() for bind in world_to_bones.values()])
        glb.add("skins", {"joints": list(world_to_bones), "inverseBindMatrices": glb.accessor(by_columns)})
    return bindings


def _clusters_of(node: ufbx.Node) -> list[ufbx.SkinCluster]:
    """A cluster is one bone's hold on a mesh. Some exporters write a deformer for each material."""
    deformers = () if node.mesh is None else node.mesh.skin_deformers
    return [cluster for deformer in deformers for cluster in deformer.clusters]


def _join(skins: list[dict[int, Array]], world_to_bones: dict[int, Array]) -> int:
    """Add these bones to the first skin that agrees with them, or else to a new one. Return its index."""
    for index, skin in enumerate(skins):
        shared = skin.keys() & world_to_bones.keys()
        if all(np.allclose(skin[bone], world_to_bones[bone], rtol=SAME_BIND, atol=SAME_BIND) for bone in shared):
            skins[index] = skin | {bone: bind for bone, bind in world_to_bones.items() if bone not in shared}
            return index
    skins.append(world_to_bones)
    return len(skins) - 1


def vertex_weights(binding: Binding, vertex_count: int) -> tuple[Array, Array]:
    """Return each vertex's joints and their weights, the four largest, which add up to 1: both (vertices, 4)."""
    clusters = binding.clusters
    vertices = np.concatenate([np.fromiter(cluster.vertices, np.int64) for cluster in clusters])
    weights = np.concatenate([np.fromiter(cluster.weights, float) for cluster in clusters])
    joints = np.repeat(binding.joints, [len(cluster.vertices) for cluster in clusters])
    is_usable = (vertices < vertex_count) & (weights > 0)

    # A bone may name a vertex twice, and glTF may not.
    pairs, pair_of_weight = np.unique(np.column_stack([vertices, joints])[is_usable], axis=0, return_inverse=True)
    weights = np.bincount(pair_of_weight.ravel(), weights[is_usable])
    order = np.lexsort((-weights, pairs[:, 0]))
    vertices, joints = pairs[order].T
    ranks = np.arange(len(vertices)) - np.searchsorted(vertices, vertices)
    kept = ranks < WEIGHTS_PER_VERTEX

    joint_table = np.zeros((vertex_count, WEIGHTS_PER_VERTEX), int)
    weight_table = np.zeros((vertex_count, WEIGHTS_PER_VERTEX))
    joint_table[vertices[kept], ranks[kept]] = joints[kept]
    weight_table[vertices[kept], ranks[kept]] = weights[order][kept]

    # A vertex with no weight would stay behind when the body moves, so it goes with the topmost bone.
    is_loose = weight_table[:, 0] == 0
    joint_table[is_loose, 0] = binding.joints[np.argmin([cluster.bone_node.node_depth for cluster in clusters])]
    weight_table[is_loose, 0] = 1
    weight_table = (weight_table / weight_table.sum(axis=1, keepdims=True)).astype(np.float32)
    return np.where(weight_table > 0, joint_table, 0), weight_table
