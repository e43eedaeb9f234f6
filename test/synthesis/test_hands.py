from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ball_analysis import analyze, infer
from ball_analysis.hands import muscles
from ball_analysis.hands.cycles import CycleStore, cycles_in
from ball_analysis.hands.recordings import hand_table, read_hand_table
from ball_analysis.hands.tracking import Tracker
from ball_character import Input, Push, Request, load_scene, run
from ball_motion import BallError
from ball_motion.files import user_file, write_user_file
from ball_motion.hands import Hand
from ball_motion.performance import FLOOR
from ball_motion.skeleton import INDEX, Skeleton
from ball_physics.follower import Follower
from ball_sensors.camera import hand_from
from ball_sensors.juggler import juggling_hands
from ball_sensors.leap import read_hands
from ball_synthesis import juggle_pattern
from ball_synthesis.skills.hands import siteswap
from ball_synthesis.skills.hands.settings import Tally
from lengths import length
from lifelike import assert_lifelike
from soundness import assert_sound


def played(frames, *, seconds=np.inf, switches=(), **options):
    """Steps the scene for each sample, as the animator does. Gives the last tally and activity, and every sample's
    palms and balls."""
    world, follower = load_scene("hands").world(options), Follower()
    world.send(Request(name, time=time) for time, name in dict(switches).items())
    palms, balls, tally = [], [], None
    for time, hands in frames:
        if time > seconds:
            break
        frame = world.step(time, [Input("tracked_hands", hands, time=time)])
        pose = frame.poses["player"]
        tally = next((Tally(**counts) for _, topic, counts in frame.reports[::-1] if topic == "tally"), tally)
        follower.take_plan(frame.plan)
        balls.append(follower.at(time, pose))
        palms.append(pose.positions()[0, [INDEX["l_hand"], INDEX["r_hand"]]])
    return SimpleNamespace(tally=tally, activity=frame.activities["player"]), np.array(palms), balls


def outcomes(world):
    return [(outcome.request.name, outcome.status.value) for outcome in world.outcomes]


def longest_ball_step(performance):
    return max(np.linalg.norm(np.diff(ball.centres, axis=0), axis=1).max() for ball in performance.balls)


def nearest_pair(performance):
    return min(np.linalg.norm(a.centres - b.centres, axis=1).min() for a, b in combinations(performance.balls, 2))


@pytest.mark.parametrize("pattern", ["3", "441", "531", "5", "4", "51", "423", "40", "7531"])
def test_a_pattern_is_sound_and_no_balls_overlap(pattern, tmp_path):
    performance = juggle_pattern(pattern, 8, fps=120)
    assert len(performance.balls) == sum(map(int, pattern)) // len(pattern)
    assert nearest_pair(performance) > 2 * performance.balls[0].radius
    performance = juggle_pattern(pattern, 8)
    assert_sound(performance, slide=1)
    assert assert_lifelike(performance)["gaze_spread_deg"] >= 2


@pytest.mark.parametrize(
    ("pattern", "cause"), [("43", "average 3.5"), ("432", "same beat"), ("4x", "digits"), ("0", "average 0")]
)
def test_an_invalid_pattern_is_told_why(refusal, pattern, cause):
    assert cause in refusal("synth", "hands", "--pattern", pattern, "-o", "a.csv")


@given(st.lists(st.integers(0, 7), min_size=1, max_size=4))
def test_a_siteswap_is_valid_just_when_its_states_close_up(throws):
    landings = [beat + throws[beat % len(throws)] for beat in range(40)]
    try:
        pattern = siteswap.parse("".join(map(str, throws)))
    except BallError:
        assert len(set(landings)) < len(landings) or not any(throws)
    else:
        assert len(siteswap.state_of(pattern, 0)) == np.mean(throws)


def test_patterns_are_switched_live_and_no_ball_jumps():
    switches = {2: "441", 6: "5", 11: "531", 16: "51", 20: "clips", 24: "direct"}
    play, palms, balls = played(juggling_hands(0), seconds=28, switches=switches)
    assert play.tally.catches > 50
    assert np.linalg.norm(np.diff(palms, axis=0), axis=2).max() < 0.08
    assert (
        max(np.linalg.norm(a.centre - b.centre) for old, new in zip(balls, balls[1:]) for a, b in zip(old, new)) < 0.22
    )


@pytest.mark.long_run
@pytest.mark.parametrize(("spacing", "height"), [(0.25, 0.3), (0.7, 1.2)])
def test_assisted_play_catches_through_noise_and_drop_outs(spacing, height):
    frames = juggling_hands(1, noise=0.005, jitter=0.1, gaps=0.3)
    seconds = length(sample=20, full=50)
    play, palms, _ = played(frames, seconds=seconds, spacing=spacing, height=height)
    assert play.tally.catches > 1.4 * seconds
    assert play.tally.drops <= 1
    assert np.linalg.norm(np.diff(palms, axis=0), axis=2).max() < 0.11


def test_a_free_throw_has_the_hands_velocity_and_a_missed_ball_rolls_and_comes_back():
    times = np.arange(1, 420) / 60
    stroke = np.clip((times - 0.5) / 0.25, 0, 1)[:, None]
    places = (stroke**2 * (3 - 2 * stroke)) * [0.22, -0.05, 0.3] * (times < 0.8)[:, None] + [-0.1, -0.22, -0.1]
    play, _, balls = played([(time, [Hand("r", place)]) for time, place in zip(times, places)], balls=1, assist=0)
    contacts = [frame[0].contact for frame in balls]
    assert balls[contacts.index("")][0].velocity == pytest.approx([1.3, -0.3, 1.8], abs=0.5)
    assert (play.tally.throws, play.tally.drops, contacts[-1]) == (1, 1, "r_hand")
    assert contacts.count(FLOOR) > 30
    assert min(frame[0].centre[2] for frame in balls) > 0.02


def test_queued_patterns_are_each_shown_and_a_later_command_takes_over_at_once():
    world = load_scene("hands").world({"pattern": "3"})
    run(world, [Request("441"), Request("531"), Request("51", time=7), Request("3", time=7.5)], 8)
    assert outcomes(world) == [("441", "played"), ("531", "played"), ("51", "cancelled")]
    first, second, third = (outcome.time for outcome in world.outcomes)
    assert min(first, second - first) >= 2
    assert third == pytest.approx(7.5)


def test_after_a_push_each_ball_is_picked_up_and_juggled_at_home():
    world = load_scene("hands").world({"pattern": "3"})
    performance = run(world, [Push("chest", np.array([-70.0, 0, 0]), time=1)], 30)["player"]
    assert len(performance.balls) == 3
    assert longest_ball_step(performance) < 0.12
    assert_lifelike(performance, pushed=True)
    for ball in performance.balls:
        grasp = np.flatnonzero(ball.contacts == FLOOR)[-1] + 1
        hand = performance.take.position(ball.contacts[grasp])[grasp]
        assert np.linalg.norm(hand - ball.centres[grasp]) < 0.1
        assert ball.centres[grasp, 2] < ball.radius + 0.005
        assert {"l_hand", "r_hand", ""} == set(ball.contacts[-180:])
    assert np.linalg.norm(performance.take.root[-1, :2]) < 0.05


def test_it_juggles_where_another_skill_left_it_and_drops_its_balls():
    world = load_scene("play").world({"ball_at": "-1,1.5"})
    performance = run(world, map(Request, ["football_kick", "3", "drop"]), 20)["player"]
    assert outcomes(world) == [("football_kick", "played"), ("3", "played"), ("drop", "played")]
    assert np.linalg.norm(performance.take.root[-1, :2]) > 1
    for ball in performance.balls[1:]:
        held = ball.contacts == "r_hand"
        assert np.linalg.norm(ball.centres - performance.take.position("r_hand"), axis=1)[held].max() < 0.1
        assert ball.centres[-1, 2] < 0.1
    assert len(performance.balls) == 4
    assert longest_ball_step(performance) < 0.2


def test_a_pattern_whose_balls_must_be_fetched_is_juggled_before_the_next_skill_plays():
    world = load_scene("play").world()
    events = [Request("1"), Request("drop"), Request("1", time=7), Request("hang", time=7)]
    ball = run(world, events, 20)["player"].balls[1]
    assert outcomes(world)[:3] == [("1", "played"), ("drop", "played"), ("1", "played")]
    played_at = round(60 * world.outcomes[2].time)
    assert FLOOR in ball.contacts[round(60 * world.outcomes[1].time) : played_at]
    assert set(ball.contacts[played_at - 90 : played_at]) == {"l_hand", "r_hand", ""}


def test_a_height_that_cannot_be_met_is_warned_of():
    assert "a height of 4 m comes out as about" in juggle_pattern("3", 1, height=4).take.warnings[0]
    assert not juggle_pattern("3", 1).take.warnings


def test_swapped_sides_and_ids_do_not_move_the_hands():
    honest, muddled, random = Tracker(), Tracker(), np.random.default_rng(0)
    for number, (time, hands) in zip(range(200), juggling_hands(0)):
        honest.observe(time, hands)
        order = random.permutation(2) if number else (0, 1)
        muddled.observe(time, [Hand("lr"[place], hands[own].palm, id=number) for place, own in enumerate(order)])
    for a, b in zip(honest.tracks, muddled.tracks):
        np.testing.assert_allclose(a.palm(time), b.palm(time))


def test_the_filter_steadies_a_still_hand_and_does_not_lag_a_moving_one():
    random, errors = np.random.default_rng(0), {}
    for speed in (0, 1):
        tracker, errors[speed] = Tracker(), []
        for time in np.arange(200) / 110:
            place = np.array([0, -0.2, speed * time])
            tracker.observe(time, [Hand("r", place + random.normal(0, 0.003, 3))])
            errors[speed].append(tracker.tracks[1].palm(time)[2] - place[2])
    assert np.std(errors[0][80:]) < 0.0022
    assert abs(np.mean(errors[1][80:])) < 0.002


def test_the_search_finds_a_recorded_clip_however_it_is_turned():
    frames = [frame for _, frame in zip(range(300), juggling_hands(2))]
    write_user_file(path := user_file("data", "hand_clips") / "mine.csv", hand_table(frames).encode())
    store, cycles = CycleStore.load(), cycles_in(read_hand_table(path), "x")
    assert len(store.cycles) >= 200 + len(cycles) > 206
    assert store.nearest(cycles[2]).name == "mine/2"
    assert all(store.nearest(cycle) is cycle for cycle in store.cycles[:50])
    assert len(read_hand_table(Path(__file__).parents[1] / "fixtures" / "hands_format_1.csv")) == 10


def test_one_hand_juggles_for_two():
    frames = ((time, hands[1:]) for time, hands in juggling_hands(0))
    play, palms, balls = played(frames, seconds=8, pattern="clips")
    assert play.activity.clip.startswith("generated/")
    assert np.ptp(palms[-120:, 0, 2]) == pytest.approx(np.ptp(palms[-120:, 1, 2]), rel=0.3)
    assert {frame[0].contact for frame in balls[-240:]} == {"l_hand", "r_hand", ""}


def test_every_leap_recording_loads_and_flapping_juggles(data):
    assert all(len(read_hands(path)) > 80 for path in (data / "leap").iterdir())
    tally = played(read_hands(data / "leap" / "flapping.json.gz"))[0].tally
    assert tally.throws >= 6
    assert tally.catches >= 5


def test_balls_are_put_into_a_mimed_take():
    real = juggle_pattern("3", 8)
    made = infer(analyze(real.take, "hands"))
    assert len(made.balls) == 3
    assert_sound(made, slide=1)
    gaps = np.linalg.norm(np.array([b.centres for b in made.balls])[:, None] - [b.centres for b in real.balls], axis=-1)
    assert np.median(gaps.min(axis=0)) < 0.12


def test_a_level_forearm_needs_the_torque_of_its_weight_and_a_ball():
    positions = Skeleton.standard().rest_positions.copy()
    for joint, reach in (("l_wrist", 0.25), ("l_hand", 0.33)):
        positions[INDEX[joint]] = positions[INDEX["l_elbow"]] + [reach, 0, 0]
    bends, torques = muscles.Elbows().feed(0.0, positions, np.array([1.0, 0]))
    assert bends == pytest.approx([np.pi / 2, 0], abs=1e-6)
    assert torques == pytest.approx([9.81 * (1.04 * 0.43 * 0.25 + 1.39 * 0.33), 0], abs=1e-6)
    assert muscles.activations(bends) == pytest.approx([0.6, 0.4, 0, 1])


def test_a_hand_on_the_pictures_left_is_the_persons_right():
    world = np.random.default_rng(0).normal(0, 0.03, (21, 3))
    world -= world[[0, 5, 9, 13, 17]].mean(axis=0)
    picture = 0.5 + (world[:, :2] + [-0.2, -0.1]) * 0.85 / 0.6 * [1, 4 / 3]
    assert hand_from("r", picture, world, 4 / 3).palm == pytest.approx([0, -0.2, 0.1], abs=1e-6)
