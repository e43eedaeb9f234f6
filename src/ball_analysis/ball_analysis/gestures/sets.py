"""A set of examples: a CSV with `t,ax,ay,az`, perhaps `gx,gy,gz`, and columns that tell the examples apart."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ball_analysis.gestures.stroke import Stroke
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.formats.spreadsheet import Sheet
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array

MOTION = ("t", "ax", "ay", "az")
RATES = ("gx", "gy", "gz")
USUAL_IN_G = (0.7, 1.5)
LEAST_MEAN_IN_G = 0.3
"""Accelerations are in g if their usual size is in that range, and their mean shows that it is gravity's."""


@dataclass(frozen=True, eq=False)
class GestureSet:
    """`keys` has, for each stroke, its values in the other `columns`."""

    path: Path
    columns: tuple[str, ...]
    keys: list[tuple[str, ...]]
    strokes: list[Stroke]

    def column(self, name: str) -> list[str]:
        """Each stroke's value in a column, or empty texts if there is no such column."""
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
    values = sheet.numbers(MOTION + RATES if has_rates else MOTION)
    if _is_in_g(values[:, 1:4]):
        values[:, 1:4] *= GRAVITY

    columns = tuple(name for name in sheet.columns if name and name not in MOTION + RATES)
    keys = zip(*map(sheet.text, columns)) if columns else [()] * len(values)
    rows_by_key: dict[tuple[str, ...], list[int]] = {}
    for row, key in enumerate(keys):
        rows_by_key.setdefault(key, []).append(row)

    strokes = []
    for rows in rows_by_key.values():
        times = values[rows, 0]
        _check_is_one_example(sheet, rows, times, columns)
        _, in_order = np.unique(times, return_index=True)
        samples = values[rows][in_order]
        strokes.append(Stroke(samples[:, 0], samples[:, 1:4], samples[:, 4:] if has_rates else None))
    return GestureSet(path, columns, list(rows_by_key), strokes)


def _is_in_g(accelerations: Array) -> bool:
    usual = np.median(rot.norm(accelerations))
    return bool(USUAL_IN_G[0] < usual < USUAL_IN_G[1] and rot.norm(accelerations.mean(axis=0)) > LEAST_MEAN_IN_G)


def _check_is_one_example(sheet: Sheet, rows: list[int], times: Array, columns: tuple[str, ...]) -> None:
    """Rows with the same key may be too few for an example, or several examples that nothing tells apart."""
    if len(rows) < 2:
        raise BallError(
            f"{sheet.path}: line {sheet.lines[rows[0]]}: this example has one row; "
            f"the columns {', '.join(columns)} must stay the same throughout an example"
        )
    goes_back = np.diff(times) < 0
    if goes_back.any() and (times[1:] == times[0]).any():
        line = sheet.lines[rows[int(goes_back.argmax()) + 1]]
        raise BallError(
            f"{sheet.path}: line {line}: t starts again; add a column, such as repeat, that parts the examples"
        )
