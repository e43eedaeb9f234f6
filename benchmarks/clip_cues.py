"""How well keep-ups and dribbles keep their cues, over N seeds: `python benchmarks/clip_cues.py [N]`."""

import sys

import numpy as np

from ball_analysis.clearance import depths
from ball_character import Character, Request, World, run
from ball_synthesis.skills.basketball.skill import Basketball
from ball_synthesis.skills.clips.skill import ClipSkill
from ball_synthesis.skills.football.skill import Football
from ball_synthesis.skills.locomotion.footwork import Footwork

LONGEST_LEAD_IN = 7.0
"""Seconds in which two moves, and a third as soon as it can, have been played."""
RUN_ON = 1.6
"""Seconds after its contact by which a move has ended."""
LATER_SECONDS = 2.0
"""A cue is up to this long after the soonest second. Every fourth is on that very second."""


def play(skill: ClipSkill, moves: list[str], cue: float, seconds: float, seed: int) -> tuple[float, float]:
    """The second at which the last move lands, and the metres by which the ball is ever inside the body."""
    player = Character("player", [skill], travel=Footwork({}, skill.skeleton))
    world = World([player], [(skill.library.ball, None)], seed=seed)
    requests = [*map(Request, moves[:-1]), Request(moves[-1], at=cue)]
    performance = run(world, requests, seconds)["player"]
    (ball,) = performance.balls
    landed = world.outcomes[len(moves) - 1].landed
    assert landed is not None
    return landed, float(depths(ball.radius, performance.take, ball.centres).max())


def main(count: int) -> None:
    for skill in (Football(), Basketball()):
        errors, insides = [], []
        for seed in range(count):
            random = np.random.default_rng(seed)
            moves = random.choice([*skill.library.moves, *skill.library.spare_moves], 3).tolist()
            soonest, _ = play(skill, moves, 0.0, LONGEST_LEAD_IN + RUN_ON, seed)
            cue = soonest + (random.uniform(0, LATER_SECONDS) if seed % 4 else 0.0)
            landed, inside = play(skill, moves, cue, cue + RUN_ON, seed)
            errors.append(60 * abs(landed - cue))
            insides.append(100 * inside)
        print(
            f"{skill.sport}: {np.sum(np.array(errors) <= 1)} of {count} cues within a frame, the worst "
            f"{max(errors):.2f} off; the ball at most {max(insides):.1f} cm inside the body"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
