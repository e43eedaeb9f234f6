"""Any take in, our generated ones too; `tracked_body` out, as if a person were moving now."""

from itertools import count
from typing import Any

from ball_bringup.declarations import RIG_MAP, SENSOR_KIND, SENSOR_NOISE, SENSOR_RATE, SOURCE_FPS
from ball_character import Argument
from ball_motion.errors import UnknownNameError
from ball_motion.sensed_takes import facing_camera, sensed
from ball_motion.tracked_body import TrackedBody
from ball_sensors.declarations import LOOP
from ball_sensors.nodes.body_player import BodyPlayer
from ball_synthesis.takes import load_source

LOOP_GAP_SECONDS = 1.5
"""Nobody is in view for this long between two rounds of a take, so that the avatar comes to rest and does not jump."""


class TakePlayer(BodyPlayer):
    def __init__(self) -> None:
        super().__init__("take_player")
        name = self.parameter("sensor", "", "The take")
        take = load_source(name, rig_map=self._value(RIG_MAP) or None, source_fps=self._value(SOURCE_FPS) or None).take
        kind = self._value(SENSOR_KIND)
        if kind not in SENSOR_KIND.choices:
            raise UnknownNameError(SENSOR_KIND.name, kind, SENSOR_KIND.choices)
        if kind == "camera":
            take = facing_camera(take)

        rate = self._value(SENSOR_RATE)
        seed = self.parameter("seed", 0, "Seeds the noise", within=(0, 2**63 - 1))
        frames = sensed(take, kind=kind, rate=rate, noise=self._value(SENSOR_NOISE), seed=seed)
        frames.append((len(frames) / rate, TrackedBody.nobody()))
        rounds = count() if self._value(LOOP) else [0]
        round_seconds = frames[-1][0] + LOOP_GAP_SECONDS
        self.play((number * round_seconds + seconds, body) for number in rounds for seconds, body in frames)

    def _value(self, argument: Argument) -> Any:
        default: Any = argument.default
        return self.parameter(argument.name, default, argument.description, within=argument.within)
