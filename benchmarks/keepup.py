"""How well the robots keep a ball up: `keepup.py [PART...] [--seeds N]`. All parts take about half an hour of one core.

Every run has 2 mm of noise, 20 ms of delay, and the restitution and each mass up to 10 % off. The seeds begin at 2000.
An arm's braking was tuned on that one, and nothing on the others.
All figures are the simulator's, not the controller's.
"""

import argparse
import copy
import os
import time
from collections.abc import Callable

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

from ball_robots.keepup.balls import choose_ball
from ball_robots.keepup.control.controller import USUAL_HEIGHT
from ball_robots.keepup.loop import Loop
from ball_robots.keepup.player import Player, load_player
from ball_robots.keepup.recording import Recording, record
from ball_robots.keepup.simulation.conditions import Conditions

FIRST_SEED = 2000
ARMS = ("panda", "ur5")
PUSH = 10.0
"""N s."""
PUSH_DIRECTIONS = 8
AFTERMATH = 3.0
"""Seconds for which a run goes on after a drop or a push, in which the robot might yet fall."""


def new_loop(player: Player, seed: int, ball: str = "") -> Loop:
    return Loop(player, choose_ball(ball, player), Conditions(seed=FIRST_SEED + seed))


def play_until(loop: Loop, touches: int) -> None:
    """Play the first serve until it has so many touches, or is dropped."""
    score = loop.simulator.score
    while score.touches < touches and not score.drops and not score.falls:
        loop.step()
    if score.drops:
        loop.run_until(loop.simulator.time + AFTERMATH)


def mean_rise(recording: Recording) -> float:
    """Return the metres from the ball's centre at a touch to the top of the flight that follows it."""
    touches = np.flatnonzero(np.diff(recording.touches) > 0) + 1
    heights = recording.ball.centres[:, 2]
    return float(np.mean([heights[start:end].max() - heights[start] for start, end in zip(touches, touches[1:])]))


def arms(seeds: int) -> None:
    for name in ARMS:
        player = load_player(name)
        peaks = dict.fromkeys(("speed", "effort", "range"), 0.0)
        kept_up = 0
        for seed in range(seeds):
            recording = record(new_loop(player, seed), 121.5)  # The first touch comes at 1.3 s.
            kept_up += recording.score.drops == 0
            peaks = {limit: max(share, recording.peaks[limit].share) for limit, share in peaks.items()}
        shares = ", ".join(f"{limit} {share:.0%}" for limit, share in peaks.items())
        print(f"{name}: two minutes in {kept_up} of {seeds} seeds; peak {shares}")


def endurance(_: int) -> None:
    for name in ARMS:
        loop = new_loop(load_player(name), seed=0)
        play_until(loop, 1000)
        print(f"{name}: {loop.simulator.score.rallies[0]} touches of the 1000 asked for")


def heights(seeds: int) -> None:
    for name in (*ARMS, "g1"):
        player = load_player(name)
        errors = []
        drops = 0
        for seed in range(min(seeds, 3)):
            loop = new_loop(player, seed)
            for height in (0.3, 0.45, 0.6, 0.2, 0.15):
                loop.controller.ask("serve", height / USUAL_HEIGHT)
                loop.run_until(loop.simulator.time + 5)
                errors.append(mean_rise(record(loop, 4)) / height - 1)
            drops += loop.simulator.score.drops
        print(f"{name}: from 0.15 to 0.6 m, the rise is off by {min(errors):+.0%} to {max(errors):+.0%}; {drops} drops")


def football(seeds: int) -> None:
    player = load_player("g1")
    for ball in ("size3", "size5"):
        scores = []
        for seed in range(seeds):
            loop = new_loop(player, seed, ball)
            play_until(loop, 100)
            scores.append(loop.simulator.score)
        touches = sorted(score.rallies[0] for score in scores)
        falls = sum(score.falls for score in scores)
        print(f"g1, {ball}: 100 touches in {touches.count(100)} of {seeds} seeds (fewest {touches[0]}); {falls} falls")


def pushes(seeds: int) -> None:
    """Each seed has its own foot, part of the body, instant of the swing, and turn of the eight directions."""
    player = load_player("g1")
    falls = 0
    for seed in range(seeds):
        random = np.random.default_rng(FIRST_SEED + seed)
        playing = new_loop(player, seed)
        playing.controller.ask(random.choice(["left", "right"]))
        playing.run_until(random.uniform(3, 4))
        part = random.choice(["pelvis", "torso_link"])
        for angle in (np.arange(PUSH_DIRECTIONS) + random.random()) * 2 * np.pi / PUSH_DIRECTIONS:
            loop = copy.deepcopy(playing, {id(player): player})
            loop.simulator.push(part, PUSH * np.array([np.cos(angle), np.sin(angle), 0]))
            loop.run_until(loop.simulator.time + AFTERMATH)
            falls += loop.simulator.score.falls
    print(f"g1: {falls} falls in {seeds * PUSH_DIRECTIONS} pushes of {PUSH:g} N s on one foot")


def cost(_: int) -> None:
    for name in (*ARMS, "g1"):
        loop = new_loop(load_player(name), seed=0)
        began = time.process_time()
        record(loop, 20)
        print(f"{name}: {(time.process_time() - began) / 20:.2f} s of one core for each simulated second")


PARTS: dict[str, Callable[[int], None]] = {
    part.__name__: part for part in (cost, arms, endurance, heights, football, pushes)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=[[], *PARTS], metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    for part in options.parts or PARTS:
        PARTS[part](options.seeds)
