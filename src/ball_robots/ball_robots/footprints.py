"""A robot's foot, pinned to the floor while the avatar's is down. It uses only the past, so it works live."""

from math import atan2, cos, exp, hypot, remainder, sin, tau

import numpy as np

from ball_motion.rotations import Array

DOWN_HEIGHT, UP_HEIGHT = 0.035, 0.055
"""Metres. The avatar's foot lands under the first and leaves over the second, so that noise cannot flicker it."""
DOWN_SPEED, UP_SPEED = 0.55, 0.8
"""The same for its speed, in m/s."""
LEAST_UPRIGHT = 0.1
"""The cosine of the tilt beyond which a foot cannot stand."""
FLAT = 0.25
"""Radians of pitch within which a planted foot lies flat."""
PIVOT = 0.65
"""Radians by which the avatar's foot may yaw before the planted foot pivots after it."""
WIDEST_GAP = 0.14
"""Metres. A foot that is pinned further than this from the avatar's lifts, and catches up."""
PIN_SECONDS = 0.05
RELEASE_SECONDS = 0.12
REPLANT_HOLD = 0.3
"""A lifted foot is not planted again until its hold has fallen to this share, so that it makes a real step."""
CATCH_UP_SECONDS = 0.09
"""The time constant with which a lifted foot closes its gap."""
CLEARANCE = 0.022
"""Metres that a moving foot keeps from the floor."""
LIFT_SECONDS = 0.05
"""The time in which a foot that leaves gains its clearance."""
STANDING_HEIGHT = 0.0006
"""Metres under a planted sole, so that it does not fight the guard that keeps it above the floor."""
GRIP = 0.004
"""Metres. A planted foot that the robot holds further than this from its pin takes the pin along."""
TOUCHING = 0.01
"""Metres from its target's height within which the robot's foot is on the floor."""
_HEEL, _TOE = 0, 2  # Rows of a sole.
_LEVEL = np.array([1, 1, 0])


class Footprint:
    """The state of one foot.

    `sole` (4, 3) has its corners, heels first, in a frame at the ball of the foot with x forward and z up.
    """

    def __init__(self, sole: Array) -> None:
        self.sole = sole
        self.planted = False
        self._hold = 0.0  # From 0 for a free foot to 1 for a pinned one.
        self._yaw = 0.0
        self._anchor = np.zeros(3)  # Where the ball of the planted foot is when the foot lies flat.
        self._gap = np.zeros(3)  # Along the floor, from the free foot to the pinned one.
        self._last_position: Array | None = None

    def target(
        self, seconds: float, position: Array, rotation: Array, height: float, speed: float
    ) -> tuple[Array, Array]:
        """Return the position (3,) and rotation (3, 3) that the foot should have, in the world.

        `position` and `rotation` are those of the foot if it were free. `height` and `speed` are of the avatar's foot.
        """
        was_planted = self.planted
        self._update_hold(seconds, rotation, height, speed)
        lands = self.planted and not was_planted
        if self.planted:
            self._pivot(atan2(-rotation[0, 1], rotation[1, 1]), lands)

        pitch = atan2(-rotation[2, 0], rotation[2, 2])
        tilt = _beyond(pitch, FLAT)
        flat = _about_z(self._yaw)
        rotation = _blend(rotation, flat @ _about_y(tilt), self._hold)

        if self.planted:
            # A tilted foot rolls about its toes or its heel, which moves the ball of the foot.
            edge = self.sole[_TOE if tilt >= 0 else _HEEL] * [1, 0, 1]
            roll_shift = flat @ edge - rotation @ edge
            if lands:
                self._anchor = (self._landing_point(position) - roll_shift) * _LEVEL
            target = self._anchor + roll_shift
            self._gap = (target - position) * _LEVEL
        else:
            self._gap = self._gap * exp(-seconds / CATCH_UP_SECONDS)
            target = position + self._gap

        lowest = self._clearance(speed) - (self.sole @ rotation[2]).min()
        target[2] = lowest + max(position[2] - lowest, 0) * (1 - self._hold)
        self._last_position = target
        return target, rotation

    def slip(self, miss: Array) -> None:
        """Move the pin toward the robot's foot, which is `miss` (3,) short of it, so that no foot is dragged."""
        distance = hypot(*miss[:2])
        if self.planted and distance > GRIP and abs(miss[2]) < TOUCHING:
            self._anchor = self._anchor - miss * _LEVEL * (1 - GRIP / distance)

    def _update_hold(self, seconds: float, rotation: Array, height: float, speed: float) -> None:
        """Decide whether the foot is planted, and move the hold toward that."""
        is_upright = rotation[2, 2] > LEAST_UPRIGHT
        if not self.planted:
            self.planted = is_upright and height < DOWN_HEIGHT and speed < DOWN_SPEED and self._hold <= REPLANT_HOLD
        elif hypot(*self._gap[:2]) > WIDEST_GAP:
            self.planted = False
            self._hold = min(self._hold, 0.99)  # It starts to let go however short the step is.
        else:
            self.planted = is_upright and height < UP_HEIGHT and speed < UP_SPEED

        if not self.planted:
            self._hold = max(self._hold - seconds / RELEASE_SECONDS, 0)
        elif self._last_position is None:
            self._hold = 1.0
        else:
            self._hold = min(self._hold + seconds / PIN_SECONDS, 1)

    def _pivot(self, free_yaw: float, lands: bool) -> None:
        if lands:
            self._yaw = free_yaw
        else:
            self._yaw += _beyond(remainder(free_yaw - self._yaw, tau), PIVOT)

    def _landing_point(self, position: Array) -> Array:
        """A foot lands half a step on from where it was, so that it slows before it stops."""
        if self._last_position is None:
            return position
        return (self._last_position + position + self._gap) / 2

    def _clearance(self, speed: float) -> float:
        """Return the metres to keep under the sole, which grow with the foot's speed."""
        if self.planted:
            return STANDING_HEIGHT
        catching_up = hypot(*self._gap[:2]) / CATCH_UP_SECONDS
        lifted = min((1 - self._hold) * RELEASE_SECONDS / LIFT_SECONDS, 1)
        return STANDING_HEIGHT + CLEARANCE * lifted * min((speed + catching_up) / DOWN_SPEED, 1)


def _beyond(value: float, bound: float) -> float:
    """Return the part of a value that lies outside -bound to bound."""
    return value - min(max(value, -bound), bound)


def _about_z(angle: float) -> Array:
    return np.array([[cos(angle), -sin(angle), 0], [sin(angle), cos(angle), 0], [0, 0, 1]])


def _about_y(angle: float) -> Array:
    return np.array([[cos(angle), 0, sin(angle)], [0, 1, 0], [-sin(angle), 0, cos(angle)]])


def _blend(start: Array, end: Array, share: float) -> Array:
    """Return the rotation matrix that is nearest to a linear mix of two."""
    if share == 0:
        return start
    if share == 1:
        return end
    left, _, right = np.linalg.svd(start + (end - start) * share)
    return left @ right
