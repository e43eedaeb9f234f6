"""An action's model: its take, its leading part, and the simple stroke that stands for that part's path."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ball_motion import ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_synthesis.mime.standing import standing_take
from ball_synthesis.stunts import stunt

SHORTEST_BACKSWING = 0.25
SHALLOWEST_CROUCH = 0.08
"""Metres. With less, an action has no wind-up, and its stroke is one straight line."""
LONGEST_SWING = 0.7
"""Metres. A longer stroke would run off a phone's screen."""
BACKSWING_RISE = 0.5
"""The share of a backswing's height that its stroke keeps, so that it differs clearly from a stroke upward."""
CROUCH = np.array([0, 0, -0.3])
LEAP_RISE = 0.55
LEAP_LEAN = 0.3
"""Metres that the stroke of a leap goes up, and at most along the floor."""
STILL_METRES = 0.002
"""What each frame adds to the way along a path, so that this rises even where the part is still."""


@dataclass(frozen=True, eq=False)
class Stroke:
    """Straight legs (3,) in metres: a `wind_up`, if it has one, and a `swing`. They meet at the frame `turn`."""

    wind_up: Array | None
    swing: Array
    turn: int = 0

    @property
    def legs(self) -> Array:
        return np.array([self.swing] if self.wind_up is None else [self.wind_up, self.swing])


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
    def stroke(self) -> Stroke:
        """What a person draws for it. Nobody can retrace the path itself."""
        return self._limb_stroke() if ik.ends_limb(self.joint) else self._leap_stroke()

    def at_power(self, power: float) -> "ActionModel":
        """For playing whole: its `peak` is left as it was."""
        return self if power == 1 else replace(self, take=stunt(self.take, power=power))

    def frame_between(self, first: int, last: int, share: float) -> float:
        """The frame at which the leading part has gone a share of its way between two others."""
        metres = self._along[first] + share * (self._along[last] - self._along[first])
        return float(np.interp(metres, self._along, np.arange(len(self._along))))

    @cached_property
    def _along(self) -> Array:
        steps = rot.norm(np.diff(self.path, axis=0)) + STILL_METRES
        return np.concatenate([[0], np.cumsum(steps)])

    def _limb_stroke(self) -> Stroke:
        """A finger lands where the limb hangs, but the take may begin in a guard. So it is aimed from halfway."""
        start = (self.path[0] + standing_take()[:1].position(self.joint)[0]) / 2
        target = self.path[self.peak]
        gains = (self.path[: self.peak + 1] - self.path[0]) @ rot.unit(target - self.path[0])
        turn = int(gains.argmin())
        if gains[turn] > -SHORTEST_BACKSWING:
            return Stroke(None, _at_most(target - start, LONGEST_SWING))
        wind_up = (self.path[turn] - start) * [1, 1, BACKSWING_RISE]
        return Stroke(wind_up, target - start - wind_up, turn)

    def _leap_stroke(self) -> Stroke:
        """Down, and then up and the way that the part travels."""
        heights = self.take.root[: self.peak + 1, 2]
        top = int(heights.argmax())
        turn = int(heights[: top + 1].argmin())
        travel = (self.path[top] - self.path[turn]) * [1, 1, 0]
        swing = _at_most(travel, LEAP_LEAN) + LEAP_RISE * rot.UP
        if heights[0] - heights[turn] < SHALLOWEST_CROUCH:
            return Stroke(None, swing)
        return Stroke(CROUCH, swing, turn)


def _at_most(vector: Array, metres: float) -> Array:
    return vector * min(metres / (rot.norm(vector) + 1e-9), 1)
