"""The files that a URDF needs: its xacro includes and its meshes."""

import os
import re
import sys
from pathlib import Path
from urllib.parse import quote, unquote

from ball_motion.errors import BallError


def expand_xacro(path: Path) -> str:
    """Return a xacro file as plain URDF text."""
    try:
        import xacro
        from xacro import substitution_args
    except ImportError:
        raise BallError(f"{path}: it needs xacro; install ball's extra `robot`") from None
    # xacro's own $(find PACKAGE) works only in a sourced ROS workspace.
    substitution_args._eval_find = lambda package: str(find_mesh(f"package://{package}/", path))
    try:
        return xacro.process_file(str(path)).toxml()
    except Exception as error:  # Its expressions are Python, and can raise anything.
        cause = " ".join(str(error).split())
        raise BallError(f"{path}: xacro cannot expand it ({cause}); correct it") from None


def find_mesh(address: str, urdf: Path) -> Path:
    """Return the file that an address in a URDF names. A package is looked for around the URDF, and then in ROS."""
    name = unquote(address).split("://")[-1]
    folders = list(urdf.absolute().parents)
    candidates = [folders[0] / name]
    if address.startswith(("package://", "model://")):
        candidates += [folder / name for folder in folders + _ros_package_folders()]
        # A package's own folder need not have its name.
        _, _, in_package = name.partition("/")
        candidates += [folder / in_package for folder in folders if in_package or (folder / "package.xml").exists()]
    for candidate in candidates:
        if candidate.exists():
            return candidate
    raise BallError(f"{urdf}: the mesh {address} is missing; put it beside the URDF, or source its package")


def _ros_package_folders() -> list[Path]:
    prefixes = [*_search_path("AMENT_PREFIX_PATH"), Path(sys.prefix)]
    return [prefix / "share" for prefix in prefixes] + _search_path("ROS_PACKAGE_PATH")


def _search_path(variable: str) -> list[Path]:
    return [Path(entry) for entry in os.environ.get(variable, "").split(os.pathsep) if entry]


def to_address(path: Path) -> str:
    """Return a file:// address. XML cannot hold the bytes of a name that is not UTF-8, so those are percent-encoded."""
    return "file://" + re.sub("[%\udc80-\udcff]", lambda match: quote(os.fsencode(match[0])), str(path))


def from_address(address: str) -> str:
    """Undo `to_address`."""
    return unquote(address.removeprefix("file://"), errors="surrogateescape")
