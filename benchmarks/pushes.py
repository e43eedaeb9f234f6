"""`pushes.py PLOT.png`: the largest chest push that simulation alone stands up to, by direction, and the speeds.

`pushes.py FIRST LAST` tries the random pushes of those seeds.
"""

import os
import sys
import time
import timeit
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np
from floors import beside_a_frame
from matplotlib.figure import Figure

from ball_synthesis.skills.recovery.skill import Recovery
from ball_synthesis.skills.recovery.stagger import stagger
from standing import STANDING, capture_limit, random_push_faults, settled, stands_up_to


def main(plot: str) -> None:
    angles, largest = np.arange(8) * np.pi / 4, []
    for angle in angles:
        low, high = 0.3, 1.3
        for _ in range(6):
            middle = (low + high) / 2
            low, high = (middle, high) if stands_up_to(angle, middle) else (low, middle)
        largest.append(low)
    limits = np.array([capture_limit(settled(), angle) for angle in angles])
    print(
        "N s, from forward and to the left:",
        np.round(largest * limits),
        "as shares of the limit:",
        np.round(largest, 2),
    )
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.add_subplot(projection="polar", title="chest push in N s; 0° is forward")
    for name, values in (("survived", largest * limits), ("capture-point limit", limits)):
        axes.plot([*angles, 0], [*values, values[0]], "o-", label=name)
    axes.legend(loc="lower right")
    figure.savefig(plot)
    balancer, began = settled(), time.process_time()
    balancer.advance(balancer.body.time + 10)
    print(f"the simulation runs at {10 / (time.process_time() - began):.1f} x real time")
    seconds = min(timeit.repeat(lambda: stagger(STANDING[[0, 0]], 1 + 0.3j), number=1, repeat=20))
    print(f"planning the steps takes {beside_a_frame(seconds)}")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        print("faults:", random_push_faults(Recovery(), range(int(sys.argv[1]), int(sys.argv[2]))))
    else:
        main(sys.argv[1])
