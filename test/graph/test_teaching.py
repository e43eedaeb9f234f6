"""`ball gestures teach` and `forget`, against a running recognizer."""

import signal
import sys

import pytest
from ball_msgs.msg import Gesture, GestureShapes
from ball_msgs.srv import GiveLesson, TeachGesture
from sensor_msgs.msg import Imu, Joy

from ball_analysis.gestures.shapes import Style, drawn
from ball_analysis.gestures.taught import read_taught
from ball_ros import qos
from ball_ros.convert import filled
from live import call, perform_stroke


def hold_button_on_a_still_remote(graph, imu, joy):
    for step in range(60):
        sample = Imu()
        filled(sample.linear_acceleration, [0.01 * (step % 3), 0, 9.8])
        imu.publish(sample)
        joy.publish(Joy(buttons=[0, 0, 0, int(10 < step < 50)]))
        graph.wait(0.01)


@pytest.mark.realtime
def test_a_lesson_ends_with_its_teacher_and_takes_no_still_stroke(graph, ball):
    gestures = graph.record(Gesture, "gesture")
    shapes = graph.record(GestureShapes, "gesture_shapes", qos.LATCHED)
    scene = graph.launch("juggle", "sensor:=none", "nodes:=recognizer")
    imu = graph.publisher(Imu, "imu/data_raw")
    stroke = drawn("up_left", Style())

    for name, stop in (("interrupted", signal.SIGINT), ("killed", signal.SIGKILL)):
        teacher = graph.start(sys.executable, "-m", "ball_bringup", "gestures", "teach", name)
        graph.printed(f"perform {name}")
        if stop == signal.SIGKILL:
            assert "another lesson" in call(graph, GiveLesson, "give_lesson", id="a", label="other").message
        teacher.send_signal(stop)
        teacher.wait()
        gestures.clear()
        perform_stroke(imu, stroke)
        graph.until(lambda: gestures)
        assert gestures[0].label == "up_left"
        assert not read_taught()

    # The released service needs no teacher to stay. What it taught is forgotten without a restart.
    assert call(graph, TeachGesture, "teach_gesture", label="mine").accepted
    perform_stroke(imu, stroke)
    graph.until(lambda: shapes[-1].shapes[-1].label == gestures[-1].label == "mine")
    assert ball("gestures", "forget", "mine")[0] == 0
    graph.until(lambda: len(shapes[-1].shapes) == 20)

    joy = graph.publisher(Joy, "joy")
    graph.start(sys.executable, "-m", "ball_bringup", "gestures", "teach", "still")
    graph.printed("perform still")
    hold_button_on_a_still_remote(graph, imu, joy)
    graph.printed("Not learnt: it hardly moved")
    graph.process.terminate()
    graph.process.wait()
    assert not read_taught()
    graph.process = scene
    graph.ends_cleanly()
