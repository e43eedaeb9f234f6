"""These need ROS's own launch system, and the workspace built with colcon and sourced."""

import os
import re
import shutil
import signal
import subprocess

import pytest
from ball_msgs.msg import KeepUpState
from geometry_msgs.msg import PoseArray
from tf2_msgs.msg import TFMessage

import own_package
from ball_ros import qos

INCLUDING = """
from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import ExecuteProcess, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import PushRosNamespace

def generate_launch_description():
    ours = PythonLaunchDescriptionSource(get_package_share_directory("ball_bringup") + "/launch/juggle.launch.py")
    arguments = {"viewer": "none", "duration": "5", "network": "local"}
    return LaunchDescription([
        PushRosNamespace("lab"),
        IncludeLaunchDescription(ours, launch_arguments=arguments.items()),
        ExecuteProcess(cmd=["sh", "-c", "env > neighbour.txt"]),
    ])
"""


@pytest.fixture(autouse=True)
def workspace():
    pytest.importorskip("launch_ros", reason="ROS's launch system is not installed")
    found = shutil.which("ros2") and subprocess.run(["ros2", "pkg", "prefix", "ball_bringup"], capture_output=True)
    if not found or found.returncode:
        pytest.skip("the workspace is not built with colcon and sourced")


def test_it_runs_the_same_scene_and_says_who_can_see_it(graph):
    balls = graph.record(PoseArray, "ball_poses")
    graph.start("ros2", "launch", "ball_bringup", "juggle.launch.py", "viewer:=none", "duration:=5")
    graph.ends_cleanly(stop=None)
    assert balls
    assert "only this machine can see the scene" in graph.output
    assert "no effect" not in graph.output


def test_a_robot_keeps_the_ball_up(graph):
    states = graph.record(KeepUpState, "keepup_state", qos.LATCHED)
    graph.start("ros2", "launch", "ball_bringup", "keepup.launch.py", "robot:=g1", "viewer:=none")
    graph.until(lambda: states and states[-1].touches >= 3)
    graph.ends_cleanly()
    assert "no effect" not in graph.output


def test_included_it_goes_under_the_pushed_namespace_and_keeps_its_variables(graph):
    (graph.folder / "lab.launch.py").write_text(INCLUDING)
    balls, frames = graph.record(PoseArray, "/lab/avatar/ball_poses"), graph.record(TFMessage, "/tf")
    graph.start("ros2", "launch", "lab.launch.py")
    graph.ends_cleanly(stop=None)
    assert balls
    assert {frame.child_frame_id.rpartition("/")[0] for m in frames for frame in m.transforms} == {"lab/avatar"}
    assert "DEFAULT_PROFILES_FILE" not in (graph.folder / "neighbour.txt").read_text()


def test_it_gives_up_on_a_node_that_keeps_dying(graph):
    def kill_markers():
        for process, line in graph.processes().items():
            if "/markers" in line:
                os.kill(process, signal.SIGKILL)
        graph.wait(0.5)
        return launcher.poll() is not None

    launcher = graph.start("ros2", "launch", "ball_bringup", "juggle.launch.py", "viewer:=none")
    graph.until(kill_markers)
    assert graph.output.count("is started again") == 5
    assert "markers keeps dying" in graph.output
    assert not graph.processes()


@pytest.mark.parametrize("words", [["hands.launch.py"], ["scene.launch.py", "scene:=hands"]])
def test_it_shows_only_the_scenes_own_arguments(words):
    shown = subprocess.check_output(["ros2", "launch", "ball_bringup", *words, "--show-args"], text=True)
    names = set(re.findall(r"^\s+'(\w+)':", shown, re.M))
    assert {"pattern", "leap_url", "viewer"} <= names
    assert not {"gestures", "path", "speed"} & names


def test_it_runs_a_users_scene_with_a_pip_packages_nodes_and_warns_of_another_scenes_argument(graph):
    graph.environment["PYTHONPATH"] += f"{os.pathsep}{own_package.install(graph.folder)}"
    balls = graph.record(PoseArray, "ball_poses")
    arguments = ["scene:=mine.yaml", "greeting:=ahoy", "sensor:=clicker", "pattern:=531", "lidar:=on", "viewer:=none"]
    graph.start("ros2", "launch", "ball_bringup", "scene.launch.py", *arguments)
    graph.printed("it says ahoy")
    graph.printed("it clicks 1 times")
    graph.until(lambda: balls)
    graph.ends_cleanly()
    assert re.findall(r"warning: (\w+):=", graph.output) == ["pattern"]
