"""Football over seeded placements: passes received, shots scored, dribbles run, and how lifelike the players are.

kicks.py [SEEDS]
"""

import os
import sys
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np

import pitch
from ball_character import Request, run
from ball_motion import rotations as rot
from ball_motion.take import on_floor
from ball_synthesis.blending import jolts
from lifelike import figures
from soundness import slide_of

RALLY_SECONDS = 180


def report(name: str, trials: list) -> None:
    """Each trial is whether it succeeded, and the players' performances."""
    worst = np.max([measured(each) for _, performances in trials for each in performances.values()], axis=0)
    jolt, push, slide, depth, speed = worst
    print(
        f"{name}: {sum(success for success, _ in trials)} of {len(trials)}; at worst, jolt {jolt:.0f} m/s^2, ground"
        f" acceleration {push:.1f} m/s^2, slide {slide:.1f} cm/s, ball in body {depth:.1f} cm, ball {speed:.1f} m/s",
        flush=True,
    )


def measured(performance) -> list[float]:
    found = figures(performance)
    take = performance.take
    speed = rot.norm(np.diff(performance.balls[0].centres, axis=0)).max() * take.fps
    return [jolts(take).max(), found["ground_acceleration_m_s2"], slide_of(take)[0], found["ball_in_body_cm"], speed]


def a_pass(seed: int, move: str, drag: bool) -> tuple:
    world = pitch.placed_pass(seed, drag=drag)
    performances = pitch.played(world, [Request(move)], 2)
    return pitch.is_received(world, performances), performances


def a_shot(seed: int, drag: bool, accuracy: float = 1.0) -> tuple:
    world = pitch.placed_shot(seed, drag=drag, accuracy=accuracy)
    performances = pitch.played(world, [Request("shoot")], 1, after=3)
    return world.score.scored["one"] == 1, performances


def a_dribble(seed: int) -> tuple:
    """It ends within 30 cm of the path's end, and the ball never touches a cone."""
    world, path = pitch.placed_dribble(seed)
    performances = pitch.played(world, [Request("dribble", data=path)], 1)
    player = performances["one"]
    gap = min(abs(on_floor(player.balls[0].centres) - cone.place).min() for cone in world.props.values())
    return gap > 0.21 and abs(on_floor(player.take.root[-1]) - path[-1]) < 0.3, performances


def rally() -> None:
    world = pitch.pair(plays_along=True)
    world.characters["one"].plays_along = True
    performances = run(world, [], RALLY_SECONDS)
    strayed = max(
        abs(on_floor(performances[name].take.root) - each.home).max() for name, each in world.characters.items()
    )
    print(f"rally: {len(world.outcomes)} passes received in {RALLY_SECONDS} s, at most {strayed:.1f} m from home")


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 100)
    report("passes received", [a_pass(seed, "pass", False) for seed in seeds])
    report("lobs received", [a_pass(seed, "lob", False) for seed in seeds])
    report("shots scored", [a_shot(seed, False) for seed in seeds])
    some = seeds[: max(len(seeds) // 4, 1)]
    report("lobs received with drag", [a_pass(seed, "lob", True) for seed in some])
    report("shots scored with drag", [a_shot(seed, True) for seed in some])
    report("shots scored at accuracy 0.5", [a_shot(seed, False, 0.5) for seed in some])
    report("dribbles run", [a_dribble(seed) for seed in some])
    rally()
