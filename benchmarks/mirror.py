"""From `tracked_body` to `joint_states`, beside a bare relay of as many hops, for each sport.

The person is the demo's, seen by a camera at 30 Hz. Run it on a quiet machine. In the last pass the scene ticks only
twice a second, so that a wait for a tick would take 250 ms.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np
from ball_msgs.msg import Tally, TrackedBody
from sensor_msgs.msg import JointState

from ball_motion.sensed_takes import sensed
from ball_ros import qos
from ball_ros.body_messages import encode_body
from ball_synthesis.mime.person import demo_take
from live import Graph, stamp_of

RATE = 30.0
SAMPLES = 300
PASSES = {"none": ("none", 60), "dribble": ("dribble", 60), "juggle": ("juggle", 60), "2 ticks a second": ("none", 2)}
RELAY = """
import sys, rclpy
from ball_msgs.msg import TrackedBody
rclpy.init()
node = rclpy.create_node(sys.argv[1], namespace="avatar")
node.create_subscription(TrackedBody, sys.argv[1], node.create_publisher(TrackedBody, sys.argv[2], 10).publish, 10)
rclpy.spin(node)
"""


def delays(graph: Graph, topic: str, kind: type, answer: str, sport: str) -> np.ndarray:
    """Milliseconds from each sample to the first answer that is stamped no earlier."""
    samples = sensed(demo_take(sport, 0), rate=RATE, noise=0.02)[:SAMPLES]
    answers = graph.record(kind, answer)
    publisher = graph.publisher(TrackedBody, topic)
    graph.until(lambda: graph.node.count_publishers(answer))
    graph.wait(2)
    found = []
    start = time.perf_counter()
    for seconds, body in samples:
        while (left := start + seconds - time.perf_counter()) > 0:
            graph.executor.spin_once(left)
        sent = time.time_ns()
        message = encode_body(body, sent)
        began = time.perf_counter()
        publisher.publish(message)
        while not (answers and stamp_of(answers[-1]) >= sent) and time.perf_counter() < began + 1:
            graph.executor.spin_once(0.02)
        found.append(time.perf_counter() - began)
    return 1e3 * np.array(found)


def measure(name: str, sport: str, ticks: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        graph = Graph(95, Path(folder))
        try:
            for hop in (("first", "second"), ("second", "third")):
                graph.start(sys.executable, "-c", RELAY, *hop)
            floor = np.median(delays(graph, "first", TrackedBody, "third", sport))
            tallies = graph.record(Tally, "tally", qos.LATCHED)
            graph.launch("mirror", "sensor:=none", f"sport:={sport}", f"rate:={ticks}")
            median, slow = np.percentile(delays(graph, "tracked_body", JointState, "joint_states", sport), [50, 95])
        finally:
            graph.close()
    touches = f"; {tallies[-1].catches} touches" if tallies else ""
    print(
        f"{name}: tracked_body to joint_states: {median:.2f} ms (95 %: {slow:.1f} ms); "
        f"a bare relay: {floor:.2f} ms ({median / floor:.1f} x){touches}",
        flush=True,
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or PASSES:
        measure(name, *PASSES[name])
