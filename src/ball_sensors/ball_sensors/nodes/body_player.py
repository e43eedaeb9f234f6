"""Bodies played at their own pace, such as those of a take."""

from collections.abc import Iterator

from ball_motion.tracked_body import TrackedBody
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
        self._is_heard = self._is_heard or self.has_listener()
        if self._pacer.has_ended or not self._is_heard:
            return
        for body, stamp in self._pacer.due(self.now()):
            self.send(body, stamp)
        if self._pacer.has_ended:
            self.trouble = "the take has ended; loop:=true plays it again and again"
            self.get_logger().info(self.trouble)
