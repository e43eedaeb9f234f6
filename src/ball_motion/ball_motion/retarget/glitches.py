"""Frames that no body made: a calibration pose at the start, and single-frame spikes."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import to_local, to_world
from ball_motion.take import Take

IMPOSSIBLE_ACCELERATION = 900.0
"""m/s^2. A karate kick stays under half of this."""


def calibration_frames(positions: Array, fps: float) -> int:
    """How many frames at the start of (frames, joints, 3), in metres, are a held pose or a blend out of one."""
    if len(positions) < 4:
        return 0
    lead = min(max(round(0.1 * fps), 1), len(positions) // 3)
    early = positions[: 3 * lead + 6]
    steps = rot.norm(np.diff(early, axis=0)).max(axis=1)
    kinks = rot.norm(np.diff(early, 2, axis=0)).max(axis=1)
    jumps = steps[:lead] > 4 * np.median(steps[lead:]) + 0.05
    jumps |= kinks[:lead] > max(IMPOSSIBLE_ACCELERATION / fps**2, 5 * np.median(kinks[lead:]), 0.02)
    if jumps.sum() > 2:  # A blend rings on for a few frames.
        jumps |= kinks[:lead] > max(3 * np.median(kinks[lead:]), 0.01)
    return int(np.flatnonzero(jumps)[-1]) + 1 if jumps.any() else 0


def without_spikes(take: Take) -> tuple[Take, Array]:
    """The take with each frame that leaps away and back put between its neighbours, and those frames."""
    if len(take) < 7:
        return take, np.empty(0, dtype=int)
    positions = take.positions()
    kink = np.diff(positions, 2, axis=0)
    before, here, after = kink[:-2], kink[1:-1], kink[2:]
    size = rot.norm(here)
    # A lone bad frame leaves the second differences 1, -2, 1. Real impacts have no such echo.
    lone = np.maximum(rot.norm(before + here / 2), rot.norm(after + here / 2)) < 0.3 * size
    frames = np.flatnonzero((lone & (size > max(IMPOSSIBLE_ACCELERATION / take.fps**2, 0.04))).any(axis=1)) + 2
    if not len(frames):
        return take, frames
    mended = take.copy()
    around: Array = frames[:, None] + np.array([-2, -1, 1, 2])
    weights = np.array([-1, 4, 4, -1]) / 6
    local = rot.continuous(to_local(take.rotations[around]).swapaxes(0, 1))
    mended.rotations[frames] = to_world(rot.unit(np.tensordot(weights, local, 1)))
    mended.root[frames] = weights @ take.root[around]
    return mended, frames
