"""Choosing frames: a beam search within a gait, and the ways from one gait to another."""

from collections.abc import Sequence

import numpy as np

from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.track import AHEAD, ASIDE, FPS, TURN
from ball_synthesis.skills.locomotion.transitions import THRESHOLD

HORIZON = 170
"""Frames that are planned ahead. Planning starts again when half are left."""
BEAM = 10
TRANSITION_COST = 0.25
"""For any transition. One at the threshold of similarity costs 1 more."""
SPEED_COST = 3.0
SIDEWAYS_COST = 12.0
TURN_COST = 6.0
"""For a second at 1 m/s, or 1 rad/s, from what is wanted."""
TOO_SLOW = 2.5
"""Frames that are too slow miss by this many times as much, since a stride is harder to stretch than to shorten."""
SLOWEST_ROUTE = 1.3
"""Seconds. Where the graph's own way to a gait is longer, an early transition is taken instead."""
SLOWEST_ROUTE_ON_A_COURSE = 0.3
"""The same for a body whose speed is planned, and does not wait for the frames."""
LONGEST_WAIT = 14
"""Frames that an early transition may be put off for, to find a closer match."""
WAITING_COST = 0.001
"""Metres of dissimilarity that each of those frames counts for."""
LEAD_FRAMES = np.arange(2, 12, 2)
"""An early transition lands this many frames before a node."""


def frames_in(stretches: Sequence[range]) -> Array:
    return np.concatenate([np.arange(stretch.start, stretch.stop) for stretch in stretches])


def edges_from(graph: MotionGraph, nodes: Array) -> tuple[Array, Array]:
    """Every edge that leaves some nodes, and the index in `nodes` of the one that it leaves."""
    first = graph.first_edge[nodes]
    counts = graph.first_edge[nodes + 1] - first
    owners = np.repeat(np.arange(len(nodes)), counts)
    ranks = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    return first[owners] + ranks, owners


def keep_going(graph: MotionGraph, node: int, gait: str, turn_rate: float = 0.0) -> list[range]:
    """A horizon's worth of a gait at its usual speed, turning at so many rad/s."""
    return go_on(graph, node, gait, np.full(HORIZON, graph.speeds[gait]), np.full(HORIZON, turn_rate))


def go_on(graph: MotionGraph, node: int, gait: str, speeds: Array, turn_rates: Array) -> list[range]:
    """The stretches, from a node of a gait's part, that best keep to each frame's m/s and rad/s. It takes linear time.

    They last at least as long as those do.
    """
    edges = graph.edges
    seconds = edges.frames / FPS
    costs = _edge_costs(graph, gait)

    # The beam, best first: each candidate's node, its cost, and the frames that it has played.
    nodes = np.array([node])
    totals = np.zeros(1)
    played = np.zeros(1, dtype=int)
    history = []
    while played[0] < len(speeds):
        tried, owners = edges_from(graph, nodes)
        middles = np.minimum(played[owners] + edges.frames[tried] // 2, len(speeds) - 1)
        speed_misses = edges.moves[tried, AHEAD] / seconds[tried] - speeds[middles]
        speed_misses[speed_misses * speeds[middles] < 0] *= TOO_SLOW
        turn_misses = edges.moves[tried, TURN] / seconds[tried] - turn_rates[middles]
        misses = seconds[tried] * (SPEED_COST * speed_misses**2 + TURN_COST * turn_misses**2)
        scores = totals[owners] + costs[tried] + misses
        best = _best_to_each_node(scores, edges.target[tried])
        history.append((tried[best], owners[best]))
        nodes = edges.target[tried[best]]
        totals = scores[best]
        played = played[owners[best]] + edges.frames[tried[best]]

    chosen = []
    index = 0
    for tried, owners in reversed(history):
        chosen.append(edges.stretch(tried[index]))
        index = owners[index]
    return chosen[::-1]


def way_into(
    graph: MotionGraph, gait: str, frame: int | None, cloud: Array, slowest_route: float = SLOWEST_ROUTE
) -> tuple[list[range], int]:
    """The stretches that lead into a gait's part, and the node reached.

    They go on from a `frame` of the graph, or with none, from any pose's `cloud`.
    """
    if frame is not None:
        node = min(int(np.searchsorted(graph.nodes, frame)), len(graph.nodes) - 1)
        node_frame = graph.nodes[node]
        plays_on_to_it = graph.ends[node_frame] == graph.ends[frame] and frame <= node_frame
        if plays_on_to_it and graph.routes[gait][node] <= slowest_route:
            stretches, node = _shortest_route(graph, gait, node)
            return [range(frame, node_frame), *stretches], node
    return _early_transition(graph, gait, frame, cloud)


def stand(graph: MotionGraph, frame: int | None, cloud: Array) -> list[range]:
    """A horizon's worth of the graph's idle, on from a `frame` of it, or else from where it is most like a pose.

    It is played through, because a search would settle in its stillest moment, and never shift the body's weight.
    """
    idle = graph.idle
    opening = idle[: len(idle) // 2]
    stretches: list[range] = []
    while lacking := HORIZON - sum(map(len, stretches)):
        if frame is None or frame not in idle:
            gaps = graph.apart(cloud[None], graph.clouds[opening])[0]
            frame = opening[int(gaps.argmin())]
        stretches.append(range(frame, idle.stop)[:lacking])
        frame = None
        cloud = graph.clouds[idle.stop]
    return stretches


def _edge_costs(graph: MotionGraph, gait: str) -> Array:
    """Infinite for an edge that leaves the gait's part."""
    edges = graph.edges
    part = graph.parts[gait]
    is_inside = part[edges.target] & part[edges.source]
    seconds = edges.frames / FPS
    costs = np.where(edges.gap > 0, TRANSITION_COST, 0) + (edges.gap / THRESHOLD) ** 2
    costs += SIDEWAYS_COST * edges.moves[:, ASIDE] ** 2 / seconds
    return np.where(is_inside, costs, np.inf)


def _best_to_each_node(scores: Array, targets: Array) -> Array:
    """The indices of a beam's worth of the lowest scores, no two of which reach the same node."""
    order = scores.argsort()[: 3 * BEAM]
    order = order[np.isfinite(scores[order])]
    _, firsts = np.unique(targets[order], return_index=True)
    return order[np.sort(firsts)[:BEAM]]


def _shortest_route(graph: MotionGraph, gait: str, node: int) -> tuple[list[range], int]:
    edges = graph.edges
    stretches = []
    while not graph.parts[gait][node]:
        leaving = np.arange(graph.first_edge[node], graph.first_edge[node + 1])
        edge = leaving[(edges.route_seconds[leaving] + graph.routes[gait][edges.target[leaving]]).argmin()]
        stretches.append(edges.stretch(edge))
        node = edges.target[edge]
    return stretches, node


def _early_transition(graph: MotionGraph, gait: str, frame: int | None, cloud: Array) -> tuple[list[range], int]:
    """Straight to the most similar frame just before one of the gait's nodes."""
    part = graph.parts[gait]
    follows_own_take = np.diff(graph.ends[graph.nodes], prepend=-1) == 0
    nodes = np.flatnonzero(part & np.roll(part, 1) & follows_own_take)
    if not len(nodes):
        nodes = np.flatnonzero(part)
    landings = (graph.nodes[nodes, None] - LEAD_FRAMES).clip(0).ravel()

    waits = range(0) if frame is None else range(frame, min(frame + LONGEST_WAIT, graph.ends[frame] - 1))
    gaps = graph.apart(graph.clouds[waits] if waits else cloud[None], graph.clouds[landings])
    costs = gaps + WAITING_COST * np.arange(len(gaps))[:, None]
    wait, best = np.unravel_index(costs.argmin(), costs.shape)
    node = int(nodes[best // len(LEAD_FRAMES)])
    return [waits[:wait], range(landings[best], graph.nodes[node])], node
