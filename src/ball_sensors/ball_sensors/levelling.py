"""Which way is up in a camera's view, judged from the person in it."""

from dataclasses import replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.tracked_body import POINT_INDEX, TrackedBody
from ball_sensors.pose_landmarks import SEEN

USUAL_LEAN = np.radians(9)
"""MediaPipe leans a person this far toward a level camera. It is assumed until their legs are seen."""
USUAL_LEAN_SECONDS = 0.2
"""How much watching that assumption counts for."""
MEMORY_SECONDS = 8.0
"""Long beside a stride or a lunge, and short enough to follow a laptop's lid that is moved."""
LONGEST_STEP = 0.1
"""Seconds that one picture counts for at most, as after a spell with nobody in view."""
STEEPEST_TILT = np.radians(45)
"""A body that leans more is lying or tumbling."""
STANDING_REACH = 0.8
"""The share of its length that a leg spans when it is stood on. A seated person's spans 0.7."""
LIFTED_HEIGHT = 0.3
"""Metres above the other foot. Less may be a long stride that a tilt makes look like a step up."""
MASS_SHARES = {"shoulder": 0.35, "hip": 0.45, "knee": 0.2}

_SHOULDERS, _HIPS, _KNEES, _ANKLES, _TIPS = (
    [POINT_INDEX[f"{side}_{part}"] for side in SIDES] for part in ("shoulder", "hip", "knee", "ankle", "tip")
)
_NEEDED = _SHOULDERS + _HIPS + _KNEES + _ANKLES + _TIPS


class Level:
    """Over a few seconds, a standing person's weight is above their feet. That line is turned upright.

    This takes out both the camera's tilt and the model's own, and needs no calibration pose.
    """

    def __init__(self) -> None:
        self._up = np.array([np.sin(USUAL_LEAN), 0, np.cos(USUAL_LEAN)])
        self._watched = USUAL_LEAN_SECONDS
        self._time = -np.inf

    def upright(self, seconds: float, body: TrackedBody) -> TrackedBody:
        step = min(seconds - self._time, LONGEST_STEP)
        self._time = seconds
        if (line := _standing_line(body, self._up)) is not None:
            self._watched = min(self._watched + step, MEMORY_SECONDS)
            self._up = rot.unit(self._up + (line - self._up) * step / self._watched)
        return replace(body, positions=rot.rotate(rot.between(self._up, rot.UP), body.positions))


def _standing_line(body: TrackedBody, up: Array) -> Array | None:
    """Return the direction from the feet to the centre of mass, or None unless the person is seen to stand."""
    if body.confidences[_NEEDED].min() < SEEN:
        return None
    hips, knees, ankles, tips = (body.positions[part] for part in (_HIPS, _KNEES, _ANKLES, _TIPS))
    reaches = rot.norm(ankles - hips) / (rot.norm(knees - hips) + rot.norm(ankles - knees))
    if reaches.max() < STANDING_REACH:
        return None
    centre = sum(
        share * body.positions[POINT_INDEX[f"{side}_{part}"]] / 2
        for part, share in MASS_SHARES.items()
        for side in SIDES
    )
    heights = ankles @ up
    is_down = heights < heights.min() + LIFTED_HEIGHT
    support = (ankles + tips)[is_down].mean(axis=0) / 2
    line = rot.unit(centre - support)
    return line if line[2] > np.cos(STEEPEST_TILT) else None
