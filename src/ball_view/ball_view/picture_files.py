"""Pictures as one file: a strip, a GIF or a video. Each is written whole or not at all."""

import math
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ball_motion.files import written_whole
from ball_view.camera import Size
from ball_view.shot import Shot

STRIP_COLUMNS = 8
STRIP_POSES = 24
POSE_SIZE = 238, 328
"""The width and height of a strip's picture, in pixels."""
PLAY_SIZE = 478, 328
"""The same, where there are several players or any props."""
STRIP_GAP = 2
TEXT_COLOUR = (60, 60, 70)
GIF_COLOURS = 256


@dataclass(frozen=True)
class FilmFormat:
    """`size` is the usual one."""

    size: Size
    usual_fps: float
    fastest_fps: float

    def rate(self, wanted: float | None) -> float:
        return min(wanted or self.usual_fps, self.fastest_fps)


# Browsers slow down a GIF whose frames last under two hundredths of a second.
GIF = FilmFormat(size=(400, 400), usual_fps=25.0, fastest_fps=50.0)
VIDEO = FilmFormat(size=(640, 480), usual_fps=30.0, fastest_fps=math.inf)


@dataclass(frozen=True)
class Sheet:
    """A strip of `size`, whose pictures are each of `cell`, in so many `columns`."""

    size: Size
    cell: Size
    columns: int


def strip_frames(count: int) -> list[int]:
    """Return which of `count` frames a strip shows. They are evenly spaced."""
    return np.linspace(0, count - 1, min(STRIP_POSES, count)).round().astype(int).tolist()


def sheet_for(count: int, usual_cell: Size, size: Size | None) -> Sheet:
    """Lay out `count` pictures. A `size` is filled by the grid in which most of the usual cell's view fits."""
    if not size:
        width, height = (side + STRIP_GAP for side in usual_cell)
        columns = min(STRIP_COLUMNS * (POSE_SIZE[0] + STRIP_GAP) // width, count)
        return Sheet((width * columns, height * math.ceil(count / columns)), usual_cell, columns)

    def grid(columns: int) -> Sheet:
        rows = math.ceil(count / columns)
        return Sheet(size, (size[0] // columns - STRIP_GAP, size[1] // rows - STRIP_GAP), columns)

    def scale(sheet: Sheet) -> float:
        return min(sheet.cell[0] / usual_cell[0], sheet.cell[1] / usual_cell[1])

    return max((grid(columns) for columns in range(1, count + 1)), key=scale)


def reported(pictures: Iterable[Image.Image], count: int, shot: Shot) -> Iterator[Image.Image]:
    """Yield the pictures, and tell the shot's `progress` of each."""
    report = shot.progress or (lambda done, count: None)
    report(0, count)
    for done, picture in enumerate(pictures, 1):
        yield picture
        report(done, count)


def save_strip(pictures: Iterable[Image.Image], times: Sequence[float], sheet: Sheet, path: Path) -> None:
    """The pictures in rows, each with its time."""
    width, height = (side + STRIP_GAP for side in sheet.cell)
    strip = Image.new("RGB", sheet.size, "white")
    for index, picture in enumerate(pictures):
        ImageDraw.Draw(picture).text((6, 4), f"{times[index]:.2f} s", fill=TEXT_COLOUR)
        row, column = divmod(index, sheet.columns)
        strip.paste(picture, (width * column, height * row))
    with written_whole(path) as scratch:
        strip.save(scratch)


def save_film(pictures: Iterable[Image.Image], film: FilmFormat, size: Size, fps: float, path: Path) -> None:
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "-"]
    frames = (picture.tobytes() for picture in pictures)
    with written_whole(path) as scratch:
        if film is GIF:
            _encode_gif(source, frames, scratch.absolute())
        else:
            _run_ffmpeg([*source, *_video_encoding(size), str(scratch.absolute())], frames)


def _video_encoding(size: Size) -> list[str]:
    """The usual form of H.264 has one colour for two pixels each way, and so no odd side."""
    pixels = "yuv444p" if any(side % 2 for side in size) else "yuv420p"
    # A player takes an HD film that names no matrix for BT.709, which would shift its colours.
    colours = ["-pix_fmt", pixels, "-colorspace", "smpte170m"]
    return ["-vcodec", "libx264", "-preset", "faster", "-crf", "15", *colours, "-movflags", "+faststart"]


def _encode_gif(source: list[str], frames: Iterable[bytes], path: Path) -> None:
    """The palette is known only after the last frame. Until then the frames wait on the disk, and not in memory."""
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        waiting = f"{folder}/frames.nut"
        palette = f"{folder}/palette.nut"
        keep_frames = ["-vcodec", "utvideo", waiting]
        find_palette = ["-vf", f"palettegen=max_colors={GIF_COLOURS}", "-vcodec", "png", palette]
        _run_ffmpeg([*source, *keep_frames, *find_palette], frames)
        _run_ffmpeg(["-i", waiting, "-i", palette, "-lavfi", "paletteuse=dither=none", str(path)], [])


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
