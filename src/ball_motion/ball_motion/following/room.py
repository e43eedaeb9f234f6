"""Where the pelvis is, for a sensor that knows the person's place in the room."""

from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.following.filtering import Filter
from ball_motion.following.sources import roughness_of, trusted_points
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton, both
from ball_motion.tracked_body import TrackedBody

RATE_SECONDS = np.array([1.0])
"""A body keeps its speed for about this long."""
LEAST_NOISE = 0.001
"""Metres."""
SIZE_SAMPLES = 300
"""The length of the person's legs is a mean over about this many samples."""
SHORTEST_LEG = 0.2
"""Metres. Anything shorter is a sensor's fault."""
LONGEST_STRIDE = 0.5
"""Metres. A larger jump between two samples is the sensor's being reset, and the avatar stays where it is."""

_HIPS = both("hip")
_LEGS = np.array([_HIPS, both("knee"), both("ankle")])


class Pelvis(NamedTuple):
    """In the avatar's world: metres and m/s, along the floor as x + iy, and upward."""

    place: complex
    velocity: complex
    height: float
    climb: float
    roughness: float


class Room:
    """The room is scaled by the legs' lengths, and shifted so that a person appears where the avatar stands."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._leg_length = skeleton.leg_length
        self._person_leg_length = skeleton.leg_length
        self._size_count = 0
        self._pelvis = Filter(np.zeros((1, 3)), rate_seconds=RATE_SECONDS, least_noise=LEAST_NOISE)
        self._origin: tuple[complex, complex] | None = None
        """Where the person was in the room when they appeared, and where the avatar was."""

    def update(self, time: float, body: TrackedBody) -> None:
        points, is_trusted = trusted_points(body)
        if is_trusted[_LEGS].all():
            self._measure_legs(points[_LEGS])
        if is_trusted[_HIPS].all():
            pelvis = points[_HIPS].mean(axis=0, keepdims=True)
        elif is_trusted[0]:
            pelvis = points[:1]
        else:
            return
        if not self._pelvis.seen(time)[0] or abs(pelvis - self._pelvis.predicted(time)).max() > LONGEST_STRIDE:
            self._pelvis = Filter(pelvis, rate_seconds=RATE_SECONDS, least_noise=LEAST_NOISE)
            self._origin = None
        self._pelvis.update(time, pelvis, np.array([True]))

    def pelvis(self, time: float, avatar_place: complex) -> Pelvis | None:
        """Return None unless the person's place was given lately."""
        if not self._pelvis.seen(time)[0]:
            return None
        scale = self._leg_length / self._person_leg_length
        x, y, height = self._pelvis.predicted(time)[0].tolist()
        x_rate, y_rate, climb = (scale * self._pelvis.rates[0]).tolist()
        self._origin = self._origin or (complex(x, y), avatar_place)
        in_room, in_world = self._origin
        place = in_world + scale * (complex(x, y) - in_room)
        return Pelvis(place, complex(x_rate, y_rate), scale * height, climb, roughness_of(self._pelvis))

    def _measure_legs(self, legs: Array) -> None:
        length = float(rot.norm(legs[1:] - legs[:-1]).sum()) / 2
        if length > SHORTEST_LEG:
            self._size_count = min(self._size_count + 1, SIZE_SAMPLES)
            self._person_leg_length += (length - self._person_leg_length) / self._size_count
