"""Finding where a graph's takes may jump to each other. It is the costly part of a graph, so it is cached."""

import hashlib
import io
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from ball_motion.errors import BallError
from ball_motion.files import user_file, write_user_file
from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion.similarity import apart

FORMAT = 1
SPACING = 10
"""Frames between jump points. Every transition that leaves near one is clustered onto it."""
THRESHOLD = 0.055
"""Metres, RMS, after aligning."""
MOST_TRANSITIONS = 14
SHORTEST_EDGE = 6
"""Frames."""
MOST_CACHED = 20
NODES_A_BLOCK = 300
MOST_COMPARED = 20_000
"""A block of nodes is compared with about this many frames at most, so that the work grows only as the takes do."""
STRETCH = 120
"""Frames. Those that are compared come in stretches of a stride or two, so that each holds a stride's best match."""
NOTICEABLE_FRAMES = 1500
SLOW_FRAMES = 20_000
"""Progress is shown on a terminal from the first of these sizes, and anywhere from the second."""


class Transitions(NamedTuple):
    """Each leaves one of the `nodes` for one of the `frames`, which lies `gaps` metres from it."""

    nodes: Array
    frames: Array
    gaps: Array


def transitions_of(clouds: Array, node_frames: Array, ends: Array, gaits: Array, hands: float) -> Transitions:
    """`clouds`, `ends` and `gaits` are by frame, as in MotionGraph. The frames themselves make the cache's key."""
    key = hashlib.sha256(clouds.tobytes() + repr(hands).encode() + node_frames.tobytes()).hexdigest()[:24]
    path = user_file("cache", "graphs") / f"{key}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as stored:
        if stored["format"] == FORMAT:
            return Transitions(stored["nodes"], stored["frames"], stored["gaps"])

    shows_progress = len(clouds) > (NOTICEABLE_FRAMES if sys.stderr.isatty() else SLOW_FRAMES)
    found = []
    for first in range(0, len(node_frames), NODES_A_BLOCK):
        own_frames = node_frames[first : first + NODES_A_BLOCK]
        compared = _compared_with(own_frames, gaits)
        minima = _minima(apart(clouds[own_frames], clouds[compared], hands), own_frames, compared, ends)
        rows, frames, gaps = _thinned(minima, len(clouds))
        found.append((first + rows, frames, gaps))
        if shows_progress:
            percent = 100 * first // len(node_frames)
            print(f"\rball: building the motion graph ... {percent} %", end="", file=sys.stderr)
    if shows_progress:
        print("\rball: building the motion graph ... done", file=sys.stderr)
    transitions = Transitions(*map(np.concatenate, zip(*found)))
    _store(transitions, path)
    return transitions


def _compared_with(node_frames: Array, gaits: Array) -> Array:
    """The frames that some nodes may jump to: all, or in a large graph their own stretches and a sample of the rest.

    Each block of nodes draws another sample, so every stretch can be jumped to from somewhere. Each gait is drawn about
    equally, so that a short stand in a long walk is still reached.
    """
    if len(gaits) <= MOST_COMPARED:
        return np.arange(len(gaits))
    _, gait_of_stretch, counts = np.unique(gaits[::STRETCH], return_inverse=True, return_counts=True)
    chances = 1 / counts[gait_of_stretch] / len(counts)
    random = np.random.default_rng(node_frames[0])
    drawn = random.choice(len(chances), MOST_COMPARED // STRETCH, replace=False, p=chances)
    stretches = np.union1d(drawn, node_frames // STRETCH)
    frames = (stretches[:, None] * STRETCH + np.arange(STRETCH)).ravel()
    return frames[frames < len(gaits)]


def _minima(gaps: Array, node_frames: Array, compared: Array, ends: Array) -> Transitions:
    """The local minima of each node's row that are close enough, leave room to play on, and are not the node itself."""
    is_minimum = (gaps < THRESHOLD) & (gaps <= np.roll(gaps, 1, axis=1)) & (gaps < np.roll(gaps, -1, axis=1))
    has_room = compared < ends[compared] - SPACING - SHORTEST_EDGE - 2
    rows, columns = np.nonzero(is_minimum & has_room)
    is_elsewhere = abs(compared[columns] - node_frames[rows]) > 2 * SPACING
    rows = rows[is_elsewhere]
    columns = columns[is_elsewhere]
    return Transitions(rows, compared[columns], gaps[rows, columns])


def _thinned(minima: Transitions, frame_count: int) -> Transitions:
    """A node keeps its nearest, and as many again from the rest, so that a straight stride also leads into turns."""
    rows, frames, gaps = minima
    order = np.lexsort((gaps, rows))
    neighbourhoods = rows * frame_count + frames // (3 * SPACING)
    _, best_of_each = np.unique(neighbourhoods[order], return_index=True)
    order = order[np.sort(best_of_each)]

    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    strides = np.bincount(rows[order])[rows[order]] // MOST_TRANSITIONS + 1
    kept = order[(ranks < MOST_TRANSITIONS) | (ranks % strides == 0)]
    return Transitions(rows[kept], frames[kept], gaps[kept])


def _store(transitions: Transitions, path: Path) -> None:
    data = io.BytesIO()
    np.savez(data, format=FORMAT, **transitions._asdict())
    with suppress(BallError, OSError):  # A cache that cannot be written only costs time.
        write_user_file(path, data.getvalue())
        for old in sorted(path.parent.glob("*.npz"), key=lambda file: file.stat().st_mtime)[:-MOST_CACHED]:
            old.unlink()
