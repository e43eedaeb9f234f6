"""From paths to takes."""

import glob
from collections.abc import Callable, Iterable
from pathlib import Path

from ball_motion.errors import BallError
from ball_motion.formats.bvh import read_bvh
from ball_motion.retarget.mapping import RigMap, map_rig
from ball_motion.rig import Rig
from ball_motion.take import Take

READERS: dict[str, Callable[[Path], Rig]] = {".bvh": read_bvh}


def read_take(path: str | Path) -> Take:
    """A motion file as the avatar: metres, z up, on the floor, from the origin and facing +x."""
    path = Path(path)
    if path.suffix.lower() not in READERS:
        raise BallError(f"{path}: cannot read this kind of file; give one of {', '.join(READERS)}")
    return map_rig(READERS[path.suffix.lower()](path), str(path), RigMap()).take


def find_takes(patterns: Iterable[str]) -> list[str]:
    """The takes that files, folders and globs name, in order and each once. Commas part several."""
    found: list[str] = []
    for listed in patterns:
        for pattern in [listed] if Path(listed).exists() else filter(None, map(str.strip, listed.split(","))):
            path = Path(pattern).expanduser()
            if path.is_dir():
                matches = [str(file) for file in sorted(path.iterdir()) if _is_take(file)]
            elif glob.has_magic(pattern) and not path.exists():
                matches = [file for file in sorted(glob.glob(str(path), recursive=True)) if _is_take(Path(file))]
            else:
                matches = [str(path)]
            if not matches:
                raise BallError(f"{pattern}: holds no take; give files ending in {', '.join(READERS)}")
            found += matches
    return list(dict.fromkeys(found))


def _is_take(path: Path) -> bool:
    return path.suffix.lower() in READERS and not path.name.startswith(".")
