"""How alike two frames are: by their joints over a window, weighted and aligned (equation 2)."""

from dataclasses import replace

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.alignment import distances
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, both
from ball_motion.take import Take
from ball_synthesis.skills.locomotion import track

WINDOW = 5
"""Frames before and after."""
WALKING_HANDS = 0.1
"""The hands' weight in a walk, beside a knee's 1."""
OFF_DIAGONAL_COST = 0.02
"""Metres, for each frame that a time warp repeats or skips."""
VALLEY_BLUR_FRAMES = 3
_POINTS = [0, INDEX["chest"], INDEX["head"], *both("knee"), *both("ankle"), *both("elbow"), *both("hand")]
_WEIGHTS_BUT_HANDS = [0.8, 0.5, 0.5, 1, 1, 0.8, 0.8, 0.2, 0.2]


def cloud_of(take: Take) -> Array:
    """The joints that count, just before, at and just after each frame: (frames, points, 3)."""
    points = take.positions()[:, _POINTS].astype(np.float32)
    padded = np.pad(points, ((WINDOW, WINDOW), (0, 0), (0, 0)), "reflect", reflect_type="odd")
    return np.concatenate([padded[: len(points)], points, padded[2 * WINDOW :]], axis=1)


def apart(clouds: Array, others: Array, hands: float) -> Array:
    """Metres, RMS, from each of some clouds to each of others. `hands` is their weight, beside a knee's 1."""
    weights = np.array([*_WEIGHTS_BUT_HANDS, hands, hands], np.float32)
    return distances(clouds, others, np.tile(weights, 3))


def interpolated(turning: Take, straight: Take) -> Take:
    """Half way from a turn to a straight walk, along the valley of their similarity (the paper's figures 4 and 5)."""
    valley = _valley(apart(cloud_of(turning), cloud_of(straight), WALKING_HANDS))
    frames = curves.smooth(valley, VALLEY_BLUR_FRAMES)
    turning_rows = track.rows_of(turning)
    straight_rows = curves.linear(np.arange(len(straight)), track.rows_of(straight), frames)

    rows = (turning_rows + straight_rows) / 2
    rotations = rot.blend(track.rotations_in(turning_rows), track.rotations_in(straight_rows), 0.5)
    rows[:, track.ROTATIONS] = rotations.reshape(len(rows), -1)
    take = track.take_of(rows, *track.travelled(rows, 0, 0), turning.skeleton)
    return replace(take, name=f"{turning.name}/half")


def _valley(gaps: Array) -> Array:
    """For each row, the column of the cheapest way down a matrix that moves 0, 1 or 2 columns on at each row."""
    totals = gaps[0].astype(float)
    moves = []
    for row in gaps[1:]:
        choices = np.array([np.pad(totals, (move, 0), constant_values=np.inf)[: len(totals)] for move in range(3)])
        choices[[0, 2]] += OFF_DIAGONAL_COST
        moves.append(choices.argmin(axis=0))
        totals = choices.min(axis=0) + row
    columns = [int(totals.argmin())]
    for move in reversed(moves):
        columns.append(columns[-1] - move[columns[-1]])
    return np.array(columns[::-1])
