"""How the clip skills hand their ball to another skill, and take one from it."""

from cmath import phase, rect
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ball_character import Character, Intent, Request, Skill, Status, World, run
from ball_motion.props import StageProp
from ball_motion.take import from_floor, on_floor
from ball_physics import BASKETBALL, FOOTBALL, flight
from ball_physics.balls import Kind
from ball_synthesis import load_library
from ball_synthesis.skills.basketball.skill import Basketball
from ball_synthesis.skills.football.skill import Football
from ball_synthesis.skills.game import TEE_HEIGHT, TEE_OFFSET, TEE_SECONDS
from ball_synthesis.skills.locomotion.footwork import Footwork
from lifelike import assert_lifelike
from soundness import assert_sound

library_of = cache(load_library)


class Witness(Skill):
    """It notes how it was handed the ball, and hands that straight back."""

    moves = ("shoot", "pass")
    takes_over = True

    def __init__(self, ball):
        super().__init__()
        self.ball = ball

    def enter(self, body, request, world):
        self.body, self.time, (self.state,) = body, world.time, world.balls

    def step(self, time, inputs, world):
        return Intent(self.body.pose.copy(), done=True, hands_over=True)


def player(kind, name="player", place=0j):
    skill = kind(library=library_of(kind.sport))
    return Character(name, [skill, Witness(skill.ball)], travel=Footwork({}, skill.skeleton), place=place)


def shoot_at(degrees, requests, seconds, **options):
    goal = StageProp("goal", "goal", rect(12, np.radians(degrees)), np.radians(degrees + 180))
    world = World([player(Football)], [(FOOTBALL, None)], [goal], **options)
    performance = run(world, requests, seconds)["player"]
    return world, performance, world.characters["player"].skills[1]


@pytest.mark.parametrize("degrees", [0, 70, -120, 180])
def test_a_football_is_teed_up_toward_the_goal_and_taken_back(degrees):
    requests = [Request("left_inside"), Request("shoot"), Request("right_knee")]
    world, performance, witness = shoot_at(degrees, requests, 10, seed=abs(degrees))
    body, last = witness.body, witness.state.contacts[-1]
    arrives = flight.time_down_to(last, TEE_HEIGHT)
    tee = from_floor(body.place + TEE_OFFSET * rect(1, body.heading))
    assert witness.state.holder == "player"
    assert arrives >= witness.time + TEE_SECONDS - 1 / 60 - 1e-9
    assert abs(on_floor(flight.fly(last.centre, last.velocity, arrives - last.time) - tee)) < 0.02
    assert abs(np.degrees(phase((world.props["goal"].place - body.place) / rect(1, body.heading)))) < 15
    assert max(body.pose.position(toe)[0, 2] for toe in ("l_toe", "r_toe")) < 0.035

    assert [outcome.status for outcome in world.outcomes] == [Status.PLAYED] * 3
    assert "floor" not in performance.balls[0].contacts
    assert_sound(performance, slide=1)
    assert_lifelike(performance)


@pytest.mark.parametrize("beat", [0, 0.5])
def test_the_teed_ball_comes_down_on_the_next_skills_cue(beat):
    def arrival(cue):
        *_, witness = shoot_at(150, [Request("instep"), Request("shoot", at=cue)], max(cue, 6), beat=beat)
        return flight.time_down_to(witness.state.contacts[-1], TEE_HEIGHT)

    soonest = arrival(0.1)
    for cue in soonest + np.array([0, 0.5, 2.5] if beat else [0, 0.21, 2.6]):
        assert arrival(cue) == pytest.approx(cue, abs=1 / 60)


def test_a_shot_at_no_known_goal_is_refused_with_the_ball_still_up():
    world, performance, _ = shoot_at(0, [Request("shoot", target="barn")], 4)
    assert "barn" in world.outcomes[0].reason
    assert "floor" not in performance.balls[0].contacts


@pytest.mark.parametrize("move", ["right_dribble", "left_dribble"])
def test_a_basketball_is_handed_over_and_taken_back_in_the_hand(move):
    world = World([player(Basketball)], [(BASKETBALL, None)])
    performance = run(world, [Request(move), Request("shoot"), Request("crossover")], 5)["player"]
    state = world.characters["player"].skills[1].state
    assert state.contacts[-1].kind == Kind.CATCH
    assert state.carrier == f"{move[0]}_hand"
    assert [outcome.status for outcome in world.outcomes] == [Status.PLAYED] * 3
    assert np.linalg.norm(np.diff(performance.balls[0].centres, axis=0), axis=1).max() < 0.15
    assert_lifelike(performance)


def test_a_dribble_along_a_path_is_for_another_skill():
    skill, request = Basketball(library=library_of("dribble")), Request("dribble")
    assert skill.suits(request, None)
    assert not skill.suits(replace(request, data=np.array([0, 3j])), None)


def test_a_keep_up_without_the_ball_says_who_has_it():
    world = World([player(Football, "ada"), player(Football, "bob", 4 + 0j)], [(FOOTBALL, None)])
    run(world, [Request("knee", time=0.5, who="bob")], 1)
    assert "ada has the football" in world.outcomes[0].reason
