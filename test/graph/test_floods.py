import re
import time

import numpy as np
from ball_msgs.msg import AvatarPose, Push

from ball_ros import qos
from ball_ros.allowance import PUSHES, Allowance, Limit


def test_an_allowance_passes_a_burst_and_a_steady_stream_and_holds_a_flood_to_its_limit():
    def passed(times):
        allowance = Allowance(Limit(a_second=50, at_once=10))
        return sum(map(allowance.spend, times))

    assert passed([7.0] * 30) == 10
    assert passed([0.0] * 30 + [3600.0] * 30) == 20
    assert passed(np.arange(500) / 50) == 500
    assert passed(np.arange(10_000) / 5000) in (109, 110)


def test_the_animator_drops_a_flood_of_pushes_before_it_reaches_the_body(graph):
    def reached_the_body():
        """Each push names an unknown part of its own, and so leaves a warning if it is delivered."""
        return len(re.findall("unknown body part", graph.output))

    poses = graph.record(AvatarPose, "pose", qos.NEWEST)
    graph.launch("juggle", "nodes:=animator")
    pushes = graph.publisher(Push, "push", qos.FAST_STREAM)
    graph.until(lambda: poses)
    began = time.monotonic()
    for number in range(180):
        pushes.publish(Push(joint=f"part{number}"))
    graph.printed("dropped messages on push: it takes 60 a second")
    graph.until(lambda: reached_the_body() >= PUSHES.at_once)
    assert reached_the_body() <= PUSHES.at_once + PUSHES.a_second * (time.monotonic() - began)
    graph.ends_cleanly()
