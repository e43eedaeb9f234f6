"""Kinds of shape that the shipped model was neither trained nor tuned on. They were fixed before it was made."""

import numpy as np

from ball_analysis.gestures.shapes import lines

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
