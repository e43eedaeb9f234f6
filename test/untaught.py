"""Kinds of shape that the shipped model was neither trained nor tuned on. They were fixed before it was made.

The kinds of wave were not in its training either.
"""

import numpy as np
from scipy.interpolate import CubicSpline

from ball_analysis import Stroke
from ball_analysis.gestures.shapes import lines
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY

_T = np.linspace(0, 1, 81)
_TURN = 2 * np.pi * _T

UNTAUGHT = {
    "star": lines(*1j * np.exp(-0.8j * np.pi * np.arange(6))),
    "spiral": [(0.25 + 0.75 * _T) * np.exp(2j * _TURN)],
    "heart": [np.sin(_TURN) ** 3 + 1j * (13 * np.cos(_TURN) - 5 * np.cos(2 * _TURN) - 2 * np.cos(3 * _TURN)) / 15],
    "double circle": [-1j * np.exp(-2j * _TURN)],
    "infinity": [np.sin(_TURN) + 0.5j * np.sin(2 * _TURN)],
    "hourglass": lines(-1 + 1j, 1 + 1j, -1 - 1j, 1 - 1j, -1 + 1j),
    "stairs": lines(-1 - 1j, -1, 0, 1j, 1 + 1j),
    "cross": lines(-1 + 1j, 1 - 1j, 1 + 1j, -1 - 1j),
    "letter N": lines(-1 - 1j, -1 + 1j, 1 - 1j, 1 + 1j),
    "letter L": lines(-1 + 1j, -1 - 1j, 1 - 1j),
    "letter C": [np.exp(1j * (0.25 * np.pi + 0.75 * _TURN))],
    "letter P": [*lines(-0.5 - 1j, -0.5 + 1j), -0.5 + 0.5j + np.sin(_TURN / 2) + 0.5j * np.cos(_TURN / 2)],
    "three": [np.sin(_TURN / 2) + 0.5j * (np.cos(_TURN / 2) + level) for level in (1, -1)],
    "four": lines(0.5 - 1j, 0.5 + 1j, -1 - 0.3j, 1 - 0.3j),
    "arrowhead": lines(-1 + 1j, 1, -1 - 1j),
    "ripple": [2 * _T - 1 + 0.5j * np.sin(2.5 * _TURN)],
}

RATE = 50


def smoothed_noise(random):
    """An acceleration that drifts at random along each axis."""
    times = np.arange(0, random.uniform(0.8, 2.5), 1 / RATE)
    noise = curves.smooth(random.normal(size=(len(times) + 2 * RATE, 3)), random.uniform(0.04, 0.15) * RATE)
    felt = noise[RATE:-RATE] / noise.std() * random.uniform(1.5, 6)
    return Stroke(times, felt + GRAVITY * rot.UP)


def wandering(random):
    """A hand that goes from rest to rest through random places, and turns at random on its way."""
    count = random.integers(4, 9)
    knots = np.cumsum(random.uniform(0.2, 0.5, count))
    times = np.arange(knots[0], knots[-1], 1 / RATE)
    places = CubicSpline(knots, random.normal(0, 0.1, (count, 3)), bc_type="clamped")
    turns = CubicSpline(knots, random.normal(0, 0.25, (count, 3)), bc_type="clamped")
    felt = rot.unrotate(rot.from_rotvec(turns(times)), places(times, 2) + GRAVITY * rot.UP)
    return Stroke(times - times[0], felt)


UNTAUGHT_WAVES = {"smoothed noise": smoothed_noise, "wandering": wandering}
