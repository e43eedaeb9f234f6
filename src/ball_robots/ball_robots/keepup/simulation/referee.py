"""The person beside the robot, who serves the ball by dropping it, counts, and takes a dead ball away."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from ball_motion.rotations import Array

ARM_HOLD, HUMANOID_HOLD = 1.0, 2.5
"""Seconds for which the ball is shown before it is dropped. A humanoid must first get onto one foot."""
SERVE_SPREAD = 0.008
"""The standard deviation, in metres, with which the hand misses the place that was asked for."""
RELEASE_SPREAD = 0.02
"""The same of the ball's velocity as it leaves the hand, in m/s."""
WISH_SECONDS = 0.5
"""A wish for a ball lapses if it is not repeated within this."""
SHORTEST_FLIGHT = 0.15
"""Seconds clear of everything, before a contact counts as a touch."""
LONGEST_WITHOUT_TOUCH = 2.0
"""Seconds. After that the ball has come to rest on the robot."""
CLEARING_SECONDS = 0.6
"""For which a dead ball is left to bounce."""


class Phase(Enum):
    AWAY = auto()
    HELD = auto()
    IN_PLAY = auto()
    DEAD = auto()


@dataclass
class Score:
    """`rallies` has the touches of each serve. A touch is one of the paddle or a foot, after a free flight."""

    rallies: list[int] = field(default_factory=list)
    drops: int = 0
    falls: int = 0

    @property
    def touches(self) -> int:
        """Since the last serve."""
        return self.rallies[-1] if self.rallies else 0

    @property
    def best(self) -> int:
        return max(self.rallies, default=0)


class Referee:
    """While the ball is `HELD` it is at `hand`, and it then leaves at `release_velocity`."""

    def __init__(self, hold_seconds: float, random: np.random.Generator) -> None:
        self._hold_seconds = hold_seconds
        self._random = random
        self.phase = Phase.AWAY
        self.score = Score()
        self.hand = np.zeros(3)
        self.release_velocity = np.zeros(3)
        self._wish = np.zeros(3)
        self._wish_time = -np.inf
        self._served_wish = self._wish
        self._since = 0.0
        self._contact_time = 0.0

    def wish(self, time: float, point: Array) -> None:
        """Hear where the robot wants the ball to be dropped from."""
        self._wish = point
        self._wish_time = time

    def watch(self, time: float) -> None:
        is_wanted = time - self._wish_time < WISH_SECONDS
        elapsed = time - self._since
        if self.phase == Phase.AWAY and is_wanted:
            self._show(time)
        elif self.phase == Phase.HELD:
            has_moved = np.linalg.norm(self._wish - self._served_wish) > 3 * SERVE_SPREAD
            if has_moved or not is_wanted:
                self.take_ball()
            elif elapsed >= self._hold_seconds:
                self._release(time)
        elif self.phase == Phase.IN_PLAY and elapsed > LONGEST_WITHOUT_TOUCH:
            self._call_drop(time)
        elif self.phase == Phase.DEAD and elapsed > CLEARING_SECONDS:
            self.take_ball()

    def see_contact(self, time: float, *, is_floor: bool, is_limb: bool) -> None:
        if self.phase != Phase.IN_PLAY:
            return
        if is_floor:
            self._call_drop(time)
        elif is_limb and time - self._contact_time >= SHORTEST_FLIGHT:
            self.score.rallies[-1] += 1
            self._since = time
        self._contact_time = time

    def take_ball(self) -> None:
        self.phase = Phase.AWAY

    def _show(self, time: float) -> None:
        self.phase = Phase.HELD
        self._since = time
        self._served_wish = self._wish
        self.hand = self._wish + self._random.normal(0, SERVE_SPREAD, 3)

    def _release(self, time: float) -> None:
        self.phase = Phase.IN_PLAY
        self._since = time
        self._contact_time = time
        self.release_velocity = self._random.normal(0, RELEASE_SPREAD, 3)
        self.score.rallies.append(0)

    def _call_drop(self, time: float) -> None:
        self.phase = Phase.DEAD
        self._since = time
        self.score.drops += 1
