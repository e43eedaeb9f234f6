"""A loose ball against goals, hoops and cones, and what scores."""

import numpy as np
import pytest

from ball_motion import props
from ball_motion import rotations as rot
from ball_motion.props import StageProp
from ball_motion.skeleton import Skeleton
from ball_physics import BASKETBALL, FOOTBALL, JUGGLING_BALL, Contact, Kind, flight
from ball_physics.follower import Follower
from ball_physics.plan import follow, free_contact, free_motion, with_free_bounces
from ball_physics.rebounds import Rebounds
from ball_physics.scoring import first_score
from ball_synthesis.skills.locomotion.stepping import stand_at

GOAL = StageProp("north", "goal", 12 + 3j, 2.5)
HOOP = StageProp("basket", "hoop", -40j, 1.0)
CONE = StageProp("marker", "cone", -60 + 0j)
STAGE = (GOAL, HOOP, CONE)
REBOUNDS = Rebounds(STAGE)
TIMES = np.arange(0, 25, 1 / 120)


def launched(ball, start, velocity):
    return REBOUNDS.to_rest(ball, [free_contact(ball, 0.0, "", start, rot.IDENTITY, velocity, np.zeros(3))])


def thrown(ball, start, end, seconds):
    return launched(ball, start, flight.launch_velocity(start, end, seconds))


def own_way(prop, plan):
    """Ahead, left and up: (3, times)."""
    centres = free_motion(plan, TIMES)[0]
    level = (centres[:, 0] + 1j * centres[:, 1] - prop.place) * np.exp(-1j * prop.heading)
    return np.array([level.real, level.imag, centres[:, 2]])


def scores(ball, plan):
    return first_score(ball, plan, 0.0, STAGE)


@pytest.mark.parametrize(("ball", "speed"), [(FOOTBALL, 12), (FOOTBALL, 25), (FOOTBALL, 40), (JUGGLING_BALL, 25)])
def test_the_net_stops_a_shot_and_keeps_it_within_reach(ball, speed):
    chance = np.random.default_rng(speed)
    for _ in range(10):
        start = GOAL.point(10, chance.uniform(-5, 5), ball.radius)
        plan = thrown(ball, start, GOAL.point(0, chance.uniform(-3.3, 3.3), chance.uniform(0.2, 2.2)), 10 / speed)
        ahead, left, up = own_way(GOAL, plan)
        assert ahead.min() > -props.GOAL_DEPTH + ball.radius - 0.01
        assert -1.7 < ahead[-1] < -0.3
        assert abs(left[-1]) < props.GOAL_WIDTH / 2
        assert up.min() > ball.radius - 0.01
        assert np.linalg.norm(np.diff([ahead, left, up]), axis=0).max() < 1.5 * speed / 120
        time, name = scores(ball, plan)
        assert name == "north"
        assert np.interp(time, TIMES, ahead) == pytest.approx(-0.12 - ball.radius, abs=0.1)


@pytest.mark.parametrize("spot", [(-0.06, 3.72, 1.0), (-0.06, 0.0, 2.5)], ids=["post", "bar"])
def test_the_frame_sends_a_shot_back(spot):
    plan = thrown(FOOTBALL, GOAL.point(8, spot[1], spot[2] - 0.6), GOAL.point(*spot), 0.35)
    assert plan[1].joint == "north"
    assert own_way(GOAL, plan)[0, -1] > 5
    assert scores(FOOTBALL, plan) is None


@pytest.mark.parametrize(
    ("start", "end"),
    [((8, 0, 0.2), (0, 0, 3.2)), ((8, 4.2, 0.2), (0, 4.2, 1)), ((-8, 0, 0.2), (-2, 0, 1)), ((-1, 9, 0.2), (-1, 3, 1))],
    ids=["over", "wide", "from behind", "side net"],
)
def test_a_shot_that_misses_the_mouth_is_no_goal(start, end):
    plan = thrown(FOOTBALL, GOAL.point(*start), GOAL.point(*end), 0.4)
    ahead, left, _ = own_way(GOAL, plan)[:, -1]
    assert not (-props.GOAL_DEPTH < ahead < 0 and abs(left) < props.GOAL_WIDTH / 2)
    assert scores(FOOTBALL, plan) is None


@pytest.mark.parametrize(("rests_at", "is_goal"), [(-0.2, False), (-0.3, True)])
def test_the_whole_ball_must_be_over_the_line(rests_at, is_goal):
    start = GOAL.point(2, 0, FOOTBALL.radius)
    plan = launched(FOOTBALL, start, (GOAL.point(rests_at, 0, FOOTBALL.radius) - start) / 1.5)
    assert bool(scores(FOOTBALL, plan)) == is_goal


@pytest.mark.parametrize(
    ("prop", "spot"),
    [
        (GOAL, (-0.5, 1, 2.7)),
        (GOAL, (-0.06, 0, 2.7)),
        (HOOP, (-0.26, 0, 3.2)),
        (HOOP, (-0.4, 0, 4.1)),
        (CONE, (0, 0, 0.5)),
    ],
    ids=["roof", "bar", "between rim and board", "top of the board", "tip of a cone"],
)
def test_no_ball_stays_on_top(prop, spot):
    plan = launched(BASKETBALL, prop.point(*spot), np.zeros(3))
    assert plan[1].joint == prop.name
    assert plan[-1].time < 15
    # It has rolled or fallen off, and not sunk through.
    heights = own_way(prop, plan)[2]
    assert heights[60] > spot[2] - 0.5
    assert heights[-1] == pytest.approx(BASKETBALL.radius)


def test_a_hoops_net_slows_a_basket_and_drops_it():
    plan = thrown(BASKETBALL, HOOP.point(4, 1, 2.2), HOOP.target, 1.25)
    ahead, left, up = own_way(HOOP, plan)
    leaves = np.flatnonzero((TIMES > 1.25) & (up < props.RIM_HEIGHT - props.BASKET_DEPTH))[0]
    assert (up[leaves - 1] - up[leaves]) * 120 < 2.5
    assert np.hypot(ahead[leaves], left[leaves]) < 0.05
    assert scores(BASKETBALL, plan) == (pytest.approx(1.28, abs=0.03), "basket")


def test_a_shot_goes_in_off_the_board_but_not_off_the_front_of_the_rim():
    banked = thrown(BASKETBALL, HOOP.point(1.2, 0, 2.4), HOOP.point(-0.26, 0, 3.45), 0.75)
    assert HOOP.own(banked[1].centre)[0] == pytest.approx(-props.BOARD_BEHIND_RIM + BASKETBALL.radius, abs=0.02)
    assert scores(BASKETBALL, banked)
    short = thrown(BASKETBALL, HOOP.point(4, 0, 2.2), HOOP.point(0.28, 0, 3.05), 1.1)
    assert short[1].joint == "basket"
    assert scores(BASKETBALL, short) is None


@pytest.mark.parametrize(("ball", "prop", "seconds"), [(FOOTBALL, GOAL, 0.3), (BASKETBALL, HOOP, 1.25)])
def test_wherever_no_contact_is_labelled_only_gravity_acts(ball, prop, seconds):
    plan = thrown(ball, prop.point(5, 1, 2), prop.target, seconds)
    times = np.arange(240) / 60
    track = follow(ball, plan, times, stand_at(Skeleton.standard(), 0j, 0.0)[[0] * len(times)]).track
    is_free = np.convolve(track.contacts != "", np.ones(3), "valid") == 0
    assert prop.name in track.contacts
    assert abs(np.diff(track.centres, 2, axis=0)[is_free] * 60**2 - [0, 0, -9.81]).max() < 0.01


def test_a_ball_that_goes_up_through_the_hoop_is_no_basket():
    plan = launched(BASKETBALL, HOOP.point(0, 0, 2.0), 9 * rot.UP)
    assert own_way(HOOP, plan)[2].max() > props.RIM_HEIGHT
    assert scores(BASKETBALL, plan) is None


@pytest.mark.parametrize(("prop", "ahead"), [(CONE, 0.0), (HOOP, -props.POLE_BEHIND_RIM)], ids=["cone", "pole"])
def test_a_rolling_ball_glances_off(prop, ahead):
    start = prop.point(ahead + 1.5, 0.08, FOOTBALL.radius)
    plan = launched(FOOTBALL, start, prop.point(-3, 0, 0) - prop.point(0, 0, 0))
    assert prop.name in [contact.joint for contact in plan]
    assert own_way(prop, plan)[1, -1] > 0.5


def test_a_ball_that_only_comes_close_flies_as_if_nothing_were_there():
    plan = thrown(FOOTBALL, GOAL.point(8, 3.9, 0.2), GOAL.point(0, 3.9, 1), 0.4)
    assert [each.time for each in plan] == [each.time for each in with_free_bounces(FOOTBALL, plan[:1], np.inf)]


def test_the_ball_nodes_own_physics_has_the_net_too():
    start = GOAL.point(5, 0, 0.5)
    follower = Follower()
    follower.take_plan([(FOOTBALL, [Contact(Kind.SERVE, 0.0, "", start, velocity=(GOAL.target - start) * 5)])])
    pose = stand_at(Skeleton.standard(), 0j, 0.0)
    follower.at(0.0, pose)
    follower.props = STAGE  # They may be heard of after the plan.
    states = [follower.at(frame / 60, pose)[0] for frame in range(1, 120)]
    assert "north" in [state.contact for state in states]
    assert -props.GOAL_DEPTH < GOAL.own(states[-1].centre)[0] < 0
