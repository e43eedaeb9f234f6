"""Short runs of what benchmarks/keepup.py measures at length, judged by the simulator's own state."""

import copy
import csv
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import Image

pytest.importorskip("mujoco", reason="the extra `robot` is not installed")

from ball_motion.errors import BallError
from ball_robots.keepup.balls import choose_ball
from ball_robots.keepup.control.biped import Biped
from ball_robots.keepup.loop import Loop
from ball_robots.keepup.player import load_player
from ball_robots.keepup.recording import record
from ball_robots.keepup.signals import MotorCommand
from ball_robots.keepup.simulation.bounce import damping_for
from ball_robots.keepup.simulation.conditions import Conditions
from ball_robots.keepup.simulation.simulator import TICK
from ball_robots.robot_file import robot_file

player = cache(load_player)
ARMS = ["panda", "ur5"]


@cache
def _playing(robot):
    loop = Loop(player(robot), choose_ball("", player(robot)), Conditions(seed=500))
    while loop.simulator.score.touches < 3:
        loop.step()
        assert loop.simulator.time < 5
    return loop


def playing(robot):
    """A loop of one's own, just after the third touch."""
    return copy.deepcopy(_playing(robot), {id(player(robot)): player(robot)})


def go_on(loop, seconds):
    loop.run_until(loop.simulator.time + seconds)
    return loop.simulator.score


def mean_rise(recording):
    touches = np.flatnonzero(np.diff(recording.touches) > 0) + 1
    heights = recording.ball.centres[:, 2]
    return np.mean([heights[start:end].max() - heights[start] for start, end in zip(touches, touches[1:])])


def links_on_floor(simulator):
    model = simulator.model
    bodies = model.geom_bodyid[simulator.data.contact.geom]
    return {model.body(max(pair)).name for pair in bodies if min(pair) == 0} - {"the ball"}


@pytest.mark.parametrize("robot", ARMS)
def test_an_arm_keeps_it_up_within_its_limits_at_the_height_and_place_asked(robot):
    loop = playing(robot)
    for move, power, height in (("higher", 1.5, 0.45), ("lower", 2.5, 0.2)):
        loop.controller.ask(move, power)
        loop.controller.ask("left")
        go_on(loop, 3.5)
        recording = record(loop, 3)
        assert mean_rise(recording) == pytest.approx(height, rel=0.15)
    assert recording.ball.centres[:, 1].mean() == pytest.approx(0.2, abs=0.03)
    assert recording.score.drops == 0
    assert max(peak.share for peak in recording.peaks.values()) < 0.8
    assert loop.controller.status().count.touches == pytest.approx(recording.score.touches, abs=1)
    with pytest.raises(BallError, match="no further to the left"):
        loop.controller.ask("left")


def test_a_slow_arm_has_time_to_dip_between_the_lowest_bounces():
    loop = Loop(player("panda"), choose_ball("", player("panda")), Conditions(seed=2000))
    loop.controller.ask("lower", 3)
    go_on(loop, 6)
    recording = record(loop, 3)
    assert mean_rise(recording) == pytest.approx(0.15, rel=0.15)
    assert recording.score.drops == 0


def test_the_restitution_is_learnt():
    ur5 = player("ur5")
    for seed in (0, 18):  # A livelier ball and a deader one.
        loop = Loop(ur5, choose_ball("", ur5), Conditions(seed=seed, mismatch=0.2))
        loop.run_until(9)
        learnt = loop.controller.status().restitution
        livelier, deader = (replace(loop.simulator.ball, restitution=learnt + change) for change in (0.03, -0.03))
        assert damping_for(livelier) < -loop.simulator.model.pair_solref[0, 1] < damping_for(deader)
        assert abs(learnt - loop.simulator.ball.restitution) > 0.06


def test_the_g1_keeps_it_up_on_one_foot_and_then_on_the_other():
    loop = playing("g1")
    loop.controller.ask("higher")
    go_on(loop, 2)
    recording = record(loop, 3)
    assert mean_rise(recording) == pytest.approx(0.4, rel=0.15)
    assert set(recording.ball.contacts) == {"", "right_ankle_roll_link"}
    assert links_on_floor(loop.simulator) == {"left_ankle_roll_link"}

    loop.controller.ask("left")
    score = go_on(loop, 6)
    assert set(record(loop, 1.5).ball.contacts) == {"", "left_ankle_roll_link"}
    assert links_on_floor(loop.simulator) == {"right_ankle_roll_link"}
    assert (len(score.rallies), score.falls) == (2, 0)


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_the_g1_steps_out_of_a_push_on_one_foot(degrees):
    loop = playing("g1")
    angle = np.radians(degrees)
    loop.simulator.push("torso_link", 10 * np.array([np.cos(angle), np.sin(angle), 0]))
    go_on(loop, 0.2)
    assert loop.controller.status().stage == "recovering"
    go_on(loop, 1.3)
    assert loop.simulator.true_state().base.position[2] > 0.65
    assert np.linalg.norm(loop.simulator.true_state().base.velocity) < 0.4


def test_the_g1_squares_its_feet_after_crossing_them_and_plays_on():
    loop = playing("g1")
    loop.simulator.push("pelvis", np.array([0, 10.0, 0]))
    score = go_on(loop, 8)
    assert score.falls == 0
    assert len(score.rallies) == 2
    assert score.touches >= 2


def lose_camera(loop):
    loop.simulator.sightings = list


def lose_joint_states(loop):
    loop.controller.step = lambda state: loop.controller.step_blind(state.time)


def disable(loop):
    loop.controller.disable()


@pytest.mark.parametrize("fault", [lose_camera, lose_joint_states, disable])
@pytest.mark.parametrize("robot", ["panda", "g1"])
def test_it_comes_to_rest(robot, fault):
    loop = playing(robot)
    go_on(loop, 0.2)
    fault(loop)
    score = go_on(loop, 2.5)
    assert abs(loop.simulator.true_state().speeds).max() < 0.1
    assert score.falls == 0
    if robot == "g1":
        assert links_on_floor(loop.simulator) == {"left_ankle_roll_link", "right_ankle_roll_link"}


def test_nothing_holds_the_robot_up_or_steers_the_ball():
    loop = playing("g1")
    simulator = loop.simulator
    recording = record(loop, 1.5)
    is_free = recording.ball.contacts == ""
    accelerations = np.diff(recording.ball.centres, n=2, axis=0)[is_free[:-2] & is_free[1:-1] & is_free[2:]] / TICK**2
    assert len(accelerations) > 250
    assert abs(accelerations - [0, 0, -9.81]).max() < 1e-6

    zeros = np.zeros(len(simulator.player.joints))
    simulator.command(MotorCommand(zeros, zeros, zeros, zeros, zeros))
    while not simulator.score.falls:
        simulator.step()
        assert simulator.time < 8
    touches = sum(simulator.score.rallies)
    for _ in range(400):
        simulator.step()
    assert simulator.true_state().base.position[2] > 0.7  # It has been stood up again,
    assert (sum(simulator.score.rallies), simulator.score.falls) == (touches, 1)  # and that is no touch.


def test_the_motors_keep_to_the_torque_and_speed_that_the_urdf_states():
    simulator = playing("g1").simulator
    g1 = simulator.player
    wrist = g1.names.index("left_wrist_roll_joint")
    state = simulator.true_state()
    torques = 1000.0 * (np.arange(len(g1.joints)) == wrist)
    holding = (torques == 0) * g1.efforts
    simulator.command(MotorCommand(state.angles, 0 * torques, 4 * holding, 0.03 * holding, torques))
    for _ in range(9):
        simulator.step()
    assert 0.9 < simulator.peak_torques[wrist] / g1.efforts[wrist] <= 1
    assert simulator.peak_speeds[wrist] == pytest.approx(g1.top_speeds[wrist], rel=0.1)


def test_the_camera_is_noisy_late_and_sometimes_blind():
    loop = playing("ur5")
    simulator = loop.simulator
    delivered = simulator.sightings
    seen = []

    def listened_to():
        sightings = delivered()
        seen.extend((simulator.time, sighting) for sighting in sightings)
        return sightings

    simulator.sightings = listened_to
    recording = record(loop, 6)
    frames = [round((sighting.time - recording.motion.times[0]) / TICK) for _, sighting in seen[3:]]
    errors = np.array([sighting.position for _, sighting in seen[3:]]) - recording.ball.centres[frames]
    assert [now - sighting.time for now, sighting in seen] == pytest.approx([0.02] * len(seen))
    assert 550 < len(seen) < 598
    assert np.median(abs(errors)) / 0.6745 == pytest.approx(0.002, rel=0.1)


def test_the_jacobians_and_drift_agree_with_finite_differences():
    g1 = player("g1")
    biped = Biped(g1, g1.anatomy, choose_ball("", g1))
    model = biped.model
    frame = biped.strikers[0]
    v = np.random.default_rng(0).normal(size=model.size)
    places = []
    for seconds in (-1e-4, 1e-4, 0.0):
        model.place(model.moved(biped.standing, v * seconds), v)
        places.append(model.pose(frame)[0])
    before, after, now = places
    assert model.jacobian(frame)[:3] @ v == pytest.approx((after - before) / 2e-4, abs=1e-5)
    assert model.drift(frame)[:3] == pytest.approx((after - 2 * now + before) / 1e-8, abs=1e-4)


def test_simulate_writes_a_table_that_repeats_with_its_seed(ball, tmp_path):
    def simulate(name, seed):
        words = ["--seconds", 3, "--seed", seed, "--ask", "higher@9", "-o", tmp_path / name]
        status, output, errors = ball("simulate", "--robot", "panda", *words)
        assert status == 0
        assert "higher at 9 s comes after the end" in errors
        return output, (tmp_path / name).read_text()

    output, table = simulate("a.csv", 7)
    assert simulate("b.csv", 7)[1] == table != simulate("c.csv", 8)[1]
    rows = list(csv.DictReader(table.splitlines()))
    assert float(rows[1]["t"]) == TICK
    assert {"base_qw", "panda_joint7", "panda_joint7_effort", "ball0_x", "ball0_qw"} < set(rows[0])
    contacts = [row["ball0_contact"] for row in rows]
    touches = sum(pair == ("", "paddle") for pair in zip(contacts, contacts[1:]))
    assert f"touches: {touches} " in output
    assert touches == 4
    assert "drops: 0" in output
    assert "peak effort" in output


def test_a_bare_urdf_gets_a_paddle_and_a_place_to_play(ball, tmp_path):
    urdf = player("panda").urdf.name
    status, output, errors = ball("simulate", "--robot", urdf, "--seconds", 3, "-o", tmp_path / "strip.png")
    assert (status, errors) == (0, "")
    assert "touches: 4 " in output
    assert np.asarray(Image.open(tmp_path / "strip.png")).std() > 10


@pytest.mark.parametrize(
    ("paddle", "advice"),
    [
        ("{home: [3, 0, 1]}", "cannot hold its paddle level at [3.00, 0.00, 1.00]"),
        ("{link: nowhere}", "unknown link 'nowhere'"),
        ("{radius: 9}", "from 0.03 to 0.3"),
        ("{normal: [0, 0, 0]}", "not all zero"),
        ("{size: 1}", "unknown key of the paddle"),
    ],
)
def test_a_bad_paddle_is_refused(refusal, tmp_path, paddle, advice):
    settings = robot_file("ur5").read_text().partition("paddle:")[0]
    (tmp_path / "arm.yaml").write_text(f"{settings}paddle: {paddle}\n")
    assert advice in refusal("simulate", "--robot", tmp_path / "arm.yaml", "-o", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--robot", "talos"], "no instep"),
        (["--robot", "ur5", "--ball", "rugby"], "tennis, size3"),
        (["--robot", "ur5", "--delay", "20"], "0.2"),
        (["--robot", "ur5", "--ask", "jump@2"], "higher, lower"),
    ],
)
def test_bad_arguments_are_refused(refusal, tmp_path, words, advice):
    assert advice in refusal("simulate", *words, "-o", tmp_path / "out.csv")
