"""Start-up, memory and offline speed of each scene, beside a floor measured in the same run, and how soon it answers.

`scenes.py offline` gives only the figures in CPU time and scene time, which hold on a busy machine too.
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

import numpy as np
from ball_msgs.msg import AnimatorState

from ball_bringup.network import dds_profile
from ball_bringup.scenes import CONFIG
from ball_character import Request, load_scene
from ball_ros import qos
from ball_ros.convert import nanoseconds
from ball_synthesis import load_library, perform
from live import Graph

RUNS = 5
REQUESTS = 100
SECONDS_APART = (3.0, 4.0)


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


def print_answers(scene: str) -> None:
    """Each request comes during idle play, and names any move of the scene, with its side or by its kind alone."""
    moves = load_library(scene).moves
    for wording, names in (("with a side", moves), ("by kind", [move.partition("_")[2] for move in moves])):
        random = np.random.default_rng(0)
        times = np.cumsum(random.uniform(*SECONDS_APART, REQUESTS))
        requests = [Request(str(random.choice(names)), time=second) for second in times]
        reports = load_scene(scene).world().step(times[-1] + SECONDS_APART[0], requests).reports
        starts = [choice.start for _, topic, choice in reports if topic == "clip" and choice.request]
        median, most = np.percentile(starts - times, [50, 90])
        print(f"{scene}: a move asked for {wording} starts after {median:.2f} s (median); 90 % within {most:.2f} s")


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
            print_answers(scene)
            if sys.argv[1:] != ["offline"]:
                print_live(scene, Path(folder))


if __name__ == "__main__":
    main()
