"""One hand's strokes, which can still be changed once they are planned."""

from copy import copy

import numpy as np

from ball_analysis.hands.cycles import USUAL
from ball_motion.hands import USUAL_SPACING
from ball_motion.rotations import Array
from ball_synthesis.skills.hands import throwing
from ball_synthesis.skills.hands.hand_track import HandTrack, Key

CHANGE_SECONDS = 0.18
"""A hand goes over to a changed way in this time."""
KEPT_SECONDS = 0.5


class Arm:
    """A stroke goes from one throw or rest to the next, by way of any catches. The `track` is the hand's way."""

    def __init__(self, side: int, time: float) -> None:
        self._home = throwing.spot(side, USUAL_SPACING)
        self._ends = [self.rest_key(time)]
        self._catches: list[Key] = []
        self.track = HandTrack(side, self._ends[0])

    @property
    def last(self) -> Key:
        """The end of the last stroke that is planned."""
        return self._ends[-1]

    @property
    def coming_catches(self) -> list[Key]:
        """Those that no stroke holds yet."""
        return [key for key in self._catches if key.time > self.last.time]

    @property
    def ends_at_rest(self) -> bool:
        return not self.last.velocity.any() and not self.coming_catches

    @property
    def busy(self) -> list[float]:
        """The seconds of its catches, and of its strokes' ends."""
        return [key.time for key in (*self._catches, *self._ends)]

    def rest_key(self, time: float, offset: Array | float = 0.0) -> Key:
        return Key(time, self._home + offset, np.zeros(3))

    def wait_until(self, time: float) -> None:
        """A hand that is at rest begins its next stroke no sooner."""
        if time > self.last.time and not self.last.velocity.any():
            self._ends.append(Key(time, self.last.position, self.last.velocity))
            self.track.go_back_to(self.last)

    def add_stroke(self, end: Key) -> None:
        self._ends.append(end)
        self._extend(end)

    def add_catch(self, key: Key, now: float) -> None:
        self._catches = sorted([*self._catches, key], key=lambda own: own.time)
        if key.time < self.last.time:
            self._retrace(now)

    def hold_back(self, throw: Key, now: float) -> None:
        """End a stroke at rest, in place of its throw."""
        self._ends[self._ends.index(throw)] = self.rest_key(throw.time)
        self._retrace(now)

    def remove_catch(self, key: Key) -> None:
        """A stroke that is already planned still goes to meet it."""
        if key.time > self.last.time:
            self._catches.remove(key)

    def forget_before(self, time: float) -> None:
        while len(self._ends) > 1 and self._ends[1].time < time:
            del self._ends[0]
        self._catches = [key for key in self._catches if key.time > self._ends[0].time]
        self.track.forget_before(min(time - KEPT_SECONDS, self._ends[0].time))

    def _extend(self, end: Key) -> None:
        between = [key for key in self._catches if self.track.last.time < key.time < end.time]
        self.track.extend(between, end, USUAL)

    def _retrace(self, now: float) -> None:
        old = copy(self.track)
        self.forget_before(now)
        self.track.go_back_to(self._ends[0])
        for end in self._ends[1:]:
            self._extend(end)
        self.track.ease_from(old, now, CHANGE_SECONDS)
