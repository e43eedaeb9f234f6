"""How near to their seconds cues land, and how large a loop's seam is beside its other steps."""

import re
from time import process_time

import numpy as np
from floors import beside_a_frame, beside_real_time

from ball_character import Show, direct_show, load_scene, run
from ball_character.cues import contact_time
from ball_character.show import Step
from ball_motion import BallError
from ball_synthesis.looping.rounds import perform_loop

SEEDS = range(8)
CUED = [
    ("juggle", "instep", "head"),
    ("dribble", "dribble", "crossover"),
    ("play", "instep", "shoot"),
    ("play", "walk", "jump"),
    ("spar", "punch", "kick"),
]
"""A scene, the move that comes first, and the move with the cue."""
CUE_SECONDS = (1.0, 12.0)
LOOP_SECONDS = 10.0


def miss_of(scene, first, move, cue, seed):
    """The seconds by which the contact misses its cue."""
    world = load_scene(scene).world({"seed": seed})
    director = direct_show(Show("cues", (Step((first,), "line 1"), Step((move,), "line 2", at=cue))), world)
    run(world, seconds=cue + 4, director=director)
    return abs(contact_time(director.turns[-1], world) - cue)


def cues():
    """A cue that is refused is replaced by the second that the message advises."""
    for scene, first, move in CUED:
        misses = []
        advised = 0
        for seed in SEEDS:
            cue = round(np.random.default_rng(seed).uniform(*CUE_SECONDS), 2)
            try:
                misses.append(miss_of(scene, first, move, cue, seed))
            except BallError as error:
                advised += 1
                misses.append(miss_of(scene, first, move, float(re.findall(r"at: ([\d.]+)", str(error))[0]), seed))
        worst = beside_a_frame(max(misses))
        print(f"{move} after {first}: worst miss {worst}; {advised} of {len(SEEDS)} were advised")


def loops():
    for scene in ("juggle", "dribble", "hands"):
        ratios = []
        lengths = []
        began = process_time()
        for seed in SEEDS:
            loop = perform_loop(load_scene(scene).world({"seed": seed, "pattern": "3"}), None, LOOP_SECONDS, 60)
            points = np.concatenate([loop.take.positions(), *(ball.centres[:, None] for ball in loop.balls)], axis=1)
            steps = np.linalg.norm(points - np.roll(points, 1, axis=0), axis=2)
            ratios.append((steps[0] / np.maximum(steps[1:].max(axis=0), 1e-6)).max())
            lengths.append(len(points) / 60)
        print(
            f"{scene}: a seam is at most {max(ratios):.2f} of the same joint's or ball's largest other step; "
            f"{lengths.count(LOOP_SECONDS)} of {len(SEEDS)} last {LOOP_SECONDS:g} s; "
            f"{beside_real_time(process_time() - began, sum(lengths))}"
        )


if __name__ == "__main__":
    cues()
    loops()
