"""A take as a camera or a suit would have seen it, sample by sample."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ball_motion import rotations as rot
from ball_motion.feet import HEEL_LENGTH, TOE_LENGTH
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES, TOE_HEIGHT, Skeleton, opposite
from ball_motion.take import Take, on_floor
from ball_motion.tracked_body import MARKS, POINT_INDEX, POINTS, TrackedBody

Spell = tuple[float, float]
"""From one second of a take until another."""


def _points(*parts: str) -> list[int]:
    return [POINT_INDEX[f"{side}_{part}"] for side in SIDES for part in parts]


CAMERA_POINTS = sorted(
    {*_points("shoulder", "elbow", "wrist", "hip", "knee", "ankle"), *(POINT_INDEX[mark] for mark in MARKS)}
)
"""The points that MediaPipe has too."""
LEG_POINTS = _points("knee", "ankle", "toe", "heel", "tip")
_HIPS = _points("hip")
_OPPOSITES = [POINT_INDEX[opposite(name)] for name in POINTS]


def mark_offsets(skeleton: Skeleton) -> dict[str, tuple[str, Array]]:
    """Return the joint that carries each of MARKS, and the mark's offset in that joint's frame, in metres."""
    scale = skeleton.scale
    offsets = {"nose": ("head", np.array([0.105, 0, 0.03]) * scale)}
    for side in SIDES:
        offsets[f"{side}_ear"] = "head", np.array([0, 0.075 * SIDE_SIGN[side], 0.045]) * scale
        offsets[f"{side}_index"] = f"{side}_hand", np.array([0.03, 0, 0]) * scale
        offsets[f"{side}_little"] = f"{side}_hand", np.array([-0.03, 0, 0]) * scale
        offsets[f"{side}_heel"] = f"{side}_ankle", np.array([-HEEL_LENGTH, 0, TOE_HEIGHT - skeleton.ankle_height])
        offsets[f"{side}_tip"] = f"{side}_toe", np.array([TOE_LENGTH, 0, 0])
    return offsets


def point_positions(take: Take) -> Array:
    """Return all POINTS in the world: (frames, points, 3)."""
    offsets = mark_offsets(take.skeleton)
    marks = np.stack([take.point(*offsets[mark]) for mark in MARKS], axis=1)
    return np.concatenate([take.positions(), marks], axis=1)


def facing_camera(take: Take) -> Take:
    """Return the take turned so that its pelvis faces +x on average, and shifted to start at the origin."""
    headings = rot.heading(take.rotations[:, INDEX["pelvis"]])
    yaw = -float(np.angle(np.exp(1j * headings).mean()))
    return take.placed(yaw, -complex(on_floor(take.root[0])) * np.exp(1j * yaw))


def sensed(
    take: Take,
    *,
    rate: float = 30.0,
    noise: float = 0.0,
    kind: Literal["camera", "suit"] = "camera",
    seed: int = 0,
    legless: Sequence[Spell] = (),
    lost: Sequence[Spell] = (),
    swapped: Sequence[Spell] = (),
) -> list[tuple[float, TrackedBody]]:
    """Return `rate` samples a second, each with its second. The take's own axes are kept.

    A camera gives CAMERA_POINTS about the hips. A suit gives every joint and its rotation, placed in the room.
    `noise` is the standard deviation of each coordinate, in metres. During the spells `legless`, `lost` and `swapped`,
    the legs are out of view, nobody is, and left is taken for right.
    """
    sampled = take.resampled(rate)
    is_suit = kind == "suit"
    positions = point_positions(sampled)
    if not is_suit:
        positions -= positions[:, _HIPS].mean(axis=1, keepdims=True)
    positions += np.random.default_rng(seed).normal(0, noise, positions.shape)

    confidences = np.zeros(positions.shape[:2])
    confidences[:, list(INDEX.values()) if is_suit else CAMERA_POINTS] = 1
    confidences[np.ix_(_during(legless, sampled.times), np.array(LEG_POINTS))] = 0
    is_swapped = _during(swapped, sampled.times)
    positions[is_swapped] = positions[is_swapped][:, _OPPOSITES]
    positions[confidences == 0] = np.nan

    rotations = sampled.rotations
    rotations[is_swapped] = rotations[is_swapped][:, _OPPOSITES[: len(INDEX)]]
    rotations[confidences[:, : len(INDEX)] == 0] = np.nan

    bodies = [
        TrackedBody(positions[frame], confidences[frame], rotations[frame] if is_suit else None, is_placed=is_suit)
        for frame in range(len(sampled))
    ]
    for frame in np.flatnonzero(_during(lost, sampled.times)):
        bodies[frame] = TrackedBody.nobody()
    return list(zip(sampled.times.tolist(), bodies))


def _during(spells: Sequence[Spell], times: Array) -> Array:
    is_within = np.zeros(len(times), dtype=bool)
    for start, end in spells:
        is_within |= (start <= times) & (times < end)
    return is_within
