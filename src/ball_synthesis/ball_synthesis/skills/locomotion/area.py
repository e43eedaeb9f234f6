"""Keeping a runner in its area: it cannot turn on the spot, so it must start to turn well before the edge."""

from cmath import exp

import numpy as np

from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion.track import FPS

SIDEWAYS_ACCELERATION = 6.0
"""m/s^2 that a runner's feet can give in a bend."""
LEAN_FRAMES = 12
"""The time that it takes to lean into a bend, or out of one."""


def kept_within(area: float, steps: Array, turns: Array, place: complex, heading: float, turning: float) -> Array:
    """The `turns` of each frame, in radians, or the tightest bend that still fits within `area` metres of the origin.

    `steps` are each frame's metres ahead. The runner starts at x + iy, having turned by `turning` in the frame before.
    """
    step = max(float(steps[-len(steps) // 2 :].mean()), 1e-3)
    radius = (step * FPS) ** 2 / SIDEWAYS_ACCELERATION
    kept = []
    for own_step, wanted in zip(steps.tolist(), turns.tolist()):
        forward = exp(1j * heading)
        inward = 1 if (-place / forward).imag >= 0 else -1
        centre = place + forward * (step * LEAN_FRAMES + 1j * inward * radius)
        if abs(centre) + radius > area and abs(place + forward * 2 * radius) > area:
            wanted = inward * step / radius
        turning += (wanted - turning) / LEAN_FRAMES
        heading += turning
        place += own_step * exp(1j * heading)
        kept.append(turning)
    return np.array(kept)
