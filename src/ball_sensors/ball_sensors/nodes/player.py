"""Sensors that play a signal at its own pace: a recording, and the generated performer."""

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from ball_msgs.msg import AnimatorState

from ball_analysis.gestures.stroke import Stroke
from ball_ros import qos
from ball_sensors.nodes.demo_switch import DemoSwitch
from ball_sensors.nodes.motion_sensor import MotionSensor
from ball_sensors.performer import performances
from ball_sensors.phone_files import read_recording
from ball_sensors.samples import Sample

SETTLE = 500_000_000
"""Nanoseconds for a listener that we have found to find us too."""
CLOCK_JUMP = 10**9
"""Nanoseconds between two ticks, from which on the signal does not catch up."""
TICK_SECONDS = 0.02


class Player(MotionSensor):
    starts_again_after_jump = False
    """Whether a jump of the clock takes the stroke back to its start."""

    def play(self, strokes: Iterator[Stroke]) -> None:
        """Send the strokes one after another, from when someone listens."""
        self._strokes = strokes
        self._stroke = next(strokes, None)
        self._index = 0  # Of the stroke's next sample.
        self._began = 0  # The stamp of the stroke's time 0. It is 0 while nothing plays.
        self._last_tick = 0
        self.create_timer(TICK_SECONDS, self._tick)

    def is_quiet(self) -> bool:
        """Whether to send nothing for now. The stroke then starts again afterwards."""
        return False

    def _tick(self) -> None:
        now = self.now()
        has_jumped = not 0 <= now - self._last_tick < CLOCK_JUMP
        self._last_tick = now
        if self.is_quiet() or (not self._began and not self.imu_publisher.get_subscription_count()):
            self._began = 0
            self._index = 0
            return
        if not self._stroke:
            return
        if has_jumped and self.starts_again_after_jump:
            self._index = 0
        played = round(1e9 * self._stroke.times[self._index])
        if not self._began:
            self._began = now + SETTLE - played
        elif has_jumped:
            self._began = now - played
        self._send_until(now)

    def _send_until(self, now: int) -> None:
        while stroke := self._stroke:
            stamp = self._began + round(1e9 * stroke.times[self._index])
            if stamp > now:
                return
            rate = None if stroke.rates is None else stroke.rates[self._index]
            self.send(Sample(0.0, stroke.accelerations[self._index], rate), stamp)
            self._index += 1
            if self._index == len(stroke.times):
                self._stroke = next(self._strokes, None)
                self._index = 0
                self._began = stamp + round(1e9 * (stroke.times[1] - stroke.times[0]))
        self.get_logger().info("the recording has ended")


class Recording(Player):
    def __init__(self) -> None:
        super().__init__("imu_recording")
        stroke = read_recording(Path(self.parameter("sensor", "", "A phone app's CSV, or its folder")))
        self.play(repeat(stroke) if self.parameter("loop", False, "Start again at the end") else iter([stroke]))


class Demo(Player):
    """It falls quiet while a person gives commands."""

    starts_again_after_jump = True  # The second half of a gesture can look like another one.

    def __init__(self) -> None:
        super().__init__("demo")
        seed = self.parameter("seed", 0, "Seeds the gestures and their style", within=(0, 2**63 - 1))
        self._switch = DemoSwitch(self, feeds="imu/data_raw")
        self._on_path = False
        self.listen(AnimatorState, "animator_state", self._follow, qos.LATCHED)
        self.play(stroke for _, stroke in performances(seed))

    def _follow(self, state: AnimatorState) -> None:
        self._on_path = state.move == "path"

    def is_quiet(self) -> bool:
        return self._switch.is_quiet(is_displaced=self._on_path or self.others_publish("imu/data_raw"))
