"""Sampled curves: time runs along the first axis."""

import numpy as np
from numpy.typing import ArrayLike

from ball_motion.rotations import Array

_CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


def ease(x: ArrayLike) -> Array:
    """0 below 0 and 1 above 1, with no jump in slope between."""
    t = np.minimum(np.maximum(x, 0.0), 1.0)
    return t * t * (3 - 2 * t)


def bump(x: Array, start: float, peak: float, end: float) -> Array:
    """Eases from 0 at `start` to 1 at `peak`, and back to 0 at `end`."""
    return ease(np.minimum((x - start) / max(peak - start, 1e-9), (end - x) / max(end - peak, 1e-9)))


def smooth(values: Array, sigma: float) -> Array:
    """A Gaussian blur of `sigma` samples that keeps the value and slope at both ends."""
    reach = min(int(3 * sigma + 0.5), len(values) - 1)
    if reach < 1:
        return values.astype(float)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    padded = np.concatenate([2 * values[0] - values[reach:0:-1], values, 2 * values[-1] - values[-2 : -reach - 2 : -1]])
    return np.lib.stride_tricks.sliding_window_view(padded, len(kernel), axis=0) @ (kernel / kernel.sum())


def rate_of(values: Array, fps: float) -> Array:
    """Change per second, by central differences."""
    return np.gradient(values, axis=0) * fps if len(values) > 1 else np.zeros_like(values)


def cubic_taps(count: int, frames: Array) -> tuple[Array, Array]:
    """Indices and weights, both (n, 4), that interpolate `count` samples at fractional frames."""
    frames = np.minimum(np.maximum(frames, 0), count - 1)
    whole = frames.astype(int)
    weights = (frames - whole)[:, None] ** np.arange(4) @ _CATMULL_ROM
    return np.minimum(np.maximum(whole[:, None] + np.arange(-1, 3), 0), count - 1), weights


def runs(mask: Array) -> list[tuple[int, int]]:
    """The first and last index of each stretch of True."""
    edges = np.flatnonzero(np.diff(np.concatenate([[False], mask, [False]]).astype(np.int8)))
    return [(int(first), int(after) - 1) for first, after in edges.reshape(-1, 2)]


def without_short_runs(mask: Array, shortest: float) -> Array:
    """The mask with stretches of True under `shortest` samples cleared."""
    kept = mask.copy()
    for first, last in runs(mask):
        kept[first : last + 1] = last - first + 1 >= shortest
    return kept
