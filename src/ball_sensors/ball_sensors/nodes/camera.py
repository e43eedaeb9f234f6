"""A webcam or a video file as a hand tracker."""

import threading
import time
from collections.abc import Iterator
from pathlib import Path

from ball_motion.files import user_file
from ball_motion.hands import Hand
from ball_sensors import camera
from ball_sensors.nodes.hand_sensor import HandSensor


class Camera(HandSensor):
    trouble = "no pictures are coming"

    def __init__(self) -> None:
        super().__init__("camera")
        source = self.parameter("camera", "0", "A webcam's number, or a video file")
        model = self.parameter("hand_model", str(user_file("data", "hand_landmarker.task")), "MediaPipe's model")
        self.get_logger().warning(camera.PRIVACY)
        threading.Thread(target=self._follow, args=[camera.watch(source, Path(model))], daemon=True).start()

    def _follow(self, frames: Iterator[tuple[float, list[Hand]]]) -> None:
        began = time.monotonic()
        for seconds, hands in frames:
            time.sleep(max(began + seconds - time.monotonic(), 0))
            self.send(hands, self.now())
        self.get_logger().info("the pictures have ended")
