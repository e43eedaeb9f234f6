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
_POINTS = [0, INDEX["chest"], INDEX["head"], *both("knee"), *both("ankle"), *both("elbow"), *both("hand")]


def cloud_of(take: Take) -> Array:
    """The joints that count, just before, at and just after each frame: (frames, points, 3)."""
    points = take.positions()[:, _POINTS].astype(np.float32)
    padded = np.pad(points, ((WINDOW, WINDOW), (0, 0), (0, 0)), "reflect", reflect_type="odd")
    return np.concatenate([padded[: len(points)], points, padded[2 * WINDOW :]], axis=1)


def apart(clouds: Array, others: Array, hands: float) -> Array:
    """Metres, RMS, from each of some clouds to each of others. `hands` is their weight, beside a knee's 1."""
    return distances(
        clouds, others, np.tile(np.array([0.8, 0.5, 0.5, 1, 1, 0.8, 0.8, 0.2, 0.2, hands, hands], np.float32), 3)
    )


def interpolated(turning: Take, straight: Take) -> Take:
    """Half way from a turn to a straight walk, along the valley of their similarity (the paper's figures 4 and 5)."""
    gaps = apart(cloud_of(turning), cloud_of(straight), 0.1)
    totals, steps = gaps[0].astype(float), []
    for row in gaps[1:]:
        choices = np.array(
            [np.pad(totals, (step, 0), constant_values=np.inf)[: len(totals)] + 0.02 * (step != 1) for step in range(3)]
        )
        steps.append(choices.argmin(axis=0))
        totals = choices.min(axis=0) + row
    valley = [int(totals.argmin())]
    for step in reversed(steps):
        valley.append(valley[-1] - step[valley[-1]])
    a, b = (
        track.rows_of(turning),
        curves.linear(np.arange(len(straight)), track.rows_of(straight), curves.smooth(np.array(valley[::-1]), 3)),
    )
    turns = [rows[:, track.TURNS].reshape(len(a), -1, 4) for rows in (a, b)]
    rows = (a + b) / 2
    rows[:, track.TURNS] = rot.blend(turns[0], turns[1], 0.5).reshape(len(a), -1)
    return replace(track.take_of(rows, *track.travelled(rows, 0, 0), turning.skeleton), name=f"{turning.name}/half")
