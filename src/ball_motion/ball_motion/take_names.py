"""`FILE#NAME`, which stands for one animation of a file that holds several."""

import os
import re
from pathlib import Path

COLLECTIONS = ("builtin:", "cmu:", "pybullet:")
"""What the name of a take begins with, where it is not that of a file."""
_ENDING_AND_MARK = re.compile(r"\.(fbx|glb|gltf|vrm|vrma|bvh|amc|csv|json|txt)#", re.IGNORECASE)


def split_animation(name: str | Path) -> tuple[str, str]:
    """Return the file and the animation's name, which is empty if none is picked.

    A `#` in the name of a file or folder that exists is part of that name.
    """
    name = str(name)
    if "#" not in name or exists(name):
        return name, ""
    splits = [(name[: mark.end() - 1], name[mark.end() :]) for mark in _ENDING_AND_MARK.finditer(name)]
    existing = [(file, animation) for file, animation in splits if exists(file)]
    return next(iter(existing or splits), (name, ""))  # A file that does not exist may be a glob.


def file_of(name: str | Path) -> Path:
    """Return the path in a take's name, without any `#NAME`."""
    return Path(split_animation(name)[0]).expanduser()


def short_name(name: str) -> str:
    """Return `walk` for `takes/walk.bvh`, and `hero#Run` for `takes/hero.fbx#Run`."""
    file, animation = split_animation(name)
    return f"{Path(file).stem}#{animation}" if animation else Path(file).stem


def exists(path: str) -> bool:
    """Unlike pathlib, it takes any text, however long, and not an empty one for the working folder."""
    return os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111
