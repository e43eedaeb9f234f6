"""Sensors that play a signal at its own pace: a recording, and the generated performer."""

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from ball_msgs.msg import AnimatorState, Move
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import Path as PathMessage
from sensor_msgs.msg import Joy
from std_msgs.msg import String

from ball_analysis.gestures.stroke import Stroke
from ball_ros import qos
from ball_sensors.nodes.motion_sensor import MotionSensor
from ball_sensors.performer import performances
from ball_sensors.phone_files import read_recording
from ball_sensors.samples import Sample

SETTLE = 500_000_000
"""Nanoseconds for a listener that we have found to find us too."""


class Player(MotionSensor):
    def play(self, strokes: Iterator[Stroke]) -> None:
        self._strokes, self._stroke = strokes, next(strokes, None)
        self._began = self._place = self._last_tick = 0
        self.create_timer(0.02, self._tick)

    def is_quiet(self) -> bool:
        return False

    def _tick(self) -> None:
        now = self.now()
        jumped, self._last_tick = not 0 <= now - self._last_tick < 10**9, now
        if self.is_quiet() or (not self._began and not self.imu_publisher.get_subscription_count()):
            self._began = self._place = 0
            return
        if self._stroke and (jumped or not self._began):
            self._began = now + SETTLE * (not self._began) - round(1e9 * self._stroke.times[self._place])
        while (stroke := self._stroke) and (stamp := self._began + round(1e9 * stroke.times[self._place])) <= now:
            rate = None if stroke.rates is None else stroke.rates[self._place]
            self.send(Sample(0.0, stroke.accelerations[self._place], rate), stamp)
            self._place += 1
            if self._place == len(stroke.times):
                self._stroke, self._place = next(self._strokes, None), 0
                self._began = stamp + round(1e9 * (stroke.times[1] - stroke.times[0]))
                if not self._stroke:
                    self.get_logger().info("the recording has ended")


class Recording(Player):
    def __init__(self) -> None:
        super().__init__("imu_recording")
        stroke = read_recording(Path(self.parameter("sensor", "", "A phone app's CSV, or its folder")))
        self.play(repeat(stroke) if self.parameter("loop", False, "Start again at the end") else iter([stroke]))


class Demo(Player):
    """It falls quiet while a person gives commands."""

    def __init__(self) -> None:
        super().__init__("demo")
        seed = self.parameter("seed", 0, "Seeds the gestures and their style", within=(0, 2**63 - 1))
        self._quiet = 1e9 * self.parameter("quiet", 15.0, "Seconds of quiet after a command", within=(0.0, 1e6))
        is_stamped = self.parameter("twist_stamped", False, "Take cmd_vel as TwistStamped, instead of Twist")
        self._on_path = False
        self._commanded: int | None = None
        for kind, topic in (
            (Move, "move"),
            (String, "command"),
            (Joy, "joy"),
            (TwistStamped if is_stamped else Twist, "cmd_vel"),
            (PoseStamped, "goal_pose"),
        ):
            self.listen(kind, topic, self._give_way, advice=None)
        self.listen(PathMessage, "path", self._give_way, large=True, advice=None)
        self.listen(AnimatorState, "animator_state", self._follow, qos.LATCHED)
        self.play(stroke for _, stroke in performances(seed))

    def _give_way(self, message: object) -> None:
        if not isinstance(message, Joy) or any(message.buttons) or any(abs(axis) > 0.1 for axis in message.axes[:2]):
            self._commanded = self.now()

    def _follow(self, state: AnimatorState) -> None:
        self._on_path = state.move == "path"

    def is_quiet(self) -> bool:
        commanded = self._commanded is not None and 0 <= self.now() - self._commanded < self._quiet
        return commanded or self._on_path or self.others_publish("imu/data_raw")
