"""Training the built-in models, a solve with five fingers, and how often a stroke chooses its action."""

import os
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np
from floors import beside_a_frame

from ball_motion.fingers import HANDLES, Finger
from ball_synthesis.skills.touch.models import load_models
from ball_synthesis.skills.touch.performer import Performer
from touching import CAMERA, action_choices

with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
    began = time.process_time()
    models = load_models()
    trained = time.process_time()
    load_models()
    print(f"training: {trained - began:.2f} s; from the cache: {time.process_time() - trained:.2f} s")
play = Performer(models)
seconds = []
for now in np.arange(300) / 60:
    shift = np.array([0.1, 0, -0.1]) * (1 - np.cos(3 * now))
    play.touch(
        now,
        [
            Finger.through(n, j, CAMERA, play.rest.position(j)[0] + shift * [1, 1, (-1) ** (n > 1)])
            for n, j in enumerate(HANDLES[:5])
        ],
    )
    began = time.process_time()
    play.pose(now)
    seconds.append(time.process_time() - began)
print(f"a solve with five fingers: {beside_a_frame(np.median(seconds))}")
print(
    "strokes that choose their action: {:.1%}; slow drags that start one: {:.1%}".format(*action_choices(models, 400))
)
