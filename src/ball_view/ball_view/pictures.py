"""A performance as a strip of poses, a GIF or a video."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_view.canvas import Camera
from ball_view.picture_files import GIF, PLAY_SIZE, POSE_SIZE, VIDEO, FilmFormat, save_film, save_strip, strip_frames
from ball_view.play_camera import PlayCamera
from ball_view.render import render

FASTEST_GIF_FPS = GIF.fastest_fps
# Metres of room above the head, and above the balls.
HEAD_ROOM = 0.3
BALL_ROOM = 0.2
STILL_CAMERA_RANGE = 0.8
"""Metres. A film of an avatar that roams less than this loses nothing by a still camera."""
FILM_LAG = 0.6
"""Seconds over which a film's camera is smoothed."""
GOAL_SHOWN_AFTER = 0.05
"""Seconds. By then the ball is seen to be in."""


def camera_track(root: Array, lag: float) -> Array:
    """What a camera follows: the positions `root` (frames, 3), smoothed over `lag` frames, or their still middle."""
    track = curves.smooth(np.pad(root, ((1, 1), (0, 0)), "edge"), lag)[1:-1]
    if lag and np.ptp(track[:, :2], axis=0).max() < STILL_CAMERA_RANGE:
        track[:] = track.mean(axis=0)
    return track


def _cameras(performance: Performance, frames: Sequence[int], lag: float) -> list[Camera]:
    """Cameras that follow the pelvis, smoothed over `lag` seconds, and keep the body and most of the play in view."""
    take = performance.take
    heights = [take.position("head")[:, 2].max() + HEAD_ROOM, 1.8 * take.skeleton.scale]
    top = max(heights + [np.percentile(ball.centres[:, 2], 98) + BALL_ROOM for ball in performance.balls])
    track = camera_track(take.root, lag * take.fps)
    azimuth = float(rot.heading(take.rotations[0, 0])) + Camera.azimuth
    return [Camera(np.array([*track[frame, :2], top * 0.47]), top * 1.2, azimuth) for frame in frames]


def _is_solo(performance: Performance) -> bool:
    return not (performance.others or performance.props)


def write_strip(performance: Performance, path: Path) -> None:
    """Evenly spaced poses, each with its time. The one nearest each goal or basket is moved to show it."""
    take = performance.take
    frames = strip_frames(len(take))
    for goal in performance.goals:
        scored = min(round((goal.time + GOAL_SHOWN_AFTER) * take.fps), len(take) - 1)
        frames[abs(np.array(frames) - scored).argmin()] = scored
    size = POSE_SIZE if _is_solo(performance) else PLAY_SIZE
    cameras = (
        _cameras(performance, frames, 0) if _is_solo(performance) else PlayCamera(performance, size).stills(frames)
    )
    pictures = (render(performance, frame, camera, size) for frame, camera in zip(frames, cameras))
    save_strip(pictures, [frame / take.fps for frame in frames], path, size=size)


def write_gif(performance: Performance, path: Path, *, fps: float | None = None) -> None:
    _write_film(performance, path, GIF, GIF.rate(fps))


def write_video(performance: Performance, path: Path, *, fps: float | None = None) -> None:
    _write_film(performance, path, VIDEO, VIDEO.rate(fps))


def _write_film(performance: Performance, path: Path, film: FilmFormat, fps: float) -> None:
    take = performance.take
    times = np.arange(0, len(take) / take.fps, 1 / fps)
    frames = (times * take.fps).round().clip(0, len(take) - 1).astype(int).tolist()
    if _is_solo(performance):
        cameras = _cameras(performance, frames, FILM_LAG)
    else:
        cameras = PlayCamera(performance, film.size).moving(frames)
    pictures = (render(performance, frame, camera, film.size) for frame, camera in zip(frames, cameras))
    save_film(pictures, film, fps, path)
