"""How fast strips and films are drawn, and how much memory a short and a long film take.

Each is written by a process of its own. CPU time and memory include ffmpeg's, and the time leaves out the start-up.
"""

import multiprocessing
import os
import resource
import sys
import tempfile
from pathlib import Path

from ball_bringup.outputs import write
from ball_synthesis import load_library, perform
from ball_view.picture_files import STRIP_POSES
from ball_view.shot import Shot

FPS = 25
CASES = (
    ("strip.png", None, 2),
    ("usual.gif", None, 2),
    ("usual.mp4", None, 2),
    ("720p.mp4", (1280, 720), 2),
    ("1080p.mp4", (1920, 1080), 2),
    ("long.gif", None, 20),
    ("long.mp4", None, 20),
)


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def measure(name: str, size: tuple[int, int] | None, seconds: float) -> None:
    performance = perform(load_library("juggle"), seconds, seed=1)
    frames = STRIP_POSES if name.endswith(".png") else round(seconds * FPS)
    with tempfile.TemporaryDirectory() as folder:
        write(performance[:1], Path(folder, "first.png"))
        start = cpu_seconds()
        write(performance, Path(folder, name), film_fps=FPS, shot=Shot(size=size))
        spent = cpu_seconds() - start
    own, ffmpeg = (resource.getrusage(who).ru_maxrss >> 10 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(
        f"{name:10} {frames:4} frames: {1000 * spent / frames:4.0f} ms of CPU each, "
        f"or {spent / seconds:.1f} s for a second of motion; {own} MB and ffmpeg's {ffmpeg} MB"
    )


if __name__ == "__main__":
    for case in CASES:
        process = multiprocessing.Process(target=measure, args=case)
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(f"{case[0]} was not written")
