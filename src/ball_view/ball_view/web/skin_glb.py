"""A Skin as the GLB that a page loads, and that `skins.js` then poses."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.skin import Part, Skin
from ball_view.glb_file import GlbFile
from ball_view.textures import is_opaque, png_of


def skin_glb(skin: Skin, muscles: Sequence[Part]) -> bytes:
    """Its bones are in the skin's order, with no hierarchy. They have no size, so nothing shows until they are posed.

    The material of each of the `muscles` has that muscle's number in its extras.
    """
    file = GlbFile(np.zeros(1))
    textures: dict[int, int] = {}
    primitives = [_primitive(file, part, textures) for part in skin.parts if len(part.faces)]
    for number, part in enumerate(muscles):
        if len(part.faces):
            primitives.append(_primitive(file, part, textures))
            file.tree["materials"][-1]["extras"] = {"muscle": number}

    bones = [file.add("nodes", scale=[0, 0, 0]) for _ in skin.names]
    world_to_bone = np.tile(np.eye(4), (len(bones), 1, 1))
    world_to_bone[:, :3, :3] = rot.to_matrix(rot.inverse(skin.rest_rotations))
    world_to_bone[:, :3, 3] = -rot.unrotate(skin.rest_rotations, skin.rest_positions)
    by_columns = file.accessor(world_to_bone.transpose(0, 2, 1).reshape(-1, 16))
    binding = file.add("skins", joints=bones, inverseBindMatrices=by_columns)
    body = file.add("nodes", mesh=file.add("meshes", primitives=primitives), skin=binding)
    return b"".join(file.pieces([*bones, body]))


def _primitive(file: GlbFile, part: Part, textures: dict[int, int]) -> dict[str, Any]:
    """`textures` has the index of each that is stored already, by its array's id."""
    attributes = {"POSITION": part.vertices, "JOINTS_0": part.bones, "WEIGHTS_0": part.weights}
    attributes |= {"NORMAL": part.normals, "_NORMAL": part.normals}  # viser overwrites the first.
    if part.uv is not None:
        attributes["TEXCOORD_0"] = part.uv
    primitive = file.primitive(part.material, part.colour, part.faces, 1.0, **attributes)
    material = file.tree["materials"][primitive["material"]]
    material["doubleSided"] = True  # A sleeve or a lock of hair is one sheet.
    if part.texture is not None and part.uv is not None:
        if id(part.texture) not in textures:
            address = "data:image/png;base64," + base64.b64encode(png_of(part.texture)).decode()
            textures[id(part.texture)] = file.add("textures", source=file.add("images", uri=address))
        material["pbrMetallicRoughness"]["baseColorTexture"] = {"index": textures[id(part.texture)]}
        material["alphaMode"] = "OPAQUE" if is_opaque(part.texture) else "MASK"
    return primitive
