"""Generated hands that mime a cascade."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ball_analysis.hands.cycles import USUAL
from ball_motion.hands import SIGNS, USUAL_SPACING, Hand

RAISE_SECONDS = 1.0
"""The hands start at rest, and their loops grow to full size in this time."""
SECONDS_BETWEEN_LOSSES = 4.0
"""The mean time for which each hand is tracked, when there are gaps."""
_MIRRORS = np.array([[1, -1, 1], [1, 1, 1]])[:, None]
"""These make a left and a right hand's points of the right hand's cycle."""


def juggling_hands(
    seed: int, *, rate: float = 60.0, noise: float = 0.001, jitter: float = 0.03, gaps: float = 0.0
) -> Iterator[tuple[float, list[Hand]]]:
    """The seconds and the hands of each frame, without end.

    `noise` is in metres, `jitter` a share of each beat's and each frame's time, and `gaps` the seconds for which a
    hand is lost every few throws. It then comes back with another id.
    """
    random = np.random.default_rng([seed, 6])
    time = 0.0
    phase = -0.5  # In cycles of the right hand. The left is half a cycle ahead.
    pace = 1.0
    ids = [0, 1]
    new_ids = count(2)
    lost_until = np.zeros(2)
    while True:
        step = random.uniform(1 - jitter, 1 + jitter) / rate
        time += step
        last_beat = int(2 * phase)
        phase += step * pace / USUAL.seconds
        if int(2 * phase) != last_beat:
            pace = random.uniform(1 - jitter, 1 + jitter)

        points = USUAL.looped(np.array([phase + 0.5, phase])) * _MIRRORS
        palms = points[:, 1:2]
        points -= palms * (1 - min(time / RAISE_SECONDS, 1.0))
        points[..., 1] += SIGNS[:, None] * USUAL_SPACING / 2
        points += random.normal(0, noise, points.shape)

        loss_chance = step / SECONDS_BETWEEN_LOSSES if gaps else 0.0
        for index in np.flatnonzero(random.random(2) < loss_chance).tolist():
            lost_until[index] = time + gaps
            ids[index] = next(new_ids)
        hands = []
        for index, (wrist, palm, finger) in enumerate(points):
            if time >= lost_until[index]:
                hands.append(Hand("lr"[index], palm, wrist, finger, id=ids[index]))
        yield time, hands
