"""`pose` in; the avatar out as any robot: `robot_description`, `joint_states` and TF."""

from array import array
from functools import partial
from pathlib import Path

import numpy as np
from ball_msgs.msg import AvatarPose
from builtin_interfaces.msg import Time
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from ball_motion import rotations as rot
from ball_motion.appearance import Appearance
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import PoseCodec
from ball_ros.node import WORLD, BallNode
from ball_ros.serialized_frames import SerializedFrames
from ball_view import urdf
from ball_view.body_meshes import BodyMeshes, body_meshes
from ball_view.loading import Loading

MESH_LOOK_SECONDS = 0.25
"""Between two looks at whether anybody wants the description, and whether its meshes are ready."""
HINGE_AXES = np.tile(urdf.HINGE_AXES, (len(JOINTS) - 1, 1))


class AvatarPublisher(BallNode):
    def __init__(self) -> None:
        super().__init__("avatar_publisher")
        self._codec = PoseCodec()
        self._skeleton: Skeleton | None = None
        self._descriptions = self.create_publisher(String, "robot_description", qos.LATCHED)
        self._joint_states = self.create_publisher(JointState, "joint_states", qos.STREAM)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.STREAM)
        self._state = JointState(name=urdf.HINGES)
        parents = [WORLD, *map(self.frame, urdf.PARENT_LINKS)]
        children = map(self.frame, [JOINTS[0], *urdf.CHILD_LINKS])
        self._frames = SerializedFrames(list(zip(parents, children)))
        self._transforms = np.zeros((len(parents), 7))  # The pelvis in the world, then each hinge in its parent.
        self.listen(AvatarPose, "pose", self._publish, qos.STREAM)
        self._loading = Loading(partial(body_meshes, self._declare_appearance()), self.warn_once)
        self._meshes: BodyMeshes | None = None
        if self.parameter("meshes", True, "Describe the body by mesh files on this machine, instead of by capsules"):
            self.wall_timer(MESH_LOOK_SECONDS, self._describe_with_meshes)

    def _declare_appearance(self) -> Appearance:
        number = self.parameter("player_number", 0, "Its place among the players, for its colours", within=(0, 1000))
        build = self.parameter("build", "", "This player's: man or woman")
        character = self.parameter("character", "", "This player's own skinned GLB, VRM or FBX")
        return Appearance(number, build, Path(character).expanduser() if character else None)

    def _describe_with_meshes(self) -> None:
        """The first description has capsules. Meshes are made only once somebody listens."""
        if self._skeleton is None or not self._descriptions.get_subscription_count():
            return
        meshes = self._loading.value(self._skeleton)
        if meshes and meshes is not self._meshes:
            self._meshes = meshes
            self._descriptions.publish(String(data=urdf.describe(self._skeleton, meshes.joints)))

    def _publish(self, message: AvatarPose) -> None:
        """The joints go out first, since a person who is mirrored waits for them."""
        positions, rotations = self._codec.arrays(message)
        is_wanted = self._joint_states.get_subscription_count() or self._tf.get_subscription_count()
        angles = self._publish_joints(rotations, message.header.stamp) if is_wanted else None

        pose = self._codec.as_take(positions, rotations)
        if pose.skeleton is not self._skeleton:
            self._skeleton = pose.skeleton
            self._descriptions.publish(String(data=urdf.describe(pose.skeleton)))
            self._transforms[1:, :3] = urdf.hinge_origins(pose.skeleton)
        if angles is not None and self._tf.get_subscription_count():
            self._publish_frames(pose, angles, message.header.stamp)

    def _publish_joints(self, rotations: Array, stamp: Time) -> Array:
        angles = urdf.hinge_angles(rotations).ravel()
        self._state.header.stamp = stamp
        self._state.position = array("d", angles.tobytes())
        self._joint_states.publish(self._state)
        return angles

    def _publish_frames(self, pose: Take, angles: Array, stamp: Time) -> None:
        root = self._transforms[0]
        root[:3] = pose.root[0]
        root[3:] = rot.unit(pose.rotations[0, 0])
        hinges = self._transforms[1:]
        hinges[:, 3:6] = HINGE_AXES * np.sin(angles / 2)[:, None]
        hinges[:, 6] = np.cos(angles / 2)
        self._tf.publish(self._frames.encode(stamp, self._transforms))
