"""The base of the nodes that publish `tracked_hands`."""

from ball_msgs.msg import TrackedHands

from ball_motion.hands import Hand
from ball_ros import qos
from ball_ros.hand_messages import encode_hands
from ball_ros.node import BallNode

SILENCE = 2 * 10**9
"""Nanoseconds without a frame, after which the sensor is reported as in trouble."""


class HandSensor(BallNode):
    """A hand tracker subclasses this, and calls `send` for each frame.

    `trouble` is what /diagnostics says while nothing comes.
    """

    trouble = "nothing is coming"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.hands_publisher = self.create_publisher(TrackedHands, "tracked_hands", qos.STREAM)
        self._sent_at = 0
        self._in_view = 0
        self.create_timer(1.0, self._report)

    def send(self, hands: list[Hand], stamp: int) -> None:
        """Publish the hands that were in view at `stamp`, in nanoseconds on the node's clock."""
        self._sent_at = self.now()
        self._in_view = len(hands)
        self.hands_publisher.publish(encode_hands(hands, max(stamp, 0), self.frame("tracker")))

    def _report(self) -> None:
        if self.now() - self._sent_at < SILENCE:
            self.report("tracking", hands=self._in_view)
        else:
            self.report(self.trouble, healthy=False, hands=0)
