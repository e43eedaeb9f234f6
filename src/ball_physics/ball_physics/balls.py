"""Balls and their contacts. Metres, seconds and radians, in the world."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from ball_motion.performance import BALL_RADII
from ball_motion.rotations import IDENTITY, Array


@dataclass(frozen=True)
class Ball:
    """A hollow ball, with its `radius` in metres and its `mass` in kilograms. `restitution` is against the floor."""

    kind: str
    radius: float
    mass: float
    restitution: float


FOOTBALL = Ball("football", BALL_RADII["football"], mass=0.43, restitution=0.75)
BASKETBALL = Ball("basketball", BALL_RADII["basketball"], mass=0.62, restitution=0.82)
JUGGLING_BALL = Ball("juggling", BALL_RADII["juggling"], mass=0.12, restitution=0.5)


class Kind(IntEnum):
    """What happens at a contact. A ball moves with its joint after a catch, and is free after any other kind."""

    SERVE = 0
    STRIKE = 1
    BOUNCE = 2
    CATCH = 3
    RELEASE = 4


def _zero() -> Array:
    return np.zeros(3)


@dataclass(frozen=True, eq=False)
class Contact:
    """An instant at which a ball's motion changes, with all that is needed to follow it to the next.

    `velocity` and `spin` are the ball's just after, and `normal` points from the touching surface to its
    centre. At a catch or release, `grip` and `grip_rotation` are the ball in the joint's frame.
    `who` names the character whose joint it is. A world fills that in.
    """

    kind: Kind
    time: float
    joint: str
    centre: Array
    rotation: Array = field(default_factory=IDENTITY.copy)
    velocity: Array = field(default_factory=_zero)
    spin: Array = field(default_factory=_zero)
    normal: Array = field(default_factory=_zero)
    limb_velocity: Array = field(default_factory=_zero)
    grip: Array = field(default_factory=_zero)
    grip_rotation: Array = field(default_factory=IDENTITY.copy)
    who: str = ""
