"""How far the drawn athlete is from the capsules at every contact with a ball, and its soles from the floor.

athlete.py [SEEDS]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np

from ball_motion.athlete.baking import bake, baked
from ball_motion.athlete.builds import BUILDS
from ball_motion.athlete.makehuman import data_folder
from ball_motion.athlete.skinning import athlete
from drawn_gaps import EVERY_JUGGLING_MOVE, contact_errors, passing_errors, sole_heights, synthesized

EXAMPLES = Path(__file__).parents[1] / "examples"
PLAYS = {
    "juggle": ("juggle", "--seconds", 35, "--moves", EVERY_JUGGLING_MOVE),
    "dribble": ("dribble", "--seconds", 10, "--moves", "crossover,between_legs,behind_back"),
    "hands": ("hands", "--seconds", 3),
    "passes": ("play", "--show", EXAMPLES / "rally.yaml"),
    "volley": ("play", "--show", EXAMPLES / "keepups_and_shot.yaml"),
    "court": ("play", "--show", EXAMPLES / "cones_and_layup.yaml"),
}
PLANTED = 0.005
"""Metres. A foot whose capsules are lower than this is on the floor."""


def report(name: str, build: str, performances: list) -> None:
    contacts, passing, soles = [], [], []
    for performance in performances:
        skin = athlete(performance.take.skeleton, build)
        contacts += contact_errors(performance, skin).values()
        passing.append(passing_errors(performance, skin))
        drawn, capsules = sole_heights(performance.take, skin)
        soles.append(drawn[capsules < PLANTED])
    contacts, passing, soles = (1000 * np.concatenate(metres) for metres in (contacts, passing, soles))
    print(
        f"{name}, {build}: {len(contacts)} frames of contact, {contacts.min():+.1f} to {contacts.max():+.1f} mm;"
        f" soles {soles.min():+.1f} to {soles.max():+.1f} mm; a free ball {passing.max(initial=0):.1f} mm in,"
        f" and over 10 mm in {(passing > 10).sum()} of {len(passing)} near frames",
        flush=True,
    )


def main(seeds: int) -> None:
    for build in BUILDS:
        began = time.process_time()
        bake(data_folder(), build)
        baking = time.process_time() - began
        baked(data_folder(), build)  # This fills the cache on disk.
        baked.cache_clear()
        began = time.process_time()
        baked(data_folder(), build)
        print(f"baking the {build}: {baking:.2f} s of CPU; from the cache: {time.process_time() - began:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        for name, words in PLAYS.items():
            seedings = [()] if name == "hands" else [("--seed", seed) for seed in range(seeds)]  # It has no chance.
            played = [synthesized(Path(folder), *words, *seeding) for seeding in seedings]
            players = [whole.seen_by(who or whole.player) for whole in played for who in whole.takes]
            for build in BUILDS:
                report(name, build, players)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
