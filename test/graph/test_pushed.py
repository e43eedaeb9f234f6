import io
from itertools import groupby

import numpy as np
import pytest
from ball_msgs.msg import AnimatorState, AvatarPose, Balance, BallStates, Gesture, Move, PuppetStrings, Push
from geometry_msgs.msg import Vector3
from PIL import Image

from ball_physics.anatomy import USUAL_KG
from ball_physics.balls import FOOTBALL
from ball_ros import qos
from ball_ros.convert import to_array
from live import PATIENCE, free_port, stamp_of


def test_a_ball_lost_to_a_push_is_fetched_from_where_it_rolled(graph):
    def plays_on():
        moves = [state.move for state in states]
        return "fetch" in moves and states[-1].number >= states[moves.index("fetch")].number + 2

    balls = graph.record(BallStates, "ball_states", qos.NEWEST)
    stages = graph.record(Balance, "balance")
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    graph.launch("juggle", "sensor:=none")
    pushes = graph.publisher(Push, "push")
    graph.until(lambda: len(balls) > 30)
    for joint, size in (("tail", 5.0), ("chest", 1e7), ("chest", -70.0)):
        pushes.publish(Push(joint=joint, impulse=Vector3(x=size)))
    graph.until(plays_on)
    graph.ends_cleanly()
    # A body that has stepped plays on from where it stands. Only one that kept its feet has the stage `return`.
    assert [stage for stage, _ in groupby(message.stage for message in stages)] == ["passive", "step", ""]
    assert "unknown body part 'tail'" in graph.output
    assert "1000 N s" in graph.output

    times = np.array([stamp_of(message) for message in balls]) / 1e9
    centres = np.array([to_array(message.balls[0].pose.position) for message in balls])
    fetch_time = next(stamp_of(state) for state in states if state.move == "fetch") / 1e9
    fetch = np.searchsorted(times, fetch_time)
    assert centres[fetch, 2] == pytest.approx(FOOTBALL.radius, abs=0.01)
    assert centres[-60:, 2].max() > 0.6
    speeds = np.linalg.norm(np.diff(centres, axis=0), axis=1) / np.diff(times)
    assert speeds.max() < 10  # A ball that was served anew would jump.


def test_the_rival_takes_a_punch(graph):
    stages, poses = graph.record(Balance, "rival/balance"), graph.record(AvatarPose, "rival/pose", qos.NEWEST)
    graph.launch("spar", "sensor:=none")
    moves = graph.publisher(Move, "move")
    graph.until(lambda: len(poses) > 30)
    graph.until(lambda: stages or moves.publish(Move(name="right_punch", power=2.0)) or graph.wait(2))
    graph.until(lambda: max(pose.positions[0] for pose in poses) > 1.37)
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
