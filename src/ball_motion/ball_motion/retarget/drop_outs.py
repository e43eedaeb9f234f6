"""Frames in which a tracker lost the body, and wrote zeros."""

from dataclasses import replace

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.blocks import in_blocks
from ball_motion.rig import Rig
from ball_motion.rotations import Array

ZERO = 1e-9
"""Allows for the rounding of a reader that turns zero angles into a joint's own axes."""
LEAP = 0.1
"""Of the rig's size. A body that truly passes through its rest pose at the origin comes to it by smaller steps."""


def find_drop_outs(rig: Rig) -> Array:
    """A mask of the frames that are all zeros, and that the body leaps into or out of."""
    blank = in_blocks(len(rig), lambda block: np.asarray((abs(rig.rotations[block, :, :3]) < ZERO).all(axis=(1, 2))))
    for joint, translation in rig.translations.items():
        if rig.parents[joint] < 0:
            blank &= ~translation.any(axis=1)
    lost = np.zeros(len(rig), dtype=bool)
    if blank.all():  # Nothing ever turns, as in a rig that has only moving points.
        return lost
    for first, last in curves.runs(blank):
        around = np.clip([first - 1, first, last, last + 1], 0, len(rig) - 1)
        positions = rig.world(around)[0]
        size = np.ptp(positions, axis=1).max()
        lost[first : last + 1] = rot.norm(np.diff(positions, axis=0)).max() > LEAP * size
    return lost


def bridged(rig: Rig, lost: Array, *, start: int) -> Rig:
    """The rig with a smooth curve across each drop-out from the frame `start` on. One at an end holds the pose."""
    seen = np.flatnonzero(~lost)
    gaps = np.flatnonzero(lost[start:]) + start
    if not len(gaps):
        return rig
    # Two frames on each side of a gap give the curve its slopes.
    around = np.searchsorted(seen, gaps)[:, None] + np.arange(-2, 2)
    keys = seen[np.unique(around.clip(0, len(seen) - 1))]

    rotations = rig.rotations.copy()
    rotations[gaps] = rot.unit(_through(keys, rot.continuous(rotations[keys]), gaps))
    translations = {joint: translation.copy() for joint, translation in rig.translations.items()}
    for translation in translations.values():
        translation[gaps] = _through(keys, translation[keys], gaps)
    return replace(rig, rotations=rotations, translations=translations, channel_values=())


def _through(keys: Array, values: Array, frames: Array) -> Array:
    """A monotone cubic, which cannot overshoot however long the gap is."""
    from scipy.interpolate import PchipInterpolator

    if len(keys) == 1:
        return values
    return PchipInterpolator(keys, values)(frames.clip(keys[0], keys[-1]))
