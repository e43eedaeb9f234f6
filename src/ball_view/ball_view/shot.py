"""What a user may choose about a strip or a film: its size, where the camera is, and who hears of its progress."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ball_motion import curves
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.rotations import Array
from ball_view.camera import Size

SHORTEST_SIDE = 64
LARGEST_SIZE = 1920, 1080
"""It may stand upright too."""
SIZE_LIMITS = f"sides of at least {SHORTEST_SIDE} pixels, within {LARGEST_SIZE[0]}x{LARGEST_SIZE[1]} either way up"
ORBIT_SECONDS = 12.0
"""About how long an orbit takes. A film has a whole number of them, and at least one, so that it can loop."""
FOLLOW_LAG = 0.8
"""Seconds over which a following camera's turning is smoothed. It stays put through a spin kick's wobble."""


@dataclass(frozen=True)
class View:
    """`azimuth` is in radians from the subject's front toward its left, and `elevation` in radians above level."""

    azimuth: float
    elevation: float
    follows: bool = False
    orbits: bool = False

    def azimuths(self, headings: Array, fps: float) -> Array:
        """Return the camera's in the world, for the subject's `headings` (frames,). They do not wrap round."""
        count = len(headings)
        if self.follows:
            # Directions are smoothed, and not angles, since a spin or a flip should not swing the camera round.
            directions = np.pad(np.column_stack([np.cos(headings), np.sin(headings)]), ((1, 1), (0, 0)), "edge")
            x, y = curves.smooth(directions, FOLLOW_LAG * fps)[1:-1].T
            return np.unwrap(np.arctan2(y, x)) + self.azimuth
        orbits = max(round(count / fps / ORBIT_SECONDS), 1) if self.orbits else 0
        return headings[0] + self.azimuth + 2 * np.pi * orbits * np.arange(count) / count


VIEWS = {
    "front": View(0.0, 0.14),
    "back": View(np.pi, 0.14),
    "left": View(np.pi / 2, 0.14),
    "right": View(-np.pi / 2, 0.14),
    "top": View(np.pi, 1.5),
    "follow": View(np.pi + 0.45, 0.28, follows=True),
    "orbit": View(-0.7, 0.22, orbits=True),
}


@dataclass(frozen=True, kw_only=True)
class Shot:
    """`size` is that of the whole file, and `camera` one of VIEWS. Without them, each kind of picture has its own.

    `progress` is told how many pictures are done, and how many there are in all.
    """

    size: Size | None = None
    camera: str = ""
    progress: Callable[[int, int], None] | None = None

    def __post_init__(self) -> None:
        if self.camera and self.camera not in VIEWS:
            raise UnknownNameError("camera", self.camera, list(VIEWS))
        if self.size and not is_within_limits(self.size):
            raise BallError(f"a picture cannot be {self.size[0]}x{self.size[1]}; give {SIZE_LIMITS}")

    @property
    def view(self) -> View | None:
        return VIEWS.get(self.camera)


def is_within_limits(size: Size) -> bool:
    return SHORTEST_SIDE <= min(size) <= min(LARGEST_SIZE) and max(size) <= max(LARGEST_SIZE)


USUAL_SHOT = Shot()
