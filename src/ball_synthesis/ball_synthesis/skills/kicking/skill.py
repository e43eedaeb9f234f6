"""Football on a pitch."""

from ball_character import BodyState, Inputs, Intent, Request, Skill, WorldState
from ball_physics.balls import FOOTBALL


class Kicking(Skill):
    ball = FOOTBALL

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        self._pose = body.pose

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        return Intent(self._pose, done=True)
