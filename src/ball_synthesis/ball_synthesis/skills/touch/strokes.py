"""An action's model: its poses along the path of its leading part. A stroke picks one, and then drives it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_synthesis.stunts import stunt

SHORTEST_STROKE = 0.13
DECIDING_STROKE = 0.4
"""Metres. A stroke begins nothing before the first, and from the second takes the best action even in a close race."""
SLOWEST_STROKE = 0.6
"""m/s. A slower drag only poses."""
WORST_FIT = 0.27
"""The mean gap between a stroke and a path, as a share of its length, beyond which it is not that action."""
CLEAR_RATIO, CLEAR_MARGIN = 1.5, 0.06
"""A shorter stroke decides only if every other action fits worse by this ratio and margin."""
SIZES = (0.7, 1.0, 1.4)
SIZE_COST = 0.1
"""A stroke may be drawn at these sizes, at this cost for each unit of the size's logarithm."""
TREMBLE = 0.015
"""Metres. A finger that trembles by less before it sets out must not add to the stroke's length."""
SPEED_SECONDS = 0.1
START_METRES = 0.3
END_ON = 0.5
"""An action whose first START_METRES show less than this share of its length is left out."""
_SHARES = np.linspace(0, 1, 9)[1:]
# A driving finger is sought this far back and on along the path. Going far costs a little, and going back more.
_SEARCH_METRES = np.linspace(-0.25, 0.35, 25)
_SEARCH_COSTS = 0.03 * abs(_SEARCH_METRES) + 0.15 * np.maximum(-_SEARCH_METRES, 0)


def _lengths(points: Array) -> Array:
    """Metres along a line through points (n, 3), up to each."""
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

    def at_power(self, power: float) -> "ActionModel":
        """For playing whole: its `peak` is left as it was."""
        return self if power == 1 else replace(self, take=stunt(self.take, power=power))

    def misfit(self, stroke: Array, across: Array) -> float:
        """How far a stroke (n, 3) is from the start of the path as the camera sees it, as a share of its length."""
        seen = (self.path - self.path[0]) @ across
        seen_lengths = _lengths(seen)
        true_lengths = _lengths(self.path)
        if np.interp(START_METRES, true_lengths, seen_lengths) < END_ON * min(START_METRES, true_lengths[-1]):
            return np.inf
        stroke_lengths = _lengths(stroke)
        length = stroke_lengths[-1]
        drawn = curves.linear(stroke_lengths, stroke - stroke[0], _SHARES * length)

        def misfit_at(size: float) -> float:
            expected = curves.linear(seen_lengths, seen, _SHARES * length / size) * size
            return float(rot.norm(expected - drawn).mean() / length + SIZE_COST * abs(np.log(size)))

        return min(map(misfit_at, SIZES))

    def frame_near(self, finger: Finger, offset: Array, frame: float) -> float:
        """The frame, near to `frame`, at which the finger is. Where the path doubles, it goes on rather than back."""
        frames = np.arange(len(self.along))
        tried = np.interp(frame, frames, self.along) + _SEARCH_METRES
        gaps = rot.norm((curves.linear(self.along, self.path, tried) + offset - finger.origin) @ finger.across)
        return float(np.interp(tried[(gaps + _SEARCH_COSTS).argmin()], self.along, frames))


def begun_action(actions: Sequence[ActionModel], finger: Finger, times: Array, stroke: Array) -> ActionModel | None:
    """The one that a finger's stroke (n, 3) so far begins, if it is quick, fits, and could be no other."""
    candidates = [action for action in actions if action.joint == finger.joint]
    if not candidates or len(stroke) < 3 or finger.pinned or not finger.direction.any():
        return None
    stroke = curves.smooth(stroke @ finger.across, 1.5)
    speed = rot.norm(stroke[-1] - curves.linear(times, stroke, times[-1:] - SPEED_SECONDS)[0]) / SPEED_SECONDS
    if speed < SLOWEST_STROKE or rot.norm(stroke - stroke[0]).max() < SHORTEST_STROKE:
        return None

    stroke = _without_tremble(stroke)
    misfits = np.array([action.misfit(stroke, finger.across) for action in candidates])
    best = candidates[int(misfits.argmin())]
    rival = min((misfit for misfit, other in zip(misfits, candidates) if other.name != best.name), default=np.inf)
    is_clear = rival > CLEAR_RATIO * misfits.min() + CLEAR_MARGIN or _lengths(stroke)[-1] > DECIDING_STROKE
    return best if misfits.min() < WORST_FIT and is_clear else None


def _without_tremble(stroke: Array) -> Array:
    kept = [stroke[0]]
    for point in stroke[1:]:
        if rot.norm(point - kept[-1]) > TREMBLE:
            kept.append(point)
    return np.array(kept)
