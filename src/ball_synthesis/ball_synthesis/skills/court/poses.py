"""The poses that the moves share. They are an animator's keys, set by eye beside captured play.

Vectors are in the body's frame: x ahead, y left and z up, in metres from the pelvis of the standard avatar.
All are written for the right arm and a right-handed move, and `sided` mirrors them.
"""

import numpy as np
from numpy.typing import ArrayLike

from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS
from ball_motion.rotations import Array
from ball_physics.balls import BASKETBALL

# An arm is 13 numbers: where its wrist is, the ways that its fingers, palm and elbow point, and how loose it is.
# A loose hand hangs from the forearm, and its arm swings with the stride.
WRIST = slice(0, 3)
FINGERS = slice(3, 6)
PALM = slice(6, 9)
ELBOW = slice(9, 12)
LOOSE = 12
WRIST_TO_PALM = 0.08
PALM_TO_BALL = BASKETBALL.radius + PALM_RADIUS

OTHER = {"l": "r", "r": "l"}
_MIRRORS = {13: np.array([1, -1, 1] * 4 + [1]), 9: np.array([-1, 1, -1] * 3), 3: np.array([1, -1, 1])}


def sided(pose: Array, side: str) -> Array:
    """A right-sided arm, trunk or vector, for either side."""
    return pose if side == "r" else pose * _MIRRORS[pose.shape[-1]]


def arm(wrist: ArrayLike, *, fingers: ArrayLike, palm: ArrayLike, elbow: ArrayLike, loose: float = 0.0) -> Array:
    facing = rot.unit(np.array(palm, dtype=float))
    pointing = rot.unit(rot.reject(np.array(fingers, dtype=float), facing))
    return np.concatenate([np.array(wrist), pointing, facing, rot.unit(np.array(elbow, dtype=float)), [loose]])


def on_ball(centre: ArrayLike, *, fingers: ArrayLike, palm: ArrayLike, elbow: ArrayLike) -> Array:
    """The arm whose palm lies on a ball."""
    return with_ball_at(arm(np.zeros(3), fingers=fingers, palm=palm, elbow=elbow), np.array(centre))


def ball_of(pose: Array) -> Array:
    """The centre of the ball under an arm's palm. It is linear, so it also turns an arm's slope into the ball's."""
    return pose[WRIST] + WRIST_TO_PALM * pose[FINGERS] + PALM_TO_BALL * pose[PALM]


def with_ball_at(pose: Array, centre: Array) -> Array:
    return moved(pose, centre - ball_of(pose))


def moved(pose: Array, shift: ArrayLike) -> Array:
    return pose + moving(shift)


def moving(velocity: ArrayLike) -> Array:
    """The slope of an arm whose hand moves without turning."""
    return np.concatenate([np.array(velocity, dtype=float), np.zeros(10)])


def trunk(*, hips: ArrayLike, chest: ArrayLike, head: ArrayLike) -> Array:
    """Each is a roll to the right, a pitch forward and a yaw to the left, in degrees from the body's frame."""
    return np.array([hips, chest, head], dtype=float).ravel()


STANDING_HEIGHT = 0.895
READY_HEIGHT = 0.845
"""Metres, of the pelvis."""
UPRIGHT = trunk(hips=(0, 2, 0), chest=(0, 3, 0), head=(0, 2, 0))
READY = trunk(hips=(0, 12, 0), chest=(0, 15, 0), head=(0, 2, 0))

HANGING = arm((0.07, -0.25, -0.04), fingers=(0.2, 0, -1), palm=(0, 1, 0), elbow=(-1, -0.3, 0), loose=1)
GUARDING = arm((0.35, -0.25, 0.15), fingers=(1, 0.3, 0), palm=(0, 0.6, -0.8), elbow=(-0.8, -0.7, -0.3), loose=1)
HOLDING = on_ball((0.39, 0, 0.2), fingers=(1, -0.1, 0.35), palm=(0.25, 1, 0), elbow=(-0.6, -0.5, -0.7))
"""Both hands have the ball in front of the ribs."""
