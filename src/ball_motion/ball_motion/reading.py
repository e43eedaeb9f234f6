"""From paths to takes."""

import glob
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ball_motion import cmu
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.formats.acclaim import read_amc
from ball_motion.formats.bvh import read_bvh
from ball_motion.formats.deepmimic import pybullet_clips, read_deepmimic
from ball_motion.formats.gltf_reader import read_gltf
from ball_motion.formats.table import read_table
from ball_motion.mass import frame_rate_warning
from ball_motion.overwriting import check_input
from ball_motion.performance import Performance
from ball_motion.retarget.map_file import RigMap, read_rig_map
from ball_motion.retarget.mapping import MappedRig, balls_of, map_rig
from ball_motion.rig import Rig
from ball_motion.take import Take

RIG_READERS: dict[str, Callable[[Path], Rig]] = {
    ".bvh": read_bvh,
    ".amc": read_amc,
    ".glb": read_gltf,
    ".gltf": read_gltf,
    ".json": read_deepmimic,
    ".txt": read_deepmimic,
}
SUFFIXES = (*RIG_READERS, ".csv")
LOWEST_FPS = 0.5
HIGHEST_FPS = 10_000
_ADVICE = {
    ".fbx": "FBX is not read; in Blender use File > Import > FBX, then File > Export > glTF 2.0, and give the .glb",
    ".asf": "an ASF file holds only a skeleton; give the .amc motion beside it",
}
# Other things have these endings too, so in a folder they count only if their start holds this.
_TELLTALES = {".json": b'"Frames"', ".txt": b'"Frames"', ".csv": b"pelvis_x"}


@dataclass(frozen=True, eq=False)
class Source:
    """A file as the avatar, with any balls that it holds. `mapped` is its own rig, unless it was a table."""

    performance: Performance
    mapped: MappedRig | None = None

    @property
    def take(self) -> Take:
        """The first player's, with a warning if that leaves others out."""
        take = self.performance.take
        if not self.performance.others:
            return take
        return replace(take, warnings=(*take.warnings, only_first_warning(self.performance)))


def only_first_warning(performance: Performance) -> str:
    """For what takes one body from a table or a bag that holds several."""
    return (
        f"only {performance.player} is used, and not {', '.join(performance.others)}; "
        "`ball convert FILE --player NAME -o NEW.csv` writes a table with another player first"
    )


def read_source(name: str | Path, *, rig_map: str | Path | None = None, source_fps: float | None = None) -> Source:
    """Read a file as `read_take` does, and keep its balls and its own rig too."""
    path = _locate(str(name))
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise BallError(f"{path}: {_why_unreadable(path)}")
    if source_fps is not None and not LOWEST_FPS <= source_fps <= HIGHEST_FPS:
        raise BallError(
            f"{path}: a frame rate of {source_fps} is not usable; give one from {LOWEST_FPS} to {HIGHEST_FPS}"
        )
    if suffix == ".csv":
        table = read_table(path)
        table = _at_rate(table, source_fps or table.take.fps)
        return Source(replace(table, take=_with_rate_warning(table.take)))
    rig = RIG_READERS[suffix](path)
    overrides = read_rig_map(Path(rig_map)) if rig_map else RigMap()
    mapped = map_rig(replace(rig, fps=source_fps or rig.fps), str(name), overrides)
    return Source(Performance(_with_rate_warning(mapped.take), balls_of(mapped)), mapped)


def _at_rate(performance: Performance, fps: float) -> Performance:
    """The same frames, played faster or slower."""
    stretch = performance.take.fps / fps
    return replace(
        performance,
        take=replace(performance.take, fps=fps),
        others={who: replace(take, fps=fps) for who, take in performance.others.items()},
        goals=tuple(replace(goal, time=goal.time * stretch) for goal in performance.goals),
    )


def _why_unreadable(path: Path) -> str:
    if advice := _ADVICE.get(path.suffix.lower()):
        return advice
    if not path.exists():
        return "no such file; check the path"
    return f"cannot read this kind of file; give one of {', '.join(SUFFIXES)}"


def read_take(path: str | Path, *, rig_map: str | Path | None = None, source_fps: float | None = None) -> Take:
    """Read a motion file as the avatar: metres, z up, on the floor, from the origin and facing +x.

    `path` may also name one of PyBullet's clips, as `pybullet:walk`, or a take of CMU's, as `cmu:06_10`, which is
    downloaded once. `rig_map` is a YAML file that overrides what is guessed about the rig, and `source_fps` the file's
    own frame rate.
    """
    return read_source(path, rig_map=rig_map, source_fps=source_fps).take


def _with_rate_warning(take: Take) -> Take:
    warning = frame_rate_warning(take)
    return replace(take, warnings=(*take.warnings, warning)) if warning else take


def _locate(name: str) -> Path:
    """A clip of PyBullet's may go by its bare name, where no file has that."""
    path = Path(name).expanduser()
    if cmu.is_cmu(name) and not path.exists():
        return cmu.fetch(name)
    if name.startswith("pybullet:") or (not path.exists() and path.name == name):
        clips = pybullet_clips()
        clip = name.removeprefix("pybullet:").removeprefix("humanoid3d_").removesuffix(".txt")
        if clip in clips:
            return clips[clip]
        if not path.suffix:
            raise UnknownNameError("file or clip", name, [f"pybullet:{known}" for known in clips])
    return path


def find_takes(patterns: Iterable[str]) -> list[str]:
    """Return the takes that files, folders and globs name, in order and each once. Commas part several."""
    found: list[str] = []
    for listed in patterns:
        for pattern in _split_at_commas(listed):
            matches = _matches(pattern)
            if not matches:
                raise BallError(f"{pattern}: holds no take; give files ending in {', '.join(SUFFIXES)}")
            found += matches
    for name in found:
        check_input(name)
    return list(dict.fromkeys(found))


def _split_at_commas(listed: str) -> list[str]:
    """A comma in the name of a file that exists is part of that name."""
    if os.path.exists(listed):  # noqa: PTH110 (Path.exists raises for a list that is too long to be a name.)
        return [listed]
    return [pattern.strip() for pattern in listed.split(",") if pattern.strip()]


def _matches(pattern: str) -> list[str]:
    path = Path(pattern).expanduser()
    if cmu.is_cmu(pattern) and not path.exists():
        return cmu.names_in(pattern)
    if path.is_dir():
        return [str(file) for file in sorted(path.iterdir()) if _is_take(file)]
    if glob.has_magic(pattern) and not path.exists():
        return [file for file in sorted(glob.glob(str(path), recursive=True)) if _is_take(Path(file))]
    return [str(path)]


def _is_take(path: Path) -> bool:
    if path.suffix.lower() not in SUFFIXES or path.name.startswith(".") or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return _TELLTALES.get(path.suffix.lower(), b"") in file.read(4096).replace(b"\0", b"")
    except OSError:
        return True  # Reading it will say what is wrong.
