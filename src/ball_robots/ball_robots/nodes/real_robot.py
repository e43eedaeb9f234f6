"""`robot/measured_joint_states` in; trajectories for a real robot's controllers out, between enable and disable."""

import gc
import time

from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from ball_motion.errors import BallError
from ball_robots.commander import COMMAND_RATE, NO_ROBOT, Commander
from ball_robots.controllers import SOLE_CONTROLLER, trajectory_topic
from ball_robots.keepup.signals import Trajectory
from ball_robots.nodes.joint_messages import encode_trajectory
from ball_ros import qos
from ball_ros.node import BallNode


class RealRobot:
    """A real robot lives in real time, whatever the scene's clock does."""

    def __init__(self, node: BallNode, commander: Commander) -> None:
        self._node = node
        self._commander = commander
        self._publishers = {
            controller: node.create_publisher(JointTrajectory, trajectory_topic(controller), qos.STREAM)
            for controller in {SOLE_CONTROLLER, *commander.controllers}
        }
        node.listen(JointState, "robot/measured_joint_states", self._measure, qos.RECENT)
        node.serve_trigger("robot/enable", self._enable)
        node.serve_trigger("robot/disable", self.disable)
        node.wall_timer(1 / COMMAND_RATE, self._step)
        node.wall_timer(1.0, self._report)

    def disable(self) -> str:
        self._send(self._commander.disable(time.monotonic()))
        return "holding"

    def hold(self) -> None:
        self._send(self._commander.hold(time.monotonic()))

    def _measure(self, state: JointState) -> None:
        self._commander.measure(time.monotonic(), dict(zip(state.name, state.position)))

    def _step(self) -> None:
        was_enabled = self._commander.enabled
        self._send(self._commander.step(time.monotonic()))
        if was_enabled and self._commander.fault:
            self._node.get_logger().error(self._commander.fault)
            self._report()

    def _send(self, trajectory: Trajectory | None) -> None:
        """The stamp is zero, which means now, so the robot's clock need not agree with ours."""
        if trajectory is None:
            return
        for controller, (names, part) in self._commander.parts(trajectory).items():
            publisher = self._publishers[controller]
            if publisher.get_subscription_count():
                publisher.publish(encode_trajectory(part, names, origin=0, start=0.0))

    def _enable(self) -> str:
        try:
            self._commander.enable(time.monotonic())
        except BallError as error:
            self._node.get_logger().warning(f"not enabled: {error}")
            raise
        gc.freeze()  # A garbage collection that walked all the loaded modules would last long enough to cause a hold.
        answer = f"commanding {len(self._commander.names)} joints"
        self._node.get_logger().info(answer)
        return answer

    def _report(self) -> None:
        commander = self._commander
        for warning in commander.warnings:
            self._node.warn_once(warning)
        if commander.fault:
            self._node.report(commander.fault, healthy=False)
        elif commander.hears_robot(time.monotonic()):
            summary = "enabled" if commander.enabled else "disabled"
            self._node.report(summary, moving=commander.is_moving, lag=f"{commander.lag:.3f}")
        else:
            if commander.enabled:
                self._node.warn_once(NO_ROBOT)
            self._node.report(NO_ROBOT, healthy=not commander.enabled)
