"""Bodies played at their own pace, such as those of a take."""

from collections.abc import Iterator
from itertools import count

from ball_motion.errors import UnknownNameError
from ball_motion.reading import read_take
from ball_motion.sensed_takes import facing_camera, sensed
from ball_motion.tracked_body import TrackedBody
from ball_ros.node import RECORDER
from ball_sensors.declarations import SENSOR_KIND, SENSOR_NOISE, SENSOR_RATE
from ball_sensors.nodes.body_sensor import BodySensor
from ball_sensors.nodes.pacing import TICK_SECONDS, Pacer

LOOP_GAP_SECONDS = 1.5
"""Nobody is in view for this long between two rounds of a take, so that the avatar comes to rest and does not jump."""


class BodyPlayer(BodySensor):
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


class TakePlayer(BodyPlayer):
    def __init__(self) -> None:
        super().__init__("take_player")
        take = read_take(self.parameter("sensor", "", "The take"))
        kind = self.parameter(SENSOR_KIND.name, str(SENSOR_KIND.default), SENSOR_KIND.description)
        rate = self.parameter(
            SENSOR_RATE.name, float(SENSOR_RATE.default), SENSOR_RATE.description, within=SENSOR_RATE.within
        )
        noise = self.parameter(SENSOR_NOISE.name, 0.0, SENSOR_NOISE.description, within=SENSOR_NOISE.within)
        seed = self.parameter("seed", 0, "Seeds the noise", within=(0, 2**63 - 1))
        rounds = count() if self.parameter("loop", False, "Start again at the end") else [0]
        if kind not in SENSOR_KIND.choices:
            raise UnknownNameError(SENSOR_KIND.name, kind, SENSOR_KIND.choices)

        if kind == "camera":
            frames = sensed(facing_camera(take), kind="camera", rate=rate, noise=noise, seed=seed)
        else:
            frames = sensed(take, kind="suit", rate=rate, noise=noise, seed=seed)
        frames.append((len(frames) / rate, TrackedBody.nobody()))
        round_seconds = frames[-1][0] + LOOP_GAP_SECONDS
        self.play((number * round_seconds + seconds, body) for number in rounds for seconds, body in frames)
