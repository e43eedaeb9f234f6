"""`contacts` and `pose` in; each ball out, with the pose's stamp."""

from dataclasses import asdict

from ball_msgs.msg import AvatarPose, Ball, BallState, BallStates, ContactPlan
from geometry_msgs.msg import PoseArray, TransformStamped
from tf2_msgs.msg import TFMessage

from ball_motion.take import Take
from ball_physics.follower import Follower
from ball_physics.nodes.plan_messages import decode_plan
from ball_ros import qos
from ball_ros.convert import PoseCodec, filled, nanoseconds
from ball_ros.node import WORLD, BallNode

STALL = 2 * 10**9
"""Nanoseconds between two poses. The animator skips a longer gap, and sends its plan again with new stamps."""
LONGEST_PLAN_WAIT = 10**9
"""Nanoseconds for which that plan is awaited. It can come after the next poses, since it has its own topic."""


class BallFlight(BallNode):
    """Moves the balls along their plan, with each pose of the avatar."""

    def __init__(self) -> None:
        super().__init__("ball")
        self._codec = PoseCodec()
        circling = self.parameter(
            "circling", 0.0, "Metres by which a thrown ball circles its true path", within=(0.0, 0.5)
        )
        self._follower = Follower(circling)
        self._plan_stamp = 0  # In nanoseconds, as are the next two.
        self._pose_stamp = 0
        self._awaits_plan_until = 0
        self._pose: Take | None = None  # The last one that a ball needed.
        # These messages are made once for each plan and refilled, which is much faster than making them anew.
        self._states = BallStates()
        self._poses = PoseArray()
        self._tf = TFMessage()
        self._outputs = [
            (self.create_publisher(type(message), topic, qos.STREAM), message)
            for topic, message in (("ball_poses", self._poses), ("ball_states", self._states), ("/tf", self._tf))
        ]
        self.listen(ContactPlan, "contacts", self._take_plan, qos.LATCHED)
        self.listen(AvatarPose, "pose", self._move, qos.STREAM)

    def _take_plan(self, message: ContactPlan) -> None:
        stamp = nanoseconds(message.header.stamp)
        self._follower.take_plan(decode_plan(message), (stamp - self._plan_stamp) / 1e9)
        self._plan_stamp = stamp
        self._awaits_plan_until = 0
        balls = [ball for ball, _ in self._follower.plan]
        self._states.balls = [BallState(ball=Ball(**asdict(ball))) for ball in balls]
        self._poses.poses = [state.pose for state in self._states.balls]
        self._tf.transforms = [TransformStamped(child_frame_id=self.frame(f"ball{i}")) for i in range(len(balls))]

    def _move(self, message: AvatarPose) -> None:
        header = message.header
        stamp = nanoseconds(header.stamp)
        has_plan_from_before = 0 < self._plan_stamp <= self._pose_stamp
        if has_plan_from_before and stamp - self._pose_stamp > STALL:
            self._awaits_plan_until = stamp + LONGEST_PLAN_WAIT
        self._pose_stamp = stamp
        if stamp < self._awaits_plan_until:
            return

        time = (stamp - self._plan_stamp) / 1e9
        if self._pose is None or self._follower.needs_body(time):
            self._pose = self._codec.decode(message)
        balls = self._follower.at(time, self._pose)
        if not balls:
            return
        header.frame_id = WORLD
        self._states.header = self._poses.header = header
        for ball, state, frame in zip(balls, self._states.balls, self._tf.transforms):
            filled(state.pose.position, ball.centre)
            filled(state.pose.orientation, ball.rotation)
            filled(state.twist.linear, ball.velocity)
            filled(state.twist.angular, ball.spin)
            state.contact = ball.contact
            frame.header = header
            filled(frame.transform.translation, ball.centre)
            frame.transform.rotation = state.pose.orientation
        for publisher, output in self._outputs:
            publisher.publish(output)
