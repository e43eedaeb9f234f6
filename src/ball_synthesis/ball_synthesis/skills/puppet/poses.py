"""The poses that the strings lead the puppet into."""

import numpy as np

from ball_character.state import FPS
from ball_motion import rotations as rot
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
        "r_shoulder": (-75, -45, 0),
        "r_elbow": (-85, 0, 0),
        "l_shoulder": (0, 10, 0),
        "l_elbow": (-15, 0, 0),
        "l_knee": (12, 0, 0),
    },
}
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
    degrees = np.zeros((len(JOINTS), 3))
    for joint, own in angles.items():
        degrees[INDEX[joint]] = own
        if opposite(joint) not in angles:
            degrees[INDEX[opposite(joint)]] = np.multiply(own, (1, -1, -1))
    rotations = to_world(rot.from_euler("yxz", np.radians(degrees)))
    return Take(skeleton, skeleton.rest_positions[:1].copy(), rotations[None], FPS)
