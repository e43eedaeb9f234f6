"""`walking.py TAKES COPIES PATH...`: building the graph, planning each path, and how soon an action shows.

A PATH is a drawn path's file, or a folder of them.
"""

import os
import resource
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from floors import beside_real_time

from ball_character import Request, load_scene, run
from ball_motion.formats.path import read_path
from ball_synthesis.skills.locomotion.loading import load_graph
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.track import FPS
from ball_synthesis.skills.locomotion.walker import Walker


def response_seconds() -> list[float]:
    """Until a joint is 10 cm from where it would have been, with the 0.05 s that a request waits."""
    world = load_scene("spar").world()
    idle = run(world, seconds=3)["player"].take.positions()
    seconds = []
    for number, move in enumerate(world.characters["player"].moves[1:] * 4):
        told = run(world, [Request(move, time=number / 60)], number / 60 + 1)["player"].take.positions()
        apart = np.linalg.norm(told - idle[: len(told)], axis=2).max(axis=1)
        seconds.append(0.05 + (apart[number:] > 0.1).argmax() / 60)
    return seconds


def main(takes: str, copies: str, *paths: str) -> None:
    began = time.process_time()
    graph = load_graph("walk", [takes])
    if int(copies) > 1:
        graph = MotionGraph([take.smoothed(0.002 * n) for n in range(int(copies)) for take in graph.takes], hands=0.1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    building = beside_real_time(time.process_time() - began, len(graph.rows) / FPS)
    print(f"a graph of {len(graph.rows)} frames: {building}, {peak:.0f} MB")
    files = [file for path in map(Path, paths) for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    for file in files:
        points = read_path(file) @ [1, 1j]
        walker = Walker(graph, place=points[0])
        began = time.process_time()
        walker.follow(points)
        frames = 0
        while walker.journey:
            walker.step()
            frames += 1
        spent = beside_real_time(time.process_time() - began, frames / FPS)
        print(f"{abs(np.diff(points)).sum():.0f} m: planned and animated in {spent}")
    print(f"an action shows within {np.percentile(response_seconds(), 95):.2f} s (95th percentile)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        main(*sys.argv[1:])
