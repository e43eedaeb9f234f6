"""Joining one stretch of motion to the next (Choi and Kwon, section 4.2)."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.alignment import align
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, both
from ball_motion.take import Take
from ball_motion.transition import started_as

ROUGHEST = 150.0
"""m/s^2. Motion that jolts more is smoothed, whatever its source does."""
MOST_HASTE = 1.25
"""A section this much longer than its blend is cut short instead of hurried further."""
HALF_LIVES_A_BLEND = 3.0
SHORTEST_HALF_LIFE = 0.085
"""Seconds. The trunk and arms cannot settle sooner, so after a brief blend they flow on into the next clip."""
PELVIS_WEIGHT = 4.0
FOOT_WEIGHT = 1.5
PLANTED_WEIGHT = 12.0
ARM_WEIGHT = 0.3
CALMING_SECONDS = (0.015, 0.025, 0.04)
"""Blurs that are tried in turn on what jolts too much."""
LOWEST_JOINT = 0.01


def cloud_weights(planted: Array) -> Array:
    """How much each joint counts when poses are lined up, (..., joints). A planted foot counts most."""
    weights = np.ones((*planted.shape[:-1], len(JOINTS)))
    weights[..., 0] = PELVIS_WEIGHT
    weights[..., both("ankle")] = FOOT_WEIGHT + PLANTED_WEIGHT * planted
    weights[..., both("toe")] = weights[..., both("ankle")]
    weights[..., both("elbow") + both("wrist") + both("hand")] = ARM_WEIGHT
    return weights


def warp(section: float, frames: int) -> Array:
    """A time map from `frames` + 1 blend frames into a section of this many, which starts at normal speed."""
    share = np.linspace(0, 1, frames + 1)
    used = min(max(section, 1e-6), MOST_HASTE * frames)
    if used > frames:
        return frames * share + (used - frames) * share**2
    return used * (1 - (1 - share) ** (frames / used))


def hurried_frames(count: int, first: int, last: int, saved: int) -> Array:
    """A time map into `count` frames that gets from `first` to `last` in `saved` fewer, at normal speed at both."""
    frames = np.arange(count - saved)
    return frames + saved * curves.ease((frames - first) / (last - saved - first))


def rows_at(values: Array, frames: Array) -> Array:
    return curves.linear(np.arange(len(values)), values, frames)


def splice(
    leaving: Take, leaving_planted: Array, coming: Take, coming_planted: Array, section: int, frames: int
) -> tuple[Take, Array]:
    """`coming` in the place of `leaving`, with its first `section` frames warped to last `frames`.

    It is turned and shifted to where `leaving` would be, and inertialized from that one's start. Gives the motion, and
    how its feet are planted.
    """
    leaving_frames = warp(len(leaving) - 1, frames)
    old = leaving.at(leaving_frames)
    old_planted = rows_at(leaving_planted, leaving_frames)
    coming_frames = np.concatenate([section - warp(section, frames)[::-1], np.arange(section + 1, len(coming))])
    motion = coming.at(coming_frames)
    planted = rows_at(coming_planted, coming_frames)

    probes = [frames // 4, frames // 2, 3 * frames // 4]
    weights = cloud_weights(np.minimum(old_planted[probes], planted[probes]))
    motion = motion.placed(*align(old[probes].positions(), motion[probes].positions(), weights))
    half_life = max(frames / motion.fps / HALF_LIVES_A_BLEND, SHORTEST_HALF_LIFE)
    # A large offset turns a limb's velocity too, and the second pass takes out the kink that this leaves.
    motion = started_as(started_as(motion, old, half_life), old, half_life)

    share = curves.ease(np.linspace(0, 1, frames + 1))[:, None]
    planted[: frames + 1] = curves.ease(old_planted + (planted[: frames + 1] - old_planted) * share)
    return motion, planted


def jolts(take: Take) -> Array:
    """The largest acceleration of a joint in each frame, in m/s^2; 0 in the first and last."""
    sizes = np.zeros(len(take))
    sizes[1:-1] = rot.norm(np.diff(take.positions(), 2, axis=0)).max(axis=1) * take.fps**2
    return sizes


def calmed(take: Take, limit: float) -> Take:
    """The take, smoothed around the frames that jolt more than a limit. Its first and last frame stay."""
    for blur in CALMING_SECONDS:
        rough = jolts(take) > limit
        if not rough.any():
            break
        take = take.blended(take.smoothed(blur), curves.ease(7 * curves.smooth(1.0 * rough, 3)))
        take.root[:, 2] += np.maximum(LOWEST_JOINT - take.positions()[..., 2].min(axis=1), 0)
    return take
