"""What both viewers listen to, and how they ask for a move."""

import time
from collections import deque

import numpy as np
from ball_msgs.msg import (
    AnimatorState,
    AvatarPose,
    Balance,
    BallStates,
    ContactPlan,
    Gesture,
    Move,
    MoveQueue,
    Muscles,
    PuppetStrings,
    Tally,
)
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Path

from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics.nodes.plan_messages import decode_plan
from ball_physics.plan import Plan, coming_arc
from ball_ros import qos
from ball_ros.convert import PoseCodec, nanoseconds, to_array, to_header
from ball_ros.errors import BadMessageError
from ball_ros.node import BallNode
from ball_view.force_lines import Colour, balance_lines, string_lines
from ball_view.nodes.robot_watcher import RobotWatcher

TRAIL_NANOSECONDS = 400_000_000


class Watcher(BallNode):
    """Keeps the newest of everything. `pose` is the one with the same stamp as `balls`, where there are any."""

    def __init__(self, name: str, *, draws_links: bool = False) -> None:
        super().__init__(name)
        self.state, self.queue, self.balls = AnimatorState(), MoveQueue(), BallStates()
        self.gesture, self.muscles, self.tally = Gesture(), Muscles(), Tally()
        self.robot = RobotWatcher(self, links=draws_links)
        self.path = np.zeros((0, 3))
        self._balance, self._strings, self._rival_codec = Balance(), PuppetStrings(), PoseCodec()
        self.rival: Take | None = None
        self._codec = PoseCodec()
        self._poses: deque[AvatarPose] = deque(maxlen=4)
        self._history: deque[BallStates] = deque(maxlen=400)
        self._plan: Plan = []
        self._plan_origin = 0
        self._watching = False
        self._troubles: dict[str, tuple[float, str]] = {}
        self.listen(DiagnosticArray, "/diagnostics", self._diagnose)
        self._moves = self.create_publisher(Move, "move", qos.STREAM)
        self.listen(ContactPlan, "contacts", self._take_plan, qos.LATCHED)
        self.listen(AnimatorState, "animator_state", lambda state: setattr(self, "state", state), qos.LATCHED)
        self.listen(MoveQueue, "queue", lambda queue: setattr(self, "queue", queue), qos.LATCHED)
        self.listen(Gesture, "gesture", lambda gesture: setattr(self, "gesture", gesture))
        self.listen(Muscles, "muscles", lambda muscles: setattr(self, "muscles", muscles), qos.NEWEST)
        self.listen(Tally, "tally", lambda tally: setattr(self, "tally", tally), qos.LATCHED)
        self.listen(Path, "route", self._take_path, qos.LATCHED)
        self.listen(Balance, "balance", lambda balance: setattr(self, "_balance", balance), qos.RECENT)
        self.listen(PuppetStrings, "strings", lambda strings: setattr(self, "_strings", strings), qos.NEWEST)
        self.listen(
            AvatarPose, "rival/pose", lambda pose: setattr(self, "rival", self._rival_codec.decode(pose)), qos.NEWEST
        )

    def watch(self) -> None:
        """Take the fastest streams, once somebody looks, and for good: unsubscribing can crash the executor."""
        if not self._watching:
            self._watching = True
            self.listen(AvatarPose, "pose", self._poses.append, qos.NEWEST)
            self.listen(BallStates, "ball_states", self._remember, qos.NEWEST)

    def troubles(self) -> list[str]:
        """What this avatar's nodes have just warned of on /diagnostics."""
        return [text for heard, text in self._troubles.values() if text and heard > time.monotonic() - 3]

    def _diagnose(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == self.frame("") and (status.name in self._troubles or len(self._troubles) < 100):
                text = f"{status.name.rpartition('/')[2]}: {status.message}"[:300] * (status.level != status.OK)
                self._troubles[status.name] = time.monotonic(), text

    def forces(self) -> dict[str, tuple[Array, Colour]]:
        """Lines to draw, by name."""
        return balance_lines(self._balance) | string_lines(self._strings)

    def request(self, move: str) -> None:
        self._moves.publish(Move(header=to_header(self.now()), name=move))

    def pose(self) -> Take | None:
        """None until there is a good one."""
        if not self._poses:
            return None
        message = next((pose for pose in self._poses if pose.header.stamp == self.balls.header.stamp), self._poses[-1])
        try:
            return self._codec.decode(message)
        except BadMessageError as error:
            self.warn_once(f"dropped a message on pose: {error}")
            return None

    def trail(self, ball: int) -> Array:
        """Where a ball has just been: (points, 3)."""
        places = [states.balls[ball].pose.position for states in self._history if ball < len(states.balls)]
        return np.array([(place.x, place.y, place.z) for place in places]).reshape(-1, 3)

    def arc(self, ball: int) -> Array:
        """Where it will fly next: (points, 3)."""
        now = (nanoseconds(self.balls.header.stamp) - self._plan_origin) / 1e9
        return coming_arc(self._plan[ball][1] if ball < len(self._plan) else [], now)

    def _remember(self, balls: BallStates) -> None:
        for state in balls.balls:
            to_array(state.pose.position)
        self.balls, now = balls, nanoseconds(balls.header.stamp)
        self._history.append(balls)
        while not 0 <= now - nanoseconds(self._history[0].header.stamp) <= TRAIL_NANOSECONDS:
            self._history.popleft()

    def _take_plan(self, message: ContactPlan) -> None:
        self._plan, self._plan_origin = decode_plan(message), nanoseconds(message.header.stamp)

    def _take_path(self, path: Path) -> None:
        self.path = np.array([to_array(pose.pose.position) for pose in path.poses]).reshape(-1, 3)
