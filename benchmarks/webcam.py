"""Films of the athlete through MediaPipe's real model: how near the limbs come, and whether a dribble gets its ball.

webcam.py MODEL DATA [FILMS]

MODEL is pose_landmarker_full.task, and DATA holds CMU's takes in cmu/. The films are kept in the folder FILMS, if one
is given, and are not drawn again. It needs the extra `camera`. MediaPipe sends usage metrics to Google.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np

from ball_bringup.videos import bodies_in_video
from ball_motion import Take, read_take
from ball_motion.sensed_takes import facing_camera
from ball_motion.tracked_takes import tracked_take
from dribble_scores import answers, bounces_of, is_sound, pushes_of, was_started
from filming import LIMBS, film, limb_errors
from miming import played

FPS = 30
LAST_FALL_SECONDS = 0.4
"""The scene goes on for this long after a film, so that its last push can bounce."""
TAKES = (
    ("06_10", "dribble", 0.1, 9.0),
    ("06_13", "dribble", 20.0, 27.0),
    ("06_06", "dribble", 0.1, 3.3),
    ("06_08", "dribble", 0.1, 2.8),
    ("16_21", "walk", 0.1, 2.5),
    ("14_02", "boxing", 5.0, 9.0),
    ("10_03", "kick", 0.1, 3.0),
    ("135_04", "karate", 2.0, 6.0),
)
"""Each with the seconds that are filmed. No film of these seconds was used in tuning."""


def dribble_report(take: Take, samples: list) -> str:
    mime = played(samples, "dribble", extra_seconds=LAST_FALL_SECONDS)
    found = answers(pushes_of(take), bounces_of(mime))
    soundness = "sound" if is_sound(mime.performance) else "unsound"
    converted = answers(pushes_of(take), pushes_of(tracked_take(samples, take.name)))
    return (
        f"of {len(found)} pushes after the first two, a {soundness} ball bounces on {sum(map(bool, found))}, "
        f"and `analyze` finds {sum(map(bool, converted))} in the converted take"
    )


def main(model: str, data: Path, films: Path) -> None:
    films.mkdir(parents=True, exist_ok=True)
    all_errors = []
    watching_seconds = 0.0
    for stem, motion, start, end in TAKES:
        whole = read_take(data / "cmu" / f"{stem}.bvh").resampled(FPS)
        take = facing_camera(whole[round(start * FPS) : round(end * FPS)])
        path = films / f"{stem}.mp4"
        if not path.exists():
            film(take, path)
        began = time.process_time()
        samples = bodies_in_video(path, model=model)
        watching_seconds += time.process_time() - began

        errors = limb_errors(played(samples).performance.take.resampled(FPS), take)
        all_errors.append(errors)
        line = f"{stem}, {motion}: {np.median(errors):.1f} degrees"
        if motion == "dribble":
            line += f"; {dribble_report(take, samples)}"
        elif motion == "walk":
            line += "; it starts " + ("a ball" if was_started(played(samples, "dribble")) else "no ball")
        print(line, flush=True)

    errors = np.concatenate(all_errors)
    each = ", ".join(f"{limb} {np.median(errors[:, index]):.1f}" for index, limb in enumerate(LIMBS))
    print(f"median {np.median(errors):.1f} degrees ({each}), and nine in ten within {np.percentile(errors, 90):.0f}")
    print(f"{1000 * watching_seconds / len(errors):.0f} ms of CPU a picture, where one lasts {1000 / FPS:.0f} ms")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3] if len(sys.argv) > 3 else scratch))
