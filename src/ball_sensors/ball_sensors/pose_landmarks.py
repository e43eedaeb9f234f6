"""From MediaPipe's 33 landmarks to a tracked body."""

from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, opposite
from ball_motion.tracked_body import POINT_INDEX, POINTS, TrackedBody

FOCAL_LENGTH = 0.85
"""In lengths of the picture's longer side: that of a usual webcam, and of a phone that films."""
SEEN = 0.5
"""The visibility from which a landmark is in plain view."""
NEAREST = 0.1
"""Metres from the camera. Landmarks that put a point nearer than this are no person's."""
HEEL_HEIGHT = 0.03
"""Metres. The model marks the back of the heel, which is this far above our mark at the sole."""

_LEFT_NUMBERS = {
    "ear": 7,
    "shoulder": 11,
    "elbow": 13,
    "wrist": 15,
    "little": 17,
    "index": 19,
    "hip": 23,
    "knee": 25,
    "ankle": 27,
    "heel": 29,
    "tip": 31,
}
NUMBERS = {"nose": 0} | {
    f"{side}_{part}": left + offset for part, left in _LEFT_NUMBERS.items() for offset, side in enumerate(SIDES)
}
"""MediaPipe's number for each of our points that it has. A right one follows its left."""
_THEIRS = list(NUMBERS.values())
_OURS = [POINT_INDEX[name] for name in NUMBERS]
_OPPOSITES = [NUMBERS[opposite(name)] for name in NUMBERS]
_HIPS, _KNEES, _ANKLES, _HEELS = (
    [NUMBERS[f"{side}_{part}"] for side in SIDES] for part in ("hip", "knee", "ankle", "heel")
)

TO_OURS = np.array([[0.0, 1, 0], [0, 0, -1], [-1, 0, 0]])
"""The camera faces the person, so the picture's right is their left, and away from it is their back."""


class Landmarks(NamedTuple):
    """`picture` (33, 2) is in shares of an unmirrored picture of `size`, its width and height.

    `world` (33, 3) is in metres about the hips: right, down and away. `visibility` (33,) runs from 0 to 1.
    """

    picture: Array
    world: Array
    visibility: Array
    size: tuple[int, int]


def body_from(landmarks: Landmarks) -> TrackedBody:
    """Return the body about its hips, in the camera's own axes. A point outside the picture is not given."""
    points = _in_camera(landmarks)
    if not points[:, 2].min() > NEAREST:
        return TrackedBody.nobody()
    points[_HEELS] += HEEL_HEIGHT * rot.unit(points[_ANKLES] - points[_KNEES])
    points -= points[_HIPS].mean(axis=0)

    confidences = np.zeros(len(POINTS))
    confidences[_OURS] = _confidences(landmarks)
    positions = np.empty((len(POINTS), 3))
    positions[_OURS] = points[_THEIRS] @ TO_OURS
    positions[confidences == 0] = np.nan
    return TrackedBody(positions, confidences)


def _in_camera(landmarks: Landmarks) -> Array:
    """Return the points (33, 3) from the camera: right, down and ahead.

    The model is surer of a landmark's place in the picture than of its metres. So each point is put on its own line of
    sight, and only its depth comes from the metres.
    """
    size = np.array(landmarks.size)
    slopes = (landmarks.picture - 0.5) * size / (FOCAL_LENGTH * size.max())
    rays = np.column_stack([slopes, np.ones(len(slopes))])
    # The model sees a crop round the person, and so takes them to be straight ahead.
    crop_to_camera = rot.between(rot.AXES[2], rot.unit(rays[_HIPS].mean(axis=0)))
    world = rot.rotate(crop_to_camera, landmarks.world)

    # The hips' place h best meets (world + h).xy = slopes * (world + h).z, which is linear in h.
    weights = landmarks.visibility[:, None]
    factors = np.dstack([np.tile(np.eye(2), (len(slopes), 1, 1)), -slopes]) * weights[..., None]
    targets = (slopes * world[:, 2:] - world[:, :2]) * weights
    hips = np.linalg.lstsq(factors.reshape(-1, 3), targets.ravel(), rcond=None)[0]
    return rays * (world[:, 2:] + hips[2])


def _confidences(landmarks: Landmarks) -> Array:
    """A limb whose twin is seen is hidden by the body itself, and the model guesses well at that.

    Where both are hidden, as by a desk, it does not.
    """
    is_inside = abs(landmarks.picture - 0.5).max(axis=1) <= 0.5
    visibility = landmarks.visibility * is_inside
    least = np.where(visibility[_OPPOSITES] >= SEEN, SEEN, 0.0)
    return np.maximum(visibility[_THEIRS], least) * is_inside[_THEIRS]
