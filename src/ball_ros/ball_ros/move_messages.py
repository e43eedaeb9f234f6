"""What the nodes that play moves share."""

from collections import deque
from math import isfinite

from ball_msgs.msg import Move, MoveRequest
from std_msgs.msg import Header

from ball_ros import qos
from ball_ros.convert import nanoseconds
from ball_ros.errors import BadMessageError
from ball_ros.node import BallNode

RESULT_SECONDS = 60
"""How long a client of `perform` may take to ask for a result."""
MOST_ECHOES = 64


def checked_power(power: float) -> float:
    if not isfinite(power) or power < 0:
        raise BadMessageError("its power must be a number, 0 or more")
    return power or 1.0


class GoalEchoes:
    """A goal of `perform` also goes out on `move`, so that a bag holds it and a demo gives way to it.

    It then comes back as a request, which must not be played again.
    """

    def __init__(self, node: BallNode, topic: str = "move") -> None:
        self._moves = node.create_publisher(Move, topic, qos.STREAM)
        self._awaited: deque[tuple[int, str]] = deque(maxlen=MOST_ECHOES)

    def announce(self, header: Header, name: str, power: float) -> None:
        self._awaited.append((nanoseconds(header.stamp), name))
        self._moves.publish(Move(header=header, name=name, power=power))

    def is_new(self, request: MoveRequest) -> bool:
        """Return False, once, for the echo of each goal."""
        if not request.names:
            raise BadMessageError("it names no move")
        echo = (nanoseconds(request.header.stamp), request.names[0])
        if echo not in self._awaited:
            return True
        self._awaited.remove(echo)
        return False
