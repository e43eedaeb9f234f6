"""What a camera or a suit saw, as a take."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.following import Follower
from ball_motion.following.sources import LEAST_CONFIDENCE
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, Skeleton, both
from ball_motion.take import Take, join, on_floor
from ball_motion.tracked_body import TrackedBody

Sample = tuple[float, TrackedBody]
"""A second, and the body at it."""

FPS = 60
SETTLING_SECONDS = 1.0
"""The first sample is held for this long before the take begins, so that it does not begin by leaving the rest pose."""
SHORTEST_SECONDS = 0.2
"""A person who is seen for less was a false alarm."""
NOTABLE_SECONDS = 0.5
"""A shorter absence gets no warning."""
LONGEST_ABSENCE = 5.0
"""Seconds. A longer one is cut to this, since the avatar only stands meanwhile."""
CAMERA_SMOOTHING = 0.04
"""Seconds. A camera's filters hold a hand back and then let it catch up, which `analyze` would take for a glitch."""
LYING_TILT = np.radians(65)
LYING_SHARE = 0.5
"""A back that tilts further in a larger share of the samples was probably filmed with the camera on its side."""

_UPPER_BODY = [
    *(INDEX[joint] for joint in ("spine", "chest", "neck", "head")),
    *(index for part in ("clavicle", "shoulder", "elbow", "wrist", "hand") for index in both(part)),
]
"""Smoothing the legs would make planted feet slide."""


def tracked_take(samples: Sequence[Sample], name: str) -> Take:
    """Return the avatar's motion as it follows the samples, from the origin and facing +x.

    It runs from when the person is first seen until they last are. Its warnings tell of the time without them.
    """
    seen = [(seconds, body) for seconds, body in samples if body.is_seen]
    times = np.array([seconds for seconds, _ in seen])
    if not seen or times[-1] - times[0] < SHORTEST_SECONDS:
        raise BallError(f"{name}: nobody is seen in it; record one person, upright, well lit and in full view")
    bodies = [body for _, body in seen]
    warnings = _absences(times, samples[0][0], samples[-1][0]) + _doubts(bodies)

    shortened = np.concatenate([[0], np.cumsum(np.diff(times).clip(0, LONGEST_ABSENCE))])
    take = _followed(shortened.tolist(), bodies)
    if bodies[0].rotations is None:
        take.rotations[:, _UPPER_BODY] = take.smoothed(CAMERA_SMOOTHING).rotations[:, _UPPER_BODY]
    yaw = -float(rot.heading(take.rotations[0, 0]))
    take = take.placed(yaw, -complex(on_floor(take.root[0])) * np.exp(1j * yaw))
    return replace(take, name=name, warnings=tuple(warnings))


def _absences(seen_at: Array, start: float, end: float) -> list[str]:
    warnings = []
    first = seen_at[0] - start
    last = seen_at[-1] - start
    if max(first, end - seen_at[-1]) > NOTABLE_SECONDS:
        warnings.append(f"a person is in view only from {first:.1f} s to {last:.1f} s; the rest is left out")
    steps = np.diff(seen_at)
    if count := (steps > NOTABLE_SECONDS).sum():
        longest = steps.argmax()
        others = f", and {count - 1} more times" if count > 1 else ""
        cut = f", for {LONGEST_ABSENCE:g} s at most" if steps[longest] > LONGEST_ABSENCE else ""
        warnings.append(
            f"nobody is in view for {steps[longest]:.1f} s from {seen_at[longest] - start:.1f} s{others}; "
            f"the avatar rests meanwhile{cut}"
        )
    return warnings


def _doubts(bodies: list[TrackedBody]) -> list[str]:
    warnings = []
    ankle_confidences = np.array([body.confidences[both("ankle")].max() for body in bodies])
    if np.median(ankle_confidences) < LEAST_CONFIDENCE:
        warnings.append("the legs are mostly out of view, and just stand; record the whole body for their motion")
    positions = np.array([body.positions for body in bodies])
    backs = rot.unit((positions[:, both("shoulder")] - positions[:, both("hip")]).sum(axis=1))
    if np.mean(backs[:, 2] < np.cos(LYING_TILT)) > LYING_SHARE:
        warnings.append("the person is mostly on their side or upside down; if the picture is, turn it upright first")
    return warnings


def _followed(times: list[float], bodies: list[TrackedBody]) -> Take:
    """The follower takes each sample at its own second, from 0 on, and is also stepped to each frame."""
    follower = Follower(Skeleton.standard())
    for seconds in np.arange(-SETTLING_SECONDS, 0, 1 / FPS):
        follower.step(float(seconds), bodies[0])
    poses = []
    index = 0
    for frame in range(int(times[-1] * FPS + 1e-3) + 1):
        seconds = frame / FPS
        while index < len(times) and times[index] <= seconds + 1e-3:
            follower.step(times[index], bodies[index])
            index += 1
        poses.append(follower.step(seconds, None).pose.copy())
    return replace(join(poses), fps=FPS)
