"""What `ball retarget` reports and writes."""

import json
import pickle
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree as xml

import numpy as np
import pytest
from PIL import Image

from ball_motion import read_take
from ball_motion import rotations as rot
from ball_motion.formats.table import write_table
from ball_motion.performance import BallTrack, Performance
from ball_robots import load_robot, retarget
from ball_robots.reports.advice import report_warnings
from ball_robots.reports.masses import placeholder_inertias
from ball_robots.reports.report import dynamics_of, make_report
from ball_robots.reports.support import distances_outside
from ball_robots.retargeter import Retargeter
from ball_robots.trace import follow_take
from ball_synthesis.takes import load_source

pytest.importorskip("pinocchio")

GRAVITY = 9.81
LINK_MASS = 2.0
LINK_LENGTH = 0.3


def arm(*, mass=LINK_MASS, effort=500, speed=20):
    """An arm on a post, whose links lie level in the zero pose. Each has its mass at its middle."""
    inertial = f'<inertial><origin xyz="{LINK_LENGTH / 2} 0 0"/><mass value="{mass}"/></inertial>' if mass else ""
    shape = f'<visual><origin xyz="{LINK_LENGTH / 2} 0 0"/><geometry><box size="0.25 0.03 0.03"/></geometry></visual>'
    parts = ['<robot name="arm"><link name="l0"/>']
    for number, axis in enumerate(["0 0 1", "0 1 0", "0 1 0", "0 1 0"], start=1):
        origin = "0 0 0.8" if number == 1 else f"{LINK_LENGTH} 0 0"
        parts.append(
            f'<link name="l{number}">{inertial}{shape}</link><joint name="j{number}" type="revolute">'
            f'<parent link="l{number - 1}"/><child link="l{number}"/><origin xyz="{origin}"/><axis xyz="{axis}"/>'
            f'<limit lower="-2.8" upper="2.8" effort="{effort}" velocity="{speed}"/></joint>'
        )
    parts.append(
        '<link name="tip"/><joint name="flange" type="fixed"><parent link="l4"/><child link="tip"/>'
        f'<origin xyz="{LINK_LENGTH} 0 0"/></joint></robot>'
    )
    Path("arm.urdf").write_text("".join(parts))
    Path("arm.yaml").write_text("urdf: arm.urdf\nlinks: {tool: tip}\nrest: {j2: -1.0, j3: 1.4, j4: 0.9}\nscale: 0.4")
    return "arm.yaml"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def report(ball):
    """Retargets the punch, and gives the report's data and what was said on stderr."""

    def call(robot, *words):
        status, output, errors = ball("retarget", "pybullet:punch", "--robot", robot, "--json", "-o", "a.csv", *words)
        assert status == 0, errors
        return json.loads(output, parse_constant=pytest.fail), errors

    return call


@pytest.fixture(scope="module")
def g1():
    return Retargeter(*load_robot("g1"))


def test_a_level_arm_at_rest_needs_the_torques_of_its_levers():
    retargeter = Retargeter(*load_robot(arm()))
    trace = follow_take(retargeter, read_take("pybullet:punch")[:3])
    level = replace(trace, motion=replace(trace.motion, angles=np.zeros((3, 4))))
    moving, still = dynamics_of(retargeter).loads(level)
    levers = np.array([0, 0.5 + 1.5 + 2.5, 0.5 + 1.5, 0.5]) * LINK_LENGTH
    np.testing.assert_allclose(moving.torques[1], -LINK_MASS * GRAVITY * levers, atol=1e-9)
    np.testing.assert_allclose(still.torques, moving.torques, atol=1e-9)


def test_a_swaying_humanoid_has_the_torques_and_zero_moment_point_that_mujoco_finds(g1):
    """MuJoCo reads the URDF and differentiates the poses by itself. The left foot alone carries the robot."""
    mujoco = pytest.importorskip("mujoco")
    fps = 200.0
    standing = follow_take(g1, replace(load_source("builtin:guard").take[[0] * 81], fps=fps))
    wave = np.sin(2 * np.pi * 0.7 * standing.motion.times + 0.5)[:, None]
    motion = replace(
        standing.motion,
        base_positions=standing.motion.base_positions + wave * [0.04, 0.03, 0.05],
        base_rotations=rot.multiply(rot.from_rotvec(wave * [0.1, 0.2, 0.5]), standing.motion.base_rotations),
        angles=standing.motion.angles + wave * np.linspace(-0.4, 0.4, len(g1.urdf.names)),
    )
    wide_soles = standing.soles + np.array([[-1, 1, 0], [-1, -1, 0], [1, 1, 0], [1, -1, 0]])
    wide_soles = np.round(wide_soles)  # Whole metres make them square, and wide enough to hold the point.
    trace = replace(standing, motion=motion, soles=wide_soles, planted=np.tile([True, False], (81, 1)))
    loads, _ = dynamics_of(g1).loads(trace)

    model = mujoco.MjModel.from_xml_string(_floating_without_shapes(g1.urdf))
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
    data = mujoco.MjData(model)
    order = [g1.urdf.names.index(model.joint(index).name) for index in range(1, model.njnt)]
    poses = np.column_stack([motion.base_positions, motion.base_rotations[:, [3, 0, 1, 2]], motion.angles[:, order]])
    before, after = np.zeros((2, model.nv))
    mujoco.mj_differentiatePos(model, before, 1 / fps, poses[39], poses[40])
    mujoco.mj_differentiatePos(model, after, 1 / fps, poses[40], poses[41])
    data.qpos[:] = poses[40]
    data.qvel[:] = (before + after) / 2
    data.qacc[:] = (after - before) * fps
    mujoco.mj_inverse(model, data)

    jacobian = np.zeros((6, model.nv))
    mujoco.mj_jac(model, data, jacobian[:3], jacobian[3:], np.zeros(3), model.body("left_ankle_roll_link").id)
    wrench = np.linalg.solve(jacobian[:, :6].T, data.qfrc_inverse[:6])
    torques = (data.qfrc_inverse - wrench @ jacobian)[6:]
    assert abs(torques).max() > 20
    np.testing.assert_allclose(loads.torques[40, order], torques, atol=0.1)
    np.testing.assert_allclose(loads.zero_moment_points[40, :2], [-wrench[4], wrench[3]] / wrench[2], atol=3e-4)


def _floating_without_shapes(urdf):
    source = xml.fromstring(urdf.text)
    robot = xml.fromstring(
        '<robot name="a"><link name="world"/><joint name="free" type="floating">'
        f'<parent link="world"/><child link="{urdf.root}"/></joint></robot>'
    )
    for link in source.findall("link"):
        xml.SubElement(robot, "link", name=link.get("name")).extend(link.findall("inertial"))
    robot.extend(source.findall("joint"))
    return xml.tostring(robot, encoding="unicode")


def test_a_point_between_the_feet_is_supported_only_while_both_are_down():
    left = np.array([[0, 0.2, 0], [0, 0.1, 0], [0.2, 0.2, 0], [0.2, 0.1, 0]])
    soles = np.tile([left, left - [0, 0.3, 0]], (4, 1, 1, 1))
    points = np.array([[0.1, 0, 0], [0.1, 0, 0], [0.25, 0, 0], [5, 0, 0]])
    planted = np.array([[True, True], [False, True], [True, True], [False, False]])
    weight = np.tile([0, 0, 300.0], (4, 1))
    wrenches = np.column_stack([weight, np.cross(points, weight)])
    np.testing.assert_allclose(distances_outside(wrenches, soles, planted), [0, 0.1, 0.05, 0], atol=1e-9)


def test_a_good_result_is_reported_without_a_warning(ball):
    status, output, errors = ball("retarget", "pybullet:punch", "--robot", arm(), "-o", "a.csv")
    assert (status, errors) == (0, "")
    assert "within every effort" in output
    assert "feasible as it is" in output
    assert Retargeter(*load_robot("arm.yaml")).summary[0] in output


@pytest.mark.parametrize(("limits", "fault"), [({"speed": 0.8}, "hands"), ({"effort": 32}, "torque")])
def test_the_advised_speed_mends_a_take_that_is_too_fast(report, limits, fault):
    fast, errors = report(arm(**limits))
    speed = fast["speed"]["feasible"]
    assert list(fast["poor"]) == [fault]
    assert f"give --speed {speed:g}" in errors
    assert bool(fast["limits"]["speed"]["joints"]) == (fault == "hands")

    slow, errors = report("arm.yaml", "--speed", speed)
    assert (slow["poor"], errors) == ({}, "")
    assert slow["seconds"] == pytest.approx(fast["seconds"] / speed, abs=0.05)


def test_a_very_slow_arm_is_not_taken_for_one_that_cannot_reach(report):
    data, errors = report(arm(speed=0.05))
    assert data["speed"]["still_gaining"] == ["hands"]
    assert "will try slower ones" in errors


def test_no_speed_is_advised_where_gravity_alone_is_too_much(report):
    data, errors = report(arm(effort=5))
    assert "no speed helps, since gravity alone" in errors
    assert "j2" in errors
    assert data["speed"]["feasible"] is None


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"mass": 0}, "no mass"), ({"effort": 0}, "no joint's effort"), ({"mass": "nan"}, "damaged")],
)
def test_a_torque_that_cannot_be_found_is_explained_and_loses_nothing(report, settings, cause):
    data, _ = report(arm(**settings))
    assert data["torque"] is None
    assert cause in data["not_measured"]["torque"]
    assert len(np.loadtxt("a.csv", delimiter=",", skiprows=1)) == data["frames"]


def test_an_arm_that_goes_through_its_table_is_told_so():
    retargeter = Retargeter(*load_robot(arm()))
    trace = follow_take(retargeter, read_take("pybullet:punch")[:3])
    hanging = replace(trace.motion, angles=np.tile([0, np.pi / 2, 0, 0], (3, 1)))
    data = make_report(retargeter, replace(trace, motion=hanging))
    lowest = 0.8 - 2.5 * LINK_LENGTH - 0.25 / 2  # The post's height, less the way to the last box's far end.
    assert data["clearance"]["floor"]["least"] == pytest.approx(lowest)
    assert any("l4 goes under the floor or mount, by 7.5 cm" in warning for warning in report_warnings(data))


def test_an_inertia_that_rounding_made_negative_is_still_used(report):
    arm()
    rounded = '<inertia ixx="0" ixy="1e-4" iyy="0" izz="0"/></inertial>'
    Path("arm.urdf").write_text(Path("arm.urdf").read_text().replace("</inertial>", rounded))
    data, _ = report("arm.yaml")
    assert data["not_measured"] == {}


def test_placeholder_inertias_are_noticed(g1):
    assert "panda_hand" in placeholder_inertias(load_robot("panda").urdf)
    assert placeholder_inertias(g1.urdf) == []


def held_ball(frames):
    """Writes a table in which the left hand holds a ball, throws it and catches it. Gives its take."""
    take = load_source("builtin:guard").take[:frames]
    contacts = np.full(frames, "l_hand", dtype=object)
    contacts[5:-5] = ""
    centres = take.position("l_hand") + 0.05 * rot.UP
    times = take.times[4:-4] - take.times[4]
    centres[4:-4] = np.linspace(centres[4], centres[-5], len(times))
    centres[4:-4, 2] += GRAVITY / 2 * times * (times[-1] - times)
    track = BallTrack("juggling", 0.034, centres, np.tile(rot.IDENTITY, (frames, 1)), contacts)
    write_table(Performance(take, (track,)), Path("take.csv"))
    return read_take("take.csv")


def test_the_arrays_have_velocities_contacts_and_the_ball_in_the_robots_hand(ball, g1):
    take = held_ball(30)
    assert ball("retarget", "take.csv", "--robot", "g1", "--speed", 0.5, "-o", "a.npz")[0] == 0
    arrays = dict(np.load("a.npz", allow_pickle=False))
    assert arrays["format"] == 1
    assert arrays["foot_contacts"].shape == (59, 2)
    assert arrays["foot_contacts"].any()
    rates = np.gradient(arrays["joint_positions"], arrays["times"], axis=0)
    np.testing.assert_allclose(arrays["joint_velocities"], rates, atol=1e-9)

    hands, _ = follow_take(g1, take, locate=["l_hand"]).located["l_hand"]
    np.testing.assert_allclose(arrays["ball_positions"][[0, -1], 0], hands[[0, -1]] + [0, 0, 0.05], atol=0.01)
    assert arrays["ball_contacts"][[0, 30, -1], 0].tolist() == ["l_hand", "", "l_hand"]
    falling = np.diff(arrays["ball_positions"][12:48:2, 0, 2], 2) * take.fps**2
    np.testing.assert_allclose(falling, -GRAVITY, atol=0.05)


def test_the_layouts_are_read_as_their_readers_do(ball, g1):
    take = held_ball(21)
    command = "retarget", "take.csv", "--robot", "g1", "--layout"
    assert ball(*command, "beyondmimic", "-o", "a.csv")[0] == 0
    motion = retarget(take.resampled(30), load_robot("g1"))
    rows = np.loadtxt("a.csv", delimiter=",")
    assert rows.shape == (11, 7 + 29)
    expected = np.column_stack([motion.base_positions, motion.base_rotations, motion.angles])
    np.testing.assert_allclose(rows, expected, atol=2e-6)

    assert ball(*command, "gmr", "--fps", 30, "-o", "a.pkl")[0] == 0
    content = Path("a.pkl").read_bytes()
    assert b"_core" not in content  # NumPy 1 has no such module.
    data = pickle.loads(content)
    assert data["fps"] == 30
    np.testing.assert_allclose(np.column_stack([data["root_pos"], data["root_rot"], data["dof_pos"]]), expected)
    assert data["local_body_pos"].shape == (11, len(data["link_body_list"]), 3)


def test_a_layout_that_its_reader_would_misread_gets_a_warning(report):
    _, errors = report(arm(), "--layout", "beyondmimic", "--fps", 50)
    assert "does not have the G1's 29 joints" in errors
    assert "--input_fps 50" in errors


def test_a_picture_shows_the_robot_with_its_ball(ball):
    held_ball(12)
    settings = Path(arm()).read_text()
    colourful = {}
    for side in ("left", "right"):
        Path("arm.yaml").write_text(f"{settings}\nfollows: {side}")
        assert ball("retarget", "take.csv", "--robot", "arm.yaml", "--fps", 6, "-o", "a.png")[0] == 0
        colourful[side] = (np.ptp(np.asarray(Image.open("a.png")), axis=2) > 100).sum()
    assert colourful["left"] > colourful["right"] + 50


def test_outputs_and_speeds_that_cannot_be_met_are_refused(refusal):
    command = "retarget", "pybullet:punch", "--robot", "g1"
    assert ".pkl with --layout gmr" in refusal(*command, "-o", "a.pkl")
    assert "end its name in .pkl" in refusal(*command, "--layout", "gmr", "-o", "a.csv")
    assert "0.05" in refusal(*command, "--speed", 0, "-o", "a.csv")
    assert not list(Path().iterdir())
