"""What may be sent to a real robot, and when. Times are in seconds, and a trajectory's count from its sending."""

import math
from collections.abc import Mapping

import numpy as np

from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_robots.braking import acceleration_limits
from ball_robots.controllers import SOLE_CONTROLLER, controllers_in_use, joints_to_command
from ball_robots.keepup.signals import Trajectory
from ball_robots.lag import TRACKING_DELAY, USUAL_LAG_LIMIT, LagWatch
from ball_robots.pursuit import LEAD, JointLimits, Pursuit
from ball_robots.reference import Reference
from ball_robots.retargeter import Retargeter
from ball_robots.robot_file import Overrides
from ball_robots.way_check import WayCheck

COMMAND_RATE = 50.0
"""Trajectories a second."""
STALE_MEASUREMENT = 0.5
"""Seconds without a measurement after which the robot holds."""
STALE_CHECK = 1.0
"""Seconds for which a way that was found clear may still be started on."""
RECALL_SECONDS = 0.2
"""The time in which the command of a robot that lags is taken back to where that robot is."""
NO_ROBOT = "no robot answers on robot/measured_joint_states; remap it, and for another machine give network:=lan"
NO_POSES = "the robot holds while no pose comes; check that the scene plays, and that this machine is not too busy"
LATE_COMMANDS = "the robot has had to hold, since its commands were late; leave this node more of the CPU"


class Commander:
    """Leads a real robot from where it is to the reference, within its limits, and holds it when either goes quiet.

    Make it before the `retargeter` follows its first pose. `controllers` has the joints of each controller that the
    robot's file states, and that has a joint that follows. `names` has all the commanded joints once it is enabled.

    It disables itself if the robot lags, or would collide. `fault` then says why, until it is next enabled.
    `warnings` say what could not be checked, and why it has had to hold.
    """

    def __init__(
        self,
        retargeter: Retargeter,
        overrides: Overrides,
        *,
        speed_scale: float = 1.0,
        lag_limit: float = USUAL_LAG_LIMIT,
    ) -> None:
        solver = retargeter.body.solver
        rest = solver.all_angles
        self._urdf = retargeter.urdf
        self._acceleration = overrides.acceleration
        self._rest = rest
        self._free = solver.free.tolist()
        self._base = solver.base.copy()
        # Nothing tells where a real humanoid's base is, and so how high its links are.
        self._floor = -np.inf if retargeter.kind == "humanoid" else retargeter.floor
        self._speed_scale = speed_scale
        self._lag_limit = lag_limit
        self._following = [self._urdf.names[index] for index in self._free]
        self.controllers = controllers_in_use(overrides.joints, self._following)
        self.names: list[str] = []
        self.enabled = False
        self.fault = ""
        self.lag = 0.0
        self.warnings: list[str] = []

        self._reference = Reference(len(rest))
        self._measured = rest.copy()  # A joint that is never reported is taken to be at rest.
        self._measured_at = np.full(len(rest), -np.inf)
        self._indices = np.zeros(0, dtype=int)  # Of `names`, among the URDF's moving joints.
        self._way_check: WayCheck | None = None
        self._way_checked_at = -np.inf
        self._still_at = -np.inf
        self._pursuit: Pursuit | None = None
        self._start = rest
        self._lag_watch = LagWatch()

    def measure(self, time: float, positions: Mapping[str, float]) -> None:
        """Note where the robot reports its joints to be. One message need not have them all."""
        reported = {index: positions[name] for index, name in enumerate(self._urdf.names) if name in positions}
        finite = {index: position for index, position in reported.items() if math.isfinite(position)}
        if not finite:
            raise BallError("it holds no finite position of this robot's joints")
        self._measured[list(finite)] = list(finite.values())
        self._measured_at[list(finite)] = time
        if len(finite) < len(reported):
            first = min(reported.keys() - finite.keys())
            raise BallError(f"its position of {self._urdf.names[first]} is not finite")

    def lead(self, time: float, angles: Array, interval: float) -> None:
        """Set the reference: the angles of all the URDF's moving joints, an `interval` after the last."""
        self._reference.set(time, angles, interval)

    @property
    def is_moving(self) -> bool:
        """Whether trajectories flow. While it is enabled and they do not, the robot holds."""
        return self._pursuit is not None

    def hears_robot(self, time: float) -> bool:
        """Return whether all the commanded joints are measured. While it is disabled, any one that follows will do."""
        is_fresh = time - self._measured_at < STALE_MEASUREMENT
        return bool(is_fresh[self._indices].all() if self.enabled else is_fresh[self._free].any())

    def enable(self, time: float) -> None:
        """Let trajectories flow, or raise the reason why not."""
        if not self.hears_robot(time):
            raise BallError(NO_ROBOT)
        if self.enabled:
            return
        fresh = np.flatnonzero(time - self._measured_at < STALE_MEASUREMENT)
        self.names = joints_to_command(self.controllers, self._following, [self._urdf.names[index] for index in fresh])
        self._indices = np.array([self._urdf.names.index(name) for name in self.names])
        self._way_checked_at = -np.inf
        if self._reference.is_fresh(time) and (obstacle := self._check_way(time)):
            raise BallError(obstacle)
        self.fault = ""
        self.enabled = True

    def disable(self, time: float) -> Trajectory | None:
        """Stop commanding. Return a stop, if the robot needs one."""
        self.enabled = False
        return self.hold(time)

    def hold(self, time: float) -> Trajectory | None:
        """Return, once, the stop of a moving robot. While it is enabled, it will then start again slowly."""
        if self._pursuit is None:
            return None
        stop = self._pursuit.stop(time)
        self._end_pursuit(time + (stop or self._pursuit.onward()).times[-1])
        return stop

    def step(self, time: float) -> Trajectory | None:
        """Return the next trajectory of `names`, if one is to be sent."""
        if self._pursuit and self._pursuit.has_run_out(time):
            self._warn(LATE_COMMANDS)
            return self.hold(time)
        if self._pursuit and (lagging := self._check_lag()):
            return self._recall(time, lagging)
        if self.enabled and not self._reference.is_fresh(time):
            self._warn(NO_POSES)
        if not (self.enabled and self._reference.is_fresh(time) and self.hears_robot(time)):
            return self.hold(time)
        if self._pursuit is None:
            return self._begin(time)

        self._pursuit.step(time, *self._goal(time))
        trajectory = self._pursuit.onward()
        if obstacle := self._ways().obstacle_at(self._pose_with(trajectory.angles[-1]), start=self._start):
            self.fault = f"stopped, since {obstacle}; call robot/enable once the avatar has left that pose"
            return self.disable(time)
        self._lag_watch.note(time + LEAD, trajectory.angles)
        return trajectory

    def parts(self, trajectory: Trajectory) -> dict[str, tuple[list[str], Trajectory]]:
        """Return each controller's joints and its part of a trajectory. SOLE_CONTROLLER always has the whole."""
        parts = {SOLE_CONTROLLER: (self.names, trajectory)}
        for controller, joints in self.controllers.items():
            columns = [self.names.index(joint) for joint in joints]
            part = Trajectory(trajectory.times, trajectory.angles[:, columns], trajectory.speeds[:, columns])
            parts[controller] = (joints, part)
        return parts

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _begin(self, time: float) -> Trajectory | None:
        """A check takes time, so the start comes a step after it, from a new measurement."""
        if time < self._still_at:
            return None
        if time - self._way_checked_at > STALE_CHECK:
            self.fault = self._check_way(time)
            self.enabled = not self.fault
            return None
        self._start = self._pose_with(self._measured[self._indices])
        top_speeds = np.array([self._urdf.moving[index].speed for index in self._indices])
        acceleration = acceleration_limits(top_speeds, self._acceleration)
        limits = JointLimits(self._urdf.limits[:, self._indices], top_speeds, acceleration)
        self._pursuit = Pursuit(time, self._measured[self._indices], limits, self._speed_scale)
        trajectory = self._pursuit.onward()
        self._lag_watch = LagWatch()
        self._lag_watch.note(time + LEAD, trajectory.angles)
        return trajectory

    def _goal(self, time: float) -> tuple[Array, Array]:
        """Return the angles and speeds that the commanded joints aim at. Those that do not follow stay still."""
        angles, speeds = self._reference.at(time)
        goal_angles = self._start.copy()
        goal_angles[self._free] = angles[self._free]
        goal_speeds = np.zeros_like(speeds)
        goal_speeds[self._free] = speeds[self._free]
        return goal_angles[self._indices], goal_speeds[self._indices]

    def _pose_with(self, commanded: Array) -> Array:
        """Return the angles of all the moving joints, of which those that are not commanded are as measured."""
        angles = self._measured.copy()
        angles[self._indices] = commanded
        return self._urdf.with_mimics(angles)

    def _ways(self) -> WayCheck:
        """It reads every mesh, so a robot that is only shown goes without."""
        if self._way_check is None:
            self._way_check = WayCheck(self._urdf, self._rest, free=self._free, base=self._base, floor=self._floor)
            self.warnings += self._way_check.warnings
        return self._way_check

    def _check_way(self, time: float) -> str:
        """Return why the robot must not set out for the reference, or nothing."""
        measured = self._measured[self._indices]
        goal = np.where(np.isin(self._indices, self._free), self._reference.angles[self._indices], measured)
        if obstacle := self._ways().obstacle_between(self._pose_with(measured), self._pose_with(goal)):
            return (
                f"on the way from the robot's pose to the reference, {obstacle}; "
                "move the robot nearer to the pose that the viewer shows, and call robot/enable again"
            )
        self._way_checked_at = time
        return ""

    def _check_lag(self) -> str:
        """Return why the robot must be stopped, or nothing. It is judged as of the oldest measurement of a joint."""
        oldest = self._measured_at[self._indices].min()
        lags = self._lag_watch.lags(oldest, self._measured[self._indices])
        self.lag = float(lags.max())
        if self.lag <= self._lag_limit:
            return ""
        worst = self._urdf.moving[self._indices[lags.argmax()]]
        unit = "m" if worst.kind == "prismatic" else "rad"
        return (
            f"stopped, since {worst.name} lags its command by {self.lag:.3f} {unit}, and lag_limit is "
            f"{self._lag_limit:g}; free the joint, or check that its controller is active, and call robot/enable"
        )

    def _recall(self, time: float, fault: str) -> Trajectory:
        """Take the command back to where the robot is, so that it does not push on, or leap when it is freed."""
        self.fault = fault
        self.enabled = False
        self._end_pursuit(time + RECALL_SECONDS)
        measured = self._measured[None, self._indices]
        return Trajectory(np.array([RECALL_SECONDS]), measured, np.zeros_like(measured))

    def _end_pursuit(self, stopped_at: float) -> None:
        self._pursuit = None
        self._still_at = stopped_at + TRACKING_DELAY
        self._way_checked_at = -np.inf
        self.lag = 0.0
