"""Mimed keep-ups that are played on request: a header, a chest touch, a stall and a knee. All of it is generated.

The numbers are an animator's keys, set by eye, in the units of `mime.football`. Each is added to the ready pose.
"""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_SIGN, SIDES
from ball_motion.take import Take
from ball_synthesis.mime import figure
from ball_synthesis.mime.football import ARM_LAGS, KNEE, READY_TOE, Juggler

NAME = "builtin:juggle_tricks"
_SEED = 11
# The second of each contact, and of the take's end.
_HEADER_SECOND = 1.0
_CHEST_SECOND = 2.7
_STALL_SECOND = 4.3
_KNEE_SECOND = 6.6
_END_SECOND = 7.3

# The stalling foot, from the catch. Each key is a second, the ball of the foot, its velocity, and its pitch.
_STILL = (0, 0, 0)
_STALL_KEYS = (
    (-0.42, READY_TOE, _STILL, 0),
    (-0.30, (0.24, -0.095, 0.10), (1.9, 0.1, 1.4), 14),
    (-0.11, (0.57, -0.07, 0.35), (0.2, 0, 0), -4),  # It goes up to meet the ball,
    (0.00, (0.56, -0.07, 0.265), (-0.2, 0, -1.4), -6),  # comes down with it,
    (0.17, (0.53, -0.07, 0.15), _STILL, -10),  # and has it at rest.
    (0.38, (0.545, -0.085, 0.17), _STILL, -11),  # The foot hunts a little, to stay under it,
    (0.60, (0.525, -0.06, 0.165), _STILL, -10),
    (0.80, (0.54, -0.07, 0.142), _STILL, -9),  # dips,
    (0.93, (0.58, -0.07, 0.285), (0.35, 0, 2.5), -8),  # and flicks.
    (1.04, (0.595, -0.07, 0.405), _STILL, -8),
    (1.25, (0.23, -0.095, 0.085), (-2.1, -0.1, -1.7), 14),
    (1.34, READY_TOE, _STILL, 0),
)


def tricks_take() -> Take:
    """One of each, on the spot. The stall and the knee are the right leg's."""
    juggler = _Trickster(np.arange(0, _END_SECOND, 1 / figure.FPS), np.random.default_rng(_SEED))
    juggler.add_header(_HEADER_SECOND)
    juggler.add_chest_touch(_CHEST_SECOND)
    juggler.add_stall(_STALL_SECOND)
    juggler.add_kick(KNEE, "r", _KNEE_SECOND)
    return juggler.take(NAME)


class _Trickster(Juggler):
    """In the methods, `t` (frames, 1) is the seconds since the contact."""

    def add_header(self, second: float) -> None:
        """The eyes go up first. The knees load under the ball, and it is they that lift the forehead through it."""
        t = (self.times - second)[:, None]
        looking_up = _held(t, start=-0.62, full=-0.24, until=0.12, end=0.6)
        under_ball = _held(t, start=-0.55, full=-0.12, until=0.08, end=0.6)
        load = curves.bump(t, start=-0.52, peak=-0.19, end=0.09)
        spring = curves.bump(t, start=-0.12, peak=0.09, end=0.3)
        give = curves.bump(t, start=0.16, peak=0.38, end=0.68)

        self.pelvis += under_ball * [0.085, 0, -0.012] + load * [-0.015, 0, -0.115] + spring * [0, 0, 0.03]
        self.pelvis += give * [0, 0, -0.03]
        self.hips += under_ball * [0, -5, 0] + load * [0, 7, 0]
        self.chest += under_ball * [0, -17, 0] + spring * [0, 3, 0]
        self.head += looking_up * [0, -68, 0] + spring * [0, 5, 0]
        for side in SIDES:
            self.feet[side] += spring * [0, 16, 0]  # The heels rise.
            self.knees[side] += load * [0, 0.15 * SIDE_SIGN[side], 0]
            balancing = _held(t - ARM_LAGS, start=-0.58, full=-0.18, until=0.08, end=0.58)
            self.arms[side] += balancing * self.varied((10, 20, 0, 20), spread=0.25) + spring * [-8, 6, 0, 0]

    def add_chest_touch(self, second: float) -> None:
        """The knees and hips go forward as the back arches, the arms open, and the legs pop the ball up."""
        t = (self.times - second)[:, None]
        arch = _held(t, start=-0.58, full=-0.16, until=0.12, end=0.66)
        looking_up = _held(t, start=-0.62, full=-0.26, until=0.14, end=0.66)
        load = curves.bump(t, start=-0.52, peak=-0.18, end=0.1)
        pop = curves.bump(t, start=-0.14, peak=0.09, end=0.36)

        self.pelvis += arch * [0.185, 0, -0.04] + load * [0, 0, -0.075] + pop * [0.01, 0, 0.02]
        self.hips += arch * [0, -21, 0]
        self.chest += arch * [0, -53, 0]
        self.head += looking_up * [0, -58, 0]
        for side in SIDES:
            self.feet[side] += arch * [0, 14, 0] + pop * [0, 6, 0]
            self.knees[side] += arch * [0, 0.12 * SIDE_SIGN[side], 0]
            opening = _held(t - ARM_LAGS, start=-0.6, full=-0.18, until=0.1, end=0.62)
            self.arms[side] += opening * self.varied((-26, 26, -4, 18), spread=0.15)

    def add_stall(self, second: float) -> None:
        """The standing knee gives with the catch, the arms sway against the foot, and the body lifts with the flick."""
        t = (self.times - second)[:, None]
        seconds, places, velocities, pitches = (np.array(column, dtype=float) for column in zip(*_STALL_KEYS))
        self.toes["r"] += curves.hermite(seconds, places, velocities, t[:, 0]) - READY_TOE
        self.feet["r"] += curves.smooth(curves.linear(seconds, pitches[:, None], t[:, 0]), 2) * rot.LEFT
        held_out = _held(t, start=-0.42, full=-0.12, until=1.05, end=1.34)
        self.feet["r"] += held_out * [0, 0, 6]
        self.knees["r"] += held_out * [0, 0.1, 0.6]

        on_one_foot = _held(t, start=-0.64, full=-0.28, until=1.2, end=1.58)
        give = _held(t, start=-0.08, full=0.24, until=0.76, end=1.02)
        landing = curves.bump(t, start=1.2, peak=1.45, end=1.72)
        sway = give * np.sin(2 * np.pi * (t - 0.3) / 0.55)
        self.pelvis += on_one_foot * [-0.035, 0.08, 0.008] + give * [-0.01, 0, -0.04] + landing * [0, 0, -0.022]
        self.hips += on_one_foot * [-3, -3, 6] + give * [0, 4, 0] + sway * [1, 0, 0]
        self.chest += on_one_foot * [3, 0, -7] + give * [0, 8, 0] + sway * [-2, 0, 0]
        self.head += on_one_foot * [0, 8, -3] + give * [0, 10, 0]
        balancing = _held(t - ARM_LAGS, start=-0.55, full=0.05, until=0.95, end=1.55)
        self.arms["r"] += balancing * [-16, 18, -4, -14] + sway * [0, -5, 0, 2]
        self.arms["l"] += balancing * [16, 26, 0, -6] + sway * [0, 6, 0, -3]


def _held(t: Array, *, start: float, full: float, until: float, end: float) -> Array:
    """A curve that eases from 0 at `start` to 1 at `full`, stays there `until`, and eases back by `end`."""
    return curves.ease((t - start) / (full - start)) * curves.ease((end - t) / (end - until))
