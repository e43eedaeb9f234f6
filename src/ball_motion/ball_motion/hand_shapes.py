"""The shapes of a hand.

`fingers` (frames, 2, 15, 4) hold the left and the right hand's FINGER_JOINTS. Each is a joint's rotation from a flat
hand, seen from the joint before it, in the axes of the avatar's hand: the fingers point along -z, the thumb is on the
side of +x, and the left palm faces -y. `angles` (..., 5, 4) are the same for a left hand in radians: for each digit,
how far it is spread, and how far its three joints are bent.
"""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import FORWARD, LEFT, UP, Array

DIGITS = ("thumb", "index", "middle", "ring", "little")
FINGER_JOINTS = tuple(f"{digit}_{joint}" for digit in DIGITS for joint in (1, 2, 3))
PALM = -LEFT
"""The direction out of the left palm."""
FLAT_THUMB = rot.unit(0.64 * FORWARD + 0.12 * PALM - 0.76 * UP)
FLAT_DIRECTIONS = np.array([FLAT_THUMB, -UP, -UP, -UP, -UP])
"""Where each digit of a flat left hand points."""
OTHER_HAND = np.array([-1.0, 1.0, -1.0, 1.0])
"""Times a rotation, this gives its mirror image."""

_THUMB_PAD = rot.unit(rot.reject(0.55 * PALM - 0.83 * FORWARD, FLAT_THUMB))  # It faces the fingers more than down.
BEND_AXES = rot.cross(FLAT_DIRECTIONS, np.array([_THUMB_PAD, PALM, PALM, PALM, PALM]))
# A finger spreads towards the thumb. The thumb swings out of the palm's plane, about the hand's length, to oppose them.
SPREAD_AXES = np.array([-UP, PALM, PALM, PALM, PALM])

_DEGREES = {
    "flat": [(0, 0, 0, 0)] * 5,
    "relaxed": [(24, 10, 12, 14), (3, 14, 24, 10), (0, 18, 30, 13), (-2, 22, 34, 15), (-6, 26, 36, 17)],
    "open": [(16, -2, 2, 4), (11, 2, 10, 6), (2, 2, 11, 6), (-8, 3, 12, 6), (-19, 4, 12, 7)],
    "planted": [(2, 2, -4, 0), (9, 0, 3, 0), (1, 0, 3, 0), (-7, 0, 3, 0), (-16, 0, 3, 0)],
    # The next two are closed further than a ball lets them, so that the fingers come to lie on it.
    "spread": [(12, -4, 8, 8), (14, 24, 26, 20), (2, 24, 26, 20), (-10, 24, 26, 20), (-24, 24, 26, 20)],
    "grip": [(40, 4, 26, 30), (4, 55, 60, 40), (0, 58, 60, 40), (-2, 60, 60, 40), (-4, 62, 60, 40)],
    "handle": [(18, 16, 26, 30), (2, 52, 72, 40), (0, 62, 78, 42), (0, 68, 80, 42), (0, 72, 80, 42)],
    "fist": [(24, 14, 35, 62), (-2, 84, 100, 58), (0, 86, 100, 58), (2, 88, 100, 58), (5, 90, 98, 58)],
}
ANGLES = {name: np.radians(degrees) for name, degrees in _DEGREES.items()}


def from_angles(angles: Array) -> Array:
    """Return the fingers (..., 2, 15, 4) of both hands' angles (..., 2, 5, 4)."""
    joints = rot.about(BEND_AXES[:, None], angles[..., 1:])
    joints[..., 0, :] = rot.multiply(rot.about(SPREAD_AXES, angles[..., 0]), joints[..., 0, :])
    fingers = joints.reshape(*angles.shape[:-2], len(FINGER_JOINTS), 4)
    fingers[..., 1, :, :] *= OTHER_HAND
    return fingers


SHAPES = {name: from_angles(np.array([angles, angles])) for name, angles in ANGLES.items()}
"""Both hands (2, 15, 4) in each shape."""


def relaxed(frames: int = 1) -> Array:
    """Return the fingers of hands that do nothing. The array is read-only."""
    return np.broadcast_to(SHAPES["relaxed"], (frames, *SHAPES["relaxed"].shape))
