"""The skill by which every character takes a push."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ball_character import Activity, Argument, BodyState, Inputs, Intent, Push, Request, WorldState
from ball_character.skill import Response
from ball_character.state import FPS, TICK
from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.mass import centre_of_mass
from ball_motion.reading import find_takes
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, Skeleton
from ball_motion.take import Take
from ball_physics.anatomy import USUAL_KG
from ball_physics.articulated import ArticulatedBody
from ball_physics.balance import support
from ball_synthesis.skills.recovery import flinch
from ball_synthesis.skills.recovery.reactions import Reactions
from ball_synthesis.skills.recovery.responder import Responder, Stage, is_standing
from ball_synthesis.takes import listed, load_source, warnings_of

HARDEST = 1000.0
"""N s."""
USUAL_PART = "chest"
OTHER_NAMES = {"torso": "chest", "belly": "spine", "hips": "pelvis", "l_foot": "l_ankle", "r_foot": "r_ankle"}
PUSHED = Activity("pushed", source="response")


@dataclass(frozen=True, eq=False)
class Balance:
    """For viewers. `stage` is passive, active, step, fall, rise, return or flinch, and empty once it is over.

    `support` is the outline of what touches the floor, as x + iy. The last push was an `impulse` in N s at a `point`.
    """

    stage: str
    centre_of_mass: Array
    support: Array
    point: Array
    impulse: Array


def check_push(joint: str, impulse: Array) -> str:
    """Gives the joint's own name. BallError says why it is no push."""
    name = joint.strip().lower().replace("left_", "l_").replace("right_", "r_") or USUAL_PART
    name = OTHER_NAMES.get(name, name)
    if name not in INDEX:
        raise UnknownNameError("body part", joint[:60], JOINTS)
    if not abs(impulse).max() <= HARDEST or rot.norm(impulse) > HARDEST:
        raise BallError(
            f"an impulse of over {HARDEST:.0f} N s is no push, nor is one that is not a number; a shove is about 50"
        )
    return name


class Recovery(Response):
    """It flinches, balances, staggers, or falls and gets up, and is done wherever the body then stands."""

    arguments = (
        Argument("mass", USUAL_KG, "The body's, in kg", within=(10.0, 300.0)),
        Argument("reactions", "", "Takes of people being pushed, parted by commas"),
    )

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        rig_map = self.options.get("map") or None
        source_fps = self.options.get("source_fps") or None
        names = find_takes(listed(self.options["reactions"]))
        takes = [load_source(name, rig_map=rig_map, source_fps=source_fps).take for name in names]
        self.warnings += warnings_of(takes)
        self._reactions = Reactions([take.resampled(FPS) for take in takes])
        self._flinches: list[flinch.Flinch] = []
        self._point = np.zeros(3)
        self._impulse = np.zeros(3)

    def reset(self) -> None:
        self._flinches = []

    def check(self, push: Push) -> Push:
        try:
            impulse = np.array(push.impulse, dtype=float).reshape(3)
        except (TypeError, ValueError):
            raise BallError("an impulse is three numbers, in N s") from None
        return replace(push, joint=check_push(push.joint, impulse), impulse=impulse)

    def flinches(self, body: BodyState, push: Push, time: float, *, busy: bool) -> bool:
        velocity = push.impulse / self.options["mass"]
        if rot.norm(velocity) >= flinch.FASTEST or (not busy and is_standing(body.recent)):
            return False
        self._flinches.append(flinch.Flinch(time - TICK, velocity))
        self._note(push, body)
        return True

    def overlay(self, time: float, pose: Take) -> Intent | None:
        if not self._flinches:
            return None
        self._flinches = [each for each in self._flinches if each.lasts_at(time)]
        pose = pose.copy()
        for each in self._flinches:
            each.bend(time, pose)
        return Intent(pose, reports=self._report("flinch" if self._flinches else "", pose))

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        self._flinches = []
        self._responder = Responder(self._body, self._reactions)

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        body = world.bodies[world.me]
        for push in inputs.pushes:
            self._responder.push(body.recent, push.joint, push.impulse)
            self._note(push, body)
        pose = self._responder.step(body.recent)
        stage = self._responder.stage
        return Intent(pose, activity=PUSHED, done=stage == Stage.OVER, reports=self._report(stage.value, pose))

    @cached_property
    def _body(self) -> ArticulatedBody:
        """Most runs are never pushed, and start sooner without a simulation."""
        return ArticulatedBody(self.skeleton, self.options["mass"])

    def _note(self, push: Push, body: BodyState) -> None:
        self._point = body.pose.position(push.joint)[0]
        self._impulse = push.impulse

    def _report(self, stage: str, pose: Take) -> dict[str, Balance]:
        outline = support(self._body.corners(pose))
        return {"balance": Balance(stage, centre_of_mass(pose.positions()[0]), outline, self._point, self._impulse)}
