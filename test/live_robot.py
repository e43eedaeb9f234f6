"""A robot under ros2_control, in a live graph: `/joint_states` out, and each controller's `joint_trajectory` in."""

import time

import numpy as np
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from ball_robots.retargeter import Retargeter
from ball_robots.robot_file import load_robot
from ball_ros import qos
from live import call
from recipes import CONTROLLERS
from trajectory_controller import TrajectoryController

STATE_PERIOD = 0.01
DELAY = 0.03
"""Seconds by which its joints trail their commands."""


class LiveRobot:
    """It reports all its joints, with the fingers. It starts at rest, but for the angles in `start`."""

    def __init__(self, graph, name, start=None):
        urdf, overrides = load_robot(name)
        rest = Retargeter(urdf, overrides, arms_only=name == "g1").body.solver.all_angles
        self.controllers = []
        self.last_command_at = None
        self._graph = graph
        self._positions = dict(zip(urdf.names, rest)) | (start or {})
        self._blocked = set()
        self._began = time.monotonic()
        self._history = []
        for controller, joints in CONTROLLERS[name].items():
            self._add_controller(controller, joints)
        self._states = graph.node.create_publisher(JointState, "/joint_states", qos.STREAM)
        graph.node.create_timer(STATE_PERIOD, self._publish)

    @property
    def time(self):
        return time.monotonic() - self._began

    def angle(self, joint):
        return self._positions[joint]

    def angles(self):
        return np.array(list(self._positions.values()))

    def block(self, joint):
        self._blocked.add(joint)

    def enable(self):
        """Nothing may have been commanded before."""
        self._graph.until(self._states.get_subscription_count)
        self._graph.wait(0.3)
        assert self.last_command_at is None
        self._graph.until(lambda: call(self._graph, Trigger, "robot/enable").success)

    def _add_controller(self, name, joints):
        controller = TrajectoryController(joints, [self._positions[joint] for joint in joints])
        self.controllers.append(controller)

        def follow(message):
            self.last_command_at = self.time
            controller.follow(message, self.time)

        self._graph.node.create_subscription(JointTrajectory, f"/{name}/joint_trajectory", follow, qos.STREAM)

    def _publish(self):
        now = self.time
        commanded = {joint: angle for each in self.controllers for joint, angle in zip(each.joints, each.angles(now))}
        self._history.append((now, commanded))
        while self._history[0][0] <= now - DELAY + STATE_PERIOD / 2:
            _, due = self._history.pop(0)
            self._positions |= {joint: angle for joint, angle in due.items() if joint not in self._blocked}
        self._states.publish(JointState(name=list(self._positions), position=self.angles().tolist()))
