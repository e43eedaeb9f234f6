"""`pose` and `contacts` in; the same scene on a robot out, under `robot/`."""

import time

from ball_msgs.msg import AvatarPose, ContactPlan
from geometry_msgs.msg import PoseArray

from ball_motion import rotations as rot
from ball_physics.nodes.plan_messages import decode_plan
from ball_robots.commander import Commander
from ball_robots.declarations import ARMS_ONLY, LAG_LIMIT, SPEED_SCALE
from ball_robots.nodes.real_robot import RealRobot
from ball_robots.nodes.robot_display import RobotDisplay
from ball_robots.nodes.settings import declare
from ball_robots.retargeter import Retargeter
from ball_robots.robot_balls import OneHandBall, RobotBalls
from ball_robots.robot_file import load_robot
from ball_robots.single_arm import SingleArm
from ball_ros import qos
from ball_ros.convert import PoseCodec, nanoseconds, to_pose
from ball_ros.node import BallNode

LONGEST_PAUSE = 2.0
"""Seconds between two poses beyond which the robot takes up the second at once."""
SHORTEST_STEP, LONGEST_STEP = 1e-4, 0.1
"""The seconds that one step of IK may span."""
LEAST_BREAK = 0.002
"""Seconds. A pose that is due sooner after the last was dealt with has been waiting, so the node is behind."""


class Robot(BallNode):
    """Shows a robot that performs the avatar's scene, and commands a real one once it is enabled."""

    def __init__(self) -> None:
        super().__init__("robot")
        name = self.parameter("robot", "", "g1, talos, panda, ur5, ur10, a URDF, or a YAML file that names one")
        urdf, overrides = load_robot(name)
        self._beside = rot.LEFT * self.parameter("beside", 1.3, "Metres to the avatar's left", within=(-100.0, 100.0))
        arms_only = declare(self, ARMS_ONLY)
        self._retargeter = Retargeter(urdf, overrides, arms_only=arms_only)
        self._commander = Commander(
            self._retargeter, overrides, speed_scale=declare(self, SPEED_SCALE), lag_limit=declare(self, LAG_LIMIT)
        )
        self.get_logger().info(" ".join(self._retargeter.summary))
        if arms_only and self._retargeter.kind == "arm":
            self.warn_once("arms_only has no effect on a single arm")
        for warning in self._retargeter.warnings:
            self.warn_once(warning)
        body = self._retargeter.body
        self._balls = OneHandBall(body) if isinstance(body, SingleArm) else RobotBalls(body.locate)
        self._codec = PoseCodec()
        self._pose_stamp = 0  # In nanoseconds, as the next is.
        self._plan_stamp = 0
        self._followed_at = 0.0

        self._display = RobotDisplay(self, urdf)
        self._ball_poses = self.create_publisher(PoseArray, "robot/ball_poses", qos.STREAM)
        self._real_robot = RealRobot(self, self._commander)
        self.listen(ContactPlan, "contacts", self._take_plan, qos.LATCHED)
        self.listen(AvatarPose, "pose", self._take_pose, qos.RECENT)

    def _take_plan(self, message: ContactPlan) -> None:
        stamp = nanoseconds(message.header.stamp)
        self._balls.take_plan(decode_plan(message), elapsed=(stamp - self._plan_stamp) / 1e9)
        self._plan_stamp = stamp

    def _take_pose(self, message: AvatarPose) -> None:
        """A node that is behind skips poses, so that a real robot's commands and `robot/disable` do not wait."""
        if self._commander.enabled and time.monotonic() - self._followed_at < LEAST_BREAK:
            return
        self._follow(message)
        self._followed_at = time.monotonic()

    def _follow(self, message: AvatarPose) -> None:
        pose = self._codec.decode(message)
        header = message.header
        stamp = nanoseconds(header.stamp)
        seconds = (stamp - self._pose_stamp) / 1e9
        self._pose_stamp = stamp
        if not 0 <= seconds < LONGEST_PAUSE:
            self._retargeter.reset()
            self._real_robot.hold()  # The reference leaps, so the way to it is checked, and taken slowly.
        step = min(max(seconds, SHORTEST_STEP), LONGEST_STEP)
        base, angles = self._retargeter.follow(pose, step)
        self._commander.lead(time.monotonic(), angles, step)
        self._display.show(header.stamp, base[:3] + self._beside, base[3:], angles)

        balls = self._balls.at((stamp - self._plan_stamp) / 1e9, pose, self._retargeter.body.scale)
        ball_poses = [to_pose(ball.centre + self._beside, ball.rotation) for ball in balls]
        self._ball_poses.publish(PoseArray(header=header, poses=ball_poses))

    def destroy_node(self) -> None:
        self._real_robot.disable()
        super().destroy_node()
