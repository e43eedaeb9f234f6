"""Standing, a boxer's guard with its punches, and a dribbling arm for any take. PyBullet's clips lack these."""

import numpy as np

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES, below
from ball_motion.take import Take
from ball_synthesis.mime import figure

BOUNCE_SECONDS = 0.62


def standing_take() -> Take:
    times = np.arange(0, 6.2, 1 / figure.FPS)[:, None]
    sway, breath = np.sin(2 * np.pi * times / 3.1), np.sin(4 * np.pi * times / 3.1)
    chest = np.array([0, 2, 0]) + sway * [-0.8, 0, 1] + breath * [0, 0.7, 0]
    take = figure.trunk(
        "builtin:stand", np.array([0, 0, 0.905]) + sway * [0.003, 0.012, 0], sway * [1, 0, 0], chest, chest * [0, 1, 2]
    )
    for side in SIDES:
        out, frames = SIDE_SIGN[side], (len(times), 1)
        figure.place_leg(
            take,
            side,
            np.tile([0.11, 0.125 * out, 0], frames),
            figure.turned(np.tile([0.0, 0, 8 * out], frames)),
            np.array([1, 0.15 * out, 0]),
        )
        figure.swing_arm(take, side, np.array([-2.0, 8, 10, 18]) + breath * [0.5, 0.6, 0, 1.5])
    return take


def guard_take() -> Take:
    """Left foot ahead, bouncing. Near its end come a jab and a cross."""
    times = np.arange(0, 12 * BOUNCE_SECONDS, 1 / figure.FPS)[:, None]
    bounce, weave = np.sin(2 * np.pi * times / BOUNCE_SECONDS), np.sin(np.pi * times / BOUNCE_SECONDS / 2)
    peaks = {"l": 8.6 * BOUNCE_SECONDS, "r": 10.6 * BOUNCE_SECONDS}
    jab, cross = (curves.bump(times - peaks[side], -0.27, -0.02, 0.4) for side in SIDES)
    pelvis = (
        np.array([0, 0, 0.845])
        + bounce * [0.004, 0, 0.012]
        + weave * [0.008, 0.012, 0]
        + jab * [0.07, 0, -0.015]
        + cross * [0.11, 0.02, -0.03]
    )
    hips = np.array([0, 5, -28]) + weave * [0, 0, 2] + jab * [0, 0, -10] + cross * [0, 3, 32]
    chest = np.array([0, 11, -20]) + weave * [-2, 0, 2] + bounce * [0, -1, 0] + jab * [4, 2, -24] + cross * [-5, 6, 52]
    take = figure.trunk("builtin:guard", pelvis, hips, chest, 0 * chest + [0, 9, -3])
    for side, toe, foot, punch in (
        ("l", [0.33, 0.11, 0], [0, 0, -12], jab),
        ("r", [-0.16, -0.21, 0], [0, 14, -42], cross),
    ):
        turned = figure.turned(foot + cross * [0, 22, 28] * (side == "r"))
        figure.place_leg(take, side, toe + 0 * pelvis, turned, rot.rotate(turned, rot.FORWARD) * [1, 1, 0])
        shoulder, out = take.position(f"{side}_shoulder"), curves.bump(times - peaks[side], -0.19, 0, 0.3)
        held = shoulder + rot.rotate(
            take.rotations[:, INDEX["chest"]], np.array([0.25 + 0.06 * (side == "l"), -0.07 * SIDE_SIGN[side], 0.06])
        )
        wrist = held + (shoulder + rot.unit([1.2, 0, 1.38] - shoulder) * 0.54 - held) * out - bounce * rot.UP * 0.006
        ik.reach(
            take,
            f"{side}_wrist",
            wrist,
            hinge=rot.cross(wrist - shoulder, -rot.UP + rot.LEFT * SIDE_SIGN[side] * (0.25 + punch)),
        )
        take.rotations[:, below(f"{side}_wrist")] = take.rotations[:, [INDEX[f"{side}_elbow"]]]
    return take


def with_dribbling_arm(take: Take, bounces: int) -> Take:
    """The right hand pushes a ball down so many times, evenly."""
    take, turn = take.copy(), 2 * np.pi * bounces * np.linspace(0, 1, len(take))[:, None]
    facing = rot.about(rot.UP, np.full(len(take), np.angle(np.exp(1j * rot.heading(take.rotations[:, 0])).mean())))
    ik.turn_joint(take, "spine", rot.from_rotvec(rot.rotate(facing, 0.22 * rot.LEFT)))
    lift = np.cos(turn - 0.35 * np.cos(turn))
    wrist = take.root + rot.rotate(facing, np.array([0.33, -0.36, 0.13]) + lift * [0, 0, 0.11])
    along = rot.rotate(facing, np.array([1, -0.15, -0.15]) + lift * [0, 0, 0.4])
    take.rotations[:, below("r_wrist")] = rot.from_axes(z=-along, y=-rot.UP)[:, None]
    ik.reach(
        take,
        "r_wrist",
        wrist,
        hinge=rot.cross(wrist - take.position("r_shoulder"), rot.rotate(facing, np.array([-0.8, -0.7, -0.2]))),
    )
    return take


def football_kick_take() -> Take:
    """The right leg swings back, and then through a ball that lies ahead of it."""
    times = np.arange(0, 1.5, 1 / figure.FPS)[:, None]
    back, through = curves.bump(times, 0, 0.33, 0.6), curves.bump(times, 0.42, 0.72, 1.35)
    weight = curves.ease(times / 0.25) * curves.ease((1.45 - times) / 0.35)
    pelvis = np.array([0, 0, 0.905]) + weight * [0, 0.09, -0.035] + through * [0.05, 0, 0]
    chest = np.array([0, 2, 0]) + back * [-4, 10, 12] + through * [-3, -4, -18]
    take = figure.trunk(
        "builtin:football_kick", pelvis, back * [-4, 8, -10] + through * [-4, -12, 12], chest, weight * [0, 24, 0]
    )
    for side in SIDES:
        out, kicks = SIDE_SIGN[side], side == "r"
        toe = np.array([0.11, 0.125 * out, 0]) + kicks * (
            back * [-0.62, 0, 0.24] + through * [0.72, 0.04, 0] + through**3 * [0, 0, 0.42]
        )
        foot = np.array([0, 0, 8 * out]) + kicks * (back * [0, 85, 0] + through * [0, -15, 0])
        figure.place_leg(take, side, toe, figure.turned(foot), np.array([1, 0.15 * out, 0]) + kicks * through * rot.UP)
        figure.swing_arm(
            take, side, np.array([-2, 8, 10, 18]) + weight * [0, 30, 0, 15] + (through - back) * [30 * out, 0, 0, 0]
        )
    return take
