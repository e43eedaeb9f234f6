"""A webcam or a video file as a body tracker."""

import threading
import time

from ball_sensors.camera import PRIVACY
from ball_sensors.footage import Footage
from ball_sensors.nodes.body_sensor import BodySensor
from ball_sensors.pose_camera import PoseTracker, find_model

LATEST = 0.05
"""Seconds. A video's picture that is due for longer is skipped, so that a slow machine keeps the video's pace."""
LISTENER_POLL = 0.1
"""Seconds."""


class Webcam(BodySensor):
    trouble = "no pictures are coming"

    def __init__(self) -> None:
        super().__init__("webcam")
        self._source = self.parameter("camera", "0", "A webcam's number, or a video file")
        given_model = self.parameter("pose_model", "", "MediaPipe's model. Empty for the one in ball's data folder")
        self._loops = self.parameter("loop", False, "Play a video again and again")
        model = find_model(given_model)
        footage = self._open()
        self.get_logger().warning(PRIVACY)
        self._tracker = PoseTracker(model)
        threading.Thread(target=self._watch if footage.is_live else self._play, args=[footage], daemon=True).start()

    def _open(self) -> Footage:
        return Footage(self._source, name=f"camera:={self._source}")

    def _watch(self, footage: Footage) -> None:
        for seconds, picture in footage:
            taken_at = self.now()
            self.send(self._tracker.body_in(picture, seconds), taken_at)
        self.trouble = "the webcam has stopped; plug it in, and launch again"
        self.get_logger().warning(self.trouble)

    def _play(self, footage: Footage) -> None:
        while not self.has_listener():
            time.sleep(LISTENER_POLL)
        self._play_once(footage)
        while self._loops:
            self._play_once(self._open())
        self.trouble = "the video has ended; loop:=true plays it again and again"
        self.get_logger().info(self.trouble)

    def _play_once(self, footage: Footage) -> None:
        began = time.monotonic()
        last_shown = began
        for seconds, picture in footage:
            due = began + seconds
            now = time.monotonic()
            if now - due > LATEST and now - last_shown < LATEST:  # If skipping does not catch up, it plays slowly.
                continue
            time.sleep(max(due - now, 0))
            taken_at = self.now() - round(1e9 * min(max(now - due, 0), LATEST))
            self.send(self._tracker.body_in(picture, due), taken_at)
            last_shown = time.monotonic()
