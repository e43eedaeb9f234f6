"""A bag's balls, which may come and go, as tracks that have a place in every frame."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.performance import FLOOR, BallTrack
from ball_motion.rotations import Array

LONGEST_DROPOUT = 0.25
"""Seconds without a state that are bridged, as lost messages. After longer, the ball was out of play."""


@dataclass(frozen=True, slots=True)
class BallSample:
    """`numbers` are the centre, the velocity and the rotation, in the world."""

    kind: str
    radius: float
    contact: str
    numbers: tuple[float, ...]

    @classmethod
    def of(cls, state: Any) -> "BallSample":
        """Return the sample that a ball_msgs/BallState holds."""
        centre = state.pose.position
        velocity = state.twist.linear
        rotation = state.pose.orientation
        numbers = (centre.x, centre.y, centre.z, velocity.x, velocity.y, velocity.z)
        numbers_of_rotation = (rotation.x, rotation.y, rotation.z, rotation.w)
        return cls(state.ball.kind, state.ball.radius, state.contact, numbers + numbers_of_rotation)


def ball_tracks(samples: list[list[BallSample]], times: Array, frame_times: Array) -> list[tuple[BallTrack, Array]]:
    """Each ball that there ever was, and in which frames it is out of play. `samples` are those at each of `times`."""
    balls: dict[tuple[int, str, float], dict[int, BallSample]] = {}
    for index, present in enumerate(samples):
        for number, sample in enumerate(present):
            balls.setdefault((number, sample.kind, sample.radius), {})[index] = sample
    in_order = [balls[key] for key in sorted(balls, key=lambda key: key[0])]
    return [_track(list(own.values()), np.array(list(own)), times, frame_times) for own in in_order]


def _track(samples: list[BallSample], indices: Array, pose_times: Array, frame_times: Array) -> tuple[BallTrack, Array]:
    """No format can hide a ball, so one that is out of play lies on the floor, under where it left or will appear."""
    times = pose_times[indices]
    numbers = np.array([sample.numbers for sample in samples])
    before = np.maximum(np.searchsorted(times, frame_times, "right") - 1, 0)
    after = np.minimum(np.searchsorted(times, frame_times, "right"), len(times) - 1)
    if len(samples) > 1:
        centres = curves.hermite(times, numbers[:, :3], numbers[:, 3:6], frame_times)
        rotations = rot.unit(curves.linear(times, rot.continuous(numbers[:, 6:]), frame_times))
    else:
        centres = numbers[before, :3]
        rotations = numbers[before, 6:]

    # A contact that lasts marks the frames between its samples, and any contact marks its nearest frame.
    sampled = np.array([sample.contact for sample in samples], dtype=object)
    contacts = np.where(sampled[before] == sampled[after], sampled[before], "")
    nearest_frames = np.interp(times, frame_times, np.arange(len(frame_times))).round().astype(int)
    for frame, contact in zip(nearest_frames, sampled):
        if contact:
            contacts[frame] = contact

    missed_poses = indices[after] - indices[before] > 1
    in_long_gap = missed_poses & (times[after] - times[before] > LONGEST_DROPOUT)
    absent = in_long_gap | (frame_times < times[0]) | (frame_times > times[-1])
    absent[nearest_frames] = False
    kind = samples[0].kind
    radius = samples[0].radius
    centres[absent] = numbers[before[absent], :3]
    centres[absent, 2] = radius
    rotations[absent] = numbers[before[absent], 6:]
    contacts[absent] = FLOOR
    return BallTrack(kind, radius, centres, rotations, contacts), absent
