"""Hands that meet the floor."""

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX
from ball_motion.take import Take

HAND_LENGTH = 0.17
WRIST_HEIGHT = 0.03


def rest_hands(take: Take) -> None:
    """Edit a take in place, to lay each hand on the floor where it would go through it."""
    for joint in ("l_wrist", "r_wrist"):
        wrist = take.position(joint)
        wrist[:, 2] = WRIST_HEIGHT + np.logaddexp(0, 60 * (wrist[:, 2] - WRIST_HEIGHT)) / 60
        ik.reach(take, joint, wrist)
        fingers = -rot.rotate(take.rotations[:, INDEX[joint]], rot.UP)
        lowest = (0.02 - take.position(joint)[:, 2]) / HAND_LENGTH
        sunk = curves.smooth(np.maximum(lowest - fingers[:, 2], 0), 2)
        ahead = rot.unit((take.position("head") - take.root + 0.5 * fingers) * [1, 1, 0])
        ik.turn_joint(take, joint, rot.between(fingers, fingers + (rot.UP + 1.5 * ahead) * sunk[:, None]))
