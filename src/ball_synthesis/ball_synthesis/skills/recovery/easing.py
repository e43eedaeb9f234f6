"""Joining a take to the pose that the body is in. All at 60 fps."""

import numpy as np

from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.foot_lock import plant_feet
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.rotations import Array
from ball_motion.skeleton import below
from ball_motion.take import Take
from ball_synthesis.skills.recovery.stepping import steps_to

NEAR_ENOUGH = 0.04


def eased_in(take: Take, pose: Take, before: Take, frames: int) -> Take:
    """A take, bent to start at a pose and with its velocity since the frame `before`."""
    t = np.minimum(np.arange(len(take)) / frames, 1)[:, None]
    fade, coast = (
        1 - curves.ease(t),
        np.arange(len(take))[:, None] * (1 - t) ** 2 * np.exp(-np.arange(len(take))[:, None] / 6),
    )

    def turned(a: Array, b: Array) -> Array:
        return rot.to_rotvec(rot.multiply(a, rot.inverse(b)))

    root = (
        take.root + (pose.root - take.root[0]) * fade + (pose.root - before.root - take.root[1] + take.root[0]) * coast
    )
    spin = turned(pose.rotations, before.rotations) - turned(take.rotations[1], take.rotations[0])
    offsets = turned(pose.rotations, take.rotations[:1]) * fade[..., None] + spin * coast[..., None]
    return take.with_motion(root, rot.multiply(rot.from_rotvec(offsets), take.rotations))


def planted_like(original: Take, take: Take) -> Take:
    """With its feet on the floor when the original's are: eased in, since their first poses differ."""
    down, planted = np.pad(feet.planted(original).astype(float), ((1, 1), (0, 0)), "edge"), take.copy()
    plant_feet(planted, curves.ease(curves.smooth(down, 1.5)[1:-1] * 1.5), continues=True)
    return take.blended(planted, curves.ease(np.arange(len(take)) / 12))


def handed_over(take: Take, pose: Take, before: Take) -> Take:
    """A take that already starts at a pose, with its acceleration eased in too: at first the body just coasts."""
    frames = np.arange(len(take))[:, None]
    coast, share = 20 * np.tanh(frames / 20), np.minimum(frames[:, 0] / 16, 1)
    spin = rot.to_rotvec(rot.multiply(pose.rotations, rot.inverse(before.rotations)))
    coasting = take.with_motion(
        pose.root + (pose.root - before.root) * coast,
        rot.multiply(rot.from_rotvec(spin * coast[..., None]), pose.rotations),
    )
    eased = coasting.blended(take, curves.ease(share))
    # The arms have further to catch up than the legs, and no floor to meet in time.
    arms, later = [*below("l_clavicle"), *below("r_clavicle")], curves.ease(frames / 36)
    eased.rotations[:, arms] = rot.blend(coasting.rotations[:, arms], take.rotations[:, arms], later)
    return eased


def way_home(pose: Take, home: Take) -> Take:
    """From one pose to another, by steps if their feet are apart."""
    way = home[[0] * 30]
    if rot.norm((home.positions() - pose.positions())[0, feet.TOES, :2]).max() > NEAR_ENOUGH:
        steps = steps_to(pose, home)
        way = on_skeleton(steps, pose.skeleton).copy()
        way.root[:, :2] = steps.root[:, :2]
    way = Take(pose.skeleton, way.root, way.rotations, 60.0)
    arriving = eased_in(way[::-1], home, home, min(30, len(way) - 1))[::-1]
    return planted_like(way, eased_in(arriving, pose, pose, min(28, len(way) - 1)))
