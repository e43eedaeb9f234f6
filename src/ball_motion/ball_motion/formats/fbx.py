"""FBX files as GLB, so that everything else needs to know only glTF.

The ufbx library reads them. It is native code, and its Python binding is young, so it runs in a process of its own
(`fbx_process`), where a crash, an endless loop or a huge allocation costs only an error.
"""

import importlib.util
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ball_motion.errors import BallError
from ball_motion.files import read_bytes
from ball_motion.overwriting import check_input

KEPT_BYTES = 256 << 20
"""Older conversions are forgotten when all of them together are larger than this."""
_OTHER_FORMATS = {b"glTF": ".glb", b"HIERARCHY": ".bvh"}


class _Conversion(NamedTuple):
    glb: bytes
    has_meshes: bool
    texture_files: list[str]


_conversions: dict[tuple[Path, int, int], _Conversion] = {}
"""By the file's path, size and time of change, the oldest first."""


def fbx_as_glb(path: Path, *, meshes: bool = True) -> bytes:
    """Return the file as a GLB in metres, with y up: nodes, skins, meshes, materials, textures and named animations.

    Without `meshes`, the meshes, materials and textures may be left out, which is faster. The nodes, skins and
    animations are the same either way. Warnings are listed under `ball_warnings` in the asset's `extras`.
    """
    check_input(path)
    key = _version_of(path)
    conversion = _conversions.pop(key, None)
    if conversion is None or (meshes and not conversion.has_meshes):
        conversion = _convert(path, meshes=meshes)
    while sum(len(kept.glb) for kept in list(_conversions.values())) > KEPT_BYTES:
        _conversions.pop(next(iter(_conversions)), None)
    _conversions[key] = conversion
    for file in conversion.texture_files:
        check_input(file)
    return conversion.glb


def _version_of(path: Path) -> tuple[Path, int, int]:
    try:
        status = path.stat()
    except OSError:
        return path, 0, 0  # Reading it will say what is wrong.
    return path.absolute(), status.st_size, status.st_mtime_ns


def _convert(path: Path, *, meshes: bool) -> _Conversion:
    data = read_bytes(path)
    for start, suffix in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise BallError(f"{path}: it is not FBX, but looks like a {suffix} file; give it that ending")
    if not importlib.util.find_spec("ufbx"):
        raise BallError(f"{path}: reading FBX needs the ufbx library; install it with `pip install ufbx`")
    ended = _run_process(path, data, meshes=meshes)
    if ended.returncode == -signal.SIGXCPU:
        raise BallError(f"{path}: reading it takes far too long, so it is probably damaged; export it again")
    if ended.returncode != 0:
        raise BallError(f"{path}: the FBX reader stopped on it, so it is probably damaged; export it again")
    line, _, glb = ended.stdout.partition(b"\n")
    report = json.loads(line)
    if "error" in report:
        raise BallError(report["error"])
    return _Conversion(glb, meshes, report["texture_files"])


def _run_process(path: Path, data: bytes, *, meshes: bool) -> "subprocess.CompletedProcess[bytes]":
    # With -m, Python would import from the working folder, which may hold whatever came with a downloaded character.
    script = f"import sys; sys.path[:] = {[folder for folder in sys.path if folder]!r}; "
    script += "from ball_motion.formats.fbx_process import main; main()"
    command = [sys.executable, "-c", script, str(path), "whole" if meshes else "take"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # Each thread would count against the limit of memory.
    return subprocess.run(command, input=data, capture_output=True, env=environment, check=False)
