"""The newest message of a fast stream, for a node that looks less often than it is sent."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from rclpy.serialization import deserialize_message

from ball_motion.errors import BallError
from ball_ros import qos
from ball_ros.node import BallNode

Value = TypeVar("Value")


class Newest(Generic[Value]):
    """It subscribes at the first look, and keeps a message as bytes until the next, so what nobody sees costs little.

    `decode` drops a message by raising BallError.
    """

    def __init__(self, node: BallNode, kind: type, topic: str, decode: Callable[[Any], Value]) -> None:
        self._node = node
        self._kind = kind
        self._topic = topic
        self._decode = decode
        self._unread: bytes | None = None
        self._value: Value | None = None
        self._is_subscribed = False

    def take(self) -> Value | None:
        """Return what has come since the last look, if anything good has."""
        if not self._is_subscribed:
            self._is_subscribed = True
            self._node.create_subscription(self._kind, self._topic, self._keep, qos.NEWEST, raw=True)
        if self._unread is None:
            return None
        message = deserialize_message(self._unread, self._kind)
        self._unread = None
        try:
            self._value = self._decode(message)
        except BallError as error:
            self._node.warn_once(f"dropped a message on {self._topic}: {error}")
            return None
        return self._value

    def value(self) -> Value | None:
        """Return the last good one, however old."""
        self.take()
        return self._value

    def _keep(self, message: bytes) -> None:
        self._unread = message
