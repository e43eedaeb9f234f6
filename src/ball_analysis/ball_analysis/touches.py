"""A joint's touch of the ball, the words that name such joints, and the height curve in which touches are found."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ball_motion import curves
from ball_motion.errors import UnknownNameError
from ball_motion.rotations import Array
from ball_motion.take import Take

SMOOTHING_SECONDS = 0.017
"""About a frame at 60 Hz, which takes out a capture's jitter and leaves a strike sharp."""
TRAVEL_BLUR_SECONDS = 0.15
"""The pelvis is smoothed by this much, so that its sway does not count as travel."""
STRIKE_SPEED = 1.0
"""m/s. A still foot cannot return a ball, so the strike comes where the rise has slowed to this."""
STRIKE_SHARE = 0.7
"""A gentler rise strikes where it has slowed to this share of its top speed."""
LEVEL = np.array([1, 1, 0])
"""A vector times this is its part along the floor."""

BONES: dict[str, tuple[str, ...]] = {
    "head": ("head",),
    "chest": ("chest",),
    "feet": ("l_ankle", "r_ankle"),
    "left_foot": ("l_ankle",),
    "right_foot": ("r_ankle",),
    "knees": ("l_knee", "r_knee"),
    "left_knee": ("l_knee",),
    "right_knee": ("r_knee",),
    "hands": ("l_hand", "r_hand"),
    "left_hand": ("l_hand",),
    "right_hand": ("r_hand",),
    "l_ankle": ("l_ankle",),
    "r_ankle": ("r_ankle",),
    "l_knee": ("l_knee",),
    "r_knee": ("r_knee",),
    "l_hand": ("l_hand",),
    "r_hand": ("r_hand",),
    "l_toe": ("l_ankle",),
    "l_foot": ("l_ankle",),
    "l_wrist": ("l_hand",),
    "r_toe": ("r_ankle",),
    "r_foot": ("r_ankle",),
    "r_wrist": ("r_hand",),
}
"""The joints that each of a user's words means."""


@dataclass(frozen=True)
class Touch:
    """A joint has the ball from frame `first` to `last`: one frame for a strike, more for a hold.

    `move` names what it does with the ball. It is empty for a hold that the take ends in.
    """

    joint: str
    first: int
    last: int
    move: str = ""


class HeightCurve(NamedTuple):
    """A height in metres and its vertical velocity in m/s, each (frames,)."""

    height: Array
    velocity: Array


def joints_of(bones: Iterable[str]) -> tuple[str, ...]:
    """The joints that words such as `feet`, `left_knee` or `r_hand` mean. Commas part several."""
    words = [word.strip().lower() for listed in bones for word in listed.split(",") if word.strip()]
    for word in words:
        if word not in BONES:
            raise UnknownNameError("bone", word, BONES)
    return tuple(dict.fromkeys(joint for word in words for joint in BONES[word]))


def height_curve(take: Take, joint: str) -> HeightCurve:
    """An interaction bone's smoothed height. That of a foot is measured halfway from the ankle to the toe."""
    height = take.position(joint)[:, 2]
    if joint.endswith("ankle"):
        toe_height = take.position(joint.replace("ankle", "toe"))[:, 2]
        height = (height + toe_height) / 2
    height = curves.smooth(height, SMOOTHING_SECONDS * take.fps)
    return HeightCurve(height, curves.rate_of(height, take.fps))


def strike_frame(velocity: Array, low: int, top: int) -> int:
    """Where a bone that rises from the frame `low` to `top` strikes, given its vertical velocity (frames,)."""
    speeds = velocity[low : top + 1]
    return low + int(np.flatnonzero(speeds >= min(STRIKE_SPEED, STRIKE_SHARE * speeds.max()))[-1])


def travel_velocity(take: Take) -> Array:
    """The body's velocity along the floor (frames, 3), in m/s."""
    route = curves.smooth(take.root, TRAVEL_BLUR_SECONDS * take.fps)
    return curves.rate_of(route, take.fps) * LEVEL
