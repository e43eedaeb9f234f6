import os
import time
from difflib import SequenceMatcher
from itertools import islice

import numpy as np
import pytest

from ball_bringup.bags.contents import stamp_of
from ball_bringup.bags.reading import Bag
from ball_motion.skeleton import INDEX
from ball_sensors.performer import performances
from hosts import Hosts, lacking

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
    graph.wait(1)
    return [m for _, _, m in Bag(graph.folder / "run").messages(f"/avatar/{topic}") if stamp_of(m) > since]


def assert_gestures_choose_moves_and_the_ball_meets_the_foot(graph, since):
    graph.until(lambda: sum(bool(clip.request) for clip in heard(graph, "clip", since)) >= 3)
    poses = {stamp_of(pose): pose.positions.reshape(-1, 3) for pose in heard(graph, "pose", since)}
    gaps = [
        np.linalg.norm(poses[stamp_of(states)][INDEX[state.contact]] - [place.x, place.y, place.z])
        for states in heard(graph, "ball_states", since)
        for state, place in [(states.balls[0], states.balls[0].pose.position)]
        if state.contact in INDEX and stamp_of(states) in poses
    ]
    assert len(gaps) >= 4
    assert max(gaps) < 0.3


@pytest.mark.realtime
def test_three_hosts_with_loss_delay_and_clocks_apart_play_on_and_get_over_a_partition(graph, hosts):
    def launch(name, *arguments):
        return hosts.launch(name, "juggle", *arguments, clock_ahead=CLOCKS_AHEAD[name])

    # The ball flies on the viewer's host, so that its plans cross the network too.
    launchers = [launch("viewer", "nodes:=viewer,ball,recorder", "viewer:=web", "record:=run")]
    graph.printed("http://")
    launchers += [launch("synthesis", "nodes:=recognizer,selector,animator,avatar_publisher")]
    launchers += [launch("sensor", "nodes:=sensor")]
    assert_gestures_choose_moves_and_the_ball_meets_the_foot(graph, 0)

    for name in CLOCKS_AHEAD:
        hosts.lose(name, 100)
    cut = time.time_ns()
    graph.wait(4)
    assert not heard(graph, "pose", cut)
    for name in CLOCKS_AHEAD:
        hosts.lose(name, LOSS)
    assert_gestures_choose_moves_and_the_ball_meets_the_foot(graph, time.time_ns())

    # Labels come in the order that they were drawn. The partition, and lost samples, may cost some.
    labels = [gesture.label for gesture in heard(graph, "gesture")]
    drawn = [name for name, _ in islice(performances(0), 2 * len(labels) + 4)]
    assert sum(block.size for block in SequenceMatcher(None, drawn, labels).get_matching_blocks()) >= 0.7 * len(labels)
    _, received, sample = next(Bag(graph.folder / "run").messages("/avatar/imu/data_raw"))
    assert (stamp_of(sample) - received) / 1e9 == pytest.approx(CLOCKS_AHEAD["sensor"] - CLOCKS_AHEAD["viewer"], abs=2)
    for launcher in launchers:
        launcher.terminate()
    assert [launcher.wait(20) for launcher in launchers] == [0, 0, 0]
    assert "started again" not in graph.output
