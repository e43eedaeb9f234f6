from functools import cache
from pathlib import Path

import numpy as np
import pytest

from ball_character import load_scene, run
from ball_motion import read_take
from ball_motion import rotations as rot
from ball_physics.balls import Kind
from ball_robots import load_robot, retarget
from ball_robots.retargeter import Retargeter
from ball_robots.robot_balls import RobotBalls
from ball_synthesis import juggle_pattern, load_library, perform
from robot_figures import figures

pytest.importorskip("pinocchio", reason="the extra `robot` is not installed")

robot = cache(lambda name: Retargeter(*load_robot(name)))
ARM = """<robot name="arm" xmlns:xacro="http://www.ros.org/wiki/xacro"><link name="l0"/>
<xacro:macro name="part" params="n axis mimic:=0">
  <link name="l${n}"><visual><geometry><mesh filename="package://arm/meshes/part.stl"/></geometry></visual></link>
  <joint name="=j${n}" type="revolute"><parent link="l${n-1}"/><child link="l${n}"/><origin xyz="0 0 0.2"/>
    <axis xyz="${axis}"/><limit lower="-2" upper="2" velocity="3" effort="9"/>
    <xacro:if value="${mimic}"><mimic joint="=j3" multiplier="-0.5"/></xacro:if></joint>
</xacro:macro>
<xacro:part n="1" axis="0 0 1"/><xacro:part n="2" axis="0 1 0"/><xacro:part n="3" axis="0 1 0"/>
<xacro:part n="4" axis="0 1 0" mimic="1"/><xacro:part n="5" axis="0 1 0"/></robot>"""


def assert_legal(measured):
    assert measured["over_limit"] <= 1e-9
    assert measured["speed_share"] <= 1
    assert measured["acceleration_share"] <= 1.001
    assert measured["sink_mm"] <= 5


@pytest.mark.parametrize("name", ["juggle", "dribble", "hands", "16_15", "16_17", "06_10", "10_03", "144_05"])
def test_the_g1_follows_within_its_limits(name, request):
    if name[0].isdigit():
        take = read_take(request.getfixturevalue("data") / "cmu" / f"{name}.bvh")[:700]
    else:
        take = (juggle_pattern("3", 4) if name == "hands" else perform(load_library(name), 6)).take
    assert_legal(measured := figures(robot("g1"), take))
    assert measured["slide_cm_s"] <= 2
    assert measured["down_share"] > 0.3
    assert measured["hand_cm"] <= 3
    assert measured["overlap_cm"] <= 1


@pytest.mark.parametrize("name", ["g1", "panda"])
def test_facing_does_not_change_the_angles(name):
    take = perform(load_library("dribble"), 3).take
    np.testing.assert_allclose(
        robot(name).whole(take.placed(np.pi, 0))[:, 8:], robot(name).whole(take)[:, 8:], atol=1e-4
    )


@pytest.mark.parametrize("file", ["icub_description/robots/icub.urdf", "romeo_description/urdf/romeo_small.urdf"])
def test_a_humanoid_with_no_preset_needs_no_map(file):
    folder = next(p for p in Path(robot("g1").urdf.name).parents if p.name == "robots")
    other = robot(str(folder / file))
    assert_legal(measured := figures(other, read_take("pybullet:walk").resampled(60)[np.zeros(30, dtype=int)]))
    assert measured["hand_cm"] <= 4
    assert all(other.body.sites[f"l_{part}"].link[0] in "lL" for part in ("hand", "toe"))


@pytest.mark.parametrize("name", ["g1", "panda"])
def test_impossible_targets_give_legal_output_that_recovers(name):
    good = juggle_pattern("3", 4).take
    bad = good.copy()
    bad.rotations[30:40] = np.nan
    bad.root[40:50] += 3
    bad.rotations[50:70] = rot.unit(np.random.default_rng(0).normal(size=bad.rotations[50:70].shape))
    rows, urdf = robot(name).whole(bad), robot(name).urdf
    assert (urdf.limits[0] <= rows[:, 8:]).all() and (rows[:, 8:] <= urdf.limits[1]).all()
    assert (abs(np.diff(rows[:, 8:], axis=0)) * 60 <= [joint.speed for joint in urdf.moving]).all()
    ends = robot(name).body.solver.positions.copy()
    robot(name).whole(good)
    assert np.median(rot.norm(robot(name).body.solver.positions - ends)) < 0.05


def test_the_panda_stays_in_its_box_and_moves_with_the_hand():
    panda, take, places, targets = robot("panda"), juggle_pattern("3", 4, spacing=0.8).take, [], []
    panda.reset()
    for frame in range(len(take)):
        panda.follow(take[frame : frame + 1], 1 / 60)
        places.append(panda.body.solver.positions[0].copy())
        targets.append(panda.body.target)
    assert (panda.body.workspace[0] <= places).all() and (places <= panda.body.workspace[1]).all()
    assert np.ptp(places, axis=0)[2] > 0.08
    assert np.median(rot.norm(np.array(places) - targets)) < 0.05


def test_the_ball_meets_the_robots_own_foot_and_flies_true():
    world, g1 = load_scene("juggle").world(), robot("g1")
    (performance,) = run(world, seconds=6).values()
    (played,) = world.balls
    contacts = [*played.history, *played.contacts]
    strikes = {round(c.time * 60): c.joint for c in contacts if c.kind == Kind.STRIKE and c.time < 5.9}
    assert len(strikes) >= 4
    balls, centres = RobotBalls(g1.body.locate), []
    balls.take_plan([(played.ball, contacts)])
    g1.reset()
    for frame in range(360):
        g1.follow(pose := performance.take[frame : frame + 1], 1 / 60)
        centres.append(balls.at(frame / 60, pose, g1.body.scale)[0].centre)
        if frame in strikes:
            assert rot.norm(centres[-1] - g1.body.locate(strikes[frame])[0]) < played.ball.radius + 0.1
    assert np.median(rot.norm(np.diff(centres, 2, axis=0) * 3600 + [0, 0, 9.81])) < 0.2


def test_the_public_api_walks_a_robot_as_the_command_does(ball, tmp_path):
    motion = retarget(read_take("pybullet:walk"), load_robot("g1"))
    assert ball("retarget", "pybullet:walk", "--robot", "g1", "-o", tmp_path / "a.csv")[0] == 0
    table = np.genfromtxt(tmp_path / "a.csv", delimiter=",", names=True)
    np.testing.assert_allclose(motion.times, table["t"], atol=2e-6)
    np.testing.assert_allclose(motion.base_positions[:, 0], table["base_x"], atol=2e-6)
    np.testing.assert_allclose(motion.base_rotations[:, 3], table["base_qw"], atol=2e-6)
    knee = motion.angles[:, motion.joint_names.index("left_knee_joint")]
    np.testing.assert_allclose(knee, table["left_knee_joint"], atol=2e-6)
    assert np.ptp(knee) > 0.5
    assert np.ptp(motion.base_positions[:, 0]) > 0.5


def test_xacro_mimics_and_package_meshes_are_resolved(ball, tmp_path):
    (tmp_path / "arm" / "meshes").mkdir(parents=True)
    (path := tmp_path / "arm" / "arm.urdf.xacro").write_text(ARM)
    command = "retarget", "pybullet:punch", "--robot", path, "-o", tmp_path / "a.csv"
    status, _, errors = ball(*command)
    assert status == 0
    assert "package://arm/meshes/part.stl is missing" in errors
    (tmp_path / "arm" / "meshes" / "part.stl").touch()
    assert ball(*command)[0] == 0
    rows = np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1)
    assert (tmp_path / "a.csv").read_text().startswith("t,base_x,base_y,base_z,base_qx,base_qy,base_qz,base_qw,'=j1")
    assert np.ptp(rows[:, 10]) > 0.1
    np.testing.assert_allclose(rows[:, 11], -0.5 * rows[:, 10], atol=2e-6)


def test_unusable_robots_are_told_why(refusal, tmp_path):
    def cause(name, text):
        (tmp_path / name).write_text(text)
        return refusal("launch", "juggle", f"robot:={tmp_path / name}")

    assert "no usable limbs" in cause("a.urdf", '<robot name="a"><link name="a"/></robot>')
    assert "not valid XML" in cause("b.urdf", "<robot")
    assert "unknown link 'x'" in cause("a.yaml", "urdf: a.urdf\nlinks: {tool: x}")
    assert "g1, panda, talos, ur10, ur5" in refusal("launch", "juggle", "robot:=r2d2")
