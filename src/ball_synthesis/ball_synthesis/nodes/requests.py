"""Gestures, buttons, commands and moves, as one kind of request."""

from collections.abc import Callable
from pathlib import Path

from ball_msgs.msg import Gesture, Move, MoveRequest
from sensor_msgs.msg import Joy
from std_msgs.msg import Header, String

from ball_ros.convert import to_header
from ball_ros.move_messages import checked_power
from ball_ros.node import BallNode
from ball_synthesis.bindings import Bindings


def declare_bindings(node: BallNode) -> Bindings:
    path = node.parameter("bindings", "", "A YAML file that binds gestures and buttons to moves")
    return Bindings(Path(path) if path else None)


class RequestTopics:
    """It listens to `gesture`, `joy`, `command` and `move` under a `prefix`, and hands each request to `take`."""

    def __init__(
        self, node: BallNode, bindings: Bindings, take: Callable[[MoveRequest], None], prefix: str = ""
    ) -> None:
        self._node = node
        self._bindings = bindings
        self._take = take
        self._pressed: set[int] = set()
        node.listen(Move, f"{prefix}move", lambda move: self._ask(move.header, [move.name], move.power))
        node.listen(String, f"{prefix}command", lambda command: self._ask(to_header(node.now()), [command.data]))
        node.listen(Gesture, f"{prefix}gesture", self._take_gesture)
        node.listen(Joy, f"{prefix}joy", self._take_buttons)

    def _ask(self, header: Header, names: list[str], power: float = 1.0, source: str = "") -> None:
        self._take(MoveRequest(header=header, names=names, power=checked_power(power), source=source))

    def _take_gesture(self, gesture: Gesture) -> None:
        source = f"the gesture {gesture.label[:60]!r}"
        if names := list(self._bindings.moves("gestures", gesture.label)):
            self._ask(gesture.header, names, gesture.power, source)
        elif not any(self._bindings.moves("pushes", gesture.label)):
            self._node.warn_once(f"{source} is bound to no move of this scene")

    def _take_buttons(self, joy: Joy) -> None:
        down = {number for number, value in enumerate(joy.buttons) if value}
        fresh = sorted(down - self._pressed)
        self._pressed = down
        for number in fresh:
            if names := list(self._bindings.moves("buttons", str(number))):
                self._ask(joy.header, names, source=f"the button {number}")
