"""An action's model: its poses along the path of its leading part. A stroke picks one, and then drives it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_motion.take import Take

SHORTEST_STROKE = 0.13
DECIDING_STROKE = 0.4
SLOWEST_STROKE = 0.6
"""m/s. A slower drag only poses."""
WORST_FIT = 0.27
END_ON = 0.5
"""An action whose start shows less than this share of its length is left out."""
_SHARES = np.linspace(0, 1, 9)[1:]


def _lengths(points: Array) -> Array:
    return np.concatenate([[0], np.cumsum(rot.norm(np.diff(points, axis=0)))])


@dataclass(frozen=True, eq=False)
class ActionModel:
    """`joint` leads, and is furthest at the frame `peak`."""

    name: str
    joint: str
    take: Take
    peak: int

    @cached_property
    def path(self) -> Array:
        return self.take.position(self.joint)

    @cached_property
    def along(self) -> Array:
        """Metres along the path, with a little for time, so that it rises even where the part is still."""
        return _lengths(self.path) + 0.002 * np.arange(len(self.path))

    def misfit(self, stroke: Array, across: Array) -> float:
        """Of a stroke (n, 3) to the start of the path as the camera sees it, as a share of its length. It may be of
        another size."""
        seen, own = (self.path - self.path[0]) @ across, _lengths(stroke)
        lengths, whole = _lengths(seen), _lengths(self.path)
        if np.interp(0.3, whole, lengths) < END_ON * min(0.3, whole[-1]):
            return np.inf
        drawn = curves.linear(own, stroke - stroke[0], _SHARES * own[-1])
        return min(
            float(rot.norm(curves.linear(lengths, seen, _SHARES * own[-1] / size) * size - drawn).mean() / own[-1])
            + 0.1 * abs(np.log(size))
            for size in (0.7, 1.0, 1.4)
        )

    def frame_near(self, finger: Finger, offset: Array, frame: float) -> float:
        """Where on the path, within a short way of `frame`, the finger is. It goes on rather than back where the
        path doubles."""
        here = np.interp(frame, np.arange(len(self.along)), self.along)
        steps = np.linspace(-0.25, 0.35, 25)
        gaps = rot.norm((curves.linear(self.along, self.path, here + steps) + offset - finger.origin) @ finger.across)
        best = steps[(gaps + 0.15 * np.maximum(-steps, 0) + 0.03 * abs(steps)).argmin()]
        return float(np.interp(here + best, self.along, np.arange(len(self.along))))


def begun_action(actions: Sequence[ActionModel], finger: Finger, times: Array, stroke: Array) -> ActionModel | None:
    """The one that a finger's stroke (n, 3) so far begins, if it is quick, fits, and could be no other."""
    own = [action for action in actions if action.joint == finger.joint]
    if not own or len(stroke) < 3 or finger.pinned or not finger.direction.any():
        return None
    stroke = curves.smooth(stroke @ finger.across, 1.5)
    lately = stroke[-1] - curves.linear(times, stroke, times[-1:] - 0.1)[0]
    if rot.norm(lately) < 0.1 * SLOWEST_STROKE or rot.norm(stroke - stroke[0]).max() < SHORTEST_STROKE:
        return None
    kept = [0]
    for place in range(1, len(stroke)):  # A finger that trembles before it sets out must not add to the length.
        if rot.norm(stroke[place] - stroke[kept[-1]]) > 0.015:
            kept.append(place)
    misfits = np.array([action.misfit(stroke[kept], finger.across) for action in own])
    best = own[int(misfits.argmin())]
    rival = min((misfit for misfit, other in zip(misfits, own) if other.name != best.name), default=np.inf)
    clear = rival > 1.5 * misfits.min() + 0.06 or _lengths(stroke[kept])[-1] > DECIDING_STROKE
    return best if misfits.min() < WORST_FIT and clear else None
