"""What viewers need to draw a robot: its description, joints and base under `robot/`, and its links on TF."""

from array import array

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, TransformStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Header, String
from tf2_msgs.msg import TFMessage

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_ros import qos
from ball_ros.convert import filled
from ball_ros.node import WORLD, BallNode


class RobotDisplay:
    def __init__(self, node: BallNode, urdf: Urdf) -> None:
        self._urdf = urdf
        # These messages are made once and refilled, which is much faster than making them anew.
        self._joint_state = JointState(name=urdf.names)
        self._base = PoseStamped(header=Header(frame_id=WORLD))
        self._link_frames = TFMessage()
        self._add_link_frame(WORLD, node.frame(f"robot/{urdf.root}"))
        for joint in urdf.joints:
            self._add_link_frame(node.frame(f"robot/{joint.parent}"), node.frame(f"robot/{joint.child}"))

        self._description = node.create_publisher(String, "robot/robot_description", qos.LATCHED)
        self._description.publish(String(data=urdf.text))
        self._joint_states = node.create_publisher(JointState, "robot/joint_states", qos.STREAM)
        self._bases = node.create_publisher(PoseStamped, "robot/base_pose", qos.STREAM)
        self.tf = node.create_publisher(TFMessage, "/tf", qos.STREAM)

    def is_watched(self) -> bool:
        return any(publisher.get_subscription_count() for publisher in (self._joint_states, self._bases, self.tf))

    def show(self, stamp: Time, base_position: Array, base_rotation: Array, angles: Array) -> None:
        """The base is the root link, in the world. `angles` are those of all the URDF's moving joints."""
        self._joint_state.header.stamp = stamp
        self._joint_state.position = array("d", angles.tobytes())
        self._joint_states.publish(self._joint_state)

        self._base.header.stamp = stamp
        filled(self._base.pose.position, base_position)
        filled(self._base.pose.orientation, base_rotation)
        self._bases.publish(self._base)

        if self.tf.get_subscription_count():
            self._publish_link_frames(stamp, base_position, base_rotation, angles)

    def _add_link_frame(self, parent_frame: str, child_frame: str) -> None:
        frame = TransformStamped(header=Header(frame_id=parent_frame), child_frame_id=child_frame)
        self._link_frames.transforms.append(frame)

    def _publish_link_frames(self, stamp: Time, base_position: Array, base_rotation: Array, angles: Array) -> None:
        child_to_parent = self._urdf.joint_transforms(angles)
        positions = np.vstack([base_position, child_to_parent[:, :3, 3]])
        rotations = np.vstack([base_rotation, rot.from_matrix(child_to_parent[:, :3, :3])])
        for frame, position, rotation in zip(self._link_frames.transforms, positions.tolist(), rotations.tolist()):
            frame.header.stamp = stamp
            filled(frame.transform.translation, position)
            filled(frame.transform.rotation, rotation)
        self.tf.publish(self._link_frames)
