"""Lining up two poses by their point clouds (Kovar, Gleicher and Pighin's distance).

With floor positions as complex numbers, centred on their weighted means, the yaw that minimises
sum w |a - e^(i yaw) b|^2 is the argument of sum w conj(b) a: an atan2 of a cross and a dot product.
"""

import numpy as np

from ball_motion.rotations import Array
from ball_motion.take import on_floor


def align(fixed: Array, moving: Array, weights: Array) -> tuple[float, complex]:
    """Return the yaw in radians, and then the shift (x + iy) that best lay `moving` on `fixed`.

    Both are points (..., 3), and `weights` broadcasts to their leading axes.
    """
    fixed_points = on_floor(fixed)
    moving_points = on_floor(moving)
    shares = np.broadcast_to(weights, fixed_points.shape)
    shares = shares / shares.sum()
    fixed_mean = (shares * fixed_points).sum()
    moving_mean = (shares * moving_points).sum()
    correlation = (shares * np.conj(moving_points - moving_mean) * (fixed_points - fixed_mean)).sum()
    yaw = float(np.angle(correlation))
    return yaw, complex(fixed_mean - moving_mean * np.exp(1j * yaw))


def distances(first: Array, second: Array, weights: Array) -> Array:
    """Return the RMS metres (m, n) that `align` would leave between clouds (m, points, 3) and (n, points, 3)."""
    shares = weights / weights.sum()
    first_floor = _centred_on_floor(first, shares)
    second_floor = _centred_on_floor(second, shares)
    first_heights = first[..., 2]
    second_heights = second[..., 2]
    # |a - b|^2 = |a|^2 + |b|^2 - 2 a.b, and the best yaw makes the floor's part of a.b the modulus of a conj(b).
    first_squares = (abs(first_floor) ** 2 + first_heights**2) @ shares
    second_squares = (abs(second_floor) ** 2 + second_heights**2) @ shares
    floor_products = abs((first_floor * shares) @ second_floor.conj().T)
    height_products = (first_heights * shares) @ second_heights.T
    squares = first_squares[:, None] + second_squares - 2 * floor_products - 2 * height_products
    return np.sqrt(np.maximum(squares, 0))


def _centred_on_floor(clouds: Array, shares: Array) -> Array:
    points = on_floor(clouds)
    return points - (points @ shares)[:, None]
