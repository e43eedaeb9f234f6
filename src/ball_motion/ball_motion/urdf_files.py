"""The files that a URDF needs: its xacro includes and its meshes."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from ball_motion.errors import BallError


def expand_xacro(path: Path, arguments: Mapping[str, str]) -> tuple[str, list[str]]:
    """Return a xacro file as plain URDF text, and the names of the arguments that it never asked for."""
    try:
        import xacro
        from xacro import substitution_args
    except ImportError:
        raise BallError(f"{path}: it needs xacro; install ball's extra `robot`") from None

    def find_package(package: str) -> str:
        folder = find_file(f"package://{package}/", path)
        if folder is None:
            raise BallError(f"the package {package} is not beside it, and not sourced")
        return str(folder)

    # xacro's own $(find PACKAGE) works only in a sourced ROS workspace.
    substitution_args._eval_find = find_package
    watched = _WatchedArguments(arguments)
    try:
        text = xacro.process_file(str(path), mappings=watched).toxml()
    except Exception as error:  # Its expressions are Python, and can raise anything.
        cause = " ".join(str(error).split())
        if undefined := re.search(r"Undefined substitution argument (\S+)", cause):
            raise BallError(
                f"{path}: it needs the xacro argument {undefined[1]}; give the robot as a YAML file with the lines "
                f"`urdf: {path.name}` and `args: {{{undefined[1]}: VALUE}}`"
            ) from None
        raise BallError(f"{path}: xacro cannot expand it ({cause}); correct it") from None
    return text, [name for name in arguments if name not in watched.asked]


class _WatchedArguments(dict[str, str]):
    """Notes which of its names are looked up."""

    def __init__(self, arguments: Mapping[str, str]) -> None:
        super().__init__(arguments)
        self.asked: set[str] = set()

    def __getitem__(self, name: str) -> str:
        self.asked.add(name)
        return super().__getitem__(name)


def find_file(address: str, urdf: Path) -> Path | None:
    """Return what an address in a URDF names, if it exists. A package is sought around the URDF, and then in ROS."""
    name = unquote(address).split("://")[-1]
    folders = list(urdf.absolute().parents)
    candidates = [folders[0] / name]
    if address.startswith(("package://", "model://")):
        candidates += [folder / name for folder in folders + _ros_package_folders()]
        # A package's own folder need not have its name.
        _, _, in_package = name.partition("/")
        candidates += [folder / in_package for folder in folders if in_package or (folder / "package.xml").exists()]
    return next((candidate for candidate in candidates if candidate.exists()), None)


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
