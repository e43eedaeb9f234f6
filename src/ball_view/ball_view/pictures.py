"""A performance as a strip of poses, a GIF or a video."""

from collections.abc import Iterator, Sequence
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


def _cameras(performance: Performance, frames: Sequence[int], lag: float) -> Iterator[Camera]:
    """Cameras that follow the pelvis, smoothed over `lag` seconds, and keep the body and most of the play in view."""
    take = performance.take
    heights = [take.position("head")[:, 2].max() + 0.3, 1.8 * take.skeleton.scale]
    top = max(heights + [np.percentile(ball.centres[:, 2], 98) + 0.2 for ball in performance.balls])
    track = curves.smooth(np.pad(take.root, ((1, 1), (0, 0)), "edge"), lag * take.fps)[1:-1]
    if lag and np.ptp(track[:, :2], axis=0).max() < 0.8:
        track[:] = track.mean(axis=0)  # A still camera, where that loses nothing.
    azimuth = float(rot.heading(take.rotations[0, 0])) - 0.7
    return (Camera(np.array([*track[frame, :2], top * 0.47]), top * 1.2, azimuth) for frame in frames)


def write_strip(performance: Performance, path: Path) -> None:
    """Evenly spaced poses, each with its time."""
    count = len(performance.take)
    frames = np.linspace(0, count - 1, min(STRIP_POSES, count)).round().astype(int).tolist()
    width, height = 240, 330
    sheet = Image.new("RGB", (width * min(STRIP_COLUMNS, count), height * -(-len(frames) // STRIP_COLUMNS)), "white")
    for place, (frame, camera) in enumerate(zip(frames, _cameras(performance, frames, 0))):
        picture = render(performance, frame, camera, (width - 2, height - 2))
        ImageDraw.Draw(picture).text((6, 4), f"{frame / performance.take.fps:.2f} s", fill=(60, 60, 70))
        sheet.paste(picture, (width * (place % STRIP_COLUMNS), height * (place // STRIP_COLUMNS)))
    with written_whole(path) as scratch:
        sheet.save(scratch)


def write_gif(performance: Performance, path: Path) -> None:
    palette = "split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none"
    _encode(performance, path, (400, 400), 25, codec="gif", pix_fmt_out="pal8", output_params=["-vf", palette])


def write_video(performance: Performance, path: Path) -> None:
    _encode(performance, path, (640, 480), 30, output_params=["-movflags", "+faststart"], quality=7)


def _encode(performance: Performance, path: Path, size: tuple[int, int], fps: int, **options: object) -> None:
    import imageio_ffmpeg

    take = performance.take
    frames = (
        (np.arange(0, len(take) / take.fps, 1 / fps) * take.fps).round().clip(0, len(take) - 1).astype(int).tolist()
    )
    with written_whole(path) as scratch:
        encoder = imageio_ffmpeg.write_frames(
            str(scratch.absolute()), size, fps=fps, ffmpeg_log_level="error", **options
        )
        try:
            encoder.send(None)
            for frame, camera in zip(frames, _cameras(performance, frames, 0.6)):
                encoder.send(render(performance, frame, camera, size).tobytes())
        finally:
            encoder.close()
