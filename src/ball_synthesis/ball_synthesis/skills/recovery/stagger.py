"""A generated reaction to a push: a few quick steps, with the trunk thrown and the arms flung out.

Places are x + iy in metres, for the standard avatar at the origin, facing +x. Angles are in degrees.
"""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_SIGN, SIDES
from ball_motion.take import Take, from_floor
from ball_synthesis.mime import figure

TOES_AHEAD = 0.1
STANCE = TOES_AHEAD + np.array([0.125j, -0.125j])
"""The balls of the feet."""
BRAKING_SECONDS = 0.42
"""The body travels as far as it would in this time at the speed of the push."""
LONGEST_STEP = 0.42
STEP_SECONDS = 0.39
STEP_HASTE = 0.06
"""Seconds less for each m/s."""
REACTION_SECONDS = 0.06
FORESIGHT_SECONDS = 0.12
SETTLING_SECONDS = 0.75

LOWEST_LIFT = 0.03
HIGHEST_LIFT = 0.08
LIFT_A_METRE = 0.1
FOOT_PITCH_A_METRE = 150
"""Of lift."""
TOE_OUT = 8
LEG_HEIGHT = 0.825
ANKLE_HEIGHT = 0.08
SWAY_SHARE = 0.25
"""Of the way to the standing foot."""
CROUCH = 0.04

LEAST_LEAN = 8
LEAN_A_SPEED = 12
MOST_LEAN = 28
FULL_FLING_SPEED = 1.2
ARM_SWING_A_METRE = 45


def stagger(velocity: complex) -> Take:
    """From the moment of a push that gives the body a velocity, until it stands again. The left foot steps first."""
    speed = abs(velocity)
    way = velocity * BRAKING_SECONDS
    count = 2 + int(abs(way) / LONGEST_STEP)
    seconds = STEP_SECONDS - STEP_HASTE * speed
    times = np.arange(0, count * seconds + SETTLING_SECONDS, 1 / figure.FPS)
    course = way * (1 - np.exp(-times / BRAKING_SECONDS * (1 + times)))

    toes = np.tile(STANCE, (len(times), 1))
    lifts = np.zeros((len(times), 2))
    for number in range(count):
        foot = number % 2
        lifted = REACTION_SECONDS + 1.05 * seconds * number
        landed = lifted + seconds
        # Each foot lands under where the body is going to be, which stops it there.
        reached = way if number >= count - 2 else np.interp(landed + FORESIGHT_SECONDS, times, course)
        shift = reached + STANCE[foot] - toes[-1, foot]
        height = min(LOWEST_LIFT + LIFT_A_METRE * abs(shift), HIGHEST_LIFT)
        lifts[:, foot] += height * curves.bump(times, lifted - 0.02, lifted + 0.4 * seconds, landed + 0.02)
        toes[:, foot] += shift * curves.ease((times - lifted) / seconds)

    fling = min(speed / FULL_FLING_SPEED, 1) * curves.bump(times, -0.1, 0.4, times[-1] - 0.1)
    most_lean = velocity / speed * min(LEAST_LEAN + LEAN_A_SPEED * speed, MOST_LEAN)
    lean = most_lean * curves.bump(times, -0.12, 0.2, count * seconds + 0.3)
    take = _trunk(course, toes, lifts, lean, fling)
    for foot, side in enumerate(SIDES):
        _place_leg(take, side, toes[:, foot], lifts[:, foot])
        _fling_arm(take, side, (toes[:, 1 - foot] - toes[:, foot]).real, lean, fling)
    return take


def _trunk(course: Array, toes: Array, lifts: Array, lean: Array, fling: Array) -> Take:
    """`toes` and `lifts` are (frames, 2). `lean` is x + iy, and `fling` goes from 0 to 1."""
    to_toes = toes - course[:, None]
    spread = curves.smooth(abs(to_toes - TOES_AHEAD).max(axis=1), 5)
    heights = np.sqrt(np.maximum(LEG_HEIGHT**2 - spread**2, 0.3)) + ANKLE_HEIGHT - CROUCH * fling
    other_is_up = lifts[:, ::-1] > 0.01
    sway = SWAY_SHARE * curves.smooth(np.where(other_is_up, to_toes, 0).sum(axis=1), 6)
    pelvis = from_floor(course + sway) + rot.UP * heights[:, None]
    angles = np.column_stack([-lean.imag, lean.real, np.zeros(len(lean))])
    return figure.trunk(
        "generated", pelvis, hips=0.45 * angles, chest=angles + np.array([0, 3, 0]), head=0.3 * curves.smooth(angles, 4)
    )


def _place_leg(take: Take, side: str, toes: Array, lifts: Array) -> None:
    outward = SIDE_SIGN[side]
    angles = np.outer(lifts, [0, FOOT_PITCH_A_METRE, 0]) + np.array([0, 0, TOE_OUT * outward])
    knee_toward = from_floor(np.exp(0.15j * outward))
    figure.place_leg(take, side, from_floor(toes) + rot.UP * lifts[:, None], figure.turned(angles), knee_toward)


def _fling_arm(take: Take, side: str, other_foot_ahead: Array, lean: Array, fling: Array) -> None:
    """The arms are thrown against the lean. As that passes, they swing with the steps."""
    swing = ARM_SWING_A_METRE * curves.smooth(other_foot_ahead, 4) * (1 - fling)
    against = -lean / (abs(lean).max() + 1e-6)
    forward = swing + fling * (15 + 40 * against.real)
    outward = 8 + fling * (30 + 30 * against.imag * SIDE_SIGN[side])
    twist = np.full(len(fling), 10.0)
    bend = 18 + 35 * fling
    figure.swing_arm(take, side, np.column_stack([forward, outward, twist, bend]))
