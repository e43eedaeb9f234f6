"""Captured dribbles played to the mirror as if live, at 30 Hz with 2 cm of noise, and motions that are no dribble.

mirror_dribble.py DATA [SEEDS] [ASSIST]

DATA holds CMU's takes in cmu/, and SkillMimic's in skillmimic/.
"""

import os
import sys
from collections import Counter
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np

from ball_motion import Performance, Take, read_take
from ball_motion.body import part_of
from ball_motion.skeleton import INDEX, both
from dribble_scores import UNANSWERED_PUSHES, answers, bounces_of, is_sound, pushes_of, was_started
from miming import mimed

OTHER_MOTIONS = {
    "walks": ("06_01", "09_12", "16_11", "16_15", "16_17", "16_21", "16_25", "16_31", "16_47"),
    "runs": ("16_08", "16_35", "16_36", "16_38", "16_41", "16_48", "16_55", "127_04"),
    "boxing": ("14_02", "17_10", "02_05"),
}
LAST_FALL_SECONDS = 0.4
"""The scene goes on for this long after a take, so that its last push can bounce."""
DEEP_METRES = 0.04
"""The drawn body is about 3 cm thicker than the cores that a lifelike ball may enter by 1 cm."""
SOLID = (INDEX["pelvis"], INDEX["spine"], INDEX["chest"], *both("hip"), *both("knee"))


def frames_in_body(performance: Performance) -> int:
    ball = performance.balls[0]
    body = part_of(performance.take.skeleton, SOLID)
    gaps, _ = body.gaps(body.axes(performance.take), ball.centres)
    return int(np.sum(ball.radius - gaps.min(axis=1) > DEEP_METRES))


def score(take: Take, seed: int, options: dict) -> Counter:
    pushes = pushes_of(take)
    mime = mimed(take, "dribble", options=options, seed=seed, extra_seconds=LAST_FALL_SECONDS)
    bounces = bounces_of(mime)
    found = answers(pushes, bounces)
    contacts = mime.performance.balls[0].contacts
    since_first = contacts[np.argmax(contacts == "") :]  # Since the ball first left the floor.
    return Counter(
        runs=1,
        sound=int(is_sound(mime.performance)),
        pushes=len(found),
        answered=sum(map(bool, found)),
        same_hand=sum(bounce[1] == push[1] for push, bounce in zip(pushes[UNANSWERED_PUSHES:], found) if bounce),
        bounces=len(bounces),
        frames=len(since_first),
        flying=int(np.sum(since_first == "")),
        in_body=frames_in_body(mime.performance),
    )


def main(data: Path, seeds: int, options: dict) -> None:
    sets = {"CMU": data.glob("cmu/06_*.bvh"), "SkillMimic": data.glob("skillmimic/*.bvh")}
    for name, paths in sets.items():
        takes = [read_take(path) for path in sorted(paths) if path.stem not in OTHER_MOTIONS["walks"]]
        total: Counter = Counter()
        for take in takes:
            if len(pushes_of(take)) > UNANSWERED_PUSHES:
                own = sum((score(take, seed, options) for seed in range(seeds)), Counter())
                print(f"  {Path(take.name).stem}: {own['answered']} of {own['pushes']}", flush=True)
                total += own
        print(
            f"{name}: the ball bounces on {total['answered']} of {total['pushes']} pushes "
            f"({total['answered'] / total['pushes']:.0%}), {total['same_hand']} of them from the hand that pushed, "
            f"and {total['bounces'] - total['answered']} other times. It is sound in {total['sound']} of "
            f"{total['runs']} runs. In play, it flies {total['flying'] / total['frames']:.0%} of the time, "
            f"and is in the body {total['in_body'] / total['frames']:.1%}.",
            flush=True,
        )
    for name, stems in OTHER_MOTIONS.items():
        takes = [read_take(data / "cmu" / f"{stem}.bvh") for stem in stems]
        runs = [(take, seed) for take in takes for seed in range(seeds)]
        started = [Path(take.name).stem for take, seed in runs if was_started(mimed(take, "dribble", seed=seed))]
        print(f"{name}: {len(started)} of {len(runs)} start a ball", *started, flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    seed_count = int(sys.argv[2]) if len(sys.argv) > 2 else 3
    main(Path(sys.argv[1]), seed_count, {"assist": float(sys.argv[3])} if len(sys.argv) > 3 else {})
