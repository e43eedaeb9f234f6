"""Loose balls against bodies and each other. PyBullet runs only near a hit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ball_character.balls import BallState
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.take import Take
from ball_physics.balls import Contact
from ball_physics.loose import LooseBalls
from ball_physics.plan import free_contact

NEAR_BODY = 1.6
"""Metres from the pelvis beyond which no limb reaches a ball."""
MARGIN = 0.12
"""Metres that a fast limb goes in a tick."""
FELT_SPEED = 0.03
"""m/s. A touch that changes a ball's velocity by less is only a resting contact."""

_LONG_BONES = (("hip", "knee"), ("knee", "ankle"), ("shoulder", "elbow"), ("elbow", "wrist"))
_FAR_ENDS = {f"{side}_{near}": f"{side}_{far}" for side in SIDES for near, far in _LONG_BONES}


class Hit(NamedTuple):
    """How a ball goes on, and the player whose body it hit, if it was not another ball."""

    contact: Contact
    player: str


class Impacts:
    """The `props` are there so that no foot pushes a ball through one. Their own hits are in the plans already."""

    def __init__(self, props: Sequence[StageProp] = ()) -> None:
        self._props = props
        self._simulations: dict[str, LooseBalls] = {}

    def find(
        self, loose: Sequence[BallState], before: Mapping[str, Take], now: Mapping[str, Take], time: float
    ) -> dict[int, Hit]:
        """By ball number, each that was hit since the states' time. The bodies are one-frame takes."""
        seconds = time - loose[0].time
        meeting = [state for state in loose if _nears_ball(state, loose, seconds)]
        first = next(iter(now))
        hits: dict[int, Hit] = {}
        for name, pose in now.items():
            near = [state for state in loose if _nears_body(state, pose, seconds)]
            if not near and not (meeting and name == first):
                continue
            near = [state for state in loose if state in near or state in meeting]
            if name not in self._simulations:
                self._simulations[name] = LooseBalls(self._props)
            starts = [(state.ball, state.centre, state.rotation, state.velocity, state.spin) for state in near]
            for state, hit in zip(near, self._simulations[name].hits(starts, before[name], pose, seconds, FELT_SPEED)):
                if hit and (hit[0] or state.number not in hits):
                    joint = _nearer_end(hit[0], hit[1], pose)
                    hits[state.number] = Hit(free_contact(state.ball, time, joint, *hit[1:]), name if joint else "")
        return hits


def _nearer_end(joint: str, centre: Array, pose: Take) -> str:
    """A hit on a long bone goes by the joint at its nearer end, so that one just above the knee is the knee's."""
    if joint not in _FAR_ENDS:
        return joint
    return min(joint, _FAR_ENDS[joint], key=lambda end: float(rot.norm(pose.position(end)[0] - centre)))


def _nears_body(state: BallState, pose: Take, seconds: float) -> bool:
    if rot.norm(state.centre - pose.root[0]) > NEAR_BODY * pose.skeleton.scale:
        return False
    body = body_of(pose.skeleton)
    gap = body.gaps(body.axes(pose)[0], state.centre)[0].min()
    return bool(gap < state.ball.radius + MARGIN + rot.norm(state.velocity) * seconds)


def _nears_ball(state: BallState, loose: Sequence[BallState], seconds: float) -> bool:
    for other in loose:
        if other is state:
            continue
        closing = float(np.linalg.norm(state.velocity - other.velocity)) * seconds
        touching = state.ball.radius + other.ball.radius
        if closing and rot.norm(state.centre - other.centre) < touching + closing:
            return True
    return False
