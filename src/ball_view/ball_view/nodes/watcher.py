"""What both viewers listen to."""

import time
from collections import deque
from functools import partial

import numpy as np
from ball_msgs.msg import (
    AnimatorState,
    AvatarPose,
    Balance,
    BallStates,
    ContactPlan,
    Gesture,
    MoveQueue,
    Muscles,
    PuppetStrings,
    Tally,
)
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Path
from visualization_msgs.msg import MarkerArray

from ball_character import Prop
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics.nodes.plan_messages import decode_plan
from ball_physics.plan import Plan, coming_arc
from ball_ros import qos
from ball_ros.convert import PoseCodec, nanoseconds, to_array
from ball_ros.errors import BadMessageError
from ball_ros.node import BallNode
from ball_view.force_lines import balance_lines, string_lines
from ball_view.looks import Colour
from ball_view.nodes.director import Director
from ball_view.nodes.keepup_watcher import KeepUpWatcher
from ball_view.nodes.prop_messages import decode_props
from ball_view.nodes.robot_watcher import RobotWatcher

TRAIL_NANOSECONDS = 400_000_000
KEEPUP_TRAIL_NANOSECONDS = 80_000_000
"""A ball that is kept up goes straight up and down, so a longer trail would hide the strike's normal."""
MOST_TRAIL_POINTS = 400
"""A trail's worth at the highest rate, 1000 poses a second."""
POSES_KEPT = 4
"""The balls' states follow the pose of the same stamp by fewer frames than this."""
TROUBLE_SECONDS = 3.0
"""Nodes report once a second, so one that has been silent for this long is gone."""
MOST_REPORTERS = 100
LONGEST_TROUBLE = 300
"""Characters. With MOST_REPORTERS, it bounds what a flood on /diagnostics can cost."""


class Watcher(BallNode):
    """Keeps the newest message of each topic that a viewer shows."""

    def __init__(self, name: str, *, draws_links: bool = False) -> None:
        super().__init__(name)
        self.director = Director(self)
        self.robot = RobotWatcher(self, links=draws_links)
        self.keepup = KeepUpWatcher(self, on_first_state=self.director.direct_robot)
        self.state = AnimatorState()
        self.queue = MoveQueue()
        self.balls = BallStates()
        self.gesture = Gesture()
        self.muscles = Muscles()
        self.tally = Tally()
        self.path = np.zeros((0, 3))
        self.props: list[Prop] = []
        self.rival: Take | None = None
        self.balance = Balance()
        self._strings = PuppetStrings()
        self._codec = PoseCodec()
        self._rival_codec = PoseCodec()
        self._poses: deque[AvatarPose] = deque(maxlen=POSES_KEPT)
        self._ball_history: deque[BallStates] = deque(maxlen=MOST_TRAIL_POINTS)
        self._plan: Plan = []
        self._plan_origin = 0
        self._is_watching = False
        self._troubles: dict[str, tuple[float, str]] = {}

        for kind, topic, attribute, profile in (
            (AnimatorState, "animator_state", "state", qos.LATCHED),
            (MoveQueue, "queue", "queue", qos.LATCHED),
            (Gesture, "gesture", "gesture", qos.INPUT),
            (Muscles, "muscles", "muscles", qos.NEWEST),
            (Tally, "tally", "tally", qos.LATCHED),
            (Balance, "balance", "balance", qos.RECENT),
            (PuppetStrings, "strings", "_strings", qos.NEWEST),
        ):
            self.listen(kind, topic, partial(setattr, self, attribute), profile)
        self.listen(DiagnosticArray, "/diagnostics", self._take_diagnostics)
        self.listen(ContactPlan, "contacts", self._take_plan, qos.LATCHED)
        self.listen(Path, "route", self._take_path, qos.LATCHED)
        self.listen(MarkerArray, "props", self._take_props, qos.LATCHED)
        self.listen(AvatarPose, "rival/pose", self._take_rival, qos.NEWEST)

    def watch(self) -> None:
        """Subscribe to the fastest streams once somebody looks. That is for good: unsubscribing can crash rclpy."""
        if not self._is_watching:
            self._is_watching = True
            self.listen(AvatarPose, "pose", self._poses.append, qos.NEWEST)
            self.listen(BallStates, "ball_states", self._take_balls, qos.NEWEST)

    def alerts(self) -> list[str]:
        """What this avatar's nodes have just warned of on /diagnostics, and what has just been refused."""
        oldest = time.monotonic() - TROUBLE_SECONDS
        troubles = [text for heard, text in self._troubles.values() if text and heard > oldest]
        return troubles + self.director.refusals()

    def forces(self) -> dict[str, tuple[Array, Colour]]:
        """Lines to draw, by name."""
        return balance_lines(self.balance) | string_lines(self._strings)

    def keepup_lines(self) -> dict[str, tuple[Array, Colour]]:
        """Further lines to draw, where a robot keeps a ball up."""
        return self.keepup.lines(self.balls.balls[0].ball.radius if self.balls.balls else None)

    def estimated_ball(self) -> Array | None:
        """Its centre, where there is no true ball to show, as on hardware."""
        return None if self.balls.balls else self.keepup.estimate()

    def pose(self) -> Take | None:
        """The one with the stamp of `balls` if there is one, or else the newest. None until there is a good one."""
        if not self._poses:
            return None
        in_step = (pose for pose in self._poses if pose.header.stamp == self.balls.header.stamp)
        try:
            return self._codec.decode(next(in_step, self._poses[-1]))
        except BadMessageError as error:
            self.warn_once(f"dropped a message on pose: {error}")
            return None

    def trail(self, ball: int) -> Array:
        """Where a ball has just been: (points, 3)."""
        points = [states.balls[ball].pose.position for states in self._ball_history if ball < len(states.balls)]
        return np.array([(point.x, point.y, point.z) for point in points]).reshape(-1, 3)

    def arc(self, ball: int) -> Array:
        """Where a ball will fly next: (points, 3)."""
        now = (nanoseconds(self.balls.header.stamp) - self._plan_origin) / 1e9
        contacts = self._plan[ball][1] if ball < len(self._plan) else []
        return coming_arc(contacts, now)

    def _take_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            has_room = status.name in self._troubles or len(self._troubles) < MOST_REPORTERS
            if status.hardware_id == self.frame("") and has_room:
                node_name = status.name.rpartition("/")[2]
                text = "" if status.level == status.OK else f"{node_name}: {status.message}"
                self._troubles[status.name] = time.monotonic(), text[:LONGEST_TROUBLE]

    def _take_balls(self, balls: BallStates) -> None:
        for state in balls.balls:
            to_array(state.pose.position)  # It refuses a number that is not finite.
            to_array(state.pose.orientation)
            if not 0 <= state.ball.radius < np.inf:
                raise BadMessageError("a ball's radius is negative or not finite")
        self.balls = balls
        self._ball_history.append(balls)
        now = nanoseconds(balls.header.stamp)
        longest = KEEPUP_TRAIL_NANOSECONDS if self.keepup.state else TRAIL_NANOSECONDS
        while not 0 <= now - nanoseconds(self._ball_history[0].header.stamp) <= longest:
            self._ball_history.popleft()

    def _take_plan(self, message: ContactPlan) -> None:
        self._plan = decode_plan(message)
        self._plan_origin = nanoseconds(message.header.stamp)

    def _take_path(self, path: Path) -> None:
        self.path = np.array([to_array(pose.pose.position) for pose in path.poses]).reshape(-1, 3)

    def _take_props(self, message: MarkerArray) -> None:
        self.props = decode_props(message)

    def _take_rival(self, message: AvatarPose) -> None:
        self.rival = self._rival_codec.decode(message)
