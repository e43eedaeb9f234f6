import sys
from pathlib import Path

import numpy as np
import pytest
from ball_msgs.msg import Gesture
from geometry_msgs.msg import PoseArray
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import MarkerArray

from ball_motion.urdf import Urdf
from ball_physics.bullet import World
from ball_robots.commander import Commander
from ball_robots.robot_file import load_robot
from ball_ros import qos
from live import call

ARM = [f"panda_joint{number}" for number in range(1, 8)]


class StandIn:
    """A trajectory controller that drives a Panda in PyBullet."""

    def __init__(self):
        self.world = world = World(1 / 240)
        self.body = world.loadURDF(load_robot("panda")[0].name, useFixedBase=True)
        start = [0.6, 0.1, 0, -1.5, 0, 2.0, 0]
        for joint, angle in enumerate(start):
            world.resetJointState(self.body, joint, angle)
        self.obey(start)

    def obey(self, positions):
        self.world.setJointMotorControlArray(self.body, range(7), self.world.POSITION_CONTROL, positions)

    def run(self, seconds):
        for _ in range(round(seconds * 240)):
            self.world.stepSimulation()
        return [state[0] for state in self.world.getJointStates(self.body, range(7))]


@pytest.mark.parametrize("stop", ["stale", "disabled"])
def test_it_starts_slowly_from_where_the_robot_is_and_stops_within_a_fifth_of_a_second(stop):
    urdf, overrides = load_robot("panda")
    commander, arm, track = Commander(urdf, overrides.acceleration), StandIn(), []
    for now in np.arange(420) / 60:
        track.append(arm.run(1 / 60))
        commander.measure(now, dict(zip(ARM, track[-1])))
        if now < 6 or stop == "disabled":
            commander.lead(now, np.array([0.6 * np.sin(3 * now), -0.3, 0, -2, 0, 2.5, 0.5, 0, 0]))
        if now == 0.5:
            commander.enable(now)
        sent = commander.disable(now) if stop == "disabled" and now == 6 else commander.step(now)
        assert (sent is None) == (now < 0.5) or now >= 6
        if sent is not None:
            assert now != 0.5 or sent.tolist() == track[-1]
            arm.obey(sent)
    speeds = abs(np.diff(track, axis=0)).max(axis=1) * 60
    assert speeds[:120].max() < 0.45
    assert speeds[330:360].max() > 1
    assert speeds[372:].max() < 0.1


def test_trajectories_flow_only_between_enable_and_disable(graph):
    arm, sent = StandIn(), graph.record(JointTrajectory, "robot/joint_trajectory")
    states = graph.record(JointState, "robot/joint_states", qos.NEWEST)
    graph.launch("hands", "robot:=panda")
    graph.until(lambda: len(states) > 10)
    assert "network:=lan" in call(graph, Trigger, "robot/enable").message
    measured, start = graph.publisher(JointState, "robot/measured_joint_states"), arm.run(0)

    def control():
        if sent:
            arm.obey(sent[-1].points[-1].positions)
        measured.publish(JointState(name=ARM, position=arm.run(0.02)))

    graph.node.create_timer(0.02, control)
    graph.wait(1)
    assert not sent
    graph.until(lambda: call(graph, Trigger, "robot/enable").success)
    graph.until(lambda: abs(np.subtract(arm.run(0), start)).max() > 0.3)
    assert sent[0].joint_names == ARM
    np.testing.assert_allclose(sent[0].points[0].positions, start, atol=1e-3)
    assert call(graph, Trigger, "robot/disable").success
    graph.wait(1)
    sent.clear()
    graph.wait(0.5)
    assert not sent
    graph.ends_cleanly()


@pytest.mark.parametrize(("scene", "robot"), [("juggle", "g1"), ("dribble", "talos")])
def test_a_humanoid_plays_beside_the_avatar(graph, scene, robot):
    states, balls = (
        graph.record(JointState, "robot/joint_states", qos.NEWEST),
        graph.record(PoseArray, "robot/ball_poses", qos.NEWEST),
    )
    texts, markers = (
        graph.record(String, "robot/robot_description", qos.LATCHED),
        graph.record(MarkerArray, "markers", qos.NEWEST),
    )
    graph.launch(scene, f"robot:={robot}")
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
