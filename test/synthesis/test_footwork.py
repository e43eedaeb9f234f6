"""Standing, and getting to where a skill can start."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ball_character import Cancel, Character, Entry, Intent, Request, Skill, Status, World, run
from ball_character.balls import free_contact
from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.skeleton import Skeleton
from ball_motion.take import on_floor
from ball_physics.balls import FOOTBALL
from ball_synthesis.blending import jolts
from ball_synthesis.skills.locomotion.footwork import Footwork
from lifelike import assert_lifelike
from soundness import assert_sound, slide_of

BALL_FROM_ENTRY = 0.55 - 0.12j
STANDARD = Skeleton.standard()
footwork = cache(lambda scale=1.0: Footwork(skeleton=replace(STANDARD, offsets=STANDARD.offsets * scale)))


class Arrive(Skill):
    """It holds the pose in which it was entered."""

    moves = ("arrive",)

    def __init__(self, ball, heading):
        super().__init__()
        self.wanted = Entry(ball - BALL_FROM_ENTRY * np.exp(1j * heading), heading)

    def entry(self, body, request, world):
        return self.wanted

    def enter(self, body, request, world):
        self.body = body

    def step(self, time, inputs, world):
        return Intent(self.body.pose, done=True)


def world_with(skill, ball, scale=1.0):
    return World([Character("player", [skill], travel=footwork(scale), waits=True)], [(FOOTBALL, ball)])


def until_it_ends(world):
    return None if world.outcomes else ()


def test_it_breathes_where_it_is_put_with_its_feet_still():
    world = World([Character("player", [], travel=footwork(), place=3 - 2j, heading=2.0)])
    take = run(world, seconds=7)["player"].take
    assert abs(on_floor(take.root) - (3 - 2j)).max() < 0.05  # It shifts its weight from leg to leg.
    assert rot.heading(take.rotations[:, 0]) == pytest.approx(2.0, abs=0.02)
    assert np.ptp(take.position("head"), axis=0).max() > 0.01
    assert slide_of(take)[0] < 0.1
    assert jolts(take).max() < 5


@pytest.mark.parametrize(
    ("ball", "heading", "scale"),
    [(4 + 1j, 0.3, 1), (-3, 3.1, 1), (2.5, 3, 1), (0.32, 0, 1), (-0.3, 3.1, 1), (0.35j, 1.5, 1), (3j, 1, 0.8)],
    ids=["far", "behind", "its far side", "at the toes", "at the heels", "beside", "a child"],
)
def test_it_gets_to_a_ball_soundly_without_touching_it(ball, heading, scale):
    skill = Arrive(ball, heading)
    world = world_with(skill, ball, scale)
    performance = run(world, [Request("arrive", time=0.1)], 10, director=until_it_ends)["player"]
    assert world.outcomes[0].status == Status.PLAYED
    assert abs(skill.body.place - skill.wanted.place) < 0.04
    assert abs(np.angle(np.exp(1j * (skill.body.heading - heading)))) < np.radians(7)
    left, right = on_floor(skill.body.pose.positions()[0, feet.TOES]) * np.exp(-1j * heading)
    assert abs(left - right - 0.25j * scale) < 0.06
    assert np.ptp(performance.balls[0].centres, axis=0).max() == 0
    assert assert_lifelike(performance)["pelvis_bob_cm"] <= 8
    assert_sound(replace(performance, balls=()))


def test_it_lets_a_rolling_ball_cross_its_way():
    world = world_with(Arrive(3, 0), 3)
    world.reset()
    rolling = world._add_ball(FOOTBALL)
    start = free_contact(FOOTBALL, 0, "", np.array([1, 2, FOOTBALL.radius]), rot.IDENTITY, -2 * rot.LEFT, np.zeros(3))
    rolling.contacts = [start]
    world.send([Request("arrive", time=0.1)])
    gaps = []
    while not world.outcomes and world.time < 12:
        world.tick()
        state = world.state_for(world.characters["player"], world.time)
        gaps.append(abs(on_floor(state.balls[1].centre) - state.bodies["player"].place))
    assert world.outcomes[0].status == Status.PLAYED
    assert min(gaps) > 0.4


def test_it_stops_soon_when_its_request_is_cancelled():
    world = world_with(Arrive(12, 0), 12)
    performance = run(world, [Request("arrive", time=0.1), Cancel(time=3)], 7)["player"]
    metres = performance.take.root[:, 0]
    assert 0 < metres[-1] - metres[180] < 1.2
    assert_sound(replace(performance, balls=()))
