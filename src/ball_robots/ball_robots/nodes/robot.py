"""`pose` and `contacts` in; the same scene on a robot out, under `robot/`."""

import time

from ball_msgs.msg import AvatarPose, ContactPlan
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import PoseArray
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_physics.nodes.plan_messages import decode_plan
from ball_robots.commander import NO_ROBOT, Commander
from ball_robots.nodes.robot_display import RobotDisplay
from ball_robots.retargeter import Retargeter
from ball_robots.robot_balls import OneHandBall, RobotBalls
from ball_robots.robot_file import load_robot
from ball_robots.single_arm import SingleArm
from ball_ros import qos
from ball_ros.convert import PoseCodec, nanoseconds, to_pose
from ball_ros.node import BallNode

COMMAND_RATE = 50.0
"""Trajectory points a second."""
LEAD = Duration(nanosec=40_000_000)
"""The time in which the controller should reach each point. It is two periods, so that one late point does no harm."""
LONGEST_PAUSE = 2.0
"""Seconds between two poses beyond which the robot takes up the second at once."""
SHORTEST_STEP, LONGEST_STEP = 1e-4, 0.1
"""The seconds that one step of IK may span."""


class Robot(BallNode):
    """Shows a robot that performs the avatar's scene, and commands a real one once it is enabled."""

    def __init__(self) -> None:
        super().__init__("robot")
        name = self.parameter("robot", "", "g1, talos, panda, ur5, a URDF, or a YAML file that names one")
        urdf, overrides = load_robot(name)
        self._beside = rot.LEFT * self.parameter("beside", 1.3, "Metres to the avatar's left", within=(-100.0, 100.0))
        self._retargeter = Retargeter(urdf, overrides)
        self._commander = Commander(urdf, overrides.acceleration)
        for warning in self._retargeter.warnings:
            self.warn_once(warning)
        body = self._retargeter.body
        self._balls = OneHandBall(body) if isinstance(body, SingleArm) else RobotBalls(body.locate)
        self._codec = PoseCodec()
        self._pose_stamp = 0  # In nanoseconds, as the next is.
        self._plan_stamp = 0

        self._display = RobotDisplay(self, urdf)
        self._ball_poses = self.create_publisher(PoseArray, "robot/ball_poses", qos.STREAM)
        self._trajectories = self.create_publisher(JointTrajectory, "robot/joint_trajectory", qos.STREAM)
        self.listen(ContactPlan, "contacts", self._take_plan, qos.LATCHED)
        self.listen(AvatarPose, "pose", self._follow, qos.RECENT)
        self.listen(JointState, "robot/measured_joint_states", self._measure, qos.RECENT)
        self.create_service(Trigger, "robot/enable", self._enable)
        self.create_service(Trigger, "robot/disable", self._disable)
        # A real robot lives in real time, whatever the scene's clock does.
        self.wall_timer(1 / COMMAND_RATE, lambda: self._send(self._commander.step(time.monotonic())))
        self.wall_timer(1.0, self._report)

    def _take_plan(self, message: ContactPlan) -> None:
        stamp = nanoseconds(message.header.stamp)
        self._balls.take_plan(decode_plan(message), elapsed=(stamp - self._plan_stamp) / 1e9)
        self._plan_stamp = stamp

    def _follow(self, message: AvatarPose) -> None:
        pose = self._codec.decode(message)
        header = message.header
        stamp = nanoseconds(header.stamp)
        seconds = (stamp - self._pose_stamp) / 1e9
        self._pose_stamp = stamp
        if not 0 <= seconds < LONGEST_PAUSE:
            self._retargeter.reset()
        base, angles = self._retargeter.follow(pose, min(max(seconds, SHORTEST_STEP), LONGEST_STEP))
        self._commander.lead(time.monotonic(), angles)
        self._display.show(header.stamp, base[:3] + self._beside, base[3:], angles)

        balls = self._balls.at((stamp - self._plan_stamp) / 1e9, pose, self._retargeter.body.scale)
        ball_poses = [to_pose(ball.centre + self._beside, ball.rotation) for ball in balls]
        self._ball_poses.publish(PoseArray(header=header, poses=ball_poses))

    def _measure(self, state: JointState) -> None:
        self._commander.measure(time.monotonic(), dict(zip(state.name, state.position)))

    def _send(self, positions: Array | None) -> None:
        """Send one point, with no velocity, so that the controller stops there if no more come. A zero stamp is now."""
        if positions is not None:
            point = JointTrajectoryPoint(positions=positions.tolist(), time_from_start=LEAD)
            self._trajectories.publish(JointTrajectory(joint_names=self._commander.names, points=[point]))

    def _enable(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        try:
            self._commander.enable(time.monotonic())
            response.success = True
            response.message = f"commanding {len(self._commander.names)} joints"
        except BallError as error:
            response.message = str(error)
        self.get_logger().info(response.message)
        return response

    def _disable(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._send(self._commander.disable(time.monotonic()))
        response.success = True
        response.message = "holding"
        return response

    def _report(self) -> None:
        enabled = self._commander.enabled
        if self._commander.hears_robot(time.monotonic()):
            self.report("enabled" if enabled else "disabled", healthy=True)
            return
        if enabled:
            self.warn_once(NO_ROBOT)
        self.report(NO_ROBOT, healthy=not enabled)

    def destroy_node(self) -> None:
        self._send(self._commander.disable(time.monotonic()))
        super().destroy_node()
