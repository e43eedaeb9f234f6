"""A way past the legs for a dribbled ball."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import part_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, below
from ball_motion.take import Take
from ball_physics import flight, planner
from ball_physics.balls import Ball

MARGIN = 0.015
"""Metres that the ball should keep from the body."""
FURTHEST_SHIFT = 0.22
"""Metres by which the hold, the release or the catch may move."""
FURTHEST_ASIDE = 0.35
"""Metres by which the bounce may move."""
BOUNCE_FREEDOM = 1.5
"""How readily the bounce moves, against a hand."""
LEAST_INFLUENCE = 0.25
"""A frame that the shifts move by less than this share cannot be helped, and is passed over."""
OVERSHOOT = 0.003
"""Metres by which each try pushes the ball further than it needs, so that few tries are enough."""
MOST_TRIES = 16
_SOLID = (INDEX["pelvis"], INDEX["spine"], INDEX["chest"], *below("l_hip"), *below("r_hip"))


def clear_way(
    ball: Ball, motion: Take, carried: Array, shares: Array, end: Array, *, hands_move: bool = True
) -> tuple[Array, float]:
    """Find small level shifts (4, 3) of the hold, the release, the catch and the bounce that keep a ball off the body.

    `motion` runs from the start of the hold to the catch at `end`. `carried` (held frames, 3) is the ball up to
    its release, and `shares` (2, held frames) is how much of the first two shifts each of those frames takes.
    The second result is the metres by which the ball is still inside the body, if no way was found.
    """
    path, influence = _path_and_influence(ball, motion, carried, shares, end)
    hand_freedom = 1.0 if hands_move else 0.0
    freedom = np.array([hand_freedom, hand_freedom, hand_freedom, BOUNCE_FREEDOM])
    limits = np.array([FURTHEST_SHIFT, FURTHEST_SHIFT, FURTHEST_SHIFT, FURTHEST_ASIDE])
    can_move = influence @ freedom > LEAST_INFLUENCE
    body = part_of(motion.skeleton, _SOLID)
    axes = body.axes(motion)

    shifts = np.zeros((4, 3))
    best_shifts = shifts
    least_depth = np.inf
    for _ in range(MOST_TRIES):
        centres = path + influence @ shifts
        gaps, nearest = body.gaps(axes, centres)
        depths = np.where(can_move[:, None], ball.radius + MARGIN - gaps, 0)
        frame, capsule = np.unravel_index(depths.argmax(), depths.shape)
        depth = depths[frame, capsule]
        if depth < least_depth:
            best_shifts = shifts
            least_depth = depth
        if least_depth < MARGIN / 2:
            break
        # Push the deepest frame out along the floor, by the least change of the four shifts.
        outward = rot.unit(centres[frame] - nearest[frame, capsule]) * [1, 1, 0]
        push = outward * (depth + OVERSHOOT) / max(outward @ outward, 0.3)  # The bound is for a ball under a limb.
        split = freedom * influence[frame] / (freedom @ influence[frame] ** 2)
        shifts = shifts + np.outer(split, push)
        shifts *= np.minimum(limits / np.maximum(rot.norm(shifts), 1e-9), 1)[:, None]
    return best_shifts, max(least_depth - MARGIN, 0.0)


def _path_and_influence(ball: Ball, motion: Take, carried: Array, shares: Array, end: Array) -> tuple[Array, Array]:
    """Return the unshifted ball (frames, 3), and the share (frames, 4) of each shift that each frame takes."""
    held = len(carried)
    seconds = (len(motion) - held) / motion.fps
    times = np.arange(1, len(motion) - held + 1) / motion.fps
    release = carried[-1]
    velocity, _, fall = planner.bounce_pass(ball, release, end, seconds)
    bounce = flight.fly(release, velocity, fall)
    falling = flight.fly(release, velocity, times)
    rising = flight.fly(bounce, flight.launch_velocity(bounce, end, seconds - fall), times - fall)
    path = np.vstack([carried, np.where((times < fall)[:, None], falling, rising)])

    # The path is linear in the shifts. The bounce follows both ends, besides its own shift.
    key_times = [0, fall, seconds]
    of_catch = np.interp(times, key_times, [0, fall / (fall + flight.KEPT_PACE * (seconds - fall)), 1])
    of_bounce = np.interp(times, key_times, [0, 1, 0])
    influence = np.zeros((len(path), 4))
    influence[:held, :2] = shares.T
    influence[held:, 1:] = np.column_stack([1 - of_catch, of_catch, of_bounce])
    return path, influence
