"""Mimed keep-ups in the scene `mirror`: how long generated ones last at an uneven pace.

mirror_keepups.py [SEEDS] [FIRST_SEED] [ASSIST]

All are played as live, with 2 cm of noise at 30 Hz. Seeds under 100 were used for tuning.
"""

import os
import sys
from collections import Counter
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np

from ball_motion.performance import FLOOR
from ball_synthesis import load_library, perform
from ball_synthesis.blending import jolts
from keepup_mimes import is_sound_ball, longest_run, touches_of, uneven_mime, warped
from lifelike import depth_in_body
from miming import mimed
from soundness import slide_of

ENOUGH_TOUCHES = 20
MOVES = ("right_instep", "left_instep") * 2 + ("right_knee", "left_knee", "head")


def synthesized(seed):
    """The scene juggle, with moves drawn by chance, and without its ball."""
    moves = np.random.default_rng(seed).choice(MOVES, 32).tolist()
    return warped(perform(load_library("juggle"), 20, moves=moves, seed=seed).take, seed, unevenness=0.1)


PEOPLE = {
    "feet, knees and head, beats +-15 %": uneven_mime,
    "the same, beats +-25 %": lambda seed: uneven_mime(seed, unevenness=0.25),
    "the scene juggle, its speed +-10 %": synthesized,
}


def measure(name, person, seeds, assist):
    runs, sound, depths, slides, sharpest = [], 0, [], [], []
    parts = Counter()
    for seed in seeds:
        performance = mimed(person(seed), "juggle", seed=seed, options={"assist": assist}).performance
        runs.append(longest_run(performance))
        sound += is_sound_ball(performance)
        depths.append(100 * depth_in_body(performance.take, performance.balls[0]))
        slides.append(slide_of(performance.take)[0])
        sharpest.append(jolts(performance.take).max())
        parts.update(joint.split("_")[-1] for _, joint in touches_of(performance) if joint != FLOOR)
    print(name)
    print(f"  {sum(run >= ENOUGH_TOUCHES for run in runs)} of {len(runs)} last {ENOUGH_TOUCHES} touches: {runs}")
    print(f"  {sound} have a sound ball; touches: {dict(parts)}")
    print(f"  ball in the body, median and worst: {np.median(depths):.1f}, {max(depths):.1f} cm")
    print(f"  jolt, median and worst: {np.median(sharpest):.0f}, {max(sharpest):.0f} m/s^2")
    print(f"  worst slide: {max(slides):.1f} cm/s", flush=True)


def main(count="10", first="100", assist="0.7"):
    seeds = range(int(first), int(first) + int(count))
    for name, person in PEOPLE.items():
        measure(name, person, seeds, float(assist))


if __name__ == "__main__":
    main(*sys.argv[1:])
