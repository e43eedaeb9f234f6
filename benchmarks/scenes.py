"""Start-up, memory and offline speed of each scene, beside a floor measured in the same run.

`scenes.py offline` gives only the figures in CPU time, which hold on a busy machine too.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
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


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_of(*command: str, clock: Callable[[], float] = time.perf_counter) -> float:
    def once() -> float:
        began = clock()
        subprocess.run([sys.executable, *command], check=True)
        return clock() - began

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


def print_offline(scene: str, folder: Path) -> None:
    command = "-m", "ball_bringup", "synth", scene, "--seconds", "120", "-o", str(folder / "a.csv")
    whole = seconds_of(*command, clock=cpu_of_children)
    synthesize = partial(perform, load_library(scene), 120)
    synthesis = statistics.median(timeit.repeat(synthesize, timer=time.process_time, number=1, repeat=RUNS))
    print(f"{scene}: synthesis at {120 / synthesis:.0f} x real time; the command makes 120 s in {whole:.2f} s of CPU")


def print_live(scene: str, folder: Path) -> None:
    bare_node = seconds_of("-c", "import rclpy; rclpy.init(domain_id=91); rclpy.create_node('bare')")
    starts, peaks = zip(*(live_figures(scene, folder) for _ in range(RUNS)))
    start = statistics.median(starts)
    print(f"{scene}: first pose in {start:.2f} s; a bare rclpy node starts in {bare_node:.2f} s")
    print(f"{scene}: largest node {max(peaks):.0f} MB")


def main() -> None:
    os.environ.update(dds_profile(CONFIG))  # Or this process would take up to 3 s to notice the nodes.
    with tempfile.TemporaryDirectory() as folder:
        for scene in ("juggle", "dribble"):
            print_offline(scene, Path(folder))
            if sys.argv[1:] != ["offline"]:
                print_live(scene, Path(folder))


if __name__ == "__main__":
    main()
