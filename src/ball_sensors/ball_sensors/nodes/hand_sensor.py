"""The base of the nodes that publish `tracked_hands`."""

from ball_msgs.msg import TrackedHands

from ball_motion.hands import Hand
from ball_ros import qos
from ball_ros.hand_messages import encode_hands
from ball_ros.node import BallNode

SILENCE = 2 * 10**9


class HandSensor(BallNode):
    """`trouble` is what /diagnostics says while nothing comes."""

    trouble = "nothing is coming"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.hands_publisher = self.create_publisher(TrackedHands, "tracked_hands", qos.STREAM)
        self._sent, self._in_view = 0, 0
        self.create_timer(1.0, self._report)

    def send(self, hands: list[Hand], stamp: int) -> None:
        self._sent, self._in_view = self.now(), len(hands)
        self.hands_publisher.publish(encode_hands(hands, max(stamp, 0), self.frame("tracker")))

    def _report(self) -> None:
        healthy = self.now() - self._sent < SILENCE
        self.report("tracking" if healthy else self.trouble, healthy=healthy, hands=self._in_view * healthy)
