"""Where the feet are against the floor."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import TOE_HEIGHT, both
from ball_motion.take import Take

ANKLES = both("ankle")
TOES = both("toe")
PLANTED_SPEED = 0.42
PLANTED_HEIGHT = 0.06
"""A foot under this speed in m/s and this height in metres stands on the floor. Both allow for a tracker's noise."""
SHORTEST_STEP, SHORTEST_STAND = 0.07, 0.05
"""Seconds. A briefer lift or plant is noise."""
SMOOTHING_SECONDS = 0.02
HEEL_LENGTH = 0.03
"""Metres behind the ankle."""
TOE_LENGTH = 0.05
"""Metres beyond the toe joint."""
FLOOR_BAND = 0.12
"""Metres above the lowest feet within which a still foot is on the floor, and not on a step."""


def sole_heights(take: Take, positions: Array) -> Array:
    """Return the metres from the floor to the lower of heel and toe: (frames, 2), left then right."""
    local_heel = np.array([-HEEL_LENGTH, 0, TOE_HEIGHT - take.skeleton.ankle_height])
    heel_heights = positions[:, ANKLES, 2] + rot.rotate(take.rotations[:, ANKLES], local_heel)[..., 2]
    return np.minimum(heel_heights, positions[:, TOES, 2]) - TOE_HEIGHT


def foot_speeds(positions: Array, fps: float) -> Array:
    """Return the m/s (frames, 2) of the slower of each foot's ankle and toe, so that a pivot counts as still."""
    velocity = curves.rate_of(curves.smooth(positions[:, ANKLES + TOES], SMOOTHING_SECONDS * fps), fps)
    return rot.norm(velocity).reshape(-1, 2, 2).min(axis=1)


def planted(take: Take) -> Array:
    """Return whether each foot stands on the floor: (frames, 2) booleans, left then right."""
    positions = take.positions()
    down = (sole_heights(take, positions) < PLANTED_HEIGHT) & (foot_speeds(positions, take.fps) < PLANTED_SPEED)
    for side in range(2):
        lifted = curves.without_short_runs(~down[:, side], SHORTEST_STEP * take.fps)
        down[:, side] = curves.without_short_runs(~lifted, SHORTEST_STAND * take.fps)
    return down


def floor_height(take: Take) -> float:
    """Return the height at which the feet rest: a low one of the heights at which they are still."""
    positions = take.positions()
    heights = sole_heights(take, positions)
    lowest = np.percentile(heights.min(axis=1), 2)
    resting = (foot_speeds(positions, take.fps) < PLANTED_SPEED) & (heights < lowest + FLOOR_BAND)
    return float(np.percentile(heights[resting], 30) if resting.any() else lowest)


def grounded(take: Take) -> Take:
    """Return the take raised or lowered onto the floor."""
    return take.with_motion(take.root - rot.UP * floor_height(take), take.rotations)


def bend_toes(take: Take, heights: Array | None = None) -> None:
    """Lift the toes, in place, wherever they would point into the floor. Pass their `heights` if at hand."""
    if heights is None:
        heights = take.positions()[:, TOES, 2]
    frames = rot.to_matrix(take.rotations[:, TOES])
    dip = np.arcsin(np.clip(-frames[..., 2, 0], -1, 1))
    allowed_dip = np.arcsin(np.clip((heights - TOE_HEIGHT) / TOE_LENGTH, 0, 1))
    excess = np.maximum(dip - allowed_dip, 0)
    upright = curves.ease(frames[..., 2, 2] * 5)  # A foot that has tipped past the vertical is left alone.
    take.rotations[:, TOES] = rot.multiply(take.rotations[:, TOES], rot.about(rot.LEFT, -excess * upright))
