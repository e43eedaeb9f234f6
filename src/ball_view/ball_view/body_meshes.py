"""A body in rigid parts, as OBJ files in the user's cache. RViz cannot skin, and loads a mesh by its address.

A folder is named by a hash of its files, so a body is written once, and an address never comes to mean another mesh.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ball_motion.appearance import Appearance
from ball_motion.errors import BallError
from ball_motion.files import user_file
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.skin import Part
from ball_view.loading import skin_for
from ball_view.textures import png_of

FOLDER = "body_meshes"
BODIES_KEPT = 64
"""The cache keeps those that were used last. Each takes about 2 MB, and a character's textures more."""
OFFSET_DECIMALS = 6
_MATERIALS = "materials.mtl"


@dataclass(frozen=True)
class BodyMeshes:
    """The address of each joint's mesh, which is in that joint's frame. A muscle may lie on several joints, or none."""

    joints: Mapping[str, str]
    muscles: Sequence[Mapping[str, str]]


def body_meshes(appearance: Appearance, skeleton: Skeleton) -> BodyMeshes | None:
    """Write a player's meshes, unless they are there. Return None if its body is the figure of capsules."""
    from ball_view.figures import muscle_parts, rigid_parts

    # Each node finds the skeleton from another pose, a little differently. Rounded, they all make the same files.
    skeleton = Skeleton(skeleton.offsets.round(OFFSET_DECIMALS) + 0.0)
    skin = skin_for(skeleton, appearance)
    if skin is None:
        return None
    groups = {"": rigid_parts(skin, skeleton)}
    for number, muscle in enumerate(muscle_parts(skin, skeleton)):
        groups[f"muscle{number}_"] = rigid_parts(skin, skeleton, parts=[muscle]) if len(muscle.faces) else {}
    folder = _stored(_files({prefix + joint: own for prefix, cut in groups.items() for joint, own in cut.items()}))
    joints, *muscles = (
        {joint: (folder / f"{prefix}{joint}.obj").as_uri() for joint, parts in cut.items() if parts}
        for prefix, cut in groups.items()
    )
    return BodyMeshes(joints, muscles)


def _files(meshes: Mapping[str, Sequence[Part]]) -> dict[str, bytes]:
    """Return an OBJ for each mesh, their one material library and its textures, by file name."""
    files = {}
    textures: dict[int, str] = {}
    library = []
    for name, parts in meshes.items():
        materials = [f"{name}_{number}" for number in range(len(parts))]
        files[f"{name}.obj"] = _obj(parts, materials).encode()
        for material, part in zip(materials, parts):
            colour = " ".join(f"{share:.4f}" for share in part.colour)
            library += [f"newmtl {material}", f"Ka {colour}", f"Kd {colour}"]
            if part.texture is not None and part.uv is not None:
                if id(part.texture) not in textures:
                    textures[id(part.texture)] = f"texture{len(textures)}.png"
                    files[textures[id(part.texture)]] = png_of(part.texture)
                library.append(f"map_Kd {textures[id(part.texture)]}")
    return files | {_MATERIALS: "\n".join([*library, ""]).encode()}


def _obj(parts: Sequence[Part], materials: Sequence[str]) -> str:
    blocks = [f"mtllib {_MATERIALS}\n"]
    first_vertex = 1
    for part, material in zip(parts, materials):
        uv = np.zeros((len(part.vertices), 2)) if part.uv is None else part.uv
        blocks += [
            f"usemtl {material}\n",
            _lines("v %.4f %.4f %.4f", part.vertices),
            _lines("vn %.3f %.3f %.3f", part.normals),
            _lines("vt %.5g %.5g", uv * [1, -1] + [0, 1]),  # OBJ counts from a picture's bottom.
            _lines("f %d/%d/%d %d/%d/%d %d/%d/%d", np.repeat(part.faces + first_vertex, 3, axis=1)),
        ]
        first_vertex += len(part.vertices)
    return "".join(blocks)


def _lines(pattern: str, rows: Array) -> str:
    return (f"{pattern}\n" * len(rows)) % tuple(rows.ravel().tolist())


def _stored(files: Mapping[str, bytes]) -> Path:
    """Return the folder that holds the files. Another node may be writing the same one."""
    digest = hashlib.sha256(b"".join(name.encode() + content for name, content in files.items())).hexdigest()
    cache = user_file("cache", FOLDER).absolute()
    folder = cache / digest[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        missing = [name for name in files if not (folder / name).is_file()]
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            for name in missing:
                Path(scratch, name).write_bytes(files[name])
                Path(scratch, name).replace(folder / name)
        os.utime(folder)
    except OSError as error:
        raise BallError(
            f"{cache}: cannot be written ({error.strerror}); set XDG_CACHE_HOME to a folder with room"
        ) from None
    with suppress(OSError):  # Another node has removed one meanwhile.
        for unused in sorted(cache.iterdir(), key=os.path.getmtime)[:-BODIES_KEPT]:
            shutil.rmtree(unused, ignore_errors=True)
    return folder
