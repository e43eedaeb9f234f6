"""The scene `play`, and what every scene does with pushes and lost balls."""

from functools import cache

import numpy as np
import pytest

from ball_character import Cancel, Push, Request, Status, World, load_scene, run
from ball_motion import Performance, read_take
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_physics import BASKETBALL, FOOTBALL
from ball_synthesis.blending import jolts
from lengths import length
from lifelike import assert_lifelike
from soundness import assert_sound

MOVES = ["fetch", "right_instep", "left_inside", "drop", "flip", "fetch", "left_instep"]
ROUGHEST_BALL_STEP = 15 / 60
"""Metres in a frame, at the top speed of a sound ball."""


@cache
def skills_of_play():
    return next(iter(load_scene("play").world().characters.values()))


def play_world(seed, place, kind="football"):
    """The scene's own character, whose skills are loaded only once."""
    return World([skills_of_play()], [({"football": FOOTBALL, "basketball": BASKETBALL}[kind], place)], seed=seed)


def depth_in_body(performance):
    take, body = performance.take, body_of(performance.take.skeleton)
    return max(ball.radius - body.gaps(body.axes(take), ball.centres)[0].min() for ball in performance.balls)


def largest_jump(points):
    """In metres. A jump is a step that neither the step before nor the one after explains, as an impact's is."""
    steps = rot.norm(np.diff(points, axis=0))
    return (steps[1:-1] - np.maximum(steps[:-2], steps[2:])).max()


def assert_no_ball_jumps(performance):
    for ball in performance.balls:
        assert rot.norm(np.diff(ball.centres, axis=0)).max() < ROUGHEST_BALL_STEP
        assert largest_jump(ball.centres) < 0.03


@pytest.mark.long_run
@pytest.mark.parametrize("seed", range(length(sample=4, full=20)))
def test_fetch_juggle_drop_flip_and_fetch_again_is_one_sound_take(seed):
    random = np.random.default_rng(seed)
    world = play_world(seed, random.uniform(0.5, 4) * np.exp(1j * random.uniform(-np.pi, np.pi)))
    performance = run(world, [Request(move) for move in MOVES], 40)["player"]
    assert [(outcome.request.name, outcome.status) for outcome in world.outcomes] == [(m, Status.PLAYED) for m in MOVES]
    assert_sound(performance)
    assert_no_ball_jumps(performance)
    assert depth_in_body(performance) < 0.01
    assert performance.take.position("head")[:, 2].min() < performance.take.root[:, 2].max() - 0.3  # It went over.


def test_a_basketball_is_picked_up_for_a_move_that_needs_it():
    world = play_world(1, -1.5 + 2j, "basketball")
    performance = run(world, [Request(move) for move in ("crossover", "jump", "left_instep", "between_legs")], 30)[
        "player"
    ]
    assert [outcome.status for outcome in world.outcomes] == [
        Status.PLAYED,
        Status.PLAYED,
        Status.REFUSED,
        Status.PLAYED,
    ]
    assert "no football" in world.outcomes[2].reason
    assert_sound(Performance(performance.take))
    assert_lifelike(performance)
    assert (performance.balls[0].contacts[-120:] == "floor").sum() in range(2, 6)  # It is being dribbled.
    assert_no_ball_jumps(performance)
    assert depth_in_body(performance) < 0.01


@pytest.mark.parametrize("scene", ["juggle", "dribble"])
@pytest.mark.parametrize("impulse", [(-60, 0, 0), (20, 70, 0), (200, 0, 0)])
def test_a_ball_lost_to_a_push_is_fetched_from_where_it_rolled(scene, impulse):
    performance = run(load_scene(scene).world(), [Push("chest", np.array(impulse, float), time=2.3)], 35)["player"]
    (ball,) = performance.balls
    speeds = rot.norm(np.diff(ball.centres, axis=0)) * 60
    assert ((speeds < 0.1) & (ball.contacts[1:] == "floor")).any()
    assert ball.centres[-120:, 2].max() > 0.6
    assert_no_ball_jumps(performance)


def test_a_users_take_fetches_its_ball_too(data):
    world = load_scene("dribble").world({"motion": str(data / "cmu/06_10.bvh"), "idle": "wait"})
    performance = run(world, [Request("dribble")], 6)["player"]
    assert world.outcomes[0].status == Status.PLAYED
    assert_no_ball_jumps(performance)
    assert jolts(performance.take).max() < 300


def test_a_dribbling_walk_that_waits_has_its_ball_on_the_floor_from_the_start():
    world = load_scene("walk").world({"dribble": True, "idle": "wait"})
    run(world, [], 0.5)
    assert len(world.balls) == 1
    performance = run(world, [Request("path", data=np.array([0, 4 + 0j]), time=1.0)], 10)["player"]
    (ball,) = performance.balls
    assert ball.centres[:60, 2] == pytest.approx(BASKETBALL.radius)
    assert ball.centres[:, 2].max() > 0.6
    assert_no_ball_jumps(performance)


@pytest.mark.parametrize("second", [4.8, 5.0, 5.8])
def test_spare_balls_leave_from_where_the_hands_are(second):
    events = [Request("5"), Request("direct", time=second)]
    assert_no_ball_jumps(run(play_world(0, 5 + 0j), events, second + 2)["player"])


@pytest.mark.parametrize("second", [1.02, 1.04, 1.15])
def test_a_drop_while_the_hands_are_still_rising_is_no_jump(second):
    events = [Request("531", time=1.0), Request("drop", time=second)]
    assert largest_jump(run(play_world(0, 5 + 0j), events, 3)["player"].take.positions()) < 0.02


def random_events(random, seconds, moves):
    events, time = [], 0.0
    while (time := time + random.exponential(3.0)) < seconds:
        kind = random.choice(["move", "path", "push", "cancel"], p=[0.65, 0.12, 0.08, 0.15])
        requests = [event for event in events if isinstance(event, Request)]
        if kind == "move":
            events.append(Request(str(random.choice([*moves, "nonsense"])), random.uniform(0.7, 1.6), time=time))
        elif kind == "path":
            events.append(Request("path", data=random.normal(0, 2, (random.integers(1, 4), 2)) @ [1, 1j], time=time))
        elif kind == "push":
            events.append(Push("chest", np.append(random.normal(0, 50, 2), 0), time=time))
        else:
            events.append(Cancel(requests[-1] if requests and random.random() < 0.6 else None, time=time))
    return events


@pytest.mark.long_run
def test_random_events_end_every_request_and_no_pose_jumps():
    seconds = length(sample=120, full=600)
    world, random = play_world(5, 2 + 0j), np.random.default_rng(5)
    events = random_events(random, seconds, skills_of_play().moves)
    performance = run(world, events, seconds + 60)["player"]
    requests = [event for event in events if isinstance(event, Request)]
    assert sorted(map(id, requests)) == sorted(id(outcome.request) for outcome in world.outcomes)
    assert {outcome.status for outcome in world.outcomes} == set(Status)
    assert sum(outcome.status == Status.PLAYED for outcome in world.outcomes) > seconds / 15
    assert largest_jump(performance.take.positions()) < 0.05
    assert_no_ball_jumps(performance)


def test_the_command_plays_it_and_pushes_any_scene(ball, refusal, tmp_path):
    words = ["--moves", ",".join(MOVES), "--seconds", 40, "--ball-at", "-1,2", "-o", tmp_path / "a.csv"]
    assert ball("synth", "play", *words) == (0, "", "")
    assert ball("synth", "walk", "--push", "1.5:0,200,0:head", "--seconds", 4, "-o", tmp_path / "b.csv") == (0, "", "")
    assert read_take(str(tmp_path / "b.csv")).root[:, 2].min() < 0.4
    assert "unknown body part" in refusal("synth", "juggle", "--push", "1:5,0,0:tail", "-o", tmp_path / "c.csv")
    assert "no basketball" in ball("synth", "play", "--moves", "crossover", "--seconds", 1, "-o", tmp_path / "c.csv")[2]
