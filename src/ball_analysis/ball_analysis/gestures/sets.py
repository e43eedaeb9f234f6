"""A set of examples: a CSV with `t,ax,ay,az`, perhaps `gx,gy,gz`, and columns that tell the examples apart."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ball_analysis.gestures.stroke import Stroke
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.formats.spreadsheet import Sheet
from ball_motion.mass import GRAVITY

MOTION = ("t", "ax", "ay", "az")
RATES = ("gx", "gy", "gz")


@dataclass(frozen=True, eq=False)
class GestureSet:
    """`keys` has, for each stroke, its values in the other `columns`."""

    path: Path
    columns: tuple[str, ...]
    keys: list[tuple[str, ...]]
    strokes: list[Stroke]

    def column(self, name: str) -> list[str]:
        """Empty texts, if there is no such column."""
        return [key[self.columns.index(name)] if name in self.columns else "" for key in self.keys]

    @property
    def labels(self) -> list[str]:
        labels = self.column("gesture" if "gesture" in self.columns else "label")
        if not all(labels):
            raise BallError(f"{self.path}: an example has no name; give each one in a column called gesture")
        return labels

    @property
    def examples(self) -> list[tuple[str, Stroke]]:
        return list(zip(self.labels, self.strokes))


def read_set(path: str | Path) -> GestureSet:
    """Accelerations are in m/s^2, or in g if that is what gravity says. Rows may come in any order."""
    path = Path(path)
    sheet = Sheet(path, lambda names: set(MOTION) <= set(names), "the columns t, ax, ay and az")
    has_rates = set(RATES) <= set(sheet.columns)
    values = sheet.numbers(MOTION + RATES * has_rates)
    if 0.7 < np.median(rot.norm(values[:, 1:4])) < 1.5 and rot.norm(values[:, 1:4].mean(axis=0)) > 0.3:
        values[:, 1:4] *= GRAVITY
    columns = tuple(name for name in sheet.columns if name and name not in MOTION + RATES)
    rows: dict[tuple[str, ...], list[int]] = {}
    for row, key in enumerate(zip(*map(sheet.text, columns)) if columns else [()] * len(values)):
        rows.setdefault(key, []).append(row)
    strokes = []
    for own in rows.values():
        times = values[own, 0]
        if len(own) < 2:
            raise BallError(
                f"{path}: line {sheet.lines[own[0]]}: this example has one row; "
                f"the columns {', '.join(columns)} must stay the same throughout an example"
            )
        if (times[1:] == times[0]).any() and (np.diff(times) < 0).any():
            line = sheet.lines[own[int((np.diff(times) < 0).argmax()) + 1]]
            raise BallError(
                f"{path}: line {line}: t starts again; add a column, such as repeat, that parts the examples"
            )
        samples = values[own][np.unique(times, return_index=True)[1]]
        strokes.append(Stroke(samples[:, 0], samples[:, 1:4], samples[:, 4:] if has_rates else None))
    return GestureSet(path, columns, list(rows), strokes)
