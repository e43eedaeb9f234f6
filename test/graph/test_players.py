"""Several players in one live scene."""

import re
from itertools import pairwise

import numpy as np
import pytest
from ball_msgs.action import Perform
from ball_msgs.msg import AvatarPose, BallStates, Gesture, Move, Outcome, Stage, Tally
from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionClient
from tf2_msgs.msg import TFMessage

from ball_motion.skeleton import INDEX
from ball_ros import qos
from ball_ros.convert import to_array
from lengths import length
from live import PATIENCE, free_port, stamp_of
from rallying import write_gesture

RALLY_SECONDS = length(sample=15, full=60)
GESTURE_SECONDS = 6.0
THREE = """
format: 1
players:
  ann: {skills: [hands]}
  bob: {at: [0, 3], skills: [hands]}
  cy: {at: [0, -3], skills: [locomotion]}
nodes: [animator]
sensors: {demo: demo_hands}
"""


def joint_of(pose, joint):
    return np.reshape(pose.positions, (-1, 3))[INDEX[joint]]


def perform(graph, topic, name, **fields):
    client = ActionClient(graph.node, Perform, topic)
    graph.until(client.server_is_ready)
    graph.wait(0.5)
    sent = client.send_goal_async(Perform.Goal(name=name, **fields))
    graph.until(sent.done)
    ended = sent.result().get_result_async()
    graph.until(ended.done)
    return ended.result().result


@pytest.mark.long_run
@pytest.mark.realtime
def test_two_sensor_streams_keep_a_rally_going(graph):
    """One player draws the gesture for a pass and the other that for a lob, so each move shows whose it was."""
    prefixes = {"pass": "", "lob": "two/"}
    gestures = {move: graph.record(Gesture, f"{prefix}gesture") for move, prefix in prefixes.items()}
    outcomes = {move: graph.record(Outcome, f"{prefix}outcome") for move, prefix in prefixes.items()}
    balls = graph.record(BallStates, "ball_states")
    streams = [write_gesture(graph.folder / f"{name}.csv", name, GESTURE_SECONDS) for name in ("right", "up")]
    graph.launch("rally", f"sensor:={streams[0]},{streams[1]}", "loop:=true")
    began = stamp_of(graph.until(lambda: outcomes["pass"])[0])
    graph.until(lambda: balls and stamp_of(balls[-1]) > began + RALLY_SECONDS * 1e9)
    graph.ends_cleanly()

    assert {gesture.label for gesture in gestures["pass"]} == {"right"}
    assert {gesture.label for gesture in gestures["lob"]} == {"up"}
    for move, ended in outcomes.items():
        assert {(outcome.name, outcome.status) for outcome in ended} == {(move, "played"), ("trap", "played")}
    kicks = sorted((stamp_of(each), move) for move, ended in outcomes.items() for each in ended if each.name == move)
    kicks = [(stamp, move) for stamp, move in kicks if stamp < stamp_of(balls[-1])]
    assert all(earlier != later for (_, earlier), (_, later) in pairwise(kicks))
    assert np.diff([*(stamp for stamp, _ in kicks), stamp_of(balls[-1])]).max() < 1.5 * GESTURE_SECONDS * 1e9

    # The ball itself goes to and fro as often, and does not jump on its way.
    centres = np.array([to_array(states.balls[0].pose.position) for states in balls])
    seconds = np.diff([stamp_of(states) for states in balls]) / 1e9
    assert np.count_nonzero(np.diff(centres[:, 0] > 3)) >= len(kicks) - 1
    assert (np.linalg.norm(np.diff(centres, axis=0), axis=1) < 0.1 + 15 * seconds).all()


@pytest.mark.realtime
def test_a_player_with_no_sensor_passes_back_and_carries_the_ball_in_its_own_frames(graph):
    stages = graph.record(Stage, "stage", qos.LATCHED)
    poses, balls = graph.record(AvatarPose, "two/pose"), graph.record(BallStates, "ball_states")
    outcomes = {"one": graph.record(Outcome, "outcome"), "two": graph.record(Outcome, "two/outcome")}
    graph.launch("rally", "ball:=basketball", "sensor:=none", "idle:=wait")
    assert "use one of: two" in perform(graph, "perform", "pass", target="nobody").reason
    assert perform(graph, "perform", "pass", target="two").played
    graph.until(lambda: len(outcomes["one"]) == 3)
    assert {name: [(each.name, each.status) for each in ended] for name, ended in outcomes.items()} == {
        "one": [("pass", "refused"), ("pass", "played"), ("catch", "played")],
        "two": [("catch", "played")],
    }

    transforms = graph.record(TFMessage, "/tf", qos.RECENT)
    wanted = {"avatar/pelvis", "avatar/two/pelvis", "avatar/two/r_hand", "avatar/ball0"}
    graph.until(lambda: wanted <= {frame.child_frame_id for each in transforms[-5:] for frame in each.transforms})
    assert "use one of: one" in perform(graph, "two/perform", "pass", target="two").reason
    graph.ends_cleanly()

    assert (stages[0].players, stages[0].namespaces) == (["one", "two"], ["", "two"])
    pose_at = {stamp_of(pose): pose for pose in poses}
    gaps = [
        np.linalg.norm(to_array(states.balls[0].pose.position) - joint_of(pose_at[stamp_of(states)], joint))
        for states in balls
        for who, _, joint in [states.balls[0].contact.partition("/")]
        if who == "two" and stamp_of(states) in pose_at
    ]
    assert len(gaps) > 10
    assert max(gaps) < 0.3


@pytest.mark.realtime
def test_a_skills_inputs_reach_only_their_own_player(graph):
    (graph.folder / "three.yaml").write_text(THREE)
    first, second = (graph.record(Tally, f"{prefix}tally", qos.LATCHED) for prefix in ("", "bob/"))
    poses = graph.record(AvatarPose, "cy/pose", qos.NEWEST)
    graph.launch("three.yaml", "sensor:=none,demo")
    goal = PoseStamped()
    goal.pose.position.x, goal.pose.position.y = 0.0, -5.0
    graph.publisher(PoseStamped, "cy/goal_pose").publish(goal)
    graph.until(lambda: poses and joint_of(poses[-1], "pelvis")[1] < -4.5)
    graph.until(lambda: second and second[-1].catches >= 2)
    graph.ends_cleanly()
    assert first[-1].catches == 0


@pytest.mark.realtime
def test_two_phones_each_have_a_page_that_says_whose_it_is(graph, browser):
    moves = {"one": graph.record(Move, "move"), "two": graph.record(Move, "two/move")}
    phones = "sensor:=phone,phone", "address:=127.0.0.1", f"page_port:={free_port()}"
    graph.launch("rally", *phones, "nodes:=sensor,animator")
    links = {name: graph.printed(rf"for player {name}: .* (https://\S+)")[1] for name in moves}
    assert len({re.search(r":(\d+)/", link)[1] for link in links.values()}) == 2
    graph.until(lambda: all(graph.node.count_publishers(f"{prefix}move") == 2 for prefix in ("", "two/")))
    graph.wait(0.5)  # The phones must find this node too, or a tap is sent to nobody.
    for name, move in (("one", "pass"), ("two", "shoot")):
        with browser.new_page(ignore_https_errors=True) as page:
            page.set_default_timeout(PATIENCE * 1000)
            page.goto(links[name])
            page.get_by_text(f"Player {name}").wait_for()
            page.get_by_role("button", name=move, exact=True).click()
            graph.until(lambda name=name: moves[name])
    graph.ends_cleanly()
    assert {name: [move.name for move in sent] for name, sent in moves.items()} == {"one": ["pass"], "two": ["shoot"]}
