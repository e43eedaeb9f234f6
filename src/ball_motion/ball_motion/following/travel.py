"""Where the pelvis goes. A camera gives no place, so the feet that bear the body carry it along the floor."""

from collections.abc import Sequence
from math import exp

from ball_motion.following.foot import Foot
from ball_motion.following.plain import ease
from ball_motion.following.room import Pelvis

GRAVITY = 9.81
TRAVEL_FREQUENCY = 12.0
"""rad/s. The pelvis follows the footfalls up to this frequency, above which they are mostly noise."""
HEIGHT_FREQUENCY = 25.0
PLACED_FREQUENCY = 60.0
"""The same for the pelvis's height, and for a place that the sensor gives."""
BEARING_SHARPNESS = 3.0
"""A foot's share of the body's weight falls by e to this power for each unit of its `looseness`."""
AIRBORNE_HEIGHTS = (0.03, 0.08)
"""Metres. As the lower foot rises from the one to the other, the body loses its grip and coasts."""
AIRBORNE_LOOSENESS = 3.0
COASTING_SECONDS = 0.25
GAP_PER_SECOND = 6.0
"""The share of a planted foot's gap that the pelvis takes up in a second, so that noise does not add up to a drift."""
LONGEST_SUBSTEP = 0.008
"""Seconds. The springs are stable in steps this short."""


class Travel:
    """`place` and `velocity` are along the floor, as x + iy, and `height` and `climb` are upward."""

    def __init__(self, height: float) -> None:
        self.place = 0j
        self.velocity = 0j
        self.height = height
        self.climb = 0.0
        self._lag = 0j
        """Metres by which the pelvis is behind where the footfalls put it."""
        self._drift = 0j
        self._airborne_seconds = 0.0

    def follow_room(self, dt: float, pelvis: Pelvis, feet: Sequence[Foot]) -> None:
        """The avatar's legs may be folded otherwise than the person's, so no foot is let into the floor."""
        share = 1 - exp(-PLACED_FREQUENCY * dt)
        self.place += self.velocity * dt
        self.height += self.climb * dt
        self.place += share * (pelvis.place - self.place)
        self.height += share * (pelvis.height - self.height)
        self.velocity += share * (pelvis.velocity - self.velocity)
        self.climb += share * (pelvis.climb - self.climb)
        self._lag = self._drift = 0j

    def follow_feet(self, dt: float, feet: Sequence[Foot]) -> None:
        if dt <= 0:
            return
        left, right = feet
        odds = exp(min(BEARING_SHARPNESS * (left.looseness - right.looseness), 50))
        shares = 1 / (1 + odds), odds / (1 + odds)
        lower = min(feet, key=lambda foot: foot.sole)

        lowest, highest = AIRBORNE_HEIGHTS
        grip = 1 - ease((self.height + lower.sole - lowest) / (highest - lowest))
        loose = ease(min(left.looseness, right.looseness) / AIRBORNE_LOOSENESS * 2 - 1)
        self._airborne_seconds = (self._airborne_seconds + dt) * (loose > 0)
        grip *= 1 - loose * (1 - ease(self._airborne_seconds / COASTING_SECONDS - 1))
        pace = -sum(
            share * (foot.stroke / dt + GAP_PER_SECOND * foot.firmness * foot.gap) for share, foot in zip(shares, feet)
        )
        pace = grip * pace + (1 - grip) * self.velocity
        climb = -sum(share * foot.sole_rate for share, foot in zip(shares, feet))

        count = int(dt / LONGEST_SUBSTEP) + 1
        for substep in range(count):
            self._roll(dt / count, pace)
            self._rise(dt / count, -lower.sole - climb * dt * (1 - substep / count), climb)

    def _roll(self, dt: float, pace: complex) -> None:
        """A critically damped tracker, which has no lag at a steady pace."""
        self.velocity += TRAVEL_FREQUENCY**2 * self._lag * dt
        self._drift += (2 * TRAVEL_FREQUENCY * self._lag - self._drift) * min(60 * dt, 1)
        step = (self.velocity + self._drift) * dt
        self.place += step
        self._lag += pace * dt - step

    def _rise(self, dt: float, height: float, climb: float) -> None:
        """Legs can push the body up, but only gravity brings it down. So a run has flights, and a jump is one."""
        push = HEIGHT_FREQUENCY**2 * (height - self.height) + 2 * HEIGHT_FREQUENCY * (climb - self.climb)
        self.climb += max(push, -GRAVITY) * dt
        self.height += self.climb * dt
