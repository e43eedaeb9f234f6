"""Generated strokes on the standing avatar, seen from its right: slow ones that pose it, and quick ones that act."""

import numpy as np

from ball_motion import curves
from ball_motion.fingers import Finger

CAMERA = np.array([1.2, -3.4, 1.3])
_REST = {
    "l_hand": (0.1, 0.26, 0.79),
    "r_hand": (0.1, -0.26, 0.79),
    "r_ankle": (-0.02, -0.11, 0.08),
    "pelvis": (0, 0, 0.9),
    "head": (0.02, 0, 1.53),
}
# Seconds of each stroke and of the pause after it, and the points that each finger goes through, from its part.
_SCRIPT: tuple[tuple[float, float, dict[str, list[tuple[float, float, float]]]], ...] = (
    (3.5, 1.0, {"l_hand": [(0.35, 0.1, 0.45), (0.2, 0.2, 0.95)], "r_hand": [(0.4, -0.1, 0.3), (0.3, -0.35, 0.6)]}),
    (0.45, 2.8, {"r_hand": [(0.55, 0.1, 0.0)]}),
    (2.5, 1.0, {"pelvis": [(-0.15, 0, -0.35)], "l_hand": [(0.4, 0, 0.2)]}),
    (0.8, 3.0, {"r_ankle": [(-0.45, 0, 0.33), (0.1, 0, 0.05), (0.65, 0.04, 0.4)]}),
    (3.0, 1.0, {"r_ankle": [(0.3, 0, 0.3), (0.55, -0.1, 0.5)], "l_hand": [(0.1, 0.4, 0.5)]}),
    (0.8, 4.0, {"pelvis": [(0.03, 0, -0.25), (0.3, 0, 0.0), (0.6, 0, 0.25)]}),
)
SECONDS = sum(stroke + pause for stroke, pause, _ in _SCRIPT)


def fingers_at(time: float) -> list[Finger]:
    """The script repeats."""
    time %= SECONDS
    for number, (seconds, pause, drags) in enumerate(_SCRIPT):
        if 0 <= time < seconds:
            fingers = []
            for place, (joint, way) in enumerate(drags.items()):
                points, keys = np.array([(0, 0, 0), *way]), np.linspace(0, 1, len(way) + 1)
                point = curves.hermite(
                    keys, points, np.array(np.gradient(points, keys, axis=0)), curves.ease(np.array([time / seconds]))
                )[0]
                fingers.append(Finger.through(10 * number + place, joint, CAMERA, point + _REST[joint]))
            return fingers
        time -= seconds + pause
    return []
