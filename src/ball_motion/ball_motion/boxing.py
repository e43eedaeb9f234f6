"""Whether a body boxes, as far as its arms show it. Lengths are in arm lengths, from the shoulder to the wrist."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, Skeleton, both

# These take in the guards of CMU's boxers, and leave out the arms of runners, dribblers and jugglers.
GUARD_LONGEST_REACH = 0.68
GUARD_LEAST_AHEAD = 0.2
GUARD_MOST_ASIDE = 0.65
GUARD_HEIGHTS = (-0.48, 0.3)
"""Of a wrist above its shoulder."""
GUARD_FOREARM_RISE = 0.42
"""The sine of a forearm's least slope."""
PUNCH_SPEED = 4.5
"""Arm lengths a second, at which the arm straightens. A runner's does so at up to 4."""
PUNCH_LEAST_REACH = 0.6
PUNCH_SLOPE = 0.45
"""The sine of the most that a punch points up or down."""
UPRIGHT = 0.7
"""The cosine of the most that a boxer's chest leans."""

_SHOULDERS, _ELBOWS, _WRISTS = both("shoulder"), both("elbow"), both("wrist")


def arms_of(skeleton: Skeleton, positions: Array) -> Array:
    """Return each wrist from its shoulder (frames, 2, 3), given the joints in the world."""
    length = skeleton.length("l_elbow") + skeleton.length("l_wrist")
    return (positions[:, _WRISTS] - positions[:, _SHOULDERS]) / length


def guards(skeleton: Skeleton, positions: Array, rotations: Array) -> Array:
    """Return in which frames both hands are up before the chin."""
    arms = arms_of(skeleton, positions)
    chest = rot.to_matrix(rotations[:, INDEX["chest"]])
    length = skeleton.length("l_elbow") + skeleton.length("l_wrist")
    from_collar = (positions[:, _WRISTS] - positions[:, _SHOULDERS].mean(axis=1, keepdims=True)) @ chest / length
    forearms = rot.unit(positions[:, _WRISTS] - positions[:, _ELBOWS])
    lowest, highest = GUARD_HEIGHTS
    is_raised = (lowest < arms[..., 2]) & (arms[..., 2] < highest) & (forearms[..., 2] > GUARD_FOREARM_RISE)
    is_in_front = (from_collar[..., 0] > GUARD_LEAST_AHEAD) & (abs(from_collar[..., 1]) < GUARD_MOST_ASIDE)
    is_bent = rot.norm(arms) < GUARD_LONGEST_REACH
    return (is_raised & is_in_front & is_bent).all(axis=1) & (chest[:, 2, 2] > UPRIGHT)


def punches(arms: Array, velocities: Array, rotations: Array) -> Array:
    """Return in which frames an arm shoots out level. `velocities` are those of `arms`, which `arms_of` gives."""
    directions = rot.unit(arms)
    is_fast = rot.dot(velocities, directions) > PUNCH_SPEED
    is_level = abs(directions[..., 2]) < PUNCH_SLOPE
    is_upright = rot.rotate(rotations[:, INDEX["chest"]], rot.UP)[:, 2] > UPRIGHT
    return np.any(is_fast & is_level & (rot.norm(arms) > PUNCH_LEAST_REACH), axis=1) & is_upright
