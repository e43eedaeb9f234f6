"""What a robot that keeps a ball up sees and plans, as lines for both viewers. A line is its points (n, 3)."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

MEASURED_COLOUR = (0.95, 0.1, 0.45)
STRIKE_COLOUR = (0.1, 0.5, 0.95)
SERVE_COLOUR = (1.0, 0.55, 0.0)
RING_SEGMENTS = 24
MOST_SEGMENTS = RING_SEGMENTS + 2
"""No line here has more."""

# Lengths are in metres.
CLEARANCE = 0.025
"""A cross or a ring reaches this far beyond the ball, which would otherwise hide it."""
NORMAL_LENGTH = 0.12
"""How far the strike's normal reaches beyond the ball."""

_CROSS = np.array([point for axis in rot.AXES for point in (axis, -axis, np.zeros(3))])
_RING_ANGLES = np.linspace(0, 2 * np.pi, RING_SEGMENTS + 1)
_RING = np.column_stack([np.cos(_RING_ANGLES), np.sin(_RING_ANGLES), np.zeros_like(_RING_ANGLES)])


def cross(centre: Array, ball_radius: float) -> Array:
    """Return a cross along the three axes."""
    return centre + (ball_radius + CLEARANCE) * _CROSS


def ring(centre: Array, ball_radius: float, normal: Array = rot.UP) -> Array:
    """Return a ring that the ball would pass through."""
    return centre + (ball_radius + CLEARANCE) * rot.rotate(rot.between(rot.UP, normal), _RING)


def strike_mark(centre: Array, normal: Array, ball_radius: float) -> Array:
    """A ring round where the ball will be struck, and from its centre the way that the limb will face."""
    tip = centre + (ball_radius + NORMAL_LENGTH) * normal
    return np.vstack([ring(centre, ball_radius, normal), centre, tip])
