"""How every character stands about, and gets to where a skill can start."""

from cmath import phase, rect
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from math import radians
from typing import TYPE_CHECKING

import numpy as np

from ball_character import Activity, BodyState, Entry, Inputs, Intent, Request, WorldState
from ball_character.skill import Travel
from ball_character.state import FPS
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_synthesis.skills.locomotion import stepping
from ball_synthesis.skills.locomotion.avoiding import Surroundings
from ball_synthesis.skills.locomotion.obstacles import STEPPING_ROOM, WALKING_ROOM, Obstacles, seconds_to_wait

if TYPE_CHECKING:
    from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
    from ball_synthesis.skills.locomotion.walker import Walker

SHORTEST_WALK = 1.3
"""Metres. A shorter way is made by generated steps alone."""
LAST_STEPS = 0.95
"""Metres before its end from which a walk goes over to generated steps, as soon as a foot leaves the floor."""
NO_ROOM_LEFT = 0.25
"""Metres before its end at which it does so whatever the feet do."""
STOPPING_METRES = 0.35
RUN_OUT = 2.0
"""Metres by which a walk is planned beyond its end, so that it is still in its stride there."""
WIDEST_START = radians(50)
"""A walk that would set out further aside than this is turned toward first."""
UNSETTLED_FRAMES = 18
"""Steps that more motion follows leave out this much of their settling."""
STANDING = Activity("stand")
GOING = Activity("walk")

Motion = Iterator[Intent]


class Footwork(Travel):
    """A far place is walked to, by a small motion graph. The turn before it and the last steps are generated.

    Its motion is a generator with an intent for each tick, so each part starts from the body as it was really shown.
    """

    joins_itself = True
    _motion: Motion
    _body: BodyState
    _world: WorldState
    _must_stop = False
    _walker: "Walker | None" = None

    def begin(self, world: WorldState) -> bool:
        self._motion = _breathe(stepping.stand_at(self.skeleton, world.home, world.home_heading))
        return True

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        self._motion = self._settle_and_stand(_obstacles_in(world))

    def go_to(self, body: BodyState, entry: Entry, world: WorldState) -> None:
        self._must_stop = False
        self._motion = self._go(body.place if entry.place is None else entry.place, entry.heading, world)

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        if world.me in world.bodies:
            self._body = world.bodies[world.me]
        self._world = world
        self._walker = None  # Until the motion says that it is still walking.
        self._must_stop = inputs.leave
        return next(self._motion)

    def places_ahead(self) -> Array | None:
        return self._walker.places_ahead() if self._walker else None

    @cached_property
    def _graph(self) -> "MotionGraph":
        """Most scenes never walk, and start sooner without the graph and its imports."""
        from ball_synthesis.skills.locomotion.loading import plain_walk_graph

        return plain_walk_graph(self.skeleton)

    def _settle_and_stand(self, obstacles: Obstacles) -> Motion:
        yield from self._settle(obstacles, STANDING)
        yield from _breathe(self._body.pose)

    def _go(self, goal: complex, heading: float | None, world: WorldState) -> Motion:
        obstacles = _obstacles_in(world)
        yield from self._let_balls_pass(goal, obstacles, world)
        if not self._must_stop and (way_out := obstacles.way_out(self._body.pose, goal)) is not None:
            yield from self._step(np.array([self._body.place, way_out]), self._body.heading, goes_on=True)
        if not self._must_stop:
            yield from self._approach(goal, heading, obstacles)
        yield from _breathe(self._body.pose)

    def _let_balls_pass(self, goal: complex, obstacles: Obstacles, world: WorldState) -> Motion:
        way = obstacles.way_round(self._body.place, goal, STEPPING_ROOM)
        loose = [state for state in world.balls if not state.holder]
        frames = round(seconds_to_wait(loose, self._body.pose, way) * FPS)
        if not frames:
            return
        for intent in self._settle(obstacles, STANDING):
            frames -= 1
            yield intent
        for _, intent in zip(range(frames), _breathe(self._body.pose)):
            if self._must_stop:
                return
            intent.done = False
            yield intent

    def _approach(self, goal: complex, heading: float | None, obstacles: Obstacles) -> Motion:
        scale = self.skeleton.scale
        way = obstacles.way_round(self._body.place, goal, STEPPING_ROOM * scale)
        if abs(np.diff(way)).sum() < SHORTEST_WALK * scale:
            yield from self._step(way, self._body.heading if heading is None else heading)
            return
        way = obstacles.way_round(self._body.place, goal, WALKING_ROOM * scale)
        outset = phase(way[1] - way[0])
        if abs(stepping.wrapped(outset - self._body.heading)) > WIDEST_START:
            yield from self._step(way[[0, 0]], outset, goes_on=True)
        if not self._must_stop:
            yield from self._walk(way, phase(way[-1] - way[-2]) if heading is None else heading, obstacles)

    def _walk(self, way: Array, heading: float, obstacles: Obstacles) -> Motion:
        """The walk never stops by itself: generated steps take over in mid stride, and end on the spot."""
        from ball_synthesis.skills.locomotion.walker import Walker

        scale = self.skeleton.scale
        walker = Walker(self._graph, recent=self._body.recent)
        goal = complex(way[-1])
        walker.follow(way[1:], run_out=rect(RUN_OUT, phase(goal - way[-2])))
        while True:
            self._walker = walker
            walker.look_about(self._world)
            journey = walker.journey
            assert journey is not None
            yield Intent(walker.step(), walker.planted, activity=GOING)
            metres_left = journey.metres_left - RUN_OUT
            is_ending = self._must_stop or metres_left < LAST_STEPS * scale
            if (is_ending and walker.lifting_foot is not None) or metres_left < NO_ROOM_LEFT:
                break
        if self._must_stop and metres_left > STOPPING_METRES:
            goal = journey.points_left(STOPPING_METRES)[0]
            heading = walker.plan.heading
        way = obstacles.way_round(self._body.place, goal, STEPPING_ROOM * scale)
        yield from self._step(way, heading, swinging=walker.lifting_foot)

    def _settle(self, obstacles: Obstacles, activity: Activity) -> Motion:
        """Into the ordinary stand, over the feet, or back from a ball that lies among them."""
        place, heading = stepping.stand_over_feet(self._body.pose)
        take, planted = stepping.steps_along(self._body.recent, np.array([place, place]), heading)
        way_out = obstacles.way_out(self._body.pose, place) if planted.min() < 1 else None
        if way_out is not None:
            take, planted = stepping.steps_along(self._body.recent, np.array([place, way_out]), heading)
        for frame in range(len(take)):
            yield Intent(take[frame : frame + 1], planted[frame], activity=activity)

    def _step(self, way: Array, heading: float, *, swinging: int | None = None, goes_on: bool = False) -> Motion:
        take, planted = stepping.steps_along(self._body.recent, way, heading, swinging=swinging)
        for frame in range(len(take)):
            if goes_on and not self._must_stop and frame >= len(take) - UNSETTLED_FRAMES:
                return
            yield Intent(take[frame : frame + 1], planted[frame], activity=GOING)


def _breathe(pose: Take) -> Motion:
    loop = stepping.breathing(pose)
    for tick in count():
        frame = tick % len(loop)
        yield Intent(loop[frame : frame + 1], np.ones(2), activity=STANDING, done=True)


def _obstacles_in(world: WorldState) -> Obstacles:
    return Obstacles.of([state for state in world.balls if not state.holder]) + Surroundings.of(world).fixed
