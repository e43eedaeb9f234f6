"""Mimed football juggling: each of four kicks, on both feet."""

from dataclasses import dataclass

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_SIGN, SIDES
from ball_motion.take import Take
from ball_synthesis.mime import figure

Numbers = tuple[float, ...]


@dataclass(frozen=True)
class _Kick:
    """The top of a right-footed kick. Places are in metres, angles as `figure` takes them."""

    toe: Numbers
    foot: Numbers
    knee_toward: Numbers
    pelvis: Numbers
    hips: Numbers
    chest: Numbers
    head: Numbers
    near_arm: Numbers
    far_arm: Numbers


_KICKS = (
    _Kick(
        (0.71, -0.07, 0.30),
        (0, 0, -4),
        (1, -0.05, 0.7),
        (-0.03, 0.085, 0.0),
        (-3, -9, 7),
        (2, 9, -9),
        (0, 24, -3),
        (-28, 30, 10, 38),
        (26, 38, 20, 52),
    ),
    _Kick(
        (0.45, 0.05, 0.49),
        (74, -8, -14),
        (0.5, -1, 0.3),
        (-0.02, 0.09, -0.02),
        (-8, -10, -4),
        (4, 14, -6),
        (0, 28, 0),
        (-16, 42, 10, 40),
        (-4, 44, 20, 48),
    ),
    _Kick(
        (0.24, -0.51, 0.47),
        (-68, 2, -24),
        (1, 0.4, 0),
        (-0.01, 0.115, -0.012),
        (-12, 2, 6),
        (-9, 9, -20),
        (4, 22, -42),
        (-52, 8, 10, 30),
        (18, 55, 15, 42),
    ),
    _Kick(
        (-0.28, -0.43, 0.41),
        (-16, 112, 28),
        (1, 0.25, -0.5),
        (0.035, 0.11, -0.01),
        (-10, 12, -8),
        (-9, 13, -30),
        (6, 16, -70),
        (42, 12, 45, 85),
        (20, 52, 15, 40),
    ),
)
_STANCE = np.array([0.10, 0.115, 0.0])
_READY_ARM = np.array([2.0, 20.0, 18.0, 46.0])
_BEAT_SECONDS = 0.92
_MIRROR_POINT, _MIRROR_ANGLES = np.array([1, -1, 1]), np.array([-1, 1, -1])


def juggling_take() -> Take:
    random = np.random.default_rng(7)
    order = [(side, kick) for _ in range(2) for kick in _KICKS for side in "rl"]
    tops = 0.75 + _BEAT_SECONDS * np.arange(len(order))
    times = np.arange(0, tops[-1] + 0.75, 1 / figure.FPS)
    count = len(times)

    pelvis = np.array([0.0, 0.0, 0.878]) + figure.wander(times, 3, random) * [0.005, 0.003, 0.003]
    hips, chest, head = (np.array([0.0, lean, 0.0]) + figure.wander(times, 3, random) for lean in (3, 9, 16))
    arms = {side: _READY_ARM + figure.wander(times, 4, random) * [3, 3, 4, 6] for side in SIDES}
    toes = {side: np.tile(_STANCE * [1, SIDE_SIGN[side], 1], (count, 1)) for side in SIDES}
    foot = {side: np.tile([0.0, 0.0, 9 * SIDE_SIGN[side]], (count, 1)) for side in SIDES}
    knees = {side: np.tile([1.0, 0.15 * SIDE_SIGN[side], 0.0], (count, 1)) for side in SIDES}

    for top, (side, kick) in zip(tops, order):
        point, angles = (1, 1) if side == "r" else (_MIRROR_POINT, _MIRROR_ANGLES)
        t = (times - top)[:, None]

        def varied(numbers: Numbers, spread: float = 0.15) -> Array:
            return np.array(numbers) * random.uniform(1 - spread, 1 + spread, len(numbers))

        rise, fall = random.uniform(0.29, 0.32), random.uniform(0.29, 0.33)
        lift = curves.bump(t, -rise, 0, fall)
        # The foot leaves and meets the floor from above, toes last and first.
        toes[side] += (varied(kick.toe, 0.05) - _STANCE * _MIRROR_POINT) * point * lift ** np.array([1.25, 1.25, 0.95])
        peel = 24 * curves.bump(t, -rise - 0.07, -rise + 0.09, -0.04) + 15 * curves.bump(
            t, 0.05, fall - 0.05, fall + 0.08
        )
        foot[side] += (varied(kick.foot, 0.06) - [0, 0, -9]) * angles * lift + peel * rot.LEFT
        knees[side] += (np.array(kick.knee_toward) - [1, -0.15, 0]) * point * curves.bump(t, -rise, -0.04, fall)
        # The weight is over the standing foot before the other lifts, and the knees give as it lands.
        weight = curves.ease((t + rise + 0.24) / 0.36) * curves.ease((fall + 0.24 - t) / 0.38)
        pelvis += varied(kick.pelvis, 0.08) * point * weight
        pelvis += rot.UP * (0.014 * curves.bump(t, -0.26, -0.03, 0.25) - 0.028 * curves.bump(t, 0.14, 0.45, 0.72))
        # Each part further from the hips moves a little later.
        hips += varied(kick.hips) * angles * curves.bump(t, -0.42, -0.01, 0.44)
        chest += (varied(kick.chest) - [0, 9, 0]) * angles * curves.bump(t, -0.5, 0.02, 0.54)
        head += (varied(kick.head) - [0, 16, 0]) * angles * curves.bump(t, -0.55, -0.04, 0.5)
        lag = np.array([0.0, 0.01, 0.03, 0.07])
        for arm, pose in ((side, kick.near_arm), ("l" if side == "r" else "r", kick.far_arm)):
            arms[arm] += (varied(pose, 0.2) - _READY_ARM) * curves.bump(t - lag, -0.62, 0, 0.6)

    take = figure.trunk("builtin:juggle", pelvis, hips, chest, head)
    for side in SIDES:
        figure.place_leg(take, side, toes[side], figure.turned(foot[side]), knees[side])
        figure.swing_arm(take, side, arms[side])
    return take
