import time

import numpy as np
import pytest
from ball_msgs.msg import AnimatorState, BallStates, Tally, TrackedBody
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState

from ball_motion.sensed_takes import sensed
from ball_ros import qos
from ball_ros.body_messages import encode_body
from ball_synthesis.mime.person import demo_take
from ball_view.mirror_text import mirror_advice, mirror_counts


@pytest.mark.realtime
def test_each_sample_is_answered_without_a_tick_and_a_mimed_dribble_is_counted(graph):
    """The scene ticks once a second, so nearly every pose must be the answer to a sample."""
    states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
    tallies = graph.record(Tally, "tally", qos.LATCHED)
    joints = graph.record(JointState, "joint_states")
    frames = graph.record(BallStates, "ball_states")
    reports = graph.record(DiagnosticArray, "/diagnostics")
    graph.launch("mirror", "sensor:=none", "sport:=dribble", "rate:=1")
    samples = sensed(demo_take("dribble")[:360], noise=0.01)
    bodies = graph.publisher(TrackedBody, "tracked_body")
    graph.until(lambda: states and tallies and joints)
    assert mirror_advice(states[-1], tallies[-1]).startswith("Nobody is seen")

    bodies.publish(TrackedBody(names=["tail"], positions=[0.0, 0.0, 0.0]))
    graph.printed("dropped a message on tracked_body: it names the point 'tail'")
    joints.clear()
    reports.clear()
    began = time.time()
    for seconds, body in samples:
        graph.wait(began + seconds - time.time())
        bodies.publish(encode_body(body, time.time_ns()))

    assert len(joints) > len(samples) / 2
    assert 3 <= sum(report.status[0].name == "/avatar/animator" for report in reports) <= 12, "one a second"
    assert np.ptp([state.position[state.name.index("r_elbow_pitch")] for state in joints]) > 0.4
    assert {"r_hand", "floor"} <= {frame.balls[0].contact for frame in frames if frame.balls}
    assert int(mirror_counts(states[-1], tallies[-1])["best"]) >= 2
    graph.until(lambda: states[-1].move == "rest")
    graph.ends_cleanly()
