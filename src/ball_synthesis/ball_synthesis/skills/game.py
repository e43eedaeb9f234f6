"""What the skills that pass and shoot share: their names, their aim, and how a ball is handed from one to another."""

from collections.abc import Sequence

import numpy as np

from ball_character import Argument, Request, WorldState
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.props import StageProp

PASS = "pass"
SHOOT = "shoot"
DRIBBLE = "dribble"
"""With a path as its request's `data`, the ball is taken along that path. The power sets the pace."""

ACCURACY = Argument("accuracy", 1.0, "How true a shot is, from 0 to 1. At 1 it goes in", within=(0, 1), live=True)

TEE_OFFSET = 0.55 - 0.08j
"""A football that is handed over in the air comes down here, from the pelvis of the standard avatar, facing +x."""
TEE_HEIGHT = 0.35
TEE_SECONDS = 0.9
"""Its centre falls to that height no sooner than this after the hand-over, at which both feet are on the floor."""


def receiver_for(request: Request, world: WorldState) -> str:
    """The player that a pass is for: its target, or else the nearest."""
    others = [name for name in world.bodies if name != world.me]
    if not others:
        raise BallError("there is nobody to pass to; add a second player to the scene or the show")
    if not request.target:
        here = world.bodies[world.me].place
        return min(others, key=lambda name: abs(world.bodies[name].place - here))
    if request.target not in others:
        raise UnknownNameError("player to pass to", request.target[:100], others)
    return request.target


def prop_for(request: Request, world: WorldState, kinds: Sequence[str]) -> StageProp | None:
    """The goal or hoop that a shot is at: its target, or else the nearest of these kinds, if there is one."""
    props = {name: prop for name, prop in world.props.items() if prop.kind in kinds}
    if not request.target:
        here = world.bodies[world.me].place
        return min(props.values(), key=lambda prop: abs(prop.place - here), default=None)
    if request.target not in props:
        raise UnknownNameError(" or ".join(kinds), request.target[:100], props or ["(the scene has none)"])
    return props[request.target]


def chance_for(world: WorldState, count: int) -> np.random.Generator:
    """The generator of a player's shot number `count`. It does not depend on when the shot is taken."""
    return np.random.default_rng([world.seed, count, *world.me.encode()])
