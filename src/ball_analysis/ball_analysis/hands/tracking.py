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

# Two tracks change hands once they have lain crossed for long enough, which depends on what the device says.
CROSSED_METRES = 0.05  # The left one is at least this far to the right of the other.
DENIED_SECONDS = 0.3  # The device gives them the other sides. Its slips are shorter than this.
UNLABELLED_SECONDS = 1.5  # It does not tell them apart. No trick keeps the arms crossed for so long.
CONFIRMED_SECONDS = 5.0  # It agrees that they are crossed, but so does one whose picture is mirrored.

_SIDES = ("l", "r")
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
        self._has_let_go = False

    def is_live(self, time: float) -> bool:
        return time - self.seen < HOME_SECONDS

    def palm(self, time: float) -> Array:
        """The palm's position. A hand that is lost coasts to a stop, waits, and then goes to rest."""
        since = max(time - self._time, 0.0)
        position = self._coasted(time) + self._offset * exp(-since / REJOIN_SECONDS)
        homeward = min(time - self.seen - HOME_SECONDS, 1.0)
        if homeward <= 0:
            return position
        eased = homeward * homeward * (3 - 2 * homeward)
        return position + (self.rest - position) * eased

    def expected_palm(self, time: float) -> Array | None:
        """Where its hand's next reading should be, which `palm` may still be on its way to. None if it has no hand."""
        if self._has_let_go or time - self.seen >= FORGOTTEN_SECONDS:
            return None
        return self._coasted(time)

    def let_go(self) -> None:
        """Give up the hand that it follows. The next reading is of another."""
        self._has_let_go = True

    def _coasted(self, time: float) -> Array:
        since = max(time - self._time, 0.0)
        return self._position + self.velocity * (COAST_SECONDS * (1 - exp(-since / COAST_SECONDS)))

    def observe(self, time: float, hand: Hand) -> None:
        """Take a reading. One that is no newer than the last is ignored."""
        step = time - self.seen
        if step <= 0:
            return
        expected = self._position + self.velocity * min(step, LOST_SECONDS)
        is_another = self._has_let_go or dist(hand.palm, expected) > JITTER_METRES + FASTEST_SPEED * step
        if is_another or step > LOST_SECONDS:
            self._restart(time, hand.palm)
        else:
            self._correct(expected, hand.palm - expected, step)
        self.axes += (_axes_of(hand) - self.axes) * (1 - exp(-min(step, LONGEST_AXES_STEP) / AXES_SECONDS))
        self.seen = self._time = time

    def _restart(self, time: float, palm: Array) -> None:
        """For a hand that is found again, or is another: start afresh, and hide the jump in the offset."""
        self._offset = self.palm(time) - palm
        self._position = palm.copy()
        self._has_let_go = False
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
    """Hands are told apart by where they are. A device's ids and sides change too often to be believed at once.

    `tracks` are the left and the right one.
    """

    def __init__(self) -> None:
        self.tracks = [Track(sign) for sign in SIGNS]
        self._time = 0.0
        self._doubt = 0.0  # It grows while the tracks seem to have each other's hands. At 1 they change.

    def observe(self, time: float, hands: list[Hand]) -> None:
        """Give each track the hand in view that suits it best."""
        if not hands:
            return
        matched = self._match(time, hands)
        step = min(max(time - self._time, 0.0), LOST_SECONDS)
        self._time = time
        patience = self._patience(time, matched)
        self._doubt = self._doubt + step / patience if patience else 0.0
        if self._doubt >= 1:
            self._doubt = 0.0
            matched.reverse()
            for track in self.tracks:
                track.let_go()
        for track, hand in zip(self.tracks, matched):
            if hand:
                track.observe(time, hand)

    def _match(self, time: float, hands: list[Hand]) -> list[Hand | None]:
        """The hand for the left track and for the right one."""
        left, right = self.tracks
        left_costs = _costs(left, time, hands, wrong_side="r")
        right_costs = _costs(right, time, hands, wrong_side="l")
        if len(hands) == 1:
            return [None, hands[0]] if right_costs[0] < left_costs[0] else [hands[0], None]
        pairs = permutations(range(len(hands)), 2)
        left_index, right_index = min(pairs, key=lambda pair: left_costs[pair[0]] + right_costs[pair[1]])
        return [hands[left_index], hands[right_index]]

    def _patience(self, time: float, matched: list[Hand | None]) -> float | None:
        """For how many seconds a match like this one is put up with. None if nothing is wrong with it."""
        left, right = matched
        if left and right:
            if right.palm[1] - left.palm[1] < CROSSED_METRES:
                return None
            if left.side == right.side:
                return UNLABELLED_SECONDS
            return DENIED_SECONDS if left.side == "r" or right.side == "l" else CONFIRMED_SECONDS
        for index, hand in enumerate(matched):
            other = 1 - index
            if hand and hand.side == _SIDES[other] and not self.tracks[other].is_live(time):
                is_on_other_side = SIGNS[other] * hand.palm[1] > CROSSED_METRES
                return DENIED_SECONDS if is_on_other_side else None
        return None


def _costs(track: Track, time: float, hands: list[Hand], *, wrong_side: str) -> list[float]:
    """How badly each hand suits a track, in metres."""
    palm = track.expected_palm(time)
    if palm is not None:
        return [dist(hand.palm, palm) for hand in hands]
    costs = []
    for hand in hands:
        cost = NEW_HAND_COST + FROM_REST_COST * dist(hand.palm, track.rest)
        if hand.side == wrong_side:
            cost += WRONG_SIDE_COST
        costs.append(cost)
    return costs
