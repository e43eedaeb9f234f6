import json
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from ball_motion import limits, read_take
from ball_motion import rotations as rot
from ball_motion.files import user_file
from ball_motion.formats.path import read_path
from ball_motion.mass import centre_of_mass
from ball_motion.performance import Performance
from ball_motion.take import join, on_floor
from ball_synthesis.skills.clips.sequencer import Request
from ball_synthesis.skills.locomotion.loading import load_graph
from ball_synthesis.skills.locomotion.play import play_moves, walk_path
from ball_synthesis.skills.locomotion.walker import Walker
from ball_synthesis.stunts import flight_of, stunt, whole_turn
from soundness import assert_sound

graph_of = cache(lambda kind, *motion: load_graph(kind, motion))
PATH_FIGURES = {
    "mean_stray_cm": 10,
    "worst_missed_cm": 60,
    "end_gap_cm": 30,
    "out_of_order_m": 3,
    "facing_error_deg": 25,
}


def run(walker, start, seconds):
    poses = []
    for time in start + np.arange(round(seconds * 60)) / 60:
        walker.advance(time)
        poses.append(walker.poses(np.array([time])).positions()[0])
    return np.array(poses)


@pytest.mark.parametrize("takes", ["", "16_*.bvh"])
@pytest.mark.parametrize("name", ["eight", "s", "cross"])
def test_a_path_is_sound_by_the_yardstick(data, tmp_path, takes, name):
    from ball_bringup.outputs import write

    path = data / "paths" / f"{name}.csv"
    performance = walk_path(graph_of("walk", *[f"{data}/cmu/{takes}"] * bool(takes)), read_path(path))
    assert_sound(performance)
    write(performance, tmp_path / "t.csv")
    figures = json.loads(
        subprocess.check_output([sys.executable, data.parent / "tools/yardstick.py", "path", tmp_path / "t.csv", path])
    )
    assert {key: figures[key] for key, most in PATH_FIGURES.items() if figures[key] > most} == {}


@pytest.mark.parametrize("takes", ["", "06_0[2456].bvh"])
def test_the_ball_is_kept_along_a_path(request, takes):
    motion = [f"{request.getfixturevalue('data')}/cmu/{takes}"] if takes else []
    performance = walk_path(graph_of("dribble", *motion), np.array([[0, 0], [6, 0], [8, 5]]), dribble=True)
    assert_sound(performance, down=0.3)
    assert rot.norm((performance.balls[0].centres - performance.take.root)[:, :2]).max() < 1.2


def test_a_run_is_quicker_and_a_spreadsheets_path_reads_the_same(tmp_path):
    (tmp_path / "a.csv").write_text("My path\n\nX (m);Y (m)\n0;0\n8,5;0\n\n8,5;9,25\n")
    points = read_path(tmp_path / "a.csv")
    assert points.tolist() == [[0, 0], [8.5, 0], [8.5, 9.25]]
    walked, ran = (walk_path(graph_of("walk"), points, run=quick) for quick in (False, True))
    assert len(ran.take) < 0.5 * len(walked.take)
    assert_sound(ran, down=0)
    assert ran.take.root[-1, :2] == pytest.approx(points[-1], abs=0.3)


def test_steering_starts_turns_backs_and_stops():
    walker, ends = Walker(graph_of("walk")), [np.zeros(3)]
    for number, steering in enumerate([(1, 0), (1, np.pi / 6), (-1, 0), (0, 0), (0, 0)]):
        walker.steer(*steering)
        ends.append(run(walker, 3 * number, 3)[-1, 0])
    ahead, turning, back, _, still = np.diff(ends, axis=0)[:, :2]
    assert ahead == pytest.approx([2.8, 0], abs=0.4)
    assert turning == pytest.approx([1.9, 1.8], abs=0.5)
    assert back[1] < -1.5
    assert rot.norm(still) < 0.1


def test_every_move_plays_soundly():
    moves = [move for move in Walker(graph_of("walk")).moves for move in ("walk", move)]
    performance = play_moves(graph_of("walk"), 2.4 * len(moves), moves, spar=False, power=1.3)
    assert_sound(performance, down=0.25)


@pytest.mark.parametrize("takes", [[], ["135_04.bvh", "14_02.bvh"]])
def test_from_guard_an_action_shows_within_three_tenths_of_a_second(request, takes):
    graph = graph_of("spar", *(f"{request.getfixturevalue('data')}/cmu/{take}" for take in takes))
    for number, move in enumerate(Walker(graph, rival=0.88).moves[1:]):
        idle, told = Walker(graph, rival=0.88), Walker(graph, rival=0.88)
        for walker in (idle, told):
            run(walker, 0, now := 0.2 + 0.05 * number)
        told.request(Request(move))
        assert rot.norm(run(told, now, 0.3) - run(idle, now, 0.3)).max() > 0.1, move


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
    take = play_moves(graph_of("walk"), 2, ["jump", "flip", "kick"], spar=False).take
    assert take.warnings == ("2 s leave no time for flip, kick; give more seconds",)


def test_what_cannot_be_done_is_told_why(refusal, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,1\n")
    assert "two or more points" in refusal("synth", "walk", "--path", tmp_path / "a.csv", "-o", tmp_path / "b.csv")
    assert "do not connect" in refusal("synth", "walk", "--motion", "pybullet:cartwheel", "-o", tmp_path / "b.csv")
    assert "no flight" in refusal(
        "synth", "stunt", "--motion", "pybullet:punch", "--turns", 2, "-o", tmp_path / "b.csv"
    )


def test_a_long_path_is_planned_a_few_seconds_at_a_time():
    walker = Walker(graph_of("walk"))
    walker.ask_for_path(np.array([0, 2500, 2500 + 2500j]))
    for second in range(0, 20, 2):
        pelvis = run(walker, second, 2)[-1, 0]
        assert len(walker.motion[0]) < 15 * 60
    assert pelvis[0] > 17
    assert walker.busy_until == pytest.approx(5000 / (pelvis[0] / 20), rel=0.15)


@pytest.mark.parametrize(
    "goal_at", [lambda t: 4 + 2j + 0.01 * np.sin(90 * t), lambda t: 0.6 + 0.4 * t, lambda t: 3 * np.exp(0.2j * t)]
)
def test_a_stream_of_goals_is_followed_soundly_with_few_plans(goal_at):
    walker, poses = Walker(graph_of("walk")), []
    for time in np.arange(16 * 60) / 60:
        walker.ask_for_path(np.array([goal_at(min(time, 10))], dtype=complex))
        walker.advance(time)
        poses.append(walker.poses(np.array([time])))
    assert_sound(Performance(join(poses)))
    assert abs(on_floor(poses[-1].root[0]) - goal_at(10)) < 0.3
    assert walker.version < 3 * 16
