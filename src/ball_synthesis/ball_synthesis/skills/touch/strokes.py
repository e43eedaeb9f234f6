"""Which action a finger's stroke begins, and how far through that action the finger then is.

Only the directions of a stroke's legs choose the action, and the finger turns where it likes. So a stroke may be of any
size, with sharp or round corners. All is measured across the finger's ray, as the camera sees it.
"""

from collections.abc import Sequence
from math import radians

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.rotations import Array
from ball_synthesis.skills.touch.action_model import ActionModel

SHORTEST_STROKE = 0.13
SLOWEST_STROKE = 0.6
"""A finger must go this many metres at this many m/s. A slower drag only poses."""
DECIDING_STROKE = 0.35
CLEAR_ANGLE = radians(30)
"""Until it has gone these metres, a stroke begins an action only if every other is further off by this angle."""
AIM_SECONDS = 0.6
"""A stroke's direction is taken over this time, which is enough for the slowest to be deciding."""
WIDEST_AIM = radians(45)
WIDEST_SWING = radians(60)
"""How far off the first leg may be, and the swing after a wind-up."""
SHORTEST_WIND_UP = 0.07
TURNED_METRES = 0.04
"""A finger that has come this far along the swing has left the wind-up."""
END_ON = 0.5
"""An action is left out if a leg of its stroke shows less than this share of its length."""
COMMITTED = 0.45
COMMITTED_AFTER_WIND_UP = 0.22
"""The share of the swing from which an action that is let go runs on. To turn the corner already shows intent."""
RELEASED = 0.9
"""The share of the swing from which it runs on even under the finger."""


class Drive:
    """A finger's progress through an action's stroke. `points` (n, 3) are where it has been since it set out."""

    def __init__(self, action: ActionModel, finger: Finger, points: Array) -> None:
        self.action = action
        self.finger_id = finger.id
        self.frame = 0.0
        self.is_committed = False
        self.is_released = False
        self.stray = np.zeros(3)
        """Metres by which the finger is beside the swing."""
        self._across = finger.across
        self._legs = action.stroke.legs @ finger.across
        self._start = self._corner = points[0]
        self._is_winding_up = action.stroke.wind_up is not None
        for point in points:
            self._move_to(point)

    def follow(self, finger: Finger) -> None:
        self._move_to(finger.nearest(self._start))

    def _move_to(self, point: Array) -> None:
        if self._is_winding_up:
            self._wind_up(point)
        if not self._is_winding_up and not self.is_released:
            self._swing(point)

    def _wind_up(self, point: Array) -> None:
        wind_up, swing = self._legs
        if (point - self._corner) @ _outward(self._legs) > 0:
            self._corner = point
        self._is_winding_up = (point - self._corner) @ rot.unit(swing) < TURNED_METRES
        share = np.clip(_share(self._corner - self._start, wind_up), 0, 1)
        self.frame = self.action.frame_between(0, self.action.stroke.turn, share)

    def _swing(self, point: Array) -> None:
        stroke = self.action.stroke
        swing = self._legs[-1]
        way = (point - self._corner) @ self._across
        share = _share(way, swing)
        self.stray = way - share * swing
        self.frame = self.action.frame_between(stroke.turn, self.action.peak, min(share, 1))
        self.is_committed = share >= (COMMITTED if stroke.wind_up is None else COMMITTED_AFTER_WIND_UP)
        self.is_released = share >= RELEASED


def begun_action(actions: Sequence[ActionModel], finger: Finger, times: Array, points: Array) -> Drive | None:
    """The one that a finger's points (n, 3) so far begin, if it is quick, fits, and could be no other."""
    if finger.pinned or not finger.direction.any() or not _is_quick(times, points, finger):
        return None
    candidates = [action for action in actions if action.joint == finger.joint and _is_side_on(action, finger)]
    for action in candidates:
        if _has_wound_up_and_swung(action, finger, times, points):
            return Drive(action, finger, points)

    first = min(int(np.searchsorted(times, times[-1] - AIM_SECONDS)), len(times) - 2)
    way = (points[-1] - points[first]) @ finger.across
    angles = {action: _angle(way, action.stroke.legs[0] @ finger.across) for action in candidates}
    best = min(angles, key=lambda action: angles[action], default=None)
    if best is None or angles[best] > WIDEST_AIM:
        return None
    rival = min((angle for action, angle in angles.items() if action.name != best.name), default=np.inf)
    is_clear = rival > angles[best] + CLEAR_ANGLE or rot.norm(way) > DECIDING_STROKE
    return Drive(best, finger, points[first:]) if is_clear else None


def _is_quick(times: Array, points: Array, finger: Finger) -> bool:
    """Whether it has just covered the shortest stroke in time."""
    since = times[-1] - SHORTEST_STROKE / SLOWEST_STROKE
    recent = points[times > since]
    if times[0] < since:
        recent = np.concatenate([curves.linear(times, points, np.array([since])), recent])
    return bool(rot.norm((points[-1] - recent) @ finger.across).max() >= SHORTEST_STROKE)


def _is_side_on(action: ActionModel, finger: Finger) -> bool:
    legs = action.stroke.legs
    return bool((rot.norm(legs @ finger.across) >= END_ON * rot.norm(legs)).all())


def _has_wound_up_and_swung(action: ActionModel, finger: Finger, times: Array, points: Array) -> bool:
    """The wind-up may have been small, or slow, as when a catapult is drawn."""
    if action.stroke.wind_up is None:
        return False
    legs = action.stroke.legs @ finger.across
    corner = int((points @ _outward(legs)).argmax())
    wind_up = (points[corner] - points[0]) @ finger.across
    swing = (points[-1] - points[corner]) @ finger.across
    has_wound_up = rot.norm(wind_up) >= SHORTEST_WIND_UP and _angle(wind_up, legs[0]) <= WIDEST_AIM
    return bool(
        has_wound_up and _angle(swing, legs[1]) <= WIDEST_SWING and _is_quick(times[corner:], points[corner:], finger)
    )


def _outward(legs: Array) -> Array:
    """The direction in which the corner between two legs points."""
    return rot.unit(legs[0]) - rot.unit(legs[1])


def _share(way: Array, leg: Array) -> float:
    return float(way @ leg / (leg @ leg))


def _angle(one: Array, other: Array) -> float:
    return float(np.arccos(np.clip(rot.unit(one) @ rot.unit(other), -1, 1)))
