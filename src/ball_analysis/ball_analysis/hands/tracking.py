"""From what a device sees to two hands that never jump."""

from itertools import permutations
from math import dist, exp, isnan

import numpy as np

from ball_motion.hands import SIGNS, USUAL_SPACING, Hand
from ball_motion.rotations import Array

CALM_BANDWIDTH = 22.0
BANDWIDTH_GAIN = 32.0
"""The filter's rad/s at rest, and for each m/s of speed: still hands are steady, and quick ones do not lag."""
MISS_GAIN = 8.0
"""Each metre by which the filter missed counts as this many m/s, so that it opens up as a movement starts."""
WIDEST_PACE = 2.0
"""m/s, beyond which the bandwidth grows no more."""

LOST_SECONDS = 0.1  # A hand that is unseen for longer is lost.
COAST_SECONDS = 0.07  # The time constant with which a lost hand stops.
HOME_SECONDS = 0.7  # Once it is unseen for this long, it takes a second to go to rest.
REJOIN_SECONDS = 0.09  # The time constant with which a hand that is found again makes up its jump,
REJOIN_SPEED = 2.5  # at no more than these m/s.
JITTER_METRES = 0.06  # A reading that misses by more than this,
FASTEST_SPEED = 6.0  # and by what these m/s explain, is of another hand.
AXES_SECONDS = 0.06  # The time constant with which the axes follow.
LONGEST_AXES_STEP = 0.03  # A longer gap counts as these seconds, so that the axes do not jump after it.

# What it costs, in metres, to give a hand to a track that has had none for FORGOTTEN_SECONDS.
FORGOTTEN_SECONDS = 4 * LOST_SECONDS
NEW_HAND_COST = 0.15
FROM_REST_COST = 0.3  # For each metre from where the track rests.
WRONG_SIDE_COST = 0.1  # If the device takes it for the other hand.

_ORIGIN = (0, 0, 0)
"""`math.dist` from here is a quicker length than numpy's, for one vector."""


class Track:
    """One hand, in metres and seconds. `seen` is the time of its last reading.

    `axes` (3, 3) are where its fingers point, its palm's normal and the way to its elbow, or zero.
    """

    def __init__(self, sign: float) -> None:
        self.rest = np.array([0, sign * USUAL_SPACING / 2, 0])
        self.velocity = np.zeros(3)
        self.axes = np.zeros((3, 3))
        self.seen = -np.inf
        self._position = self.rest.copy()
        self._offset = np.zeros(3)  # From the filter's position to the one that is shown. It fades.
        self._time = 0.0

    def is_live(self, time: float) -> bool:
        return time - self.seen < HOME_SECONDS

    def palm(self, time: float) -> Array:
        """The palm's position. A hand that is lost coasts to a stop, waits, and then goes to rest."""
        since = max(time - self._time, 0.0)
        coasted = self.velocity * (COAST_SECONDS * (1 - exp(-since / COAST_SECONDS)))
        position = self._position + coasted + self._offset * exp(-since / REJOIN_SECONDS)
        homeward = min(time - self.seen - HOME_SECONDS, 1.0)
        if homeward <= 0:
            return position
        eased = homeward * homeward * (3 - 2 * homeward)
        return position + (self.rest - position) * eased

    def observe(self, time: float, hand: Hand) -> None:
        """Take a reading. One that is no newer than the last is ignored."""
        step = time - self.seen
        if step <= 0:
            return
        expected = self._position + self.velocity * min(step, LOST_SECONDS)
        if step > LOST_SECONDS or dist(hand.palm, expected) > JITTER_METRES + FASTEST_SPEED * step:
            self._restart(time, hand.palm)
        else:
            self._correct(expected, hand.palm - expected, step)
        self.axes += (_axes_of(hand) - self.axes) * (1 - exp(-min(step, LONGEST_AXES_STEP) / AXES_SECONDS))
        self.seen = self._time = time

    def _restart(self, time: float, palm: Array) -> None:
        """For a hand that is found again, or is another: start afresh, and hide the jump in the offset."""
        self._offset = self.palm(time) - palm
        self._position = palm.copy()
        self.velocity = np.zeros(3)

    def _correct(self, expected: Array, miss: Array, step: float) -> None:
        """One step of an alpha-beta filter with two equal poles, which follows a steady speed exactly."""
        pace = dist(self.velocity, _ORIGIN) + MISS_GAIN * dist(miss, _ORIGIN)
        bandwidth = CALM_BANDWIDTH + BANDWIDTH_GAIN * min(pace, WIDEST_PACE)
        pole = exp(-bandwidth * step)
        self._position = expected + miss * (1 - pole * pole)
        self.velocity = self.velocity + miss * ((1 - pole) ** 2 / step)
        fastest_fade = REJOIN_SPEED * step / (dist(self._offset, _ORIGIN) + 1e-9)
        self._offset = self._offset * exp(-min(step / REJOIN_SECONDS, fastest_fade))


def _axes_of(hand: Hand) -> Array:
    """Unit vectors as in `Track.axes`. Those that the device does not give are zero."""
    base = hand.palm if isnan(hand.wrist[0]) else hand.wrist
    axes = np.array([hand.finger - base, hand.normal, hand.elbow - hand.palm])
    axes[np.isnan(axes)] = 0
    return axes / (np.sqrt((axes * axes).sum(axis=1, keepdims=True)) + 1e-9)


class Tracker:
    """Hands are told apart by where they are. A device's ids and sides change too often to be believed.

    `tracks` are the left and the right one.
    """

    def __init__(self) -> None:
        self.tracks = [Track(sign) for sign in SIGNS]

    def observe(self, time: float, hands: list[Hand]) -> None:
        """Give each track the hand in view that suits it best."""
        if not hands:
            return
        left, right = self.tracks
        left_costs = _costs(left, time, hands, wrong_side="r")
        right_costs = _costs(right, time, hands, wrong_side="l")
        if len(hands) == 1:
            nearer = right if right_costs[0] < left_costs[0] else left
            nearer.observe(time, hands[0])
            return
        pairs = permutations(range(len(hands)), 2)
        left_index, right_index = min(pairs, key=lambda pair: left_costs[pair[0]] + right_costs[pair[1]])
        left.observe(time, hands[left_index])
        right.observe(time, hands[right_index])


def _costs(track: Track, time: float, hands: list[Hand], *, wrong_side: str) -> list[float]:
    """How badly each hand suits a track, in metres."""
    if time - track.seen < FORGOTTEN_SECONDS:
        palm = track.palm(time)
        return [dist(hand.palm, palm) for hand in hands]
    costs = []
    for hand in hands:
        cost = NEW_HAND_COST + FROM_REST_COST * dist(hand.palm, track.rest)
        if hand.side == wrong_side:
            cost += WRONG_SIDE_COST
        costs.append(cost)
    return costs
