"""Forward kinematics of points that are fixed to a body's joints, as one matrix product."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array


class FixedPoints:
    """A point is the root plus a sum of `levers` (points, joints, 3), each turned by its joint's world rotation."""

    def __init__(self, levers: Array) -> None:
        self._joints = np.flatnonzero(levers.any(axis=(0, 2)))  # The others move none of the points.
        self._levers = levers[:, self._joints].swapaxes(1, 2).reshape(len(levers), 3 * len(self._joints))

    def in_world(self, root: Array, rotations: Array) -> Array:
        """Return (frames, points, 3), from the root (frames, 3) and world rotations (frames, joints, 4)."""
        # Frames come last in between, since numpy is slow along short axes.
        by_joint = rotations.swapaxes(0, 1)[self._joints]
        matrices = rot.matrix_entries(by_joint.reshape(-1, 4)).reshape(3, self._levers.shape[1], len(rotations))
        coordinates = self._levers @ matrices + root.T[:, None]
        points = np.empty((len(rotations), len(self._levers), 3))
        for axis in range(3):
            points[..., axis] = coordinates[axis].T
        return points
