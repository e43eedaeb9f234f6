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

SWAY_SECONDS = 3.1
"""A standing body sways from side to side once in this time, and breathes twice."""
BOUNCE_SECONDS = 0.62
"""A boxer bounces once in this time, and weaves from side to side once in four bounces."""

_STANDING_PELVIS = np.array([0, 0, 0.905])
_STANDING_CHEST = np.array([0, 2, 0])
_HANGING_ARM = np.array([-2.0, 8, 10, 18])

_GUARD_BOUNCES = 12
_PUNCH_SECONDS = {"l": 8.6 * BOUNCE_SECONDS, "r": 10.6 * BOUNCE_SECONDS}  # When the jab and the cross land.
_PUNCH_TARGET = np.array([1.2, 0, 1.38])
_PUNCH_REACH_METRES = 0.54
_FIST_FROM_SHOULDER = {"l": np.array([0.31, -0.07, 0.06]), "r": np.array([0.25, 0.07, 0.06])}  # In the chest's frame.
_FIST_LAG_METRES = 0.006  # The fists trail the bounce by this much.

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
    """Two sways of a body at ease, which loop."""
    times = np.arange(0, 2 * SWAY_SECONDS, 1 / figure.FPS)[:, None]
    sway = np.sin(2 * np.pi * times / SWAY_SECONDS)
    breath = np.sin(4 * np.pi * times / SWAY_SECONDS)

    pelvis = _STANDING_PELVIS + sway * [0.003, 0.012, 0]
    hips = sway * [1, 0, 0]
    chest = _STANDING_CHEST + sway * [-0.8, 0, 1] + breath * [0, 0.7, 0]
    head = chest * [0, 1, 2]
    take = figure.trunk("builtin:stand", pelvis, hips, chest, head)
    every_frame = (len(times), 1)
    for side in SIDES:
        toe, foot, knee = _standing_leg(side)
        figure.place_leg(take, side, np.tile(toe, every_frame), figure.turned(np.tile(foot, every_frame)), knee)
        figure.swing_arm(take, side, _HANGING_ARM + breath * [0.5, 0.6, 0, 1.5])
    return take


def guard_take() -> Take:
    """A boxer bounces with the left foot ahead. Near the end come a jab and a cross."""
    times = np.arange(0, _GUARD_BOUNCES * BOUNCE_SECONDS, 1 / figure.FPS)[:, None]
    every_frame = (len(times), 1)
    bounce = np.sin(2 * np.pi * times / BOUNCE_SECONDS)
    weave = np.sin(np.pi * times / BOUNCE_SECONDS / 2)
    jab = curves.bump(times - _PUNCH_SECONDS["l"], start=-0.27, peak=-0.02, end=0.4)
    cross = curves.bump(times - _PUNCH_SECONDS["r"], start=-0.27, peak=-0.02, end=0.4)

    pelvis = np.array([0, 0, 0.845]) + bounce * [0.004, 0, 0.012] + weave * [0.008, 0.012, 0]
    pelvis = pelvis + jab * [0.07, 0, -0.015] + cross * [0.11, 0.02, -0.03]
    hips = np.array([0, 5, -28]) + weave * [0, 0, 2] + jab * [0, 0, -10] + cross * [0, 3, 32]
    chest = np.array([0, 11, -20]) + weave * [-2, 0, 2] + bounce * [0, -1, 0] + jab * [4, 2, -24] + cross * [-5, 6, 52]
    head = np.tile([0.0, 9, -3], every_frame)
    take = figure.trunk("builtin:guard", pelvis, hips, chest, head)

    toes = {"l": [0.33, 0.11, 0], "r": [-0.16, -0.21, 0]}
    foot_angles = {
        "l": np.tile([0.0, 0, -12], every_frame),
        "r": np.array([0, 14, -42]) + cross * [0, 22, 28],  # The back foot pivots into the cross.
    }
    punches = {"l": jab, "r": cross}
    for side in SIDES:
        foot_rotation = figure.turned(foot_angles[side])
        knee = rot.rotate(foot_rotation, rot.FORWARD) * [1, 1, 0]
        figure.place_leg(take, side, np.tile(toes[side], every_frame), foot_rotation, knee)
        _pose_boxing_arm(take, side, times, bounce, punches[side])
    return take


def _pose_boxing_arm(take: Take, side: str, times: Array, bounce: Array, punch: Array) -> None:
    """The fist guards the chin, and goes out later and quicker than the body's own part of the `punch`."""
    shoulder = take.position(f"{side}_shoulder")
    guarding = shoulder + rot.rotate(take.rotations[:, INDEX["chest"]], _FIST_FROM_SHOULDER[side])
    extended = shoulder + rot.unit(_PUNCH_TARGET - shoulder) * _PUNCH_REACH_METRES
    extension = curves.bump(times - _PUNCH_SECONDS[side], start=-0.19, peak=0, end=0.3)
    wrist = guarding + (extended - guarding) * extension - bounce * rot.UP * _FIST_LAG_METRES

    # The elbow hangs, and turns out as the fist goes.
    elbow_direction = -rot.UP + rot.LEFT * SIDE_SIGN[side] * (0.25 + punch)
    ik.reach(take, f"{side}_wrist", wrist, hinge=rot.cross(wrist - shoulder, elbow_direction))
    take.rotations[:, below(f"{side}_wrist")] = take.rotations[:, [INDEX[f"{side}_elbow"]]]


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
