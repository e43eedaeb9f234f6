"""A world with props and several players: its score, and how they get about."""

from functools import cache

import numpy as np
import pytest

from ball_character import Character, Entry, Intent, Request, Skill, Status, World, run
from ball_motion.props import StageProp
from ball_motion.take import on_floor
from ball_physics import FOOTBALL, Contact, Kind, air
from ball_physics.prop_gaps import gaps_to
from ball_synthesis.skills.locomotion.detours import round_props
from ball_synthesis.skills.locomotion.footwork import Footwork
from ball_synthesis.skills.locomotion.route import Route
from ball_synthesis.skills.locomotion.skill import Locomotion
from ball_synthesis.skills.locomotion.standing_room import with_room
from lifelike import assert_lifelike

GOAL = StageProp("goal", "goal", 5 + 0j, np.pi)
locomotion = cache(lambda name: Locomotion({"area": 30.0}))
footwork = cache(lambda name: Footwork())


class Puppet(Skill):
    """`go` to the place that is its data, or `serve` the ball from the first of two points to the second."""

    moves = ("go", "serve")

    def entry(self, body, request, world):
        return Entry(request.data) if request.name == "go" else Entry()

    def enter(self, body, request, world):
        self.pose = body.pose
        self.request = request

    def step(self, time, inputs, world):
        intent = Intent(self.pose, done=True)
        if self.request.name == "serve":
            start, end = np.array(self.request.data, dtype=float)
            velocity = air.launch_velocity(FOOTBALL, start, end, 0.3, np.zeros(3), drag=world.drag)
            intent.contacts = {0: [Contact(Kind.SERVE, time, "", start, velocity=velocity)]}
        return intent


def player(name, place=0j, heading=0.0, *, walks=False):
    skills = [locomotion(name)] if walks else [Puppet()]
    return Character(name, skills, travel=footwork(name), place=complex(place), heading=heading, waits=not walks)


def cones(*places):
    return [StageProp(f"cone{index}", "cone", complex(place)) for index, place in enumerate(places)]


def serve(start, end, who="", time=0.1):
    return Request("serve", data=[start, end], who=who, time=time)


def path(*points, who=""):
    return Request("path", data=np.array(points, dtype=complex), who=who)


def least_gap(take, props):
    return gaps_to(props, take.positions().reshape(-1, 3), 1.0).min()


@pytest.mark.parametrize("drag", [False, True])
def test_each_shot_scores_once_for_who_played_it_and_its_rest_is_known_ahead(drag):
    world = World([player("a", 3j), player("b", -3j)], [(FOOTBALL, 1 + 0j)], [GOAL], drag=drag)
    shots = [serve([-2, 0, 0.2], [5, 1, 1], "b"), serve([-2, 0, 0.2], [5, -1, 1], "a", time=7)]
    assert world.step(0.2, shots).score.scored == {"a": 0, "b": 0}
    foreseen = world.state_for(world.characters["a"], world.time).balls[0]
    score = world.step(6.9).score
    assert (score.scored, score.scorer, score.prop) == ({"a": 0, "b": 1}, "b", "goal")
    assert score.time == pytest.approx(0.41, abs=0.01)
    assert foreseen.resting_time < 6.9
    centre = world.state_for(world.characters["a"], world.time).balls[0].centre
    assert on_floor(centre) == pytest.approx(foreseen.resting_place, abs=0.1)
    assert world.step(7.5).score.scored == {"a": 1, "b": 1}
    world.reset()
    assert world.score.scored == {"a": 0, "b": 0}


def test_a_keeper_stops_a_goal_that_was_on_its_way():
    world = World([player("a", 3j), player("keeper", 4, np.pi)], [(FOOTBALL, 1 + 0j)], [GOAL])
    ball = run(world, [serve([0, 0, 1.2], [4, 0, 1.2])], 1.5)["a"].balls[0]
    assert {"keeper/chest", "keeper/spine"} & set(ball.contacts)
    assert not any(world.score.scored.values())


def test_a_hit_on_a_prop_is_labelled_with_its_name():
    world = World([player("a", 3j)], [(FOOTBALL, 1 + 0j)], [GOAL])
    assert "goal" in run(world, [serve([0, 0, 0.2], [5, 0, 1])], 1)["a"].balls[0].contacts


@pytest.mark.parametrize("rounding", [0.33, 0.6])
def test_a_slalom_keeps_its_sides_and_gains_room(rounding):
    places = np.array([2, 4, 6])
    way = round_props(np.array([0, 2 + 0.2j, 4 - 0.2j, 6 + 0.2j, 8]), cones(*places), rounding=rounding)
    walked = Route(way, rounding).stretch(0, 100).places
    assert np.interp(places, walked.real, walked.imag) == pytest.approx([0.55, -0.55, 0.55], abs=0.05)
    assert way[[0, -1]] == pytest.approx([0, 8])


def test_a_clear_path_is_left_alone():
    drawn = np.array([0, 5 + 0j])
    assert round_props(drawn, cones(2 + 0.7j, 30)) is drawn


def test_a_path_through_a_row_of_cones_goes_past_them_and_stops_short_of_the_last():
    row = cones(1.5, 2.5, 3.5, 5)
    performance = run(World([player("a", walks=True)], [], row), [path(0, 5)], 6.5)["a"]
    assert least_gap(performance.take, row) > 0.15
    assert abs(on_floor(performance.take.root[-1]) - 5) < 0.7
    assert "stands at the end of the path" in performance.take.warnings[0]
    assert_lifelike(performance)


def test_it_goes_round_a_goal_to_a_place_behind_it():
    world = World([player("a", 5.5 + 2j)], [], [GOAL])
    take = run(world, [Request("go", data=8 + 3j)], 12, director=lambda world: None if world.outcomes else ())["a"].take
    assert world.outcomes[0].status == Status.PLAYED
    assert least_gap(take, [GOAL]) > 0.1


@pytest.mark.parametrize("props", [cones(2.5), [GOAL]], ids=["cone", "goal"])
def test_a_steered_body_swerves(props):
    take = run(World([player("a", walks=True)], [], props), [Request("steer", data=[1.3, 0, 9])], 7)["a"].take
    assert least_gap(take, props) > 0.1
    assert take.root[:, 0].max() > 4


@pytest.mark.parametrize(
    ("start", "heading", "end"), [(6, np.pi, 0), (3 - 3j, np.pi / 2, 3 + 3j)], ids=["meet", "cross"]
)
@pytest.mark.parametrize(("gait", "seconds"), [("walk", 8.5), ("run", 5)])
def test_two_players_pass_each_other(start, heading, end, gait, seconds):
    world = World([player("a", walks=True), player("b", start, heading, walks=True)])
    performances = run(world, [Request(gait), Request(gait, who="b"), path(6), path(end, who="b")], seconds)
    a, b = (on_floor(performances[name].take.root) for name in "ab")
    assert abs(a - b).min() > 0.6
    assert [a[-1], b[-1]] == pytest.approx([6, end], abs=0.2)


def test_a_ball_by_the_net_is_not_fetched_through_it():
    world = World([player("a")], [], [GOAL])
    state = world.state_for(world.characters["a"], 0.0)
    from_behind = with_room(Entry(7.4 + 0j, np.pi), 6.85 + 0j, state)
    assert from_behind.place.real < 6.6
    assert from_behind.place + 0.55 * np.exp(1j * from_behind.heading) == pytest.approx(6.85)
    in_the_open = Entry(2 + 0j, 0.0)
    assert with_room(in_the_open, 2.55 + 0j, state) is in_the_open


def test_a_jump_tells_when_it_lands():
    world = World([player("a", walks=True)])
    take = run(world, [Request("jump")], 3.5)["a"].take
    heights = np.minimum(take.position("l_toe")[:, 2], take.position("r_toe")[:, 2])
    assert world.outcomes[0].landed == pytest.approx(np.flatnonzero(heights > 0.1)[-1] / 60, abs=0.06)
