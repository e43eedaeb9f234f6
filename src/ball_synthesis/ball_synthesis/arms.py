"""Arms that look at ease: wrists within their range, and hands out of the body. These edit a take in place."""

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS, part_of
from ball_motion.posture import straighten_wrist
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, both
from ball_motion.take import Take

EASY_WRIST_BEND = np.radians(52)
"""A wrist bends this far freely,"""
FULL_WRIST_BEND = np.radians(68)
"""and `relax_wrist` lets it near this, but never reach it."""
MOST_WRIST_BEND = np.radians(77)
"""What a captured dribbler's wrist reaches, and where `stop_wrists` stops it."""

HAND_MARGIN = 0.008
"""Metres that a hand keeps from the trunk and the legs."""
HAND_BLUR_SECONDS = 0.04
HAND_EASE_FRAMES = 6
MOST_PUSHES = 3
_WRIST_TO_FINGERTIPS = np.array([[0, 0, 0.07], [0, 0, 0], [0, 0, -0.085]])
"""Points in a hand's frame."""
_SOLID = (INDEX["pelvis"], INDEX["spine"], INDEX["chest"], *both("hip"), *both("knee"))


def relax_wrist(take: Take, side: str) -> None:
    """Take some of the bend out of a wrist, smoothly, and the more the further it is bent."""
    excess = np.maximum(_wrist_bends(take, side) - EASY_WRIST_BEND, 0)
    room = FULL_WRIST_BEND - EASY_WRIST_BEND
    straighten_wrist(take, side, excess - room * np.tanh(excess / room))


def stop_wrists(take: Take) -> None:
    """Straighten each wrist that is bent too far, just enough."""
    for side in SIDES:
        bends = _wrist_bends(take, side)
        if bends.max() > MOST_WRIST_BEND:
            straighten_wrist(take, side, np.maximum(bends - MOST_WRIST_BEND, 0))


def _wrist_bends(take: Take, side: str) -> Array:
    """The radians (frames,) between hand and forearm."""
    forearm = rot.rotate(take.rotations[:, INDEX[f"{side}_elbow"]], rot.UP)
    hand = rot.rotate(take.rotations[:, INDEX[f"{side}_wrist"]], rot.UP)
    return np.arccos(rot.dot(forearm, hand).clip(-1, 1))


def keep_hands_out(take: Take) -> None:
    """Move each hand that would sink into the trunk or a leg out of it. The first frame stays."""
    body = part_of(take.skeleton, _SOLID)
    axes = body.axes(take)[:, None]
    frames = np.arange(len(take))
    for hand in ("l_hand", "r_hand"):
        for _ in range(MOST_PUSHES):
            points = take.position(hand)[:, None] + rot.rotate(take.rotations[:, [INDEX[hand]]], _WRIST_TO_FINGERTIPS)
            gaps, nearest = body.gaps(axes, points)
            depths = PALM_RADIUS + HAND_MARGIN - gaps.reshape(len(take), -1)
            if depths[HAND_EASE_FRAMES:].max(initial=0) <= HAND_MARGIN:
                break
            outward = rot.unit(points[:, :, None] - nearest).reshape(len(take), -1, 3)[frames, depths.argmax(axis=1)]
            shifts = _spread(outward * np.maximum(depths.max(axis=1), 0)[:, None], HAND_BLUR_SECONDS * take.fps)
            ik.move_limb(take, hand, shifts * curves.ease(frames / HAND_EASE_FRAMES)[:, None])


def _spread(pushes: Array, sigma: float) -> Array:
    """Pushes (frames, 3), blurred over `sigma` frames. Each is first held for a while, so that it keeps its size."""
    frames = np.arange(len(pushes))
    reach = round(1.5 * sigma)
    around = np.clip(frames[:, None] + np.arange(-reach, reach + 1), 0, len(pushes) - 1)
    largest = around[frames, rot.norm(pushes)[around].argmax(axis=1)]
    return curves.smooth(pushes[largest], sigma)
