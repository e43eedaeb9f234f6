"""Hands that meet the floor."""

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX
from ball_motion.take import Take

HAND_LENGTH = 0.17
WRIST_HEIGHT = 0.03
FINGERTIP_HEIGHT = 0.02
SOFTNESS = 1 / 60
"""Metres over which the floor begins to hold a wrist up, so that it does not stop dead."""
FORWARD_SHARE = 1.5
"""Fingers that are lifted out of the floor swing this much further forward than up."""


def rest_hands(take: Take) -> None:
    """Edit a take in place, to lay each hand on the floor where it would go through it."""
    for joint in ("l_wrist", "r_wrist"):
        wrist = take.position(joint)
        wrist[:, 2] = WRIST_HEIGHT + SOFTNESS * np.logaddexp(0, (wrist[:, 2] - WRIST_HEIGHT) / SOFTNESS)
        ik.reach(take, joint, wrist)

        fingers = -rot.rotate(take.rotations[:, INDEX[joint]], rot.UP)
        steepest = (FINGERTIP_HEIGHT - take.position(joint)[:, 2]) / HAND_LENGTH
        sunk = curves.smooth(np.maximum(steepest - fingers[:, 2], 0), 2)
        forward = rot.unit((take.position("head") - take.root + 0.5 * fingers) * [1, 1, 0])
        lifted = fingers + (rot.UP + FORWARD_SHARE * forward) * sunk[:, None]
        ik.turn_joint(take, joint, rot.between(fingers, lifted))
