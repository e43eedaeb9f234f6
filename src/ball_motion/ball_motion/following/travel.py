"""Where the pelvis goes. A camera gives no place, so the feet that bear the body carry it along the floor."""

from collections.abc import Sequence
from math import copysign, exp
from typing import TypeVar

from ball_motion.following.foot import Foot
from ball_motion.following.plain import ease
from ball_motion.following.room import Pelvis
from ball_motion.mass import GRAVITY

TRAVEL_FREQUENCY = 4.5
"""rad/s. The pelvis follows the footfalls up to this frequency, above which they are mostly noise."""
TOP_ACCELERATION = 4.5
"""m/s^2 along the floor. A foot that is taken for the wrong one cannot fling the body."""
PACE_SECONDS = 0.02
"""The pace of the bearing foot is averaged over this long."""
LAG_SECONDS = 0.22
"""Ground that the pelvis has not made up in about this long is forgotten, so that it does not surge."""
GAP_PER_SECOND = 3.3
"""The share of a planted foot's gap that the pelvis takes up in a second, so that it stays over the feet."""
BEARING_SHARPNESS = 3.2
"""A foot's share of the body's weight falls by e to this power for each unit of its `looseness`."""
AIRBORNE_HEIGHT = 0.11
AIRBORNE_LOOSENESS = 3.8
"""The body coasts while its lower foot is this many metres up, or both feet are this loose."""
COASTING_SECONDS = 0.25
"""No running stride is longer in the air. After it, it is the pace that must be wrong, and not the feet."""
HEIGHT_FREQUENCY = 22.0
"""rad/s, of the spring that holds the pelvis at the legs' length."""
CLIMB_TRUST = 0.65
LEAP_SPEED = 1.0
"""Only this share of the legs' rate of straightening is believed, but all of it from this many m/s."""
LONGEST_SUBSTEP = 0.008
"""Seconds. The springs are stable in steps this short."""

CLEAN_FREQUENCY = 45.0
ROUGH_FREQUENCY = 14.0
"""rad/s at which a place that the sensor gives is followed, with no noise and with much."""
STILL_SPEED = 0.4
FLOOR_PLAY = 0.01
FLOOR_SECONDS = 0.5
"""A foot under this many m/s shows where the floor is. An error past the play, in metres, is mended in this time."""

_Number = TypeVar("_Number", float, complex)


def _sprung(
    value: _Number, rate: _Number, goal: _Number, goal_rate: _Number, frequency: float, dt: float
) -> tuple[_Number, _Number]:
    """Return a value and its rate after `dt`, drawn by a critically damped spring to a goal that is there by then."""
    offset = value - goal + goal_rate * dt
    drift = (rate - goal_rate + offset * frequency) * dt
    decay = exp(-frequency * dt)
    return goal + (offset + drift) * decay, goal_rate + (rate - goal_rate - drift * frequency) * decay


class Travel:
    """`place` and `velocity` are along the floor, as x + iy, and `height` and `climb` are upward."""

    def __init__(self, height: float) -> None:
        self.place = 0j
        self.velocity = 0j
        self.height = height
        self.climb = 0.0
        self._lag = 0j
        """Metres by which the pelvis is behind where the footfalls put it."""
        self._pace = 0j
        self._floor = 0.0
        self._airborne_seconds = 0.0

    def follow_room(self, dt: float, pelvis: Pelvis, feet: Sequence[Foot]) -> None:
        """Follow a place that the sensor gives. Its floor is learnt from the feet, since a suit's is seldom right."""
        lower = min(feet, key=lambda foot: foot.sole)
        if lower.speed < STILL_SPEED and abs(self.climb) < STILL_SPEED:
            lift = self.height + lower.sole
            self._floor += copysign(max(abs(lift) - FLOOR_PLAY, 0), lift) * dt / FLOOR_SECONDS

        frequency = CLEAN_FREQUENCY + (ROUGH_FREQUENCY - CLEAN_FREQUENCY) * pelvis.roughness
        self.place, self.velocity = _sprung(self.place, self.velocity, pelvis.place, pelvis.velocity, frequency, dt)
        height = pelvis.height - self._floor
        self.height, self.climb = _sprung(self.height, self.climb, height, pelvis.climb, frequency, dt)
        self._lag = 0j
        self._pace = self.velocity

    def follow_feet(self, dt: float, feet: Sequence[Foot]) -> None:
        if dt <= 0:
            return
        left, right = feet
        odds = exp(min(BEARING_SHARPNESS * (left.looseness - right.looseness), 50))
        shares = 1 / (1 + odds), odds / (1 + odds)
        lower = min(feet, key=lambda foot: foot.sole)
        grip = self._grip(dt, self.height + lower.sole, min(left.looseness, right.looseness))
        pace = -sum(
            share * (foot.stroke / dt + GAP_PER_SECOND * foot.firmness * foot.gap) for share, foot in zip(shares, feet)
        )
        pace = grip * pace + (1 - grip) * self.velocity
        climb = -sum(share * foot.sole_rate for share, foot in zip(shares, feet))
        climb *= CLIMB_TRUST + (1 - CLIMB_TRUST) * ease(climb / LEAP_SPEED)

        count = int(dt / LONGEST_SUBSTEP) + 1
        for substep in range(count):
            self._roll(dt / count, pace)
            self._rise(dt / count, -lower.sole - climb * dt * (1 - substep / count), climb)

    def _grip(self, dt: float, lift: float, looseness: float) -> float:
        """Return how much the feet drive the body, from 0 in the air to 1. Give the lesser lift and looseness."""
        slipping = ease(2 * looseness / AIRBORNE_LOOSENESS - 1)
        self._airborne_seconds = self._airborne_seconds + dt if slipping > 0 else 0.0
        slipping *= 1 - ease(self._airborne_seconds / COASTING_SECONDS - 1)
        return (1 - slipping) * (1 - ease(2 * lift / AIRBORNE_HEIGHT - 1))

    def _roll(self, dt: float, pace: complex) -> None:
        """A critically damped tracker, which has no lag at a steady pace."""
        self._pace += (pace - self._pace) * dt / PACE_SECONDS
        push = TRAVEL_FREQUENCY**2 * self._lag + 2 * TRAVEL_FREQUENCY * (self._pace - self.velocity)
        self.velocity += push / max(abs(push) / TOP_ACCELERATION, 1) * dt
        self.place += self.velocity * dt
        self._lag += (pace - self.velocity - self._lag / LAG_SECONDS) * dt

    def _rise(self, dt: float, height: float, climb: float) -> None:
        """Legs can push the body up, but only gravity brings it down. So a run has flights, and a jump is one."""
        push = HEIGHT_FREQUENCY**2 * (height - self.height) + 2 * HEIGHT_FREQUENCY * (climb - self.climb)
        self.climb += max(push, -GRAVITY) * dt
        self.height += self.climb * dt
