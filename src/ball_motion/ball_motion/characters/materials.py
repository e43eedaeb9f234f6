"""What pictures and viewers show of a glTF material: its base colour and texture."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from ball_motion.formats.gltf_document import GltfDocument, Json
from ball_motion.rotations import Array
from ball_motion.skin import Part

GAMMA = 2.2
LARGEST_TEXTURE = 2048
"""Pixels along a side. A film shows no more of a body than that."""
PALETTE_SIDE = 64
PALETTE_LEVELS = 16
"""The colours of vertices are drawn from a square texture that has every mix of so many levels."""


class Materials:
    """Each image is decoded once. `warnings` name those that could not be."""

    def __init__(self, document: GltfDocument) -> None:
        self._document = document
        self._images: dict[tuple[int, bool], Array | None] = {}
        self.warnings: list[str] = []

    def painted(self, part: Part, primitive: Json) -> Part:
        """Return a primitive's part with the name, the colour and any texture of its material."""
        material = self._document.tree["materials"][primitive["material"]] if "material" in primitive else {}
        surface = material.get("pbrMetallicRoughness", {})
        older = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
        linear = np.array(older.get("diffuseFactor") or surface.get("baseColorFactor", [1, 1, 1]), dtype=float)
        red, green, blue = (linear[:3].clip(0, 1) ** (1 / GAMMA)).tolist()
        part = replace(part, material=str(material.get("name") or part.material), colour=(red, green, blue))

        attributes = primitive["attributes"]
        reference = older.get("diffuseTexture") or surface.get("baseColorTexture") or {}
        coordinates = attributes.get(f"TEXCOORD_{reference.get('texCoord', 0)}")
        if reference and coordinates is not None:
            texture = self._texture(reference["index"], is_opaque=material.get("alphaMode", "OPAQUE") == "OPAQUE")
            uv = _transformed(self._document.values(coordinates).reshape(len(part.vertices), 2), reference)
            return part if texture is None else replace(part, uv=uv, texture=texture)
        if "COLOR_0" in attributes:
            return _with_palette(part, self._document.values(attributes["COLOR_0"])[:, :3])
        return part

    def _texture(self, index: int, *, is_opaque: bool) -> Array | None:
        texture = self._document.tree["textures"][index]
        other_formats = [each["source"] for each in texture.get("extensions", {}).values() if "source" in each]
        image = texture.get("source", next(iter(other_formats), None))
        if image is None:
            return None
        if (image, is_opaque) not in self._images:
            self._images[image, is_opaque] = self._decoded(image, is_opaque=is_opaque)
        return self._images[image, is_opaque]

    def _decoded(self, index: int, *, is_opaque: bool) -> Array | None:
        data = self._document.image(index)
        try:
            image = Image.open(io.BytesIO(data)).convert("RGBA")
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            self.warnings.append(f"image {index} cannot be read, so pictures lack it; save it as PNG or JPEG")
            return None
        if is_opaque:
            image.putalpha(255)
        image.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
        return np.asarray(image)


def _transformed(uv: Array, reference: Json) -> Array:
    """Apply KHR_texture_transform, with which atlases and quantised meshes place their textures."""
    transform = reference.get("extensions", {}).get("KHR_texture_transform", {})
    angle = float(transform.get("rotation", 0))
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return np.asarray((uv * transform.get("scale", 1)) @ turn + transform.get("offset", 0))


def _with_palette(part: Part, linear: Array) -> Part:
    """Give each triangle the mean of its vertices' colours (n, 3), as one texel of a palette."""
    if linear.min() > 0.99:  # Many exporters write white.
        return part
    shape = (PALETTE_LEVELS,) * 3
    levels = (linear[part.faces].mean(axis=1).clip(0, 1) ** (1 / GAMMA) * (PALETTE_LEVELS - 1)).round().astype(int)
    rows, columns = np.divmod(np.ravel_multi_index(tuple(levels.T), shape), PALETTE_SIDE)
    palette = np.full((PALETTE_SIDE**2, 4), 255, dtype=np.uint8)
    palette[:, :3] = np.indices(shape).reshape(3, -1).T * 255 // (PALETTE_LEVELS - 1)
    corners = part.faces.ravel()
    return replace(
        part,
        vertices=part.vertices[corners],
        normals=part.normals[corners],
        faces=np.arange(len(corners)).reshape(-1, 3),
        bones=part.bones[corners],
        weights=part.weights[corners],
        uv=(np.column_stack([columns, rows]).repeat(3, axis=0) + 0.5) / PALETTE_SIDE,
        texture=palette.reshape(PALETTE_SIDE, PALETTE_SIDE, 4),
    )
