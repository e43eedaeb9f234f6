"""FBX's meshes as glTF meshes. FBX gives normals and UVs to each corner of a face, and glTF to each vertex."""

from typing import Any

import numpy as np
import ufbx

from ball_motion.formats.fbx_glb import INDICES, VERTICES, GlbBuilder, Json
from ball_motion.formats.fbx_materials import Materials
from ball_motion.formats.fbx_scene import matrix, rows
from ball_motion.formats.fbx_skins import Binding, vertex_weights
from ball_motion.formats.fbx_triangles import triangulate
from ball_motion.rotations import Array


def add_mesh(glb: GlbBuilder, holder: Json, node: ufbx.Node, binding: Binding | None, materials: Materials) -> None:
    """Give the glTF node `holder` this node's mesh, with one primitive for each material. A hidden one is left out."""
    mesh = node.mesh
    if not mesh.num_triangles or not node.visible:
        return
    transform = binding.geometry_to_world if binding else matrix(node.geometry_to_node)
    linear = transform[:3, :3]
    per_vertex = {"POSITION": rows(mesh.vertices, 3) @ linear.T + transform[:3, 3]}
    if binding:
        per_vertex["JOINTS_0"], per_vertex["WEIGHTS_0"] = vertex_weights(binding, mesh.num_vertices)
    vertex_of_corner = np.fromiter(mesh.vertex_indices, np.int64)
    triangles, face_of_triangle = triangulate(per_vertex["POSITION"][vertex_of_corner], rows(mesh.faces, 2).astype(int))
    if np.linalg.det(linear) < 0:
        triangles = triangles[:, ::-1]
    normals = _unit_normals(_at_corners(mesh.vertex_normal, 3) @ np.linalg.pinv(linear))
    channels = [channel for blend in mesh.blend_deformers for channel in blend.channels if channel.target_shape]
    shapes = [_offsets(channel.target_shape, mesh.num_vertices) @ linear.T for channel in channels]

    slots = np.fromiter(mesh.face_material, np.int64) if len(mesh.face_material) else np.zeros(mesh.num_faces, int)
    primitives = []
    for slot in np.unique(slots[face_of_triangle]).tolist():
        material = node.materials[slot] if slot < len(node.materials) else None
        index, per_corner = _surface(mesh, material, materials)
        corners = triangles[slots[face_of_triangle] == slot].ravel()
        primitive = _primitive(glb, corners, vertex_of_corner, per_vertex, per_corner | {"NORMAL": normals}, shapes)
        primitives.append(primitive | {"material": index})

    entry: Json = {"name": mesh.name or node.name, "primitives": primitives}
    if channels:
        entry["weights"] = [channel.weight for channel in channels]
        entry["extras"] = {"targetNames": [channel.name for channel in channels]}
    holder["mesh"] = glb.add("meshes", entry)
    if binding:
        holder["skin"] = binding.skin


def _at_corners(attribute: Any, width: int) -> Array:
    """Return a vertex attribute's value at each corner: (corners, width)."""
    return rows(attribute.values, width)[np.fromiter(attribute.indices, np.int64)]


def _unit_normals(normals: Array) -> Array:
    """A face with no area has no normal, and glTF wants one."""
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    is_usable = np.isfinite(lengths) & (lengths > 0)
    return np.where(is_usable, normals / np.where(is_usable, lengths, 1), [0.0, 1.0, 0.0])


def _offsets(shape: ufbx.BlendShape, vertex_count: int) -> Array:
    """Return how far a blend shape moves each vertex: (vertices, 3)."""
    vertices = np.fromiter(shape.offset_vertices, np.int64)
    is_usable = vertices < vertex_count
    offsets = np.zeros((vertex_count, 3))
    moves = rows(shape.position_offsets, 3)
    if len(shape.offset_weights) == len(moves):  # Blender limits a shape to a group of vertices in this way.
        moves = moves * np.fromiter(shape.offset_weights, float)[:, None]
    offsets[vertices[is_usable]] = moves[is_usable]
    return offsets


def _surface(mesh: ufbx.Mesh, material: ufbx.Material | None, materials: Materials) -> tuple[int, dict[str, Array]]:
    """Return the glTF material's index, and the UVs and colours at each corner that go with it."""
    index, texture = materials.add(material, has_uvs=mesh.vertex_uv.exists)
    per_corner = {}
    if mesh.vertex_uv.exists:
        per_corner["TEXCOORD_0"] = _uvs(mesh, texture)
    if mesh.vertex_color.exists and texture is None:  # Beside a texture they are usually masks for a game's shader.
        per_corner["COLOR_0"] = np.clip(_at_corners(mesh.vertex_color, 4)[:, :3], 0, 1)
    return index, per_corner


def _uvs(mesh: ufbx.Mesh, texture: ufbx.Texture | None) -> Array:
    """Return the set that the texture names, placed as it asks. FBX's v goes up the image, and glTF's down."""
    named = [uv_set.vertex_uv for uv_set in mesh.uv_sets if texture is not None and uv_set.name == texture.uv_set]
    uvs = np.nan_to_num(_at_corners(named[0] if named else mesh.vertex_uv, 2))
    if texture is not None and texture.has_uv_transform:
        placing = matrix(texture.texture_to_uv)
        uvs = uvs @ placing[:2, :2].T + placing[:2, 3]
    return np.column_stack([uvs[:, 0], 1 - uvs[:, 1]])


def _primitive(
    glb: GlbBuilder,
    corners: Array,
    vertex_of_corner: Array,
    per_vertex: dict[str, Array],
    per_corner: dict[str, Array],
    shapes: list[Array],
) -> Json:
    """Corners that agree in everything become one glTF vertex. `corners` has three for each triangle."""
    traits = [vertex_of_corner[corners], *(values[corners].astype(np.float32) for values in per_corner.values())]
    _, first, indices = np.unique(np.column_stack(traits), axis=0, return_index=True, return_inverse=True)
    kept_corners = corners[first]
    kept_vertices = vertex_of_corner[kept_corners]
    attributes = {name: values[kept_vertices] for name, values in per_vertex.items()}
    attributes |= {name: values[kept_corners] for name, values in per_corner.items()}
    primitive: Json = {
        "attributes": {
            name: glb.accessor(values, "<u2" if name == "JOINTS_0" else "<f4", target=VERTICES)
            for name, values in attributes.items()
        },
        "indices": glb.accessor(indices.reshape(-1, 1), "<u4", target=INDICES),
    }
    if shapes:
        primitive["targets"] = [{"POSITION": glb.sparse_accessor(shape[kept_vertices])} for shape in shapes]
    return primitive
