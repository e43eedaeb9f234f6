import os
import time
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

import numpy as np
import pytest

from ball_bringup.bags.contents import stamp_of
from ball_bringup.bags.reading import Bag
from ball_motion.skeleton import INDEX
from ball_sensors.performer import performances
from hosts import Hosts, lacking
from lengths import length

READING_PERIOD = 1.5
"""Seconds between two readings of the bag, each of which goes through all of it."""
LOSS = 5
CLOCKS_AHEAD = {"sensor": 7, "synthesis": 0, "viewer": -4}


@pytest.fixture
def hosts(graph):
    if missing := lacking():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"hosts need {', '.join(missing)}")
    made = Hosts(graph)
    try:
        made.connect(CLOCKS_AHEAD, delay_ms=20, loss_percent=LOSS)
        yield made
    finally:
        made.close()


def heard(graph, topic, since=0):
    """What the viewer's host has recorded, stamped after a nanosecond on the clock of the synthesis."""
    graph.wait(READING_PERIOD)
    return [m for _, _, m in Bag(graph.folder / "run").messages(f"/avatar/{topic}") if stamp_of(m) > since]


def assert_gestures_choose_moves_and_the_ball_meets_the_foot(graph, since):
    graph.until(lambda: sum(bool(clip.request) for clip in heard(graph, "clip", since)) >= length(sample=2, full=3))
    poses = {stamp_of(pose): pose.positions.reshape(-1, 3) for pose in heard(graph, "pose", since)}
    gaps = [
        np.linalg.norm(poses[stamp_of(states)][INDEX[state.contact]] - [place.x, place.y, place.z])
        for states in heard(graph, "ball_states", since)
        for state, place in [(states.balls[0], states.balls[0].pose.position)]
        if state.contact in INDEX and stamp_of(states) in poses
    ]
    assert len(gaps) >= 4
    assert max(gaps) < 0.3


def assert_gestures_are_played_and_the_ball_is_shown(graph, since):
    graph.until(lambda: sum(outcome.status == "played" for outcome in heard(graph, "outcome", since)) >= 2)
    assert len(heard(graph, "ball_states", since)) > len(heard(graph, "pose", since)) / 2 > 0


def assert_gestures_are_played_and_the_robot_strikes(graph, since):
    graph.until(lambda: sum(outcome.status == "played" for outcome in heard(graph, "outcome", since)) >= 2)
    graph.until(lambda: len({state.touches for state in heard(graph, "keepup_state", since)}) >= 4)


class Layout(NamedTuple):
    """The nodes of two of the hosts, a topic that streams from one to the other, and what shows that all is well."""

    arguments: tuple
    viewer: str
    synthesis: str
    stream: str
    assert_plays: object


# The ball flies on the viewer's host, so that its plans cross the network too. A robot's control loop has one host.
AVATAR_NODES = "viewer,ball,recorder", "recognizer,selector,animator,avatar_publisher"
ROBOT_NODES = "viewer,robot_publisher,recorder", "recognizer,selector,simulator,ball_tracker,controller"
LAYOUTS = {
    "juggle": Layout((), *AVATAR_NODES, "pose", assert_gestures_choose_moves_and_the_ball_meets_the_foot),
    "play": Layout((), *AVATAR_NODES, "pose", assert_gestures_are_played_and_the_ball_is_shown),
    "keepup": Layout(
        ("robot:=panda", "sensor:=demo"), *ROBOT_NODES, "joint_states", assert_gestures_are_played_and_the_robot_strikes
    ),
}


@pytest.mark.realtime
@pytest.mark.long_run
@pytest.mark.parametrize("scene", length(sample=["juggle"], full=list(LAYOUTS)))
def test_three_hosts_with_loss_delay_and_clocks_apart_play_on_and_get_over_a_partition(graph, hosts, scene):
    def launch(name, *arguments):
        return hosts.launch(name, scene, *layout.arguments, *arguments, clock_ahead=CLOCKS_AHEAD[name])

    layout = LAYOUTS[scene]
    launchers = [launch("viewer", f"nodes:={layout.viewer}", "viewer:=web", "record:=run")]
    graph.printed("http://")
    launchers += [launch("synthesis", f"nodes:={layout.synthesis}")]
    launchers += [launch("sensor", "nodes:=sensor")]
    layout.assert_plays(graph, 0)

    for name in CLOCKS_AHEAD:
        hosts.lose(name, 100)
    cut = time.time_ns()
    graph.wait(4)
    assert not heard(graph, layout.stream, cut)
    lag = cut - stamp_of(heard(graph, layout.stream)[-1]) if scene == "keepup" else 0  # Of simulated time.
    for name in CLOCKS_AHEAD:
        hosts.lose(name, LOSS)
    layout.assert_plays(graph, time.time_ns() - lag)

    # Labels come in the order that they were drawn. The partition, and lost samples, may cost some.
    labels = [gesture.label for gesture in heard(graph, "gesture")]
    drawn = [name for name, _ in islice(performances(0), 2 * len(labels) + 4)]
    assert sum(block.size for block in SequenceMatcher(None, drawn, labels).get_matching_blocks()) >= 0.7 * len(labels)
    if scene != "keepup":  # There every host keeps the simulator's time.
        _, received, sample = next(Bag(graph.folder / "run").messages("/avatar/imu/data_raw"))
        apart = CLOCKS_AHEAD["sensor"] - CLOCKS_AHEAD["viewer"]
        assert (stamp_of(sample) - received) / 1e9 == pytest.approx(apart, abs=2)
    for launcher in launchers:
        launcher.terminate()
    assert [launcher.wait(20) for launcher in launchers] == [0, 0, 0]
    assert "started again" not in graph.output
