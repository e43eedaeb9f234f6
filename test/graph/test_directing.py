import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from ball_msgs.action import Perform
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, ClipSelection, Move, MoveQueue, Outcome, Push
from geometry_msgs.msg import Vector3
from rclpy.action import ActionClient
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

import ball_character as character
from ball_ros import qos
from ball_ros.convert import to_array, to_header
from live import call, stamp_of

EXAMPLES = Path(__file__).parents[2] / "examples"
MOVES = ["fetch", "right_instep", "left_inside", "drop", "flip", "fetch", "left_instep"]


class Director:
    def __init__(self, graph):
        self.graph, self.feedback = graph, []
        self.client = ActionClient(graph.node, Perform, "perform")
        graph.until(self.client.server_is_ready)
        graph.wait(0.5)

    def ask(self, name, **fields):
        sent = self.client.send_goal_async(
            Perform.Goal(name=name, **fields), lambda message: self.feedback.append((name, message.feedback.stage))
        )
        self.graph.until(sent.done)
        assert sent.result().accepted
        return sent.result()

    def ending(self, goal):
        ended = goal.get_result_async()
        self.graph.until(ended.done)
        return ended.result().status, ended.result().result


def test_the_moves_of_play_go_by_the_action_with_feedback_and_reasons(graph):
    balls, outcomes = graph.record(BallStates, "ball_states"), graph.record(Outcome, "outcome")
    graph.launch("play", "sensor:=none")
    director = Director(graph)
    for name, cause in (("cartwheel", "use one of"), ("crossover", "no basketball"), ("drop", "no ball in play")):
        status, result = director.ending(director.ask(name))
        assert (status, result.played) == (GoalStatus.STATUS_ABORTED, False)
        assert cause in result.reason
    assert "power" in director.ending(director.ask("flip", power=-1.0))[1].reason
    for goal in [director.ask(name) for name in MOVES]:
        status, result = director.ending(goal)
        assert (status, result.played, result.reason) == (GoalStatus.STATUS_SUCCEEDED, True, "")
    graph.ends_cleanly()
    assert [outcome.name for outcome in outcomes if outcome.status == Outcome.PLAYED] == MOVES
    assert {("fetch", "approaching"), ("fetch", "playing"), ("flip", "waiting")} <= set(director.feedback)
    centres = np.array([to_array(states.balls[0].pose.position) for states in balls])
    seconds = np.diff([stamp_of(states) for states in balls]) / 1e9
    assert centres[0] == pytest.approx([2, 0, 0.11])
    assert centres[:, 2].max() > 0.7
    assert (np.linalg.norm(np.diff(centres, axis=0), axis=1) < 0.03 + 8 * seconds).all()


def test_a_scene_is_paused_cleared_resumed_and_reset(graph):
    poses, balls = graph.record(AvatarPose, "pose"), graph.record(BallStates, "ball_states")
    states, queues = graph.record(AnimatorState, "animator_state", qos.LATCHED), graph.record(MoveQueue, "queue")
    graph.launch("juggle", "sensor:=none")
    director = Director(graph)
    graph.until(lambda: balls and states and states[-1].number >= 2)
    goals = [director.ask("left_heel") for _ in range(12)]
    graph.until(lambda: len(queues[-1].moves) > 5)
    assert call(graph, Trigger, "pause").success
    graph.wait(0.5)
    poses.clear()
    balls.clear()
    graph.until(lambda: len(poses) > 30 and len(balls) > 30)
    assert poses[0].positions == poses[-1].positions
    assert balls[0].balls[0].pose == balls[-1].balls[0].pose

    goals[-1].cancel_goal_async()
    assert director.ending(goals[-1])[0] == GoalStatus.STATUS_CANCELED
    call(graph, Trigger, "clear")
    status, result = director.ending(goals[-2])
    assert (status, result.reason) == (GoalStatus.STATUS_ABORTED, "the queue was cleared")

    number = states[-1].number
    call(graph, Trigger, "resume")
    graph.until(lambda: states[-1].number > number + 1)
    assert min(message.balls[0].pose.position.z for message in balls) > 0.2
    goal = [director.ask("left_heel") for _ in range(4)][-1]
    call(graph, Trigger, "reset")
    assert director.ending(goal)[1].reason == "the scene was reset"
    graph.until(lambda: states[-1].number <= 1)
    graph.ends_cleanly()


def test_with_idle_wait_it_stands_until_the_example_script_directs_it(graph):
    balls = graph.record(BallStates, "ball_states")
    graph.launch("juggle", "sensor:=none", "idle:=wait")
    launcher = graph.process
    graph.until(lambda: len(balls) > 90)
    assert max(states.balls[0].pose.position.z for states in balls) == pytest.approx(0.11)
    script = graph.start(sys.executable, EXAMPLES / "direct.py", "left_instep", "nonsense")
    graph.until(lambda: script.poll() is not None)
    assert "left_instep: played\n" in graph.output
    assert "nonsense: not played, since unknown move" in graph.output
    graph.until(lambda: balls[-1].balls[0].contact == "floor")
    graph.process = launcher
    graph.ends_cleanly()


@pytest.mark.realtime
def test_live_and_offline_choose_the_same_from_the_same_stamps(graph):
    asked = [(1.0, "left_heel"), (1.01, "inside"), (9.0, "drop"), (9.4, "jump"), (10.0, "right_outside")]
    pushed_at, impulse, seconds = 7.5, np.array([0.0, 45.0, 0.0]), 30
    states, clips = graph.record(AnimatorState, "animator_state", qos.STATIC), graph.record(ClipSelection, "clip")
    graph.launch("play", "sensor:=none", "seed:=7", "rate:=45")
    moves, pushes = graph.publisher(Move, "move"), graph.publisher(Push, "push")
    graph.until(lambda: states and moves.get_subscription_count() and graph.node.count_publishers("request"))
    graph.wait(1)
    told = len(states)
    call(graph, Trigger, "reset")
    origin = stamp_of(graph.until(lambda: states[told:])[0])

    def wait_until(second):
        graph.until(lambda: graph.node.get_clock().now().nanoseconds > origin + second * 1e9)

    # They are sent early and out of order: only their stamps count.
    wait_until(0.3)
    for second, name in asked[1::-1]:
        moves.publish(Move(header=to_header(origin, second), name=name))
    wait_until(pushed_at - 1)
    pushes.publish(Push(header=to_header(origin, pushed_at), impulse=Vector3(y=impulse[1])))
    wait_until(8.5)
    for second, name in asked[:1:-1]:
        moves.publish(Move(header=to_header(origin, second), name=name))
    wait_until(seconds)
    graph.ends_cleanly()

    world, delay = character.load_scene("play").world({"seed": 7}), 0.05
    world.send([character.Request(name, time=second + delay) for second, name in asked])
    world.send([character.Push("chest", impulse, time=pushed_at + delay)])
    chosen = [value for _, topic, value in world.step(seconds - 2).reports if topic == "clip"]
    assert {"left_heel", "inside"} <= {choice.request for choice in chosen}
    assert [(c.clip, c.request) for c in clips[: len(chosen)]] == [(c.clip, c.request) for c in chosen]


def test_a_selector_of_the_users_own_still_chooses_clips(graph):
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    graph.launch("juggle", "nodes:=animator")
    clips = graph.publisher(ClipSelection, "clip")

    def choose_the_first_again():
        if states:
            clips.publish(ClipSelection(number=states[-1].open_number, clip=states[0].clip))
        return len({state.number for state in states if state.clip == states[0].clip}) >= 5

    graph.until(choose_the_first_again)
    assert [state.clip for state in states[-4:]] == [states[0].clip] * 4
    graph.ends_cleanly()


def test_the_example_package_installs_and_its_scene_plays_its_moves(graph, tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*install, "--target", tmp_path / "site", EXAMPLES / "table_tennis"], check=True)
    graph.environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    balls, props = graph.record(BallStates, "ball_states"), graph.record(MarkerArray, "props", qos.LATCHED)
    graph.launch("table_tennis", "sensor:=none", "tap_height:=0.25")
    director = Director(graph)
    rises = {}
    for name in ("tap", "lob"):
        assert director.ending(director.ask(name))[1].played
        balls.clear()
        graph.wait(0.6)
        rises[name] = max(states.balls[0].pose.position.z for states in balls)
    graph.ends_cleanly()
    assert rises["lob"] > rises["tap"] + 0.3
    assert balls[-1].balls[0].ball.kind == "table_tennis"
    held = [(marker.ns, marker.header.frame_id) for marker in props[-1].markers]
    assert held == [("paddle", "avatar/r_hand"), ("handle", "avatar/r_hand")]
    assert "warning" not in graph.output
