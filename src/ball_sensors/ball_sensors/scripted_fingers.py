"""Generated strokes on the standing avatar, seen from its right: slow ones that pose it, and quick ones that act."""

from typing import NamedTuple

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_motion.take import from_floor

Point = tuple[float, float, float]


class _Stroke(NamedTuple):
    """`drags` holds the points that each finger goes through, in metres from where its part rests."""

    seconds: float
    pause: float
    drags: dict[str, list[Point]]


# All is for an avatar that stands at the origin and faces +x.
CAMERA = np.array([1.2, -3.4, 1.3])
_REST = {
    "l_hand": (0.1, 0.26, 0.79),
    "r_hand": (0.1, -0.26, 0.79),
    "r_ankle": (-0.02, -0.11, 0.08),
    "pelvis": (0, 0, 0.9),
}
_RAISE_ARMS = _Stroke(
    3.5, 1.0, {"l_hand": [(0.35, 0.1, 0.45), (0.2, 0.2, 0.95)], "r_hand": [(0.4, -0.1, 0.3), (0.3, -0.35, 0.6)]}
)
_PUNCH = _Stroke(0.45, 2.8, {"r_hand": [(0.55, 0.1, 0.0)]})
_SQUAT = _Stroke(2.5, 1.0, {"pelvis": [(-0.15, 0, -0.35)], "l_hand": [(0.4, 0, 0.2)]})
_KICK_BALL = _Stroke(0.8, 3.0, {"r_ankle": [(-0.45, 0, 0.33), (0.1, 0, 0.05), (0.65, 0.04, 0.4)]})
_LIFT_LEG = _Stroke(3.0, 1.0, {"r_ankle": [(0.3, 0, 0.3), (0.55, -0.1, 0.5)], "l_hand": [(0.1, 0.4, 0.5)]})
_JUMP = _Stroke(0.8, 4.0, {"pelvis": [(0.03, 0, -0.25), (0.3, 0, 0.0), (0.6, 0, 0.25)]})
_SCRIPT = (_RAISE_ARMS, _PUNCH, _SQUAT, _KICK_BALL, _LIFT_LEG, _JUMP)
SECONDS = sum(stroke.seconds + stroke.pause for stroke in _SCRIPT)
_IDS_A_STROKE = 10


def fingers_at(time: float, place: complex = 0j, heading: float = 0.0) -> list[Finger]:
    """Return the scripted fingers on an avatar that stands at x + iy and faces `heading` radians.

    The script repeats.
    """
    time %= SECONDS
    for index, stroke in enumerate(_SCRIPT):
        if 0 <= time < stroke.seconds:
            fingers = []
            for finger_id, (joint, drag) in enumerate(stroke.drags.items(), start=_IDS_A_STROKE * index):
                ray = np.array([CAMERA, _along(drag, time / stroke.seconds) + _REST[joint]])
                camera, point = rot.rotate(rot.about(rot.UP, heading), ray) + from_floor(place)
                fingers.append(Finger.through(finger_id, joint, camera, point))
            return fingers
        time -= stroke.seconds + stroke.pause
    return []


def _along(drag: list[Point], share: float) -> Array:
    points = np.array([(0, 0, 0), *drag])
    keys = np.linspace(0, 1, len(points))
    slopes = np.array(np.gradient(points, keys, axis=0))
    return curves.hermite(keys, points, slopes, curves.ease(np.array([share])))[0]
