"""Pictures as one file: a strip, a GIF or a video. Each is written whole or not at all."""

import math
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ball_motion.files import written_whole

STRIP_COLUMNS = 8
STRIP_POSES = 24
POSE_SIZE = 238, 328
"""The width and height of a strip's picture, in pixels."""
PLAY_SIZE = 478, 328
"""The same, where there are several players or any props."""
STRIP_GAP = 2
TEXT_COLOUR = (60, 60, 70)


@dataclass(frozen=True)
class FilmFormat:
    """`size` is the width and height in pixels, and `encoding` has ffmpeg's options."""

    size: tuple[int, int]
    usual_fps: float
    fastest_fps: float
    encoding: tuple[str, ...]

    def rate(self, wanted: float | None) -> float:
        return min(wanted or self.usual_fps, self.fastest_fps)


_PALETTE = "split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none"
GIF = FilmFormat(
    size=(400, 400),
    usual_fps=25.0,
    fastest_fps=50.0,  # Browsers slow down a GIF whose frames last under two hundredths of a second.
    encoding=("-vcodec", "gif", "-pix_fmt", "pal8", "-vf", _PALETTE),
)
VIDEO = FilmFormat(
    size=(640, 480),
    usual_fps=30.0,
    fastest_fps=math.inf,
    encoding=("-vcodec", "libx264", "-pix_fmt", "yuv420p", "-crf", "15", "-movflags", "+faststart"),
)


def strip_frames(count: int) -> list[int]:
    """Those of `count` frames that a strip shows. They are evenly spaced."""
    return np.linspace(0, count - 1, min(STRIP_POSES, count)).round().astype(int).tolist()


def save_strip(
    pictures: Iterable[Image.Image], times: Sequence[float], path: Path, *, size: tuple[int, int] = POSE_SIZE
) -> None:
    """The pictures, which are of `size`, in rows and each with its time."""
    width, height = (side + STRIP_GAP for side in size)
    columns = STRIP_COLUMNS * (POSE_SIZE[0] + STRIP_GAP) // width
    rows = math.ceil(len(times) / columns)
    sheet = Image.new("RGB", (width * min(columns, len(times)), height * rows), "white")
    for index, (picture, time) in enumerate(zip(pictures, times)):
        ImageDraw.Draw(picture).text((6, 4), f"{time:.2f} s", fill=TEXT_COLOUR)
        row, column = divmod(index, columns)
        sheet.paste(picture, (width * column, height * row))
    with written_whole(path) as scratch:
        sheet.save(scratch)


def save_film(pictures: Iterable[Image.Image], film: FilmFormat, fps: float, path: Path) -> None:
    width, height = film.size
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}", "-r", str(fps), "-i", "-"]
    with written_whole(path) as scratch:
        _run_ffmpeg([*source, *film.encoding, str(scratch.absolute())], (picture.tobytes() for picture in pictures))


def _run_ffmpeg(arguments: list[str], pictures: Iterable[bytes]) -> None:
    """Raises OSError if it fails. imageio-ffmpeg's own writer never asks how ffmpeg ended."""
    import imageio_ffmpeg

    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-y", "-xerror", "-loglevel", "error", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        with suppress(BrokenPipeError):  # It gave up, and says why below.
            ffmpeg.stdin.writelines(pictures)
        complaints = ffmpeg.communicate()[1].decode(errors="replace").splitlines()
    # Older versions complain of a full disk, and still end with status 0.
    if complaints:
        raise OSError(complaints[0].rpartition(": ")[2])
    if ffmpeg.returncode:
        raise OSError(f"ffmpeg ended with status {ffmpeg.returncode}")
