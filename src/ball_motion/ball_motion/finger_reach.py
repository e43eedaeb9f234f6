"""How far fingers can bend before they touch a sphere. All is in the frame of a left hand, in metres."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.hand_shapes import BEND_AXES, FLAT_DIRECTIONS, SPREAD_AXES
from ball_motion.rotations import Array

# The athlete's hand on the standard avatar, with the thumb first: where each digit starts, and the length of its bones.
KNUCKLES = np.array([[27, -3, 45], [33, -2, -18], [8, 2, -20], [-11, 3, -15], [-30, -2, -8]]) / 1000
BONES = np.array([[30, 35, 24], [25, 23, 22], [33, 27, 21], [29, 24, 22], [21, 15, 16]]) / 1000
FINGER_RADIUS = 0.012
"""From a bone to the skin of its pad."""
MOST_EXTENSION = np.radians([(5, 10, 20), *[(45, 5, 5)] * 4])
"""How far each joint of each digit bends backwards."""
_TO_TIP = np.cumsum(BONES[:, ::-1], axis=1)[:, ::-1]
_PADS = rot.cross(BEND_AXES, FLAT_DIRECTIONS)


def kept_out(angles: Array, centres: Array, radii: Array, scale: float) -> Array:
    """Return `angles` (..., 5, 4), opened just enough to stay out of spheres with `centres` (..., 3) and `radii` (...).

    Each digit bends in a plane, which cuts the sphere in a circle. From the knuckle outwards, each joint stops where
    the rest of the digit, held straight, would touch that circle. `scale` is the hand's size against the standard one.
    """
    from_knuckles = rot.unrotate(rot.about(SPREAD_AXES, angles[..., 0]), centres[..., None, :] - KNUCKLES * scale)
    # In a digit's plane, the real axis is the bone before the joint, and the imaginary one points out of its pad.
    centre = rot.dot(from_knuckles, FLAT_DIRECTIONS) + 1j * rot.dot(from_knuckles, _PADS)
    aside = rot.dot(from_knuckles, BEND_AXES)
    radius_squared = np.maximum((radii[..., None] + FINGER_RADIUS * scale) ** 2 - aside**2, 0)
    # What lies at the back of the hand cannot be cleared by opening it.
    on_pad_side = curves.ease(1 + 2 * centre.imag / np.maximum(abs(centre), 1e-9))

    opened = angles.copy()
    for joint in range(3):
        distance = np.maximum(abs(centre), 1e-9)
        tangent = np.sqrt(np.maximum(distance**2 - radius_squared, 1e-12))
        reach = np.minimum(tangent, _TO_TIP[:, joint] * scale)
        half_width = np.arccos(np.minimum((reach**2 + tangent**2) / (2 * reach * distance), 1))  # The law of cosines.
        wanted = angles[..., 1 + joint]
        excess = np.clip(wanted - (np.angle(centre) - half_width), 0, 3 * half_width)
        bend = np.maximum(wanted - on_pad_side * excess, -MOST_EXTENSION[:, joint])
        opened[..., 1 + joint] = bend
        centre = centre * np.exp(-1j * bend) - BONES[:, joint] * scale
    return opened
