import json
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from ball_character import Cancel, Push, Request, Status, load_scene, run
from ball_motion import feet, limits, read_take
from ball_motion import rotations as rot
from ball_motion.files import user_file
from ball_motion.formats.path import read_path
from ball_motion.mass import centre_of_mass
from ball_motion.performance import Performance
from ball_motion.take import join, on_floor
from ball_synthesis.skills.locomotion.directing import along_path, in_turn, start_of
from ball_synthesis.skills.locomotion.walker import Walker
from ball_synthesis.stunts import flight_of, stunt, whole_turn
from lengths import length
from lifelike import assert_lifelike
from soundness import assert_sound

SHOVE = np.array([0, 70.0, 0])
SHARP_PATHS = {
    "corners": np.array([0, 4, 4 + 3j, 1 + 3j]),
    "hairpin": np.array([0, 4, 0]),
    "zigzag": np.array([0, 2 + 1.5j, 4, 6 + 1.5j, 8]),
}
PATH_FIGURES = {
    "mean_stray_cm": 10,
    "worst_missed_cm": 60,
    "end_gap_cm": 30,
    "out_of_order_m": 3,
    "facing_error_deg": 25,
}


@cache
def loaded(scene, motion, dribble):
    return load_scene(scene).world({"motion": motion, "dribble": dribble})


def world_of(scene="walk", motion="", *, dribble=False, start=(0j, 0.0)):
    world = loaded(scene, motion, dribble)
    player = world.characters["player"]
    player.home, player.home_heading = start
    return world


def walker_of(world):
    return world.characters["player"].skills[0].walker


def walk_path(points, motion="", *, quick=False, dribble=False):
    world = world_of(motion=motion, dribble=dribble, start=start_of(points))
    return run(world, seconds=600, director=along_path(world, points, run=quick))["player"]


def play_in_turn(moves, seconds, power=1.0):
    world = world_of()
    return run(world, seconds=seconds, director=in_turn(world, moves, seconds, power))["player"]


def bare_walker(request, takes="", gait="rest", heading=0.0):
    """With no character, whose last pass would hide a knee that bends backwards or a foot in the floor."""
    motion = f"{request.getfixturevalue('data')}/cmu/{takes}" if takes else ""
    walker = Walker(world_of(motion=motion).characters["player"].skills[0].graph, heading=heading, area=100)
    walker.gait = gait
    return walker


def frames_of(walker, seconds):
    return join([walker.step() for _ in range(round(60 * seconds))])


def followed(walker, points):
    walker.follow(points)
    poses = []
    while walker.journey:
        poses.append(walker.step())
    return join(poses)


def endings(world):
    return [(outcome.request.name, outcome.status) for outcome in world.outcomes]


@pytest.mark.long_run
@pytest.mark.parametrize("takes", ["", "16_*.bvh"])
@pytest.mark.parametrize("name", length(sample=["s"], full=["eight", "s", "cross"]))
def test_a_path_is_sound_by_the_yardstick(data, tmp_path, takes, name):
    from ball_bringup.outputs import write

    path = data / "paths" / f"{name}.csv"
    performance = walk_path(read_path(path), f"{data}/cmu/{takes}" if takes else "")
    assert_sound(performance)
    assert assert_lifelike(performance)["pelvis_bob_cm"] <= 8
    write(performance, tmp_path / "t.csv")
    figures = json.loads(
        subprocess.check_output([sys.executable, data.parent / "tools/yardstick.py", "path", tmp_path / "t.csv", path])
    )
    assert {key: figures[key] for key, most in PATH_FIGURES.items() if figures[key] > most} == {}


@pytest.mark.parametrize("takes", ["", "16_*.bvh"])
@pytest.mark.parametrize("gait", ["walk", "run"])
@pytest.mark.parametrize("name", SHARP_PATHS)
def test_sharp_corners_are_lifelike_and_the_feet_pass_each_other(request, takes, gait, name):
    points = SHARP_PATHS[name]
    take = followed(bare_walker(request, takes, gait, start_of(points)[1]), points)
    assert_sound(Performance(take), down=0.35 if gait == "walk" else 0)
    assert assert_lifelike(Performance(take))["pelvis_bob_cm"] <= (6 if gait == "walk" else 18)
    track = on_floor(take.root)
    assert abs(track[:, None] - points).min(axis=0).max() < 0.6
    assert abs(track[-1] - points[-1]) < 0.1
    assert rot.norm(take.position("l_ankle") - take.position("r_ankle")).min() > 0.08


def test_a_runner_slows_for_a_corner_leans_into_it_and_brakes_behind_his_feet(request):
    take = followed(bare_walker(request, gait="run"), np.array([0, 8, 8 + 8j]))
    places = on_floor(take.root)
    speeds = abs(np.diff(places)) * 60
    feet_from_head = on_floor(take.positions()[:, feet.ANKLES].mean(axis=1) - take.position("head"))
    corner = abs(places - 8).argmin()
    assert speeds[corner] < 0.6 * speeds.max()
    outward = np.exp(-0.25j * np.pi)
    assert (feet_from_head[corner - 12 : corner + 12] / outward).real.mean() > 0.25
    is_braking = (places.imag > 6.5) & (places.imag < 7.7)
    assert feet_from_head[is_braking].imag.mean() > 0.05
    assert feet_from_head[(places.real > 0.2) & (places.real < 1.5)].real.mean() < -0.3


@pytest.mark.parametrize("takes", ["", "16_*.bvh"])
def test_wild_steering_asks_no_more_than_feet_can_give(request, takes):
    walker = bare_walker(request, takes)
    parts = []
    for steering in [(6, 0), (6, 3), (6, -3), (-2, 0), (0, 2), (4, 0), (0, 0)]:
        walker.steer(*steering)
        parts.append(frames_of(walker, 1.8))
    assert_sound(Performance(join(parts)), down=0)
    assert_lifelike(Performance(join(parts)))


def test_a_runner_brakes_before_he_jumps(request):
    walker = bare_walker(request)
    walker.set_gait("run")
    frames_of(walker, 2)
    walker.act("jump")
    take = frames_of(walker, 2.5)
    assert_lifelike(Performance(take))
    crouch = take.root[: take.root[:, 2].argmax(), 2].argmin()
    assert abs(on_floor(take.positions()[crouch, feet.ANKLES] - take.root[crouch])).max() < 0.35


@pytest.mark.parametrize("takes", ["", "16_*.bvh"])
def test_a_walker_who_stands_keeps_shifting_his_weight_on_the_spot(request, takes):
    take = frames_of(bare_walker(request, takes), 28)
    assert_lifelike(Performance(take))
    assert 0.04 < np.ptp(take.root[len(take) // 2 :, 1]) < 0.1
    assert np.ptp(take.positions()[:, feet.TOES], axis=0).max() < 0.01


def test_a_dribbler_who_is_steered_keeps_the_ball_on_a_true_flight():
    steerings = [(1, 0), (1, 2), (0, 0), (1, -2), (0, 2), (1, 0)]
    requests = [Request("steer", data=(*own, 1.0), time=0.9 * number) for number, own in enumerate(steerings)]
    performance = run(world_of(dribble=True), requests, 7)["player"]
    assert_sound(performance)
    assert_lifelike(performance)


@pytest.mark.parametrize("takes", ["", "06_0[2456].bvh"])
def test_the_ball_is_kept_along_a_path(request, takes):
    motion = f"{request.getfixturevalue('data')}/cmu/{takes}" if takes else ""
    performance = walk_path(np.array([[0, 0], [6, 0], [8, 5]]), motion, dribble=True)
    assert_sound(performance, down=0.3)
    assert_lifelike(performance)
    assert rot.norm((performance.balls[0].centres - performance.take.root)[:, :2]).max() < 1.2


def test_a_run_is_quicker_and_a_spreadsheets_path_reads_the_same(tmp_path):
    (tmp_path / "a.csv").write_text("My path\n\nX (m);Y (m)\n0;0\n8,5;0\n\n8,5;9,25\n")
    points = read_path(tmp_path / "a.csv")
    assert points.tolist() == [[0, 0], [8.5, 0], [8.5, 9.25]]
    walked, ran = (walk_path(points, quick=quick) for quick in (False, True))
    assert len(ran.take) < 0.5 * len(walked.take)
    assert_sound(ran, down=0)
    assert ran.take.root[-1, :2] == pytest.approx(points[-1], abs=0.3)


def test_steering_starts_turns_backs_and_stops():
    steerings = [(1, 0), (1, np.pi / 6), (-1, 0)]  # The last one lapses.
    requests = [Request("steer", data=(*steering, 3.0), time=3 * number) for number, steering in enumerate(steerings)]
    ends = run(world_of(), requests, 15.1)["player"].take.root[::180]
    ahead, turning, back, _, still = np.diff(ends, axis=0)[:, :2]
    assert ahead == pytest.approx([2.8, 0], abs=0.4)
    assert turning == pytest.approx([1.9, 1.8], abs=0.5)
    assert back[1] < -1.5
    assert rot.norm(still) < 0.1


def test_every_move_plays_soundly():
    moves = [move for own in world_of().characters["player"].moves for move in ("walk", own)]
    performance = play_in_turn(moves, 2.4 * len(moves), power=1.3)
    assert_sound(performance, down=0.25)


@pytest.mark.parametrize("takes", [[], ["135_04.bvh", "14_02.bvh"]])
def test_from_guard_an_action_shows_within_three_tenths_of_a_second(request, takes):
    world = world_of("spar", ",".join(f"{request.getfixturevalue('data')}/cmu/{take}" for take in takes))
    idle = run(world, seconds=2)["player"].take.positions()
    for number, move in enumerate(world.characters["player"].moves[1:]):
        now = 0.2 + 0.05 * number
        told = run(world, [Request(move, time=now)], now + 0.3)["player"].take.positions()
        assert rot.norm(told - idle[: len(told)]).max() > 0.1, move


@pytest.mark.parametrize(
    ("name", "fps", "turns"),
    [("pybullet:backflip", None, 2), ("mass_backflip.bvh", 60, 2), ("car_jump_turn.bvh", None, 2.5)],
)
def test_a_stunt_turns_twice_in_a_true_flight(request, name, fps, turns):
    source = read_take(name if ":" in name else request.getfixturevalue("data") / "acrobatics" / name, source_fps=fps)
    take = stunt(source, turns=2)
    first, last = flight_of(take)
    velocity = np.diff(centre_of_mass(take.positions()), axis=0) * 60
    assert rot.norm(whole_turn(take)) / (2 * np.pi) == pytest.approx(turns, abs=0.1)
    np.testing.assert_allclose(np.diff(velocity[first + 1 : last - 1], axis=0) * 60 - [0, 0, -9.81], 0, atol=0.49)
    assert all(rot.norm(velocity[edge] - velocity[edge - 1]) < 0.7 for edge in (first, last))
    assert take.positions()[..., 2].min() > -0.005
    assert take.position("head")[last + 30, 2] > take.root[last + 30, 2] > 0.4
    np.testing.assert_allclose(take.positions()[[0, -1]], source.positions()[[0, -1]], atol=0.04)


def test_power_widens_a_move_within_the_joints_ranges():
    plain, *louder = (stunt(read_take("pybullet:jump"), power=power) for power in (1, 1.5, 3))
    swings = [np.ptp(limits.joint_vectors(take.rotations)[:, 6], axis=0).max() for take in (plain, *louder)]
    assert swings == sorted(swings)
    assert plain.root[:, 2].max() + 0.05 < louder[1].root[:, 2].max()
    assert (limits.excess(louder[1].rotations).max(axis=0) <= limits.excess(plain.rotations).max(axis=0) + 0.2)[
        :10
    ].all()
    np.testing.assert_allclose(louder[1].positions()[[0, -1]], plain.positions()[[0, -1]], atol=0.01)


def test_the_graph_is_cached_plotted_and_survives_a_damaged_cache(ball, tmp_path):
    first = ball("graph", "--plot", tmp_path / "a.png")[1]
    for file in user_file("cache", "graphs").iterdir():
        file.write_bytes(file.read_bytes()[:100])
    assert ball("graph")[1] == first == ball("graph")[1]
    assert "walk 14" in first
    assert (tmp_path / "a.png").exists()


def test_moves_that_do_not_fit_are_named():
    take = play_in_turn(["jump", "flip", "kick"], 2).take
    assert take.warnings == ("2 s leave no time for flip, kick; give more seconds",)


def test_what_cannot_be_done_is_told_why(refusal, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,1\n")
    assert "two or more points" in refusal("synth", "walk", "--path", tmp_path / "a.csv", "-o", tmp_path / "b.csv")
    assert "do not connect" in refusal("synth", "walk", "--motion", "pybullet:cartwheel", "-o", tmp_path / "b.csv")
    assert "no flight" in refusal(
        "synth", "stunt", "--motion", "pybullet:punch", "--turns", 2, "-o", tmp_path / "b.csv"
    )


def test_a_long_path_is_planned_a_few_seconds_at_a_time():
    world = world_of()
    world.reset()
    world.send([Request("path", data=np.array([0, 2500, 2500 + 2500j]))])
    for second in range(2, 22, 2):
        frame = world.step(second)
        assert len(walker_of(world).plan.frames) < 15 * 60
    metres = frame.poses["player"].root[0, 0]
    assert metres > 17
    assert frame.activities["player"].until == pytest.approx(5000 / (metres / 20), rel=0.15)


@pytest.mark.parametrize(
    "goal_at", [lambda t: 4 + 2j + 0.01 * np.sin(90 * t), lambda t: 0.6 + 0.4 * t, lambda t: 3 * np.exp(0.2j * t)]
)
def test_a_stream_of_goals_is_followed_soundly_with_few_plans(goal_at):
    world = world_of()
    goals = [Request("path", data=np.array([goal_at(min(time, 10))]), time=time) for time in np.arange(16 * 30) / 30]
    performance = run(world, goals, 16)["player"]
    assert_sound(performance)
    assert abs(on_floor(performance.take.root[-1]) - goal_at(10)) < 0.3
    assert walker_of(world).plan.version < 3 * 16


@pytest.mark.parametrize(("stamp", "begins"), [(0.0, 2.0), (0.5, 0.5)])
def test_a_queue_shows_a_gait_but_a_later_command_is_obeyed_at_once(stamp, begins):
    world = world_of()
    world.reset()
    world.send([Request("walk"), Request("flip", time=stamp)])
    moves = [world.step(tick / 60).activities["player"].move for tick in range(300)]
    assert moves.index("flip") / 60 == pytest.approx(begins, abs=0.06)
    assert moves[0] == moves[-1] == "walk"


def test_a_later_move_or_a_cancel_ends_a_path():
    world = world_of()
    path = Request("path", data=np.array([0, 20]))
    for ending in (Request("stand", time=2), Cancel(path, time=2)):
        take = run(world, [path, ending], 5)["player"].take
        assert endings(world)[0] == ("path", Status.CANCELLED)
        assert 1 < take.root[-1, 0] < 3


def test_a_path_goes_on_after_a_push_from_where_it_was():
    world = world_of()
    path = Request("path", data=np.array([0, 5, 5 + 2j]))
    take = run(world, [path, Push("chest", SHOVE, time=3)], 13)["player"].take
    assert endings(world) == [("path", Status.PLAYED)]
    assert take.root[180:, 0].min() > 2
    assert abs(on_floor(take.root[-1]) - (5 + 2j)) < 0.3


def test_a_gait_goes_on_after_a_push():
    take = run(world_of(), [Request("walk"), Push("chest", SHOVE, time=1)], 6)["player"].take
    assert rot.norm(take.root[-1] - take.root[-60]) > 0.7


def test_a_dribbled_ball_that_is_lost_is_fetched_and_the_path_goes_on():
    world = world_of(dribble=True)
    performance = run(world, [Request("path", data=np.array([0, 6])), Push("chest", SHOVE, time=3)], 30)["player"]
    (ball,) = performance.balls
    assert endings(world) == [("path", Status.PLAYED)]
    assert rot.norm(np.diff(ball.centres, axis=0)).max() * 60 < 15
    assert rot.norm((ball.centres - performance.take.root)[-60:, :2]).max() < 1
    assert np.ptp(ball.centres[-60:, 2]) > 0.5


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("path", None),
        ("path", "north"),
        ("path", [1, 1]),
        ("path", [np.nan]),
        ("path", [0, 1e9]),
        ("steer", None),
        ("steer", (np.inf, 0, 1)),
    ],
)
def test_bad_data_is_refused_both_while_walking_and_after_a_push(name, data):
    world = world_of()
    bad = Request(name, data=data, time=0.1)
    run(world, [bad], 0.3)
    assert endings(world) == [(name, Status.REFUSED)]
    reason = world.outcomes[0].reason

    run(world, [Push("chest", SHOVE, time=0.05), bad], 3)
    assert endings(world) == [(name, Status.REFUSED)]
    assert world.outcomes[0].reason == reason
