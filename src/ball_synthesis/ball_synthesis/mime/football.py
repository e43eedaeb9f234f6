"""Mimed football juggling: each of four kicks and the knee, on both sides. All of it is generated.

The numbers are an animator's keys, set by eye. Positions are metres: x ahead, y left and z up. Angles are degrees:
roll, pitch and yaw for `figure.turned`, and forward, outward, twist and bend for `figure.swing_arm`.
"""

from dataclasses import dataclass

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.take import Take
from ball_synthesis.mime import figure

Numbers = tuple[float, ...]


@dataclass(frozen=True)
class _Kick:
    """The pose at the top of a right-footed kick. The near arm is on the kicking side.

    `duration` scales all of the kick's timing: a small touch is over sooner.
    """

    duration: float
    toe_position: Numbers
    foot_angles: Numbers
    knee_direction: Numbers
    pelvis_shift: Numbers
    hip_angles: Numbers
    chest_angles: Numbers
    head_angles: Numbers
    near_arm: Numbers
    far_arm: Numbers


INSTEP = _Kick(
    duration=0.8,
    toe_position=(0.58, -0.07, 0.195),
    foot_angles=(0, 0, -4),
    knee_direction=(1, -0.05, 0.7),
    pelvis_shift=(-0.035, 0.06, 0.014),
    hip_angles=(-3, -3, 6),
    chest_angles=(3, 14, -7),
    head_angles=(0, 30, -3),
    near_arm=(-12, 26, 12, 48),
    far_arm=(24, 32, 20, 66),
)
_INSIDE = _Kick(
    duration=0.9,
    toe_position=(0.45, 0.05, 0.44),
    foot_angles=(74, -8, -14),
    knee_direction=(0.5, -1, 0.3),
    pelvis_shift=(-0.02, 0.08, -0.02),
    hip_angles=(-8, -10, -4),
    chest_angles=(4, 14, -6),
    head_angles=(0, 28, 0),
    near_arm=(-16, 42, 10, 40),
    far_arm=(-4, 44, 20, 48),
)
_OUTSIDE = _Kick(
    duration=0.95,
    toe_position=(0.24, -0.51, 0.47),
    foot_angles=(-68, 2, -24),
    knee_direction=(1, 0.4, 0),
    pelvis_shift=(-0.01, 0.115, -0.012),
    hip_angles=(-12, 2, 6),
    chest_angles=(-9, 9, -20),
    head_angles=(4, 22, -42),
    near_arm=(-52, 8, 10, 30),
    far_arm=(18, 55, 15, 42),
)
_HEEL = _Kick(
    duration=1.0,
    toe_position=(-0.28, -0.43, 0.41),
    foot_angles=(-16, 112, 28),
    knee_direction=(1, 0.25, -0.5),
    pelvis_shift=(0.035, 0.11, -0.01),
    hip_angles=(-10, 12, -8),
    chest_angles=(-9, 13, -30),
    head_angles=(6, 16, -70),
    near_arm=(42, 12, 45, 85),
    far_arm=(20, 52, 15, 40),
)
KNEE = _Kick(
    duration=0.86,
    toe_position=(0.39, -0.09, 0.29),
    foot_angles=(0, 35, -4),
    knee_direction=(1, 0.02, 1),
    pelvis_shift=(-0.015, 0.07, 0.012),
    hip_angles=(-5, -10, 5),
    chest_angles=(2, 2, -8),
    head_angles=(0, 24, -3),
    near_arm=(-20, 30, 10, 56),
    far_arm=(16, 40, 10, 64),
)
_KICKS = (INSTEP, _INSIDE, _OUTSIDE, _HEEL) * 2 + (KNEE,)
_ROUTINE = [(side, kick) for kick in _KICKS for side in "rl"]
_BEAT_SECONDS = 0.92  # From the top of one kick to that of the next.
_END_SECONDS = 0.75  # Before the first top, and after the last.
_SEED = 7

# The pose between kicks. The leg is the right one.
_READY_PELVIS = np.array([0.0, 0.0, 0.872])
_READY_HIPS = np.array([0.0, 4.0, 0.0])
_READY_CHEST = np.array([0.0, 13.0, 0.0])
_READY_HEAD = np.array([0.0, 24.0, 0.0])
_READY_ARM = np.array([5.0, 24.0, 16.0, 56.0])
READY_TOE = np.array([0.12, -0.105, 0.0])
_READY_FOOT = np.array([0.0, 0.0, -9.0])
_READY_KNEE = np.array([1.0, -0.15, 0.0])

# How far the pose drifts, so that it is never still.
_PELVIS_WANDER = np.array([0.005, 0.003, 0.003])
_ARM_WANDER = np.array([3, 3, 4, 6])

_RISE_SECONDS = (0.29, 0.32)  # Each kick draws the time for its foot to go up from this range,
_FALL_SECONDS = (0.29, 0.33)  # and to come down from this.
_REACH_LEAD = 0.035  # Seconds. The foot is all the way out before it is all the way up, so the ball clears the knee.
_PEEL_SECONDS = 0.012  # It travels this long after it has lifted, and so it leaves and meets the floor from above.
ARM_LAGS = np.array([0.0, 0.01, 0.03, 0.07])  # Seconds by which each of an arm's angles trails.

# These take a right-sided vector, or right-sided angles, to either side.
_VECTOR_SIGNS = {"r": np.array([1, 1, 1]), "l": np.array([1, -1, 1])}
_ANGLE_SIGNS = {"r": np.array([1, 1, 1]), "l": np.array([-1, 1, -1])}


def juggling_take() -> Take:
    """The whole routine, on the spot."""
    tops = _END_SECONDS + _BEAT_SECONDS * np.arange(len(_ROUTINE))
    times = np.arange(0, tops[-1] + _END_SECONDS, 1 / figure.FPS)
    juggler = Juggler(times, np.random.default_rng(_SEED))
    for top, (side, kick) in zip(tops, _ROUTINE):
        juggler.add_kick(kick, side, top)
    return juggler.take("builtin:juggle")


class Juggler:
    """The curves (frames, n) that pose the figure. They start in the ready pose, and each kick is added to them.

    In the methods, `t` (frames, 1) is the seconds since the top of a kick, over its `duration`.
    """

    def __init__(self, times: Array, random: np.random.Generator) -> None:
        self.times = times
        self._random = random
        self.pelvis = _READY_PELVIS + figure.wander(times, 3, random) * _PELVIS_WANDER
        self.hips = _READY_HIPS + figure.wander(times, 3, random)
        self.chest = _READY_CHEST + figure.wander(times, 3, random)
        self.head = _READY_HEAD + figure.wander(times, 3, random)
        self.arms = {side: _READY_ARM + figure.wander(times, 4, random) * _ARM_WANDER for side in SIDES}
        every_frame = (len(times), 1)
        self.toes = {side: np.tile(READY_TOE * _VECTOR_SIGNS[side], every_frame) for side in SIDES}
        self.feet = {side: np.tile(_READY_FOOT * _ANGLE_SIGNS[side], every_frame) for side in SIDES}
        self.knees = {side: np.tile(_READY_KNEE * _VECTOR_SIGNS[side], every_frame) for side in SIDES}

    def add_kick(self, kick: _Kick, side: str, top: float) -> None:
        """Add a kick whose foot is highest at the second `top`."""
        t = (self.times - top)[:, None] / kick.duration
        rise = self._random.uniform(*_RISE_SECONDS)
        fall = self._random.uniform(*_FALL_SECONDS)
        self._swing_leg(kick, side, t, rise, fall)
        self._shift_weight(kick, side, t, rise, fall)
        self._turn_trunk(kick, side, t)
        self._swing_arms(kick, side, t)

    def take(self, name: str) -> Take:
        take = figure.trunk(name, self.pelvis, self.hips, self.chest, self.head)
        for side in SIDES:
            figure.place_leg(take, side, self.toes[side], figure.turned(self.feet[side]), self.knees[side])
            figure.swing_arm(take, side, self.arms[side])
        return take

    def varied(self, numbers: Numbers, *, spread: float) -> Array:
        """Each number, changed by up to a share of itself, so that no two kicks are alike."""
        return np.array(numbers) * self._random.uniform(1 - spread, 1 + spread, len(numbers))

    def _swing_leg(self, kick: _Kick, side: str, t: Array, rise: float, fall: float) -> None:
        lift = curves.bump(t, start=-rise, peak=0, end=fall)
        toe = self.varied(kick.toe_position, spread=0.05) - READY_TOE
        reach = curves.bump(t, start=_PEEL_SECONDS - rise, peak=-_REACH_LEAD, end=fall - _PEEL_SECONDS)
        self.toes[side] += toe * _VECTOR_SIGNS[side] * np.hstack([reach, reach, lift])

        # The foot pitches down, since its toes leave the floor last and meet it first.
        leaving_degrees = 24 * curves.bump(t, start=-rise - 0.07, peak=-rise + 0.09, end=-0.04)
        landing_degrees = 15 * curves.bump(t, start=0.05, peak=fall - 0.05, end=fall + 0.08)
        foot = self.varied(kick.foot_angles, spread=0.06) - _READY_FOOT
        self.feet[side] += foot * _ANGLE_SIGNS[side] * lift + (leaving_degrees + landing_degrees) * rot.LEFT

        knee = np.array(kick.knee_direction) - _READY_KNEE
        self.knees[side] += knee * _VECTOR_SIGNS[side] * curves.bump(t, start=-rise, peak=-0.04, end=fall)

    def _shift_weight(self, kick: _Kick, side: str, t: Array, rise: float, fall: float) -> None:
        """The weight is over the standing foot before the other lifts, and the knees give as it lands."""
        lead_seconds = 0.24
        going_over = curves.ease((t + rise + lead_seconds) / 0.36)
        staying_over = curves.ease((fall + lead_seconds - t) / 0.38)
        shift = self.varied(kick.pelvis_shift, spread=0.08) * _VECTOR_SIGNS[side]
        self.pelvis += shift * (going_over * staying_over)

        stretch_metres = 0.014 * curves.bump(t, start=-0.26, peak=-0.03, end=0.25)
        give_metres = 0.028 * curves.bump(t, start=0.14, peak=0.45, end=0.72)
        self.pelvis += rot.UP * (stretch_metres - give_metres)

    def _turn_trunk(self, kick: _Kick, side: str, t: Array) -> None:
        """The chest moves a little after the hips. The head, which watches the ball, moves first."""
        signs = _ANGLE_SIGNS[side]
        hips = self.varied(kick.hip_angles, spread=0.15)
        chest = self.varied(kick.chest_angles, spread=0.15) - _READY_CHEST
        head = self.varied(kick.head_angles, spread=0.15) - _READY_HEAD
        self.hips += hips * signs * curves.bump(t, start=-0.42, peak=-0.01, end=0.44)
        self.chest += chest * signs * curves.bump(t, start=-0.5, peak=0.02, end=0.54)
        self.head += head * signs * curves.bump(t, start=-0.55, peak=-0.04, end=0.5)

    def _swing_arms(self, kick: _Kick, side: str, t: Array) -> None:
        far_side = "l" if side == "r" else "r"
        swing = curves.bump(t - ARM_LAGS, start=-0.62, peak=0, end=0.6)
        self.arms[side] += (self.varied(kick.near_arm, spread=0.2) - _READY_ARM) * swing
        self.arms[far_side] += (self.varied(kick.far_arm, spread=0.2) - _READY_ARM) * swing
