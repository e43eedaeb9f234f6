"""The process that converts one FBX file, within limits of time and memory. Only it may import ufbx.

Its arguments are the file's path, and `whole` or `take`. The file's content comes on standard input. It answers with
a line of JSON, which holds `error` or `texture_files`, and then the GLB.
"""

import json
import os
import resource
import sys
from pathlib import Path

import ufbx

from ball_motion.errors import BallError
from ball_motion.formats.fbx_animation import add_animations
from ball_motion.formats.fbx_glb import GlbBuilder
from ball_motion.formats.fbx_materials import Materials
from ball_motion.formats.fbx_meshes import add_mesh
from ball_motion.formats.fbx_scene import add_nodes, load_scene, mesh_holder
from ball_motion.formats.fbx_skins import add_skins

# Each limit is a base, and a share for each megabyte of the file. Sound files need under a tenth of them.
BASE_CPU_SECONDS = 20
CPU_SECONDS_PER_MEGABYTE = 5
BASE_BYTES = 2 << 30
BYTES_PER_MEGABYTE = 60 << 20


def main() -> None:
    path = Path(sys.argv[1])
    data = sys.stdin.buffer.read()
    megabytes = len(data) >> 20
    _limit(resource.RLIMIT_CPU, BASE_CPU_SECONDS + CPU_SECONDS_PER_MEGABYTE * megabytes)
    _limit(resource.RLIMIT_AS, BASE_BYTES + BYTES_PER_MEGABYTE * megabytes)
    _limit(resource.RLIMIT_CORE, 0)
    try:
        glb, texture_files = convert(path, data, meshes=sys.argv[2] == "whole")
    except Exception as error:
        _answer({"error": _in_one_line(path, error)})
    else:
        _answer({"texture_files": texture_files}, glb)


def convert(path: Path, data: bytes, *, meshes: bool) -> tuple[bytes, list[str]]:
    """Return the GLB, and the paths of the texture files that went into it."""
    glb = GlbBuilder()
    scene = load_scene(path, data, meshes=meshes)
    node_indices = add_nodes(glb, scene)
    bindings = add_skins(glb, scene, node_indices)
    materials = Materials(glb, path)
    for node in scene.nodes:
        if node.mesh is None:
            continue
        binding = bindings.get(node.typed_id)
        holder = mesh_holder(glb, node, node_indices, is_skinned=binding is not None)
        if meshes:
            add_mesh(glb, holder, node, binding, materials)
    add_animations(glb, scene, node_indices, path)
    return glb.packed(), materials.files_read


def _limit(kind: int, most: int) -> None:
    current, hard = resource.getrlimit(kind)
    if current == resource.RLIM_INFINITY or most < current:
        resource.setrlimit(kind, (most, hard))


def _in_one_line(path: Path, error: Exception) -> str:
    if isinstance(error, BallError):
        return str(error)
    if isinstance(error, MemoryError | ufbx.OutOfMemoryError):
        return f"{path}: reading it takes far too much memory, so it is probably damaged; export it again"
    if isinstance(error, ufbx.UnrecognizedFileFormatError):
        return f"{path}: it is not an FBX file; check its ending, or export it again"
    if isinstance(error, ufbx.TruncatedFileError):
        return f"{path}: the file is cut short or damaged; copy or export it again"
    cause = " ".join(str(error).split())[:80]
    return f"{path}: not valid FBX ({cause if cause.isprintable() else type(error).__name__}); export it again"


def _answer(report: dict[str, object], glb: bytes = b"") -> None:
    sys.stdout.buffer.write(json.dumps(report).encode() + b"\n")
    sys.stdout.buffer.write(glb)
    sys.stdout.buffer.flush()
    os._exit(0)  # The binding can crash while it frees a scene.
