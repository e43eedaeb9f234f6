"""The skill `touch`: fingers pose the body, and strokes or requests perform its actions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

from ball_character import Activity, BodyState, Entry, Inputs, Intent, Placement, Request, Skill, WorldState
from ball_motion.errors import BallError
from ball_motion.fingers import Finger
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_physics.balls import FOOTBALL, Contact
from ball_synthesis.skills.fitting import Fitting
from ball_synthesis.skills.touch import kicked_ball
from ball_synthesis.skills.touch.action_model import ActionModel
from ball_synthesis.skills.touch.kicked_ball import KickedBall
from ball_synthesis.skills.touch.models import FOOTBALL_KICK, USUAL_ACTIONS, TouchModels, load_models
from ball_synthesis.skills.touch.performer import POSE, Performer
from ball_synthesis.takes import TAKE_ARGUMENTS, listed, reading_options

ARRIVING_SECONDS = 0.8
"""An action that is asked for waits this long after another skill, until the feet have stepped into the stance."""


@dataclass(frozen=True)
class Hints:
    """What a pad needs to show each action's stroke: one action of each name, and where the body stands."""

    stance: Placement
    actions: list[ActionModel]


def placed_finger(finger: Finger, placement: Placement) -> Finger:
    if placement == Placement():
        return finger
    return replace(finger, origin=placement.point(finger.origin), direction=placement.vector(finger.direction))


class Touching(Skill):
    """Every action starts from one stance and steps back to it. `placement` says where that is."""

    ball = FOOTBALL
    arguments = TAKE_ARGUMENTS
    inputs: ClassVar = {"touches": "ball_msgs/msg/Touches"}

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        actions = set(USUAL_ACTIONS)
        if listed(self.options["motion"]):
            actions = {action.name for action in self.models.actions}
            self.warnings += self.models.warnings
        self.moves = [*sorted(actions), POSE]
        self.placement = Placement()
        self._fitting = Fitting(self.skeleton)
        self._football: KickedBall | None = None
        self._plan: list[Contact] = []
        self._request: Request | None = None
        self._ready_at = 0.0
        self._told_move = ""
        self._activity_number = -1

    @cached_property
    def models(self) -> TouchModels:
        return load_models(listed(self.options["motion"]), **reading_options(self.options))

    def reset(self) -> None:
        self._football = None

    def begin(self, world: WorldState) -> bool:
        self._start(Placement(world.home, world.home_heading), None, world.time, ready_at=world.time)
        for ball in world.balls_for_me(FOOTBALL.kind)[:1]:
            if ball.holder:
                self._football = KickedBall(ball.number, self.placement)
                self._plan = [self._football.on_spot(world.time)]
        return True

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        balls = world.balls_for_me(FOOTBALL.kind)
        is_kick = request is not None and request.name == FOOTBALL_KICK
        if is_kick and not balls:
            raise BallError("there is no football to kick")
        if balls and not self._awaits_hop(world) and (is_kick or self._football):
            return kicked_ball.entry_by(balls[0], body)
        return Entry()

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        placement = Placement(body.place, body.heading)
        balls = world.balls_for_me(FOOTBALL.kind)
        plan = []
        if self._football and self._awaits_hop(world):
            self._football = KickedBall(self._football.number, placement, self._football.kicked_at)
        elif balls and kicked_ball.is_at_spot(balls[0], body) and world.time >= balls[0].resting_time:
            placement = kicked_ball.placement_by(balls[0], body)
            self._football = KickedBall(balls[0].number, placement)
            plan = list(balls[0].contacts)
        else:
            self._football = None
        self._start(placement, request, world.time, ready_at=world.time + ARRIVING_SECONDS)
        self._plan = plan

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        performer = self._performer
        if self._football and world.balls[self._football.number].holder not in ("", world.me):
            self._football = None
        for sample in inputs.samples:
            fingers = [placed_finger(finger, self.placement.inverse) for finger in sample.value]
            performer.touch(sample.time, [] if inputs.leave else fingers)
        if self._request in inputs.cancelled:
            self._request = None

        intent = Intent(performer.shown)
        if performer.move == POSE and time >= self._ready_at:
            self._attend_to_requests(intent, inputs, time)
        before = performer.shown
        performer.has_ball = self._football is not None and self._football.kicked_at is None
        pose = performer.pose(time)
        self._mind_the_ball(intent, before, pose, world)
        self._time = time

        intent.pose = self.placement.take(self._fitting.apply(pose))
        intent.prompt = bool(performer.fingers)
        if not self._told_move:
            intent.reports = {"stroke_hints": self._hints()}
        if performer.move != self._told_move:
            self._told_move = performer.move
            self._activity_number += 1
            intent.activity = Activity(performer.move, number=self._activity_number, source="touch")
        if intent.done:
            self._football = None
        return intent

    def _start(self, placement: Placement, request: Request | None, time: float, ready_at: float) -> None:
        self.placement = placement
        self._performer = Performer(self.models, time)
        self._request = request
        self._has_performed = False
        self._time = time
        self._ready_at = ready_at
        self._told_move = ""
        self._plan = []

    def _hints(self) -> Hints:
        firsts = {action.name: action for action in reversed(self.models.actions)}
        return Hints(self.placement, [firsts[name] for name in sorted(firsts)])

    def _awaits_hop(self, world: WorldState) -> bool:
        """Whether a push came while its kicked ball was away. That one hops back, so there is no need to go to it."""
        football = self._football
        return football is not None and football.kicked_at is not None and football.kicked_at <= world.time

    def _attend_to_requests(self, intent: Intent, inputs: Inputs, time: float) -> None:
        """Between actions: end the last request, and take up the next."""
        if self._request and self._has_performed:
            intent.played = [self._request]
            self._request = None
        if self._request is None and inputs.requests:
            self._request = inputs.requests[0]
            self._has_performed = False
            intent.taken = [self._request]
        if self._request is None:
            intent.done = inputs.leave and not (self._football and self._football.is_hopping(time))
            return

        name = self._request.name
        if name == FOOTBALL_KICK and self._football is None:
            intent.done = intent.again = True  # `entry` then leads to the ball.
        elif name != FOOTBALL_KICK or (self._football and self._football.is_ready(time)):
            self._has_performed = True
            if name != POSE:
                self._performer.perform(name, self._request.power)

    def _mind_the_ball(self, intent: Intent, before: Take, pose: Take, world: WorldState) -> None:
        if self._football is None:
            return
        plan = self._plan
        self._plan = []
        seconds = world.time - self._time
        is_kicking = self._performer.move == FOOTBALL_KICK
        if not plan:
            plan = self._football.hop_back(pose, world, is_standing=self._performer.move == POSE)
        if not plan and is_kicking:
            plan = self._football.kick(before.position("r_toe")[0], pose.position("r_toe")[0], seconds, world)
        if not plan:
            plan = self._football.knock(before, pose, seconds, world, is_kicking=is_kicking)
        if plan:
            intent.contacts = {self._football.number: plan}
