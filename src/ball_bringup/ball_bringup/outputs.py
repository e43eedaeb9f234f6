"""A command's outputs: checked before the work, and written in the format that their ending picks."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from ball_bringup.cli import warn
from ball_motion.errors import BallError
from ball_motion.files import check_writable
from ball_motion.formats.bvh import write_bvh
from ball_motion.formats.table import write_table
from ball_motion.overwriting import check_input, never_reading, same_file
from ball_motion.performance import Performance
from ball_motion.retarget.export import balls_alone, performance_rig
from ball_motion.rig import Rig
from ball_view.character_glb import write_character_glb
from ball_view.glb import write_glb
from ball_view.pictures import write_gif, write_strip, write_video
from ball_view.shot import USUAL_SHOT, Shot

_BAG = ".mcap"
_FILMS = {".gif": write_gif, ".mp4": write_video}
_PICTURES = (".png", *_FILMS)
_VRM = ".vrm"
GLB_SUFFIXES = (".glb", _VRM)
DRAWING_BODIES = (*GLB_SUFFIXES, *_PICTURES)
SUFFIXES = (".csv", ".bvh", *GLB_SUFFIXES, _BAG, *_PICTURES)
NO_VRM = "only a character that came as a .vrm can be written as one; write a .glb"


@contextmanager
def reserved(*outputs: Path | None, in_place: Path | None = None) -> Iterator[None]:
    """Refuses outputs that cannot be written, and then, within the block, any input that is one of them.

    `in_place` is an output that may be read as well, because the caller sees to it that nothing is lost.
    """
    paths = [path for path in outputs if path]
    for path in paths:
        check_writable(path)
    for first, second in combinations(paths, 2):
        if same_file(first, second):
            raise BallError(f"{second}: two outputs would be written to it; give each a name of its own")
    with never_reading(path for path in paths if path != in_place):
        yield


def check_bag_input(bag: Path) -> None:
    """A bag's library opens its files by itself, so they are checked against the outputs here."""
    bag = bag.expanduser()
    folder = bag if bag.is_dir() else bag.parent
    own = [file for pattern in ("metadata.yaml", "*.mcap*", "*.db3*") for file in folder.glob(pattern)]
    for file in (bag, *own):
        check_input(file)


def check_output(path: Path, *, ball_only: bool = False) -> None:
    """Refuse an output that cannot be written, before the work that leads to it."""
    known = [suffix for suffix in SUFFIXES if not (ball_only and suffix in (_VRM, _BAG, *_PICTURES))]
    if path.suffix.lower() not in known:
        raise BallError(f"{path}: cannot write this kind of file; end its name in one of {', '.join(known)}")
    if path.suffix.lower() == _BAG and os.path.lexists(path):
        raise BallError(f"{path}: it exists already, and a bag is never overwritten; choose a new name")


def write(
    performance: Performance,
    path: str | Path,
    *,
    ball_only: bool = False,
    rig: Callable[[], Rig] | None = None,
    glb: Callable[[Path], None] | None = None,
    film_fps: float | None = None,
    shot: Shot = USUAL_SHOT,
) -> None:
    """Write a table (.csv), .bvh, .glb, bag (.mcap), strip of poses (.png), .gif or .mp4, whole or not at all.

    `rig` makes the rig, balls included, that a BVH file should hold in place of the avatar.
    `glb` writes a GLB file on the user's own bones. A .vrm is a GLB file of a character that came as one.
    `film_fps` replaces a film's usual frame rate, and `shot` has the size and the camera of pictures.
    """
    path = Path(path)
    check_output(path, ball_only=ball_only)
    if ball_only and not performance.balls:
        raise BallError(f"{performance.take.name}: it has no ball to write alone; add one with `ball infer`")
    suffix = path.suffix.lower()
    if suffix == ".bvh":
        if not ball_only:
            _warn_of_one_body(performance, path)
        whole = rig() if rig else performance_rig(performance)
        write_bvh(balls_alone(whole, len(performance.balls)) if ball_only else whole, path)
    elif suffix == _BAG:
        from ball_bringup.bags.performances import write_bag  # It imports ROS, which no other format needs.

        write_bag(performance, path)
    elif suffix == ".png":
        write_strip(performance, path, shot=shot)
    elif suffix in _FILMS:
        _FILMS[suffix](performance, path, fps=film_fps, shot=shot)
    elif suffix not in GLB_SUFFIXES:
        write_table(performance, path, body=not ball_only)
    elif suffix == _VRM and not performance.characters:
        raise BallError(f"{path}: {NO_VRM}")
    elif glb and not ball_only:
        glb(path)
    elif performance.characters and not ball_only:
        write_character_glb(performance, path)
    else:
        write_glb(performance, path, body=not ball_only)


def _warn_of_one_body(performance: Performance, path: Path) -> None:
    things = [*(prop.name for prop in performance.props), *(held.prop.name for held in performance.held)]
    left_out = dict.fromkeys([*performance.others, *things])
    if not left_out:
        return
    advice = "a .glb holds them all"
    if performance.others:
        advice += ", and `ball convert FILE.csv --player NAME -o NAME.bvh` takes any player from a table"
    warn(f"{path}: BVH holds one body and the balls, so it leaves out {', '.join(left_out)}; {advice}")
