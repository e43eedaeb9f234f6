"""What is filtered of a camera's points: the limbs' joints, and the short spans that turn the head, hands and feet.

A short span is filtered as one vector, since its two ends would otherwise lag unequally and spin it.
"""

from typing import NamedTuple

import numpy as np

from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.tracked_body import POINT_INDEX, POINTS


class _Signal(NamedTuple):
    """The middle of the points `ends`, less that of any `starts`.

    Its rate tends to last `rate_seconds`, and is trusted from about `plain_speed` m/s, below which it may be noise.
    With a rough camera it is predicted `lead_seconds` ahead, to make up for the smoothing.
    """

    ends: str
    starts: str = ""
    rate_seconds: float = 0.1
    plain_speed: float = 0.12
    lead_seconds: float = 0.03


_MIDDLE = {
    "skull": _Signal("l_ear r_ear", rate_seconds=0.3, plain_speed=0.15),
    "ears": _Signal("l_ear", "r_ear"),
    "face": _Signal("nose", "l_ear r_ear"),
}
_SIDED = {
    "shoulder": _Signal("*_shoulder", rate_seconds=0.15),
    "elbow": _Signal("*_elbow", rate_seconds=0.35, plain_speed=0.3),
    "wrist": _Signal("*_wrist", rate_seconds=0.6, plain_speed=0.35),
    "hip": _Signal("*_hip"),
    # Legs stop dead as they land. If they were predicted as boldly as arms, they would land beyond their spot.
    "knee": _Signal("*_knee", plain_speed=0.25, lead_seconds=0.012),
    "ankle": _Signal("*_ankle", plain_speed=0.25, lead_seconds=0.012),
    "hand": _Signal("*_index *_little", "*_wrist", rate_seconds=0.03, plain_speed=1.0),
    "knuckles": _Signal("*_index", "*_little", rate_seconds=0.02, plain_speed=1.0),
    "foot": _Signal("*_tip", "*_heel", rate_seconds=0.04, plain_speed=1.0),
}
_SIGNALS = _MIDDLE | {
    f"{side}_{name}": signal._replace(ends=signal.ends.replace("*", side), starts=signal.starts.replace("*", side))
    for name, signal in _SIDED.items()
    for side in SIDES
}


def _middle(points: str) -> Array:
    chosen = np.eye(len(POINTS))[[POINT_INDEX[name] for name in points.split()]]
    return chosen.sum(axis=0) / max(len(chosen), 1)


NAMES = tuple(_SIGNALS)
FROM_POINTS = np.array([_middle(signal.ends) - _middle(signal.starts) for signal in _SIGNALS.values()])
"""(signals, points): its product with the points is the signals."""
NEEDS = FROM_POINTS != 0
RATE_SECONDS = np.array([signal.rate_seconds for signal in _SIGNALS.values()])
PLAIN_SPEEDS = np.array([signal.plain_speed for signal in _SIGNALS.values()])
LEAD_SECONDS = np.array([signal.lead_seconds for signal in _SIGNALS.values()])
SPREADS = np.linalg.norm(FROM_POINTS, axis=1)
"""Each signal's noise, against one point's."""
