"""Bodies played at their own pace, such as those of a take."""

from collections.abc import Iterator

from ball_motion.tracked_body import TrackedBody
from ball_ros.node import RECORDER
from ball_sensors.nodes.body_sensor import BodySensor
from ball_sensors.nodes.pacing import TICK_SECONDS, Pacer


class BodyPlayer(BodySensor):
    """A subclass calls `play` once."""

    def play(self, frames: Iterator[tuple[float, TrackedBody]]) -> None:
        """Send each body at its second, counted from when someone listens."""
        self._pacer = Pacer(frames)
        self._is_heard = False
        self.create_timer(TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        self._is_heard = self._is_heard or self._has_listener()
        if self._pacer.has_ended or not self._is_heard:
            return
        for body, stamp in self._pacer.due(self.now()):
            self.send(body, stamp)
        if self._pacer.has_ended:
            self.trouble = "the take has ended; loop:=true plays it again and again"
            self.get_logger().info(self.trouble)

    def _has_listener(self) -> bool:
        """The recorder does not count, or a short take could be over before the animator has started."""
        listeners = self.get_subscriptions_info_by_topic(self.body_publisher.topic_name)
        return any(listener.node_name != f"_{RECORDER}" for listener in listeners)
