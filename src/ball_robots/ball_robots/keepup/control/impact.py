"""How a ball leaves a limb, and what is learnt about that from each bounce.

Along the normal, the ball and the limb part at `restitution` times the speed at which they met. Across it the surface
grips, and the ball leaves rolling on it. No camera sees that spin, but it follows from how the ball left last time.
"""

from dataclasses import dataclass, replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import UP, Array
from ball_physics.flight import GRIP

NORMAL_ROUNDS = 3
"""Each round cuts the normal's error to a fifth."""
LEAST_LEARNING_RATE = 0.12
PRIOR_BOUNCES = 1.5
"""The first guess counts for as much as this many bounces."""
LARGEST_SURPRISE = 0.2
"""m/s. A ball that is further from what was expected was mishit or nudged, and teaches no more than this."""
RESTITUTIONS = (0.3, 0.95)


@dataclass(frozen=True, eq=False)
class Strike:
    """At `time` the ball's centre is at `centre`, and the limb meets it at `speed` along its `normal`.

    That turns the ball's velocity from `arriving` into `leaving`. All is in the world.
    """

    time: float
    centre: Array
    normal: Array
    speed: float
    arriving: Array
    leaving: Array


class Impact:
    """`bias` (3,) is level, in m/s.

    `recoil` (3,) is the velocity that the limb loses for each m/s upward that the ball gains.
    """

    def __init__(self, restitution: float, recoil: Array) -> None:
        self.restitution = restitution
        self.bias = np.zeros(3)
        self.recoil = recoil
        self._bounces = 0

    def solve(self, time: float, centre: Array, arriving: Array, leaving: Array, rolling: Array | None) -> Strike:
        """Return the strike that gives a ball its `leaving` velocity.

        `rolling` is the velocity along the limb at which it left the last strike, or None if it has no spin.
        """
        change = leaving - self.bias - arriving
        if rolling is None:
            # A limb slips away under each blow. A ball that it has struck before already spins to match.
            rolling = -change[2] * rot.reject(self.recoil, UP)
        normal = UP
        for _ in range(NORMAL_ROUNDS):
            friction = -GRIP * rot.reject(arriving - rolling, normal)
            normal = rot.unit(change - friction)
        closing_speed = change @ normal * (1 + self.recoil[2]) / (1 + self.restitution)
        return Strike(time, centre, normal, float(closing_speed + arriving @ normal), arriving, leaving)

    def weakened(self, strike: Strike, speed: float) -> Strike:
        """Return the strike as it will be if the limb reaches only this speed."""
        lost = (strike.speed - speed) * (1 + self.restitution) / (1 + self.recoil[2])
        return replace(strike, speed=speed, leaving=strike.leaving - lost * strike.normal)

    def learn(self, strike: Strike, left_at: Array) -> None:
        """Correct the restitution and the bias by the velocity at which the ball truly left a strike."""
        self._bounces += 1
        rate = max(1 / (self._bounces + PRIOR_BOUNCES), LEAST_LEARNING_RATE)
        surprise = left_at - strike.leaving
        upward = np.clip(surprise[2], -2 * LARGEST_SURPRISE, 2 * LARGEST_SURPRISE)
        closing_speed = strike.speed - strike.arriving @ strike.normal
        correction = upward * (1 + self.recoil[2]) / closing_speed
        self.restitution = float(np.clip(self.restitution + rate * correction, *RESTITUTIONS))
        self.bias[:2] += rate * surprise[:2].clip(-LARGEST_SURPRISE, LARGEST_SURPRISE)
