"""The athlete, filmed as a webcam would film a person."""

import os
from unittest.mock import patch

import numpy as np
import pytest

from ball_motion import rotations as rot
from ball_motion.performance import Performance
from ball_motion.skeleton import both
from ball_view import backdrop, camera
from ball_view.picture_files import VIDEO, save_film
from ball_view.pictures import camera_track
from ball_view.render import render_all

SIZE = 480, 480
FOCAL_LENGTH = 1.15
"""In picture heights: a webcam's wide lens, which stands about 2.8 m away."""
SPAN = 2.4
"""Metres that the picture's height shows at the person."""
CAMERA_HEIGHT = 1.0
FOLLOWING_LAG = 0.3
"""Seconds. The camera slides along with a take that travels, and never turns."""
LIMBS = {
    "upper arm": ("shoulder", "elbow"),
    "forearm": ("elbow", "wrist"),
    "thigh": ("hip", "knee"),
    "shin": ("knee", "ankle"),
}


def film(take, path, size=SIZE):
    """Write each frame of the take, seen by a level camera that looks along -x."""
    track = camera_track(take.root, FOLLOWING_LAG * take.fps)
    cameras = [camera.Camera(np.array([x, y, CAMERA_HEIGHT]), SPAN, azimuth=0.0, elevation=0.0) for x, y, _ in track]
    with patch.object(camera, "FOCAL_LENGTH", FOCAL_LENGTH), patch.object(backdrop, "FOCAL_LENGTH", FOCAL_LENGTH):
        save_film(render_all(Performance(take), range(len(take)), cameras, size), VIDEO, size, take.fps, path)


def limb_errors(take, truth):
    """Degrees (frames, LIMBS, sides) between the limbs' directions in the world, in the frames that both have."""
    count = min(len(take), len(truth))
    starts, ends = ([both(joints[end]) for joints in LIMBS.values()] for end in (0, 1))
    ours, true = (
        rot.unit(joints[:count, ends] - joints[:count, starts]) for joints in (take.positions(), truth.positions())
    )
    return np.degrees(np.arccos(rot.dot(ours, true).clip(-1, 1)))


def pose_model():
    """The path of MediaPipe's model. A test runs it only when asked, since MediaPipe sends metrics to Google."""
    return os.environ.get("BALL_POSE_MODEL") or pytest.skip("BALL_POSE_MODEL does not name MediaPipe's pose model")
