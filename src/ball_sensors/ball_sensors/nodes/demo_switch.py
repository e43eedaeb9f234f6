"""What all demo sensors share: a switch, a state for viewers to show, and giving way to a person."""

from action_msgs.msg import GoalStatusArray
from ball_msgs.msg import Move, Push, Touches, TrackedBody, TrackedHands
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import Path
from sensor_msgs.msg import Joy
from std_msgs.msg import String

from ball_ros import qos
from ball_ros.demo import DISABLE, DRIVING, ENABLE, GIVE_WAY, OFF, STATE_TOPIC, WAITING
from ball_ros.node import BallNode

STICK_DEAD_ZONE = 0.1
"""A gamepad's stick that is nearer its middle gives no command."""


class DemoSwitch:
    """A demo asks `is_quiet` at each tick, and sends nothing while it is.

    Every input of a scene quiets it, except the topic that it `feeds` itself.
    """

    def __init__(self, node: BallNode, *, feeds: str) -> None:
        self._node = node
        self._quiet = 1e9 * node.parameter("quiet", 15.0, "Seconds of quiet after an input", within=(0.0, 1e6))
        is_stamped = node.parameter("twist_stamped", False, "Take cmd_vel as TwistStamped, instead of Twist")
        self._is_on = True
        self._last_input: int | None = None
        self._goals: set[bytes] = set()
        self._state = ""
        self._states = node.create_publisher(String, STATE_TOPIC, qos.LATCHED)

        node.serve_trigger(ENABLE, self._enable)
        node.serve_trigger(DISABLE, self._disable)
        node.serve_trigger(GIVE_WAY, self.give_way)
        for kind, topic, hear in (
            (Move, "move", self._hear),
            (String, "command", self._hear),
            (Push, "push", self._hear),
            (TwistStamped if is_stamped else Twist, "cmd_vel", self._hear),
            (PoseStamped, "goal_pose", self._hear),
            (Joy, "joy", self._hear_gamepad),
            (Touches, "touches", self._hear_touches),
            (TrackedHands, "tracked_hands", self._hear_hands),
            (TrackedBody, "tracked_body", self._hear_body),
            (GoalStatusArray, "perform/_action/status", self._hear_goals),
        ):
            if topic != feeds:
                node.listen(kind, topic, hear, advice=None)
        node.listen(Path, "path", self._hear, large=True, advice=None)

    def give_way(self) -> str:
        """Be quiet for a while, as after any input."""
        self._last_input = self._node.now()
        return f"the demo is quiet for {self._quiet / 1e9:g} s"

    def is_quiet(self, *, is_displaced: bool = False) -> bool:
        """It also tells the viewers. `is_displaced` is the demo's own reason to wait, such as a real sensor."""
        has_input = self._last_input is not None and 0 <= self._node.now() - self._last_input < self._quiet
        if not self._is_on:
            state = OFF
        elif has_input or is_displaced:
            state = WAITING
        else:
            state = DRIVING
        if state != self._state:
            self._state = state
            self._states.publish(String(data=state))
        return state != DRIVING

    def _enable(self) -> str:
        self._is_on = True
        self._last_input = None
        return "the demo is on"

    def _disable(self) -> str:
        self._is_on = False
        return "the demo is off"

    def _hear(self, _: object) -> None:
        self.give_way()

    def _hear_gamepad(self, joy: Joy) -> None:
        if any(joy.buttons) or any(abs(axis) > STICK_DEAD_ZONE for axis in joy.axes[:2]):
            self.give_way()

    def _hear_touches(self, message: Touches) -> None:
        if message.touches:
            self.give_way()

    def _hear_hands(self, message: TrackedHands) -> None:
        if message.hands:
            self.give_way()

    def _hear_body(self, message: TrackedBody) -> None:
        if message.names:
            self.give_way()

    def _hear_goals(self, message: GoalStatusArray) -> None:
        """A goal goes to the animator alone, but its status is published."""
        goals = {bytes(status.goal_info.goal_id.uuid) for status in message.status_list}
        if goals - self._goals:
            self.give_way()
        self._goals = goals
