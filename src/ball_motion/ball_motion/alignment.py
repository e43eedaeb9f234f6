"""Lining up two poses by their point clouds (Kovar, Gleicher and Pighin's distance).

With floor positions as complex numbers, centred on their weighted means, the turn that minimises
sum w |a - e^(i turn) b|^2 is the argument of sum w conj(b) a: an atan2 of a cross and a dot product.
"""

import numpy as np

from ball_motion.rotations import Array
from ball_motion.take import on_floor


def align(fixed: Array, moving: Array, weights: Array) -> tuple[float, complex]:
    """The turn about z (radians) and then shift (x + iy) that best lay `moving` on `fixed`.

    Both are points (..., 3), and `weights` broadcasts to their leading axes.
    """
    a, b = on_floor(fixed), on_floor(moving)
    share = np.broadcast_to(weights, a.shape)
    share = share / share.sum()
    mean_a, mean_b = (share * a).sum(), (share * b).sum()
    turn = float(np.angle((share * np.conj(b - mean_b) * (a - mean_a)).sum()))
    return turn, complex(mean_a - mean_b * np.exp(1j * turn))


def distances(first: Array, second: Array, weights: Array) -> Array:
    """The RMS distance in metres left after `align`, (m, n), between clouds (m, points, 3) and (n, points, 3)."""
    share = weights / weights.sum()
    a, b = on_floor(first), on_floor(second)
    a, b = a - (a @ share)[:, None], b - (b @ share)[:, None]
    za, zb = first[..., 2], second[..., 2]
    squares = ((abs(a) ** 2 + za**2) @ share)[:, None] + (abs(b) ** 2 + zb**2) @ share
    return np.sqrt(np.maximum(squares - 2 * abs((a * share) @ b.conj().T) - 2 * (za * share) @ zb.T, 0))
