from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ball_motion import read_take
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.skeleton import both
from ball_motion.urdf import Urdf
from ball_robots import load_robot
from ball_robots.anatomy import find_anatomy, find_tool
from ball_robots.clearance import Clearance
from ball_robots.retargeter import Retargeter
from ball_robots.robot_file import Overrides
from ball_robots.tree import Tree
from made_up_robots import Maker, X, Y, Z

pytest.importorskip("pinocchio", reason="the extra `robot` is not installed")

seeds = st.integers(0, 10**6)
joint_counts = st.integers(4, 7)
lengths = st.floats(0.2, 0.45)
gaps = st.floats(0, 0.03)
BOTH_WAYS = (-2.6, 2.6)


def example(name):
    folder = next(parent for parent in Path(load_robot("g1").urdf.name).parents if parent.name == "robots")
    return next(folder.rglob(f"{name}.urdf"))


def tree_of(maker):
    return Tree(Urdf(maker.text(), "made"))


def assert_found(limbs, made, *, with_bend=True):
    assert [[joint.name for joint in limb.joints] for limb in limbs] == [limb.joints for limb in made]
    assert [limb.middle.name for limb in limbs] == [limb.middle for limb in made]
    if with_bend:
        assert [limb.bend for limb in limbs] == [limb.bend for limb in made]
        assert [limb.straight for limb in limbs] == pytest.approx([limb.straight for limb in made], abs=0.35)


def add_fingers(maker, arms):
    for arm in arms:
        for offset in (0.02 * X, -0.02 * X):
            wrist = maker.standing[arm.end][:3, 3]
            maker.chain(arm.end, wrist + offset - 0.03 * Z, [Y] * 3, step=-0.015 * Z)


@settings(max_examples=40)
@given(seeds, joint_counts, joint_counts, lengths, lengths, gaps, st.integers(0, 3), st.integers(0, 3), st.booleans())
def test_a_made_up_humanoids_limbs_are_found(seed, leg_joints, arm_joints, leg, arm, gap, waist, neck, has_fingers):
    maker = Maker(seed, disorder=0.7)
    legs = maker.legs(leg_joints, length=leg, gap=gap)
    chest = maker.chain(maker.root, 0.1 * Z, [Z, X, Y][:waist])
    arms = maker.arms(chest, arm_joints, length=arm, gap=gap)
    head = maker.chain(chest, 0.55 * Z, [Z, Y, X][:neck])
    if has_fingers and arm_joints > 4:
        add_fingers(maker, arms)
    anatomy = find_anatomy(tree_of(maker), {})
    assert_found(anatomy.legs, legs)
    assert_found(anatomy.arms, arms)
    assert (anatomy.chest, anatomy.head) == (chest, head)
    assert anatomy.facing[:, 0] == pytest.approx(maker.forward, abs=1e-6)


@settings(max_examples=30)
@given(seeds, joint_counts, lengths, gaps, st.booleans(), st.sampled_from(["none", "slide", "fingers"]))
def test_a_made_up_arm_ends_at_its_last_joint(seed, count, length, gap, has_lift, gripper):
    maker = Maker(seed, disorder=2.5)
    mount = maker.root
    if has_lift:
        _, mount, _, _ = maker.joint(mount, 0.2 * Z, Z, (0, 0.3), kind="prismatic", fixed_zero=True)
        maker.chain(mount, 0.6 * Z, [Z, Y])
    options = {"upper": length, "lower": length, "flexion": Y, "limits": BOTH_WAYS, "tip": [0.05 * Z], "gap": gap}
    arm = maker.limb(mount, 0.3 * Z, maker.axes(count), along=Z, **options)
    if gripper == "slide":
        maker.joint(arm.end, (0.4 + 2 * length) * Z, Y, (0, 0.04), kind="prismatic", fixed_zero=True)
    elif gripper == "fingers":
        add_fingers(maker, [arm])
    tree = tree_of(maker)
    assert find_anatomy(tree, {}) is None
    assert find_tool(tree, {}) == arm.end


@given(seeds, joint_counts, lengths)
def test_two_made_up_arms_are_not_taken_for_legs(seed, count, length):
    maker = Maker(seed, disorder=0.7)
    arms = maker.arms(maker.root, count, length=min(length, 0.35))
    anatomy = find_anatomy(tree_of(maker), {})
    assert not anatomy.legs
    assert {limb.end for limb in anatomy.arms} == {limb.end for limb in arms}


@pytest.mark.parametrize("seed", range(6))
def test_a_knee_that_bends_both_ways_bends_away_from_the_toes(seed):
    maker = Maker(seed, disorder=0.1)
    legs = maker.legs(knee=BOTH_WAYS)
    maker.arms(maker.root, elbow=BOTH_WAYS)
    anatomy = find_anatomy(tree_of(maker), {})
    assert_found(anatomy.legs, legs)
    assert anatomy.facing[:, 0] == pytest.approx(maker.forward, abs=1e-6)


def forearm_errors(retargeter, take, *, in_world):
    """Degrees (frames, 2), by the URDF's own kinematics."""
    urdf = retargeter.urdf
    tree = Tree(urdf)
    arms = find_anatomy(tree, {}).arms
    tips = [np.linalg.solve(tree.poses[arm.end], [*arm.tip, 1]) for arm in arms]
    joints = take.positions()
    wanted = joints[:, both("wrist")] - joints[:, both("elbow")]
    if not in_world:
        wanted = rot.rotate(rot.about(rot.UP, -rot.heading(take.rotations[:, 0]))[:, None], wanted)
    forearms = []
    for row in retargeter.whole(take):
        poses = urdf.link_poses(row[8:])
        in_root = [(poses[arm.end] @ tip)[:3] - poses[arm.middle.child][:3, 3] for arm, tip in zip(arms, tips)]
        forearms.append(rot.rotate(row[4:8], np.array(in_root)))
    return np.degrees(np.arccos(rot.dot(rot.unit(np.array(forearms)), rot.unit(wanted)).clip(-1, 1)))


@pytest.fixture(scope="module")
def punch():
    return read_take("pybullet:punch").resampled(60)


def test_an_arm_with_no_wrist_points_its_forearm_as_the_avatar_does(punch):
    maker = Maker()
    maker.legs()
    maker.arms(maker.root, 4)
    retargeter = Retargeter(Urdf(maker.text(), "made"), Overrides())
    assert np.percentile(forearm_errors(retargeter, punch, in_world=True), 90) < 20


@pytest.mark.parametrize("name", ["baxter", "tiago_dual", "g1_29dof_rev_1_0"])
def test_two_arms_follow_from_a_base_that_stays_still(name, punch):
    urdf, overrides = load_robot(example(name))
    retargeter = Retargeter(urdf, overrides, arms_only=name.startswith("g1"))
    slowed = replace(punch.resampled(300), fps=60.0)  # Baxter's shoulders turn at 1.5 rad/s at most.
    assert retargeter.kind == "two arms"
    assert np.percentile(forearm_errors(retargeter, slowed[:400], in_world=False), 90) < 20

    rows = retargeter.whole(punch)
    moved = {name for name, span in zip(urdf.names, np.ptp(rows[:, 8:], axis=0)) if span > 1e-9}
    assert not np.ptp(rows[:, 1:8], axis=0).any()
    assert not [name for name in moved if any(word in name for word in ("wheel", "lift", "finger", "hip", "waist"))]
    clearance = Clearance(urdf, free=retargeter.body.solver.free)
    assert min(clearance.between_links(row[8:]).metres for row in rows[::8]) > -0.005
    assert min(clearance.above_floor(row[8:], row[1:8]).metres for row in rows[::8]) > -0.005


def test_a_torso_with_hanging_arms_is_put_on_a_post():
    maker = Maker()
    maker.arms(maker.root, length=0.35)
    retargeter = Retargeter(Urdf(maker.text(), "made"), Overrides())
    rows = retargeter.whole(read_take("pybullet:walk"))
    assert rows[0, 3] > 0.3
    assert retargeter.body.hand_errors().max() < 0.03


@pytest.mark.parametrize("name", ["ur5_robot", "tiago_no_hand", "so100"])
def test_a_bare_arm_plays_above_its_mount(name, punch):
    urdf, overrides = load_robot(example(name))
    retargeter = Retargeter(urdf, overrides)
    rows = retargeter.whole(punch)
    tool = np.array([urdf.link_poses(row[8:])[retargeter.body.tool][:3, 3] for row in rows])
    clearance = Clearance(urdf, free=retargeter.body.solver.free)
    assert min(clearance.above_floor(row[8:]).metres for row in rows[::8]) > 0
    assert np.ptp(tool, axis=0).max() > 0.25 * retargeter.body.scale
    assert retargeter.body.hand_errors()[0] < 0.02


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("solo12", "quadruped"),
        ("allegro_left_hand", "3 limbs that are alike"),
        ("bolt", "legs have 3 joints"),
        ("iris", "no usable limbs"),
        ("hextilt_flying_arm_5", "meant to hang"),
    ],
)
def test_what_is_no_arm_or_humanoid_is_refused(name, cause):
    with pytest.raises(BallError, match=cause):
        Retargeter(*load_robot(example(name)))


def test_the_yaml_wins_over_what_is_found(tmp_path):
    def retargeter(name, settings):
        (tmp_path / "robot.yaml").write_text(f"urdf: {example(name)}\n{settings}")
        return Retargeter(*load_robot(tmp_path / "robot.yaml"))

    swapped = retargeter("baxter", "links: {left_hand: right_wrist, right_hand: left_wrist}")
    assert swapped.body.sites["l_hand"].link == "right_wrist"
    assert not swapped.warnings
    assert retargeter("baxter", "links: {tool: left_gripper}").kind == "arm"
    assert retargeter("solo12", "links: {left_hand: FL_FOOT, right_hand: FR_FOOT}").kind == "two arms"
    joint = load_robot(example("hextilt_flying_arm_5")).urdf.names[1]
    hanging = retargeter("hextilt_flying_arm_5", f"rest: {{{joint}: 0.8}}")
    assert hanging.body.tool_position[2] < 0


def test_xacro_takes_its_arguments_from_the_yaml(tmp_path):
    (tmp_path / "a.xacro").write_text(
        '<robot name="a" xmlns:xacro="http://www.ros.org/wiki/xacro"><xacro:arg name="tall" default="false"/>'
        '<link name="$(arg prefix)base"/><xacro:if value="$(arg tall)"><link name="mast"/>'
        '<joint name="j" type="fixed"><parent link="$(arg prefix)base"/><child link="mast"/></joint></xacro:if></robot>'
    )
    with pytest.raises(BallError, match=r"`urdf: a.xacro` and `args: \{prefix: VALUE\}`"):
        load_robot(tmp_path / "a.xacro")
    (tmp_path / "a.yaml").write_text("urdf: a.xacro\nargs: {prefix: my_, tall: true, colour: red}")
    urdf, _ = load_robot(tmp_path / "a.yaml")
    assert (urdf.root, list(urdf.above)) == ("my_base", ["mast"])
    assert urdf.warnings == ["the xacro argument colour has no effect"]


def test_a_collada_mesh_is_read_in_its_own_units(tmp_path):
    import trimesh

    text = trimesh.creation.box(extents=[100, 200, 300]).export(file_type="dae").decode()
    (tmp_path / "part.dae").write_text(text.replace("<up_axis>", '<unit meter="0.001" name="millimeter"/><up_axis>'))
    (tmp_path / "a.urdf").write_text(
        '<robot><link name="a"><visual><geometry><mesh filename="part.dae"/></geometry></visual></link></robot>'
    )
    (visual,) = Urdf.read(tmp_path / "a.urdf").visuals
    assert visual.mesh().extents == pytest.approx([0.1, 0.2, 0.3])
