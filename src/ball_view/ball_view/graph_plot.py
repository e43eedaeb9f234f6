"""A motion graph: its similarity matrix with the transitions, and its jump points on a ring."""

from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ball_motion.files import written_whole
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph

MATRIX_FRAMES = 900
MOST_LINES = 3000


def plot_graph(graph: MotionGraph, path: Path) -> None:
    figure = Figure(figsize=(14, 7), layout="constrained")
    edges = graph.edges
    matrix, ring = figure.subplots(1, 2)
    clouds = graph.clouds[:MATRIX_FRAMES]
    jumps = np.flatnonzero(edges.gap > 0)
    figure.colorbar(matrix.imshow(graph.apart(clouds, clouds), cmap="gray", vmax=0.3), label="metres apart", shrink=0.7)
    matrix.plot(edges.start[jumps], graph.nodes[edges.source[jumps]], "^", color="orange", markersize=2)
    matrix.set(
        xlim=(0, len(clouds)), ylim=(len(clouds), 0), xlabel="to frame", ylabel="from frame", title="the first frames"
    )
    places = np.column_stack([f(2 * np.pi * graph.nodes / len(graph.rows)) for f in (np.cos, np.sin)])
    shown = jumps[:: len(jumps) // MOST_LINES + 1]
    ring.add_collection(
        LineCollection(
            [*np.stack([places[edges.source[shown]], places[edges.target[shown]]], 1)],
            colors="0.3",
            alpha=0.12,
            linewidths=0.5,
        )
    )
    ring.plot(*places.T, ".", color="0.8", label="left out")
    for name, part in graph.parts.items():
        ring.plot(*places[part].T, ".", label=name)
    ring.set(aspect="equal", xticks=[], yticks=[], title="jump points in the takes' order, and transitions")
    ring.legend(loc="upper right")
    with written_whole(path) as scratch:
        figure.savefig(scratch, dpi=100)
