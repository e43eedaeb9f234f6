"""What every motion sensor gives."""

from dataclasses import dataclass

import numpy as np

from ball_motion.rotations import Array

BUTTONS = ("1", "2", "A", "B", "plus", "minus", "left", "right", "up", "down", "home")
"""In the order of ROS's wiimote driver."""
GESTURE_BUTTON = BUTTONS.index("B")
FROM_PHONE = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])
"""Rows in a phone's axes (x right, y to its top, z out of the screen) times this are in REP-103's."""


@dataclass(frozen=True)
class Sample:
    """Seconds on the device's clock; m/s^2 with gravity; rad/s, where there is a gyroscope. x forward, y left, z up."""

    time: float
    acceleration: Array
    rate: Array | None = None
