"""Hands played at their own pace: a recording, and the generated juggler."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ball_motion.hands import Hand
from ball_sensors.juggler import juggling_hands
from ball_sensors.leap import read_hands
from ball_sensors.nodes.hand_sensor import HandSensor
from ball_sensors.nodes.player import SETTLE


class HandPlayer(HandSensor):
    def play(self, frames: Iterator[tuple[float, list[Hand]]]) -> None:
        self._frames, self._next, self._began = frames, next(frames, None), 0
        self.create_timer(1 / 120, self._tick)

    def _tick(self) -> None:
        now = self.now()
        if not self._next or not self.hands_publisher.get_subscription_count():
            return
        if abs(self._began + round(1e9 * self._next[0]) - now) > 4 * SETTLE:  # At first, and when the clock jumps.
            self._began = now + SETTLE - round(1e9 * self._next[0])
        while self._next and (stamp := self._began + round(1e9 * self._next[0])) <= now:
            self.send(self._next[1], stamp)
            self._next = next(self._frames, None)
            if not self._next:
                self.trouble = "the recording has ended"
                self.get_logger().info(self.trouble)


class HandRecording(HandPlayer):
    def __init__(self) -> None:
        super().__init__("hand_recording")
        frames = read_hands(Path(self.parameter("sensor", "", "A Leap recording, or a CSV of hands")))
        rounds = count() if self.parameter("loop", False, "Start again at the end") else [0]
        self.play((turn * (frames[-1][0] + 0.02) + time, hands) for turn in rounds for time, hands in frames)


class DemoHands(HandPlayer):
    """It falls quiet while anyone else publishes hands."""

    def __init__(self) -> None:
        super().__init__("demo_hands")
        self.play(juggling_hands(self.parameter("seed", 0, "Seeds the noise", within=(0, 2**63 - 1))))

    def send(self, hands: list[Hand], stamp: int) -> None:
        if not self.others_publish("tracked_hands"):
            super().send(hands, stamp)
