"""A performance as a strip of poses, a GIF or a video."""

import math
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.files import written_whole
from ball_motion.performance import Performance
from ball_view.render import Camera, render

STRIP_COLUMNS = 8
STRIP_POSES = 24
GIF_FPS = 25.0
FASTEST_GIF_FPS = 50.0
"""Browsers slow down a GIF whose frames last under two hundredths of a second."""
VIDEO_FPS = 30.0
POSE_SIZE = 240, 330
"""The width and height of a strip's cell, in pixels."""
# Metres of room above the head, and above the balls.
HEAD_ROOM = 0.3
BALL_ROOM = 0.2
STILL_CAMERA_RANGE = 0.8
"""Metres. A film of an avatar that roams less than this loses nothing by a still camera."""
FILM_LAG = 0.6
"""Seconds over which a film's camera is smoothed."""


def _cameras(performance: Performance, frames: Sequence[int], lag: float) -> Iterator[Camera]:
    """Cameras that follow the pelvis, smoothed over `lag` seconds, and keep the body and most of the play in view."""
    take = performance.take
    heights = [take.position("head")[:, 2].max() + HEAD_ROOM, 1.8 * take.skeleton.scale]
    top = max(heights + [np.percentile(ball.centres[:, 2], 98) + BALL_ROOM for ball in performance.balls])
    track = curves.smooth(np.pad(take.root, ((1, 1), (0, 0)), "edge"), lag * take.fps)[1:-1]
    if lag and np.ptp(track[:, :2], axis=0).max() < STILL_CAMERA_RANGE:
        track[:] = track.mean(axis=0)
    azimuth = float(rot.heading(take.rotations[0, 0])) + Camera.azimuth
    return (Camera(np.array([*track[frame, :2], top * 0.47]), top * 1.2, azimuth) for frame in frames)


def write_strip(performance: Performance, path: Path) -> None:
    """Evenly spaced poses, each with its time."""
    count = len(performance.take)
    frames = np.linspace(0, count - 1, min(STRIP_POSES, count)).round().astype(int).tolist()
    width, height = POSE_SIZE
    rows = math.ceil(len(frames) / STRIP_COLUMNS)
    sheet = Image.new("RGB", (width * min(STRIP_COLUMNS, count), height * rows), "white")
    for index, (frame, camera) in enumerate(zip(frames, _cameras(performance, frames, 0))):
        picture = render(performance, frame, camera, (width - 2, height - 2))
        ImageDraw.Draw(picture).text((6, 4), f"{frame / performance.take.fps:.2f} s", fill=(60, 60, 70))
        row, column = divmod(index, STRIP_COLUMNS)
        sheet.paste(picture, (width * column, height * row))
    with written_whole(path) as scratch:
        sheet.save(scratch)


def write_gif(performance: Performance, path: Path, *, fps: float | None = None) -> None:
    palette = "split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none"
    encoding = ["-vcodec", "gif", "-pix_fmt", "pal8", "-vf", palette]
    _write_film(performance, path, (400, 400), min(fps or GIF_FPS, FASTEST_GIF_FPS), encoding)


def write_video(performance: Performance, path: Path, *, fps: float | None = None) -> None:
    encoding = ["-vcodec", "libx264", "-pix_fmt", "yuv420p", "-crf", "15", "-movflags", "+faststart"]
    _write_film(performance, path, (640, 480), fps or VIDEO_FPS, encoding)


def _write_film(performance: Performance, path: Path, size: tuple[int, int], fps: float, encoding: list[str]) -> None:
    take = performance.take
    times = np.arange(0, len(take) / take.fps, 1 / fps)
    frames = (times * take.fps).round().clip(0, len(take) - 1).astype(int).tolist()
    cameras = _cameras(performance, frames, FILM_LAG)
    pictures = (render(performance, frame, camera, size).tobytes() for frame, camera in zip(frames, cameras))
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "-"]
    with written_whole(path) as scratch:
        _run_ffmpeg([*source, *encoding, str(scratch.absolute())], pictures)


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
