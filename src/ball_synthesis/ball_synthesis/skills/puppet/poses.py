"""The poses that the strings lead the puppet into."""

import numpy as np

from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, Skeleton, opposite, to_world
from ball_motion.take import Take

Angles = dict[str, tuple[float, float, float]]
"""Degrees about y, x and z for some joints. The joint on the other side is mirrored, unless it is given too."""

HANG = "hang"
POSES: dict[str, Angles] = {
    HANG: {"l_shoulder": (0, 10, 0), "l_elbow": (-15, 0, 0), "l_hip": (-8, 3, 0), "l_knee": (15, 0, 0)},
    "reach": {"l_shoulder": (-80, 8, 0), "l_elbow": (-20, 0, 0), "l_knee": (15, 0, 0)},
    "cheer": {"l_shoulder": (-140, 30, 0), "l_elbow": (-25, 0, 0), "l_hip": (-10, 15, 0), "l_knee": (20, 0, 0)},
    "sit": {"l_shoulder": (-25, 8, 0), "l_elbow": (-60, 0, 0), "l_hip": (-85, 8, 0), "l_knee": (85, 0, 0)},
    "kick": {
        "l_hip": (-75, 0, 0),
        "l_knee": (15, 0, 0),
        "r_hip": (5, 0, 0),
        "l_shoulder": (20, 40, 0),
        "r_shoulder": (-45, -30, 0),
        "l_elbow": (-40, 0, 0),
    },
    "wave": {
        "r_shoulder": (-30, -70, -50),
        "r_elbow": (-85, 0, 0),
        "l_shoulder": (0, 10, 0),
        "l_elbow": (-15, 0, 0),
        "l_knee": (12, 0, 0),
    },
}
SWINGS: dict[str, Angles] = {
    HANG: {"l_shoulder": (2, 0, 0), "r_shoulder": (-2, 0, 0), "l_hip": (-1.5, 0, 0), "r_hip": (1.5, 0, 0)},
    "reach": {"l_shoulder": (5, 0, 0), "r_shoulder": (-5, 0, 0), "l_elbow": (-6, 0, 0), "r_elbow": (6, 0, 0)},
    "cheer": {"l_shoulder": (6, 0, 0), "l_elbow": (-12, 0, 0), "l_knee": (6, 0, 0)},
    "sit": {"l_knee": (8, 0, 0), "r_knee": (-8, 0, 0)},
    "kick": {"l_hip": (4, 0, 0), "r_hip": (0, 0, 0), "l_knee": (10, 0, 0), "r_knee": (0, 0, 0)},
    "wave": {"r_elbow": (24, 0, 0), "l_elbow": (2, 0, 0), "head": (0, 3, 0)},
}
"""How far each pose swings to and fro. A puppeteer never holds a puppet still."""
SWING_SECONDS = 1.9
WAVE_SECONDS = 1.15
STANDING: Angles = {
    "l_shoulder": (0, 8, 0),
    "l_elbow": (-18, 0, 0),
    "l_hip": (-6, 2, 0),
    "l_knee": (12, 0, 0),
    "l_ankle": (-6, -2, 0),
}
"""With flat feet, to be set down in."""


def posed(angles: Angles, skeleton: Skeleton) -> Take:
    """One frame, with the pelvis where it is when the body stands straight at the origin."""
    return _take_of(_degrees(angles)[None], skeleton)


def swinging(move: str, skeleton: Skeleton, speed: float) -> Take:
    """One swing about a pose, which loops, and takes its true time when it is played at `speed`."""
    seconds = WAVE_SECONDS if move == "wave" else SWING_SECONDS
    phases = np.linspace(0, 2 * np.pi, round(seconds * speed * FPS) + 1)
    return _take_of(_degrees(POSES[move]) + np.sin(phases)[:, None, None] * _degrees(SWINGS[move]), skeleton)


def _degrees(angles: Angles) -> Array:
    """For all joints: (joints, 3)."""
    degrees = np.zeros((len(JOINTS), 3))
    for joint, own in angles.items():
        degrees[INDEX[joint]] = own
        if opposite(joint) not in angles:
            degrees[INDEX[opposite(joint)]] = np.multiply(own, (1, -1, -1))
    return degrees


def _take_of(degrees: Array, skeleton: Skeleton) -> Take:
    rotations = to_world(rot.from_euler("yxz", np.radians(degrees)))
    return Take(skeleton, np.tile(skeleton.rest_positions[0], (len(degrees), 1)), rotations, FPS)
