"""Frames that no body made: a calibration pose at the start, and single-frame spikes."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.blocks import blocks
from ball_motion.rotations import Array
from ball_motion.skeleton import to_local, to_world
from ball_motion.take import Take

IMPOSSIBLE_ACCELERATION = 900.0
"""m/s^2. A karate kick stays under half of this."""
CALIBRATION_SECONDS = 0.1
"""The longest that a calibration pose and the blend out of it last."""
LEAST_LEAP = 0.05
"""Metres by which a step must exceed four usual ones to be a leap."""
LEAST_KINK, LEAST_RINGING, LEAST_SPIKE = 0.02, 0.01, 0.04
"""Metres of second difference under which each is taken for a tracker's noise, whatever the frame rate."""
ECHO_TOLERANCE = 0.3
"""The share of a spike's size by which its neighbours may differ from a perfect echo."""
_CUBIC_MIDPOINT = np.array([-1, 4, 4, -1]) / 6
"""The weights of the two frames on each side that give a frame by a cubic."""


def calibration_frames(positions: Array, fps: float) -> int:
    """Count the frames at the start of (frames, joints, 3), in metres, that are a held pose or a blend out of one."""
    if len(positions) < 4:
        return 0
    lead = min(max(round(CALIBRATION_SECONDS * fps), 1), len(positions) // 3)
    early = positions[: 3 * lead + 6]
    steps = rot.norm(np.diff(early, axis=0)).max(axis=1)
    kinks = rot.norm(np.diff(early, 2, axis=0)).max(axis=1)
    usual_step = np.median(steps[lead:])
    usual_kink = np.median(kinks[lead:])
    jumps = steps[:lead] > 4 * usual_step + LEAST_LEAP
    jumps |= kinks[:lead] > max(IMPOSSIBLE_ACCELERATION / fps**2, 5 * usual_kink, LEAST_KINK)
    if jumps.sum() > 2:  # A blend rings on for a few frames.
        jumps |= kinks[:lead] > max(3 * usual_kink, LEAST_RINGING)
    return int(np.flatnonzero(jumps)[-1]) + 1 if jumps.any() else 0


def without_spikes(take: Take) -> tuple[Take, Array]:
    """Return the take with each frame that leaps away and back put between its neighbours, and those frames."""
    if len(take) < 7:
        return take, np.empty(0, dtype=int)
    # Each block has the two frames on either side of those that it judges.
    found = [block.start + _spikes(take[block.start : block.stop + 4]) for block in blocks(len(take) - 4)]
    frames = np.concatenate(found)
    if not len(frames):
        return take, frames
    mended = take.copy()
    around: Array = frames[:, None] + np.array([-2, -1, 1, 2])
    local = rot.continuous(to_local(take.rotations[around]).swapaxes(0, 1))
    mended.rotations[frames] = to_world(rot.unit(np.tensordot(_CUBIC_MIDPOINT, local, 1)))
    mended.root[frames] = _CUBIC_MIDPOINT @ take.root[around]
    return mended, frames


def _spikes(take: Take) -> Array:
    """Return the frames that leap away and back. The first and the last two cannot be judged."""
    positions = take.positions()
    kink = np.diff(positions, 2, axis=0)
    before = kink[:-2]
    here = kink[1:-1]
    after = kink[2:]
    size = rot.norm(here)
    # A lone bad frame leaves the second differences 1, -2, 1. Real impacts have no such echo.
    echo_error = np.maximum(rot.norm(before + here / 2), rot.norm(after + here / 2))
    is_lone = echo_error < ECHO_TOLERANCE * size
    is_large = size > max(IMPOSSIBLE_ACCELERATION / take.fps**2, LEAST_SPIKE)
    return np.flatnonzero((is_lone & is_large).any(axis=1)) + 2  # `here` starts at frame 2.
