"""A generated person with a remote, who draws the shipped gestures with noise, tilt and a style that varies."""

from collections.abc import Iterator

import numpy as np

from ball_analysis.gestures.shapes import SHAPES, Style, drawn
from ball_analysis.gestures.stroke import Stroke
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array

RATE = 50.0
"""Samples a second."""
PUSHING = "z_up"
"""The one gesture that it leaves to people, since it pushes the avatar."""
RAISE_SECONDS = 1.2
RAISE_SECONDS_PER_CHANGE = 0.25
"""Moving to a gesture's start takes longer by this for each m/s^2 of change, so that it passes for rest."""
REST_BEFORE_SECONDS = 0.3
REST_AFTER_SECONDS = 0.6
NOISE = 0.12
"""m/s^2 in the accelerometer. The gyroscope has a tenth as many rad/s."""
GRIP_SPREAD = (0.3, 0.15, 0.1)
"""Radians of roll, pitch and yaw by which the grip varies."""
STYLE_RANGES = {
    "size": (0.35, 0.55),
    "pace": (0.52, 0.72),
    "arm": (0.45, 0.65),
    "follow": (0.5, 1),
    "rounding": (0.05, 0.25),
    "width": (0.75, 1),
    "reach": (0, 0.2),
}


def performances(seed: int) -> Iterator[tuple[str, Stroke]]:
    """Without end: each gesture's name, and its signal from where the one before left the hand."""
    random = np.random.default_rng([seed, 4])
    names = [name for name in SHAPES if name != PUSHING]
    resting = None
    while True:
        for name in map(str, random.permutation(names)):
            style = Style(**{field: random.uniform(*limits) for field, limits in STYLE_RANGES.items()})
            grip = rot.from_euler("xyz", random.normal(0, GRIP_SPREAD))
            stroke = drawn(name, style, rate=RATE).turned(grip)
            if resting is None:
                resting = stroke.accelerations[0]
            yield name, _between_rests(stroke, resting, random)
            resting = stroke.accelerations[-1]


def _between_rests(stroke: Stroke, resting: Array, random: np.random.Generator) -> Stroke:
    """A stroke with noise, led up to from a hand that feels the acceleration `resting`, and followed by a rest."""
    assert stroke.rates is not None
    change = stroke.accelerations[0] - resting
    seconds = RAISE_SECONDS + RAISE_SECONDS_PER_CHANGE * float(rot.norm(change))
    progress = curves.ease(np.arange(0, seconds + REST_BEFORE_SECONDS, 1 / RATE) / seconds)
    before = resting + change * progress[:, None]
    after = np.tile(stroke.accelerations[-1], (round(REST_AFTER_SECONDS * RATE), 1))

    accelerations = np.vstack([before, stroke.accelerations, after])
    rates = np.vstack([np.zeros_like(before), stroke.rates, np.zeros_like(after)])
    accelerations += random.normal(0, NOISE, accelerations.shape)
    rates += random.normal(0, NOISE, rates.shape) / 10
    return Stroke(np.arange(len(accelerations)) / RATE, accelerations, rates)
