"""From a BVH file to joint positions, beside pybvh; and how time and memory grow with a take's length.

Give it BVH files, or none for a generated take.
"""

import sys
import tempfile
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pybvh

from ball_bringup.outputs import write
from ball_motion import Performance, read_take
from ball_motion.formats.bvh import read_bvh
from ball_synthesis import load_library, perform


def best_seconds(work: Callable[[], object], runs: int = 9) -> float:
    return min(timeit.repeat(work, number=1, repeat=runs))


def compare(path: Path) -> None:
    theirs = best_seconds(lambda: pybvh.read_bvh_file(str(path)).joint_positions())
    ours = best_seconds(lambda: read_bvh(path).world())
    avatar = best_seconds(lambda: read_take(path).positions())
    print(f"{path.name}, {len(read_bvh(path))} frames: pybvh {1e3 * theirs:.0f} ms")
    print(f"  to the file's own joints {1e3 * ours:.0f} ms ({theirs / ours:.1f} x as fast)")
    print(f"  on to the avatar, retargeted {1e3 * avatar:.0f} ms ({theirs / avatar:.1f} x)")


def growth(folder: Path) -> None:
    take = perform(load_library("dribble"), 1000, fps=120).take
    for frames in (7_500, 30_000, 120_000):
        write(Performance(take[:frames]), folder / "long.bvh")
        seconds = best_seconds(partial(read_take, folder / "long.bvh"), 2)
        tracemalloc.start()
        read_take(folder / "long.bvh")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{frames} frames: {1e6 * seconds / frames:.0f} us and {peak / frames / 1e3:.1f} kB a frame")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        generated = Path(name) / "generated.bvh"
        write(Performance(perform(load_library("dribble"), 23, fps=120).take), generated)
        for path in [*map(Path, sys.argv[1:])] or [generated]:
            compare(path)
        growth(Path(name))


if __name__ == "__main__":
    main()
