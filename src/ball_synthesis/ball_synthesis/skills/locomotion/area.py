"""Keeping a runner in its area: it cannot turn on the spot, so it must start to turn well before the edge."""

from cmath import exp
from math import sqrt

import numpy as np

from ball_motion import curves
from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion.pace import EASING_FRAMES, RUNNING
from ball_synthesis.skills.locomotion.track import FPS

LEAN_FRAMES = 12
"""The time that it takes to lean into a bend, or out of one."""
WIDEST_LAP = 0.8
"""The share of an area's radius that a runner's tightest circle may have."""
SLACK = 0.2
"""Metres. A runner whose tightest circle reaches further over the edge slows down."""
SLOWEST_LAP = 1.3
"""m/s."""
SPEED_CHANGE = 1.5
"""m/s^2 that are left for that in a bend."""


def fastest_within(area: float) -> float:
    """The m/s at which a runner can still do laps within `area` metres of the origin."""
    return sqrt(RUNNING.sideways * WIDEST_LAP * area)


def kept_within(
    area: float, speeds: Array, turns: Array, place: complex, heading: float, turning: float
) -> tuple[Array, Array]:
    """Each frame's m/s and radians: as wanted, or those of the tightest bend that fits `area` metres from the origin.

    The runner starts at x + iy, having turned by `turning` in the frame before.
    """
    fastest = max(float(speeds.max()), SLOWEST_LAP)
    kept_speeds = []
    kept_turns = []
    for wanted_speed, wanted_turn in zip(speeds.tolist(), turns.tolist()):
        speed = min(wanted_speed, fastest)
        radius = max(speed, SLOWEST_LAP) ** 2 / RUNNING.sideways
        forward = exp(1j * heading)
        inward = 1 if (-place / forward).imag >= 0 else -1
        centre = place + forward * (speed * LEAN_FRAMES / FPS + 1j * inward * radius)
        beyond = abs(centre) + radius - area
        if beyond > 0 and abs(place + forward * 2 * radius) > area:
            wanted_turn = inward * speed / radius / FPS
        if beyond > SLACK and (place / forward).real > 0:
            fastest = max(speed - SPEED_CHANGE / FPS, SLOWEST_LAP)
        else:
            fastest += SPEED_CHANGE / FPS
        turning += (wanted_turn - turning) / LEAN_FRAMES
        heading += turning
        place += speed / FPS * exp(1j * heading)
        kept_speeds.append(speed)
        kept_turns.append(turning)
    return curves.smooth(np.array(kept_speeds), EASING_FRAMES), np.array(kept_turns)
