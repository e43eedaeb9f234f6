"""A light push to a body that is busy or on the move: its trunk gives a little, and springs back. This is animated."""

from dataclasses import dataclass
from math import exp, sin

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics.articulated import BLOW_SECONDS

FASTEST = 0.2
"""m/s of the whole body. A push that gives it more is no flinch."""
SECONDS = 1.0
LEAN = 1.5
"""Radians of the spine for each m/s, before damping."""
DAMPING_PER_SECOND = 6.0
RADIANS_PER_SECOND = 9.0


@dataclass(frozen=True, eq=False)
class Flinch:
    """`velocity` (3,) is the impulse over the body's mass, and `began` a second of the scene."""

    began: float
    velocity: Array

    def lasts_at(self, time: float) -> bool:
        return 0 <= time - self.began < SECONDS

    def bend(self, time: float, pose: Take) -> None:
        """Edit a one-frame take in place."""
        since = time - self.began
        spring = exp(-DAMPING_PER_SECOND * since) * sin(RADIANS_PER_SECOND * since)
        lean = rot.cross(rot.UP, self.velocity) * LEAN * spring * float(curves.ease(since / BLOW_SECONDS))
        ik.turn_joint(pose, "spine", rot.from_rotvec(lean[None]))
