"""A robot's own `joint_states` and odometry in; what viewers need to draw it out, under `robot/` and on TF."""

import numpy as np
from ball_msgs.msg import BallStates
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_robots.keepup.player import load_player
from ball_robots.nodes.robot_display import RobotDisplay
from ball_ros.convert import filled, nanoseconds, to_stamp
from ball_ros.node import WORLD, BallNode
from ball_view.nodes.newest import Newest
from ball_view.nodes.robot_messages import decode_angles, decode_pose


class RobotPublisher(BallNode):
    """An arm stands at the origin. A humanoid is shown once its odometry has said where it is."""

    def __init__(self) -> None:
        super().__init__("robot_publisher")
        name = self.parameter("robot", "panda", "panda, ur5, g1, a URDF, or a YAML file that names one")
        rate = self.parameter("robot_rate", 30.0, "The most poses of the robot a second", within=(1.0, 200.0))
        player = load_player(name)
        self._urdf = player.urdf
        self._rest = player.rest
        self._measured: dict[str, float] = {}
        self._display = RobotDisplay(self, player.urdf)
        self._joints = Newest(self, JointState, "joint_states", self._decode_joints)
        self._odometry = Newest(self, Odometry, "robot/odometry", _decode_odometry) if player.anatomy else None
        self._balls = Newest(self, BallStates, "ball_states", self._ball_frames)
        self.wall_timer(1 / rate, self._publish)

    def _decode_joints(self, state: JointState) -> tuple[Time, dict[str, float]]:
        stamp = state.header.stamp if nanoseconds(state.header.stamp) else to_stamp(self.now())
        return stamp, decode_angles(state, self._urdf.names)

    def _ball_frames(self, balls: BallStates) -> TFMessage:
        """RViz draws a ball in its TF frame."""
        frames = TFMessage()
        for number, state in enumerate(balls.balls):
            position, rotation = decode_pose(state.pose)
            header = Header(stamp=balls.header.stamp, frame_id=WORLD)
            frame = TransformStamped(header=header, child_frame_id=self.frame(f"ball{number}"))
            filled(frame.transform.translation, position)
            filled(frame.transform.rotation, rotation)
            frames.transforms.append(frame)
        return frames

    def _publish(self) -> None:
        if not self._display.is_watched():
            return
        if self._display.tf.get_subscription_count() and (ball_frames := self._balls.take()):
            self._display.tf.publish(ball_frames)
        base = self._odometry.value() if self._odometry else (np.zeros(3), rot.IDENTITY)
        if not base or not (joints := self._joints.take()):
            return
        stamp, measured = joints
        base_position, base_rotation = base
        self._measured |= measured
        self._display.show(stamp, base_position, base_rotation, self._angles())

    def _angles(self) -> Array:
        """A joint that is not measured follows the one that it mimics, or rests. A measured one may pass its limits."""
        measured = np.array([self._measured.get(name, np.nan) for name in self._urdf.names])
        is_unknown = np.isnan(measured)
        guessed = self._urdf.with_mimics(np.where(is_unknown, self._rest, measured))
        return np.where(is_unknown, guessed, measured)


def _decode_odometry(odometry: Odometry) -> tuple[Array, Array]:
    return decode_pose(odometry.pose.pose)
