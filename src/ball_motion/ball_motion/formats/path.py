"""A path on the floor, as CSV: x and y in metres."""

from pathlib import Path

from ball_motion.formats.spreadsheet import Sheet
from ball_motion.rotations import Array

_METRES_IN_UNIT = {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001}
_COLUMN_FORMS = ("{axis}{unit}", "{axis} ({unit})", "{axis}({unit})", "{axis} [{unit}]", "{axis}_{unit}")


def read_path(path: Path) -> Array:
    """Read points (n, 2). A header may give the unit, as `x (m)` or `x_cm`."""
    sheet = Sheet(path, lambda names: bool(_axis_columns(names)[0]), "the columns x and y")
    columns, metres = _axis_columns(sheet.columns)
    return sheet.numbers(columns) * metres


def _axis_columns(names: list[str]) -> tuple[list[str], float]:
    """Return the names of the x and y columns, if a header has them, and the metres in their unit."""
    for unit, metres in _METRES_IN_UNIT.items():
        for form in _COLUMN_FORMS:
            columns = [form.format(axis=axis, unit=unit) for axis in "xy"]
            if set(columns) <= set(names):
                return columns, metres
    return [], 0.0
