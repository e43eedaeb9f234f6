"""Every way of asking for a move, as one kind of request."""

from collections.abc import Callable
from contextlib import suppress
from math import isfinite
from pathlib import Path

from ball_msgs.msg import Gesture, Move
from sensor_msgs.msg import Joy
from std_msgs.msg import String

from ball_motion.errors import UnknownNameError
from ball_ros.convert import nanoseconds
from ball_ros.errors import BadMessageError
from ball_ros.node import BallNode
from ball_synthesis.bindings import Bindings
from ball_synthesis.skills.clips.sequencer import Request

FOREIGN_CLOCK = 2 * 10**9
"""A stamp this many nanoseconds from now is from another clock, and is read as now."""


def bindings_of(node: BallNode) -> Bindings:
    if not node.has_parameter("bindings"):
        node.parameter("bindings", "", "A YAML file that binds gestures and buttons to moves")
    return Bindings(Path(path) if (path := node.get_parameter("bindings").value) else None)


def listen_for_requests(node: BallNode, resolve: Callable[[str], str], take: Callable[[Request, int], None]) -> None:
    """`resolve` gives a move's known spelling. `take` gets each request, and the nanosecond when it takes effect."""
    delay = round(
        1e9 * node.parameter("delay", 0.05, "Seconds from a request's stamp to its effect", within=(0.0, 2.0))
    )
    bindings, pressed = bindings_of(node), set[int]()

    def ask(name: str, power: float, stamp: int) -> None:
        if not isfinite(power) or power < 0:
            raise BadMessageError("its power must be a number, 0 or more")
        now = node.now()
        take(
            Request(resolve(name[:100]), power or 1.0),
            (stamp if stamp and abs(stamp - now) < FOREIGN_CLOCK else now) + delay,
        )

    def ask_bound(kind: str, name: str, power: float, stamp: int) -> None:
        for move in bindings.moves(kind, name):
            with suppress(UnknownNameError):
                return ask(move, power, stamp)
        if kind == "gestures" and not any(bindings.moves("pushes", name)):
            node.warn_once(f"the gesture {name[:60]!r} is bound to no move of this scene")

    def press(joy: Joy) -> None:
        down = {number for number, value in enumerate(joy.buttons) if value}
        fresh = sorted(down - pressed)
        pressed.clear()
        pressed.update(down)
        for number in fresh:
            ask_bound("buttons", str(number), 1.0, nanoseconds(joy.header.stamp))

    node.listen(Move, "move", lambda move: ask(move.name, move.power, nanoseconds(move.header.stamp)))
    node.listen(String, "command", lambda command: ask(command.data, 1.0, 0))
    node.listen(Gesture, "gesture", lambda g: ask_bound("gestures", g.label, g.power, nanoseconds(g.header.stamp)))
    node.listen(Joy, "joy", press)
