"""An output's ending picks its format."""

from collections.abc import Callable
from pathlib import Path

from ball_motion.errors import BallError
from ball_motion.formats.bvh import write_bvh
from ball_motion.formats.table import write_table
from ball_motion.performance import Performance
from ball_motion.retarget.export import balls_alone, performance_rig
from ball_motion.rig import Rig
from ball_view.glb import write_glb
from ball_view.pictures import write_gif, write_strip, write_video

_PICTURES = {".png": write_strip, ".gif": write_gif, ".mp4": write_video}
SUFFIXES = (".csv", ".bvh", ".glb", *_PICTURES)


def check_output(path: Path, *, ball_only: bool = False) -> None:
    """Before the work that leads to it."""
    known = [suffix for suffix in SUFFIXES if not (ball_only and suffix in _PICTURES)]
    if path.suffix.lower() not in known:
        raise BallError(f"{path}: cannot write this kind of file; end its name in one of {', '.join(known)}")


def write(
    performance: Performance, path: str | Path, *, ball_only: bool = False, rig: Callable[[], Rig] | None = None
) -> None:
    """Write a table (.csv), .bvh, .glb, strip of poses (.png), .gif or .mp4, whole or not at all.

    `rig` makes the rig, balls included, that a BVH file should hold in place of the avatar.
    """
    path = Path(path)
    check_output(path, ball_only=ball_only)
    if ball_only and not performance.balls:
        raise BallError(f"{performance.take.name}: it has no ball to write alone; add one with `ball infer`")
    suffix = path.suffix.lower()
    if suffix == ".bvh":
        whole = rig() if rig else performance_rig(performance)
        write_bvh(balls_alone(whole, len(performance.balls)) if ball_only else whole, path)
    elif suffix in _PICTURES:
        _PICTURES[suffix](performance, path)
    else:
        (write_glb if suffix == ".glb" else write_table)(performance, path, body=not ball_only)
