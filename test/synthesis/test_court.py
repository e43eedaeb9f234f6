"""The skill `court`, played in a world with the real hoop, cones and other players."""

from cmath import rect

import numpy as np
import pytest

from ball_analysis.analysis import analyze
from ball_analysis.passes import find_catches, find_passes
from ball_character import Cancel, Character, Push, Request, World, run
from ball_character.events import Status
from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.props import CONE, HOOP, StageProp
from ball_motion.skeleton import Skeleton
from ball_motion.take import on_floor
from ball_physics.balls import BASKETBALL, Kind
from ball_synthesis.skills.basketball.skill import Basketball
from ball_synthesis.skills.court.skill import Court
from ball_synthesis.skills.locomotion.footwork import Footwork
from ball_synthesis.skills.recovery.skill import Recovery
from ball_synthesis.takes import load_source
from lifelike import assert_lifelike
from soundness import assert_sound, slide_of

FRAME = 1 / 60 + 1e-6
CONES = [StageProp(f"cone{number}", CONE, complex(3 + 2.7 * number)) for number in range(3)]
STRAIGHT = np.array([0, 11 + 0j])


def player(name="one", place=0j, heading=0.0, *, first=(), **options):
    skills = [*first, Court(options)]
    return Character(name, skills, travel=Footwork(), response=Recovery(), place=place, heading=heading)


def hoop_at(place, heading=np.pi):
    return StageProp("hoop", HOOP, complex(place), heading)


def world_of(*players, props=(), ball=None, **settings):
    return World(players or [player()], [(BASKETBALL, ball)], props, **settings)


def contacts_of(world, kind):
    ball = world.balls[0]
    return [contact for contact in (*ball.history, *ball.contacts) if contact.kind == kind]


def played(world):
    return [outcome.request.name for outcome in world.outcomes if outcome.status == Status.PLAYED]


def assert_good_motion(performance, *, pushed=False):
    take = performance.take
    assert_lifelike(performance, pushed=pushed)
    assert slide_of(take)[0] < 5
    assert rot.norm(np.diff(take.positions(), 2, axis=0)).max() * take.fps**2 <= 300
    assert rot.norm(np.diff(performance.balls[0].centres, axis=0)).max() * take.fps <= 15


def assert_explained_by_the_hand(release):
    assert 0.95 < rot.norm(release.velocity) / rot.norm(release.limb_velocity) < 1.6
    assert rot.unit(release.velocity) @ rot.unit(release.limb_velocity) > np.cos(np.radians(15))


@pytest.fixture(scope="module")
def slalom():
    world = world_of(props=[*CONES, hoop_at(16)], ball=1 + 0j)
    return world, run(world, [Request("dribble", data=STRAIGHT), Request("layup")], 14)["one"]


def test_a_slalom_and_a_lay_up_are_lifelike_and_score(slalom):
    world, performance = slalom
    assert played(world) == ["dribble", "layup"]
    assert world.score.scored == {"one": 1}
    running = performance[200 : round(world.outcomes[1].time * 60) + 20]
    assert_sound(running, down=0.2)
    assert_good_motion(performance)
    assert not [strike for strike in contacts_of(world, Kind.STRIKE) if strike.who], "the ball has hit the player"


def test_cones_are_passed_on_alternate_sides_with_the_ball_outside(slalom):
    _, performance = slalom
    places = on_floor(performance.take.root)
    sides = []
    for cone in CONES:
        frame = abs(places - cone.place).argmin()
        assert abs(places[frame] - cone.place) > 0.5
        sides.append(np.sign(places[frame].imag))
        assert abs(on_floor(performance.balls[0].centres) - cone.place).min() > 0.5
    assert sides[0] == -sides[1] == sides[2]
    assert {"l_hand", "r_hand"} <= set(performance.balls[0].contacts)


def test_a_lay_up_comes_out_of_the_run_by_two_steps_and_one_foot(slalom):
    world, performance = slalom
    take = performance.take
    release = contacts_of(world, Kind.RELEASE)[-1]
    frame = round(release.time * 60)
    last_bounce = max(bounce.time for bounce in contacts_of(world, Kind.BOUNCE) if bounce.time < release.time)
    is_down = feet.planted(take)[round(last_bounce * 60) + 8 : frame]
    landings = np.flatnonzero(np.diff(is_down.astype(int), axis=0).max(axis=1) > 0)
    assert len(landings) == 2
    takes_off_left = release.joint == "r_hand"
    assert is_down[is_down.any(axis=1)][-1].tolist() == [takes_off_left, not takes_off_left]
    assert abs(np.diff(on_floor(take.root[frame - 150 : frame]))).min() * 60 > 1.3
    assert_explained_by_the_hand(release)


@pytest.mark.parametrize(("side", "hand"), [(-4j, "r_hand"), (4j, "l_hand")])
def test_a_lay_up_uses_the_hand_on_the_side_that_it_comes_from(side, hand):
    world = world_of(player(place=side), props=[hoop_at(5)])
    assert_good_motion(run(world, [Request("lay up")], 5)["one"])
    assert contacts_of(world, Kind.RELEASE)[-1].joint == hand
    assert world.score.scored == {"one": 1}


@pytest.mark.parametrize(("power", "slowest", "fastest"), [(1.0, 2.6, 3.1), (0.5, 0.9, 1.4)])
def test_the_power_sets_the_pace_of_a_low_dribble(power, slowest, fastest):
    world = world_of()
    take = run(world, [Request("dribble", power, data=STRAIGHT)], 3.5)["one"].take
    assert slowest < abs(on_floor(take.root[-1] - take.root[-61])) < fastest
    assert take.root[-60:, 2].max() < 0.85


@pytest.mark.parametrize(("place", "drag"), [(rect(1, 3), False), (rect(6, 2), True), (rect(2.5, 0.2), False)])
def test_a_jump_shot_goes_in_from_any_side_even_from_behind_the_board(place, drag):
    world = world_of(player(place=place, heading=1.0), props=[hoop_at(0)], drag=drag)
    performance = run(world, [Request("jump_shot")], 8)["one"]
    assert world.score.scored == {"one": 1}
    assert_good_motion(performance)

    release = contacts_of(world, Kind.RELEASE)[-1]
    assert_explained_by_the_hand(release)
    assert release.spin @ rot.unit(rot.cross(release.velocity, rot.UP)) > 10
    frame = round(release.time * 60)
    heights = performance.take.root[frame - 8 : frame + 15, 2]
    assert np.diff(heights, 2) * 3600 == pytest.approx(-9.81, abs=0.3)
    assert heights[8] > heights.max() - 0.04


def test_a_poor_shot_misses_in_the_same_way_for_the_same_seed():
    def flight(seed):
        world = world_of(player(accuracy=0.0), props=[hoop_at(5)], seed=seed)
        return run(world, [Request("shoot")], 3)["one"].balls[0].centres, world.score.scored.get("one", 0)

    flights = [flight(seed) for seed in (0, 0, 1, 2)]
    assert np.array_equal(flights[0][0], flights[1][0])
    assert not np.allclose(flights[0][0], flights[2][0])
    assert sum(scored for _, scored in flights[1:]) < 2


def test_with_no_hoop_a_shot_goes_ahead_with_a_warning():
    world = world_of(player(heading=np.pi / 2))
    performance = run(world, [Request("shoot")], 2.5)["one"]
    assert performance.balls[0].centres[-1, 1] > 4
    assert "there is no hoop" in performance.take.warnings[0]


@pytest.mark.parametrize(("move", "metres", "drag"), [("chest_pass", 3, False), ("bounce_pass", 12, True)])
def test_a_pass_is_caught_and_returned_by_one_who_faced_away(move, metres, drag):
    other = player("two", rect(metres, 2.0), heading=2.0)
    other.plays_along = True
    world = world_of(player(), other, drag=drag)
    performances = run(world, [Request(move)], 7.5)
    assert played(world) == [move, "catch", "catch"]
    assert world.balls[0].holder == "one"
    bounces = [bounce for bounce in contacts_of(world, Kind.BOUNCE) if bounce.time < world.outcomes[1].time]
    assert len(bounces) == (move == "bounce_pass")
    for release in contacts_of(world, Kind.RELEASE):
        assert_explained_by_the_hand(release)
    for performance in performances.values():
        assert_good_motion(performance)


def test_a_move_that_is_asked_for_before_the_ball_has_come_waits_for_it():
    world = world_of(player(), player("two", 5 + 0j), props=[hoop_at(9)])
    run(world, [Request("shoot", who="two"), Request("pass", time=1)], 7)
    assert played(world) == ["pass", "catch", "shoot"]
    assert world.score.scored == {"one": 0, "two": 1}


def test_a_ball_at_another_players_feet_is_left_to_that_player():
    world = world_of(player(), player("two", 6 + 0j, np.pi), ball=0.6 + 0j)
    takes = run(world, [Request("pass", who="two"), Request("pass", time=1.5)], 8)
    assert played(world)[:3] == ["pass", "catch", "pass"]
    assert takes["two"].take.root[:, 0].min() > 5.5


@pytest.mark.parametrize("move", ["shoot", "pass", "layup", "drop", "dribble"])
def test_a_cue_is_met_from_the_soonest_second_on(move):
    def landed(cue):
        world = world_of(player(), player("two", 5j), props=[hoop_at(6)])
        request = Request(move, data=np.array([2 + 0j]) if move == "dribble" else None, at=cue)
        run(world, [request], 12, director=lambda world: None if world.outcomes else [])
        return world.outcomes[0].landed

    soonest = landed(0.0)
    for cue in (soonest, soonest + 3.3):
        assert landed(cue) == pytest.approx(cue, abs=FRAME)


def test_a_runner_slows_down_for_a_late_cue():
    world = world_of(props=[hoop_at(16)])
    performance = run(world, [Request("dribble", data=STRAIGHT), Request("layup", at=10.5, time=1.5)], 11)["one"]
    assert world.outcomes[1].landed == pytest.approx(10.5, abs=FRAME)
    assert_good_motion(performance)


def test_bounces_and_the_shot_fall_on_the_beat():
    world = world_of(props=[*CONES, hoop_at(16)], beat=0.5)
    performance = run(world, [Request("dribble", data=STRAIGHT), Request("layup")], 9)["one"]
    shot = world.outcomes[1].landed
    times = np.array([shot, *(bounce.time for bounce in contacts_of(world, Kind.BOUNCE) if bounce.time < shot)])
    assert len(times) > 10
    assert abs(times - np.round(times / 0.5) * 0.5).max() <= FRAME
    assert_good_motion(performance)


def test_the_ball_goes_between_the_standing_and_the_running_dribble_without_a_fetch():
    world = world_of(player(first=[Basketball(None, Skeleton.standard())]))
    moves = [Request("crossover"), Request("dribble", data=np.array([3 + 1j])), Request("between_legs")]
    performance = run(world, moves, 7)["one"]
    assert played(world) == ["crossover", "dribble", "between_legs"]
    assert not contacts_of(world, Kind.SERVE)[1:]
    assert_good_motion(performance)


@pytest.mark.parametrize("second", [0.3, 2.0, 4.4])
def test_a_cancelled_run_comes_to_a_stand_with_the_ball(second):
    world = world_of(props=[hoop_at(14)])
    performance = run(world, [Request("layup"), Cancel(time=second)], second + 3)["one"]
    assert world.balls[0].holder == "one"
    assert abs(on_floor(performance.take.root[-1] - performance.take.root[-30])) < 0.02
    assert_good_motion(performance)


def test_after_a_push_the_ball_is_fetched_and_the_path_goes_on():
    world = world_of()
    push = Push("chest", np.array([0, 90.0, 0]), time=3)
    events = [Request("dribble", data=np.array([0, 4, 4 + 5j])), push]
    take = run(world, events, 40, director=lambda world: None if world.outcomes else [])["one"].take
    assert played(world) == ["dribble"]
    assert any(contact.centre[2] < 0.2 for contact in contacts_of(world, Kind.CATCH))
    assert abs(on_floor(take.root[-1]) - (4 + 5j)) < 0.3
    assert abs(on_floor(take.root[180:])).min() > 2, "it has gone back to the path's start"


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (Request("pass"), "nobody to pass to"),
        (Request("shoot", target="ring"), "hoop"),
        (Request("dribble", data=np.array([np.nan, 1])), "not a finite path"),
        (Request("dribble", data=[[0, 1], [2, 3]]), "not a list of places"),
        (Request("dribble", data=np.array([0, 900])), "longer than 200 m"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(request_, cause):
    world = world_of(props=[hoop_at(5)])
    run(world, [request_], 0.1)
    assert world.outcomes[0].status == Status.REFUSED
    assert cause in world.outcomes[0].reason


def test_the_analysis_finds_each_generated_move():
    def take(name):
        return load_source(f"builtin:{name}").take

    assert sum(touch.move == "right_dribble" for touch in analyze(take("running_dribble"), "dribble").touches) >= 6
    for name in ("jump_shot", "layup"):
        assert analyze(take(name), "dribble").touches[-1].move == "right_shot"
    for name in ("chest_pass", "bounce_pass"):
        assert [touch.move for touch in find_passes(take(name))] == [name]
    assert len(find_catches(take("catch"))) == 1
    assert not find_passes(take("running_dribble"))


@pytest.mark.parametrize(
    ("argument", "name", "cause"),
    [
        ("shot_take", "layup", "give it as layup_take"),
        ("layup_take", "jump_shot", "give it as shot_take"),
        ("chest_pass_take", "running_dribble", "no pass found"),
    ],
)
def test_a_take_of_another_move_is_refused(argument, name, cause):
    with pytest.raises(BallError, match=cause):
        Court({argument: f"builtin:{name}"})


@pytest.mark.parametrize(
    ("argument", "file", "move"),
    [
        ("shot_take", "skillmimic/shot.bvh", "shoot"),
        ("shot_take", "cmu/06_15.bvh", "shoot"),
        ("layup_take", "skillmimic/layup.bvh", "layup"),
        ("dribble_take", "skillmimic/run_a.bvh", "layup"),
    ],
)
def test_a_users_take_replaces_ours_and_still_scores(data, argument, file, move):
    takes = []
    for options in ({}, {argument: str(data / file)}):
        world = world_of(player(**options), props=[hoop_at(5 if move == "shoot" else 8)])
        performance = run(world, [Request(move, at=4.5)], 6)["one"]
        assert world.score.scored == {"one": 1}
        takes.append(performance.take)
    assert_good_motion(performance)
    ours, theirs = (take.position("r_hand") - take.root for take in takes)
    assert rot.norm(ours - theirs)[150:300].mean() > 0.08
