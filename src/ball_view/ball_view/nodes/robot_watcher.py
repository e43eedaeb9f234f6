"""What both viewers know of the robot."""

from functools import partial

import numpy as np
from geometry_msgs.msg import PoseArray, PoseStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_ros import qos
from ball_ros.convert import finite, to_array
from ball_ros.node import BallNode


class RobotWatcher:
    """It listens to the robot's streams only once there is a robot."""

    def __init__(self, node: BallNode, *, links: bool) -> None:
        self._node, self._links = node, links
        self.urdf: Urdf | None = None
        self.balls, self._state, self._base = PoseArray(), JointState(), PoseStamped()
        node.listen(String, "robot/robot_description", self._describe, qos.LATCHED)

    def link_poses(self) -> dict[str, Array]:
        """In the world: (4, 4) each. Empty until they are known."""
        if not self.urdf or self._state.name != self.urdf.names or not self._base.header.frame_id:
            return {}
        base = np.eye(4)
        base[:3, :3], base[:3, 3] = (
            rot.to_matrix(to_array(self._base.pose.orientation)),
            to_array(self._base.pose.position),
        )
        return {
            link: base @ pose for link, pose in self.urdf.link_poses(finite(np.array(self._state.position))).items()
        }

    def _describe(self, message: String) -> None:
        first, self.urdf = self.urdf is None, Urdf(message.data, "robot/robot_description")
        topics = [
            (PoseArray, "ball_poses", "balls"),
            (JointState, "joint_states", "_state"),
            (PoseStamped, "base_pose", "_base"),
        ]
        for kind, topic, name in topics[: first * (3 if self._links else 1)]:
            self._node.listen(kind, f"robot/{topic}", partial(setattr, self, name), qos.NEWEST)
