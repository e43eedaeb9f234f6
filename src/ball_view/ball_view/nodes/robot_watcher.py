"""What both viewers know of the robot."""

from functools import partial

import numpy as np
from geometry_msgs.msg import PoseArray, PoseStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_ros import qos
from ball_ros.node import BallNode
from ball_view.nodes.newest import Newest
from ball_view.nodes.robot_messages import decode_angles, decode_pose
from ball_view.robot_pose import RobotPose


class RobotWatcher:
    """It listens to the robot's streams only once there is a robot. RViz has the `links` from TF, and needs none."""

    def __init__(self, node: BallNode, *, links: bool) -> None:
        self._node = node
        self._follows_links = links
        self.urdf: Urdf | None = None
        self.balls = PoseArray()
        self._joints: Newest[dict[str, float]] | None = None
        self._base: Newest[tuple[Array, Array]] | None = None
        node.listen(String, "robot/robot_description", self._describe, qos.LATCHED)

    def pose(self) -> RobotPose | None:
        """None until it is known."""
        joints = self._joints.value() if self._joints else None
        base = self._base.value() if self._base else None
        if not self.urdf or not joints or not base or list(joints) != self.urdf.names:
            return None
        return RobotPose(self.urdf, *base, np.array(list(joints.values())))

    def _decode_angles(self, state: JointState) -> dict[str, float]:
        return decode_angles(state, self.urdf.names if self.urdf else [])

    def _describe(self, message: String) -> None:
        is_first = self.urdf is None
        self.urdf = Urdf(message.data, "robot/robot_description")
        if not is_first:
            return
        self._node.listen(PoseArray, "robot/ball_poses", partial(setattr, self, "balls"), qos.NEWEST)
        if self._follows_links:
            self._joints = Newest(self._node, JointState, "robot/joint_states", self._decode_angles)
            self._base = Newest(self._node, PoseStamped, "robot/base_pose", lambda base: decode_pose(base.pose))
            self.pose()  # It subscribes, so that a page which is opened during a pause has a robot to show.
