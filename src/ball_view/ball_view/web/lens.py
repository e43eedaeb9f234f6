"""A page's field of view, which widens to hold a high or a stray ball, and on a narrow page the avatar itself.

The user turns the camera and moves it in and out, but never sets its field of view. So the two do not fight.
"""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_view.camera import NEAREST_DEPTH

FIELD_OF_VIEW = 0.8
"""Radians, from the bottom of the view to its top, while all fits in that."""
WIDEST = 1.75
"""Radians. A ball that needs more has gone too far to be worth a speck of an avatar."""
FILLED_SHARE = 0.95
ROOM = 0.15
"""Metres round each point, for the head above its joint or a ball round its centre."""
WIDENING_HALF_LIFE = 0.08
"""Seconds. A flight is planned ahead, so this opens the view before the ball is at its top."""
NARROWING_HALF_LIFE = 1.5
HOLD_SECONDS = 4.0
"""How long the view stays wide after it had to be, so that it does not pump with each throw."""
STEEPEST_SINE = 0.99
"""A camera that looks more steeply down has no right or left to speak of."""


def field_for(points: Array, eye: Array, direction: Array, aspect: float) -> float:
    """Return the field of view, in radians, that holds those of the `points` (n, 3) which any allowed one can.

    The camera is at `eye`, and looks along the unit `direction`. `aspect` is the view's width over its height.
    """
    if abs(direction[2]) > STEEPEST_SINE:
        return FIELD_OF_VIEW
    right = rot.unit(rot.cross(direction, rot.UP))
    basis = np.stack([right, rot.cross(right, direction), direction])
    across, above, ahead = basis @ (points - eye).T
    slopes = np.maximum((abs(across) + ROOM) / aspect, abs(above) + ROOM) / np.maximum(ahead, NEAREST_DEPTH)
    fields = 2 * np.arctan(slopes / FILLED_SHARE)
    return float(fields.max(initial=FIELD_OF_VIEW, where=(ahead > NEAREST_DEPTH) & (fields < WIDEST)))


class Lens:
    """It opens quickly, waits, and closes slowly."""

    def __init__(self) -> None:
        self._field = FIELD_OF_VIEW
        self._goal = FIELD_OF_VIEW
        self._holds_until = -np.inf
        self._time = -np.inf

    def step(self, needed: float, time: float) -> float:
        """Return the field of view at a `time` in seconds. It and the `needed` one are in radians."""
        elapsed = time - self._time
        self._time = time
        if needed >= self._goal:
            self._goal = needed
            self._holds_until = time + HOLD_SECONDS
        elif time > self._holds_until:
            self._goal = needed + (self._goal - needed) * 0.5 ** (elapsed / NARROWING_HALF_LIFE)
        self._field = self._goal + (self._field - self._goal) * 0.5 ** (elapsed / WIDENING_HALF_LIFE)
        return self._field
