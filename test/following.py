"""A take played to a Follower as if live, and the figures of how well it was followed."""

import numpy as np

import lifelike
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.following import Follower
from ball_motion.skeleton import PARENTS, Skeleton, both
from ball_motion.take import join, on_floor
from ball_synthesis.blending import jolts
from soundness import slide_of

FPS = 60
SETTLED = 45
"""Frames in which the avatar goes from rest to the person's pose."""
LIMB_ENDS = [*both("elbow"), *both("wrist"), *both("knee"), *both("ankle")]


def followed(samples, *, skeleton=None, extra_seconds=0.0):
    """The avatar's take at 60 Hz, stepped as the scene steps it: on every tick, and at once for every sample."""
    follower = Follower(skeleton or Skeleton.standard())
    waiting = list(samples)[::-1]
    poses = []
    for tick in np.arange(int((samples[-1][0] + extra_seconds) * FPS) + 1) / FPS:
        while waiting and waiting[-1][0] < tick - 1e-6:
            follower.step(*waiting.pop())
        body = waiting.pop()[1] if waiting and waiting[-1][0] < tick + 1e-6 else None
        poses.append(follower.step(tick, body).pose)
    return join(poses)


def limb_degrees(take, other):
    """The angles (frames, limb bones) between two takes' arms and legs."""
    count = min(len(take), len(other))
    bones = [rot.unit((at - at[:, PARENTS])[:count, LIMB_ENDS]) for at in (take.positions(), other.positions())]
    return np.degrees(np.arccos(rot.dot(*bones).clip(-1, 1)))


def lag_of(avatar, person):
    """Seconds by which the wrists are late, at their best match. Each is taken against its shoulder."""
    theirs, ours = (at[:, both("wrist")] - at[:, both("shoulder")] for at in (person.positions(), avatar.positions()))
    frames = np.arange(SETTLED, min(len(theirs), len(ours)) - 3)
    lags = np.arange(-2, 10, 0.1)
    misses = []
    for lag in lags:
        taps, weights = curves.cubic_taps(len(theirs), frames - lag)
        misses.append(np.var(np.einsum("ft,ftsc->fsc", weights, theirs[taps]) - ours[frames], axis=0).sum())
    return lags[np.argmin(misses)] / FPS


def figures(avatar, person):
    """`person` is the true take at 60 Hz. Travel is compared in lengths of the person's own legs."""
    count = min(len(avatar), len(person))
    ours, theirs = (
        on_floor(take.root[count - 1] - take.root[SETTLED]) / take.skeleton.scale for take in (avatar, person)
    )
    return {
        "slide_cm_s": slide_of(avatar)[0],
        "down_share": slide_of(avatar)[1],
        "jolt_m_s2": jolts(avatar).max(),
        "limb_deg": np.median(limb_degrees(avatar, person)[SETTLED:]),
        "lag_ms": 1000 * lag_of(avatar, person),
        "travel_m": abs(theirs),
        "travel_miss_m": abs(ours - theirs),
        "floor_cm": 100 * lifelike.depth_in_floor(avatar),
    }
