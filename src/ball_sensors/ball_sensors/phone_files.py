"""Recordings as phyphox, Sensor Logger and Physics Toolbox save them, and plain `t,ax,ay,az`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ball_analysis.gestures.stroke import Stroke
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.formats.numbers import parse_number
from ball_motion.formats.spreadsheet import Sheet
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_sensors.samples import FROM_PHONE

# Columns such as `time (ms)`, and such as `acceleration x (m/s^2)` or `gfx`.
_TIME = re.compile(r"(?P<name>seconds_elapsed|time|t|timestamp)(?: ?[(\[](?P<unit>\w+)[)\]])?")
_AXIS = re.compile(r"(?P<kind>.*?) ?_?(?P<axis>[xyz])(?: ?[(\[](?P<unit>.+)[)\]])?")
_SECONDS = {"s": 1.0, "sec": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_ACCELERATIONS = ("acceleration", "accelerometer", "accel", "acc", "gf", "a", "linear acceleration", "")
_RATES = ("gyroscope", "gyro", "w", "g", "")
_UNITS = {"m/s^2": 1.0, "m/s2": 1.0, "m/s²": 1.0, "m/s/s": 1.0, "g": GRAVITY}
_RATE_UNITS = {"rad/s": 1.0, "deg/s": np.pi / 180, "°/s": np.pi / 180}
_BEST_FIRST = ("totalacceleration", "accelerometer", "raw data", "linear acceleration", "linear accelerometer")
"""The files of an app's folder that may hold the acceleration. Those with gravity come first."""
_CLOCK_SECONDS = (3600, 60, 1, 1e-3)
"""What each part of a clock time counts: hours, minutes, seconds and milliseconds."""
_DAY_SECONDS = 86400

ONE_G_TOLERANCE = 0.15
LEAST_MEAN_IN_G = 0.5
"""Accelerations with no unit are in g if their usual size is that near 1, and their mean is over this."""
LEAST_GRAVITY = 0.2 * GRAVITY
"""m/s^2. A recording with a smaller mean has had its gravity taken out."""


class _Vector(NamedTuple):
    """A vector's x, y and z columns. `kind` is what their names share, and `unit` is empty if they state none."""

    columns: list[str]
    kind: str
    unit: str


def read_recording(path: Path) -> Stroke:
    """A CSV, or an app's folder of them. Times start at 0. Where the app took gravity out, it is put back along z."""
    gyroscope = None
    if path.is_dir():
        files = {file.stem.lower(): file for file in sorted(path.iterdir()) if file.suffix.lower() == ".csv"}
        name = next((name for name in _BEST_FIRST if name in files), None)
        if name is None:
            raise BallError(f"{path}: holds no Accelerometer.csv or TotalAcceleration.csv; give the CSV itself")
        path = files[name]
        gyroscope = files.get("gyroscope")
    stroke = _read_file(path)
    rates = stroke.rates
    if gyroscope and (other := _read_file(gyroscope)).rates is not None:
        inside = (other.times[0] <= stroke.times) & (stroke.times <= other.times[-1])
        rates = curves.linear(other.times, other.rates, stroke.times) * inside[:, None]
    return Stroke(stroke.times - stroke.times[0], stroke.accelerations, rates)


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


def _read_file(path: Path) -> Stroke:
    """A gyroscope's own file gives a device that lies still and turns."""
    sheet = Sheet(path, _is_header, "a time, and x, y and z in m/s^2, g or rad/s")
    times = _times(sheet)
    felt = _find_vector(sheet.columns, _ACCELERATIONS, _UNITS)
    turning = _find_vector(sheet.columns, _RATES, _RATE_UNITS)
    if felt == turning:  # Bare x, y and z: only the file's name says what they are.
        if "gyro" in path.stem.lower():
            felt = None
        else:
            turning = None
    accelerations = _accelerations(sheet, felt) if felt else np.tile(GRAVITY * rot.UP, (len(times), 1))
    rates = sheet.numbers(turning.columns) * _RATE_UNITS.get(turning.unit, 1.0) if turning else None

    times, in_order = np.unique(times, return_index=True)
    if len(times) < 2:
        raise BallError(f"{path}: all rows have the same time; export it again, with more decimals")
    is_in_our_axes = "t" in sheet.columns  # No app names its time so.
    to_ours = np.eye(3) if is_in_our_axes else FROM_PHONE
    return Stroke(times, accelerations[in_order] @ to_ours, None if rates is None else rates[in_order] @ to_ours)


def _accelerations(sheet: Sheet, vector: _Vector) -> Array:
    """In m/s^2 with gravity, (rows, 3)."""
    values = sheet.numbers(vector.columns)
    if vector.unit:
        values *= _UNITS[vector.unit]
    elif vector.kind == "gf" or _looks_like_g(values):
        values *= GRAVITY
    if "linear" in vector.kind or rot.norm(values.mean(axis=0)) < LEAST_GRAVITY:
        values[:, 2] += GRAVITY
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

    cells = sheet.text(column)
    if ":" in cells[0]:  # Physics Toolbox gives the time of day, which may pass midnight.
        of_day = [_clock_seconds(cell, f"{sheet.path}: line {line}") for line, cell in zip(sheet.lines, cells)]
        times = np.unwrap(of_day, period=_DAY_SECONDS)
    else:
        times = sheet.numbers([column])[:, 0] * _SECONDS[unit]
    steps = np.diff(np.unique(times))
    if len(steps) and np.median(steps) >= 1:
        raise BallError(f"{sheet.path}: samples are a second or more apart; name the time's unit, as in `time (ms)`")
    return times


def _clock_seconds(cell: str, where: str) -> float:
    parts = [parse_number(part, where) for part in cell.split(":")]
    return sum(part * seconds for part, seconds in zip(parts, _CLOCK_SECONDS))
