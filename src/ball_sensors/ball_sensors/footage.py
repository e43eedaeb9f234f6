"""Pictures from a webcam or a video file, by OpenCV, which comes with the extra `camera`."""

import math
import os
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ball_motion.errors import BallError

Picture = NDArray[np.uint8]
"""Rows, columns, and red, green and blue."""

USUAL_FPS = 30
"""For a source that does not state its rate."""
SHORTEST_STEP = 1 / 45
"""Seconds between two pictures of a file. Nearer ones are left out, so that 60 or 240 a second cost no more than 40."""
LONGEST_SIDE = 1280
"""Pixels. MediaPipe looks at a crop of 256, so a larger picture only costs time."""


def missing_extra(error: ImportError) -> BallError:
    return BallError(f"the camera needs MediaPipe ({error}); install ball's extra `camera`")


class Footage:
    """Yields each picture, upright, with its second. `source` is a webcam's number or a video file.

    `name` is how messages call the source. `true_fps` is the rate at which a slow-motion file was filmed.
    `stated_seconds` is the length that a file claims, or 0.
    """

    def __init__(self, source: str, *, name: str, true_fps: float | None = None) -> None:
        self.is_live = source.isdecimal()
        path = Path(source).expanduser()
        if not (self.is_live or path.exists()):
            raise BallError(f"{name}: no such file; give a video file, or a webcam's number")
        # Both would print their own lines beside our message.
        os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        try:
            import cv2
        except ImportError as error:
            raise missing_extra(error) from None
        self.is_live = self.is_live or path.is_char_device()
        self._capture = cv2.VideoCapture(int(source) if source.isdecimal() else str(path.absolute()))
        if self.is_live:
            self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)  # Pictures that queue are pictures that lag.
        else:
            self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # A phone only notes how it was held.
        if not self._capture.grab():
            raise BallError(f"{name}: {_NO_WEBCAM if self.is_live else _NO_VIDEO}")
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        stated_fps = fps if fps > 0 else USUAL_FPS
        self._usual_step = 1 / (true_fps or stated_fps)
        self._seconds_a_stamp = stated_fps * self._usual_step
        self.stated_seconds = max(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), 0) * self._usual_step

    def __iter__(self) -> Iterator[tuple[float, Picture]]:
        import cv2

        shown = -math.inf
        try:
            for seconds in self._grabs():
                if not self.is_live and seconds - shown < SHORTEST_STEP:
                    continue
                has_picture, pixels = self._capture.retrieve()
                if not has_picture:
                    continue
                shown = seconds
                if (scale := LONGEST_SIDE / max(pixels.shape)) < 1:
                    pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
                yield seconds, cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
        finally:
            self._capture.release()

    def _grabs(self) -> Iterator[float]:
        """Step to each picture, and yield its second. A phone's come unevenly, so a file's own stamps are used."""
        import cv2

        def clock() -> float:
            return time.monotonic() if self.is_live else float(self._capture.get(cv2.CAP_PROP_POS_MSEC)) / 1000

        stamp = clock()
        seconds = 0.0
        yield seconds
        while self._capture.grab():
            last, stamp = stamp, clock()
            seconds += (stamp - last) * self._seconds_a_stamp if stamp > last else self._usual_step
            yield seconds


_NO_WEBCAM = (
    "no webcam gives pictures there; plug one in and close what else uses it, "
    "or give camera:= another number or a video file"
)
_NO_VIDEO = "no picture can be read from it; copy it again, or save it as an H.264 .mp4"
