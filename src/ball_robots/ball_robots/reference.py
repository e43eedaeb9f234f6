"""The angles that a real robot is to follow, between the moments at which they come. Times are in seconds."""

import numpy as np

from ball_motion.rotations import Array

STALE_REFERENCE = 0.1
"""Seconds without a pose after which the robot holds."""
OVERDUE = 2.0
"""The usual intervals between poses after which the reference is taken to stand still."""


class Reference:
    """Poses and commands come at different rates, so it carries the last pose on at its speed."""

    def __init__(self, joints: int) -> None:
        self.angles = np.zeros(joints)
        self._speeds = np.zeros(joints)
        self._came_at = -np.inf
        self._interval = 0.0

    def set(self, time: float, angles: Array, interval: float) -> None:
        """`interval` is the time since the pose before, by their stamps, which are steadier than their arrivals."""
        self._speeds = (angles - self.angles) / interval if self.is_fresh(time) else np.zeros_like(angles)
        self.angles = angles
        self._came_at = time
        self._interval = interval

    def is_fresh(self, time: float) -> bool:
        return time - self._came_at <= STALE_REFERENCE

    def at(self, time: float) -> tuple[Array, Array]:
        """Return the angles and their speeds."""
        age = time - self._came_at
        if age > OVERDUE * self._interval:
            return self.angles, np.zeros_like(self._speeds)
        return self.angles + self._speeds * age, self._speeds
