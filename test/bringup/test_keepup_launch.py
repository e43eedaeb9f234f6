"""What the launchers decide for the scene `keepup`."""

import importlib.util
import re
import runpy
from pathlib import Path

import pytest

from bag_making import START, record, string, string_topic
from ball_bringup.bags.reading import Bag
from ball_bringup.bags.replay_topics import replay_names
from ball_bringup.bags.writing import Topic
from ball_bringup.scenes import plan_launch


def parameters_of(launch):
    return {node.name: node.parameters for node in launch.nodes}


def test_with_the_simulator_time_is_simulated_and_the_controller_plays(capsys):
    launch = plan_launch("keepup", {"robot": "ur5", "ball": "size3", "noise": "0.003", "viewer": "none"})
    nodes = parameters_of(launch)
    assert launch.use_sim_time
    assert nodes["controller"]["enabled"]
    assert nodes["controller"]["ball"] == nodes["simulator"]["ball"] == "size3"
    assert nodes["ball_tracker"]["noise"] == nodes["simulator"]["noise"] == 0.003
    assert nodes["robot_publisher"]["robot"].endswith("ur5.yaml")
    assert not {"robot", "demo"} & nodes.keys()
    assert not capsys.readouterr().err


def test_on_hardware_time_is_the_walls_and_the_controller_waits():
    launch = plan_launch("keepup", {"simulator": "false"})
    nodes = parameters_of(launch)
    assert not launch.use_sim_time
    assert not nodes["controller"]["enabled"]
    assert "simulator" not in nodes


def test_a_simulated_arms_commands_do_not_reach_a_real_one_unasked(capsys):
    launch = plan_launch("keepup", {"remap": "robot/joint_trajectory:=/arm/joint_trajectory"})
    assert not parameters_of(launch)["controller"]["enabled"]
    assert "add simulator:=false" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("given", "unused"),
    [
        ({"simulator": "false", "seed": "1", "delay": "0.1", "latency": "0.01", "noise": "0.01"}, ["seed", "delay"]),
        ({"latency": "0.01", "use_sim_time": "false", "mass": "80"}, ["latency", "use_sim_time", "mass"]),
    ],
)
def test_an_argument_with_no_effect_is_warned_of(capsys, given, unused):
    plan_launch("keepup", given)
    assert re.findall(r"warning: (\w+):=\S+ has no effect", capsys.readouterr().err) == unused


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("robot:=pandda", "unknown robot 'pandda'"),
        ("robot:=talos", "use another robot"),
        ("ball:=golf", "one of: tennis, size3"),
        ("height:=2", "from 0.15 to 0.6"),
        ("delay:=1", "from 0 to 0.2"),
    ],
)
def test_a_bad_argument_is_one_line(refusal, argument, words):
    assert words in refusal("launch", "keepup", argument)


def test_without_mujoco_the_advice_is_to_install_the_extra(refusal, monkeypatch):
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "mujoco" else find_spec(name))
    assert "extra `robot`" in refusal("launch", "keepup")
    assert "controller" in parameters_of(plan_launch("keepup", {"simulator": "false"}))


def test_the_script_installs_the_extra_when_it_is_needed():
    extras_for = runpy.run_path(str(Path(__file__).parents[2] / "ball"))["extras_for"]
    assert extras_for(["launch", "keepup"]) == extras_for(["simulate"]) == ["robot"]
    assert extras_for(["launch", "juggle"]) == ["run"]


def test_a_replay_plays_no_command_under_any_name(tmp_path):
    plain = string_topic()
    commands = {"/avatar/joint_command": "ball_msgs/msg/JointCommand", "/arm/go": "trajectory_msgs/msg/JointTrajectory"}
    topics = [plain, *(Topic(name, kind, "string data", "", plain.profiles) for name, kind in commands.items())]
    folder = record(tmp_path / "bag", [(topic, START, string("")) for topic in topics])
    assert replay_names(Bag(str(folder)), original_topics=True) == {"/avatar/command": "command"}
