"""FBX's materials as glTF's: colour, roughness, metalness, opacity, and textures of colour, opacity and normals."""

import io
from pathlib import Path, PureWindowsPath

import numpy as np
import ufbx
from PIL import Image

from ball_motion.formats.fbx_glb import GlbBuilder, Json

PLAIN_COLOUR = (0.8, 0.8, 0.8)
PLAIN_ROUGHNESS = 0.7
"""For a mesh with no material, and a material that does not say."""
IMAGE_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "DDS", "PSD", "TGA")
_GLTF_IMAGES = {"PNG": "image/png", "JPEG": "image/jpeg"}
_CLAMP, _REPEAT = 33071, 10497  # glTF's codes.


class Materials:
    """Adds each material and image once. `files_read` are the images that lay beside the FBX file."""

    def __init__(self, glb: GlbBuilder, path: Path) -> None:
        self.files_read: list[str] = []
        self._glb = glb
        self._path = path
        self._materials: dict[tuple[int, bool], tuple[int, ufbx.Texture | None]] = {}
        self._contents: dict[int, bytes] = {}
        self._images: dict[bytes, int] = {}

    def add(self, material: ufbx.Material | None, *, has_uvs: bool) -> tuple[int, ufbx.Texture | None]:
        """Return the glTF material's index, and its texture of colour if it has one."""
        key = (-1 if material is None else material.typed_id, has_uvs)
        if key not in self._materials:
            entry = _untextured(material)
            texture = self._add_textures(entry, material) if material is not None and has_uvs else None
            self._materials[key] = self._glb.add("materials", entry), texture
        return self._materials[key]

    def _add_textures(self, entry: Json, material: ufbx.Material) -> ufbx.Texture | None:
        if (normals := self._usable(material.pbr.normal_map)) is not None:
            entry["normalTexture"] = self._texture(normals, self._content(normals))
        colour = self._usable(material.pbr.base_color, material.fbx.diffuse_color)
        if colour is None:
            return None
        content = self._content(colour)
        opacity = self._usable(material.pbr.opacity, material.fbx.transparency_color, material.fbx.transparency_factor)
        if opacity is not None and (cut_out := _with_opacity(content, self._content(opacity))):
            content = cut_out
            entry |= {"alphaMode": "MASK", "doubleSided": True}  # Hair and lashes. Blending would need them sorted.
        surface = entry["pbrMetallicRoughness"]
        surface["baseColorTexture"] = self._texture(colour, content)
        surface["baseColorFactor"][:3] = [1, 1, 1]  # In FBX a texture replaces the colour.
        return colour

    def _usable(self, *maps: ufbx.MaterialMap) -> ufbx.Texture | None:
        """Return the first of their textures that has an image. Of a layered one, that is its lowest layer."""
        textures = [file for one in maps if one.texture is not None for file in one.texture.file_textures]
        return next((texture for texture in textures if self._content(texture)), None)

    def _content(self, texture: ufbx.Texture) -> bytes:
        """Return its image as PNG or JPEG, or else nothing, with a warning."""
        if texture.typed_id not in self._contents:
            self._contents[texture.typed_id] = self._read(texture)
        return self._contents[texture.typed_id]

    def _read(self, texture: ufbx.Texture) -> bytes:
        stated = PureWindowsPath(texture.relative_filename or texture.absolute_filename)
        content = texture.content
        if not content and not stated.name:
            return b""
        try:
            if not content:
                file = _find_beside(self._path, stated)
                self.files_read.append(str(file))
                content = file.read_bytes()
            return _for_gltf(content)
        except FileNotFoundError:
            problem = "is missing, so it is left out; put it in the FBX file's folder, or embed it"
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            problem = "cannot be read, so it is left out; save it as PNG or JPEG, and export the FBX file again"
        self._glb.warnings.append(f"the texture {(stated.name or texture.name)!r} {problem}")
        return b""

    def _texture(self, texture: ufbx.Texture, content: bytes) -> Json:
        if content not in self._images:
            kind = _GLTF_IMAGES[str(_opened(content).format)]
            entry = {"name": texture.name, "mimeType": kind, "bufferView": self._glb.view(content)}
            self._images[content] = self._glb.add("images", entry)
        wraps = {"wrapS": texture.wrap_u, "wrapT": texture.wrap_v}
        sampler = {axis: _CLAMP if wrap == ufbx.WrapMode.CLAMP else _REPEAT for axis, wrap in wraps.items()}
        entry = {"source": self._images[content], "sampler": self._glb.add("samplers", sampler)}
        return {"index": self._glb.add("textures", entry)}


def _untextured(material: ufbx.Material | None) -> Json:
    surface: Json = {"baseColorFactor": [*PLAIN_COLOUR, 1], "metallicFactor": 0, "roughnessFactor": PLAIN_ROUGHNESS}
    if material is None:
        return {"name": "plain", "pbrMetallicRoughness": surface}
    entry = {"name": material.name, "pbrMetallicRoughness": surface}
    pbr = material.pbr
    if pbr.base_color.has_value:
        surface["baseColorFactor"][:3] = map(_share, pbr.base_color.value_vec4[:3])
    for name, source in (("metallicFactor", pbr.metalness), ("roughnessFactor", pbr.roughness)):
        if source.has_value:
            surface[name] = _share(source.value_vec4.x)
    # Exporters disagree on which end of the scale is opaque, so a wholly clear material is taken for an opaque one.
    if pbr.opacity.has_value and 0 < pbr.opacity.value_vec4.x < 1:
        surface["baseColorFactor"][3] = pbr.opacity.value_vec4.x
        entry["alphaMode"] = "BLEND"
    return entry


def _share(value: float) -> float:
    return float(np.clip(np.nan_to_num(value), 0, 1))


def _find_beside(fbx: Path, stated: PureWindowsPath) -> Path:
    """The stated path is often one on the artist's computer. Only the FBX file's folder and those in it are tried."""
    folder = fbx.parent.resolve()
    for parts in (stated.parts, (stated.name,), (f"{fbx.stem}.fbm", stated.name), ("textures", stated.name)):
        file = _walk(folder, parts)
        if file and file.is_file():
            return file
    raise FileNotFoundError(stated.name)


def _walk(folder: Path, parts: tuple[str, ...]) -> Path | None:
    """Follow a path in any letter case, as Windows does. `..`, a drive, and a link out of the folder lead nowhere."""
    place = folder
    for part in parts:
        matches = [entry for entry in place.iterdir() if entry.name.lower() == part.lower()] if place.is_dir() else []
        if not matches:
            return None
        place = (place / part if place / part in matches else min(matches)).resolve()
        if not place.is_relative_to(folder):
            return None
    return place


def _opened(content: bytes) -> Image.Image:
    return Image.open(io.BytesIO(content), formats=IMAGE_FORMATS)


def _for_gltf(content: bytes) -> bytes:
    image = _opened(content)
    image.load()
    return content if image.format in _GLTF_IMAGES else _as_png(image.convert("RGBA"))


def _as_png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)  # Higher levels take seconds on a large texture.
    return file.getvalue()


def _with_opacity(colour: bytes, opacity: bytes) -> bytes:
    """Return the image of colour with the opacity as its alpha, as glTF has it. Empty if it is opaque all over."""
    mask = _opened(opacity).convert("RGBA")
    alpha = mask.getchannel("A")
    if _is_opaque(alpha) and opacity != colour:
        alpha = mask.convert("L")
    if _is_opaque(alpha):
        return b""
    if opacity == colour:
        return colour
    image = _opened(colour).convert("RGBA")
    image.putalpha(alpha.resize(image.size))
    return _as_png(image)


def _is_opaque(alpha: Image.Image) -> bool:
    return bool(np.asarray(alpha).min() == np.iinfo(np.uint8).max)
