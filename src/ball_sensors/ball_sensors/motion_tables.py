"""One CSV of a motion sensor: its columns, units and times, in the axes and signs in which it was saved."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.formats.spreadsheet import Sheet
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array

# Columns such as `time (ms)`, and such as `acceleration x (m/s^2)` or `gfx`.
_TIME = re.compile(r"(?P<name>seconds_elapsed|time|t|timestamp)(?: ?[(\[](?P<unit>\w+)[)\]])?")
_AXIS = re.compile(r"(?P<kind>.*?) ?_?(?P<axis>[xyz])(?: ?[(\[](?P<unit>.+)[)\]])?")
_SECONDS = {"s": 1.0, "sec": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_ACCELERATIONS = ("acceleration", "accelerometer", "accel", "acc", "gf", "a", "linear acceleration", "gravity", "")
_RATES = ("gyroscope", "gyro", "w", "g", "")
_UNITS = {"m/s^2": 1.0, "m/s2": 1.0, "m/s²": 1.0, "m/s/s": 1.0, "g": GRAVITY}
_RATE_UNITS = {"rad/s": 1.0, "deg/s": np.pi / 180, "°/s": np.pi / 180}
# A time of day anywhere in a cell, such as `2021-03-01 12:00:00.010`, `12:00:00:010` or a spreadsheet's `00:00.1`.
_CLOCK = re.compile(
    r"(?:(?P<hours>\d\d?):)?(?P<minutes>\d\d?):(?P<seconds>\d\d?(?:[.,]\d+)?)(?::(?P<milliseconds>\d{1,3}))?"
)
_HOUR_SECONDS = 3600
_HALF_DAY_SECONDS = 12 * _HOUR_SECONDS

ONE_G_TOLERANCE = 0.15
LEAST_MEAN_IN_G = 0.5
"""Accelerations with no unit are in g if their usual size is that near 1, and their mean is over this."""


class _Vector(NamedTuple):
    """A vector's x, y and z columns. `kind` is what their names share, and `unit` is empty if they state none."""

    columns: list[str]
    kind: str
    unit: str


class MotionTable(NamedTuple):
    """`times` (n,) rise, in seconds. `accelerations` (n, 3) are in m/s^2, and `rates` (n, 3) in rad/s.

    At least one of the two is there. `columns` are the header's names, and `is_linear` says that they rule out gravity.
    """

    times: Array
    accelerations: Array | None
    rates: Array | None
    columns: list[str]
    is_linear: bool


def _find_vector(names: Sequence[str], kinds: Sequence[str], units: dict[str, float]) -> _Vector | None:
    """The first of these kinds that has all three columns, in one of these units or in none."""
    matches = [match for match in map(_AXIS.fullmatch, names) if match]
    usable = [match for match in matches if not match["unit"] or match["unit"] in units]
    for kind in kinds:
        by_axis = {match["axis"]: match for match in usable if match["kind"] == kind}
        if len(by_axis) == 3:
            return _Vector([by_axis[axis].string for axis in "xyz"], kind, by_axis["x"]["unit"] or "")
    return None


def _is_header(names: list[str]) -> bool:
    vector = _find_vector(names, _ACCELERATIONS, _UNITS) or _find_vector(names, _RATES, _RATE_UNITS)
    return vector is not None and any(map(_TIME.fullmatch, names))


def read_motion_table(path: Path) -> MotionTable:
    sheet = Sheet(path, _is_header, "a time, and x, y and z in m/s^2, g or rad/s")
    times = _times(sheet)
    felt = _find_vector(sheet.columns, _ACCELERATIONS, _UNITS)
    turning = _find_vector(sheet.columns, _RATES, _RATE_UNITS)
    if felt == turning:  # Bare x, y and z: only the file's name says what they are.
        if "gyro" in path.stem.lower():
            felt = None
        else:
            turning = None
    times, in_order = np.unique(times, return_index=True)
    if len(times) < 2:
        raise BallError(f"{path}: all rows have the same time; export it again, with more decimals")
    accelerations = _accelerations(sheet, felt)[in_order] if felt else None
    rates = sheet.numbers(turning.columns)[in_order] * _RATE_UNITS.get(turning.unit, 1.0) if turning else None
    return MotionTable(times, accelerations, rates, sheet.columns, is_linear=bool(felt and "linear" in felt.kind))


def _accelerations(sheet: Sheet, vector: _Vector) -> Array:
    """Return a table's accelerations (rows, 3), in m/s^2."""
    values = sheet.numbers(vector.columns)
    if vector.unit:
        values *= _UNITS[vector.unit]
    elif vector.kind == "gf" or _looks_like_g(values):
        values *= GRAVITY
    return values


def _looks_like_g(values: Array) -> bool:
    usual = np.median(rot.norm(values))
    return bool(abs(usual - 1) < ONE_G_TOLERANCE and rot.norm(values.mean(axis=0)) > LEAST_MEAN_IN_G)


def _times(sheet: Sheet) -> Array:
    """Each row's seconds. Sensor Logger has two columns of time, of which `seconds_elapsed` is the one in seconds."""
    matches = [match for match in map(_TIME.fullmatch, sheet.columns) if match]
    chosen = next((match for match in matches if match["name"] == "seconds_elapsed"), matches[0])
    column = chosen.string
    unit = chosen["unit"] or "s"
    if unit not in _SECONDS:
        raise BallError(f"{sheet.path}: the time is in {unit}; give it in one of {', '.join(_SECONDS)}")

    is_clock = ":" in sheet.text(column)[0]
    times = _clock_times(sheet, column) if is_clock else sheet.numbers([column])[:, 0] * _SECONDS[unit]
    steps = np.diff(np.unique(times))
    if len(steps) and np.median(steps) >= 1:
        advice = "export it with fractions of a second" if is_clock else "name the time's unit, as in `time (ms)`"
        raise BallError(f"{sheet.path}: samples are a second or more apart; {advice}")
    return times


def _clock_times(sheet: Sheet, column: str) -> Array:
    """Seconds, from times of day. A date, AM or PM and a time zone are passed over: the clock's wrap is undone."""
    times = []
    period = _HALF_DAY_SECONDS
    for line, cell in zip(sheet.lines, sheet.text(column)):
        clock = _CLOCK.search(cell)
        if not clock:
            raise BallError(
                f"{sheet.path}: line {line}: expected a time such as 12:00:00.010 but found {cell[:30]!r}; "
                "correct it or export again"
            )
        if not clock["hours"]:
            period = _HOUR_SECONDS
        minutes = 60 * int(clock["hours"] or 0) + int(clock["minutes"])
        seconds = float(clock["seconds"].replace(",", ".")) + int(clock["milliseconds"] or 0) / 1000
        times.append(60 * minutes + seconds)
    # Rounding lets rows of one time stay equal.
    return np.unwrap(times, period=period).round(6)
