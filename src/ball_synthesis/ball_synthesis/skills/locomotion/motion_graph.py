"""The graph: jump points, the transitions between them, and the part of it where each gait can go on for ever."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_synthesis.blending import ROUGHEST, jolts
from ball_synthesis.skills.locomotion import track
from ball_synthesis.skills.locomotion.actions import Action, find_actions
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.similarity import apart, cloud_of
from ball_synthesis.skills.locomotion.track import AHEAD, ASIDE, FPS, PLANTED, TURN
from ball_synthesis.skills.locomotion.transitions import SHORTEST_EDGE, SPACING, Transitions, transitions_of

GAITS = ("rest", "walk", "run", "backward")
NO_GAIT = -1
SECONDS_A_GAP_METRE = 3.0
"""On a route between gaits, a poor seam counts as time."""
ACTION_MARGIN = 6
"""Frames at each end of an action that still belong to the gait around it."""
SHARE_OF_JOLT = 0.85
SMOOTHEST = 60.0
"""The graph's motion may jolt by this share of its takes' worst, but is never held under so many m/s^2."""

# What tells the gaits apart, in metres and seconds.
LOWEST_PELVIS = 0.62
LEAST_UPRIGHT_CHEST = 0.6
"""The cosine of its lean."""
FASTEST_REST = 0.25
FASTEST_RESTING_TURN = 0.7
SLOWEST_BACKWARD = 0.35
SLOWEST_WALK = 0.45
SLOWEST_JOG = 1.5
SLOWEST_RUN = 2.15
SIDEWAYS_SHARE = 0.4
FEET_DOWN_AT_REST = 1.2
FEET_DOWN_IN_A_JOG = 0.6
"""How many feet stand on average, over FOOTING_BLUR frames."""
FOOTING_BLUR = 15


@dataclass(frozen=True, eq=False)
class Edges:
    """Each leaves a node, plays `frames` frames from `start`, and reaches a node. They are sorted by `source`.

    `gap` is the transition's distance, and 0 where a take plays on. `moves` (edges, 3) are its metres ahead and aside,
    and its turn.
    """

    source: Array
    target: Array
    start: Array
    frames: Array
    gap: Array
    moves: Array

    @cached_property
    def route_seconds(self) -> Array:
        return self.frames / FPS + SECONDS_A_GAP_METRE * self.gap

    def stretch(self, edge: int) -> range:
        return range(self.start[edge], self.start[edge] + self.frames[edge])


class MotionGraph:
    """All the takes' frames, one after another, and the `nodes` among them. `hands` is their weight in similarity.

    By frame there are `rows`, `clouds`, `gait` (an index into GAITS) and `ends`, where that frame's take ends. `parts`
    marks the nodes of each gait that can go on for ever. `warnings` say what is doubtful in the takes. `pushes` are
    the frames' own, as a Course has them. The arms of a body that `swings_arms` have no work but to go with its stride.
    """

    def __init__(
        self, takes: Sequence[Take], *, hands: float, swings_arms: bool = True, warnings: Sequence[str] = ()
    ) -> None:
        self.takes = takes
        self.swings_arms = swings_arms
        self.skeleton = takes[0].skeleton
        self.warnings = list(warnings)
        self._hands = hands
        worst_jolt = max(jolts(take).max() for take in takes)
        self.roughest = float(np.clip(SHARE_OF_JOLT * worst_jolt, SMOOTHEST, ROUGHEST))

        lengths = [len(take) for take in takes]
        ends = np.cumsum(lengths)
        starts = ends - lengths
        rows = [track.rows_of(take) for take in takes]
        self.rows = np.concatenate(rows)
        self.pushes = np.concatenate([Course.of_rows(own, 0j, 0.0).pushes for own in rows])
        self.ends = np.repeat(ends, lengths)
        self.clouds = np.concatenate([cloud_of(take) for take in takes])
        self.gait = np.concatenate([_gaits(take, own) for take, own in zip(takes, rows)])
        self.actions: list[Action] = []
        for start, take in zip(starts, takes):
            for action, frames in find_actions(take):
                self.actions.append(action)
                self.gait[start + frames.start + ACTION_MARGIN : start + frames.stop - ACTION_MARGIN] = NO_GAIT

        self.nodes = np.concatenate([np.arange(start + 2, end - 2, SPACING) for start, end in zip(starts, ends)])
        self.edges = self._edges(transitions_of(self.clouds, self.nodes, self.ends, self.gait, hands))
        self.first_edge = np.searchsorted(self.edges.source, np.arange(len(self.nodes) + 1))
        parts = {name: self._endless(number) for number, name in enumerate(GAITS)}
        self.parts = {name: part for name, part in parts.items() if part.any()}

    def apart(self, clouds: Array, others: Array) -> Array:
        return apart(clouds, others, self._hands)

    def is_in(self, gait: str, frames: Array) -> Array:
        return self.gait[frames] == GAITS.index(gait)

    @cached_property
    def idle(self) -> range:
        """The longest stretch of frames in which a take stands. It is empty if none does."""
        is_resting = self.gait == GAITS.index("rest")
        is_resting[self.ends - 1] = False
        return max((range(first, last + 1) for first, last in curves.runs(is_resting)), key=len, default=range(0))

    @cached_property
    def speeds(self) -> dict[str, float]:
        """Each gait's usual m/s ahead."""
        edges = self.edges
        speeds = edges.moves[:, AHEAD] / edges.frames * FPS
        inside = {name: part[edges.source] & part[edges.target] for name, part in self.parts.items()}
        return {name: float(np.median(speeds[is_inside])) for name, is_inside in inside.items()}

    @cached_property
    def routes(self) -> dict[str, Array]:
        """For each gait, the seconds from each node to its part by the shortest path."""
        edges = self.edges
        order = np.argsort(edges.route_seconds)
        _, firsts = np.unique(np.column_stack([edges.target, edges.source])[order], axis=0, return_index=True)
        quickest = order[firsts]
        backward = self._matrix(edges.route_seconds[quickest], edges.target[quickest], edges.source[quickest])
        return {
            name: dijkstra(backward, indices=np.flatnonzero(part), min_only=True) for name, part in self.parts.items()
        }

    def require(self, gait: str) -> None:
        if gait in self.parts:
            return
        names = dict.fromkeys(Path(take.name).name for take in self.takes[:6] if not is_generated(take))
        raise BallError(
            f"{', '.join(names)}: the takes do not connect into a {gait} that can go on; "
            "add some with two or more like strides"
        )

    def _matrix(self, values: Array, rows: Array, columns: Array) -> csr_array:
        size = len(self.nodes)
        return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=(size, size))

    def _edges(self, transitions: Transitions) -> Edges:
        """Each node plays on in its own take, and by each of its transitions, as far as the next node."""
        count = len(self.nodes)
        sources = np.concatenate([np.arange(count), transitions.nodes])
        starts = np.concatenate([self.nodes, transitions.frames])
        gaps = np.concatenate([np.zeros(count), transitions.gaps])
        targets = np.minimum(np.searchsorted(self.nodes, starts + SHORTEST_EDGE), count - 1)
        stops = self.nodes[targets]
        moved = np.cumsum(np.vstack([np.zeros(3), self.rows[:, [AHEAD, ASIDE, TURN]]]), axis=0)

        kept = np.flatnonzero((stops > starts) & (self.ends[stops] == self.ends[starts]))
        kept = kept[np.argsort(sources[kept], kind="stable")]
        columns = (sources, targets, starts, stops - starts, gaps, moved[stops] - moved[starts])
        return Edges(*(column[kept] for column in columns))

    def _endless(self, gait: int) -> Array:
        """The nodes of a gait's largest strongly connected part."""
        edges = self.edges
        is_own = self.gait[self.nodes] == gait
        kept = is_own[edges.source] & is_own[edges.target] & (self.gait[edges.start] == gait)
        links = self._matrix(np.ones(kept.sum()), edges.source[kept], edges.target[kept])
        _, labels = connected_components(links, connection="strong")
        sizes = np.bincount(labels)
        return (labels == sizes.argmax()) & (sizes.max() > 2)


def is_generated(take: Take) -> bool:
    return "generated" in take.notes


def _gaits(take: Take, rows: Array) -> Array:
    """Each frame's index into GAITS, or NO_GAIT."""
    ahead, aside, turn = rows[:, [AHEAD, ASIDE, TURN]].T * FPS
    scale = take.skeleton.scale
    margin = 2 * FOOTING_BLUR
    feet_down = curves.smooth(np.pad(rows[:, PLANTED].sum(axis=1), margin, "reflect"), FOOTING_BLUR)[margin:-margin]
    chest_up = rot.rotate(take.rotations[:, INDEX["chest"]], rot.UP)[:, 2]

    is_upright = (take.root[:, 2] > LOWEST_PELVIS * scale) & (chest_up > LEAST_UPRIGHT_CHEST)
    is_straight = abs(aside) < FASTEST_REST + SIDEWAYS_SHARE * abs(ahead)
    is_slow = (np.hypot(ahead, aside) < FASTEST_REST) & (abs(turn) < FASTEST_RESTING_TURN)
    is_jogging = (ahead > SLOWEST_JOG) & (feet_down < FEET_DOWN_IN_A_JOG)
    first_match_wins = {
        "rest": is_slow & (feet_down > FEET_DOWN_AT_REST),
        "run": is_straight & ((ahead > SLOWEST_RUN * scale) | is_jogging),
        "walk": is_straight & (ahead > SLOWEST_WALK),
        "backward": is_straight & (ahead < -SLOWEST_BACKWARD),
    }
    gaits = np.select(list(first_match_wins.values()), [GAITS.index(name) for name in first_match_wins], NO_GAIT)
    return np.where(is_upright, gaits, NO_GAIT)
