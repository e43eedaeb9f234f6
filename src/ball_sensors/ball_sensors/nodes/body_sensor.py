"""The base of the nodes that publish `tracked_body`."""

from ball_msgs.msg import TrackedBody as TrackedBodyMessage

from ball_motion.tracked_body import TrackedBody
from ball_ros import qos
from ball_ros.body_messages import encode_body
from ball_ros.node import RECORDER, BallNode
from ball_sensors.nodes.hand_sensor import SILENCE


class BodySensor(BallNode):
    """A body tracker subclasses this, and calls `send` for each frame.

    `trouble` is what /diagnostics says while nothing comes.
    """

    trouble = "nothing is coming"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.body_publisher = self.create_publisher(TrackedBodyMessage, "tracked_body", qos.STREAM)
        self._sent_at = 0
        self._point_count = 0
        self.create_timer(1.0, self._report)

    def send(self, body: TrackedBody, stamp: int) -> None:
        """Publish the body as it was at `stamp`, in nanoseconds on the node's clock."""
        message = encode_body(body, max(stamp, 0), self.frame("tracker"))
        self.body_publisher.publish(message)
        self._sent_at = self.now()
        self._point_count = len(message.names)

    def has_listener(self) -> bool:
        """The recorder does not count, or a short take could be over before the animator has started."""
        listeners = self.get_subscriptions_info_by_topic(self.body_publisher.topic_name)
        return any(listener.node_name != f"_{RECORDER}" for listener in listeners)

    def _report(self) -> None:
        if self.now() - self._sent_at < SILENCE:
            self.report("tracking" if self._point_count else "nobody is in view", points=self._point_count)
        else:
            self.report(self.trouble, healthy=False, points=0)
