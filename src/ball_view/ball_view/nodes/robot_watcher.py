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
    """It listens to the robot's streams only once there is a robot. RViz has the `links` from TF, and needs none."""

    def __init__(self, node: BallNode, *, links: bool) -> None:
        self._node = node
        self._follows_links = links
        self.urdf: Urdf | None = None
        self.balls = PoseArray()
        self._state = JointState()
        self._base = PoseStamped()
        node.listen(String, "robot/robot_description", self._describe, qos.LATCHED)

    def link_poses(self) -> dict[str, Array]:
        """In the world: (4, 4) each. Empty until they are known."""
        if not self.urdf or self._state.name != self.urdf.names or not self._base.header.frame_id:
            return {}
        base_to_world = np.eye(4)
        base_to_world[:3, :3] = rot.to_matrix(to_array(self._base.pose.orientation))
        base_to_world[:3, 3] = to_array(self._base.pose.position)
        links_to_base = self.urdf.link_poses(finite(np.array(self._state.position)))
        return {link: base_to_world @ link_to_base for link, link_to_base in links_to_base.items()}

    def _describe(self, message: String) -> None:
        is_first = self.urdf is None
        self.urdf = Urdf(message.data, "robot/robot_description")
        if not is_first:
            return
        self._keep_newest(PoseArray, "robot/ball_poses", "balls")
        if self._follows_links:
            self._keep_newest(JointState, "robot/joint_states", "_state")
            self._keep_newest(PoseStamped, "robot/base_pose", "_base")

    def _keep_newest(self, kind: type, topic: str, attribute: str) -> None:
        self._node.listen(kind, topic, partial(setattr, self, attribute), qos.NEWEST)
