"""What a camera's points and a suit's rotations have in common: each sample gives a filtered `Sighting`."""

from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.following import bones
from ball_motion.following.filtering import Filter
from ball_motion.following.sides import unswapped
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, PARENTS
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
SUIT_AGILITY = 0.5
"""Both are of a quaternion's parts, each of which is half an angle in radians."""


class Sighting(NamedTuple):
    """World `rotations` (2, joints, 4), now and AHEAD_SECONDS later. Only joints that are `seen` (joints,) count."""

    rotations: Array
    seen: Array


def trusted_points(body: TrackedBody) -> tuple[Array, Array]:
    """Return the points (points, 3), with zero for those that cannot be trusted, and which (points,) can."""
    is_trusted = (body.confidences >= LEAST_CONFIDENCE) & (abs(body.positions) < FURTHEST_POINT).all(axis=1)
    return np.where(is_trusted[:, None], body.positions, 0.0), is_trusted


def _now_and_ahead(signals: Filter) -> Array:
    return np.array([signals.values, signals.values + AHEAD_SECONDS * signals.rates])


class Camera:
    def __init__(self) -> None:
        self._bones = Filter(bones.REST, bones.AGILITY, LEAST_CAMERA_NOISE)
        self._needs = bones.FROM_POINTS != 0

    def sight(self, time: float, body: TrackedBody) -> Sighting:
        points, is_trusted = unswapped(*trusted_points(body), self._bones.predicted(time), self._bones.seen(time))
        self._bones.update(time, bones.FROM_POINTS.dot(points), ~self._needs.dot(~is_trusted))
        seen = self._bones.seen(time)
        return Sighting(bones.rotations_of(_now_and_ahead(self._bones), seen), bones.seen_joints(seen))


class Suit:
    def __init__(self) -> None:
        rest = np.tile(rot.IDENTITY, (len(JOINTS), 1))
        self._rotations = Filter(rest, np.full(len(JOINTS), SUIT_AGILITY), LEAST_SUIT_NOISE)

    def sight(self, time: float, body: TrackedBody) -> Sighting:
        assert body.rotations is not None
        is_given = abs(rot.norm(body.rotations) - 1) < 0.5
        measured = np.where(is_given[:, None], body.rotations, rot.IDENTITY)
        measured *= np.copysign(1.0, rot.dot(measured, self._rotations.values))[:, None]
        self._rotations.update(time, measured, is_given)
        seen = self._rotations.seen(time)
        rotations = rot.unit(_now_and_ahead(self._rotations))
        for joint in np.flatnonzero(~seen):  # So that a joint beyond one that the suit lacks is still right.
            rotations[:, joint] = rotations[:, PARENTS[joint]]
        return Sighting(rotations, seen & seen[0])
