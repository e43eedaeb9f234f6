"""Keeping the avatar in its area, by bending each clip's path. Planting the feet then hides the bend."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.take import Take, from_floor, on_floor

TURN_PER_SECOND = 0.9
DRIFT_PER_SECOND = 0.3
TRAVELLING_SPEED = 0.25


def steer_home(take: Take, area: float, *, travels: bool) -> None:
    """Edit a take in place, from nothing at its first frame. `area` is a radius in metres about the origin.

    A performance that does not travel also keeps to its spot, and keeps facing +x.
    """
    track, seconds = on_floor(take.root), len(take) / take.fps
    way, end = track[-1] - track[0], track[-1]
    if travels:
        course = way * np.exp(0.5j * np.angle(np.exp(1j * np.diff(rot.heading(take.rotations[[0, -1], 0]))[0])))
        urgency = curves.ease((abs(end + way) / area - 0.2) / 0.35) * curves.ease(abs(way) / seconds / TRAVELLING_SPEED)
        turn = urgency * np.clip(
            np.angle(-end / (course + 1e-9)), -TURN_PER_SECOND * seconds, TURN_PER_SECOND * seconds
        )
        drift = (
            DRIFT_PER_SECOND
            * seconds
            * (curves.ease((abs(end) / area - 0.4) / 0.4) + np.clip(6 * abs(end) / area - 4, 0, 2))
        )
    else:
        facing = float(rot.heading(take.rotations[-1, 0]))
        turn = -0.25 * (facing - np.clip(facing, -0.6, 0.6))
        drift = 0.25 * np.clip(abs(end) - 0.3, 0, 0.6)
    if turn or drift:
        share = curves.ease(np.linspace(0, 1, len(take)))
        bent = track[0] + np.cumsum(np.diff(track, prepend=track[0]) * np.exp(1j * turn * share))
        take.root[:, :2] = from_floor(bent - end / (abs(end) + 1e-9) * drift * share)[:, :2]
        take.rotations[:] = rot.multiply(rot.about(rot.UP, turn * share)[:, None], take.rotations)
