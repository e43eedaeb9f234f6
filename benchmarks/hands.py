"""From `tracked_hands` to `joint_states`, beside a bare relay of as many hops; the clip search; and the catch rate."""

import os
import sys
import tempfile
import time
import timeit
from itertools import product
from pathlib import Path

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np
from ball_msgs.msg import TrackedHands
from floors import beside_a_frame
from sensor_msgs.msg import JointState

from ball_analysis.hands.cycles import USUAL, CycleStore
from ball_character import Input, load_scene
from ball_ros import qos
from ball_ros.hand_messages import encode_hands
from ball_sensors.juggler import juggling_hands
from live import Graph, stamp_of

RELAY = """
import sys, rclpy
from ball_msgs.msg import TrackedHands
rclpy.init()
node = rclpy.create_node(sys.argv[1], namespace="avatar")
node.create_subscription(TrackedHands, sys.argv[1], node.create_publisher(TrackedHands, sys.argv[2], 10).publish, 10)
rclpy.spin(node)
"""


def median_delay(graph: Graph, topic: str, kind: type, answer: str) -> float:
    """Milliseconds, at 90 messages a second."""
    answers, publisher, delays = graph.record(kind, answer, qos.NEWEST), graph.publisher(TrackedHands, topic), []
    graph.until(lambda: graph.node.count_publishers(answer))
    graph.wait(2)
    for _, (_, hands) in zip(range(600), juggling_hands(0, rate=90)):
        message = encode_hands(hands, sent := time.time_ns(), "")
        began = time.perf_counter()
        publisher.publish(message)
        while not (answers and stamp_of(answers[-1]) >= sent) and time.perf_counter() < began + 0.1:
            graph.executor.spin_once(0.02)
        delays.append(time.perf_counter() - began)
        time.sleep(max(began + 1 / 90 - time.perf_counter(), 0))
    return 1e3 * float(np.median(delays))


def latency() -> None:
    with tempfile.TemporaryDirectory() as folder:
        graph = Graph(94, Path(folder))
        try:
            for hop in (("first", "second"), ("second", "third")):
                graph.start(sys.executable, "-c", RELAY, *hop)
            floor = median_delay(graph, "first", TrackedHands, "third")
            graph.launch("hands", "sensor:=none")
            ours = median_delay(graph, "tracked_hands", JointState, "joint_states")
        finally:
            graph.close()
    print(f"tracked_hands to joint_states: {ours:.2f} ms; a bare relay: {floor:.2f} ms ({ours / floor:.1f} x)")
    store = CycleStore.load()
    search = min(timeit.repeat(lambda: store.nearest(USUAL), number=1000)) / 1000
    print(f"a search of {len(store.cycles)} clips: {beside_a_frame(search)}")


def catches(throws: int) -> None:
    for seed, (spacing, height) in enumerate(product((0.25, 0.7), (0.3, 0.6, 1.2))):
        world = load_scene("hands").world({"spacing": spacing, "height": height})
        tally = {"catches": 0, "drops": 0}
        for now, hands in juggling_hands(seed, noise=0.005, jitter=0.1, gaps=0.3):
            for _, topic, report in world.step(now, [Input("tracked_hands", hands, time=now)]).reports:
                if topic == "tally":
                    tally = report
            if tally["catches"] + tally["drops"] >= throws:
                break
        print(f"{spacing} m apart, {height} m high: {tally['catches']} of {throws} caught", flush=True)


if __name__ == "__main__":
    catches(int(sys.argv[2])) if sys.argv[1:2] == ["catches"] else latency()
