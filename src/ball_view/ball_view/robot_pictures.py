"""A robot's motion as a strip of poses, a GIF or a video."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.performance import BallTrack
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots import RobotMotion
from ball_view.camera import Camera, Size
from ball_view.framing import framed
from ball_view.picture_files import (
    GIF,
    POSE_SIZE,
    TEXT_COLOUR,
    VIDEO,
    reported,
    save_film,
    save_strip,
    sheet_for,
    strip_frames,
)
from ball_view.pictures import FILM_LAG, camera_track
from ball_view.robot_render import RobotScene, render_robot
from ball_view.shot import USUAL_SHOT, Shot, View

STRIP_SUFFIX = ".png"
FILMS = {".gif": GIF, ".mp4": VIDEO}
USUAL_VIEW = View(azimuth=-0.75, elevation=0.25)
"""An arm's reach and a leg's swing both show from there, and so does a level paddle's face."""
FRAMED_SIDES = 12
"""From how many places along its way a camera that turns is tried, to find how far off it must stay."""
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
    shot: Shot = USUAL_SHOT,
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
        sheet = sheet_for(len(frames), POSE_SIZE, shot.size)
        pictures = _pictures(scene, frames, sheet.cell, touches, shot, close_up=close_up)
        save_strip(pictures, motion.times[frames].tolist(), sheet, path)
    else:
        film = FILMS[suffix]
        rate = film.rate(fps)
        frames = _film_frames(motion.times, shown, rate)
        size = shot.size or film.size
        save_film(_pictures(scene, frames, size, touches, shot, close_up=close_up), film, size, rate, path)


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
    scene: RobotScene, frames: Array, size: Size, touches: Array | Sequence[int] | None, shot: Shot, *, close_up: bool
) -> Iterator[Image.Image]:
    cameras = _cameras(scene, frames, size, shot.view or USUAL_VIEW, close_up=close_up)
    for index, picture in enumerate(reported(render_robot(scene, frames, cameras, size), len(frames), shot)):
        if touches is not None:
            _write_count(picture, int(touches[frames[index]]))
        yield picture


def _cameras(scene: RobotScene, frames: Array, size: Size, view: View, *, close_up: bool) -> list[Camera]:
    """Return a camera for each frame. They follow a robot that travels."""
    motion = scene.motion
    span = slice(frames[0], frames[-1] + 1)
    fps = 1 / np.diff(motion.times).mean() if len(motion.times) > 1 else 1.0
    track = np.zeros_like(motion.base_positions, dtype=float)
    track[span, :2] = camera_track(motion.base_positions[span].astype(float), FILM_LAG * fps)[:, :2]

    room = CLOSE_UP_ROOM if close_up else BALL_ROOM
    points = np.concatenate(
        [np.zeros((0, 3)), *(_ball_bounds(ball, motion, track, span, room) for ball in scene.balls)]
    )
    if not close_up or not len(points):
        sampled = frames[:: max(len(frames) // FRAMED_POSES, 1)]
        points = np.concatenate([points, *(scene.corners(frame) - track[frame] for frame in sampled)])
    azimuths = view.azimuths(rot.heading(motion.base_rotations[span]), fps)[frames - frames[0]]
    sides = np.linspace(azimuths.min(), azimuths.max(), FRAMED_SIDES) if np.ptp(azimuths) else azimuths[:1]
    tried = [framed(points, size, azimuth=azimuth, elevation=view.elevation) for azimuth in sides]
    target = np.mean([camera.target for camera in tried], axis=0)
    height = max(camera.span + 2 * float(rot.norm(camera.target - target)) for camera in tried)
    return [Camera(target + track[frame], height, azimuth, view.elevation) for frame, azimuth in zip(frames, azimuths)]


def _ball_bounds(ball: BallTrack, motion: RobotMotion, track: Array, span: slice, room: float) -> Array:
    """Points (n, 3), from the camera's track, that lie `room` outside the ball wherever it is in play."""
    centres = ball.centres[span]
    is_near = rot.norm((centres - motion.base_positions[span])[:, :2]) < PLAY_REACH
    in_play = (centres - track[span])[is_near & np.isfinite(centres[:, 2])]
    outward = (ball.radius + room) * np.concatenate([rot.AXES, -rot.AXES])
    return (in_play[:, None] + outward).reshape(-1, 3)


def _write_count(picture: Image.Image, count: int) -> None:
    height = max(round(COUNT_HEIGHT * picture.height), 1)
    text = "1 touch" if count == 1 else f"{count} touches"
    corner = picture.width - height / 2, height / 3
    ImageDraw.Draw(picture).text(corner, text, fill=TEXT_COLOUR, font_size=height, anchor="ra")
