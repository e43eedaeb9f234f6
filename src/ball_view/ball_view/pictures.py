"""A performance as a strip of poses, a GIF or a video."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_view.camera import Camera, Size
from ball_view.picture_files import (
    GIF,
    PLAY_SIZE,
    POSE_SIZE,
    VIDEO,
    FilmFormat,
    reported,
    save_film,
    save_strip,
    sheet_for,
    strip_frames,
)
from ball_view.play_camera import PlayCamera
from ball_view.render import figure_of, render_all
from ball_view.shot import USUAL_SHOT, Shot, View

FASTEST_GIF_FPS = GIF.fastest_fps
# Metres of room above what may be highest, and above the balls.
ROOM_ABOVE = {"head": 0.3, "l_hand": 0.1, "r_hand": 0.1}
BALL_ROOM = 0.2
SOLO_VIEW = View(Camera.azimuth, Camera.elevation)
NARROWEST_VIEW = POSE_SIZE[0] / POSE_SIZE[1]
"""Width over height. For a narrower picture the camera stands back, so that a kick still fits."""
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


def _cameras(
    performance: Performance, frames: Sequence[int], lag: float, size: Size, view: View | None
) -> list[Camera]:
    """Cameras that follow the pelvis, smoothed over `lag` seconds, and keep the body and most of the play in view."""
    take = performance.take
    heights = [take.position(joint)[:, 2].max() + room for joint, room in ROOM_ABOVE.items()]
    heights.append(1.8 * take.skeleton.scale)
    heights += [part.vertices[:, 2].max(initial=0) for part in figure_of(performance).parts]  # A large head, or a hat.
    top = max(heights + [np.percentile(ball.centres[:, 2], 98) + BALL_ROOM for ball in performance.balls])
    track = camera_track(take.root, lag * take.fps)
    span = 1.2 * top * max(NARROWEST_VIEW * size[1] / size[0], 1)
    view = view or SOLO_VIEW
    azimuths = view.azimuths(rot.heading(take.rotations[:, 0]), take.fps)
    return [
        Camera(np.array([*track[frame, :2], top * 0.47]), span, azimuths[frame], view.elevation) for frame in frames
    ]


def _is_solo(performance: Performance) -> bool:
    return not (performance.others or performance.props)


def write_strip(performance: Performance, path: Path, *, shot: Shot = USUAL_SHOT) -> None:
    """Evenly spaced poses, each with its time. The one nearest each goal or basket is moved to show it."""
    take = performance.take
    frames = strip_frames(len(take))
    for goal in performance.goals:
        scored = min(round((goal.time + GOAL_SHOWN_AFTER) * take.fps), len(take) - 1)
        frames[abs(np.array(frames) - scored).argmin()] = scored
    sheet = sheet_for(len(frames), POSE_SIZE if _is_solo(performance) else PLAY_SIZE, shot.size)
    if _is_solo(performance):
        cameras = _cameras(performance, frames, 0, sheet.cell, shot.view)
    else:
        cameras = PlayCamera(performance, sheet.cell, shot.view).stills(frames)
    pictures = reported(render_all(performance, frames, cameras, sheet.cell), len(frames), shot)
    save_strip(pictures, [frame / take.fps for frame in frames], sheet, path)


def write_gif(performance: Performance, path: Path, *, fps: float | None = None, shot: Shot = USUAL_SHOT) -> None:
    _write_film(performance, path, GIF, GIF.rate(fps), shot)


def write_video(performance: Performance, path: Path, *, fps: float | None = None, shot: Shot = USUAL_SHOT) -> None:
    _write_film(performance, path, VIDEO, VIDEO.rate(fps), shot)


def _write_film(performance: Performance, path: Path, film: FilmFormat, fps: float, shot: Shot) -> None:
    take = performance.take
    times = np.arange(0, len(take) / take.fps, 1 / fps)
    frames = (times * take.fps).round().clip(0, len(take) - 1).astype(int).tolist()
    size = shot.size or film.size
    if _is_solo(performance):
        cameras = _cameras(performance, frames, FILM_LAG, size, shot.view)
    else:
        cameras = PlayCamera(performance, size, shot.view).moving(frames)
    save_film(reported(render_all(performance, frames, cameras, size), len(frames), shot), film, size, fps, path)
