"""Sampled curves: time runs along the first axis."""

import numpy as np
from numpy.typing import ArrayLike

from ball_motion.rotations import Array

__all__ = ["bump", "ease", "hermite", "linear", "smooth"]

_CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


def ease(x: ArrayLike) -> Array:
    """Return 0 below 0 and 1 above 1, with no jump in slope between."""
    t = np.minimum(np.maximum(x, 0.0), 1.0)
    return t * t * (3 - 2 * t)


def bump(x: Array, start: float, peak: float, end: float) -> Array:
    """Ease from 0 at `start` to 1 at `peak`, and back to 0 at `end`."""
    return ease(np.minimum((x - start) / max(peak - start, 1e-9), (end - x) / max(end - peak, 1e-9)))


def smooth(values: Array, sigma: float) -> Array:
    """Blur by a Gaussian of `sigma` samples, and keep the value and slope at both ends."""
    reach = min(int(3 * sigma + 0.5), len(values) - 1)
    if reach < 1:
        return values * 1.0
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    kernel /= kernel.sum()
    # Each end is continued by its own reflection through the end point.
    before = 2 * values[0] - values[reach:0:-1]
    after = 2 * values[-1] - values[-2 : -reach - 2 : -1]
    padded = np.ascontiguousarray(np.concatenate([before, values, after]))
    if values.ndim == 1:
        return np.convolve(padded, kernel, "valid")
    # This is numpy's sliding_window_view, without the checks that cost more than a short blur does.
    rows = padded.reshape(len(padded), -1)
    shape = len(values), len(kernel), rows.shape[1]
    windows = np.ndarray(shape, rows.dtype, rows, strides=(rows.strides[0], *rows.strides))
    return (kernel @ windows).reshape(values.shape)


def rate_of(values: Array, fps: float) -> Array:
    """Return the change per second, by central differences."""
    if len(values) < 2:
        return np.zeros_like(values)
    first = values[1:2] - values[:1]
    inner = (values[2:] - values[:-2]) / 2
    last = values[-1:] - values[-2:-1]
    return fps * np.concatenate([first, inner, last])


def cubic_taps(count: int, frames: Array) -> tuple[Array, Array]:
    """Return the indices and weights, both (n, 4), that interpolate `count` samples at fractional frames."""
    frames = np.minimum(np.maximum(frames, 0), count - 1)
    whole = frames.astype(int)
    weights = (frames - whole)[:, None] ** np.arange(4) @ _CATMULL_ROM
    return np.minimum(np.maximum(whole[:, None] + np.arange(-1, 3), 0), count - 1), weights


def runs(mask: Array) -> list[tuple[int, int]]:
    """Return the first and last index of each stretch of True."""
    edges = np.flatnonzero(np.diff(np.concatenate([[False], mask, [False]]).astype(np.int8)))
    return [(int(first), int(after) - 1) for first, after in edges.reshape(-1, 2)]


def without_short_runs(mask: Array, shortest: float) -> Array:
    """Return the mask with stretches of True under `shortest` samples cleared."""
    kept = mask.copy()
    for first, last in runs(mask):
        kept[first : last + 1] = last - first + 1 >= shortest
    return kept


def push(x: Array, reach: float) -> Array:
    """Return a displacement with slope 1 through zero at x = 0, which dies away within `reach` on both sides."""
    return x * np.cos(np.pi / 2 * np.clip(x / reach, -1, 1)) ** 2


def linear(times: Array, values: Array, at: Array) -> Array:
    """Sample straight lines through `values` (keys, dimensions) at the times `at`. They hold still beyond the ends."""
    return np.stack([np.interp(at, times, column) for column in values.T], axis=1)


def hermite(times: Array, values: Array, slopes: Array, at: Array, *, arriving: Array | None = None) -> Array:
    """Sample cubics as `linear` does lines. They leave each key at `slopes`, and reach it at those or at `arriving`."""
    if arriving is None:
        arriving = slopes
    key = np.clip(np.searchsorted(times, at) - 1, 0, len(times) - 2)
    span = (times[key + 1] - times[key])[:, None]
    share = np.clip((at - times[key])[:, None] / span, 0, 1)
    eased = values[key] + (values[key + 1] - values[key]) * share * share * (3 - 2 * share)
    bulge = slopes[key] * (1 - share) - arriving[key + 1] * share
    return eased + span * share * (1 - share) * bulge


def swings(values: Array, least: float) -> list[int]:
    """Return the indices of alternate lows and highs, passing over wiggles smaller than `least`."""
    points = values.tolist()
    extremes: list[int] = []
    low = high = 0
    direction = 0  # It is 1 while rising, -1 while falling, and 0 until the first swing.
    for index, value in enumerate(points):
        if value < points[low]:
            low = index
        if value > points[high]:
            high = index
        if direction <= 0 and value > points[low] + least:
            extremes.append(low)
            direction = 1
            high = index
        elif direction >= 0 and value < points[high] - least:
            extremes.append(high)
            direction = -1
            low = index
    if extremes:
        extremes.append(high if direction > 0 else low)
    return extremes
