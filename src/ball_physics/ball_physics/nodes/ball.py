"""`contacts` and each player's `pose` in; each ball out, with the pose's stamp."""

from collections import deque
from dataclasses import asdict
from functools import partial

from ball_msgs.msg import AvatarPose, Ball, BallHolders, BallState, BallStates, ContactPlan, Stage
from geometry_msgs.msg import PoseArray, TransformStamped
from tf2_msgs.msg import TFMessage

from ball_motion.take import Take
from ball_physics.nodes.plan_messages import belong_together, decode_plan
from ball_physics.shared_follower import SharedFollower
from ball_ros import qos
from ball_ros.convert import PoseCodec, filled, filled_pose, filled_twist, nanoseconds
from ball_ros.node import WORLD, BallNode
from ball_ros.stage_messages import decode_stage

STALL = 2 * 10**9
"""Nanoseconds between two poses. The animator skips a longer gap, and sends its plan again with new stamps."""
LONGEST_PLAN_WAIT = 10**9
"""Nanoseconds for which that plan is awaited. It can come after the next poses, since it has its own topic."""
KEPT_POSES = qos.STREAM.depth
"""Of each player. A node that is behind may get this many of one player's before it gets another's."""


class _FurtherPlayer:
    """Its last few poses, since they may be ahead of the first player's. Only one that a ball needs is decoded."""

    def __init__(self) -> None:
        self._codec = PoseCodec()
        self._poses: deque[tuple[int, AvatarPose]] = deque(maxlen=KEPT_POSES)

    def take(self, message: AvatarPose) -> None:
        self._poses.append((nanoseconds(message.header.stamp), message))

    def has_reached(self, stamp: int) -> bool:
        return bool(self._poses) and self._poses[-1][0] >= stamp

    def pose_at(self, stamp: int) -> Take:
        _, nearest = min(self._poses, key=lambda pose: abs(pose[0] - stamp))
        return self._codec.decode(nearest)


class BallFlight(BallNode):
    """Moves the balls along their plan, with each pose of the first player."""

    def __init__(self) -> None:
        super().__init__("ball")
        self._codec = PoseCodec()
        circling = self.parameter(
            "circling", 0.0, "Metres by which a thrown ball circles its true path", within=(0.0, 0.5)
        )
        self._follower = SharedFollower(circling)
        self._plan_stamp = 0  # In nanoseconds, as are the next two.
        self._pose_stamp = 0
        self._awaits_plan_until = 0
        self._pose: Take | None = None  # The last one that a ball needed.
        self._further: dict[str, _FurtherPlayer] = {}
        self._waiting: deque[AvatarPose] = deque(maxlen=KEPT_POSES)
        self._plan: ContactPlan | None = None
        self._holders: BallHolders | None = None
        # These messages are made once for each plan and refilled, which is much faster than making them anew.
        self._states = BallStates()
        self._poses = PoseArray()
        self._tf = TFMessage()
        self._outputs = [
            (self.create_publisher(type(message), topic, qos.STREAM), message)
            for topic, message in (("ball_poses", self._poses), ("ball_states", self._states), ("/tf", self._tf))
        ]
        self.listen(Stage, "stage", self._take_stage, qos.LATCHED)
        self.listen(ContactPlan, "contacts", self._take_plan, qos.LATCHED)
        self.listen(AvatarPose, "pose", self._take_pose, qos.STREAM)

    def _take_stage(self, message: Stage) -> None:
        prefixes, self._follower.props = decode_stage(message)
        further = {name: prefix for name, prefix in prefixes.items() if prefix}
        if further and not self._further:
            self.listen(BallHolders, "ball_holders", self._take_holders, qos.LATCHED)
        for name in further.keys() - self._further.keys():
            player = self._further[name] = _FurtherPlayer()
            self.listen(AvatarPose, f"{further[name]}pose", partial(self._take_further_pose, player), qos.STREAM)
        self._follower.further = list(further)

    def _take_holders(self, message: BallHolders) -> None:
        self._holders = message
        self._follow_newest_plan()

    def _take_plan(self, message: ContactPlan) -> None:
        self._plan = message
        self._follow_newest_plan()

    def _follow_newest_plan(self) -> None:
        """Among several players a plan counts once its holders have come too, which may be before it or after."""
        message = self._plan
        if not message or (self._follower.further and not (self._holders and belong_together(message, self._holders))):
            return
        stamp = nanoseconds(message.header.stamp)
        self._follower.take_plan(decode_plan(message, self._holders), (stamp - self._plan_stamp) / 1e9)
        self._plan_stamp = stamp
        self._awaits_plan_until = 0
        balls = [ball for ball, _ in self._follower.plan]
        self._states.balls = [BallState(ball=Ball(**asdict(ball))) for ball in balls]
        self._poses.poses = [state.pose for state in self._states.balls]
        self._tf.transforms = [TransformStamped(child_frame_id=self.frame(f"ball{i}")) for i in range(len(balls))]

    def _take_further_pose(self, player: _FurtherPlayer, message: AvatarPose) -> None:
        player.take(message)
        self._catch_up()

    def _take_pose(self, message: AvatarPose) -> None:
        self._waiting.append(message)
        self._catch_up()

    def _catch_up(self) -> None:
        """The first player's pose waits for that of a further player who carries a ball."""
        while self._waiting:
            stamp = nanoseconds(self._waiting[0].header.stamp)
            carriers = self._follower.carriers((stamp - self._plan_stamp) / 1e9)
            if not all(self._further[name].has_reached(stamp) for name in carriers):
                return
            message = self._waiting.popleft()
            self._follower.poses = {name: self._further[name].pose_at(stamp) for name in carriers}
            self._move(message)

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
        wanted = [(publisher, output) for publisher, output in self._outputs if publisher.get_subscription_count()]
        if not (balls and wanted):
            return
        header.frame_id = WORLD
        self._states.header = self._poses.header = header
        for ball, state, frame in zip(balls, self._states.balls, self._tf.transforms):
            filled_pose(state.pose, ball.centre, ball.rotation)
            filled_twist(state.twist, ball.velocity, ball.spin)
            state.contact = ball.contact
            frame.header = header
            filled(frame.transform.translation, ball.centre)
            frame.transform.rotation = state.pose.orientation
        for publisher, output in wanted:
            publisher.publish(output)
