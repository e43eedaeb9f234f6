"""`contacts` and `pose` in; each ball out, with the pose's stamp."""

from dataclasses import asdict

import numpy as np
from ball_msgs.msg import AvatarPose, Ball, BallState, BallStates, ContactPlan
from geometry_msgs.msg import PoseArray, TransformStamped
from tf2_msgs.msg import TFMessage

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_physics.nodes.plan_messages import decode_plan
from ball_physics.plan import Plan, carry_over, follow
from ball_ros import qos
from ball_ros.convert import PoseCodec, filled, nanoseconds
from ball_ros.node import WORLD, BallNode


class BallFlight(BallNode):
    def __init__(self) -> None:
        super().__init__("ball")
        self._codec = PoseCodec()
        self._plan: Plan = []
        self._origin = self._last_stamp = 0
        self._last: dict[int, tuple[Array, Array]] = {}
        self._states, self._poses, self._tf = BallStates(), PoseArray(), TFMessage()
        self._outputs = [
            (self.create_publisher(type(message), topic, qos.STREAM), message)
            for topic, message in (("ball_poses", self._poses), ("ball_states", self._states), ("/tf", self._tf))
        ]
        self.listen(ContactPlan, "contacts", self._take_plan, qos.LATCHED)
        self.listen(AvatarPose, "pose", self._move, qos.STREAM)

    def _take_plan(self, message: ContactPlan) -> None:
        origin, plan = nanoseconds(message.header.stamp), decode_plan(message)
        self._plan, self._origin = carry_over(self._plan, plan, (origin - self._origin) / 1e9), origin
        self._states.balls = [BallState(ball=Ball(**asdict(ball))) for ball, _ in self._plan]
        self._poses.poses = [state.pose for state in self._states.balls]
        self._tf.transforms = [TransformStamped(child_frame_id=self.frame(f"ball{i}")) for i in range(len(self._plan))]

    def _move(self, message: AvatarPose) -> None:
        stamp = nanoseconds(message.header.stamp)
        step = (stamp - self._last_stamp) / 1e9
        follows = 0 < step < 0.5
        pose = self._codec.decode(message, 1 / step if follows else 60.0)
        self._last_stamp = stamp
        if not self._plan:
            return
        header = message.header
        header.frame_id = WORLD
        self._states.header = self._poses.header = header
        for index, ((ball, contacts), state, frame) in enumerate(
            zip(self._plan, self._states.balls, self._tf.transforms)
        ):
            motion = follow(ball, contacts, np.array([(stamp - self._origin) / 1e9]), pose)
            centre, rotation = motion.track.centres[0], motion.track.rotations[0]
            velocity, spin = motion.velocities[0], motion.spins[0]
            if np.isnan(velocity[0]):  # Carried: it moves as the limb has since the last pose.
                was_at, was_turned = self._last.get(index, (centre, rotation)) if follows else (centre, rotation)
                velocity = (centre - was_at) * pose.fps
                spin = rot.to_rotvec(rot.multiply(rotation, rot.inverse(was_turned))) * pose.fps
            self._last[index] = centre, rotation
            filled(state.pose.position, centre)
            filled(state.twist.linear, velocity)
            filled(state.twist.angular, spin)
            filled(frame.transform.translation, centre)
            frame.header, frame.transform.rotation = header, filled(state.pose.orientation, rotation)
            state.contact = motion.track.contacts[0]
        for publisher, output in self._outputs:
            publisher.publish(output)
