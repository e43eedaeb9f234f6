"""What the whole-body programme is asked for, besides the centre of pressure.

A weight is a cost for each m/s^2 or rad/s^2 that is missed. So a weight of 30 on a foot against 3 on the chest gives
up ten times as much of the chest's acceleration. A frequency, in rad/s, is that of a critically damped spring.
"""

import numpy as np

from ball_motion.rotations import Array
from ball_robots.keepup.control.biped import Biped
from ball_robots.keepup.control.model import rotation_error
from ball_robots.keepup.control.swing import Swing
from ball_robots.keepup.control.whole_body import Task

SOLE_WEIGHTS = np.array([200.0, 200.0, 200.0, 2.0, 30.0, 10.0])
"""A sole's roll gives way first, since an ankle has little range that way."""
SOLE_DAMPING = 40.0
"""1/s at which a planted sole's motion is stopped."""
SOLE_LEVELLING = 200.0
"""1/s^2 with which it is pressed flat on the floor."""
SWING_WEIGHTS = np.array([30.0, 30.0, 30.0, 5.0, 5.0, 0.5])
SWING_FREQUENCY = 40.0
PELVIS_WEIGHTS = np.array([10.0, 2.0, 1.0, 1.0])
"""For its height, and then its rotation."""
CHEST_WEIGHTS = np.array([2.0, 2.0, 1.0])
TRUNK_FREQUENCY = 10.0
LEG_WEIGHT, UPPER_BODY_WEIGHT = 0.02, 0.3
POSTURE_FREQUENCY = 12.0


class BodyTasks:
    """Each task is for the state in which the model is placed. Upright is the rotation `heading` (3, 3)."""

    def __init__(self, biped: Biped, heading: Array) -> None:
        self._biped = biped
        self._model = model = biped.model
        self._heading = heading
        self._posture = biped.standing[7:]
        self._joint_rows = np.eye(model.size)[model.joints]
        is_leg = np.array([name in biped.leg_joints for name in model.names])
        self._posture_weights = np.where(is_leg, LEG_WEIGHT, UPPER_BODY_WEIGHT)

    def planted(self, side: int, heading: Array) -> Task:
        """`heading` (3, 3) is the sole's own."""
        frame = self._biped.soles[side]
        position, rotation = self._model.pose(frame)
        error = np.append([0, 0, -position[2]], rotation_error(heading, rotation))
        return self._frame(frame, SOLE_LEVELLING * error, SOLE_DAMPING, SOLE_WEIGHTS)

    def swinging(self, swing: Swing) -> Task:
        position, rotation = self._model.pose(swing.frame)
        error = np.append(swing.pose[:3] - position, rotation_error(swing.rotation, rotation))
        pull = swing.acceleration + SWING_FREQUENCY**2 * error + 2 * SWING_FREQUENCY * swing.velocity
        return self._frame(swing.frame, pull, 2 * SWING_FREQUENCY, SWING_WEIGHTS)

    def trunk(self, hip_height: float) -> list[Task]:
        position, rotation = self._model.pose(self._biped.pelvis)
        error = np.append([0, 0, hip_height - position[2]], rotation_error(self._heading, rotation))
        pelvis = self._frame(self._biped.pelvis, TRUNK_FREQUENCY**2 * error, 2 * TRUNK_FREQUENCY, PELVIS_WEIGHTS)
        _, rotation = self._model.pose(self._biped.chest)
        error = np.append(np.zeros(3), rotation_error(self._heading, rotation))
        chest = self._frame(self._biped.chest, TRUNK_FREQUENCY**2 * error, 2 * TRUNK_FREQUENCY, CHEST_WEIGHTS)
        return [pelvis, chest]

    def posture(self) -> Task:
        model = self._model
        wanted = POSTURE_FREQUENCY**2 * (self._posture - model.angles) - 2 * POSTURE_FREQUENCY * model.v[model.joints]
        return Task(self._joint_rows, wanted, self._posture_weights)

    def _frame(self, frame: int, pull: Array, damping: float, weights: Array) -> Task:
        """Fewer than six weights are for the last rows of the frame's motion."""
        jacobian = self._model.jacobian(frame)
        wanted = pull - damping * (jacobian @ self._model.v) - self._model.drift(frame)
        rows = slice(-len(weights), None)
        return Task(jacobian[rows], wanted[rows], weights)
