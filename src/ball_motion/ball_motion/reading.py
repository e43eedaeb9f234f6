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
from ball_motion.formats.fbx import fbx_as_glb
from ball_motion.formats.gltf_document import GltfDocument
from ball_motion.formats.gltf_reader import animated_rig
from ball_motion.formats.table import read_table
from ball_motion.mass import frame_rate_warning
from ball_motion.overwriting import check_input
from ball_motion.performance import Performance
from ball_motion.retarget.map_file import RigMap, read_rig_map
from ball_motion.retarget.mapping import MappedRig, balls_of, map_rig
from ball_motion.retarget.own_fingers import own_fingers
from ball_motion.rig import Rig
from ball_motion.take import Take
from ball_motion.take_names import file_of, split_animation

RIG_READERS: dict[str, Callable[[Path], Rig]] = {
    ".bvh": read_bvh,
    ".amc": read_amc,
    ".json": read_deepmimic,
    ".txt": read_deepmimic,
}
"""For the formats that hold one take."""
DOCUMENT_SUFFIXES = (".fbx", ".glb", ".gltf", ".vrm", ".vrma")
"""These are read as glTF. They may hold meshes, and any number of named animations."""
SUFFIXES = (*RIG_READERS, *DOCUMENT_SUFFIXES, ".csv")
VIDEO_SUFFIXES = (".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".webm")
"""`ball convert` makes a take of the person in one."""
LOWEST_FPS = 0.5
HIGHEST_FPS = 10_000
_ADVICE = {
    ".blend": "Blender's own files are not read; use File > Export > glTF 2.0 there, and give the .glb",
    ".asf": "an ASF file holds only a skeleton; give the .amc motion beside it",
    **dict.fromkeys(VIDEO_SUFFIXES, "a video is no take yet; make one with `ball convert VIDEO -o take.bvh`"),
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
    path, animation = _file_and_animation(name)
    if source_fps is not None and not LOWEST_FPS <= source_fps <= HIGHEST_FPS:
        raise BallError(
            f"{path}: a frame rate of {source_fps} is not usable; give one from {LOWEST_FPS} to {HIGHEST_FPS}"
        )
    if path.suffix.lower() == ".csv":
        table = read_table(path)
        table = _at_rate(table, source_fps or table.take.fps)
        return Source(replace(table, take=_with_rate_warning(table.take)))
    rig = _rig_in(path, animation)
    overrides = read_rig_map(Path(rig_map)) if rig_map else RigMap()
    mapped = map_rig(replace(rig, fps=source_fps or rig.fps), str(name), overrides)
    take = _with_rate_warning(mapped.take, is_true_size=mapped.is_true_size)
    return Source(Performance(take, balls_of(mapped), fingers=own_fingers(mapped)), mapped)


def read_rig(name: str | Path) -> Rig:
    """Read a file's own skeleton and motion. With no animation, its one frame is the rest pose."""
    path, animation = _file_and_animation(name)
    if path.suffix.lower() == ".csv":
        raise BallError(f"{path}: a table has no rig of its own; give a .bvh, .fbx, .glb or .vrm file")
    return _rig_in(path, animation)


def open_document(name: str | Path) -> GltfDocument:
    """Open a file that may hold a character, with its meshes. An FBX file is then not converted again for its take."""
    path, _ = _file_and_animation(name)
    if path.suffix.lower() not in DOCUMENT_SUFFIXES:
        raise BallError(f"{path}: this kind of file holds no mesh; give a .fbx, .glb, .gltf or .vrm file")
    return _document(path, meshes=True)


def _file_and_animation(name: str | Path) -> tuple[Path, str]:
    file, animation = split_animation(name)
    path = _locate(file)
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise BallError(f"{path}: {_why_unreadable(path)}")
    if animation and suffix not in DOCUMENT_SUFFIXES:
        raise BallError(f"{path}: a {suffix} file holds one take, which has no name; leave out #{animation}")
    return path, animation


def _rig_in(path: Path, animation: str) -> Rig:
    if reader := RIG_READERS.get(path.suffix.lower()):
        return reader(path)
    return animated_rig(_document(path, meshes=False), animation)


def _document(path: Path, *, meshes: bool) -> GltfDocument:
    is_fbx = path.suffix.lower() == ".fbx"
    return GltfDocument(path, fbx_as_glb(path, meshes=meshes) if is_fbx else None)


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
    downloaded once. `hero.fbx#Run` picks one animation of a file. `rig_map` is a YAML file that overrides what is
    guessed about the rig, and `source_fps` the file's own frame rate.
    """
    return read_source(path, rig_map=rig_map, source_fps=source_fps).take


def _with_rate_warning(take: Take, *, is_true_size: bool = True) -> Take:
    warning = frame_rate_warning(take, is_true_size=is_true_size)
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
    """Return the takes that files, folders and globs name, in order and each once.

    Commas part several. A file or a glob may end in `#NAME`, which the takes keep.
    """
    found: list[str] = []
    for listed in patterns:
        for pattern in _split_at_commas(listed):
            matches = _matches(pattern)
            if not matches:
                raise BallError(f"{pattern}: holds no take; give files ending in {', '.join(SUFFIXES)}")
            found += matches
    for name in found:
        check_input(file_of(name))
    return list(dict.fromkeys(found))


def _split_at_commas(listed: str) -> list[str]:
    """A comma in the name of a file that exists is part of that name."""
    file, animation = split_animation(listed)
    if os.path.exists(file) and "," not in animation:  # noqa: PTH110 (Path.exists raises for a very long list.)
        return [listed]
    return [pattern.strip() for pattern in listed.split(",") if pattern.strip()]


def _matches(pattern: str) -> list[str]:
    files, animation = split_animation(pattern)
    return [f"{file}#{animation}" if animation else file for file in _files(files)]


def _files(pattern: str) -> list[str]:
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
