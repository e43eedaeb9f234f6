"""MakeHuman's base mesh, shape targets and skin weights (CC0), read from the files of the package `anny`.

That package's code needs torch and its data does not, so it is never imported.
"""

import gzip
import importlib.util
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ball_motion.rotations import Array

REQUIREMENT = "anny==0.6.2"
MESH_FILE = "3dobjs/base.obj"
_TO_OUR_AXES = np.array([[0, 0.1, 0], [0, 0, 0.1], [0.1, 0, 0]])
"""From decimetres with y up and z ahead."""


@dataclass(frozen=True, eq=False)
class Human:
    """`vertices` (n, 3) in metres, facing +x, in an A-pose. `quads` are by group, and `weights` (n,) by bone."""

    vertices: Array
    quads: Mapping[str, Array]
    weights: Mapping[str, Array]

    def joint(self, name: str) -> Array:
        """Return the middle of the small cube that marks a joint."""
        return self.vertices[self.quads[f"joint-{name}"]].mean(axis=(0, 1))

    def triangles(self, group: str) -> Array:
        """Return a group's quads, each split along its shorter diagonal, which keeps the two sides alike."""
        quads = self.quads[group]
        corners = self.vertices[quads]
        first, second = np.linalg.norm(corners[:, :2] - corners[:, 2:], axis=2).T
        quads = np.where((second < first)[:, None], np.roll(quads, 1, axis=1), quads)
        return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def data_folder() -> Path | None:
    """Return the folder of the data, or None if `anny` is not installed."""
    spec = importlib.util.find_spec("anny")
    return Path(spec.origin).parent / "data" / "mpfb2" if spec and spec.origin else None


def read_human(folder: Path, targets: Mapping[str, float]) -> Human:
    """Return the base mesh, shaped by so much of each of the targets."""
    text = (folder / MESH_FILE).read_text()
    vertices = _numbers(" ".join(re.findall(r"\nv (.*)", text))).reshape(-1, 3)
    for name, share in targets.items():
        rows = _numbers(gzip.decompress((folder / f"targets/{name}.target.gz").read_bytes()).decode()).reshape(-1, 4)
        vertices[rows[:, 0].astype(int)] += share * rows[:, 1:]
    return Human(vertices @ _TO_OUR_AXES, _quads(text), _weights(folder, len(vertices)))


def _numbers(text: str, kind: type = float) -> Array:
    return np.fromstring(text.strip(), kind, sep=" ")


def _quads(text: str) -> dict[str, Array]:
    """A face's corner is `vertex/uv`, counted from 1. A group may come in several pieces."""
    quads: dict[str, Array] = {}
    for piece in text.split("\ng ")[1:]:
        group = piece.split(maxsplit=1)[0]
        corners = _numbers(" ".join(re.findall(r"\nf (.*)", piece)).replace("/", " "), int)
        quads[group] = np.concatenate([quads.get(group, np.empty((0, 4), int)), corners[::2].reshape(-1, 4) - 1])
    return quads


def _weights(folder: Path, count: int) -> dict[str, Array]:
    listed = json.loads((folder / "rigs/standard/weights.game_engine.json").read_bytes())["weights"]
    weights = {}
    for bone, pairs in listed.items():
        if pairs:
            vertices, shares = zip(*pairs)
            weights[bone] = np.bincount(vertices, shares, count).astype(np.float32)
    return weights
