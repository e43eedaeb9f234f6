"""An output's ending picks its format."""

from collections.abc import Callable
from pathlib import Path

from ball_motion.errors import BallError
from ball_motion.formats.bvh import write_bvh
from ball_motion.formats.table import write_table
from ball_motion.performance import Performance
from ball_motion.retarget.export import performance_rig
from ball_view.pictures import write_gif, write_strip, write_video

Writer = Callable[[Performance, Path], None]
WRITERS: dict[str, Writer] = {
    ".csv": write_table,
    ".bvh": lambda performance, path: write_bvh(performance_rig(performance), path),
    ".png": write_strip,
    ".gif": write_gif,
    ".mp4": write_video,
}


def writer_for(path: Path) -> Writer:
    if path.suffix.lower() not in WRITERS:
        raise BallError(f"{path}: cannot write this kind of file; end its name in one of {', '.join(WRITERS)}")
    return WRITERS[path.suffix.lower()]
