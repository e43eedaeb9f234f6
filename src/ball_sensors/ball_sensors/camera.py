"""Hands in a camera's pictures, by MediaPipe's hand landmarker."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.hands import Hand
from ball_motion.rotations import Array
from ball_motion.stderr import silenced_stderr
from ball_sensors.footage import Footage, missing_extra

MODEL_ADDRESS = (
    "https://storage.googleapis.com/mediapipe-models/hand_landmarker/hand_landmarker/float16/1/hand_landmarker.task"
)
PRIVACY = "pictures stay on this machine, but MediaPipe sends usage metrics to Google; use another sensor to avoid that"
FOCAL_LENGTH = 0.85
"""In picture widths: that of a usual webcam."""
REST_DISTANCE = 0.6
"""Metres from the camera at which hands are taken to rest."""
DEPTH_TRUST = 0.4
"""Distance is judged from the hand's size, which is noisy."""

# MediaPipe's numbers for its landmarks.
_WRIST = 0
_INDEX_KNUCKLE = 5
_MIDDLE_TIP = 12
_LITTLE_KNUCKLE = 17
_PALM = [0, 5, 9, 13, 17]  # The wrist and the four knuckles.

_TO_OURS = np.array([[0.0, 1, 0], [0, 0, -1], [-1, 0, 0]])
"""The camera faces the person, so the picture's right is their left, and away from it is their back."""


def hand_from(side: str, picture: Array, world: Array, aspect: float) -> Hand:
    """Return a hand from 21 landmarks.

    They are given as shares of an unmirrored picture (21, 2) and in metres about the hand's middle (21, 3).
    """
    seen = (picture - 0.5) * [1, 1 / aspect]
    metres_a_width = world[:, :2].std(axis=0).sum() / (seen.std(axis=0).sum() + 1e-9)
    depth = DEPTH_TRUST * (FOCAL_LENGTH * metres_a_width - REST_DISTANCE)
    palm = np.append(seen[_PALM].mean(axis=0) * metres_a_width, depth) @ _TO_OURS
    points = palm + (world - world[_PALM].mean(axis=0)) @ _TO_OURS
    wrist = points[_WRIST]
    normal = rot.unit(rot.cross(points[_INDEX_KNUCKLE] - wrist, points[_LITTLE_KNUCKLE] - wrist))
    if side == "l":
        normal = -normal
    return Hand(side, palm, wrist, points[_MIDDLE_TIP], normal=normal)


def watch(source: str, model: Path) -> Iterator[tuple[float, list[Hand]]]:
    """The seconds and hands of each picture from a webcam's number or a video file. A webcam's seconds are 0."""
    if not model.is_file():
        raise BallError(
            f"{model}: MediaPipe's hand model is not there; download {MODEL_ADDRESS} to it, or give hand_model:="
        )
    try:
        import mediapipe
        from mediapipe.tasks.python import BaseOptions, vision
    except ImportError as error:
        raise missing_extra(error) from None
    footage = Footage(source, name=f"camera:={source}")
    options = vision.HandLandmarkerOptions(
        BaseOptions(model_asset_path=str(model)), vision.RunningMode.VIDEO, num_hands=2
    )
    try:
        with silenced_stderr():  # It logs dozens of lines.
            landmarker = vision.HandLandmarker.create_from_options(options)
    except (RuntimeError, ValueError):
        raise BallError(f"{model}: not a hand landmarker that MediaPipe can load; download {MODEL_ADDRESS}") from None

    def frames() -> Iterator[tuple[float, list[Hand]]]:
        milliseconds = -1
        for seconds, picture in footage:
            height, width, _ = picture.shape
            milliseconds = max(round(1000 * seconds), milliseconds + 1)  # It refuses the same one twice.
            found = landmarker.detect_for_video(mediapipe.Image(mediapipe.ImageFormat.SRGB, picture), milliseconds)
            yield 0.0 if footage.is_live else seconds, _hands_in(found, width / height)
        with silenced_stderr():
            landmarker.close()

    return frames()


def _hands_in(found: Any, aspect: float) -> list[Hand]:
    """The hands in the landmarker's result for one picture."""
    hands = []
    for likely_sides, picture, world in zip(found.handedness, found.hand_landmarks, found.hand_world_landmarks):
        side = likely_sides[0].category_name[0].lower()
        hands.append(hand_from(side, _rows(picture)[:, :2], _rows(world), aspect))
    return hands


def _rows(landmarks: Any) -> Array:
    return np.array([(point.x, point.y, point.z) for point in landmarks])
