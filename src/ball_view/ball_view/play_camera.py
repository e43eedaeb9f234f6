"""A camera for play among several players or props. It follows the ball, and shows whoever and whatever is near it."""

from cmath import phase
from collections.abc import Sequence
from itertools import product

import numpy as np

from ball_motion import curves, props
from ball_motion import rotations as rot
from ball_motion.performance import Performance
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.take import on_floor
from ball_view.canvas import Camera
from ball_view.framing import framed

ELEVATION = 0.25
ASIDE = 1.0
"""Radians between the view and the line of play. Seen obliquely, a long pass needs less of the picture's width."""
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
AHEAD_SECONDS = 0.4
"""It shows what matters this long before and after, so that smoothing loses nothing from view."""
SMOOTHING_SECONDS = 0.25

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


class PlayCamera:
    def __init__(self, performance: Performance, size: tuple[int, int]) -> None:
        self._performance = performance
        self._size = size
        self._azimuth = _line_of_play(performance) + np.pi + ASIDE
        fps = performance.take.fps
        self._is_in_play = [_is_in_play(ball.centres, fps) for ball in performance.balls]

    def stills(self, frames: Sequence[int]) -> list[Camera]:
        """Return the nearest camera for each frame by itself."""
        return [self._framed(self._subjects(frame)) for frame in frames]

    def moving(self, frames: Sequence[int]) -> list[Camera]:
        """Return a film's cameras."""
        take = self._performance.take
        keys = np.arange(0, len(take) / take.fps + KEY_SECONDS, KEY_SECONDS) * take.fps
        subjects = [self._subjects(min(round(key), len(take) - 1)) for key in keys]
        reach = round(AHEAD_SECONDS / KEY_SECONDS)
        windows = (subjects[max(key - reach, 0) : key + reach + 1] for key in range(len(keys)))
        cameras = [self._framed(np.concatenate(window)) for window in windows]
        track = np.array([[*camera.target, camera.span] for camera in cameras])
        padded = np.pad(track, ((1, 1), (0, 0)), "edge")
        track = curves.smooth(padded, SMOOTHING_SECONDS / KEY_SECONDS)[1:-1]
        return [
            Camera(row[:3], row[3], self._azimuth, ELEVATION) for row in curves.linear(keys, track, np.array(frames))
        ]

    def _framed(self, points: Array) -> Camera:
        return framed(points, self._size, azimuth=self._azimuth, elevation=ELEVATION)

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
        is_high = max(centre[2] for centre in balls) > SHOT_HEIGHT
        for prop in performance.props:
            if distance(prop.target) < PROP_REACH[prop.kind] and (is_high or prop.kind != props.HOOP):
                points.append(room_for_prop(prop))
        if len(points) == len(balls):  # A ball by itself could be anywhere, so it gets as much floor as a player.
            points.append(room_for_player(balls[0]))
        return np.concatenate(points)


def _line_of_play(performance: Performance) -> float:
    """Radians from the x axis: into the goal or hoop that a ball comes nearest, or else to the second player."""
    targets = [prop for prop in performance.props if prop.kind != props.CONE]
    take = performance.take
    if targets:
        visited = np.concatenate([take.root, *(ball.centres for ball in performance.balls)])
        return min(targets, key=lambda prop: rot.norm(visited - prop.target).min()).heading + np.pi
    if performance.others:
        second = next(iter(performance.others.values()))
        return phase(complex(on_floor((second.root - take.root).mean(axis=0))))
    return float(rot.heading(take.rotations[0, 0])) + np.pi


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
