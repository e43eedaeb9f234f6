"""Seeded shots at a goal and a hoop, and the cost of a tick by the number of players."""

import time

import numpy as np
from floors import beside_a_frame

from ball_character import Character, Request, World
from ball_motion import props
from ball_motion import rotations as rot
from ball_physics import BASKETBALL, FOOTBALL, air
from ball_physics.plan import ROLL_SECONDS, free_contact
from ball_physics.rebounds import Rebounds
from ball_physics.scoring import first_score
from ball_synthesis.skills.locomotion.footwork import Footwork
from ball_synthesis.skills.locomotion.skill import Locomotion

GOAL = props.StageProp("goal", "goal", 18 + 0j, np.pi)
HOOP = props.StageProp("hoop", "hoop", 0j)
SEEDS = 100
NO_SPIN = np.zeros(3)


def at_goal(chance):
    start = GOAL.point(chance.uniform(6, 18), chance.uniform(-6, 6), FOOTBALL.radius)
    end = GOAL.point(0, chance.uniform(-3.3, 3.3), chance.uniform(0.15, 2.2))
    return start, end, rot.norm(end - start) / chance.uniform(12, 30)


def at_hoop(chance):
    return HOOP.point(chance.uniform(1, 6), chance.uniform(-3, 3), 2.2), HOOP.target, chance.uniform(1.2, 1.4)


def shots(ball, prop, aim, *, drag: bool) -> None:
    rebounds = Rebounds([prop], drag=drag)
    scored = kept = 0
    costs = []
    for seed in range(SEEDS):
        start, end, seconds = aim(np.random.default_rng(seed))
        velocity = air.launch_velocity(ball, start, end, seconds, NO_SPIN, drag=drag)
        began = time.process_time()
        plan = rebounds.to_rest(ball, [free_contact(ball, 0.0, "", start, rot.IDENTITY, velocity, NO_SPIN)])
        scored += first_score(ball, plan, 0.0, [prop]) is not None
        costs.append(time.process_time() - began)
        ahead, left, _ = prop.own(plan[-1].centre + plan[-1].velocity * ROLL_SECONDS)
        kept += -props.GOAL_DEPTH < ahead < 0 and abs(left) < props.GOAL_WIDTH / 2
    in_net = f", {kept} rest in it" if prop is GOAL else ""
    planning = beside_a_frame(np.median(costs))
    print(f"{prop.kind}, drag {drag}: {scored} of {SEEDS} score{in_net}; a plan takes {planning}")


def tick_cost(players: int) -> float:
    """Seconds of CPU a tick, at the best of three, with each player walking a lane of its own."""
    characters = [
        Character(f"p{index}", [Locomotion()], travel=Footwork(), place=3j * index) for index in range(players)
    ]
    world = World(characters, [(FOOTBALL, -5 + 0j)], [GOAL])
    costs = []
    for _ in range(3):
        world.reset()
        world.send(Request("path", data=np.array([each.home + 12]), who=each.name) for each in characters)
        began = time.process_time()
        for tick in range(480):
            world.step(tick / 60)
        costs.append((time.process_time() - began) / 480)
    return min(costs)


def main() -> None:
    for drag in (False, True):
        shots(FOOTBALL, GOAL, at_goal, drag=drag)
        shots(BASKETBALL, HOOP, at_hoop, drag=drag)
    costs = {players: tick_cost(players) for players in (1, 2, 4, 8, 22)}
    for players, cost in costs.items():
        print(f"{players} walking: a tick takes {beside_a_frame(cost)}, {cost / costs[1]:.2f} times one")


if __name__ == "__main__":
    main()
