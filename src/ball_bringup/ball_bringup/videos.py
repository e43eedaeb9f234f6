"""The person in a video file, picture by picture."""

import sys
from contextlib import closing
from pathlib import Path

from ball_bringup.cli import warn
from ball_motion.errors import BallError
from ball_motion.overwriting import check_input
from ball_motion.tracked_takes import Sample
from ball_sensors.footage import Footage
from ball_sensors.pose_camera import PoseTracker, find_model

PRIVACY = "the video stays on this machine, but MediaPipe sends usage metrics to Google"
LEAST_READ_SHARE = 0.9
LEAST_MISSING = 1.5
"""A file is cut short if less than that share is read, and so many seconds are missing. Trimming hides some."""


def bodies_in_video(path: Path, *, model: str = "", true_fps: float | None = None) -> list[Sample]:
    """`model` is MediaPipe's, or empty for the usual one. `true_fps` is the rate at which slow motion was filmed."""
    path = path.expanduser()
    check_input(path)
    if not path.is_file():
        raise BallError(f"{path}: no such file; check the path")
    model_file = find_model(model, "--pose-model")
    footage = Footage(str(path), name=str(path), true_fps=true_fps)
    warn(PRIVACY)

    samples = []
    with closing(PoseTracker(model_file)) as tracker:
        for seconds, picture in footage:
            samples.append((seconds, tracker.body_in(picture, seconds)))
            _show_progress(f"watching second {seconds:.0f} of {max(footage.stated_seconds, seconds):.0f}")
    _show_progress("")

    read = samples[-1][0] if samples else 0.0
    if read < min(LEAST_READ_SHARE * footage.stated_seconds, footage.stated_seconds - LEAST_MISSING):
        warn(
            f"{path}: only {read:.1f} s of its {footage.stated_seconds:.1f} s can be read; "
            "unless you trimmed it, copy it again"
        )
    return samples


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"{text:40}", end="\r", file=sys.stderr, flush=True)
