"""A camera for play among several players or props. It follows the ball, and shows whoever and whatever is near it."""

from cmath import phase
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ball_motion import curves, props
from ball_motion import rotations as rot
from ball_motion.performance import Performance
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.take import on_floor
from ball_view.camera import FOCAL_LENGTH, Camera, Size
from ball_view.framing import FILLED_SHARE, nearest_eye
from ball_view.shot import View

ELEVATION = 0.25
ASIDE = 1.0
"""Radians between the view and the line of play. Seen obliquely, a long pass needs less of the picture's width."""
GOAL_ASIDE = 0.6
"""The same for a shot at a goal. That is far off, so it is seen over the player's shoulder."""
SOLO_ASIDE = 1.5
"""The same for one player, whose body would hide the ball from behind."""
SHOT_SPEED = 9.0
"""m/s toward a goal."""
SWING_SECONDS = 0.8
"""A film's camera starts to swing behind a shot about this long before it."""
BALL_FOR = {props.GOAL: "football", props.HOOP: "basketball"}
IN_PLAY_SPEED = 1.0
"""m/s. A ball that has been slower for IN_PLAY_SECONDS is no longer followed."""
IN_PLAY_SECONDS = 1.0
PLAYER_REACH = 8.0
PROP_REACH = {props.GOAL: 5.0, props.HOOP: 7.0, props.CONE: 1.5}
"""Metres from a ball within which a player or a prop is shown."""
SHOT_HEIGHT = 2.1
"""Metres. A hoop takes much of the picture, so it is left out while the ball is lower than this."""
PLAYER_ROOM = (0.7, 1.15)
"""Metres that are shown to each side of the pelvis, and above it."""
BALL_ROOM = 0.25
KEY_SECONDS = 0.1
"""A film's camera is placed this often, and moves smoothly between."""
AHEAD_SECONDS = 0.3
"""It shows what matters this long before and after, so that smoothing loses nothing from view."""
SMOOTHING_SECONDS = 0.2
STILL_SPAN = 1.15
"""A film's camera stands still if it then has to take in no more than this many times as much."""

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


class PlayCamera:
    """It chooses its own side, unless it is given a `view` of the first player."""

    def __init__(self, performance: Performance, size: Size, view: View | None = None) -> None:
        self._view = view
        self._elevation = view.elevation if view else ELEVATION
        self._performance = performance
        self._size = size
        self._line, self._target = _line_of_play(performance)
        fps = performance.take.fps
        self._is_in_play = [_is_in_play(ball.centres, fps) for ball in performance.balls]

    def stills(self, frames: Sequence[int]) -> list[Camera]:
        """Return the nearest camera for each frame by itself."""
        azimuths = self._azimuths(0)
        return [self._framed(self._subjects(frame), azimuths[frame]) for frame in frames]

    def moving(self, frames: Sequence[int]) -> list[Camera]:
        """Return a film's cameras."""
        take = self._performance.take
        keys = np.arange(0, len(take) / take.fps + KEY_SECONDS, KEY_SECONDS) * take.fps
        key_frames = np.minimum(keys.round().astype(int), len(take) - 1)
        subjects = [self._subjects(frame) for frame in key_frames]
        azimuths = self._azimuths(SWING_SECONDS)[key_frames]
        if not self._view:
            azimuths = _smoothed(azimuths[:, None], SWING_SECONDS / 2)[:, 0]
        reach = round(AHEAD_SECONDS / KEY_SECONDS)
        windows = (subjects[max(key - reach, 0) : key + reach + 1] for key in range(len(keys)))
        cameras = [self._framed(np.concatenate(window), azimuth) for window, azimuth in zip(windows, azimuths)]
        if np.ptp(azimuths) < 1e-6:
            still = self._framed(np.concatenate(subjects), azimuths[0])
            if still.span < STILL_SPAN * np.median([camera.span for camera in cameras]):
                return [still] * len(frames)
        track = np.array([[*camera.target, camera.span, camera.azimuth] for camera in cameras])
        rows = curves.linear(keys, _smoothed(track, SMOOTHING_SECONDS), np.array(frames))
        return [Camera(row[:3], row[3], row[4], self._elevation) for row in rows]

    def _azimuths(self, seconds: float) -> Array:
        """Return the camera's azimuth in each frame. `seconds` is as for `_asides`."""
        take = self._performance.take
        if self._view:
            return self._view.azimuths(rot.heading(take.rotations[:, 0]), take.fps)
        return oblique_camera(self._line, 0).azimuth + self._asides(seconds)

    def _asides(self, seconds: float) -> Array:
        """Return the camera's angle off the line of play in each frame. A shot's holds for `seconds` on either side."""
        take = self._performance.take
        asides = np.full(len(take), ASIDE if self._performance.others else SOLO_ASIDE)
        if not self._target or self._target.kind != props.GOAL:
            return asides
        margin = round(seconds * take.fps)
        for ball in self._performance.balls:
            distances = rot.norm(ball.centres - self._target.target)
            is_fast = -np.diff(distances, append=distances[-1]) * take.fps > SHOT_SPEED
            for first, last in curves.runs(is_fast | (distances < PROP_REACH[props.GOAL])):
                asides[max(first - margin, 0) : last + margin + 1] = GOAL_ASIDE
        return asides

    def _framed(self, points: Array, azimuth: float) -> Camera:
        camera = Camera(np.zeros(3), 1.0, azimuth, self._elevation)
        width, height = self._size
        direction = camera.basis[2]
        up = FILLED_SHARE / FOCAL_LENGTH / 2
        across = up * width / height
        eye, depth = nearest_eye(points, direction, across, up)
        return replace(camera, target=eye + depth * direction, span=depth / FOCAL_LENGTH)

    def _subjects(self, frame: int) -> Array:
        """The points (n, 3) that must be in view. With no ball in play, they are all the players'."""
        performance = self._performance
        pelvises = [take.root[frame] for take in performance.takes.values()]
        balls = [ball.centres[frame] for ball, mask in zip(performance.balls, self._is_in_play) if mask[frame]]
        if not balls:
            return np.concatenate([room_for_player(pelvis) for pelvis in pelvises])

        def distance(point: Array) -> float:
            return float(abs(on_floor(np.array(balls) - point)).min())

        points = [centre + BALL_ROOM * _CORNERS for centre in balls]
        points += [room_for_player(pelvis) for pelvis in pelvises if distance(pelvis) < PLAYER_REACH]
        has_high_basketball = any(
            ball.kind == BALL_FOR[props.HOOP] and ball.centres[frame, 2] > SHOT_HEIGHT for ball in performance.balls
        )
        for prop in performance.props:
            if distance(prop.target) < PROP_REACH[prop.kind] and (has_high_basketball or prop.kind != props.HOOP):
                points.append(room_for_prop(prop))
        if len(points) == len(balls):  # A ball by itself could be anywhere, so it gets as much floor as a player.
            points.append(room_for_player(balls[0]))
        return np.concatenate(points)


def _smoothed(track: Array, seconds: float) -> Array:
    """Values (keys, n), which come to rest at both ends."""
    return curves.smooth(np.pad(track, ((1, 1), (0, 0)), "edge"), seconds / KEY_SECONDS)[1:-1]


def oblique_camera(line: float, aside: float) -> Camera:
    """Return one that looks along a line of play, turned to the left by `aside`. Both are in radians."""
    return Camera(np.zeros(3), 1.0, line + np.pi + aside, ELEVATION)


def _line_of_play(performance: Performance) -> tuple[float, StageProp | None]:
    """Radians from the x axis: into the goal or hoop that a ball comes nearest, or else to the second player."""
    targets = [prop for prop in performance.props if prop.kind != props.CONE]
    take = performance.take
    if targets:
        visited = np.concatenate([take.root, *(ball.centres for ball in performance.balls)])
        target = min(targets, key=lambda prop: rot.norm(visited - prop.target).min())
        return target.heading + np.pi, target
    if performance.others:
        second = next(iter(performance.others.values()))
        return phase(complex(on_floor((second.root - take.root).mean(axis=0)))), None
    return float(rot.heading(take.rotations[0, 0])) + np.pi, None


def _is_in_play(centres: Array, fps: float) -> Array:
    is_fast = rot.norm(np.diff(centres, axis=0, append=centres[-1:])) * fps > IN_PLAY_SPEED
    frames = np.arange(len(centres))
    last_fast = np.maximum.accumulate(np.where(is_fast, frames, -np.inf))
    return frames - last_fast <= IN_PLAY_SECONDS * fps


def room_for_player(pelvis: Array) -> Array:
    """Return the corners (8, 3) of a box that holds a player."""
    aside, above = PLAYER_ROOM
    half_height = (pelvis[2] + above) / 2
    return [pelvis[0], pelvis[1], half_height] + _CORNERS * [aside, aside, half_height]


def room_for_prop(prop: StageProp) -> Array:
    """Return the corners (n, 3) of a goal, or of a hoop's backboard and the floor below, or the foot of a cone."""
    if prop.kind == props.GOAL:
        spans = (0, -props.GOAL_DEPTH), (-props.GOAL_WIDTH / 2, props.GOAL_WIDTH / 2), (0, props.GOAL_HEIGHT)
    elif prop.kind == props.HOOP:
        _, width, height = props.BOARD_SIZE
        spans = (0, -props.BOARD_BEHIND_RIM), (-width / 2, width / 2), (0, props.BOARD_BOTTOM + height)
    else:
        return prop.target[None]
    return np.array([prop.point(*corner) for corner in product(*spans)])
