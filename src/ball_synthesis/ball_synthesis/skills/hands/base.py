"""What the skills that juggle by hand share: picking a ball up, tipping the balls out, and telling how it goes."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, ClassVar

from ball_character import Activity, BodyState, Inputs, Intent, Placement, Request, Skill
from ball_character.balls import BallState
from ball_character.state import WorldState
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, join
from ball_motion.transition import HALF_LIVES, Transition
from ball_physics.balls import Contact
from ball_synthesis.skills.fitting import Fitting
from ball_synthesis.skills.hands import figure, picking_up
from ball_synthesis.skills.hands.figure import BALL
from ball_synthesis.skills.hands.own_balls import as_it_is
from ball_synthesis.skills.hands.settings import Tally
from ball_synthesis.skills.showing import Showing

DIRECT = "direct"
FETCH = "fetch"
DROP = "drop"

SWITCH_HALF_LIFE = 0.09
SWITCH_SECONDS = HALF_LIVES * SWITCH_HALF_LIFE
ARRIVING_SECONDS = 0.65
"""While the arms ease in from another motion they are not where the tracked hands say, so they do not throw."""


class HandSkill(Skill):
    """Each time that it is entered, it picks up one ball, or else it plays."""

    ball = BALL
    adds_balls = True
    inputs: ClassVar = {"tracked_hands": "ball_msgs/msg/TrackedHands"}

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self._fitting = Fitting(self.skeleton)
        self._pick_up: picking_up.PickUp | None = None
        self._plans: Mapping[int, list[Contact]] = {}
        self._to_warn: list[str] = []
        self._tally = Tally()
        self._told_tally: Tally | None = None
        self._activity_number = -1

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        intent = self._fetch(self._pick_up, time, inputs) if self._pick_up else self._perform(time, inputs, world)
        if self._plans:
            intent.contacts = self._plans
            self._plans = {}
        if self._tally != self._told_tally:
            self._told_tally = replace(self._tally)
            intent.reports = {"tally": asdict(self._tally)}
        if self._to_warn:
            intent.warnings = self._to_warn
            self._to_warn = []
        return intent

    @abstractmethod
    def _perform(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        """A tick in which no ball is being picked up. New plans go in `_plans`, and warnings in `_to_warn`."""

    def _reset(self, request: Request | None, world: WorldState, placement: Placement) -> None:
        self._placement = placement
        self._showing = Showing(request, world.time)
        self._pick_up = None
        self._transition: Transition | None = None
        self._last_poses: list[Take] = []
        self._spill_ends: float | None = None
        self._plans = {}
        self._to_warn = []
        self._told_tally = None
        self._told_activity = ("", "")

    def _activity(self, move: str, clip: str = "") -> Activity | None:
        """None unless it has changed."""
        if self._told_activity == (move, clip):
            return None
        self._told_activity = (move, clip)
        self._activity_number += 1
        return Activity(move, clip, self._activity_number, source="hands" if move == DIRECT else "clips")

    def _stoop_for(self, ball: BallState, body: BodyState, world: WorldState) -> None:
        self._pick_up = picking_up.PickUp(ball, body, world, self._fitting)
        self._plans = self._pick_up.plans
        self._wants_more = True

    def _fetch(self, pick_up: picking_up.PickUp, time: float, inputs: Inputs) -> Intent:
        if inputs.cancelled:
            self._wants_more = False
        done = pick_up.is_over(time)
        again = done and self._wants_more and not self._gives_way(inputs)
        return Intent(pick_up.pose(time), activity=self._activity(FETCH), done=done, again=again)

    def _gives_way(self, inputs: Inputs) -> bool:
        """Whether it is time to leave. A request that has been taken is played first."""
        return inputs.leave and self._showing.is_over

    def _ease_from_body(self, world: WorldState) -> None:
        """From its own poses if it can: the body's hold the character's join, which would then count twice."""
        if self._last_poses:
            self._transition = Transition(join(self._last_poses), SWITCH_HALF_LIFE)
        elif world.me in world.bodies:  # At the opening there is no body yet.
            self._transition = Transition(world.bodies[world.me].recent, SWITCH_HALF_LIFE)

    def _shown(self, time: float, pose: Take) -> Take:
        """A pose of the figure, in the world."""
        pose = self._placement.take(self._fitting.apply(pose))
        if self._transition and not self._transition.is_over:
            pose = self._transition.apply(time, pose)
        self._last_poses = [self._last_poses[-1] if self._last_poses else pose, pose]
        return pose

    def _spill(self, time: float, world: WorldState) -> Intent:
        """Balls in the air are left to fall, and the hands tip out the rest."""
        if self._spill_ends is None:
            mine = [state for state in world.balls if state.holder == world.me]
            self._plans = {state.number: [as_it_is(state, world)] for state in mine}
            self._spill_ends = time + SWITCH_SECONDS
            self._ease_from_body(world)
        return Intent(
            self._shown(time, figure.spilling()), activity=self._activity(DROP), done=time >= self._spill_ends
        )
