"""What a real robot is sent, through stand-ins for its trajectory controllers."""

from functools import cache

import numpy as np
import pytest
from builtin_interfaces.msg import Duration, Time
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from ball_bringup.scenes import plan_launch
from ball_motion.errors import BallError
from ball_robots.controllers import SOLE_CONTROLLER
from ball_robots.keepup.balls import choose_ball
from ball_robots.keepup.player import load_player
from ball_robots.keepup.signals import Base, RobotState
from ball_robots.retargeter import Retargeter
from ball_robots.robot_file import load_robot
from ball_synthesis import juggle_pattern
from driven import TICK, Driven, robot
from recipes import CONTROLLERS, recipe
from trajectory_controller import rejection

pytest.importorskip("pinocchio", reason="the extra `robot` is not installed")

(PANDA,) = CONTROLLERS["panda"].values()
(UR5,) = CONTROLLERS["ur5"].values()
(G1_ARMS,) = CONTROLLERS["g1"].values()
FULL_SPEED_AT = 5.0
"""Seconds by which a robot is through its slow start."""
UR5_WOUND_UP = {"shoulder_lift_joint": 3.0, "elbow_joint": 0.5}
UR5_TOO_LOW = {"shoulder_lift_joint": -0.1, "elbow_joint": 1.7}
PANDA_FOLDED = {"panda_joint2": 0.6, "panda_joint4": -3.0, "panda_joint6": 1.8}
PANDA_TOUCHING = {"panda_joint2": 0.45, "panda_joint4": -2.9, "panda_joint6": 2.0}


@cache
def juggling(name, arms_only=False):
    """The reference at a time."""
    take = juggle_pattern("3", 7).take
    angles = Retargeter(*robot(name), arms_only=arms_only).whole(take)[:, 8:]
    return lambda time: angles[round(time * take.fps)]


def swinging_panda(**options):
    """Its first joint swings at up to 1.8 rad/s, and is that fast at each whole second."""
    lab = Driven("panda", PANDA, **options)
    lab.reference = lambda time: lab.pose({"panda_joint1": 1.8 / np.pi * np.sin(np.pi * time)})
    return lab.enable()


def panda_file(tmp_path, joints):
    path = tmp_path / "robot.yaml"
    path.write_text(f"urdf: package://pybullet_data/franka_panda/panda.urdf\nlinks: {{tool: panda_hand}}\n{joints}")
    return path


def point(seconds=1, **fields):
    return JointTrajectoryPoint(time_from_start=Duration(sec=seconds), **({"positions": [0.0, 0.0]} | fields))


@pytest.mark.parametrize(
    ("names", "points", "stamp", "words"),
    [
        ("ba", [point(0, velocities=[1.0, 1.0]), point()], 0, None),
        ("ab", [point(2)], 9, None),
        ("a", [point(positions=[0.0])], 0, "as many joints"),
        ("abc", [point(positions=[0.0] * 3)], 0, "as many joints"),
        ("ac", [point()], 0, "c is not among"),
        ("ab", [], 0, "no points"),
        ("ab", [point(velocities=[0.0, 1e-6])], 0, "in motion"),
        ("ab", [point()], 8, "in the past"),
        ("ab", [point(), point()], 0, "do not increase"),
        ("ab", [point(positions=[], velocities=[0.0, 0.0])], 0, "lacks a position"),
        ("ab", [point(accelerations=[0.0])], 0, "only some joints"),
        ("ab", [point(effort=[0.0, 0.0])], 0, "efforts"),
    ],
)
def test_the_stand_in_rejects_what_the_real_controller_does(names, points, stamp, words):
    message = JointTrajectory(joint_names=list(names), points=points)
    message.header.stamp = Time(sec=stamp)
    reason = rejection(message, ["a", "b"], now=10 * 10**9)
    assert words in reason if words else reason is None


@pytest.mark.parametrize(
    ("name", "controllers", "arms_only"),
    [("panda", PANDA, False), ("ur5", UR5, False), ("talos", CONTROLLERS["talos"], False), ("g1", G1_ARMS, True)],
)
def test_a_robot_that_trails_its_commands_juggles_within_its_limits(name, controllers, arms_only):
    lab = Driven(name, controllers, delay=0.08, arms_only=arms_only)
    lab.reference = juggling(name, arms_only)
    lab.enable().run(6.5)
    assert lab.commander.enabled, lab.commander.fault
    assert abs(lab.speeds(since=5.5)).max() > 1
    assert (abs(lab.speeds()) <= [joint.speed for joint in lab.urdf.moving]).all()
    # Talos starts with two joints at the very ends of their ranges, where there is no margin.
    np.testing.assert_allclose(lab.track, np.clip(lab.track, *lab.urdf.limits), atol=1e-3)


def test_it_starts_slowly_and_straight_from_where_the_robot_is():
    lab = Driven("panda", PANDA, start={"panda_joint1": 0.8, "panda_joint3": -0.4}).run(0.3)
    assert lab.last_sent_at is None
    lab.enable().run(3)
    first, third = np.array(lab.track)[:, [0, 2]].T
    assert abs(lab.speeds()[: round(2 / TICK)]).max() < 0.45
    np.testing.assert_allclose(third, -first / 2, atol=0.01)
    np.testing.assert_allclose(lab.angles, lab.rest, atol=0.01)


def test_a_smooth_reference_is_followed_without_judder():
    lab = swinging_panda(delay=0).run(7)
    speeds = lab.speeds(since=FULL_SPEED_AT)[:, 0]
    times = FULL_SPEED_AT + np.arange(len(speeds)) * TICK
    assert abs(speeds - 1.8 * np.cos(np.pi * (times - 0.1))).max() < 0.3
    assert abs(np.diff(speeds)).max() / TICK < 15


def test_the_speed_scale_caps_every_joint():
    lab = swinging_panda(speed_scale=0.25).run(5)
    assert 0.2 * 2.175 < abs(lab.speeds()).max() <= 0.25 * 2.175


@pytest.mark.parametrize(("cause", "seconds"), [("disabled", 0.2), ("no pose", 0.4), ("no robot", 0.7), ("crash", 0.3)])
def test_a_fast_robot_is_brought_to_rest(cause, seconds):
    lab = swinging_panda(delay=0).run(4)
    began = lab.time
    if cause == "disabled":
        lab.send(lab.commander.disable(lab.time))
    elif cause == "no pose":
        lab.reference = lambda time: None
    elif cause == "no robot":
        lab.reported = ["panda_finger_joint1"]
    else:
        lab.commander.step = lambda time: None
    lab.run(1)
    assert abs(lab.speeds(since=began)[0]).max() > 1.5
    assert abs(lab.speeds(since=began + seconds)).max() < 1e-9
    assert abs(np.diff(lab.speeds(since=began), axis=0)).max() / TICK < 1.5 * 15
    assert not lab.commander.fault


@pytest.mark.parametrize("delay", [0.01, 0.08])
@pytest.mark.parametrize("blocked_at", [0.5, 3.8, 4.1, 4.4])
def test_a_blocked_joint_stops_the_commands_within_a_fifth_of_a_second(blocked_at, delay):
    lab = swinging_panda(start={"panda_joint1": -0.6}, delay=delay).run(blocked_at)
    assert lab.commander.enabled
    lab.blocked = ["panda_joint1"]
    began = lab.time
    lab.run(1)
    assert lab.last_sent_at - began <= 0.2
    assert "panda_joint1 lags" in lab.commander.fault
    assert lab.controllers[SOLE_CONTROLLER].angles(lab.time)[0] == pytest.approx(lab.angles[0])


def test_after_a_lag_it_stays_stopped_until_it_is_enabled():
    lab = swinging_panda()
    lab.blocked = ["panda_joint1"]
    stopped_at = lab.run(1).last_sent_at
    lab.blocked = []
    assert lab.run(1).last_sent_at == stopped_at
    lab.enable().run(1)
    assert not lab.commander.fault
    assert 0.3 < abs(lab.speeds(since=2)).max() < 1


def test_after_a_stall_of_its_own_it_starts_slowly_again():
    lab = swinging_panda().run(4)
    lab.commander.step = lambda time: None
    lab.run(0.4)
    del lab.commander.step
    lab.run(1)
    assert lab.commander.enabled
    assert "commands were late" in lab.commander.warnings[0]
    assert 0.3 < abs(lab.speeds(since=4.5)).max() < 0.5


def test_a_wider_lag_limit_stops_within_a_fifth_of_a_second_of_being_passed():
    lab = Driven("panda", PANDA, start={"panda_joint1": 1.5}, lag_limit=0.3).enable()
    lab.blocked = ["panda_joint1"]
    while lab.controllers[SOLE_CONTROLLER].angles(lab.time)[0] > 1.2 and lab.time < 2:
        lab.run(TICK)
    passed_at = lab.time
    assert 0 < lab.run(1).last_sent_at - passed_at <= 0.2


def test_arms_only_commands_only_the_controllers_of_the_arms():
    lab = Driven("talos", CONTROLLERS["talos"], arms_only=True).enable().run(0.2)
    assert [name for name, each in lab.controllers.items() if each.messages] == [
        "left_arm_controller",
        "right_arm_controller",
    ]


def test_without_a_list_the_reported_joints_that_follow_are_commanded(tmp_path):
    lab = Driven(panda_file(tmp_path, ""), PANDA[:6])
    lab.reported.remove("panda_joint7")
    assert lab.enable().run(0.2).controllers[SOLE_CONTROLLER].messages[0].joint_names == PANDA[:6]


def test_a_listed_joint_that_does_not_follow_is_held_where_it_is(tmp_path):
    joints = [*PANDA, "panda_finger_joint1"]
    lab = Driven(panda_file(tmp_path, f"joints: {joints}"), joints, start={"panda_finger_joint1": 0.039})
    assert lab.enable().run(0.5).controllers[SOLE_CONTROLLER].messages[-1].points[0].positions[-1] == 0.039


def test_a_listed_joint_must_be_reported():
    lab = Driven("panda", PANDA)
    lab.reported.remove("panda_joint7")
    with pytest.raises(BallError, match="does not report panda_joint7"):
        lab.enable()


def test_a_position_that_is_not_finite_is_no_measurement():
    lab = Driven("panda", PANDA)
    with pytest.raises(BallError, match="panda_joint2 is not finite"):
        lab.commander.measure(0, dict.fromkeys(PANDA, 0.0) | {"panda_joint2": np.nan})
    with pytest.raises(BallError, match="does not report panda_joint2"):
        lab.commander.enable(0)


@pytest.mark.parametrize(
    ("name", "joints", "goal", "words"),
    [("ur5", UR5, UR5_TOO_LOW, "_link would hit the floor"), ("panda", PANDA, PANDA_FOLDED, "would hit panda_")],
)
def test_a_way_that_collides_is_refused_with_the_links(name, joints, goal, words):
    lab = Driven(name, joints)
    lab.reference = lambda time: lab.pose(goal)
    with pytest.raises(BallError, match=words):
        lab.enable()
    assert lab.run(0.2).last_sent_at is None


def test_the_way_is_checked_again_after_a_hold():
    lab = Driven("ur5", UR5).enable().run(0.3)
    lab.reference = lambda time: None
    held_at = lab.run(0.5).last_sent_at
    lab.reference = lambda time: lab.pose(UR5_TOO_LOW)
    assert lab.run(0.5).last_sent_at == held_at
    assert "on the way" in lab.commander.fault
    assert not lab.commander.enabled


def test_a_robot_stops_short_of_the_floor_when_the_reference_goes_through_it():
    from ball_robots.clearance import Clearance

    lab = Driven("ur5", UR5).enable().run(FULL_SPEED_AT)
    lab.reference = lambda time: lab.pose(UR5_TOO_LOW)
    lab.run(2)
    clearance = Clearance(lab.urdf)
    assert "would hit the floor" in lab.commander.fault
    assert min(clearance.above_floor(angles).metres for angles in lab.track[::5]) > -0.005


def test_a_robot_may_leave_an_overlap_in_which_it_starts():
    lab = Driven("panda", PANDA, start=PANDA_TOUCHING).enable().run(5)
    np.testing.assert_allclose(lab.angles, lab.rest, atol=0.01)


def test_the_keep_up_arm_does_not_set_out_through_the_floor():
    from ball_robots.keepup.control.choice import make_controller

    player = load_player("ur5")
    controller = make_controller(player, choose_ball("", player))
    angles = np.array([UR5_WOUND_UP.get(name, 0.0) for name in player.names])
    assert controller.step(RobotState(0.0, angles, np.zeros(6), Base())) is None
    assert "would hit" in controller.fault
    assert not controller.is_enabled


@pytest.mark.parametrize(
    ("joints", "words"),
    [
        ("[panda_joint1, elbow]", "unknown joint to command 'elbow'; use one of: panda_joint1"),
        ("[panda_finger_joint2]", "unknown joint to command"),
        ("panda_joint1", "`joints` is not usable"),
        ("[]", "`joints` is not usable"),
        ("{arm: []}", "`joints` is not usable"),
        ("{my arm: [panda_joint1]}", "cannot be part of a topic's name"),
        ("{one: [panda_joint1], other: [panda_joint1]}", "panda_joint1 twice"),
        ("[panda_finger_joint1]", "none of the robot's `joints` follows"),
    ],
)
def test_bad_joints_are_refused_before_the_launch(tmp_path, joints, words):
    with pytest.raises(BallError, match=words):
        plan_launch("hands", {"robot": str(panda_file(tmp_path, f"joints: {joints}"))})


def test_the_ur10_has_the_joints_of_the_ur5():
    assert sorted(load_robot("ur10").overrides.joints[SOLE_CONTROLLER]) == UR5


@pytest.mark.parametrize("name", CONTROLLERS)
def test_the_recipes_launch_without_a_warning(name, capsys):
    scene, *words = recipe("driving.md", f"robot:={name}")
    launch = plan_launch(scene, dict(word.split(":=", 1) for word in words))
    assert next(node for node in launch.nodes if node.name == "robot").parameters["speed_scale"] < 1
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("scene", "given", "words"),
    [
        ("hands", {"speed_scale": "0.5"}, "speed_scale:=0.5 has no effect"),
        ("keepup", {"lag_limit": "0.5"}, "lag_limit:=0.5 has no effect"),
        ("hands", {"robot": "ur5", "arms_only": "true"}, "arms_only:=true has no effect"),
        ("hands", {"robot": "talos", "remap": "robot/head_controller/joint_trajectory:=/head"}, "also commanded on"),
    ],
)
def test_the_launcher_warns_of_what_has_no_effect(scene, given, words, capsys):
    plan_launch(scene, given)
    assert words in capsys.readouterr().err


def test_an_unknown_controller_is_answered_with_the_known_ones():
    with pytest.raises(BallError, match="use one of: robot/head_controller/joint_trajectory"):
        plan_launch("hands", {"robot": "talos", "remap": "robot/neck/joint_trajectory:=/neck"})
