"""What a further player costs in a live scene: the CPU of the whole graph. `players.py [SECONDS]`.

The graph with one player and the graph with two run at once, so that they meet the same machine. Every player has a
demo sensor.
"""

import os
import random
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
from running import CONFIG, Graph, cpu_seconds, dds_profile, pose_stamps

SETTLING_SECONDS = 8
"""For the start-up to end, and for each player to fetch its ball."""
LEAST_RATE = 57
"""Poses a second, of the 60 that are asked for."""
SCENE = """
format: 1
players: {{{players}}}
balls: [{balls}]
nodes: [animator, selector, recognizer, ball, avatar_publisher, markers]
bindings: {bindings}
"""


def side_by_side(folder: Path, players: int, kind: str, bindings: str) -> Path:
    """A scene in which each player has a ball of its own, so that two do twice the work of one."""
    path = folder / f"{kind}_{players}.yaml"
    places = [5 * number for number in range(players)]
    path.write_text(
        SCENE.format(
            players=", ".join(f"p{y}: {{at: [0, {y}], skills: [{kind}]}}" for y in places),
            balls=", ".join(f"{{kind: {kind}, at: [1, {y}]}}" for y in places),
            bindings=bindings,
        )
    )
    return path


def compare(title: str, graphs: list[Graph], scenes: list[str | Path], seconds: float) -> None:
    for graph, scene, sensors in zip(graphs, scenes, ("demo", "demo,demo")):
        graph.launch(scene, f"sensor:={sensors}")
    for graph in graphs:
        pose_stamps(graph, ["pose"], SETTLING_SECONDS / len(graphs))
    before = np.array([cpu_seconds(graph) for graph in graphs])
    time.sleep(seconds)
    one, two = (np.array([cpu_seconds(graph) for graph in graphs]) - before) / seconds
    memory = [sum(map(graph.megabytes, graph.processes())) for graph in graphs]
    rates = [len(pose_stamps(graph, ["pose"], 3)[0]) / 3 for graph in graphs]
    for graph in graphs:
        graph.ends_cleanly()
    print(
        f"{title}: {two:.0%} of a core against {one:.0%}, a ratio of {two / one:.2f}; "
        f"{memory[1]:.0f} MB against {memory[0]:.0f}; {rates[1]:.0f} poses/s against {rates[0]:.0f}",
        flush=True,
    )
    if min(rates) < LEAST_RATE:
        print("  a graph has skipped poses, which lowers its cost; run it again on an idle machine", flush=True)


def main(seconds: float) -> None:
    os.environ.update(dds_profile(CONFIG))
    first_domain = random.randrange(10, 19)
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        graphs = [
            stack.enter_context(closing(Graph(first_domain + number, Path(tempfile.mkdtemp(dir=folder)))))
            for number in range(2)
        ]
        for kind, bindings in (("football", "juggle"), ("basketball", "dribble")):
            scenes = [side_by_side(folder, players, kind, bindings) for players in (1, 2)]
            compare(f"two with a {kind} each, against one", graphs, scenes, seconds)
        compare("rally, against juggle", graphs, ["juggle", "rally"], seconds)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 20.0)
