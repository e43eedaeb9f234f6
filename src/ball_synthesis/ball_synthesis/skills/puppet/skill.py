"""The skill `puppet`: strings lift the limp body, and lead it through poses and takes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ball_character import Activity, Argument, BodyState, Inputs, Intent, Placement, Request, Skill, WorldState
from ball_character.state import FPS, TICK
from ball_motion import rotations as rot
from ball_motion.reading import find_takes
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_motion.take_names import split_animation
from ball_physics.anatomy import USUAL_KG
from ball_physics.puppet import Puppet
from ball_synthesis.skills.puppet.poses import HANG, POSES, STANDING, posed, swinging
from ball_synthesis.skills.showing import Showing
from ball_synthesis.takes import TAKE_ARGUMENTS, listed, load_source, reading_options, warnings_of

USUAL_TAKES = ("pybullet:walk", "pybullet:dance_b")
HANG_METRES = 0.15
MOVE_SECONDS = 1.1
"""The strings take this long from one target to the next."""
HOLD_SECONDS = 0.9
"""A pose is held for this long before a request that waits in the queue, and a take plays once through."""
SETTLE_SECONDS = 0.4
"""The body lags its target, so it is on its feet only this long after that is."""
TAKE_SPEED = 0.6
"""Strings cannot pull down, so a take is played slower than it was captured."""


def _move_name(take_name: str) -> str:
    """A picked animation goes by its own name, and any other take by its file's."""
    file, animation = split_animation(take_name)
    return (animation or Path(file.rpartition(":")[2]).stem).lower()


class Puppetry(Skill):
    """Its moves are the poses, and its takes by their names. A take is played in place, again and again.

    It opens a scene with `first_move`: the first of the user's takes, or else hanging.
    """

    arguments = (*TAKE_ARGUMENTS, Argument("mass", USUAL_KG, "The body's, in kg", within=(10.0, 300.0)))
    joins_itself = True
    takes_pushes = True

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        given = find_takes(listed(self.options["motion"]))
        self._take_names = {_move_name(name): name for name in given or USUAL_TAKES}
        self._takes = {_move_name(name): self._read(name) for name in given}
        self.moves = list(dict.fromkeys([*POSES, *self._take_names]))
        self.first_move = next(iter(self._takes), HANG)
        self.warnings += warnings_of(self._takes.values())
        if given and skeleton is None:
            self.skeleton = self._takes[self.first_move].skeleton
        self._activity: Activity | None = None
        self._activity_number = -1

    def begin(self, world: WorldState) -> bool:
        self._placement = Placement(world.home, world.home_heading)
        hanging = self._lifted(posed(POSES[HANG], self.skeleton))
        self._hang_up(hanging, None, world.time)
        self._simulated_since = world.time
        return True

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        self._placement = Placement(body.place, body.heading)
        self._hang_up(body.pose, request, world.time)
        self._puppet.body.place(body.pose, body.recent[:1], TICK)
        self._simulated_since = world.time - TICK

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        since = time - self._began
        waiting = Inputs() if self._is_leaving else inputs
        # One that a person has cut short still counts, if the strings had got it there.
        is_cut_short = bool(waiting.requests) and waiting.requests[0].time > self._began and since >= MOVE_SECONDS
        turn = self._showing.step(time, waiting, has_been_seen=is_cut_short or since >= self._shown_seconds())
        if turn.taken:
            self._lead_into(turn.taken[0].name, self.target(time), time)
        elif waiting.leave and self._showing.is_over:
            self._set_down(time)

        for push in inputs.pushes:
            self._puppet.body.strike(push.joint, push.impulse)
        self._puppet.advance(time - self._simulated_since, self.target(time))
        activity = self._activity
        self._activity = None
        return Intent(
            replace(self._puppet.body.pose(), fps=FPS),
            activity=activity,
            done=self._is_leaving and time - self._began >= MOVE_SECONDS + SETTLE_SECONDS,
            reports={"strings": (self._puppet.points, self._puppet.forces)},
            **vars(turn),
        )

    def target(self, time: float) -> Take:
        """The pose that the strings pull toward. It sets out and arrives with no speed and no acceleration."""
        since = max(time - self._began, 0)
        frame = since * TAKE_SPEED * self._goal.fps % max(len(self._goal) - 1, 1)
        share = min(since / MOVE_SECONDS, 1)
        minimum_jerk = share**3 * (10 - 15 * share + 6 * share**2)
        return self._start.blended(self._goal.at(np.array([frame])), np.array([minimum_jerk]))

    def _read(self, name: str) -> Take:
        return load_source(name, **reading_options(self.options)).take

    def _hang_up(self, pose: Take, request: Request | None, time: float) -> None:
        self._puppet = Puppet(pose, self.options["mass"])
        self._showing = Showing(request, time)
        self._is_leaving = False
        self._lead_into(request.name if request else self.first_move, pose, time)

    def _lifted(self, take: Take) -> Take:
        """A take at the origin, hung over the puppet's place."""
        return self._placement.take(take.with_motion(take.root * rot.UP + HANG_METRES * rot.UP, take.rotations))

    def _motion_of(self, move: str) -> Take:
        if move not in self._take_names:
            return swinging(move, self.skeleton, TAKE_SPEED)
        if move not in self._takes:
            self._takes[move] = self._read(self._take_names[move])
        return on_skeleton(self._takes[move], self.skeleton)

    def _lead_into(self, move: str, start: Take, time: float) -> None:
        self._start = start
        self._goal = self._lifted(self._motion_of(move))
        self._began = time
        self._activity_number += 1
        self._activity = Activity(move, number=self._activity_number, source="response")

    def _set_down(self, time: float) -> None:
        self._start = self.target(time)
        self._goal = self._placement.take(posed(STANDING, self.skeleton))
        self._began = time
        self._is_leaving = True

    def _shown_seconds(self) -> float:
        return max(MOVE_SECONDS + HOLD_SECONDS, len(self._goal) / self._goal.fps / TAKE_SPEED)
