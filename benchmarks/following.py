"""How well the avatar follows takes that are played as live at 30 Hz, and what a step costs.

`following.py [TAKE...] [--noise M] [--kind camera|suit] [--seed N]`. With no take, it plays the generated mimes.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
from floors import beside_a_frame

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
from ball_motion.following import Follower
from ball_motion.reading import read_take
from ball_motion.sensed_takes import sensed
from ball_motion.skeleton import Skeleton
from ball_synthesis.mime.person import demo_take
from following import FPS, figures, followed

LONGEST_SECONDS = 15


def step_costs(samples):
    """Seconds of CPU for a step with a sample, and for one without."""
    follower = Follower(Skeleton.standard())
    costs = []
    for seconds, body in samples:
        start = time.thread_time()
        follower.step(seconds, body)
        middle = time.thread_time()
        follower.step(seconds + 1 / FPS, None)
        costs.append([middle - start, time.thread_time() - middle])
    return np.median(costs, axis=0)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("takes", nargs="*", type=Path)
parser.add_argument("--noise", type=float, default=0.02)
parser.add_argument("--kind", choices=["camera", "suit"], default="camera")
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

takes = {path.stem: read_take(path) for path in options.takes}
takes = takes or {sport: demo_take(sport, options.seed) for sport in ("dribble", "juggle")}
rows = []
for name, take in takes.items():
    person = take.resampled(FPS)[: LONGEST_SECONDS * FPS]
    samples = sensed(person, noise=options.noise, kind=options.kind, seed=options.seed)
    found = figures(followed(samples), person)
    if not rows:
        print(f"{'':12}", *(f"{figure:>13}" for figure in found))
    rows.append(list(found.values()))
    print(f"{name:12}", *(f"{value:13.2f}" for value in rows[-1]), flush=True)
for name, summary in (("median", np.nanmedian), ("largest", np.nanmax)):
    print(f"{name:12}", *(f"{value:13.2f}" for value in summary(rows, axis=0)))
with_sample, without = map(beside_a_frame, step_costs(samples))
print(f"A step takes {with_sample} with a sample, and {without} without.")
