"""Generated hands that mime a cascade."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ball_analysis.hands.cycles import USUAL
from ball_motion.hands import SIGNS, USUAL_SPACING, Hand


def juggling_hands(
    seed: int, *, rate: float = 60.0, noise: float = 0.001, jitter: float = 0.03, gaps: float = 0.0
) -> Iterator[tuple[float, list[Hand]]]:
    """Without end. `noise` is in metres, `jitter` a share of each beat's and each frame's time, and `gaps` the seconds
    for which a hand is lost every few throws. It then comes back with another id."""
    random, time, phase, pace = np.random.default_rng([seed, 6]), 0.0, -0.5, 1.0
    back, ids = np.zeros(2), count(2)
    own = [0, 1]
    while True:
        step = random.uniform(1 - jitter, 1 + jitter) / rate
        time, before, phase = time + step, phase, phase + step * pace / USUAL.seconds
        if int(2 * phase) != int(2 * before):
            pace = random.uniform(1 - jitter, 1 + jitter)
        points = USUAL.looped(np.array([phase + 0.5, phase])) * np.array([[1, -1, 1], [1, 1, 1]])[:, None]
        points -= points[:, 1:2] * (1 - min(time, 1.0))
        points[..., 1] += SIGNS[:, None] * USUAL_SPACING / 2
        points += random.normal(0, noise, points.shape)
        for side in np.flatnonzero(random.random(2) < step / 4 * bool(gaps)):
            back[side], own[side] = time + gaps, next(ids)
        yield (
            time,
            [Hand("lr"[side], p[1], p[0], p[2], id=own[side]) for side, p in enumerate(points) if time >= back[side]],
        )
