"""A way past the legs for a dribbled ball."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import part_of
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, below
from ball_motion.take import Take
from ball_physics import flight, planner
from ball_physics.balls import Ball

MARGIN = 0.015
FURTHEST_SHIFT = 0.22
FURTHEST_ASIDE = 0.35
_SOLID = (INDEX["pelvis"], INDEX["spine"], INDEX["chest"], *below("l_hip"), *below("r_hip"))


def clear_way(
    ball: Ball, motion: Take, carried: Array, shares: Array, end: Array, *, hands_move: bool = True
) -> tuple[Array, float]:
    """Small level shifts, (4, 3), of the hold, the release, the catch and the bounce that keep a ball off the body.

    `motion` runs from the start of the hold to the catch at `end`. `carried` (held frames, 3) is the ball up to
    its release, and `shares` (2, held frames) is how much of the first two shifts each of those frames takes.
    Also gives the metres by which the ball is still inside the body, if it found no way.
    """
    held, seconds = len(carried), (len(motion) - len(carried)) / motion.fps
    velocity, _, fall = planner.bounce_pass(ball, carried[-1], end, seconds)
    floor = flight.fly(carried[-1], velocity, fall)
    t = np.arange(1, len(motion) - held + 1) / motion.fps
    rising = flight.fly(floor, (end - floor) / (seconds - fall) + rot.UP * GRAVITY * (seconds - fall) / 2, t - fall)
    path = np.vstack([carried, np.where((t < fall)[:, None], flight.fly(carried[-1], velocity, t), rising)])
    # The path is linear in the shifts. The bounce follows both ends, besides its own.
    along = np.interp(t, [0, fall, seconds], [0, fall / (fall + 0.8 * (seconds - fall)), 1])
    influence = np.zeros((len(path), 4))
    influence[:held, :2] = shares.T
    influence[held:, 1:] = np.column_stack([1 - along, along, np.interp(t, [0, fall, seconds], [0, 1, 0])])
    ease = np.array([1.0, 1.0, 1.0, 0.0]) * hands_move + [0, 0, 0, 1.5]

    body = part_of(motion.skeleton, _SOLID)
    axes, solid = body.axes(motion), (influence @ ease > 0.25)[:, None]
    limits = np.array([FURTHEST_SHIFT] * 3 + [FURTHEST_ASIDE])
    shifts = best = np.zeros((4, 3))
    least = np.inf
    for _ in range(16):
        centres = path + influence @ shifts
        gaps, nearest = body.gaps(axes, centres)
        depths = np.where(solid, ball.radius + MARGIN - gaps, 0)
        frame, capsule = np.unravel_index(depths.argmax(), depths.shape)
        if depths[frame, capsule] < least:
            best, least = shifts, depths[frame, capsule]
        if least < MARGIN / 2:
            break
        away = rot.unit(centres[frame] - nearest[frame, capsule]) * [1, 1, 0]
        step = away * (depths[frame, capsule] + 0.003) / max(away @ away, 0.3)
        shifts = shifts + np.outer(ease * influence[frame] / (ease @ influence[frame] ** 2), step)
        shifts *= np.minimum(limits / np.maximum(rot.norm(shifts), 1e-9), 1)[:, None]
    return best, max(least - MARGIN, 0.0)
