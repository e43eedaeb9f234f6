"""A commander and stand-in controllers, on a clock of their own."""

from collections import deque
from functools import cache

import numpy as np

from ball_robots.commander import COMMAND_RATE, Commander
from ball_robots.controllers import SOLE_CONTROLLER
from ball_robots.nodes.joint_messages import encode_trajectory
from ball_robots.retargeter import Retargeter
from ball_robots.robot_file import load_robot
from trajectory_controller import TrajectoryController

TICK = 1 / 300
POSE_TICKS, COMMAND_TICKS, MEASUREMENT_TICKS = 5, round(1 / COMMAND_RATE / TICK), 3
LATEST_TICKS = 2
"""By which a pose or a trajectory may arrive late."""

robot = cache(load_robot)


class Driven:
    """`controllers` has each one's joints. The joints trail their commands by `delay`, unless they are `blocked`.

    `reference` gives the angles at a time, or None for no pose. `track` has the angles at each tick.
    """

    def __init__(self, name, controllers, *, start=None, delay=0.03, arms_only=False, **options):
        self.urdf, overrides = robot(name)
        retargeter = Retargeter(self.urdf, overrides, arms_only=arms_only)
        self.rest = retargeter.body.solver.all_angles
        self.commander = Commander(retargeter, overrides, **options)
        self.angles = self.pose(start or {})
        self.reference = lambda time: self.rest
        self.reported = list(self.urdf.names)
        self.blocked = []
        self.track = []
        self.last_sent_at = None
        if not isinstance(controllers, dict):
            controllers = {SOLE_CONTROLLER: controllers}
        self.controllers = {
            name: TrajectoryController(joints, self.angles[self.indices(joints)])
            for name, joints in controllers.items()
        }
        self._commanded = deque([self.angles], maxlen=round(delay / TICK) + 1)
        self._random = np.random.default_rng(0)
        self._arrivals = []

    @property
    def time(self):
        return len(self.track) * TICK

    def indices(self, joints):
        return [self.urdf.names.index(joint) for joint in joints]

    def pose(self, angles):
        pose = self.rest.copy()
        pose[self.indices(angles)] = list(angles.values())
        return pose

    def speeds(self, since=0.0):
        return np.diff(self.track[round(since / TICK) :], axis=0) / TICK

    def enable(self):
        self.run(0.1)
        self.commander.enable(self.time)
        return self

    def run(self, seconds):
        for _ in range(round(seconds / TICK)):
            tick = len(self.track)
            if tick % POSE_TICKS == 0 and (pose := self.reference(self.time)) is not None:
                self._soon(lambda pose=pose: self.commander.lead(self.time, pose, POSE_TICKS * TICK))
            if tick % MEASUREMENT_TICKS == 0 and self.reported:
                self.commander.measure(self.time, dict(zip(self.reported, self.angles[self.indices(self.reported)])))
            if tick % COMMAND_TICKS == 0:
                self.send(self.commander.step(self.time))
            for due, arrive in self._arrivals:
                if due == tick:
                    arrive()
            self._arrivals = [(due, arrive) for due, arrive in self._arrivals if due > tick]
            self._move()
        return self

    def send(self, trajectory):
        if trajectory is None:
            return
        self.last_sent_at = self.time
        for name, (joints, part) in self.commander.parts(trajectory).items():
            if name in self.controllers:
                message = encode_trajectory(part, joints, 0, 0.0)
                self._soon(lambda name=name, message=message: self.controllers[name].follow(message, self.time))

    def _soon(self, arrive):
        self._arrivals.append((len(self.track) + self._random.integers(LATEST_TICKS + 1), arrive))

    def _move(self):
        commanded = self.angles.copy()
        for controller in self.controllers.values():
            commanded[self.indices(controller.joints)] = controller.angles(self.time)
        self._commanded.append(commanded)
        angles = self._commanded[0].copy()
        angles[self.indices(self.blocked)] = self.angles[self.indices(self.blocked)]
        self.angles = angles
        self.track.append(angles)
