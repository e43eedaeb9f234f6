"""Where a juggler looks: at each ball near the top of its flight, and now and then after one, toward the hand."""

from typing import NamedTuple

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_physics import flight
from ball_physics.balls import Contact
from ball_synthesis.skills.hands.figure import GAZE_METRES, HEAD, HOME

RESTING_POINT = HOME + 0.3 * rot.UP
RESTING_ATTENTION = 0.05
FOLLOWED_ATTENTION = 4.0
"""How much each of these draws the eyes, where an ordinary throw has 1."""
FOLLOWED_SHARE = 0.13
GOLDEN_RATIO = (1 + 5**0.5) / 2
"""Its multiples choose the throws that are followed, evenly but with no period."""
WATCHED_SHARE = 0.9
"""Of a flight. The catch itself is made by feel."""
EARLY_SECONDS = 0.15
"""The eyes set out for a ball this long before it is thrown."""
LINGER_SECONDS = 0.4
"""They come back from a ball that they have followed in this time."""
BLUR_SHIFTS = np.linspace(-0.16, 0.16, 9)
"""Seconds. The head is heavier than the eyes, and turns to the mean of where they look at these times."""


def brought_near(points: Array) -> Array:
    """Far points (..., 3), moved along the line of sight to the distance at which the head takes every point to be."""
    ahead = points[..., :1] - HEAD[0]
    return np.where(ahead > GAZE_METRES, HEAD + (points - HEAD) * GAZE_METRES / np.maximum(ahead, GAZE_METRES), points)


class _Flight(NamedTuple):
    release: Contact
    lands: float
    is_followed: bool

    def attention(self, times: Array) -> Array:
        peak = self.release.time + max(self.release.velocity[2], 0) / GRAVITY
        start = self.release.time - EARLY_SECONDS
        if self.is_followed:
            return FOLLOWED_ATTENTION * curves.bump(times, start, self.lands, self.lands + LINGER_SECONDS)
        return curves.bump(times, start, min(peak, self.lands - EARLY_SECONDS), self.lands)

    def centres(self, times: Array) -> Array:
        seconds = (times - self.release.time).clip(0, WATCHED_SHARE * (self.lands - self.release.time))
        return brought_near(flight.fly(self.release.centre, self.release.velocity, seconds))


class Gaze:
    """It must be told of each throw a third of a second ahead. With none, it turns to the `resting_point`."""

    def __init__(self, resting_point: Array = RESTING_POINT) -> None:
        self._resting_point = resting_point
        self._flights: list[_Flight] = []
        self._throws = 0

    def expect(self, release: Contact, lands: float) -> None:
        self._throws += 1
        self._flights.append(_Flight(release, lands, self._throws * GOLDEN_RATIO % 1 < FOLLOWED_SHARE))

    def forget_before(self, time: float) -> None:
        self._flights = [each for each in self._flights if each.lands + LINGER_SECONDS > time]

    def watched(self, times: Array) -> Array:
        """The points (times, 3) that the head turns to."""
        shifted = np.add.outer(BLUR_SHIFTS, times).ravel()
        total = np.full(len(shifted), RESTING_ATTENTION)
        points = np.outer(total, self._resting_point)
        for each in self._flights:
            attention = each.attention(shifted)
            total += attention
            points += attention[:, None] * each.centres(shifted)
        return (points / total[:, None]).reshape(-1, len(times), 3).mean(axis=0)
