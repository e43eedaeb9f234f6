"""A path on the floor, as CSV: x and y in metres."""

from pathlib import Path

from ball_motion.formats.spreadsheet import Sheet
from ball_motion.rotations import Array


def read_path(path: Path) -> Array:
    """Points (n, 2). A header may give the unit, as `x (m)` or `x_cm`."""

    def axes(names: list[str]) -> tuple[list[str], float]:
        for unit, metres in (("", 1.0), ("m", 1.0), ("cm", 0.01), ("mm", 0.001)):
            for form in ("{}{}", "{} ({})", "{}({})", "{} [{}]", "{}_{}"):
                if set(pair := [form.format(axis, unit) for axis in "xy"]) <= set(names):
                    return pair, metres
        return [], 0.0

    sheet = Sheet(path, lambda names: bool(axes(names)[0]), "the columns x and y")
    columns, metres = axes(sheet.columns)
    return sheet.numbers(columns) * metres
