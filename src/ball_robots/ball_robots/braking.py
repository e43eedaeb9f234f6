"""How fast a joint or a point may go, if it is to stop in time."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

SECONDS_TO_SPEED = 0.07
"""A joint with no stated acceleration takes this long to reach its top speed."""
BRAKING_SHARE = 0.7
"""The share of its acceleration with which a joint plans to stop at the end of its range."""
BOTH_WAYS = np.array([[-1.0], [1.0]])
"""Times a size, it gives the lower and the upper bound as two rows."""


def acceleration_limits(top_speeds: Array, stated: float) -> Array:
    """Return each joint's limit in rad/s^2. It is the `stated` one, unless that is zero."""
    return np.full(len(top_speeds), stated) if stated else top_speeds / SECONDS_TO_SPEED


def speed_bounds(
    angles: Array, speeds: Array, seconds: float, limits: Array, top_speeds: Array, acceleration: Array
) -> Array:
    """Return the least and most speed (2, joints) for the next step, such that each joint can stop within `limits`.

    Where they conflict, a joint's range and top speed come before its acceleration, and that before braking in time.
    """
    # In these arrays the first row is toward the lower limit, and the second toward the upper.
    room = np.maximum((limits - angles) * BOTH_WAYS, 0)
    legal = np.minimum(room / seconds, top_speeds)
    change = acceleration * seconds
    # This is v^2 = 2 a d, corrected for braking in whole steps.
    stoppable = np.sqrt(2 * BRAKING_SHARE * acceleration * room + change**2 / 4) - change / 2
    safe = np.minimum(stoppable, legal)

    slowest = speeds - change
    fastest = speeds + change
    least = np.minimum(np.maximum(-safe[0], slowest), fastest)
    most = np.maximum(np.minimum(safe[1], fastest), slowest)
    return clip(np.array([least, most]), -legal[0], legal[1])


def approach(errors: Array, target_steps: Array, seconds: float, braking: float | Array) -> Array:
    """Return how far (n, 3) to go in one step after targets that have just moved by `target_steps`.

    Each keeps pace with its target, and closes the rest of its error no faster than it can brake.
    """
    lag = errors - target_steps
    share = np.minimum(seconds * np.sqrt(2 * braking / (rot.norm(lag) + 1e-9)), 1)
    return target_steps + lag * share[:, None]


def clip(values: Array, lower: Array, upper: Array) -> Array:
    """This is `np.clip`, whose checks cost more than its work on arrays this small."""
    return np.minimum(np.maximum(values, lower), upper)
