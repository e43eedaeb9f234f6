"""A generated person with a remote, who draws the shipped gestures with noise, tilt and a style that varies."""

from collections.abc import Iterator

import numpy as np

from ball_analysis.gestures.shapes import SHAPES, Style, drawn
from ball_analysis.gestures.stroke import Stroke
from ball_motion import curves
from ball_motion import rotations as rot

RATE = 50.0
RAISE_SECONDS = 1.2
PUSHING = "z_up"
"""The one that it leaves to people, since it pushes the avatar."""
NOISE = 0.12


def performances(seed: int) -> Iterator[tuple[str, Stroke]]:
    """Without end: each gesture's name, and its signal from where the one before left the hand."""
    random, held = np.random.default_rng([seed, 4]), None
    while True:
        for name in map(str, random.permutation([name for name in SHAPES if name != PUSHING])):
            style = Style(*random.uniform([0.35, 0.52, 0.45, 0.5, 0.05, 0.75, 0], [0.55, 0.72, 0.65, 1, 0.25, 1, 0.2]))
            grip = rot.from_euler("xyz", random.normal(0, [0.3, 0.15, 0.1]))
            stroke = drawn(name, style, rate=RATE).turned(grip)
            assert stroke.rates is not None
            first, last = stroke.accelerations[[0, -1]]
            held = first if held is None else held
            # The hand moves to the start slowly enough to pass for rest.
            seconds = RAISE_SECONDS + 0.25 * float(rot.norm(first - held))
            share = curves.ease(np.arange(0, seconds + 0.3, 1 / RATE) / seconds)[:, None]
            values = np.vstack(
                [held + (first - held) * share, stroke.accelerations, np.tile(last, (round(0.6 * RATE), 1))]
            )
            rates = np.zeros_like(values)
            rates[len(share) : len(share) + len(stroke.rates)] = stroke.rates
            noise = random.normal(0, NOISE, (2, *values.shape))
            yield name, Stroke(np.arange(len(values)) / RATE, values + noise[0], rates + noise[1] / 10)
            held = last
