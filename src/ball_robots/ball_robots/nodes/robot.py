"""`pose` and `contacts` in; the same scene on a robot out, under `robot/`."""

import time
from array import array

import numpy as np
from ball_msgs.msg import AvatarPose, ContactPlan
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import PoseArray, PoseStamped, TransformStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_physics.nodes.plan_messages import decode_plan
from ball_robots.commander import NO_ROBOT, Commander
from ball_robots.retargeter import Retargeter
from ball_robots.robot_balls import OneHandBall, RobotBalls
from ball_robots.robot_file import load_robot
from ball_robots.single_arm import SingleArm
from ball_ros import qos
from ball_ros.convert import PoseCodec, filled, nanoseconds, to_pose
from ball_ros.node import WORLD, BallNode

COMMAND_RATE = 50.0
LEAD = Duration(nanosec=40_000_000)


class Robot(BallNode):
    def __init__(self) -> None:
        super().__init__("robot")
        name = self.parameter("robot", "", "g1, talos, panda, a URDF, or a YAML file that names one")
        urdf, overrides = load_robot(name)
        self._beside = rot.LEFT * self.parameter("beside", 1.3, "Metres to the avatar's left", within=(-100.0, 100.0))
        self._retargeter, self._commander = Retargeter(urdf, overrides), Commander(urdf, overrides.acceleration)
        for warning in self._retargeter.warnings:
            self.warn_once(warning)
        body = self._retargeter.body
        self._balls = (
            OneHandBall(body.place_of, body.hand) if isinstance(body, SingleArm) else RobotBalls(body.place_of)
        )
        self._codec, self._stamp, self._origin = PoseCodec(), 0, 0
        self._state, self._frames = JointState(name=urdf.names), TFMessage()
        links = [(self.frame(f"robot/{joint.parent}"), joint.child) for joint in urdf.joints]
        for parent, child in [(WORLD, urdf.root), *links]:
            self._frames.transforms.append(frame := TransformStamped(child_frame_id=self.frame(f"robot/{child}")))
            frame.header.frame_id = parent
        self._description = self.create_publisher(String, "robot/robot_description", qos.LATCHED)
        self._description.publish(String(data=urdf.text))
        self._joint_states = self.create_publisher(JointState, "robot/joint_states", qos.STREAM)
        self._bases = self.create_publisher(PoseStamped, "robot/base_pose", qos.STREAM)
        self._ball_poses = self.create_publisher(PoseArray, "robot/ball_poses", qos.STREAM)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.STREAM)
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
        origin, plan = nanoseconds(message.header.stamp), decode_plan(message)
        self._balls.take_plan(plan, (origin - self._origin) / 1e9)
        self._origin = origin

    def _follow(self, message: AvatarPose) -> None:
        pose, stamp, header = self._codec.decode(message), nanoseconds(message.header.stamp), message.header
        seconds, self._stamp = (stamp - self._stamp) / 1e9, stamp
        if not 0 <= seconds < 2:
            self._retargeter.reset()
        base, angles = self._retargeter.follow(pose, min(max(seconds, 1e-4), 0.1))
        self._commander.lead(time.monotonic(), angles)
        self._state.header.stamp, self._state.position = header.stamp, array("d", angles.tobytes())
        self._joint_states.publish(self._state)
        self._bases.publish(PoseStamped(header=header, pose=to_pose(base[:3] + self._beside, base[3:])))
        balls = self._balls.at((stamp - self._origin) / 1e9, pose, self._retargeter.body.scale)
        self._ball_poses.publish(
            PoseArray(header=header, poses=[to_pose(b.centre + self._beside, b.rotation) for b in balls])
        )
        if self._tf.get_subscription_count():
            local = self._retargeter.urdf.joint_transforms(angles)
            places, turns = (
                np.vstack([base[:3] + self._beside, local[:, :3, 3]]),
                np.vstack([base[3:], rot.from_matrix(local[:, :3, :3])]),
            )
            for frame, place, turn in zip(self._frames.transforms, places.tolist(), turns.tolist()):
                frame.header.stamp = header.stamp
                filled(frame.transform.translation, place)
                filled(frame.transform.rotation, turn)
            self._tf.publish(self._frames)

    def _measure(self, state: JointState) -> None:
        self._commander.measure(time.monotonic(), dict(zip(state.name, state.position)))

    def _send(self, positions: Array | None) -> None:
        """A zero stamp means now. One point and no velocity: the controller stops there if no more come."""
        if positions is not None:
            point = JointTrajectoryPoint(positions=positions.tolist(), time_from_start=LEAD)
            self._trajectories.publish(JointTrajectory(joint_names=self._commander.names, points=[point]))

    def _enable(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        try:
            self._commander.enable(time.monotonic())
            response.success, response.message = True, f"commanding {len(self._commander.names)} joints"
        except BallError as error:
            response.message = str(error)
        self.get_logger().info(response.message)
        return response

    def _disable(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._send(self._commander.disable(time.monotonic()))
        response.success, response.message = True, "holding"
        return response

    def _report(self) -> None:
        heard, enabled = self._commander.hears_robot(time.monotonic()), self._commander.enabled
        if enabled and not heard:
            self.warn_once(NO_ROBOT)
        self.report(("enabled" if enabled else "disabled") if heard else NO_ROBOT, healthy=heard or not enabled)

    def destroy_node(self) -> None:
        self._send(self._commander.disable(time.monotonic()))
        super().destroy_node()
