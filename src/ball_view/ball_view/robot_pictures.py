"""A robot's motion as a strip of poses, a GIF or a video."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.performance import BallTrack
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots import RobotMotion
from ball_view.canvas import Camera
from ball_view.framing import framed
from ball_view.picture_files import GIF, POSE_SIZE, TEXT_COLOUR, VIDEO, save_film, save_strip, strip_frames
from ball_view.pictures import FILM_LAG, camera_track
from ball_view.robot_render import RobotRenderer, RobotScene

STRIP_SUFFIX = ".png"
FILMS = {".gif": GIF, ".mp4": VIDEO}
AZIMUTH = -0.75
"""Radians from the robot's front, toward its right. An arm's reach and a leg's swing both show from there."""
ELEVATION = 0.25
"""Radians, which is enough to see a level paddle's face."""
FRAMED_POSES = 40
"""How many poses are looked at to frame them all."""
PLAY_REACH = 1.2
"""Metres along the floor from the robot's root. The camera lets a ball go that is further off."""
BALL_ROOM = 0.03
CLOSE_UP_ROOM = 0.16
"""Metres round the ball's path. A close-up has room for the paddle or foot that strikes it."""
COUNT_HEIGHT = 0.05
"""That of the count's letters, as a share of the picture's."""


def write_robot_pictures(
    urdf: Urdf,
    motion: RobotMotion,
    path: str | Path,
    *,
    ball: BallTrack | Sequence[BallTrack] | None = None,
    touches: Array | Sequence[int] | None = None,
    between: tuple[float, float] | None = None,
    close_up: bool = False,
    fps: float | None = None,
) -> None:
    """Write a strip of poses (.png), a .gif or an .mp4, whole or not at all.

    `ball`, which may be several, and `touches`, the count to show, have the motion's frames. A ball is left out where
    its centre is NaN. Only what lies `between` two of the motion's times is shown. A `close_up` frames the ball's
    path, and so only part of the robot. `fps` replaces a film's usual frame rate.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix != STRIP_SUFFIX and suffix not in FILMS:
        raise UnknownNameError("ending", suffix, [STRIP_SUFFIX, *FILMS], where=path)
    shown = _frames_between(motion.times, between, path)
    scene = RobotScene(urdf, motion, [ball] if isinstance(ball, BallTrack) else ball or [])
    if suffix == STRIP_SUFFIX:
        frames = shown[strip_frames(len(shown))]
        pictures = _pictures(scene, frames, POSE_SIZE, touches, close_up=close_up)
        save_strip(pictures, motion.times[frames].tolist(), path)
    else:
        film = FILMS[suffix]
        rate = film.rate(fps)
        frames = _film_frames(motion.times, shown, rate)
        save_film(_pictures(scene, frames, film.size, touches, close_up=close_up), film, rate, path)


def _frames_between(times: Array, between: tuple[float, float] | None, path: Path) -> Array:
    if not len(times):
        raise BallError(f"{path}: the motion has no frame to draw; make it longer")
    start, end = between or (times[0], times[-1])
    frames = np.flatnonzero((times >= start) & (times <= end))
    if not len(frames):
        raise BallError(
            f"{path}: no frame lies between {start:g} and {end:g} s; choose times from {times[0]:g} to {times[-1]:g}"
        )
    return frames


def _film_frames(times: Array, shown: Array, fps: float) -> Array:
    """The nearest frame to each of the film's."""
    start, end = times[shown[[0, -1]]]
    film_times = start + np.arange(int((end - start) * fps) + 1) / fps
    return np.interp(film_times, times[shown], shown).round().astype(int)


def _pictures(
    scene: RobotScene, frames: Array, size: tuple[int, int], touches: Array | Sequence[int] | None, *, close_up: bool
) -> Iterator[Image.Image]:
    cameras = _cameras(scene, frames, size, close_up=close_up)
    renderer = RobotRenderer(scene, size, cameras[0].span)
    for frame, camera in zip(frames, cameras):
        picture = renderer.render(frame, camera)
        if touches is not None:
            _write_count(picture, int(touches[frame]))
        yield picture


def _cameras(scene: RobotScene, frames: Array, size: tuple[int, int], *, close_up: bool) -> list[Camera]:
    """One for each frame. They follow a robot that travels, and are otherwise all the same one."""
    motion = scene.motion
    span = slice(frames[0], frames[-1] + 1)
    lag = FILM_LAG / np.diff(motion.times).mean() if len(motion.times) > 1 else 1.0
    track = np.zeros_like(motion.base_positions, dtype=float)
    track[span, :2] = camera_track(motion.base_positions[span].astype(float), lag)[:, :2]

    room = CLOSE_UP_ROOM if close_up else BALL_ROOM
    points = np.concatenate(
        [np.zeros((0, 3)), *(_ball_bounds(ball, motion, track, span, room) for ball in scene.balls)]
    )
    if not close_up or not len(points):
        sampled = frames[:: max(len(frames) // FRAMED_POSES, 1)]
        points = np.concatenate([points, *(scene.corners(frame) - track[frame] for frame in sampled)])
    azimuth = float(rot.heading(motion.base_rotations[frames[0]])) + AZIMUTH
    camera = framed(points, size, azimuth=azimuth, elevation=ELEVATION)
    if not np.ptp(track[span], axis=0).any():
        return [replace(camera, target=camera.target + track[frames[0]])] * len(frames)
    return [replace(camera, target=camera.target + track[frame]) for frame in frames]


def _ball_bounds(ball: BallTrack, motion: RobotMotion, track: Array, span: slice, room: float) -> Array:
    """Points (n, 3), from the camera's track, that lie `room` outside the ball wherever it is in play."""
    centres = ball.centres[span]
    is_near = rot.norm((centres - motion.base_positions[span])[:, :2]) < PLAY_REACH
    in_play = (centres - track[span])[is_near & np.isfinite(centres[:, 2])]
    outward = (ball.radius + room) * np.concatenate([rot.AXES, -rot.AXES])
    return (in_play[:, None] + outward).reshape(-1, 3)


def _write_count(picture: Image.Image, count: int) -> None:
    height = round(COUNT_HEIGHT * picture.height)
    text = "1 touch" if count == 1 else f"{count} touches"
    corner = picture.width - height / 2, height / 3
    ImageDraw.Draw(picture).text(corner, text, fill=TEXT_COLOUR, font_size=height, anchor="ra")
