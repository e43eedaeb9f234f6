"""A stand-in for ros2_control's joint_trajectory_controller, as ROS 2 Jazzy has it.

It has the default settings, but for `interpolate_from_desired_state: true`, and commands positions.
"""

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from ball_ros.convert import nanoseconds

STILL = float(np.finfo(np.float32).eps)
"""rad/s. The real controller takes a last point that is any faster for one in motion."""


def rejection(message, joints, now):
    """Why the real controller's `validate_trajectory_msg` would refuse a message, or None. `now` is in nanoseconds."""
    names = message.joint_names
    points = message.points
    if len(names) != len(joints):
        return "it does not have as many joints as the controller"
    if not points:
        return "it has no points"
    for name in names:
        if name not in joints:
            return f"{name} is not among the controller's joints"
    if any(abs(speed) > STILL for speed in points[-1].velocities):
        return "its last point is in motion"
    stamp = nanoseconds(message.header.stamp)
    times = [nanoseconds(point.time_from_start) for point in points]
    if stamp and stamp + times[-1] < now:
        return "it ends in the past"
    if (np.diff(times) <= 0).any():
        return "its times do not increase"
    for point in points:
        if len(point.positions) != len(names):
            return "a point lacks a position for each joint"
        if any(len(values) not in (0, len(names)) for values in (point.velocities, point.accelerations)):
            return "a point has velocities or accelerations for only some joints"
        if point.effort:
            return "a point has efforts"
    return None


class TrajectoryController:
    """Times are in seconds after `epoch`, which is in nanoseconds. A message that it would reject fails the test."""

    def __init__(self, joints, start, epoch=0):
        self.joints = list(joints)
        self.messages = []
        self._epoch = epoch
        self._spline = CubicHermiteSpline([-1, 0], [start, start], np.zeros((2, len(self.joints))))

    def follow(self, message, now):
        reason = rejection(message, self.joints, self._epoch + round(now * 1e9))
        assert reason is None, f"the controller rejects a message, since {reason}"
        assert all(point.velocities for point in message.points), "a point without velocities makes a robot judder"
        self.messages.append(message)
        order = [message.joint_names.index(name) for name in self.joints]
        stamp = nanoseconds(message.header.stamp)
        start = (stamp - self._epoch) / 1e9 if stamp else now
        knots = [(now, self.angles(now), self.speeds(now))]
        for point in message.points:
            time = start + nanoseconds(point.time_from_start) / 1e9
            if time > now + 1e-6:
                knots.append((time, np.array(point.positions)[order], np.array(point.velocities)[order]))
        self._spline = CubicHermiteSpline(*zip(*knots))

    def angles(self, time):
        return self._spline(min(time, self._spline.x[-1]))

    def speeds(self, time):
        return self._spline(min(time, self._spline.x[-1]), 1)
