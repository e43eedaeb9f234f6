"""Joining one stretch of motion to the next (Choi and Kwon, section 4.2)."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.alignment import align
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, both
from ball_motion.take import Take

ROUGHEST = 150.0
"""m/s^2. Motion that jolts more is smoothed, whatever its source does."""
MOST_HASTE = 1.25
"""A section this much longer than its blend is cut short instead of hurried further."""


def cloud_weights(planted: Array) -> Array:
    """How much each joint counts when poses are lined up, (..., joints). A planted foot counts most."""
    weights = np.ones((*planted.shape[:-1], len(JOINTS)))
    weights[..., 0] = 4
    weights[..., both("ankle")] = weights[..., both("toe")] = 1.5 + 12 * planted
    weights[..., both("elbow") + both("wrist") + both("hand")] = 0.3
    return weights


def warp(section: float, frames: int) -> Array:
    """A time map from `frames` + 1 blend frames into a section of this many, which starts at normal speed."""
    t, used = np.linspace(0, 1, frames + 1), min(max(section, 1e-6), MOST_HASTE * frames)
    return frames * t + (used - frames) * t * t if used > frames else used * (1 - (1 - t) ** (frames / used))


def rows_at(values: Array, frames: Array) -> Array:
    return curves.linear(np.arange(len(values)), values, frames)


def crossfade(
    leaving: Take, leaving_planted: Array, coming: Take, coming_planted: Array, section: int, frames: int
) -> tuple[Take, Array]:
    """All of `leaving` blended over `frames` into the first `section` frames of `coming`, then the rest of that.

    `coming` is first turned and shifted to where `leaving` is. Gives the motion, and how its feet are planted.
    """
    out_times, in_times = warp(len(leaving) - 1, frames), section - warp(section, frames)[::-1]
    out, out_planted = leaving.at(out_times), rows_at(leaving_planted, out_times)
    times = np.concatenate([in_times, np.arange(section + 1, len(coming))])
    motion, planted = coming.at(times), rows_at(coming_planted, times)
    probe = [frames // 4, frames // 2, 3 * frames // 4]
    weights = cloud_weights(np.minimum(out_planted[probe], planted[probe]))
    motion = motion.placed(*align(out[probe].positions(), motion[probe].positions(), weights))
    blend, share = slice(0, frames + 1), curves.ease(np.linspace(0, 1, frames + 1))
    mixed = out.blended(motion[blend], share)
    motion.root[blend], motion.rotations[blend] = mixed.root, mixed.rotations
    planted[blend] = curves.ease(out_planted + (planted[blend] - out_planted) * share[:, None])
    return motion, planted


def jolts(take: Take) -> Array:
    """The largest acceleration of a joint in each frame, in m/s^2; 0 in the first and last."""
    sizes = np.zeros(len(take))
    sizes[1:-1] = rot.norm(np.diff(take.positions(), 2, axis=0)).max(axis=1) * take.fps**2
    return sizes


def calmed(take: Take, limit: float) -> Take:
    """The take, smoothed around the frames that jolt more than a limit. Its first and last frame stay."""
    for blur in (0.015, 0.025, 0.04):
        rough = jolts(take) > limit
        if not rough.any():
            break
        take = take.blended(take.smoothed(blur), curves.ease(7 * curves.smooth(1.0 * rough, 3)))
        take.root[:, 2] += np.maximum(0.01 - take.positions()[..., 2].min(axis=1), 0)
    return take
