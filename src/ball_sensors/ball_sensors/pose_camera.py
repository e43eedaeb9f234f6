"""A whole body in a camera's pictures, by MediaPipe's pose landmarker."""

from pathlib import Path

import numpy as np

from ball_motion.errors import BallError
from ball_motion.files import user_file
from ball_motion.stderr import silenced_stderr
from ball_motion.tracked_body import TrackedBody
from ball_sensors.footage import Picture, missing_extra
from ball_sensors.levelling import Level
from ball_sensors.pose_landmarks import Landmarks, body_from

MODEL_FILE = "pose_landmarker_full.task"
MODEL_ADDRESS = (
    f"https://storage.googleapis.com/mediapipe-models/pose_landmarker/pose_landmarker_full/float16/1/{MODEL_FILE}"
)


def find_model(given: str, option: str = "pose_model:=") -> Path:
    """Return the model that was `given`, or the one in ball's data folder. `option` is how a user gives one."""
    model = Path(given).expanduser() if given else user_file("data", MODEL_FILE)
    if not model.is_file():
        raise BallError(
            f"{model}: MediaPipe's pose model is not there; download {MODEL_ADDRESS} to it, or give {option}"
        )
    return model


class PoseTracker:
    """Follows one person from picture to picture."""

    def __init__(self, model: Path) -> None:
        try:
            from mediapipe.tasks.python import BaseOptions, vision
        except ImportError as error:
            raise missing_extra(error) from None
        options = vision.PoseLandmarkerOptions(BaseOptions(model_asset_path=str(model)), vision.RunningMode.VIDEO)
        try:
            with silenced_stderr():  # It logs some fifty lines.
                self._landmarker = vision.PoseLandmarker.create_from_options(options)
        except (RuntimeError, ValueError, OSError):
            raise BallError(
                f"{model}: not a pose landmarker that MediaPipe can load; download {MODEL_ADDRESS}"
            ) from None
        self._level = Level()
        self._milliseconds = -1

    def body_in(self, picture: Picture, seconds: float) -> TrackedBody:
        """Return the person, upright and about their hips, or nobody. The seconds must not go back."""
        landmarks = self.landmarks_in(picture, seconds)
        return self._level.upright(seconds, body_from(landmarks)) if landmarks else TrackedBody.nobody()

    def landmarks_in(self, picture: Picture, seconds: float) -> Landmarks | None:
        import mediapipe

        self._milliseconds = max(round(1000 * seconds), self._milliseconds + 1)  # It refuses the same one twice.
        image = mediapipe.Image(mediapipe.ImageFormat.SRGB, picture)
        found = self._landmarker.detect_for_video(image, self._milliseconds)
        if not found.pose_landmarks:
            return None
        height, width, _ = picture.shape
        return Landmarks(
            picture=np.array([(point.x, point.y) for point in found.pose_landmarks[0]]),
            world=np.array([(point.x, point.y, point.z) for point in found.pose_world_landmarks[0]]),
            visibility=np.array([point.visibility for point in found.pose_landmarks[0]]),
            size=(width, height),
        )

    def close(self) -> None:
        with silenced_stderr():
            self._landmarker.close()
