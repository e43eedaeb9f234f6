"""Where the feet are against the floor."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import TOE_HEIGHT, both
from ball_motion.take import Take

ANKLES, TOES = both("ankle"), both("toe")
PLANTED_SPEED = 0.42
PLANTED_HEIGHT = 0.06


def sole_heights(take: Take, positions: Array) -> Array:
    """Metres from the floor to the lower of heel and toe: (frames, 2), left then right."""
    heel = rot.rotate(take.rotations[:, ANKLES], np.array([-0.03, 0, TOE_HEIGHT - take.skeleton.ankle_height]))
    return np.minimum(positions[:, ANKLES, 2] + heel[..., 2], positions[:, TOES, 2]) - TOE_HEIGHT


def foot_speeds(positions: Array, fps: float) -> Array:
    """Of the slower of ankle and toe, so that a pivot counts as still: (frames, 2) in m/s."""
    velocity = curves.rate_of(curves.smooth(positions[:, ANKLES + TOES], 0.02 * fps), fps)
    return rot.norm(velocity).reshape(-1, 2, 2).min(axis=1)


def planted(take: Take) -> Array:
    """Whether each foot stands on the floor: (frames, 2) booleans, left then right."""
    positions = take.positions()
    down = (sole_heights(take, positions) < PLANTED_HEIGHT) & (foot_speeds(positions, take.fps) < PLANTED_SPEED)
    for foot in down.T:
        foot[:] = curves.without_short_runs(~curves.without_short_runs(~foot, 0.07 * take.fps), 0.05 * take.fps)
    return down


def floor_height(take: Take) -> float:
    """Where the feet rest: a low one of the heights at which they are still."""
    positions = take.positions()
    heights = sole_heights(take, positions)
    lowest = np.percentile(heights.min(axis=1), 2)
    resting = (foot_speeds(positions, take.fps) < PLANTED_SPEED) & (heights < lowest + 0.12)
    return float(np.percentile(heights[resting], 30) if resting.any() else lowest)


def grounded(take: Take) -> Take:
    """The take raised or lowered onto the floor."""
    return take.with_motion(take.root - rot.UP * floor_height(take), take.rotations)


def bend_toes(take: Take, heights: Array | None = None) -> None:
    """Lift the toes, in place, wherever they would point into the floor. Pass their `heights` if at hand."""
    heights = take.positions()[:, TOES, 2] if heights is None else heights
    frames = rot.to_matrix(take.rotations[:, TOES])
    room = np.clip((heights - TOE_HEIGHT) / 0.05, 0, 1)
    excess = np.maximum(np.arcsin(np.clip(-frames[..., 2, 0], -1, 1)) - np.arcsin(room), 0)
    upright = curves.ease(frames[..., 2, 2] * 5)
    take.rotations[:, TOES] = rot.multiply(take.rotations[:, TOES], rot.about(rot.LEFT, -excess * upright))
