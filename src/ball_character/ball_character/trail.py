"""A character's last few poses, from which any moment between them can be shown."""

from bisect import bisect_right
from collections import deque

import numpy as np

from ball_character.state import FPS, TICK
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take, join

KEPT_POSES = 6


class PoseTrail:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=KEPT_POSES)
        self._poses: deque[Take] = deque(maxlen=KEPT_POSES)
        self._near: list[Take] = []
        self._near_rows = np.zeros(0)

    def __bool__(self) -> bool:
        return bool(self._poses)

    def add(self, time: float, pose: Take) -> None:
        self._times.append(time)
        self._poses.append(pose)

    @property
    def newest(self) -> Take:
        return self._poses[-1]

    def snapshot(self) -> "Recent":
        return Recent(tuple(self._times), tuple(self._poses))

    def at(self, time: float) -> Take:
        """By a cubic through the poses around a second. It is `Take.at` for one frame, at half the cost."""
        if time >= self._times[-1] - 1e-9:
            return self._poses[-1]
        index = max(bisect_right(self._times, time) - 1, 0)
        share = max(time - self._times[index], 0) / (self._times[index + 1] - self._times[index])
        last = len(self._poses) - 1
        near = [self._poses[min(max(index + step, 0), last)] for step in (-1, 0, 1, 2)]
        if near != self._near:  # A rate above the ticks' asks for several moments between the same poses.
            self._near = near
            self._near_rows = _as_rows(near)
        mixed = _catmull_rom(share).dot(self._near_rows)
        return near[1].with_motion(mixed[None, :3], rot.unit(mixed[3:].reshape(-1, 4))[None])


def _as_rows(poses: list[Take]) -> Array:
    """A row for each pose, of its root and then its rotations, signed like the second pose's so that they mix."""
    rotations = np.concatenate([pose.rotations for pose in poses])
    rotations *= np.copysign(1.0, rot.dot(rotations, rotations[1]))[..., None]  # q and -q are the same rotation.
    roots = np.concatenate([pose.root for pose in poses])
    return np.concatenate([roots, rotations.reshape(len(poses), -1)], axis=1)


def _catmull_rom(share: float) -> Array:
    """The weights of four samples, at a share of the way from the second to the third."""
    square = share**2
    cube = share**3
    doubled = -share + 2 * square - cube, 2 - 5 * square + 3 * cube, share + 4 * square - 3 * cube, cube - square
    return np.array(doubled) / 2


class Recent:
    """Called, it gives the newest pose after the one a tick before it. Most ticks never ask, so it waits until then."""

    def __init__(self, times: tuple[float, ...], poses: tuple[Take, ...]) -> None:
        self._times = times
        self._poses = poses
        self._take: Take | None = None

    def __call__(self) -> Take:
        if self._take is None:
            newest = self._poses[-1]
            now = self._times[-1]
            earlier = max((index for index, time in enumerate(self._times) if time < now - TICK / 2), default=0)
            before = self._poses[earlier]
            seconds = now - self._times[earlier]
            if seconds and abs(seconds - TICK) > 1e-6:  # A prompt skill is stepped at uneven times.
                before = newest.blended(before, np.array([TICK / seconds]))
            both = join([before, newest])
            self._take = Take(newest.skeleton, both.root, both.rotations, FPS)
        return self._take
