import sys
from pathlib import Path

import numpy as np
import pytest
from ball_msgs.msg import Gesture
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseArray
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from ball_motion.urdf import Urdf
from ball_ros import qos
from live import call
from live_robot import LiveRobot
from recipes import recipe


@pytest.mark.realtime
def test_the_pandas_recipe_moves_it_until_a_joint_is_blocked(graph):
    """A stall of this process halts the stand-in too, so the limit is wide. test_commanding.py times the usual one."""
    statuses = graph.record(DiagnosticArray, "/diagnostics")
    graph.launch(*recipe("driving.md", "robot:=panda"), "lag_limit:=0.5")
    assert "network:=lan" in call(graph, Trigger, "robot/enable").message
    lab = LiveRobot(graph, "panda", start={"panda_joint1": 1.5})
    (controller,) = lab.controllers
    lab.enable()
    graph.until(lambda: lab.angle("panda_joint1") < 1.3 or "lags" in graph.output)
    assert "lags" not in graph.output
    assert controller.messages[0].points[0].positions[0] == pytest.approx(1.5)

    lab.block("panda_joint1")
    graph.printed("panda_joint1 lags its command")
    graph.wait(0.5)
    commands = len(controller.messages)
    graph.wait(0.5)
    assert len(controller.messages) == commands
    assert controller.angles(lab.time)[0] == pytest.approx(lab.angle("panda_joint1"))
    stopped = graph.until(lambda: [status for each in statuses for status in each.status if "lags" in status.message])
    assert stopped[0].level == DiagnosticStatus.WARN
    graph.ends_cleanly()


@pytest.mark.parametrize("robot", ["ur5", "talos", "g1"])
def test_a_recipe_moves_the_robot_between_enable_and_disable(graph, robot):
    """A busy machine delays the stand-in as it would not a robot, so its lag is let pass."""
    graph.launch(*recipe("driving.md", f"robot:={robot}"), "lag_limit:=1")
    lab = LiveRobot(graph, robot)
    start = lab.angles()
    lab.enable()
    graph.until(lambda: abs(lab.angles() - start).max() > 0.1)
    assert all(controller.messages for controller in lab.controllers)
    assert call(graph, Trigger, "robot/disable").success
    disabled_at = lab.time
    graph.wait(0.4)
    assert lab.last_command_at < disabled_at + 0.2
    graph.ends_cleanly()


def test_a_humanoid_plays_beside_the_avatar(graph):
    states, balls = (
        graph.record(JointState, "robot/joint_states", qos.NEWEST),
        graph.record(PoseArray, "robot/ball_poses", qos.NEWEST),
    )
    texts, markers = (
        graph.record(String, "robot/robot_description", qos.LATCHED),
        graph.record(MarkerArray, "markers", qos.NEWEST),
    )
    graph.launch("juggle", "robot:=g1")
    graph.until(
        lambda: len(states) > 90 and texts and balls and markers and any(m.ns == "robot" for m in markers[-1].markers)
    )
    graph.ends_cleanly()
    assert states[-1].name == Urdf(texts[0].data, "").names
    assert np.ptp([state.position for state in states], axis=0).max() > 0.4
    assert np.ptp([ball.poses[0].position.z for ball in balls if ball.poses]) > 0.3


def test_the_example_sensor_drives_the_scene(graph):
    gestures = graph.record(Gesture, "gesture")
    graph.launch("juggle", "sensor:=none")
    graph.start(sys.executable, Path(__file__).parents[2] / "examples" / "my_sensor.py")
    graph.until(lambda: any(gesture.label == "right" for gesture in gestures))


def test_the_robot_node_run_alone_knows_the_presets(graph):
    descriptions = graph.record(String, "/robot/robot_description", qos.LATCHED)
    node = "ball_robots.nodes.robot:Robot"
    graph.start(sys.executable, "-m", "ball_ros", node, "--ros-args", "-p", "robot:=g1")
    assert "left_hip_pitch_joint" in graph.until(lambda: descriptions)[0].data
    graph.ends_cleanly()
