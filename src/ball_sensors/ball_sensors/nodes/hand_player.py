"""Hands played at their own pace: a recording, and the generated juggler."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ball_motion.hands import Hand
from ball_sensors.juggler import juggling_hands
from ball_sensors.leap import read_hands
from ball_sensors.nodes.demo_switch import DemoSwitch
from ball_sensors.nodes.hand_sensor import SILENCE, HandSensor
from ball_sensors.nodes.player import SETTLE

TICK_SECONDS = 1 / 120
CLOCK_JUMP = 4 * SETTLE
"""Nanoseconds. If the next frame is due further from now, playing has not begun or the clock has jumped."""
LOOP_GAP_SECONDS = 0.02
"""From a looped recording's last frame to its first."""


class HandPlayer(HandSensor):
    def play(self, frames: Iterator[tuple[float, list[Hand]]]) -> None:
        """Send each frame at its second, counted from when someone listens."""
        self._start(frames)
        self.create_timer(TICK_SECONDS, self._tick)

    def _start(self, frames: Iterator[tuple[float, list[Hand]]]) -> None:
        self._frames = frames
        self._next = next(frames, None)
        self._began = 0

    def _stamp(self, seconds: float) -> int:
        return self._began + round(1e9 * seconds)

    def _tick(self) -> None:
        now = self.now()
        if not self._next or not self.hands_publisher.get_subscription_count():
            return
        seconds, _ = self._next
        if abs(self._stamp(seconds) - now) > CLOCK_JUMP:
            self._began = now + SETTLE - round(1e9 * seconds)
        while self._next:
            seconds, hands = self._next
            if self._stamp(seconds) > now:
                return
            self.send(hands, self._stamp(seconds))
            self._next = next(self._frames, None)
            if not self._next:
                self.trouble = "the recording has ended"
                self.get_logger().info(self.trouble)


class HandRecording(HandPlayer):
    def __init__(self) -> None:
        super().__init__("hand_recording")
        frames = read_hands(Path(self.parameter("sensor", "", "A Leap recording, or a CSV of hands")))
        rounds = count() if self.parameter("loop", False, "Start again at the end") else [0]
        round_seconds = frames[-1][0] + LOOP_GAP_SECONDS
        self.play((number * round_seconds + time, hands) for number in rounds for time, hands in frames)


class DemoHands(HandPlayer):
    """It falls quiet while a person gives commands, or anyone else publishes hands."""

    def __init__(self) -> None:
        super().__init__("demo_hands")
        self._seed = self.parameter("seed", 0, "Seeds the noise", within=(0, 2**63 - 1))
        self._switch = DemoSwitch(self, feeds="tracked_hands")
        self._was_quiet = False
        self._quiet_at = 0
        self.play(juggling_hands(self._seed))

    def _tick(self) -> None:
        if self._switch.is_quiet(is_displaced=self.others_publish("tracked_hands")):
            self._was_quiet = True
            self._quiet_at = self.now()
            return
        if self._was_quiet:
            self._was_quiet = False
            self._start(juggling_hands(self._seed))  # The hands set out from rest again.
        super()._tick()

    def _report(self) -> None:
        if self.now() - self._quiet_at < SILENCE:
            self.report("quiet", hands=0)
        else:
            super()._report()
