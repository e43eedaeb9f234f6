import os
import re
import signal
import sys

import pytest
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, ClipSelection, ContactPlan, Gesture
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import String

from ball_bringup.bags.reading import Bag
from ball_character import load_scene
from ball_physics.nodes.plan_messages import encode_plan
from ball_ros import qos
from ball_ros.convert import PoseCodec, to_stamp
from live import stamp_of


def test_every_node_that_is_killed_comes_back_and_rejoins(graph):
    outputs = [
        graph.record(*own, qos.NEWEST)
        for own in [
            (BallStates, "ball_states"),
            (JointState, "joint_states"),
            (ClipSelection, "clip"),
            (Gesture, "gesture"),
        ]
    ]
    launcher = graph.launch("juggle", "record:=run")
    graph.until(lambda: all(outputs[:3]))
    for victim in graph.processes().keys() - {launcher.pid}:
        os.kill(victim, signal.SIGKILL)
        graph.wait(0.5)
    for messages in outputs:
        messages.clear()
    graph.until(lambda: all(outputs))
    graph.ends_cleanly()
    assert graph.output.count("is started again") == 8
    assert len(list((graph.folder / "run").glob("*.mcap"))) == 2
    assert not Bag(graph.folder / "run").cut


def test_groups_of_nodes_join_up_and_a_silent_sensor_is_reported(graph, refusal):
    samples, reports = graph.record(Imu, "imu/data_raw", qos.NEWEST), graph.record(DiagnosticArray, "/diagnostics")
    graph.launch("juggle", "nodes:=synthesis")
    sensor = graph.launch("juggle", "nodes:=sensor")
    graph.until(
        lambda: samples and any(status.message == "listening" for report in reports for status in report.status)
    )
    assert sum("Demo" in line for line in graph.processes().values()) == 1
    sensor.terminate()
    graph.until(lambda: any("silent" in status.message for report in reports for status in report.status))
    doctor = graph.start(sys.executable, "-m", "ball_bringup", "doctor")
    graph.until(lambda: doctor.poll() is not None)
    assert "ok    two processes find each other" in graph.output
    assert "WRONG /avatar/recognizer: the sensor has gone silent" in graph.output
    assert "use one of: animator" in refusal("launch", "juggle", "nodes:=brain")


HANGS_WHILE_CLOSING = """
import ctypes, rclpy
from ball_ros import node, process
class Brief(node.BallNode):
    def __init__(self):
        super().__init__("brief")
        self.finish()
    def destroy_node(self):
        ctypes.PyDLL(None).sleep(process.CLOSING_SECONDS + 1)
        print("its own work is done")
        super().destroy_node()
rclpy.try_shutdown = ctypes.PyDLL(None).pause  # It keeps the GIL, as Fast DDS does.
process.run("__main__:Brief")
"""


def test_a_node_finishes_its_work_and_ends_though_dds_hangs(graph):
    graph.start(sys.executable, "-c", HANGS_WHILE_CLOSING)
    graph.ends_cleanly(stop=None)
    assert "its own work is done" in graph.output


FAULTY = """
from std_msgs.msg import String
from ball_ros import node, process
class Faulty(node.BallNode):
    def __init__(self):
        super().__init__("faulty")
        self.listen(String, "/words", lambda message: int(message.data))
process.run("__main__:Faulty")
"""


def test_a_fault_in_a_callback_is_not_blamed_on_the_message(graph):
    faulty = graph.start(sys.executable, "-c", FAULTY)
    words = graph.publisher(String, "/words")
    graph.until(lambda: words.publish(String(data="seven")) or faulty.poll() is not None)
    assert faulty.returncode != 0
    assert "Traceback" in graph.output
    assert "dropped a message" not in graph.output


def test_a_second_scene_in_one_namespace_is_refused(graph):
    poses = graph.record(AvatarPose, "pose", qos.NEWEST)
    first = graph.launch("juggle", "nodes:=animator")
    graph.until(lambda: poses)
    second = graph.launch("dribble")
    graph.until(lambda: second.poll() is not None)
    assert second.returncode == 2
    assert "a scene is running under /avatar already" in graph.output
    assert first.poll() is None


def test_a_twin_that_no_launcher_could_refuse_is_reported(graph):
    graph.launch("juggle", "nodes:=animator")
    animator = "ball_synthesis.nodes.animator:Animator"
    graph.start(sys.executable, "-m", "ball_ros", animator, "--ros-args", "-r", "__ns:=/avatar")
    graph.printed("another scene plays in this namespace")
    doctor = graph.start(sys.executable, "-m", "ball_bringup", "doctor")
    graph.until(lambda: doctor.poll() is not None)
    assert doctor.returncode == 1, graph.output
    assert re.search("WRONG (running more than once: /avatar/animator|/avatar/animator: another scene)", graph.output)


@pytest.mark.realtime
def test_the_ball_stays_up_across_a_stall(graph):
    balls, states = graph.record(BallStates, "ball_states"), graph.record(AnimatorState, "animator_state", qos.LATCHED)
    clips = graph.record(ClipSelection, "clip")
    graph.launch("juggle", "sensor:=none")
    commands = graph.publisher(String, "command")
    graph.until(lambda: balls and states and states[-1].number >= 2)
    graph.stall(3)
    graph.wait(1.5)  # Commands are best effort, and one that is sent just as the nodes wake can be lost.
    commands.publish(String(data="left_heel"))
    graph.until(lambda: any(clip.request == "left_heel" and states[-1].number >= clip.number for clip in clips))
    graph.ends_cleanly()
    numbers = [state.number for state in states]
    assert numbers == sorted(numbers)
    assert min(message.balls[0].pose.position.z for message in balls) > 0.2


@pytest.mark.realtime
def test_after_a_stall_the_ball_waits_a_second_for_its_new_plan(graph):
    frame = load_scene("juggle").world().step(0)
    origin = 100 * 10**9
    balls = graph.record(BallStates, "ball_states")
    graph.start(
        sys.executable, "-m", "ball_ros", "ball_physics.nodes.ball:BallFlight", "--ros-args", "-r", "__ns:=/avatar"
    )
    plans = graph.publisher(ContactPlan, "contacts", qos.LATCHED)
    poses = graph.publisher(AvatarPose, "pose")

    def send_plan(second):
        plans.publish(encode_plan(frame.plan, second, origin + second * 10**9, 0))
        graph.wait(0.3)

    def send_poses(*seconds):
        for second in seconds:
            poses.publish(PoseCodec().encode(frame.poses["player"], to_stamp(origin, second)))
        graph.wait(0.3)

    send_plan(0)
    send_poses(0, 0.1, 3, 3.1)
    send_plan(3)
    send_poses(3.2, 7, 7.5, 8.1)  # No plan follows this gap.
    graph.until(lambda: len(balls) >= 4)
    graph.ends_cleanly()
    assert [(stamp_of(ball) - origin) / 1e9 for ball in balls] == pytest.approx([0, 0.1, 3.2, 8.1])
