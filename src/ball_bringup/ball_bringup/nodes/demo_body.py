"""The demo of the scene `mirror`. It is here because it needs both a sensor's base and our generated motion."""

from ball_sensors.nodes.body_player import BodyPlayer
from ball_sensors.nodes.demo_switch import DemoSwitch
from ball_sensors.nodes.hand_sensor import SILENCE
from ball_sensors.nodes.pacing import Pacer
from ball_synthesis.mime.person import endless_mime


class DemoBody(BodyPlayer):
    """It falls quiet while a person gives commands, or anyone else publishes a body."""

    def __init__(self) -> None:
        super().__init__("demo_body")
        self._sport = self.parameter("sport", "none", "What is mimed: dribble, juggle or none")
        self._seed = self.parameter("seed", 0, "Seeds the pace and the noise", within=(0, 2**63 - 1))
        self._switch = DemoSwitch(self, feeds="tracked_body")
        self._was_quiet = False
        self._quiet_at = 0
        self.play(endless_mime(self._sport, self._seed))

    def _tick(self) -> None:
        if self._switch.is_quiet(is_displaced=self.others_publish("tracked_body")):
            self._was_quiet = True
            self._quiet_at = self.now()
            return
        if self._was_quiet:
            self._was_quiet = False
            self._pacer = Pacer(endless_mime(self._sport, self._seed))  # The person sets out from rest again.
        super()._tick()

    def _report(self) -> None:
        if self.now() - self._quiet_at < SILENCE:
            self.report("quiet", points=0)
        else:
            super()._report()
