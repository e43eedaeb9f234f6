"""Recordings of a person who draws one gesture, which can stand in for a player's phone."""

import numpy as np

from ball_analysis.gestures.shapes import Style, drawn

RATE = 50


def write_gesture(path, name, seconds):
    """A CSV that lasts so many seconds. The hand then drifts back to its start, so that the file can be looped."""
    stroke = drawn(name, Style(), rate=RATE).accelerations
    rest = round(0.6 * RATE)
    drift = np.linspace(stroke[-1], stroke[0], round(seconds * RATE) - len(stroke) - 2 * rest)
    samples = np.vstack([np.pad(stroke, ((rest, rest), (0, 0)), "edge"), drift])
    rows = np.column_stack([np.arange(len(samples)) / RATE, samples])
    np.savetxt(path, rows, delimiter=",", header="t,ax,ay,az", comments="", fmt="%.4f")
    return path
