"""A tracked hand, and the avatar's hand as a cup for a ball."""

from dataclasses import dataclass, field

import numpy as np

from ball_motion.rotations import Array

SIGNS = np.array([1.0, -1.0])
"""The sign of y for the left and the right hand. Arrays over both hands are in that order."""
USUAL_SPACING = 0.44
"""Metres between a juggler's hands."""


def _unknown() -> Array:
    return np.full(3, np.nan)


@dataclass(frozen=True, eq=False)
class Hand:
    """Metres from where the hands rest between throws: x forward for the person, y left, z up.

    `side` is "l", "r" or empty, as the device sees it. What the device does not give is NaN, or a zero `normal`.
    """

    side: str
    palm: Array
    wrist: Array = field(default_factory=_unknown)
    finger: Array = field(default_factory=_unknown)
    elbow: Array = field(default_factory=_unknown)
    normal: Array = field(default_factory=lambda: np.zeros(3))
    id: int = 0


HandFrames = list[tuple[float, list[Hand]]]
"""A recording: rising seconds, and the hands in view at each."""
