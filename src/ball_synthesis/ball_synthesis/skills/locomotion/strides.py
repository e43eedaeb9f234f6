"""Where each foot comes down, when frames are played along a course that is not their own.

Such a foot would skid while it stands. The foot lock alone holds it where it lands, so by the end of the stance it is
the whole skid away from the body, which must lunge. A plan knows the skid beforehand, and aims the foot at its middle.
"""

import numpy as np

from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.foot_lock import EASE_IN_FRAMES
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, both
from ball_motion.take import Take, from_floor, on_floor
from ball_synthesis.skills.locomotion.footprints import LEFT, OUTWARD, RIGHT

STANDING = 0.5
"""A foot that is planted more firmly than this stands."""
HARDEST_AIM = 12.0
"""A foot that is T seconds from landing moves its aim by at most this many metres, or thrice the radians, times T^2."""
WIDEST_TWIST = np.radians(35)
"""A standing foot keeps its heading until the body has turned about this far from it. Then it pivots."""
KNEE_TWIST = 0.6
"""The share of a foot's twist that its knee follows."""
HIGHEST_HEEL = np.radians(30)
TRAILING_METRES = 0.2
"""A foot that is this far behind its hip may roll onto its ball by that much more than its take has it."""
HEEL_BLUR_FRAMES = 2
PASSING_ROOM = 0.13
PASSING_METRES = 0.45
"""The feet keep that far apart sideways, while one is less than about this far ahead of the other."""
PASSING_BLUR_FRAMES = 3


def aim_feet(take: Take, planted: Array, skid_turns: Array) -> None:
    """Edit a take in place, all but its first frame. `planted` is (frames, 2).

    `skid_turns` are the radians in each frame by which the course turns more than the frames did.
    """
    positions = take.positions()
    toes = positions[:, feet.TOES]
    shifts = np.zeros(planted.shape, dtype=complex)
    twists = np.zeros(planted.shape)
    for foot in (0, 1):
        skids = np.diff(on_floor(toes[:, foot]), prepend=on_floor(toes[0, foot]))
        shifts[:, foot] = _against_skid(skids, planted[:, foot], HARDEST_AIM / take.fps**2)
        twists[:, foot] = _against_skid(skid_turns, planted[:, foot], 3 * HARDEST_AIM / take.fps**2)
    twists = WIDEST_TWIST * np.tanh(twists / WIDEST_TWIST)

    ankles = toes + from_floor(shifts) + rot.rotate(rot.about(rot.UP, twists), positions[:, feet.ANKLES] - toes)
    for foot, side in enumerate(SIDES):
        ik.turn_joint(take, f"{side}_hip", rot.about(rot.UP, KNEE_TWIST * twists[:, foot]))
        ik.turn_joint(take, f"{side}_ankle", rot.about(rot.UP, (1 - KNEE_TWIST) * twists[:, foot]))
    ankles += _round_each_other(take, (ankles + toes + from_floor(shifts)) / 2, planted)
    hips = positions[:, both("hip")]
    ankles[..., 2] -= _onto_floor(take, positions, planted)
    ankles += _lift_heels(take, ankles - hips, rot.norm(positions[:, feet.ANKLES] - hips))
    ik.reach_legs(take, ankles - hips)


def _round_each_other(take: Take, middles: Array, planted: Array) -> Array:
    """The shifts (frames, 2, 3) that take a swinging foot round the other one. `middles` are where the feet are."""
    forward = np.exp(1j * rot.heading(take.rotations[:, 0]))
    apart = on_floor(middles[:, LEFT] - middles[:, RIGHT]) / forward
    alongside = curves.ease(2 - 2 * abs(apart.real) / PASSING_METRES)
    lacking = curves.smooth(np.maximum(PASSING_ROOM - apart.imag, 0) * alongside, PASSING_BLUR_FRAMES)
    free = curves.ease(curves.smooth(1 - planted, PASSING_BLUR_FRAMES) * 2 - 1) * _easing_in(take)
    shares = free / np.maximum(free.sum(axis=1, keepdims=True), 1)
    return from_floor((1j * forward * lacking)[:, None] * shares * OUTWARD)


def _easing_in(take: Take) -> Array:
    """From 0 in the first frame, which has been shown, to 1: (frames, 1)."""
    return curves.ease(np.arange(len(take)) / EASE_IN_FRAMES)[:, None]


def _onto_floor(take: Take, positions: Array, planted: Array) -> Array:
    """The metres (frames, 2) by which each standing foot hovers."""
    hovering = feet.sole_heights(take, positions).clip(0, feet.PLANTED_HEIGHT) * planted
    return hovering * _easing_in(take)


def _lift_heels(take: Take, legs: Array, own_lengths: Array) -> Array:
    """Roll a trailing foot onto its ball where its leg is too short, and give how far that moves each ankle.

    `legs` (frames, 2, 3) go from each hip to where the ankle is wanted. Otherwise the pelvis would have to sink.
    """
    rotations = take.rotations[:, feet.ANKLES]
    to_ankles = -rot.rotate(rotations, take.skeleton.offsets[feet.TOES])
    axes = rot.unit(rot.rotate(rotations, rot.LEFT) * [1, 1, 0])
    excess = rot.norm(legs) - np.maximum(own_lengths, ik.EASY_REACH * take.skeleton.leg_length)
    shortening = np.maximum(-rot.dot(rot.unit(legs), rot.cross(axes, to_ankles)), 0.01)  # Metres a radian.
    trailing = curves.ease(-rot.dot(legs, rot.cross(axes, rot.UP)) / TRAILING_METRES)
    angles = curves.smooth((excess / shortening).clip(0, HIGHEST_HEEL) * trailing, HEEL_BLUR_FRAMES)
    rolls = rot.about(axes, angles)
    take.rotations[:, feet.ANKLES] = rot.multiply(rolls, rotations)
    return rot.rotate(rolls, to_ankles) - to_ankles


def _against_skid(skids: Array, planted: Array, hardest: float) -> Array:
    """What to add to one foot's place or heading in each frame, given how far it moves in each.

    A foot that never lifts is left to the foot lock, which takes a step if it must.
    """
    swings = curves.runs(planted <= STANDING)
    if not swings:
        return np.zeros_like(skids)
    skidded = np.cumsum(skids * planted)
    aims = np.zeros_like(skidded)
    aim = 0
    next_lifts = [first for first, _ in swings[1:]] + [len(skids)]
    for (first, last), next_lift in zip(swings, next_lifts):
        frames = last + 1 - first
        change = skidded[min(last + 1, next_lift - 1) : next_lift].mean() - aim
        change *= min(hardest * frames**2 / max(abs(change), 1e-9), 1)
        aims[first:] += change * curves.ease(np.arange(len(skids) - first) / frames)
        aim += change
    return aims - skidded
