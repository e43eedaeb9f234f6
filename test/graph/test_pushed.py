import io

import numpy as np
import pytest
from ball_msgs.msg import AnimatorState, AvatarPose, Balance, BallStates, Gesture, Move, PuppetStrings, Push
from geometry_msgs.msg import Vector3
from PIL import Image

from ball_physics.anatomy import USUAL_KG
from ball_ros import qos
from live import PATIENCE, free_port


def test_a_push_costs_the_ball_until_it_is_served_again(graph):
    balls, stages = graph.record(BallStates, "ball_states", qos.NEWEST), graph.record(Balance, "balance")
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    graph.launch("juggle", "sensor:=none")
    pushes = graph.publisher(Push, "push")
    graph.until(lambda: len(balls) > 30)
    for joint, size in (("tail", 5.0), ("chest", 1e7), ("chest", -70.0)):
        pushes.publish(Push(joint=joint, impulse=Vector3(x=size)))
    graph.until(lambda: stages and not stages[-1].stage and states[-1].source == "clips" and states[-1].number >= 2)
    graph.ends_cleanly()
    assert {"step", "return"} <= {message.stage for message in stages}
    assert (
        min(state.balls[0].pose.position.z for state in balls)
        < 0.3
        < max(s.balls[0].pose.position.z for s in balls[-60:])
    )
    assert "unknown body part 'tail'" in graph.output
    assert "1000 N s" in graph.output


def test_the_rival_takes_a_punch(graph):
    stages, poses = graph.record(Balance, "rival/balance"), graph.record(AvatarPose, "rival/pose", qos.NEWEST)
    graph.launch("spar", "sensor:=none")
    moves = graph.publisher(Move, "move")
    graph.until(lambda: len(poses) > 30)
    graph.until(lambda: stages or moves.publish(Move(name="right_punch", power=2.0)) or graph.wait(2))
    graph.until(lambda: max(pose.positions[0] for pose in poses) > 1.05)
    graph.ends_cleanly()


def test_a_gesture_pushes_the_puppet_and_its_strings_pull(graph):
    strings = graph.record(PuppetStrings, "strings", qos.NEWEST)
    graph.launch("puppet", "sensor:=none")
    gestures = graph.publisher(Gesture, "gesture")
    graph.until(lambda: len(strings) > 30)
    gestures.publish(Gesture(label="z_up", power=2.0))
    graph.until(lambda: strings[-1].points[1].x < -0.04)
    graph.ends_cleanly()
    lifts = np.array([[t * way.z for t, way in zip(message.tensions, message.directions)] for message in strings])
    assert lifts.min() >= 0
    assert np.median(lifts.sum(axis=1)) == pytest.approx(USUAL_KG * 9.81, rel=0.15)


def test_a_click_on_the_body_pushes_it(graph, browser):
    def click():
        red, _, blue = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)[:, :420].T
        columns, rows = np.nonzero(blue > red + 60)
        if len(rows) > 300:
            page.mouse.click(float(np.median(columns)), float(np.median(rows)))
        graph.wait(1)
        return stages

    stages = graph.record(Balance, "balance")
    graph.launch("walk", "sensor:=none", "viewer:=web", f"port:={free_port()}")
    with browser.new_page(viewport={"width": 800, "height": 450}) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(graph.printed(r"http://127\.0\.0\.1:\d+")[0])
        graph.until(click)
    graph.ends_cleanly()
