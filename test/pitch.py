"""Worlds with footballers, for the tests and the benchmark of the skill `kicking`."""

from cmath import rect
from math import pi, radians

import numpy as np

from ball_character import Character, Status, World, run
from ball_motion.props import CONE, GOAL, StageProp
from ball_physics.balls import FOOTBALL, Kind
from ball_synthesis.skills.football.skill import Football
from ball_synthesis.skills.kicking.skill import Kicking
from ball_synthesis.skills.locomotion.footwork import Footwork
from ball_synthesis.skills.recovery.skill import Recovery

WIDEST_BEARING = radians(75)
"""Of a shot, from straight in front of the goal."""


def footballer(name, place=0j, heading=0.0, *, plays_along=False, juggles=False, **options):
    skills = [Kicking(options), Football()] if juggles else [Kicking(options)]
    character = Character(name, skills, travel=Footwork(), response=Recovery(), place=place, heading=heading)
    character.plays_along = plays_along
    return character


def goal_at(metres):
    return StageProp("goal", GOAL, complex(metres), pi)


def pair(*, props=(), beat=0.0, **second):
    """`one` has the ball at its feet, and `two` faces it from 7 m."""
    return World([footballer("one"), footballer("two", 7 + 0j, pi, **second)], [(FOOTBALL, 1 + 0j)], props, beat=beat)


def _any_angle(random):
    return random.uniform(-pi, pi)


def placed_pass(seed, *, drag=False):
    """The receiver is 3 to 12 m from the ball, which lies up to 3 m from the passer. Any bearings and facings."""
    random = np.random.default_rng([seed, 0])
    ball = rect(random.uniform(0.6, 3), _any_angle(random))
    place = 0j
    while abs(place) < 1:
        place = ball + rect(random.uniform(3, 12), _any_angle(random))
    players = [footballer("one", 0j, _any_angle(random)), footballer("two", place, _any_angle(random))]
    return World(players, [(FOOTBALL, ball)], seed=seed, drag=drag)


def placed_shot(seed, *, drag=False, **options):
    """The ball is 6 to 18 m from the middle of the goal, and up to 3 m from the player."""
    random = np.random.default_rng([seed, 1])
    goal = StageProp("goal", GOAL, 0j, _any_angle(random))
    ball = rect(random.uniform(6, 18), goal.heading + random.uniform(-WIDEST_BEARING, WIDEST_BEARING))
    player = footballer("one", ball + rect(random.uniform(0.6, 3), _any_angle(random)), _any_angle(random), **options)
    return World([player], [(FOOTBALL, ball)], [goal], seed=seed, drag=drag)


def placed_dribble(seed):
    """A world, and a path of four legs with a cone on two of them."""
    random = np.random.default_rng([seed, 2])
    ball = rect(random.uniform(0.6, 2), _any_angle(random))
    bearings = _any_angle(random) + np.cumsum(random.uniform(-1.3, 1.3, 4))
    path = ball + np.append(0, np.cumsum(random.uniform(2, 4, 4) * np.exp(1j * bearings)))
    cones = [StageProp(f"cone{leg}", CONE, (path[leg] + path[leg + 1]) / 2) for leg in (1, 2)]
    return World([footballer("one", 0j, _any_angle(random))], [(FOOTBALL, ball)], cones, seed=seed), path


def played(world, events, outcomes, *, after=1.0):
    """Run until some seconds after so many requests have ended. Gives each player's performance."""

    def until_over(world):
        is_over = len(world.outcomes) >= outcomes and world.time > world.outcomes[outcomes - 1].time + after
        return None if is_over else []

    return run(world, events, 60, director=until_over)


def moves_played(world):
    return [(each.request.who or "one", each.request.name) for each in world.outcomes if each.status == Status.PLAYED]


def contacts_of(world):
    return [*world.balls[0].history, *world.balls[0].contacts]


def strikes_of(world):
    return [contact for contact in contacts_of(world) if contact.kind == Kind.STRIKE and contact.who]


def is_received(world, performances):
    """The receiver's first touch has taken the ball's pace, and it is at its feet when the run ends."""
    strikes = strikes_of(world)
    if [strike.who for strike in strikes] != ["one", "two"] or np.linalg.norm(strikes[1].velocity) > 1:
        return False
    receiver = performances["two"]
    return np.linalg.norm((receiver.balls[0].centres[-1] - receiver.take.root[-1])[:2]) < 1.5
