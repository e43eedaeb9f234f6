"""`court.py [SEEDS]`: passes caught and baskets made from seeded placements, and the worst of the motion in them.

Players and hoops face any way. Every second placement has drag.
"""

import os
import sys
from cmath import rect
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.append(str(Path(__file__).parents[1] / "test"))

import numpy as np

import lifelike
from ball_character import Character, Request, World, run
from ball_character.events import Status
from ball_motion.performance import Performance
from ball_motion.props import HOOP, StageProp
from ball_physics.balls import BASKETBALL, Kind
from ball_synthesis.blending import jolts
from ball_synthesis.skills.court.skill import Court
from ball_synthesis.skills.locomotion.footwork import Footwork
from soundness import slide_of

METRES = {"pass": (3, 12), "bounce_pass": (3, 12), "shoot": (1, 6), "layup": (1, 10)}
LONGEST_SECONDS = 20
AFTERMATH_SECONDS = 2.2


def placed(move: str, seed: int, accuracy: float) -> World:
    random = np.random.default_rng(seed)
    bearing, own_facing, other_facing = random.uniform(-np.pi, np.pi, 3)
    place = rect(random.uniform(*METRES[move]), bearing)
    players = [Character("one", [Court({"accuracy": accuracy})], travel=Footwork(), place=place, heading=own_facing)]
    props = []
    if move.endswith("pass"):
        players.append(Character("two", [Court()], travel=Footwork(), heading=other_facing))
    else:
        props.append(StageProp("hoop", HOOP, 0j, other_facing))
    return World(players, [(BASKETBALL, None)], props, seed=seed, drag=bool(seed % 2))


def until_landed(world: World) -> list[Request] | None:
    return None if world.outcomes and world.time > world.outcomes[0].time + AFTERMATH_SECONDS else []


def motion_figures(performance: Performance) -> dict[str, float]:
    found = lifelike.figures(performance)
    return {
        "jolt m/s^2": jolts(performance.take).max(),
        "ground acceleration m/s^2": found["ground_acceleration_m_s2"],
        "slide cm/s": slide_of(performance.take)[0],
        "wrist deg": found["wrist_bend_deg"],
        "ball in body cm": found["ball_in_body_cm"],
    }


def measure(move: str, seeds: int, accuracy: float = 1.0) -> None:
    successes = dribbled_first = 0
    rows = []
    for seed in range(seeds):
        world = placed(move, seed, accuracy)
        performances = run(world, [Request(move)], LONGEST_SECONDS, director=until_landed)
        ball = world.balls[0]
        contacts = [*(ball.history or ()), *ball.contacts]
        releases = [contact for contact in contacts if contact.kind == Kind.RELEASE and contact.who == "one"]
        is_caught = any(each.request.name == "catch" and each.status == Status.PLAYED for each in world.outcomes)
        successes += is_caught or world.score.scorer == "one"
        dribbled_first += len(releases) > 1
        speed, palm_speed = np.linalg.norm([releases[-1].velocity, releases[-1].limb_velocity], axis=1)
        cosine = releases[-1].velocity @ releases[-1].limb_velocity / (speed * palm_speed)
        hand = {"ball over palm speed": speed / palm_speed, "ball off palm deg": np.degrees(np.arccos(min(cosine, 1)))}
        rows += [motion_figures(performance) | hand for performance in performances.values()]
    near, far = METRES[move]
    print(f"{move}, {near} to {far} m, accuracy {accuracy:g}: {successes} of {seeds}; {dribbled_first} dribbled first")
    print("  worst:", ", ".join(f"{name} {max(row[name] for row in rows):.3g}" for name in rows[0]), flush=True)


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    for name in METRES:
        measure(name, count)
    measure("shoot", count, accuracy=0.7)
