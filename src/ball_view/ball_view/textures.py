"""A body's textures as picture files, for the live viewers."""

import io

from ball_motion.rotations import Array

LARGEST_SIDE = 2048
"""Pixels. A larger texture is scaled down, since every page that opens is sent all of them."""


def png_of(texture: Array) -> bytes:
    """Return a PNG of a texture (height, width, 4), with no alpha if it is opaque."""
    from PIL import Image

    picture = Image.fromarray(texture[..., :3] if is_opaque(texture) else texture)
    picture.thumbnail((LARGEST_SIDE, LARGEST_SIDE))
    file = io.BytesIO()
    picture.save(file, "png", compress_level=1)
    return file.getvalue()


def is_opaque(texture: Array) -> bool:
    return bool(texture[..., 3].min() == 255)
