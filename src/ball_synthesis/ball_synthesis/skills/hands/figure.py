"""A standing juggler. Arrays over both hands are (frames, 2, ...), left first, in the world."""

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
HOME = np.array([0.37, 0.0, 1.15])
"""Midway between balls that rest in the hands."""
CUP = BALL.radius + PALM_RADIUS
_HAND_JOINTS = np.array([both("wrist"), both("hand")])
_LEG_JOINTS = np.concatenate([below("l_hip"), below("r_hip")])
_HAND_LENGTH = figure.STANDARD.length("l_hand")
_AHEAD = np.array([[1, -0.12, 0], [1, 0.12, 0]])
_ELBOW_TOWARD = np.array([[-0.45, 0.4, -1], [-0.45, -0.4, -1]])


def grip(side: int, place: int = 0) -> Array:
    """Of a hand's first to fifth ball, in its frame: on the palm, in the fingers, at the wrist, and two on top."""
    along, above = ((0, 0), (2.05, 0), (-2.05, 0), (1, 1.8), (-1, 1.8))[place % 5]
    return palm_normal(SIDES[side]) * (CUP + above * BALL.radius) - rot.UP * along * BALL.radius


def hand_turns(cups: Array, fingers: Array | float = 0.0, normals: Array | float = 0.0) -> Array:
    """Palms up, in line with the forearm, and bent toward any `fingers` and `normals` that are given."""
    along = _AHEAD + fingers + (cups[..., 2:] - HOME[2]) * [0, 0, 1.3]
    return rot.from_axes(z=-along, y=(rot.UP + normals) * -SIGNS[:, None])


def trunk(times: Array, lagging: Array, watched: Array) -> Take:
    """All but the arms. The body gives and sways with the hands as they were just now, and watches points (frames,
    3)."""
    lift = lagging[..., 2] - HOME[2]
    mean, tilt = lift.mean(axis=1), lift[:, 0] - lift[:, 1]
    middle, drift = lagging[..., :2].mean(axis=1) - HOME[:2], np.sin(times[:, None] * [0.7, 0.45, 1.6] + [0, 1, 2])
    pelvis = np.column_stack(
        [0.12 * middle + drift[:, :2] * [0.006, 0.014], 0.895 + np.clip(0.13 * mean, -0.06, 0.012)]
    )
    pelvis[:, 1] += 0.025 * tilt
    hips = np.column_stack([drift[:, 1] * 1.2, 2 - 14 * mean, 6 * tilt])
    chest = np.column_stack(
        [9 * tilt - drift[:, 1], 1 - 20 * mean + 0.6 * drift[:, 2] + 45 * middle[:, 0], 50 * middle[:, 1] - 7 * tilt]
    )
    seen = watched - [0.03, 0, 1.6]
    head = np.degrees(
        np.column_stack([0 * mean, -0.7 * np.arctan2(seen[:, 2], 0.55), 0.5 * np.arctan2(seen[:, 1], 0.55)])
    )
    take = figure.trunk("hands", pelvis, hips, chest, head)
    legs, ankles = _legs()
    take.rotations[:, _LEG_JOINTS] = legs
    ik.reach_legs(take, ankles - take.positions()[:, both("hip")])
    return take


@cache
def _legs() -> tuple[Array, Array]:
    """Their rotations in an ordinary stance, and the ankles' places."""
    take = figure.trunk("", np.array([[0, 0, 0.88]]), *np.zeros((3, 1, 3)))
    for side, out in SIDE_SIGN.items():
        foot = figure.turned(np.array([[0.0, 0, 10 * out]]))
        figure.place_leg(take, side, np.array([[0.11, 0.165 * out, 0]]), foot, np.array([1, 0.2 * out, 0]))
    return take.rotations[0, _LEG_JOINTS], take.positions()[0, both("ankle")]


def reach_with(take: Take, cups: Array, turns: Array, elbows: Array | float = 0.0) -> None:
    """Pose the arms in place, so that the balls of these hands would be at `cups`. `elbows` point toward those."""
    axes = rot.to_matrix(turns)
    wrists = cups + axes[..., 1] * (CUP * SIGNS[:, None]) + axes[..., 2] * _HAND_LENGTH
    ik.reach_arms(take, wrists, _ELBOW_TOWARD + elbows)
    take.rotations[:, _HAND_JOINTS] = turns[:, None]


def ball_in(pose: Take, side: int, own_grip: Array) -> tuple[Array, Array]:
    """Where a held ball is in a one-frame take, and the hand's rotation."""
    return pose.point(HANDS[side], own_grip)[0], pose.rotations[0, INDEX[HANDS[side]]]
