"""Keeping the avatar in its area, by bending each clip's path. Planting the feet then hides the bend."""

import numpy as np

from ball_character.placement import Placement
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.take import Take, from_floor, on_floor

TURN_PER_SECOND = 0.9
DRIFT_PER_SECOND = 0.3
TRAVELLING_SPEED = 0.25
FREE_METRES, FREE_RADIANS = 0.3, 0.6
"""How far from its spot, and from its heading there, play that stays in place may wander before it is drawn back."""
RETURN_SHARE = 0.25
"""Of what it has wandered beyond that, each clip takes this much back."""
LONGEST_RETURN = 0.6


def steer_home(take: Take, area: float, home: Placement, *, travels: bool) -> None:
    """Edit a take in place, from nothing at its first frame. `area` is a radius in metres about `home`.

    A performance that does not travel also keeps to that spot, and to its heading.
    """
    track = on_floor(take.root) - home.place
    end = track[-1]
    if travels:
        turn, drift = _toward_the_middle(take, track, area)
    else:
        facing = _wrapped(float(rot.heading(take.rotations[-1, 0])) - home.heading)
        turn = -RETURN_SHARE * (facing - np.clip(facing, -FREE_RADIANS, FREE_RADIANS))
        drift = RETURN_SHARE * np.clip(abs(end) - FREE_METRES, 0, LONGEST_RETURN)
    if turn or drift:
        share = curves.ease(np.linspace(0, 1, len(take)))
        bent = track[0] + np.cumsum(np.diff(track, prepend=track[0]) * np.exp(1j * turn * share))
        inward = -end / (abs(end) + 1e-9)
        take.root[:, :2] = from_floor(home.place + bent + inward * drift * share)[:, :2]
        take.rotations[:] = rot.multiply(rot.about(rot.UP, turn * share)[:, None], take.rotations)


def _toward_the_middle(take: Take, track: np.ndarray, area: float) -> tuple[float, float]:
    """The radians to turn by and the metres to drift by. Both grow as the clip's end nears the edge."""
    seconds = len(take) / take.fps
    end = track[-1]
    way = end - track[0]
    first_heading, last_heading = rot.heading(take.rotations[[0, -1], 0])
    course = way * np.exp(0.5j * _wrapped(last_heading - first_heading))
    nearness = curves.ease((abs(end + way) / area - 0.2) / 0.35)
    urgency = nearness * curves.ease(abs(way) / seconds / TRAVELLING_SPEED)
    most = TURN_PER_SECOND * seconds
    turn = urgency * np.clip(np.angle(-end / (course + 1e-9)), -most, most)
    out = abs(end) / area
    pull = curves.ease((out - 0.4) / 0.4) + np.clip(6 * out - 4, 0, 2)
    return float(turn), float(DRIFT_PER_SECOND * seconds * pull)


def _wrapped(angle: float) -> float:
    return float(np.angle(np.exp(1j * angle)))
