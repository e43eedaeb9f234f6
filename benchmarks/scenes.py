"""Start-up, memory and offline speed of each scene, beside a floor measured in the same run."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

from ball_msgs.msg import AnimatorState

from ball_bringup.network import dds_profile
from ball_bringup.scenes import CONFIG
from ball_ros import qos
from ball_ros.convert import nanoseconds
from ball_synthesis import load_library, perform
from live import Graph

RUNS = 5


def seconds_of(*command: str) -> float:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True)
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(RUNS))


def live_figures(scene: str, folder: Path) -> tuple[float, float]:
    """Seconds from the command to the first pose's stamp, and the largest node's peak memory in MB."""
    graph = Graph(91, folder)
    try:
        states = graph.record(AnimatorState, "animator_state", qos.LATCHED)
        began = time.time()
        graph.launch(scene, "viewer:=web")
        graph.until(lambda: states)
        graph.printed("http://")
        graph.wait(3)
        statuses = [Path(f"/proc/{process}/status").read_text() for process in graph.processes()]
        peak = max(int(status.split("VmHWM:")[1].split()[0]) for status in statuses)
        # Discovery may deliver a later state first, so this is an upper bound.
        return nanoseconds(states[0].header.stamp) / 1e9 - began, peak / 1024
    finally:
        graph.close()


def main() -> None:
    os.environ.update(dds_profile(CONFIG))  # Or this process would take up to 3 s to notice the nodes.
    bare_node = seconds_of("-c", "import rclpy; rclpy.init(domain_id=91); rclpy.create_node('bare')")
    print(f"a bare rclpy node starts in {bare_node:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        for scene in ("juggle", "dribble"):
            offline = seconds_of("-m", "ball_bringup", "synth", scene, "--seconds", "120", "-o", f"{folder}/a.csv")
            starts, peaks = zip(*(live_figures(scene, Path(folder)) for _ in range(RUNS)))
            start = statistics.median(starts)
            synthesis = statistics.median(
                timeit.repeat(partial(perform, load_library(scene), 120), number=1, repeat=RUNS)
            )
            print(
                f"{scene}: synthesis at {120 / synthesis:.0f} x real time; the command makes 120 s in {offline:.2f} s"
            )
            print(f"{scene}: first pose in {start:.2f} s ({start / bare_node:.1f} x bare)")
            print(f"{scene}: largest node {max(peaks):.0f} MB")


if __name__ == "__main__":
    main()
