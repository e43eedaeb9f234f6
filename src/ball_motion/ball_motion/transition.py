"""The one transition: inertialization. The new motion plays at once, plus an offset that dies away.

The offset starts as the gap in pose and velocity to the old motion, and decays as a critically damped spring.
"""

from math import log

import numpy as np
from numpy.typing import ArrayLike

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take

HALF_LIVES = 5
"""An offset is gone after this many half-lives. The last of it is faded out, so that the end is exact."""


def decayed(offset: Array, rate: Array, seconds: ArrayLike, half_life: float) -> Array:
    """What is left, (times, ...), of an `offset` (...) that changes by `rate` a second, after each of some seconds."""
    time = np.reshape(seconds, (-1,) + (1,) * offset.ndim)
    damping = 2 * log(2) / half_life
    spring = (offset + (rate + offset * damping) * time) * np.exp(-damping * time)
    return spring * curves.ease((HALF_LIVES - time / half_life) / 2)


def offset_between(old: Take, new: Take) -> Array:
    """The root's shift and each joint's turn in the world that make `new` into `old`: (frames, 1 + joints, 3)."""
    turns = rot.to_rotvec(rot.multiply(old.rotations, rot.inverse(new.rotations)))
    return np.concatenate([(old.root - new.root)[:, None], turns], axis=1)


def with_offset(take: Take, offset: Array) -> Take:
    return take.with_motion(take.root + offset[:, 0], rot.multiply(rot.from_rotvec(offset[:, 1:]), take.rotations))


def _step(take: Take) -> Array:
    """From a take's first frame to its second. Unlike a change of offset, it cannot wrap round at half a turn."""
    return offset_between(take[1:2], take[:1])[0]


def coasted(recent: Take, frames: int) -> Take:
    """The frames that would follow two poses if every joint kept its speed."""
    return with_offset(recent[[1] * frames], _step(recent) * np.arange(1, frames + 1)[:, None, None])


def inertialized(take: Take, recent: Take, half_life: float) -> Take:
    """A take of two or more frames, bent so that its first frame follows on from two `recent` poses."""
    return started_as(take, coasted(recent, 2), half_life)


def started_as(take: Take, old: Take, half_life: float) -> Take:
    """A take, bent so that it starts in the pose and at the speed of an `old` one. Both have two or more frames."""
    offset = offset_between(old[:1], take[:1])[0]
    rate = (_step(old) - _step(take)) * take.fps
    count = min(int(HALF_LIVES * half_life * take.fps) + 1, len(take))
    offsets = decayed(offset, rate, np.arange(count) / take.fps, half_life)
    eased = take.copy()
    bent = with_offset(take[:count], offsets)
    eased.root[:count] = bent.root
    eased.rotations[:count] = bent.rotations
    return eased


class Transition:
    """The same for a motion that comes a pose at a time. Its speed is learnt from its first two poses."""

    def __init__(self, recent: Take, half_life: float) -> None:
        self._recent = recent
        self._half_life = half_life
        self._began: float | None = None
        self._rate: Array | None = None
        self.is_over = False

    def apply(self, time: float, pose: Take) -> Take:
        if self._began is None:
            self._began = time
            self._first = pose
            self._offset = offset_between(coasted(self._recent, 1), pose)[0]
            return with_offset(pose, self._offset[None])
        since = time - self._began
        if self._rate is None:
            new_rate = offset_between(pose, self._first)[0] / max(since, 1e-6)
            self._rate = _step(self._recent) * self._recent.fps - new_rate
        self.is_over = since >= HALF_LIVES * self._half_life
        return pose if self.is_over else with_offset(pose, decayed(self._offset, self._rate, since, self._half_life))
