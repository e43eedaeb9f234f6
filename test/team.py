"""A small world of three players, with props, for the tests of outputs and viewers.

`ann` throws the ball to `Bob`, who catches it and throws it into the goal. `cy` only holds a bat, for a while.
"""

from dataclasses import replace
from functools import cache
from math import pi

import numpy as np

from ball_character import Character, Intent, Prop, Request, Skill, World, run
from ball_motion.performance import Performance
from ball_motion.props import StageProp
from ball_physics import flight
from ball_physics.balls import FOOTBALL, Contact, Kind
from ball_synthesis.skills.locomotion.footwork import Footwork

PROPS = (
    StageProp("far_goal", "goal", 22 + 0j, pi),
    StageProp("hoop", "hoop", 3 + 4j, -pi / 2),
    StageProp("cone1", "cone", 2 - 1j),
)
BAT = Prop("bat", "r_hand", "cylinder", (0.08, 0.08, 0.7), (0.0, 0.0, -0.3), colour=(0.9, 0.1, 0.9))
GRIP = np.array([0.14, 0.0, 0.0])
THROWN, CAUGHT, SHOT, OVER_THE_LINE = 0.5, 1.3, 2.0, 3.2


class Throw(Skill):
    """Holds the ball in a hand from `start`, and at `end` sends it to where `aim(world)` says, for `arrival`."""

    moves = ("throw",)
    ball = FOOTBALL

    def __init__(self, hand, end, arrival, aim):
        super().__init__()
        self.hand, self.end, self.arrival, self.aim = hand, end, arrival, aim

    def enter(self, body, request, world):
        self.pose = body.pose
        centre = self.pose.point(self.hand, GRIP)[0]
        seconds = self.arrival - self.end
        velocity = (self.aim(world) - flight.fly(centre, np.zeros(3), seconds)) / seconds
        catch = Contact(Kind.CATCH, world.time, self.hand, centre, grip=GRIP)
        release = replace(catch, kind=Kind.RELEASE, time=self.end, velocity=velocity, limb_velocity=velocity)
        self.plan = {0: [catch, release]}

    def step(self, time, inputs, world):
        plan, self.plan = self.plan, {}
        return Intent(self.pose, contacts=plan, done=time > self.end + 0.1)


class Hold(Skill):
    moves = ("hold",)
    props = (BAT,)

    def enter(self, body, request, world):
        self.pose = body.pose
        self.until = world.time + 1.5

    def step(self, time, inputs, world):
        return Intent(self.pose, done=time > self.until)


def team_world() -> World:
    def player(name, skill, place, heading):
        return Character(name, [skill], travel=Footwork({}), place=place, heading=heading, waits=True)

    to_bob = Throw("r_hand", THROWN, CAUGHT, lambda world: world.bodies["Bob"].pose.point("l_hand", GRIP)[0])
    to_goal = Throw("l_hand", SHOT, OVER_THE_LINE, lambda world: PROPS[0].target)
    players = [player("ann", to_bob, 0j, 0), player("Bob", to_goal, 4 + 1j, pi), player("cy", Hold(), 1 + 2.5j, -1)]
    return World(players, [(FOOTBALL, None)], PROPS)


REQUESTS = (Request("throw"), Request("throw", who="Bob", time=CAUGHT), Request("hold", who="cy", time=0.5))


@cache
def team_performances() -> dict[str, Performance]:
    return run(team_world(), REQUESTS, seconds=4.0)
