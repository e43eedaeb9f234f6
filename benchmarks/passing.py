"""Two jugglers: seeded placements, pushes and tracked hands, and what the pair costs beside one juggler.

passing.py [SEEDS]
"""

import os
import sys
import time
from cmath import rect
from dataclasses import replace
from itertools import combinations, takewhile
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np

from ball_character import Input, Push, Request, Status, World, load_scene, run
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.performance import FLOOR, Performance
from ball_physics.balls import Kind
from ball_sensors.juggler import juggling_hands
from lifelike import assert_lifelike

IN_FINGERS_FRAMES = 4
"""For so long after a throw and before a catch, a ball may touch the hand."""


def play_until(world: World, events: list, last: Request) -> dict[str, Performance]:
    def director(world: World) -> tuple | None:
        return None if any(outcome.request is last for outcome in world.outcomes) else ()

    return run(world, [*events, last], seconds=90, director=director)


def was_played(world: World, request: Request) -> bool:
    return any(outcome.request is request and outcome.status == Status.PLAYED for outcome in world.outcomes)


def is_lifelike(performances: dict[str, Performance], *, pushed: bool = False) -> bool:
    try:
        for performance in performances.values():
            assert_lifelike(performance, pushed=pushed)
    except AssertionError:
        return False
    return True


def gaps_in_flight(performances: dict[str, Performance]) -> tuple[float, float]:
    """The least metres between two flying balls' surfaces, and between one and any part of a body."""
    balls = next(iter(performances.values())).balls
    window = np.ones(2 * IN_FINGERS_FRAMES + 1)
    flying = [np.convolve(ball.contacts != "", window, "same") == 0 for ball in balls]
    between = min(
        rot.norm(a.centres - b.centres)[a_flies & b_flies].min(initial=1) - 2 * a.radius
        for (a, a_flies), (b, b_flies) in combinations(zip(balls, flying), 2)
    )
    from_body = 1.0
    for performance in performances.values():
        body = body_of(performance.take.skeleton)
        axes = body.axes(performance.take)
        for ball, flies in zip(balls, flying):
            gaps = body.gaps(axes[flies], ball.centres[flies])[0]
            from_body = min(from_body, gaps.min(initial=1) - ball.radius)
    return between, from_body


def placements(seeds: int) -> None:
    scene = load_scene("passing")
    rows = []
    for seed in range(seeds):
        random = np.random.default_rng(seed)
        places = 0j, rect(random.uniform(0.8, 10), random.uniform(0, 2 * np.pi))
        players = [replace(own, place=at, heading=random.uniform(-3, 3)) for own, at in zip(scene.players, places)]
        world = replace(scene, players=tuple(players)).world({"height": random.uniform(0.35, 1.2)})
        who = str(random.choice(list(world.characters)))
        stop = Request("stop", who=who)
        performances = play_until(world, [Request("4_count", who=who), Request("2_count", who=who)], stop)
        has_dropped = any(FLOOR in ball.contacts for ball in performances[who].balls)
        rows.append(
            (was_played(world, stop) and not has_dropped, is_lifelike(performances), *gaps_in_flight(performances))
        )
    clean, lifelike, between, from_body = np.array(rows).T
    print(f"{seeds} placements, two counts and a stop: {clean.sum():.0f} with no drop, {lifelike.sum():.0f} lifelike")
    print(f"  in flight: {100 * between.min():.1f} cm from another, and {100 * from_body.min():.1f} cm from a body")


def pushes(seeds: int) -> None:
    seconds = []
    lifelike = 0
    for seed in range(seeds):
        random = np.random.default_rng(seed)
        world = load_scene("passing").world()
        way = rect(random.uniform(40, 90), random.uniform(0, 2 * np.pi))
        who = str(random.choice(list(world.characters)))
        push = Push("chest", np.array([way.real, way.imag, 0]), time=random.uniform(2, 5), who=who)
        again = Request("4_count", time=push.time + 0.5)
        lifelike += is_lifelike(play_until(world, [push], again), pushed=True)
        seconds += [own.landed - push.time for own in world.outcomes if own.request is again and own.landed]
    print(f"{seeds} pushes of 40 to 90 N s: {len(seconds)} pass again, {lifelike} lifelike")
    print(f"  after {np.median(seconds):.0f} s in the median, and {max(seconds):.0f} s at most")


def person(seeds: int) -> None:
    passes = caught = 0
    gaps = []
    for seed in range(seeds):
        pace = np.random.default_rng(seed).uniform(0.85, 1.35)
        frames = takewhile(lambda frame: frame[0] < 30, juggling_hands(seed, noise=0.005, jitter=0.1, gaps=0.3))
        samples = [Input("tracked_hands", hands, time=second * pace) for second, hands in frames]
        world = load_scene("passing").world({"pattern": ("4_count", "2_count")[seed % 2]})
        gaps.append(gaps_in_flight(run(world, samples, seconds=30 * pace)))
        for ball in world.balls:
            touches = [contact for contact in (*ball.history, *ball.contacts) if contact.joint]
            for thrown, landing in zip(touches, touches[1:]):
                if thrown.kind == Kind.RELEASE and abs(thrown.velocity[0]) > 1 and landing.time < world.time:
                    passes += 1
                    caught += landing.kind == Kind.CATCH
    between, from_body = np.min(gaps, axis=0)
    print(f"{seeds} runs with noisy generated hands that are lost now and then: {caught} of {passes} passes caught")
    print(f"  in flight: {100 * between:.1f} cm from another, and {100 * from_body:.1f} cm from a body")


def cost() -> None:
    def cpu_seconds(name: str, pattern: str) -> float:
        world = load_scene(name).world({"pattern": pattern})
        began = time.process_time()
        for _ in range(1800):
            world.tick()
        return time.process_time() - began

    one, two = np.min([(cpu_seconds("hands", "3"), cpu_seconds("passing", "4_count")) for _ in range(5)], axis=0)
    print(f"the pair takes {two / one:.2f} times the CPU of one juggler, and runs {30 / two:.0f} times real time")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100
    placements(count)
    pushes(max(count // 4, 1))
    person(max(count // 10, 1))
    cost()
