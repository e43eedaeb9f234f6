"""A replay's last few gestures. A seek skips those on `gesture`, and to send them again would ask for their moves."""

from bisect import bisect_right
from collections.abc import Mapping

from ball_msgs.msg import Gesture, RecentGestures
from rclpy.serialization import deserialize_message

from ball_bringup.bags.reading import Bag
from ball_ros import qos
from ball_ros.convert import to_header
from ball_ros.node import BallNode

GESTURE_TYPE = "ball_msgs/msg/Gesture"
GESTURES_KEPT = 3


class GestureHistory:
    """`names` maps each of the bag's topics that is played to its name in the replay."""

    def __init__(self, node: BallNode, bag: Bag, names: Mapping[str, str]) -> None:
        self._names = names
        topics = [topic for topic in names if bag.topics[topic].msgtype == GESTURE_TYPE]
        self._recorded = list(bag.raw(topics)) if topics else []
        self._publisher = node.create_publisher(RecentGestures, "recent_gestures", qos.LATCHED)
        self._count: int | None = None

    def tell(self, position: int) -> None:
        """Publish those up to a time on the bag's clock, in nanoseconds, if they have changed."""
        count = bisect_right(self._recorded, position, key=lambda recorded: recorded[1])
        if count == self._count:
            return
        self._count = count
        recent = self._recorded[max(count - GESTURES_KEPT, 0) : count]
        message = RecentGestures(
            header=to_header(position),
            gestures=[deserialize_message(bytes(data), Gesture) for _, _, data in recent],
            topics=[self._names[topic] for topic, _, _ in recent],
        )
        self._publisher.publish(message)
