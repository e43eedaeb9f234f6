import os
import pty
import sys
import termios
from pathlib import Path

import numpy as np
import pytest
from ball_msgs.msg import AvatarPose, ClipSelection, Gesture
from sensor_msgs.msg import Imu, Joy
from std_msgs.msg import String

from ball_analysis.gestures.shapes import Style, drawn, swung
from ball_analysis.gestures.stroke import Stroke
from ball_ros import qos
from ball_ros.convert import to_array
from ball_sensors import wiimote
from ball_sensors.performer import performances
from fake_wiimote import packed
from live import perform_stroke


def test_the_default_scene_runs_the_whole_chain_and_gives_way_to_a_person(graph):
    gestures, clips = graph.record(Gesture, "gesture"), graph.record(ClipSelection, "clip")
    samples = graph.record(Imu, "imu/data_raw", qos.NEWEST)
    graph.launch("juggle")
    graph.until(lambda: gestures and any(clip.request for clip in clips))
    assert gestures[0].label in [name for _, (name, _) in zip(range(3), performances(0))]
    graph.publisher(String, "command").publish(String(data="heel"))
    graph.wait(1)
    samples.clear()
    graph.wait(1)
    assert not samples
    graph.ends_cleanly()


@pytest.mark.realtime
def test_a_robots_own_topics_drive_it_whatever_they_hold(graph):
    gestures, clips = graph.record(Gesture, "gesture"), graph.record(ClipSelection, "clip")
    poses = graph.record(AvatarPose, "pose", qos.NEWEST)
    graph.launch("juggle", "sensor:=none", "remap:=imu/data_raw:=/imu,joy:=/pad")
    imu, pad = graph.publisher(Imu, "/imu", qos.FAST_INPUT), graph.publisher(Joy, "/pad")
    for second, value in ((9, np.nan), (8, np.inf), (7, 1.0), (3, 1e300), (2, 0.0)):
        bad = Imu()
        bad.header.stamp.sec, bad.linear_acceleration.x, bad.orientation.w = second, value, 0.0
        imu.publish(bad)
    perform_stroke(imu, drawn("circle_clockwise", Style(pace=0.45), rate=1000), clock=5000.0)
    graph.until(lambda: any(clip.request == "right_heel" for clip in clips))
    assert [gesture.label for gesture in gestures] == ["circle_clockwise"]
    assert next(clip.power for clip in clips if clip.request) == pytest.approx(1.8, abs=0.3)
    pad.publish(Joy(buttons=[0, 1]))
    graph.until(lambda: any(clip.request == "inside" for clip in clips) and poses)
    graph.ends_cleanly()
    assert graph.output.count("dropped a message on imu/data_raw") == 1


@pytest.mark.realtime
def test_an_imu_in_g_is_recognised_with_one_warning(graph):
    gestures = graph.record(Gesture, "gesture")
    recognizer = "ball_analysis.nodes.recognizer:Recognizer"
    graph.start(sys.executable, "-m", "ball_ros", recognizer, "--ros-args", "-r", "__ns:=/avatar")
    stroke = drawn("circle_clockwise", Style(), rate=100)
    perform_stroke(graph.publisher(Imu, "imu/data_raw"), Stroke(stroke.times, stroke.accelerations / 9.81))
    graph.until(lambda: gestures)
    assert [gesture.label for gesture in gestures] == ["circle_clockwise"]
    assert graph.output.count("seems to be in g") == 1


@pytest.mark.realtime
def test_a_taught_gesture_works_at_once_and_after_a_restart(graph):
    times = np.arange(0, 1.6, 0.01)
    shake = swung(times, np.outer(np.sin(times * 16) * np.sin(times * np.pi / 1.6) ** 2, [0.15, 0.1]), Style())
    clips = graph.record(ClipSelection, "clip")
    for run in range(2):
        clips.clear()
        scene, imu = graph.launch("juggle", "sensor:=none"), graph.publisher(Imu, "imu/data_raw")
        if run == 0:
            teacher = graph.start(
                sys.executable, "-m", "ball_bringup", "gestures", "teach", "shake", "--move", "left_heel"
            )
            graph.printed("perform shake")
            perform_stroke(imu, shake)
            graph.until(lambda teacher=teacher: teacher.poll() is not None)
            assert teacher.returncode == 0, graph.output
        perform_stroke(imu, shake)
        graph.until(lambda: any(clip.request == "left_heel" for clip in clips))
        graph.process = scene
        graph.ends_cleanly()
        graph.until(lambda imu=imu: not imu.get_subscription_count())


@pytest.mark.realtime
def test_a_recording_plays_at_its_own_pace(graph, tmp_path):
    name, stroke = next(performances(3))
    rows = np.column_stack([stroke.times, stroke.accelerations[:, [1, 0, 2]] * [-1, 1, 1]])
    np.savetxt(tmp_path / "run.csv", rows, delimiter=";", header="Time (s);X (m/s^2);Y (m/s^2);Z (m/s^2)", comments="")
    gestures = graph.record(Gesture, "gesture")
    graph.launch("dribble", "sensor:=run.csv")
    graph.until(lambda: gestures)
    assert gestures[0].label == name


def test_keys_ask_for_moves_and_the_terminal_is_left_as_it_was(graph):
    ours, theirs = pty.openpty()
    before, clips = termios.tcgetattr(theirs), graph.record(ClipSelection, "clip")
    graph.launch("juggle", "sensor:=keyboard", stdin=theirs)
    graph.printed("keys:")
    graph.until(
        lambda: os.write(ours, b"\x1b[D") and not graph.wait(1) and any(c.request == "left_outside" for c in clips)
    )
    graph.ends_cleanly()
    assert termios.tcgetattr(theirs) == before


def test_a_wii_remote_is_found_read_lost_and_found_again(graph, tmp_path):
    def plug():
        for number, name in enumerate((wiimote.KEYS, wiimote.ACCELEROMETER, wiimote.GYROSCOPE)):
            os.mkfifo(tmp_path / f"event{number}")
            folder = tmp_path / "sys" / f"event{number}" / "device"
            if not folder.exists():
                folder.mkdir(parents=True)
                (folder / "device").symlink_to(tmp_path)
                (folder / "name").write_text(name + "\n")

    def send(number, *events):
        (tmp_path / f"event{number}").write_bytes(packed(*events))

    samples, buttons = graph.record(Imu, "imu/data_raw"), graph.record(Joy, "joy")
    graph.environment["PYTHONPATH"] = str(Path(__file__).parents[1])
    graph.start(sys.executable, "-m", "ball_ros", "fake_wiimote:Piped", "--ros-args", "-r", "__ns:=/avatar")
    graph.printed("no Wii Remote")
    (tmp_path / "locked").touch()
    plug()
    graph.printed("usermod -aG input")
    (tmp_path / "locked").unlink()
    graph.printed("connected, with MotionPlus")
    send(1, (3, 5, 100))
    send(2, (3, 3, 300))
    graph.until(
        lambda: (
            samples and samples[-1].linear_acceleration.z == pytest.approx(9.81) and not samples[-1].angular_velocity.z
        )
    )
    send(1, (3, 4, -50))  # Only what changed: it speeds up, away from the holder.
    send(2, (3, 3, 300 + 16760))
    send(0, (1, 0x131, 1))
    graph.until(
        lambda: (
            buttons
            and any(buttons[-1].buttons)
            and samples[-1].angular_velocity.z
            and samples[-1].linear_acceleration.x
        )
    )
    np.testing.assert_allclose(to_array(samples[-1].linear_acceleration), [4.905, 0, 9.81], atol=1e-6)
    assert samples[-1].angular_velocity.z == pytest.approx(np.radians(100))
    assert buttons[-1].buttons[3] == 1
    for number in range(3):
        (tmp_path / f"event{number}").unlink()
    graph.until(lambda: not any(buttons[-1].buttons) and graph.output.count("no Wii Remote") == 2)
    plug()
    graph.until(lambda: graph.output.count("connected, with") == 2)
    graph.ends_cleanly()
