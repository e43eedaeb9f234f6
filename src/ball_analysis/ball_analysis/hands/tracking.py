"""From what a device sees to two hands that never jump."""

from math import dist, exp, isnan

import numpy as np

from ball_motion.hands import SIGNS, USUAL_SPACING, Hand
from ball_motion.rotations import Array

CALM_BANDWIDTH = 22.0
BANDWIDTH_GAIN = 32.0
"""The filter's rad/s at rest, and for each m/s of speed: still hands are steady, and quick ones do not lag."""
LOST_SECONDS = 0.1
HOME_SECONDS = 0.7
COAST_SECONDS = 0.07
REJOIN_SECONDS = 0.09
FASTEST = 6.0
TURN_SECONDS = 0.06


class Track:
    """One hand. `axes` (3, 3) are where its fingers point, its palm's normal and the way to its elbow, or zero."""

    def __init__(self, sign: float) -> None:
        self.rest = np.array([0, sign * USUAL_SPACING / 2, 0])
        self.velocity, self.axes, self.seen = np.zeros(3), np.zeros((3, 3)), -np.inf
        self._place, self._gap, self._time = self.rest.copy(), np.zeros(3), 0.0

    def is_live(self, time: float) -> bool:
        return time - self.seen < HOME_SECONDS

    def palm(self, time: float) -> Array:
        """A hand that is lost coasts to a stop, waits, and then goes to rest."""
        since = max(time - self._time, 0.0)
        fading = since / REJOIN_SECONDS
        place = (
            self._place + self.velocity * (COAST_SECONDS * (1 - exp(-since / COAST_SECONDS))) + self._gap * exp(-fading)
        )
        home = min(max(time - self.seen - HOME_SECONDS, 0.0), 1.0)
        return place + (self.rest - place) * (home * home * (3 - 2 * home)) if home else place

    def observe(self, time: float, hand: Hand) -> None:
        """An alpha-beta filter, which follows a steady speed exactly."""
        step = time - self.seen
        if step <= 0:
            return
        expected = self._place + self.velocity * min(step, LOST_SECONDS)
        if step > LOST_SECONDS or dist(hand.palm, expected) > 0.06 + FASTEST * step:
            # Found again, or another hand: start afresh, and hide the difference in a gap that fades.
            self._gap, self._place, self.velocity = self.palm(time) - hand.palm, hand.palm.copy(), np.zeros(3)
        else:
            miss = hand.palm - expected
            pace = dist(self.velocity, (0, 0, 0)) + 8 * dist(miss, (0, 0, 0))
            keep = exp(-(CALM_BANDWIDTH + BANDWIDTH_GAIN * min(pace, 2.0)) * step)
            self._place = expected + miss * (1 - keep * keep)
            self.velocity = self.velocity + miss * ((1 - keep) ** 2 / step)
            self._gap = self._gap * exp(-min(step / REJOIN_SECONDS, 2.5 * step / (dist(self._gap, (0, 0, 0)) + 1e-9)))
        along = hand.finger - (hand.palm if isnan(hand.wrist[0]) else hand.wrist)
        axes = np.array([along, hand.normal, hand.elbow - hand.palm])
        axes[np.isnan(axes)] = 0
        axes /= np.sqrt((axes * axes).sum(axis=1, keepdims=True)) + 1e-9
        self.axes += (axes - self.axes) * (1 - exp(-min(step, 0.03) / TURN_SECONDS))
        self.seen = self._time = time


class Tracker:
    """Hands are told apart by where they are. A device's ids and sides change too often to be believed."""

    def __init__(self) -> None:
        self.tracks = [Track(sign) for sign in SIGNS]

    def observe(self, time: float, hands: list[Hand]) -> None:
        def cost(side: int, hand: Hand) -> float:
            track = self.tracks[side]
            if time - track.seen < 4 * LOST_SECONDS:
                return dist(hand.palm, places[side])
            return 0.15 + 0.3 * dist(hand.palm, track.rest) + 0.1 * (hand.side == "rl"[side])

        places = [track.palm(time) for track in self.tracks]
        costs = [[cost(side, hand) for hand in hands] for side in (0, 1)]
        if len(hands) == 1:
            self.tracks[costs[1][0] < costs[0][0]].observe(time, hands[0])
        elif hands:
            pairs = [(a, b) for a in range(len(hands)) for b in range(len(hands)) if a != b]
            for track, chosen in zip(self.tracks, min(pairs, key=lambda pair: costs[0][pair[0]] + costs[1][pair[1]])):
                track.observe(time, hands[chosen])
