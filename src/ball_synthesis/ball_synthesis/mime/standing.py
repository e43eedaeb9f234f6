"""Generated motion that PyBullet's clips lack: standing, a boxer's guard, a dribbling arm and a football kick.

The numbers are an animator's keys, set by eye. Each part is a base pose, plus curves times what they add to it.
Positions are metres: x ahead, y left and z up. Angles are degrees, as `figure` takes them.
"""

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES, below
from ball_motion.take import Take
from ball_synthesis.mime import figure

BREATH_SECONDS = 3.1
BOUNCE_SECONDS = 0.56
"""A boxer bounces once in this time."""

_STANDING_PELVIS = np.array([0, 0, 0.905])
_STANDING_CHEST = np.array([0, 2, 0])
_HANGING_ARM = np.array([-2.0, 8, 10, 18])
_STANDING_BREATHS = 4

_GUARD_BOUNCES = 17
_WEAVING_BOUNCES = 12  # The guard repeats after this many, so a graph can loop it before the punches.
_PUNCH_SECONDS = {"l": 14 * BOUNCE_SECONDS, "r": 16 * BOUNCE_SECONDS}  # When the jab and the cross land.
_PUNCH_TARGET = np.array([1.1, 0, 1.44])
_PUNCH_REACH_METRES = 0.548
_STRIKE_SECONDS = {"l": 0.112, "r": 0.12}  # From the guard to the target.
_RETRACTING_SECONDS = 0.26
_DRAWING_BACK_METRES = 0.07
_FIST_FROM_HEAD = {"l": np.array([0.27, 0.12, -0.16]), "r": np.array([0.16, -0.12, -0.15])}
_FIST_LAG_METRES = 0.01  # The fists trail the bounce by this much.

_DRIBBLE_LEAN = 0.22  # Radians that the spine bends forward.
_DRIBBLE_SKEW = 0.35  # Radians of phase. It makes the hand go down and come up at different speeds.


def _standing_leg(side: str) -> tuple[Array, Array, Array]:
    """The toe's position, the foot's angles and the way that the knee points."""
    outward = SIDE_SIGN[side]
    toe = np.array([0.11, 0.125 * outward, 0])
    foot = np.array([0.0, 0, 8 * outward])
    knee = np.array([1, 0.15 * outward, 0])
    return toe, foot, knee


def standing_take() -> Take:
    """A loop of a body at ease. It breathes, rests on one leg and then on the other, and glances about."""
    times = np.arange(0, _STANDING_BREATHS * BREATH_SECONDS, 1 / figure.FPS)[:, None]
    breath = np.sin(2 * np.pi * times / BREATH_SECONDS)
    sway = np.sin(np.pi * times / BREATH_SECONDS)
    on_left = _held(times, start=0.9, end=7.0, ramp=1.5)
    on_right = _held(times, start=5.7, end=12.3, ramp=1.5)
    weight = on_left - on_right
    glance = _held(times, start=2.8, end=5.4, ramp=0.6) - 0.7 * _held(times, start=8.2, end=10.2, ramp=0.6)

    # The hip of the resting leg drops, and the shoulders tilt the other way.
    pelvis = _STANDING_PELVIS + weight * [0, 0.035, 0] + weight**2 * [0, 0, -0.007] + sway * [0.004, 0.003, 0]
    hips = weight * [4, 0, 0]
    chest = _STANDING_CHEST + weight * [-1.5, 0, 1.5] + sway * [0, 0.4, 1] + breath * [0, -1, 0]
    head = _STANDING_CHEST + sway * [0, 1.5, 2] + glance * [0, 3, 12]
    take = figure.trunk("builtin:stand", pelvis, hips, chest, head)
    every_frame = (len(times), 1)
    for side in SIDES:
        toe, foot, knee = _standing_leg(side)
        figure.place_leg(take, side, np.tile(toe, every_frame), figure.turned(np.tile(foot, every_frame)), knee)
        clear_of_hip = weight * [0, SIDE_SIGN[side], 0, 0]
        figure.swing_arm(take, side, _HANGING_ARM + breath * [0.5, 0.8, 0, 1.5] + clear_of_hip)
    return take


def _held(times: Array, *, start: float, end: float, ramp: float) -> Array:
    """A curve that eases from 0 to 1 in `ramp` seconds, stays there, and eases back by `end`."""
    return curves.ease((times - start) / ramp) * curves.ease((end - times) / ramp)


def guard_take() -> Take:
    """A boxer bounces, rocks and weaves with the left foot ahead. Near the end come a jab and a cross."""
    times = np.arange(0, _GUARD_BOUNCES * BOUNCE_SECONDS, 1 / figure.FPS)[:, None]
    cycle = 2 * np.pi * times / (_WEAVING_BOUNCES * BOUNCE_SECONDS)
    bounce = np.sin(_WEAVING_BOUNCES * cycle)
    since = {side: times - _PUNCH_SECONDS[side] for side in SIDES}
    jab = curves.bump(since["l"], start=-0.16, peak=0, end=0.34)
    cross = curves.bump(since["r"], start=-0.16, peak=0, end=0.36)
    # The weight sets out before the shoulders, and they first turn a little the other way.
    jab_lunge = curves.bump(since["l"], start=-0.3, peak=0.02, end=0.4)
    cross_lunge = curves.bump(since["r"], start=-0.3, peak=0.02, end=0.42)
    coil = curves.bump(since["r"], start=-0.32, peak=-0.17, end=-0.05)
    at_ease = 1 - _held(times, start=_PUNCH_SECONDS["l"] - 1, end=np.inf, ramp=0.6)
    weave = at_ease * (0.7 * np.sin(3 * cycle) + 0.4 * np.sin(2 * cycle))
    rock = at_ease * (0.7 * np.sin(4 * cycle) - 0.4 * np.sin(cycle))  # Onto the front foot, and off it.

    pelvis = np.array([0.02, -0.02, 0.835]) + bounce * [0.004, 0, 0.016] + weave * [0, 0.03, 0] + rock * [0.025, 0, 0]
    pelvis = pelvis + jab_lunge * [0.1, 0.01, -0.025] + cross_lunge * [0.13, 0.04, -0.035]
    hips = np.array([0, 5, -28]) + weave * [0, 0, 4] + jab * [0, 0, -12] + cross_lunge * [0, 3, 36]
    chest = np.array([0, 11, -20]) + weave * [-5, 0, 6] + rock * [0, -2, 0] + bounce * [0, -1.5, 0]
    chest = chest + jab * [-5, 3, -32] + cross * [4, 7, 62] + coil * [0, 0, -8]
    head = np.array([0, 9, 0]) + weave * [-3, 0, -2] + rock * [0, 2.5, 0] + (jab + cross) * [0, 4, 0]
    take = figure.trunk("builtin:guard", pelvis, hips, chest, head)

    toes = {"l": [0.33, 0.11, 0], "r": [-0.16, -0.21, 0]}
    foot_angles = {
        "l": np.array([0, 4, -12]) + bounce * [0, 3, 0],
        # The back foot pivots into the cross.
        "r": np.array([0, 15, -42]) + (bounce + rock) * [0, 4, 0] + jab_lunge * [0, 12, 0] + cross_lunge * [0, 24, 28],
    }
    for side in SIDES:
        foot_rotation = figure.turned(foot_angles[side])
        knee = rot.rotate(foot_rotation, rot.FORWARD) * [1, 1, 0]
        figure.place_leg(take, side, np.tile(toes[side], (len(times), 1)), foot_rotation, knee)
        pawing = at_ease * np.sin(5 * cycle + SIDE_SIGN[side]) * [0.02, 0, 0.012]
        to_cheek = cross * [-0.15, 0.02, 0] if side == "l" else jab * [-0.06, -0.01, 0]
        _pose_boxing_arm(take, side, since[side], pawing + to_cheek - bounce * rot.UP * _FIST_LAG_METRES)
    return take


def _pose_boxing_arm(take: Take, side: str, since: Array, drift: Array) -> None:
    """The fist guards the chin, give or take a `drift`, and lands where the seconds `since` its punch are 0."""
    shoulder = take.position(f"{side}_shoulder")
    drawn_back = _DRAWING_BACK_METRES * curves.bump(since, start=-0.3, peak=-_STRIKE_SECONDS[side], end=0.1)
    guarding = take.position("head") + _FIST_FROM_HEAD[side] + drift - drawn_back * rot.FORWARD
    extended = shoulder + rot.unit(_PUNCH_TARGET - shoulder) * _PUNCH_REACH_METRES
    extension = _snap(1 + since / _STRIKE_SECONDS[side]) * curves.ease(1 - since / _RETRACTING_SECONDS)
    wrist = guarding + (extended - guarding) * extension

    # The elbow hangs, and turns out as the fist goes.
    turning_out = curves.bump(since, start=-0.2, peak=0, end=_RETRACTING_SECONDS)
    elbow_direction = -rot.UP + rot.LEFT * SIDE_SIGN[side] * (0.25 + turning_out)
    ik.reach(take, f"{side}_wrist", wrist, hinge=rot.cross(wrist - shoulder, elbow_direction))
    take.rotations[:, below(f"{side}_wrist")] = take.rotations[:, [INDEX[f"{side}_elbow"]]]


def _snap(share: Array) -> Array:
    """From 0 to 1, at an even acceleration and then an even braking. No curve is faster for the same jolt."""
    share = share.clip(0, 1)
    return np.where(share < 0.5, 2 * share**2, 1 - 2 * (1 - share) ** 2)


def with_dribbling_arm(take: Take, bounces: int) -> Take:
    """A copy of any take, in which the right hand pushes a ball down so many times, evenly."""
    take = take.copy()
    mean_yaw = np.angle(np.exp(1j * rot.heading(take.rotations[:, 0])).mean())
    facing = rot.about(rot.UP, np.full(len(take), mean_yaw))
    ik.turn_joint(take, "spine", rot.from_rotvec(rot.rotate(facing, _DRIBBLE_LEAN * rot.LEFT)))

    phase = 2 * np.pi * bounces * np.linspace(0, 1, len(take))[:, None]
    lift = np.cos(phase - _DRIBBLE_SKEW * np.cos(phase))
    wrist = take.root + rot.rotate(facing, np.array([0.33, -0.36, 0.13]) + lift * [0, 0, 0.11])
    toward_fingers = rot.rotate(facing, np.array([1, -0.15, -0.15]) + lift * [0, 0, 0.4])
    elbow_direction = rot.rotate(facing, np.array([-0.8, -0.7, -0.2]))
    take.rotations[:, below("r_wrist")] = rot.from_axes(z=-toward_fingers, y=-rot.UP)[:, None]
    ik.reach(take, "r_wrist", wrist, hinge=rot.cross(wrist - take.position("r_shoulder"), elbow_direction))
    return take


def football_kick_take() -> Take:
    """The right leg swings back, and then through a ball that lies ahead of it."""
    times = np.arange(0, 1.5, 1 / figure.FPS)[:, None]
    back = curves.bump(times, start=0, peak=0.33, end=0.6)
    through = curves.bump(times, start=0.42, peak=0.72, end=1.35)
    on_left_foot = curves.ease(times / 0.25) * curves.ease((1.45 - times) / 0.35)

    pelvis = _STANDING_PELVIS + on_left_foot * [0, 0.09, -0.035] + through * [0.05, 0, 0]
    hips = back * [-4, 8, -10] + through * [-4, -12, 12]
    chest = _STANDING_CHEST + back * [-4, 10, 12] + through * [-3, -4, -18]
    head = on_left_foot * [0, 24, 0]
    take = figure.trunk("builtin:football_kick", pelvis, hips, chest, head)
    for side in SIDES:
        toe, foot, knee = (np.tile(vector, (len(times), 1)) for vector in _standing_leg(side))
        if side == "r":
            # The cube keeps the foot low until it has passed the ball.
            toe += back * [-0.62, 0, 0.24] + through * [0.72, 0.04, 0] + through**3 * [0, 0, 0.42]
            foot += back * [0, 85, 0] + through * [0, -15, 0]
            knee += through * rot.UP
        figure.place_leg(take, side, toe, figure.turned(foot), knee)
        counter_swing = (through - back) * [30 * SIDE_SIGN[side], 0, 0, 0]
        figure.swing_arm(take, side, _HANGING_ARM + on_left_foot * [0, 30, 0, 15] + counter_swing)
    return take
