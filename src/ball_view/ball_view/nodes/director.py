"""Directs the avatar or a robot for a viewer as any script would: by the action `perform`, and by services."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ball_msgs.action import Perform
from ball_msgs.msg import Outcome
from rclpy.action import ActionClient
from std_srvs.srv import Trigger

from ball_ros.node import BallNode

CONTROLS = ("pause", "resume", "reset", "clear")
"""The animator's services. A simulator has some of them."""
ROBOT_CONTROLS = ("enable", "disable")
"""The services, under `robot/`, of a controller that plays with no animator."""
NOTICE_SECONDS = 8.0
"""How long a refusal stays in view: long enough to read a sentence twice."""
MOST_NOTICES = 3
LONGEST_NOTICE = 240
"""Characters. The refusal of an unknown name lists every move, and the viewer shows those already."""
LOOK_SECONDS = 0.5
"""How often the graph is asked whether an animator is there."""


class Director:
    """Any thread may ask for a move or a control. The node's own thread then sends it, by `send_waiting`."""

    def __init__(self, node: BallNode) -> None:
        self.has_animator = False
        """Whether anything takes requests. In a replay nothing does."""
        self.controls: dict[str, Sequence[str]] = {}
        """Those that are worth offering, by the title of their group."""
        self._node = node
        self._directs_robot = False
        self._actions: dict[str, ActionClient] = {}
        self._services = {name: node.create_client(Trigger, name) for name in CONTROLS}
        self._waiting: deque[Callable[[], None]] = deque()
        self._notices: deque[tuple[float, str]] = deque(maxlen=MOST_NOTICES)
        self.add_player("")
        node.wall_timer(LOOK_SECONDS, self._look_for_animator)

    def add_player(self, prefix: str) -> None:
        """Its topics begin with `prefix`."""
        self._actions[prefix] = ActionClient(self._node, Perform, f"{prefix}perform")
        self._node.listen(Outcome, f"{prefix}outcome", partial(self._note_outcome, prefix))

    def direct_robot(self) -> None:
        """From now on a robot's controller stands for the animator."""
        self._directs_robot = True
        for name in ROBOT_CONTROLS:
            self._services[name] = self._node.create_client(Trigger, f"robot/{name}")
        self._look_for_animator()

    def perform(self, move: str, prefix: str = "") -> None:
        """Ask it of the player whose topics begin with `prefix`."""
        self._waiting.append(partial(self._send_goal, move, prefix))

    def control(self, name: str) -> None:
        """Call one of the `controls`."""
        self._waiting.append(partial(self._call, name))

    def send_waiting(self) -> None:
        while self._waiting:
            self._waiting.popleft()()

    def refusals(self) -> list[str]:
        """What has lately been refused, whoever asked for it, and why."""
        oldest = time.monotonic() - NOTICE_SECONDS
        return [text for heard, text in list(self._notices) if heard > oldest]

    def _look_for_animator(self) -> None:
        self.has_animator = self._actions[""].server_is_ready()
        if not self._directs_robot:
            self.controls = {"scene": CONTROLS} if self.has_animator else {}
            return
        served = {"scene": self._served(CONTROLS), "robot": self._served(ROBOT_CONTROLS)}
        self.controls = {title: names for title, names in served.items() if names}

    def _served(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if self._services[name].service_is_ready()]

    def _note_absence(self, name: str) -> None:
        cause = "the node that takes it is not running" if self._directs_robot else "no animator is running"
        self.note(f"{name} was not asked for: {cause}")

    def _send_goal(self, move: str, prefix: str) -> None:
        if self._actions[prefix].server_is_ready():
            self._actions[prefix].send_goal_async(Perform.Goal(name=move))  # How it ends comes on `outcome`.
        else:
            self._note_absence(move)

    def _call(self, name: str) -> None:
        if self._services[name].service_is_ready():
            answer = self._services[name].call_async(Trigger.Request())
            answer.add_done_callback(partial(self._note_answer, name))
        else:
            self._note_absence(name)

    def _note_answer(self, name: str, answer: Any) -> None:
        if not answer.result().success:
            self.note(f"{name} was refused: {answer.result().message}")

    def _note_outcome(self, prefix: str, outcome: Outcome) -> None:
        if outcome.status == Outcome.REFUSED:
            self.note(f"{prefix}{outcome.name} was refused: {outcome.reason}")

    def note(self, text: str) -> None:
        """Show it among the refusals."""
        if len(text) > LONGEST_NOTICE:
            text = text[:LONGEST_NOTICE] + " ..."
        self._notices.append((time.monotonic(), text))
