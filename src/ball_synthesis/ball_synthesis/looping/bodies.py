"""Bending a body's motion between two like frames, so that it comes round exactly."""

from cmath import phase, rect

import numpy as np

from ball_character.joining import HALF_LIFE, SOLE_HEIGHTS
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.foot_lock import FootLock
from ball_motion.rotations import Array
from ball_motion.take import Take, from_floor, join, on_floor
from ball_motion.transition import started_as
from ball_synthesis.looping.seams import Seam, walked

SMOOTHING_SECONDS = 0.4
"""Over which the pace of taking out a drift changes."""
LEAST_PACE = 0.02
"""m/s that the feet are taken to move at least, so that a body that only stands also loses its drift."""
SLIDING_SPEEDS = (0.15, 0.45)
"""m/s. A foot on the floor is planted below the first, and free above the second."""


def closed_take(take: Take, seam: Seam) -> Take:
    """The frames from the seam's start until before its end. The last of them leads into the first."""
    count = seam.end - seam.start
    stretch = take[seam.start : seam.end + 2]
    level = _without_drift(stretch, count)
    joined = started_as(level[:count], level[count:], HALF_LIFE)
    return _with_feet_locked(joined, _planted(stretch)[:count])


def cyclic_at(loop: Take, frames: Array) -> Take:
    """The poses of a closed take at fractional frames, which may lie beyond its ends."""
    margin = 2
    padded = loop[np.arange(-margin, len(loop) + margin + 1) % len(loop)]
    return padded.at(frames % len(loop) + margin)


def _without_drift(take: Take, end: int) -> Take:
    """Moved little by little while its feet move, so that it stands and faces at the frame `end` as at the first."""
    pace = curves.smooth(np.diff(walked(take), prepend=0), SMOOTHING_SECONDS * take.fps).clip(0)
    progress = np.cumsum(pace + LEAST_PACE / take.fps)
    share = (progress - progress[0]) / (progress[end] - progress[0]) - 0.5  # Each end goes half of the way.
    first, last = rot.heading(take.rotations[[0, end], 0])
    yaws = rot.about(rot.UP, share * phase(rect(1, first - last)))
    shifts = from_floor(share * complex(on_floor(take.root[0] - take.root[end])))
    return take.with_motion(take.root + shifts, rot.multiply(yaws[:, None], take.rotations))


def _planted(take: Take) -> Array:
    """How firmly each foot stands, from 0 to 1: (frames, 2)."""
    positions = take.positions()
    low, high = SOLE_HEIGHTS
    slow, fast = SLIDING_SPEEDS
    is_down = curves.ease((high - feet.sole_heights(take, positions)) / (high - low))
    toe_speeds = abs(curves.rate_of(on_floor(positions[:, feet.TOES]), take.fps))
    return is_down * curves.ease((fast - toe_speeds) / (fast - slow))


def _with_feet_locked(loop: Take, planted: Array) -> Take:
    """The lock goes round once first, so that it meets the seam with the feet where it has left them."""
    count = len(loop)
    rounds = join([loop, loop, loop])
    FootLock().apply(rounds, np.tile(planted, (3, 1)))
    return started_as(rounds[count : 2 * count], rounds[2 * count : 2 * count + 2], HALF_LIFE)
