"""The rival of the scene `spar`."""

from collections.abc import Mapping
from typing import Any, ClassVar

from ball_character import Activity, BodyState, Entry, Inputs, Intent, Request, Skill, WorldState
from ball_motion.skeleton import Skeleton
from ball_synthesis.skills.locomotion.loading import guard_graph
from ball_synthesis.skills.locomotion.sparrer import Sparrer

NEAR_HOME = 0.15
"""Metres. From nearer than this, it shuffles back with its guard up."""
GUARDING = Activity("guard")


class Guard(Skill):
    """It keeps its guard at its home, where the blows land. When it has been knocked away, it comes back there."""

    inputs: ClassVar[Mapping[str, str]] = {"blows": "ball_msgs/msg/AvatarPose"}
    joins_itself = True

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self._graph = guard_graph(self.skeleton)

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        home = Entry(world.home, world.home_heading)
        return Entry() if abs(body.place - world.home) < NEAR_HOME else home

    def begin(self, world: WorldState) -> bool:
        self._walker = Sparrer(self._graph, world.home, world.home_heading)
        return True

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        self._walker = Sparrer(self._graph, world.home, world.home_heading, body.recent)

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        return Intent(self._walker.step(), self._walker.planted, activity=GUARDING, done=inputs.leave)
