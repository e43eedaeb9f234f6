"""A robot's states and commands, to messages and back. Times are in seconds after an `origin` in nanoseconds."""

from array import array
from collections.abc import Sequence

import numpy as np
from ball_msgs.msg import JointCommand
from builtin_interfaces.msg import Duration
from nav_msgs.msg import Odometry
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from ball_motion.rotations import Array
from ball_robots.keepup.signals import Base, MotorCommand, Trajectory
from ball_ros.convert import filled, finite, nanoseconds, to_array, to_rotation, to_stamp
from ball_ros.errors import BadMessageError

TRAJECTORY_TOPIC = "robot/joint_trajectory"
COMMAND_TOPIC = "joint_command"
STILL = float(np.finfo(np.float32).eps)
"""rad/s. A trajectory's last point must be no faster, as in ros2_control."""


def to_floats(values: Array) -> "array[float]":
    """Return what a message's float64[] takes without looking at each number."""
    return array("d", values.tobytes())


class JointOrder:
    """Finds our joints among a message's. The search is done again only when the names change."""

    def __init__(self, names: Sequence[str], *, allows_others: bool) -> None:
        self._names = names
        self._allows_others = allows_others
        self._last_names: list[str] | None = None
        self._indices = np.arange(0)

    def pick(self, names: list[str], values: Sequence[float], field: str) -> Array:
        """Return the values of a message's `field`, in our order."""
        if names != self._last_names:
            self._check(names)
            self._indices = np.array([names.index(name) for name in self._names])
            self._last_names = names
        if len(values) != len(names):
            raise BadMessageError(f"its {field} is not as long as its list of joints")
        return finite(np.asarray(values)[self._indices])

    def _check(self, names: list[str]) -> None:
        others = [name for name in names if name not in self._names]
        if others and not self._allows_others:
            raise BadMessageError(f"it names {others[0][:60]}, which is not among this robot's driven joints")
        missing = [name for name in self._names if name not in names]
        if missing:
            raise BadMessageError(f"it lacks the joint {missing[0]}")
        if len(set(names)) < len(names):
            raise BadMessageError("it names a joint twice")


def encode_trajectory(trajectory: Trajectory, names: list[str], origin: int, start: float) -> JointTrajectory:
    """The message is stamped at `start`, which is before its first point."""
    message = JointTrajectory(joint_names=names)
    message.header.stamp = to_stamp(origin, start)
    for time, angles, speeds in zip(trajectory.times.tolist(), trajectory.angles, trajectory.speeds):
        whole, part = divmod(round((time - start) * 1e9), 10**9)
        point = JointTrajectoryPoint(positions=to_floats(angles), velocities=to_floats(speeds))
        point.time_from_start = Duration(sec=whole, nanosec=part)
        message.points.append(point)
    return message


def decode_trajectory(message: JointTrajectory, order: JointOrder, origin: int, now: float) -> Trajectory:
    """Refuse what ros2_control's trajectory controller refuses. A zero stamp means `now`."""
    names = message.joint_names
    points = message.points
    if not points:
        raise BadMessageError("it has no points")
    stamp = nanoseconds(message.header.stamp)
    start = (stamp - origin) / 1e9 if stamp else now
    times = start + np.array([nanoseconds(point.time_from_start) / 1e9 for point in points])
    if (np.diff(times) <= 0).any():
        raise BadMessageError("the times of its points do not increase")
    if times[-1] < now:
        raise BadMessageError("it ends in the past; stamp it by /clock, or with zero for now")

    angles = np.array([order.pick(names, point.positions, "positions") for point in points])
    speeds = np.zeros_like(angles)
    if len(points) > 1:  # A point without velocities is passed at the mean speed around it.
        speeds[:-1] = np.gradient(angles, times, axis=0)[:-1]
    for index, point in enumerate(points):
        if point.velocities:
            speeds[index] = order.pick(names, point.velocities, "velocities")
    if abs(speeds[-1]).max() > STILL:
        raise BadMessageError("its last point has a velocity; end it at rest")
    return Trajectory(times, angles, speeds)


def fill_command(message: JointCommand, command: MotorCommand) -> None:
    message.position = to_floats(command.angles)
    message.velocity = to_floats(command.speeds)
    message.stiffness = to_floats(command.stiffness)
    message.damping = to_floats(command.damping)
    message.effort = to_floats(command.torques)


def decode_command(message: JointCommand, order: JointOrder) -> MotorCommand:
    names = message.name
    command = MotorCommand(
        angles=order.pick(names, message.position, "position"),
        speeds=order.pick(names, message.velocity, "velocity"),
        stiffness=order.pick(names, message.stiffness, "stiffness"),
        damping=order.pick(names, message.damping, "damping"),
        torques=order.pick(names, message.effort, "effort"),
    )
    if command.stiffness.min() < 0 or command.damping.min() < 0:
        raise BadMessageError("it holds a negative stiffness or damping")
    return command


def fill_odometry(message: Odometry, base: Base) -> None:
    filled(message.pose.pose.position, base.position.tolist())
    filled(message.pose.pose.orientation, base.rotation.tolist())
    filled(message.twist.twist.linear, base.velocity.tolist())
    filled(message.twist.twist.angular, base.spin.tolist())


def decode_odometry(message: Odometry) -> Base:
    pose = message.pose.pose
    twist = message.twist.twist
    return Base(to_array(pose.position), to_rotation(pose.orientation), to_array(twist.linear), to_array(twist.angular))
