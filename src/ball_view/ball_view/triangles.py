"""Which triangle each pixel shows. All the triangles are cut into rows, and all the rows into pixels, at once."""

import numpy as np

from ball_motion.rotations import Array

DEPTH_STEP = 1e-5
"""Metres. A depth is rounded to this, so that one integer holds both it and its triangle's index."""
_INDEX_BITS = 32
_NEXT = np.array([1, 2, 0])
"""The corner that follows each corner."""
_NOTHING = np.iinfo(np.int64).max


def nearest_triangles(corners: Array, size: tuple[int, int]) -> tuple[Array, Array, Array, Array]:
    """Return the row and column of each pixel that is covered, and the index and depth of its nearest triangle.

    `corners` (3, 3, triangles) has the pixel x, the pixel y and the depth of each one's three corners. A triangle
    shows only from the side on which its corners run anticlockwise. `size` is the picture's width and height.
    """
    width, height = size
    x, y, _ = corners
    # The y axis points down, so the area of a triangle that faces the camera is negative.
    double_areas = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    first_rows = np.ceil(y.min(axis=0)).clip(0, height)
    end_rows = np.ceil(y.max(axis=0)).clip(0, height)
    shown = np.flatnonzero((double_areas < -1e-6) & (end_rows > first_rows))

    of_row, rows = _ranges(first_rows[shown], end_rows[shown])
    triangles = shown[of_row]
    left, right, left_depths, right_depths = _crossings(corners.take(triangles, axis=2), rows)
    slopes = (right_depths - left_depths) / np.maximum(right - left, 1e-6)

    of_pixel, columns = _ranges(np.ceil(left).clip(0, width), np.ceil(right).clip(0, width))
    if not len(columns):
        return columns, columns, columns, columns
    depths = left_depths[of_pixel] + slopes[of_pixel] * (columns - left[of_pixel])
    keys = (depths / DEPTH_STEP).astype(np.int64) << _INDEX_BITS | triangles[of_pixel]

    # The depth buffer is only as large as the box that is covered.
    top = rows.min()
    leftmost = columns.min()
    box_width = columns.max() - leftmost + 1
    nearest = np.full((rows.max() - top + 1) * box_width, _NOTHING)
    np.minimum.at(nearest, ((rows - top) * box_width - leftmost)[of_pixel] + columns, keys)
    covered = np.flatnonzero(nearest != _NOTHING)
    box_rows, box_columns = np.divmod(covered, box_width)
    keys = nearest[covered]
    return box_rows + top, box_columns + leftmost, keys & (2**_INDEX_BITS - 1), (keys >> _INDEX_BITS) * DEPTH_STEP


def _ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Lay the ranges of integers end to end. Return the index of the range that each is from, and the integers."""
    counts = np.maximum(ends - starts, 0).astype(np.int64)
    owners = np.repeat(np.arange(len(counts)), counts)
    offsets = starts.astype(np.int64) - (counts.cumsum() - counts)
    return owners, np.arange(len(owners)) + offsets[owners]


def _crossings(corners: Array, rows: Array) -> tuple[Array, Array, Array, Array]:
    """Return the x at which each row enters and leaves its triangle, and the depths there."""
    heights = rows.astype(corners.dtype)
    is_below = corners[1] > heights
    is_next_below = is_below[_NEXT]
    # Going anticlockwise, the left edge runs down through the row, and the right edge runs up through it.
    left, _, left_depths = _on_edge(corners, ~is_below & is_next_below, heights)
    right, _, right_depths = _on_edge(corners, is_below & ~is_next_below, heights)
    return left, right, left_depths, right_depths


def _on_edge(corners: Array, is_start: Array, heights: Array) -> Array:
    """Return the point (3, n) at each height on the edge whose first corner `is_start` (3, n) marks."""
    count = len(heights)
    first = is_start[1] + 2 * is_start[2]
    flat = corners.reshape(3, -1)
    start = flat.take(first * count + np.arange(count), axis=1)
    end = flat.take(_NEXT[first] * count + np.arange(count), axis=1)
    return start + (end - start) * ((heights - start[1]) / (end[1] - start[1]))
