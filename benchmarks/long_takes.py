"""The memory that `ball convert` needs for a long take, and the time of a graph from one.

long_takes.py FILE.bvh [MINUTES]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from floors import beside_real_time

from ball_synthesis.skills.locomotion.loading import load_graph

FPS = 120
CONVERSIONS = [
    ("long.bvh", "a.csv"),
    ("long.bvh", "a.bvh"),
    ("long.bvh", "a.glb"),
    ("a.csv", "b.bvh"),
    ("a.glb", "b.csv"),
]


def write_long(source: Path, minutes: float, path: Path) -> None:
    """The take is played forward and back, so that it never jumps."""
    hierarchy, _, motion = source.read_text().partition("MOTION")
    rows = motion.strip().splitlines()[3:]  # After the two lines of timing comes a calibration pose.
    rows += rows[::-1]
    count = round(minutes * 60 * FPS)
    with path.open("w") as file:
        file.write(f"{hierarchy}MOTION\nFrames: {count}\nFrame Time: {1 / FPS:.7f}\n")
        file.writelines(rows[frame % len(rows)] + "\n" for frame in range(count))


def convert(source: Path, output: Path, minutes: float) -> None:
    child = subprocess.Popen([sys.executable, "-m", "ball_bringup", "convert", source, "-o", output])
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    gigabytes = usage.ru_maxrss * 1024 / 1e9
    spent = beside_real_time(usage.ru_utime, 60 * minutes)
    print(f"{source.suffix} to {output.suffix}: {gigabytes:.2f} GB, {spent}", flush=True)


def main() -> None:
    source = Path(sys.argv[1])
    minutes = float(sys.argv[2]) if len(sys.argv) > 2 else 60
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = name
        write_long(source, minutes, folder / "long.bvh")
        for given, output in CONVERSIONS:
            convert(folder / given, folder / output, minutes)
        for share in (1 / 16, 1 / 8, 1 / 4):
            write_long(source, minutes * share, folder / "long.bvh")
            began = time.process_time()
            load_graph("walk", [folder / "long.bvh"])
            print(f"a graph: {beside_real_time(time.process_time() - began, 60 * minutes * share)}", flush=True)


if __name__ == "__main__":
    main()
