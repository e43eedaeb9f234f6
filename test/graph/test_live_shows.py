"""Shows in a live scene. The test owns the clock, and moves it on as fast as the nodes answer."""

from pathlib import Path

import numpy as np
import pytest
from ball_msgs.msg import AvatarPose, BallStates, MoveRequest, Score, Stage
from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger

from ball_character import direct_show, load_scene, load_show
from ball_ros import qos
from ball_ros.convert import to_array, to_stamp
from ball_ros.stage_messages import decode_stage
from live import call, stamp_of

EXAMPLES = Path(__file__).parents[2] / "examples"
STEP = 100_000_000
"""Nanoseconds of the scene from one pose to the next."""
LONGEST_SHOW = 40 * 10**9
SPOILT = """format: 1
players: {player: {at: [0, 0]}, thief: {at: [0, 3]}}
balls: [{kind: football, at: [0.7, 3]}]
steps:
  - {do: jump}
  - {do: jump}
  - {do: fetch}
"""


class Stepped:
    def __init__(self, graph, scene, show):
        self.graph = graph
        self.poses = graph.record(AvatarPose, "pose")
        self.balls = graph.record(BallStates, "ball_states")
        self.scores = graph.record(Score, "score", qos.LATCHED)
        stages = graph.record(Stage, "stage", qos.LATCHED)
        self._clock = graph.node.create_publisher(Clock, "/clock", qos.STREAM)
        self.now = 100 * 10**9
        graph.launch(scene, f"show:={show}", "use_sim_time:=true", "nodes:=animator,ball")
        graph.until(lambda: self._tell_time(STEP // 100) or (stages and self.poses and self.balls and self.scores))
        self.stage = stages[0]
        self.origin = stamp_of(self.stage)

    def play_until(self, condition):
        while not condition():
            assert self.now < self.origin + LONGEST_SHOW, self.graph.output
            self._tell_time(STEP)
            self.graph.until(lambda: stamp_of(self.balls[-1]) == self.now == stamp_of(self.poses[-1]))

    def _tell_time(self, step):
        self.now += step
        self._clock.publish(Clock(clock=to_stamp(self.now)))


def offline_world(path):
    show = load_show(path)
    world = show.staged(load_scene("play")).world()
    world.director = direct_show(show, world)
    return world


def assert_played_as_offline(world, poses, origin):
    world.reset()
    for pose in poses:
        expected = world.step((stamp_of(pose) - origin) / 1e9).poses["player"].positions()
        assert np.array(pose.positions) == pytest.approx(expected.ravel(), abs=1e-6)


@pytest.mark.parametrize(("example", "prop"), [("keepups_and_shot", "goal"), ("cones_and_layup", "hoop")])
def test_an_example_is_played_as_offline_and_scores_and_a_reset_starts_it_again(graph, example, prop):
    live = Stepped(graph, "play", EXAMPLES / f"{example}.yaml")
    live.play_until(lambda: live.scores[-1].scorer)
    first_poses = list(live.poses)
    centre = to_array(live.balls[-1].balls[0].pose.position)
    first_origin = live.origin
    assert call(graph, Trigger, "reset").success
    live.origin = live.now
    live.play_until(lambda: live.now > live.origin + 3 * 10**9)
    graph.ends_cleanly()

    assert [(list(score.scored), score.prop) for score in live.scores] == [([0], ""), ([1], prop), ([0], "")]
    (target,) = (each for each in decode_stage(live.stage)[1] if each.name == prop)
    ahead, left, up = target.own(centre)
    is_in = {"goal": -2.1 < ahead < 0.2 and abs(left) < 3.66, "hoop": np.hypot(ahead, left) < 0.3 and 2 < up < 3.3}
    assert is_in[prop], (ahead, left, up)
    assert "not played" not in graph.output
    assert "dropped" not in graph.output

    world = offline_world(EXAMPLES / f"{example}.yaml")
    assert_played_as_offline(world, first_poses, first_origin)
    assert (stamp_of(live.scores[1]) - first_origin) / 1e9 == pytest.approx(world.score.time)
    # A pose with the reset's own stamp may have been made before the reset.
    later_poses = [pose for pose in live.poses if stamp_of(pose) > live.origin]
    assert_played_as_offline(world, later_poses, live.origin)


def test_a_step_that_another_player_has_spoilt_is_warned_of_once_with_its_line(graph):
    (graph.folder / "show.yaml").write_text(SPOILT)
    live = Stepped(graph, "play", graph.folder / "show.yaml")
    graph.publisher(MoveRequest, "thief/request").publish(MoveRequest(names=["fetch"]))
    graph.wait(0.3)
    live.play_until(lambda: "the show is over" in graph.output)
    graph.ends_cleanly()
    assert "show.yaml: line 7: fetch was not played" in graph.output
    assert "refused a request" not in graph.output
