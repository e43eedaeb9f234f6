"""The graph: jump points, the transitions between them, and the part of it where each gait can go on for ever."""

import hashlib
import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import user_file, write_user_file
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_synthesis.blending import ROUGHEST, jolts
from ball_synthesis.skills.locomotion import track
from ball_synthesis.skills.locomotion.actions import Action, find_actions
from ball_synthesis.skills.locomotion.similarity import apart, cloud_of
from ball_synthesis.skills.locomotion.track import AHEAD, ASIDE, FPS, TURN

FORMAT = 1
SPACING = 10
"""Frames between jump points. Every transition that leaves near one is clustered onto it."""
THRESHOLD = 0.055
"""Metres, RMS, after aligning."""
MOST_TRANSITIONS = 14
SHORTEST_EDGE = 6
MOST_CACHED = 20
GAITS = ("rest", "walk", "run", "backward")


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


class MotionGraph:
    """`rows` are all the takes' frames. `nodes` are frames too. `hands` is how much the hands count in similarity."""

    def __init__(self, takes: Sequence[Take], *, hands: float) -> None:
        self.takes, self.skeleton = takes, takes[0].skeleton
        self.roughest = float(np.clip(0.85 * max(jolts(take).max() for take in takes), 60, ROUGHEST))
        self._hands = hands
        parts, gaits, self.actions = [track.rows_of(take) for take in takes], [], list[Action]()
        for take, rows in zip(takes, parts):
            gaits.append(_gaits(take, rows))
            for action, frames in find_actions(take):
                self.actions.append(action)
                gaits[-1][frames.start + 6 : frames.stop - 6] = -1
        self.rows, self.gait = np.concatenate(parts), np.concatenate(gaits)
        self.ends = np.repeat(np.cumsum([len(take) for take in takes]), [len(take) for take in takes])
        self.clouds = np.concatenate([cloud_of(take) for take in takes])
        starts = np.unique(self.ends) - [len(take) for take in takes]
        self.nodes = np.concatenate([np.arange(s + 2, s + len(t) - 2, SPACING) for s, t in zip(starts, takes)])
        self.edges = self._edges(*self._transitions())
        self.first_edge = np.searchsorted(self.edges.source, np.arange(len(self.nodes) + 1))
        self.parts = {name: part for number, name in enumerate(GAITS) if (part := self._endless(number)).any()}

    def apart(self, clouds: Array, others: Array) -> Array:
        return apart(clouds, others, self._hands)

    @cached_property
    def routes(self) -> dict[str, Array]:
        """For each gait, the seconds from each node to its part by the shortest path. A poor seam counts as time."""
        weights = self.edges.frames / FPS + 3 * self.edges.gap
        order = np.argsort(weights)
        _, best = np.unique(np.column_stack([self.edges.target, self.edges.source])[order], axis=0, return_index=True)
        reverse = self._matrix(weights[order][best], self.edges.target[order][best], self.edges.source[order][best])
        return {
            name: dijkstra(reverse, indices=np.flatnonzero(part), min_only=True) for name, part in self.parts.items()
        }

    def require(self, gait: str) -> None:
        if gait not in self.parts:
            names = ", ".join(
                dict.fromkeys(Path(take.name).name for take in self.takes[:6] if "builtin" not in take.name)
            )
            raise BallError(
                f"{names}: the takes do not connect into a {gait} that "
                f"can go on; add some with two or more like strides"
            )

    def _matrix(self, values: Array, rows: Array, columns: Array) -> csr_array:
        return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=(len(self.nodes),) * 2)

    def _transitions(self) -> tuple[Array, Array, Array]:
        """Nodes, the frames that they may jump to, and the distances. They are cached, by the frames themselves."""
        key = hashlib.sha256(self.clouds.tobytes() + repr(self._hands).encode() + self.nodes.tobytes()).hexdigest()[:24]
        path = user_file("cache", "graphs") / f"{key}.npz"
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as stored:
            if stored["format"] == FORMAT:
                return stored["nodes"], stored["frames"], stored["gaps"]
        found, block, shown = (
            [],
            max(6_000_000 // len(self.clouds), 32),
            len(self.clouds) > 20_000 or sys.stderr.isatty(),
        )
        for first in range(0, len(self.nodes), block):
            found.append(self._minima(np.arange(first, min(first + block, len(self.nodes)))))
            if shown:
                print(
                    f"\rball: building the motion graph ... {100 * first // len(self.nodes)} %", end="", file=sys.stderr
                )
        if shown:
            print("\rball: building the motion graph ... done", file=sys.stderr)
        nodes, frames, gaps = map(np.concatenate, zip(*found))
        np.savez(data := io.BytesIO(), format=FORMAT, nodes=nodes, frames=frames, gaps=gaps)
        with suppress(BallError, OSError):  # A cache that cannot be written only costs time.
            write_user_file(path, data.getvalue())
            for old in sorted(path.parent.glob("*.npz"), key=lambda file: file.stat().st_mtime)[:-MOST_CACHED]:
                old.unlink()
        return nodes, frames, gaps

    def _minima(self, nodes: Array) -> tuple[Array, Array, Array]:
        gaps, columns = self.apart(self.clouds[self.nodes[nodes]], self.clouds), np.arange(len(self.clouds))
        lowest = (gaps < THRESHOLD) & (gaps <= np.roll(gaps, 1, axis=1)) & (gaps < np.roll(gaps, -1, axis=1))
        rows, frames = np.nonzero(lowest & (columns < self.ends - SPACING - SHORTEST_EDGE - 2))
        far = abs(frames - self.nodes[nodes][rows]) > 2 * SPACING
        rows, frames, gaps = rows[far], frames[far], gaps[rows[far], frames[far]]
        order = np.lexsort((gaps, rows))
        order = order[np.sort(np.unique((rows * len(columns) + frames // (3 * SPACING))[order], return_index=True)[1])]
        # The nearest, and as many again from all the rest, so that a straight stride also leads into turns.
        rank = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
        stride = np.bincount(rows[order])[rows[order]] // MOST_TRANSITIONS + 1
        kept = order[(rank < MOST_TRANSITIONS) | (rank % stride == 0)]
        return nodes[rows[kept]], frames[kept], gaps[kept]

    def _edges(self, sources: Array, starts: Array, gaps: Array) -> Edges:
        sources, starts = np.concatenate([np.arange(len(self.nodes)), sources]), np.concatenate([self.nodes, starts])
        targets = np.minimum(np.searchsorted(self.nodes, starts + SHORTEST_EDGE), len(self.nodes) - 1)
        frames, gaps = self.nodes[targets] - starts, np.concatenate([np.zeros(len(self.nodes)), gaps])
        sums = np.cumsum(np.vstack([np.zeros(3), self.rows[:, :3]]), axis=0)
        kept = np.flatnonzero((frames > 0) & (self.ends[self.nodes[targets]] == self.ends[starts]))
        kept = kept[np.argsort(sources[kept], kind="stable")]
        return Edges(
            *(
                column[kept]
                for column in (sources, targets, starts, frames, gaps, sums[self.nodes[targets]] - sums[starts])
            )
        )

    def _endless(self, gait: int) -> Array:
        """The nodes of its largest strongly connected part."""
        edges, own = self.edges, self.gait[self.nodes] == gait
        kept = own[edges.source] & own[edges.target] & (self.gait[edges.start] == gait)
        _, labels = connected_components(
            self._matrix(np.ones(kept.sum()), edges.source[kept], edges.target[kept]), connection="strong"
        )
        sizes = np.bincount(labels)
        return (labels == sizes.argmax()) & (sizes.max() > 2)


def _gaits(take: Take, rows: Array) -> Array:
    """Each frame's place in GAITS, or -1."""
    ahead, aside, turn = (rows[:, column] * FPS for column in (AHEAD, ASIDE, TURN))
    scale, planted = (
        take.skeleton.scale,
        curves.smooth(np.pad(rows[:, track.PLANTED].sum(axis=1), 30, "reflect"), 15)[30:-30],
    )
    upright = (take.root[:, 2] > 0.62 * scale) & (rot.rotate(take.rotations[:, INDEX["chest"]], rot.UP)[:, 2] > 0.6)
    straight, resting = (
        abs(aside) < 0.25 + 0.4 * abs(ahead),
        (np.hypot(ahead, aside) < 0.25) & (abs(turn) < 0.7) & (planted > 1.2),
    )
    runs = (ahead > 2.15 * scale) | ((ahead > 1.5) & (planted < 0.6))
    return np.where(
        upright,
        np.select([resting, straight & runs, straight & (ahead > 0.45), straight & (ahead < -0.35)], [0, 2, 1, 3], -1),
        -1,
    )
