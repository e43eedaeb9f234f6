"""Does a recording lose anything? `recording.py SECONDS` counts at both ends; `recording.py kill TIMES` kills it."""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

from ball_bringup.bags.reading import Bag
from ball_bringup.bags.repair import repair
from live import Graph

COUNTING = """
import collections, os, rclpy.node, rclpy.publisher
counts, publish, destroy = collections.Counter(), rclpy.publisher.Publisher.publish, rclpy.node.Node.destroy_node
def counted(self, message):
    counts[self.topic_name] += 1
    publish(self, message)
def told(self):
    with open("sent.txt", "a") as file:
        file.writelines(f"{topic} {counts.pop(topic)}\\n" for topic in list(counts))
    destroy(self)
rclpy.publisher.Publisher.publish, rclpy.node.Node.destroy_node = counted, told
"""


def count(seconds: float, graph: Graph) -> None:
    (graph.folder / "sitecustomize.py").write_text(COUNTING)
    graph.environment["PYTHONPATH"] = str(graph.folder)
    scene, sizes = graph.launch("juggle", "record:=run", f"duration:={seconds}"), []
    for _ in range(5):
        time.sleep(seconds / 5)
        recorder = next(number for number, line in graph.processes().items() if "Recorder" in line)
        sizes.append(graph.megabytes(recorder))
    scene.wait()
    sent: dict[str, int] = {}
    for topic, number in map(str.split, (graph.folder / "sent.txt").read_text().splitlines()):
        sent[topic] = sent.get(topic, 0) + int(number)
    topics = Bag(graph.folder / "run").topics
    for topic in sorted(sent.keys() - {"/parameter_events"}):
        print(f"{topic:28} sent {sent[topic]:7}  recorded {topics[topic].msgcount if topic in topics else 0:7}")
    print("the recorder's MB, at each fifth:", *(f"{size:.0f}" for size in sizes))


def kill(times: int, graph: Graph) -> None:
    lost = []
    for number in range(times):
        graph.launch("juggle", f"record:=run{number}")
        file = graph.folder / f"run{number}" / f"run{number}_0.mcap"
        graph.until(lambda file=file: file.exists() and file.stat().st_size > 100_000)
        time.sleep(random.uniform(0, 1.5))
        killed = time.time_ns()
        graph.kill_all()
        repair(file.parent)
        lost.append((killed - Bag(file.parent).end) / 1e9)
    print(f"{times} kills lost at most {max(lost):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        graph = Graph(92 + (sys.argv[1] == "kill"), Path(folder))
        try:
            kill(int(sys.argv[2]), graph) if sys.argv[1] == "kill" else count(float(sys.argv[1]), graph)
        finally:
            graph.close()
