"""`ball graph`: build the motion graph of some takes, and say what is in it."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

import numpy as np

from ball_bringup.commands.options import add_reading, check_plot, check_reading, print_take_warnings
from ball_bringup.outputs import reserved
from ball_motion.reading import find_takes
from ball_synthesis.skills.locomotion.loading import BUILT_IN, load_graph


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("takes", nargs="*", help="files, folders or globs. Default: the built-in ones")
    parser.add_argument("--for", dest="kind", choices=BUILT_IN, default="walk")
    add_reading(parser)
    parser.add_argument("--plot", type=Path, metavar="PNG", help="draw the similarity matrix and the graph")


def run(options: Namespace) -> None:
    check_plot(options.plot)
    with reserved(options.plot):
        takes = find_takes(options.takes)
        check_reading(options, takes or BUILT_IN[options.kind])
        print_take_warnings(options, takes, rig_map=options.map)
        graph = load_graph(options.kind, options.takes, rig_map=options.map, source_fps=options.source_fps)
    print(f"{len(graph.rows)} frames, with those mirrored and interpolated")
    print(f"{len(graph.nodes)} jump points, {np.count_nonzero(graph.edges.gap)} transitions")
    parts = [f"{gait} {part.sum()}" for gait, part in graph.parts.items()]
    print("jump points in each gait's part:", ", ".join(parts))
    action_counts = Counter(action.name for action in graph.actions)
    print("actions:", ", ".join(f"{name} {count}" for name, count in action_counts.items()) or "none")
    if options.plot:
        from ball_view.graph_plot import plot_graph

        plot_graph(graph, options.plot)
