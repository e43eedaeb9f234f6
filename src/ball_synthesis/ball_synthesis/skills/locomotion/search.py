"""Choosing frames: a beam search within a gait, and the ways from one gait to another."""

from collections.abc import Callable

import numpy as np

from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion.motion_graph import THRESHOLD, MotionGraph
from ball_synthesis.skills.locomotion.track import AHEAD, ASIDE, FPS, TURN

BEAM = 10
TRANSITION_COST = 0.25
TURN_COST = 6.0
SLOWEST_ROUTE = 1.3
"""Seconds. Where the graph's own way to a gait is longer, an early transition is taken instead."""
LONGEST_WAIT = 14

WantedTurn = Callable[[Array, Array, Array], Array]
"""The radians to turn by, from the metres gone before and after each edge and its seconds."""


def edges_from(graph: MotionGraph, nodes: Array) -> tuple[Array, Array]:
    """Every edge that leaves them, and which of them it leaves."""
    first, counts = graph.first_edge[nodes], graph.first_edge[nodes + 1] - graph.first_edge[nodes]
    owners = np.repeat(np.arange(len(nodes)), counts)
    return first[owners] + np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners], owners


def go_on(
    graph: MotionGraph,
    node: int,
    gait: str,
    wanted: WantedTurn,
    *,
    speed: float | None,
    metres: float = np.inf,
    frames: float = np.inf,
) -> list[range]:
    """The stretches of frames, from a node of a gait's part, that best turn as wanted. It takes linear time."""
    edges, part = graph.edges, graph.parts[gait]
    seconds = edges.frames / FPS
    inside = part[edges.target] & part[edges.source]
    pace = edges.moves[:, AHEAD] / seconds
    speed = float(np.median(pace[inside])) if speed is None else speed
    costs = (edges.gap > 0) * TRANSITION_COST + (edges.gap / THRESHOLD) ** 2 + 3 * seconds * (pace - speed) ** 2
    costs = np.where(inside, costs + 12 * edges.moves[:, ASIDE] ** 2 / seconds, np.inf)
    nodes, totals, gone, played, steps = np.array([node]), np.zeros(1), np.zeros(1), np.zeros(1), []
    while gone[0] < metres and played[0] < frames:
        tried, owners = edges_from(graph, nodes)
        after = gone[owners] + abs(edges.moves[tried, AHEAD])
        miss = edges.moves[tried, TURN] - wanted(gone[owners], after, seconds[tried])
        scores = totals[owners] + costs[tried] + TURN_COST * miss * miss / seconds[tried]
        order = scores.argsort()[: 3 * BEAM]
        order = order[np.isfinite(scores[order])]
        best = order[np.sort(np.unique(edges.target[tried[order]], return_index=True)[1])[:BEAM]]
        steps.append((tried[best], owners[best]))
        nodes, totals, gone, played = (
            edges.target[tried[best]],
            scores[best],
            after[best],
            played[owners[best]] + edges.frames[tried[best]],
        )
    chosen, place = [], 0
    for tried, owners in reversed(steps):
        chosen.append(range(start := edges.start[tried[place]], start + edges.frames[tried[place]]))
        place = owners[place]
    return chosen[::-1]


def way_into(graph: MotionGraph, gait: str, frame: int | None, cloud: Array) -> tuple[list[range], int]:
    """The stretches that lead into a gait's part, and the node reached. They go on from a `frame`, or a pose's
    `cloud`."""
    edges, part, route = graph.edges, graph.parts[gait], graph.routes[gait]
    if frame is not None:
        node = min(int(np.searchsorted(graph.nodes, frame)), len(graph.nodes) - 1)
        if (
            graph.ends[graph.nodes[node]] == graph.ends[frame]
            and frame <= graph.nodes[node]
            and route[node] <= SLOWEST_ROUTE
        ):
            stretches = [range(frame, graph.nodes[node])]
            while not part[node]:
                own = np.arange(graph.first_edge[node], graph.first_edge[node + 1])
                edge = own[(edges.frames[own] / FPS + 3 * edges.gap[own] + route[edges.target[own]]).argmin()]
                stretches.append(range(edges.start[edge], edges.start[edge] + edges.frames[edge]))
                node = edges.target[edge]
            return stretches, node
    nodes = np.flatnonzero(part & np.roll(part, 1) & (np.diff(graph.ends[graph.nodes], prepend=-1) == 0))
    nodes = nodes if len(nodes) else np.flatnonzero(part)
    lead = np.minimum(graph.nodes[nodes, None] - np.arange(2, 12, 2), graph.nodes[nodes, None]).clip(0)
    waits = range(0) if frame is None else range(frame, min(frame + LONGEST_WAIT, graph.ends[frame] - 1))
    gaps = graph.apart(graph.clouds[waits] if waits else cloud[None], graph.clouds[lead.ravel()])
    wait, best = np.unravel_index((gaps + 0.001 * np.arange(len(gaps))[:, None]).argmin(), gaps.shape)
    node = int(nodes[best // lead.shape[1]])
    return [waits[:wait], range(lead.ravel()[best], graph.nodes[node])], node
