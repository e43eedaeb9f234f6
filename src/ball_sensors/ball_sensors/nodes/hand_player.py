"""Hands played at their own pace: a recording, and the generated juggler."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ball_motion.hands import Hand
from ball_sensors.juggler import juggling_hands
from ball_sensors.leap import read_hands
from ball_sensors.nodes.demo_switch import DemoSwitch
from ball_sensors.nodes.hand_sensor import SILENCE, HandSensor
from ball_sensors.nodes.pacing import TICK_SECONDS, Pacer

LOOP_GAP_SECONDS = 0.02
"""From a looped recording's last frame to its first."""


class HandPlayer(HandSensor):
    def play(self, frames: Iterator[tuple[float, list[Hand]]]) -> None:
        """Send each frame at its second, counted from when someone listens."""
        self._pacer = Pacer(frames)
        self.create_timer(TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        if self._pacer.has_ended or not self.hands_publisher.get_subscription_count():
            return
        for hands, stamp in self._pacer.due(self.now()):
            self.send(hands, stamp)
        if self._pacer.has_ended:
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
            self._pacer = Pacer(juggling_hands(self._seed))  # The hands set out from rest again.
        super()._tick()

    def _report(self) -> None:
        if self.now() - self._quiet_at < SILENCE:
            self.report("quiet", hands=0)
        else:
            super()._report()
