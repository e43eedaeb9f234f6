"""A juggler who stands at the origin and faces +x.

A side is 0 for the left hand and 1 for the right, and arrays over both hands are (frames, 2, ...). A hand's cup is
where the centre of a ball on its palm would be.
"""

from functools import cache

import numpy as np

from ball_motion import ik
from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS, palm_normal
from ball_motion.hands import SIGNS
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES, below, both
from ball_motion.take import Take
from ball_physics.balls import JUGGLING_BALL
from ball_synthesis.mime import figure

BALL = JUGGLING_BALL
HANDS = ("l_hand", "r_hand")
LEFT = 0
RIGHT = 1
HOME = np.array([0.37, 0.0, 1.15])
"""Midway between balls that rest in the hands."""
CUP_HEIGHT = BALL.radius + PALM_RADIUS
THROW_SPIN = -5 * rot.LEFT
"""The backspin, in rad/s, with which a ball rolls off the fingers."""

PALM, FINGERS, WRIST, ON_FINGERS, ON_WRIST = SLOTS = range(5)
"""The slots in which one hand holds balls. The last two lie on top of the others."""
_SLOT_OFFSETS = ((0, 0), (2.05, 0), (-2.05, 0), (1, 1.8), (-1, 1.8))
"""Of each slot from the cup, in ball radii: toward the fingertips, and out of the palm."""

PELVIS_HEIGHT = 0.895
HEAD = np.array([0.03, 0, 1.6])
GAZE_METRES = 0.55
"""The head looks at a watched point as if that were this far ahead."""
FINGER_LIFT = 1.3
"""The slope that the fingers gain for each metre that a hand rises, as the forearm does."""

_HAND_JOINTS = np.array([both("wrist"), both("hand")])
_LEG_JOINTS = np.concatenate([below("l_hip"), below("r_hip")])
_HAND_LENGTH = figure.STANDARD.length("l_hand")
_FINGERS_AHEAD = np.array([[1, -0.12, 0], [1, 0.12, 0]])
_ELBOWS_TOWARD = np.array([[-0.45, 0.4, -1], [-0.45, -0.4, -1]])


def grip(side: int, slot: int = PALM) -> Array:
    """The centre of a ball in one of the SLOTS, in the hand's frame."""
    along, above = _SLOT_OFFSETS[slot % len(SLOTS)]
    return palm_normal(SIDES[side]) * (CUP_HEIGHT + above * BALL.radius) - rot.UP * along * BALL.radius


def slot_of(side: int, held_at: Array) -> int:
    """The slot nearest to a point in the hand's frame."""
    return min(SLOTS, key=lambda slot: float(rot.norm(grip(side, slot) - held_at)))


def hand_rotations(cups: Array, fingers: Array | float = 0.0, normals: Array | float = 0.0) -> Array:
    """Palms up and in line with the forearms, but bent toward any `fingers` and palm `normals` that are given."""
    along = _FINGERS_AHEAD + fingers + (cups[..., 2:] - HOME[2]) * FINGER_LIFT * rot.UP
    return rot.from_axes(z=-along, y=(rot.UP + normals) * -SIGNS[:, None])


def trunk(times: Array, recent_cups: Array, watched: Array) -> Take:
    """All but the arms. The body gives and sways with the cups as they just were, and watches points (frames, 3).

    The gains below are keyed by eye, in metres or degrees for each metre that the hands move.
    """
    lifts = recent_cups[..., 2] - HOME[2]
    lift = lifts.mean(axis=1)
    tilt = lifts[:, LEFT] - lifts[:, RIGHT]
    ahead, aside = (recent_cups[..., :2].mean(axis=1) - HOME[:2]).T
    rock, sway, breath = np.sin(times[:, None] * [0.7, 0.45, 1.6] + [0, 1, 2]).T

    pelvis = np.column_stack(
        [
            0.12 * ahead + 0.006 * rock,
            0.12 * aside + 0.014 * sway + 0.025 * tilt,
            PELVIS_HEIGHT + np.clip(0.13 * lift, -0.06, 0.012),
        ]
    )
    hips = np.column_stack([1.2 * sway, 2 - 14 * lift, 6 * tilt])
    chest = np.column_stack([9 * tilt - sway, 1 - 20 * lift + 0.6 * breath + 45 * ahead, 50 * aside - 7 * tilt])
    gaze = np.degrees(np.arctan2(watched - HEAD, GAZE_METRES))
    head = np.column_stack([np.zeros(len(times)), -0.7 * gaze[:, 2], 0.5 * gaze[:, 1]])

    take = figure.trunk("hands", pelvis, hips, chest, head)
    leg_rotations, ankles = _standing_legs()
    take.rotations[:, _LEG_JOINTS] = leg_rotations
    ik.reach_legs(take, ankles - take.positions()[:, both("hip")])
    return take


def plant_legs(take: Take, knees_out: float = 0.2) -> None:
    """Put the feet in the juggler's stance, in place. `knees_out` is the slope at which the knees point outward."""
    frames = (len(take), 1)
    for side, outward in SIDE_SIGN.items():
        toe = np.tile([0.11, 0.165 * outward, 0], frames)
        foot = figure.turned(np.tile([0.0, 0, 10 * outward], frames))
        figure.place_leg(take, side, toe, foot, np.array([1, knees_out * outward, 0]))


@cache
def _standing_legs() -> tuple[Array, Array]:
    """The rotations of the legs' joints in an ordinary stance, and the ankles' positions."""
    upright = np.zeros((1, 3))
    take = figure.trunk("", np.array([[0, 0, 0.88]]), upright, upright, upright)
    plant_legs(take)
    return take.rotations[0, _LEG_JOINTS], take.positions()[0, both("ankle")]


def reach_with(take: Take, cups: Array, rotations: Array, elbows_toward: Array | float = 0.0) -> None:
    """Pose the arms in place, so that hands with these rotations have their cups at `cups`."""
    axes = rot.to_matrix(rotations)
    wrists = cups + axes[..., 1] * (CUP_HEIGHT * SIGNS[:, None]) + axes[..., 2] * _HAND_LENGTH
    ik.reach_arms(take, wrists, _ELBOWS_TOWARD + elbows_toward)
    take.rotations[:, _HAND_JOINTS] = rotations[:, None]


def spilling() -> Take:
    """One frame, with the hands tipped inward and over, so that no ball can stay on them."""
    cups = (HOME + [0.03, 0, -0.1] + 0.17 * SIGNS[:, None] * rot.LEFT)[None]
    normals = -SIGNS[:, None] * rot.LEFT - 1.5 * rot.UP
    pose = trunk(np.zeros(1), cups, cups.mean(axis=1))
    reach_with(pose, cups, hand_rotations(cups, normals=normals))
    return pose


def ball_in(pose: Take, side: int, held_at: Array) -> tuple[Array, Array]:
    """The centre of a held ball in a one-frame take, and the hand's rotation."""
    return pose.point(HANDS[side], held_at)[0], pose.rotations[0, INDEX[HANDS[side]]]
