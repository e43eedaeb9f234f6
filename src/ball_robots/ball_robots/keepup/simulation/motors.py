"""A robot's drives: the servo that its maker gives it, and motors with limits and a lag. Arrays are over its joints."""

from math import exp

import mujoco
import numpy as np

from ball_motion.rotations import Array
from ball_robots.keepup.player import Player
from ball_robots.keepup.signals import MotorCommand, Trajectory
from ball_robots.keepup.simulation.bounce import STEP

LAG = 0.002
"""The time constant of a motor's torque, in seconds."""
FADE_SHARE = 0.1
"""Over this last share of its top speed, a motor's driving torque fades to nothing."""
SERVO_FREQUENCY = 20.0
"""rad/s with which an arm's position loop closes an error."""
HOLD_STIFFNESS, HOLD_DAMPING = 8.0, 0.06
"""For each N m of a joint's effort. With these a humanoid holds its first pose, until it is commanded."""
PAST_POINT = 0.003
"""Seconds. A point of a trajectory that is due sooner than this when it arrives is passed over."""
_LAG_SHARE = exp(-STEP / LAG)


class Motors:
    def __init__(self, player: Player) -> None:
        self._efforts = player.efforts
        self._least_torques = -self._efforts
        self._fade_spans = FADE_SHARE * player.top_speeds
        self._fading_speeds = player.top_speeds - self._fade_spans
        self.torques = np.zeros(len(player.joints))

    def drive(self, wanted: Array, speeds: Array) -> Array:
        """Return the torques of the next step."""
        possible = np.minimum(np.maximum(wanted, self._least_torques), self._efforts)
        torques = possible + (self.torques - possible) * _LAG_SHARE
        excess = abs(speeds) - self._fading_speeds
        if excess.max() > 0:
            most = self._efforts * (1 - excess / self._fade_spans).clip(0, 1)
            torques = np.where(torques * speeds > 0, torques.clip(-most, most), torques)
        self.torques = torques
        return self.torques


class ImpedanceServo:
    """A legged robot's: it keeps to its last command."""

    def __init__(self, player: Player, angles: Array) -> None:
        zeros = np.zeros_like(angles)
        efforts = player.efforts
        self._command = MotorCommand(angles, zeros, HOLD_STIFFNESS * efforts, HOLD_DAMPING * efforts, zeros)

    def take(self, command: MotorCommand) -> None:
        self._command = command

    def torques(self, time: float, angles: Array, speeds: Array) -> Array:
        command = self._command
        spring = command.stiffness * (command.angles - angles)
        damper = command.damping * (command.speeds - speeds)
        return command.torques + spring + damper


class TrajectoryServo:
    """An arm's position loop, which is tuned to the arm as it truly is. `dofs` are its joints' places in the model."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, dofs: Array, angles: Array) -> None:
        self._model = model
        self._data = data
        self._dofs = dofs
        self._trajectory = Trajectory(np.zeros(1), angles[None], np.zeros((1, len(angles))))
        self._accelerations = np.zeros(model.nv)
        self._forces = np.zeros(model.nv)

    def take(self, time: float, trajectory: Trajectory) -> None:
        """Go on from the state that is now desired, as ros2_control does with `interpolate_from_desired_state`."""
        is_ahead = trajectory.times > time + PAST_POINT
        if not is_ahead.any():
            return
        angles, speeds, _ = self._trajectory.at(time)
        self._trajectory = Trajectory(
            np.append(time, trajectory.times[is_ahead]),
            np.vstack([angles, trajectory.angles[is_ahead]]),
            np.vstack([speeds, trajectory.speeds[is_ahead]]),
        )

    def torques(self, time: float, angles: Array, speeds: Array) -> Array:
        wanted_angles, wanted_speeds, accelerations = self._trajectory.at(time)
        correction = SERVO_FREQUENCY**2 * (wanted_angles - angles) + 2 * SERVO_FREQUENCY * (wanted_speeds - speeds)
        self._accelerations[self._dofs] = accelerations + correction
        mujoco.mj_mulM(self._model, self._data, self._forces, self._accelerations)
        return (self._forces + self._data.qfrc_bias)[self._dofs]
