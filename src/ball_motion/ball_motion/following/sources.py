"""What a camera's points and a suit's rotations have in common: each sample gives a filtered `Sighting`."""

from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.following import bones, signals
from ball_motion.following.filtering import Filter
from ball_motion.following.sides import PLAINLY_BETTER, Sides
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, MIRROR, PARENTS, both
from ball_motion.tracked_body import TrackedBody

AHEAD_SECONDS = 0.02
"""Rates are carried through the kinematics as a second pose, this much later."""
LEAST_CONFIDENCE = 0.5
"""Under this, a camera's point is its guess at something that is hidden or out of the picture."""
FURTHEST_POINT = 1000.0
"""Metres. A point beyond it is a sensor's fault."""
LEAST_CAMERA_NOISE = 0.004
"""Metres."""
LEAST_SUIT_NOISE = 0.001
"""In a quaternion's parts, each of which is half an angle in radians."""
SUIT_RATE_SECONDS = 0.3
LONGEST_SUIT_SWAP = 2.0
"""Seconds. A suit that has had its sides the other way for longer is believed."""
ROUGH_NOISE = 0.02
"""Metres, or a quaternion's parts. A sensor with this much noise has a `roughness` of 1, and is smoothed the most."""

_HIPS = both("hip")
_NOW_AND_AHEAD = np.array([0, AHEAD_SECONDS])[:, None, None]


class Sighting(NamedTuple):
    """World `rotations` (2, joints, 4), now and AHEAD_SECONDS later. Only joints that are `seen` (joints,) count."""

    rotations: Array
    seen: Array
    roughness: float


def trusted_points(body: TrackedBody) -> tuple[Array, Array]:
    """Return the points (points, 3), with zero for those that cannot be trusted, and which (points,) can."""
    is_trusted = (body.confidences >= LEAST_CONFIDENCE) & (abs(body.positions) < FURTHEST_POINT).all(axis=1)
    return np.where(is_trusted[:, None], body.positions, 0.0), is_trusted


def roughness_of(signals: Filter) -> float:
    """Return how noisy the sensor is, from near 0 to 1."""
    return min(sum(signals.noise.tolist()) / len(signals.noise) / ROUGH_NOISE, 1)


class Camera:
    def __init__(self) -> None:
        self._filter = Filter(
            np.zeros((len(signals.NAMES), 3)),
            rate_seconds=signals.RATE_SECONDS,
            least_noise=LEAST_CAMERA_NOISE,
            spreads=signals.SPREADS,
        )
        self._sides = Sides()

    def sight(self, time: float, body: TrackedBody) -> Sighting:
        points, is_trusted = trusted_points(body)
        if body.is_placed:
            points -= points[_HIPS].mean(axis=0)
            is_trusted &= is_trusted[_HIPS].all()
        seen = self._filter.seen(time)
        self._filter.update(time, *self._sides.sorted(time, points, is_trusted, self._filter.predicted(time), seen))

        roughness = roughness_of(self._filter)
        squared_speeds = rot.dot(self._filter.rates, self._filter.rates)
        trust = squared_speeds / (squared_speeds + (roughness * signals.PLAIN_SPEEDS) ** 2)
        leads = signals.LEAD_SECONDS[:, None] * roughness + _NOW_AND_AHEAD
        values = self._filter.values + leads * (trust[:, None] * self._filter.rates)
        return Sighting(*bones.rotations_of(values, self._filter.seen(time)), roughness)


class Suit:
    def __init__(self) -> None:
        self._filter = Filter(
            np.tile(rot.IDENTITY, (len(JOINTS), 1)),
            rate_seconds=np.full(len(JOINTS), SUIT_RATE_SECONDS),
            least_noise=LEAST_SUIT_NOISE,
        )
        self._right_way_at = -np.inf

    def sight(self, time: float, body: TrackedBody) -> Sighting:
        assert body.rotations is not None
        is_given = abs(rot.norm(body.rotations) - 1) < 0.5
        measured = np.where(is_given[:, None], body.rotations, rot.IDENTITY)
        compared = is_given & is_given[MIRROR] & self._filter.seen(time)
        likeness = rot.dot(np.array([measured, measured[MIRROR]]), self._filter.values)
        as_given, swapped = (1 - likeness**2).dot(compared)
        is_swapped = swapped < PLAINLY_BETTER * as_given - LEAST_SUIT_NOISE
        if not is_swapped:
            self._right_way_at = time
        elif time < self._right_way_at + LONGEST_SUIT_SWAP:
            measured = measured[MIRROR]
            is_given = is_given[MIRROR]
        measured *= np.copysign(1.0, rot.dot(measured, self._filter.values))[:, None]
        self._filter.update(time, measured, is_given)
        seen = self._filter.seen(time)
        rotations = rot.unit(self._filter.values + _NOW_AND_AHEAD * self._filter.rates)
        for joint in np.flatnonzero(~seen):  # So that a joint beyond one that the suit lacks is still right.
            rotations[:, joint] = rotations[:, PARENTS[joint]]
        return Sighting(rotations, seen & seen[0], roughness_of(self._filter))
