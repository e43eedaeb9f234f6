"""From a sensor's samples to the avatar's pose, a step at a time."""

from typing import NamedTuple

from ball_motion.following.footing import Footing
from ball_motion.following.joints import Joints
from ball_motion.following.room import Room
from ball_motion.following.sources import Camera, Suit
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_motion.tracked_body import TrackedBody

SILENT_SECONDS = 0.4
"""A sensor that sends nothing for this long has lost the person."""
LONGEST_STEP = 0.1
"""Seconds. After a longer pause the avatar goes on from where it was."""
SHORTEST_GAP = 0.001
"""Seconds. Samples with one stamp are taken to be this far apart."""


class Followed(NamedTuple):
    """`pose` is one frame, in the world. `planted` (2,) says how firmly the left and right foot stand, from 0 to 1."""

    pose: Take
    planted: Array
    is_seen: bool


class Follower:
    """The avatar stands at rest at the origin, facing +x, until a person is seen. It sets out from there."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._camera = Camera()
        self._suit = Suit()
        self._joints = Joints()
        self._room = Room(skeleton)
        self._footing = Footing(skeleton)
        self._time: float | None = None
        self._sampled_at = -float("inf")

    def step(self, seconds: float, body: TrackedBody | None) -> Followed:
        """Move on to a second. `body` is a sample of that moment, or None where there is no new one.

        Steps may be uneven. One that is not later than the last takes in its sample, and moves nothing.
        """
        last = seconds if self._time is None else self._time
        time = self._time = max(seconds, last)
        dt = min(time - last, LONGEST_STEP)
        if body is not None:
            self._take_in(time, dt, body)
        elif self._joints.seen.any() and time - self._sampled_at > SILENT_SECONDS:
            self._joints.rest()
        self._joints.advance(dt)

        is_seen = bool(self._joints.seen.any())
        pelvis = self._room.pelvis(time, self._footing.place)
        pose = self._footing.step(dt, self._joints.rotations(), pelvis)
        return Followed(pose, self._footing.planted, is_seen)

    def _take_in(self, time: float, dt: float, body: TrackedBody) -> None:
        self._sampled_at = max(time, self._sampled_at + SHORTEST_GAP)
        source = self._camera if body.rotations is None else self._suit
        sighting = source.sight(self._sampled_at, body)
        if sighting.seen.any():
            self._joints.aim(sighting, dt)
        elif self._joints.seen.any():
            self._joints.rest()
        if body.is_placed:
            self._room.update(self._sampled_at, body)
