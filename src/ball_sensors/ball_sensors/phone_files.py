"""Recordings as phyphox, Sensor Logger and Physics Toolbox save them, and plain `t,ax,ay,az`."""

import re
from collections.abc import Sequence
from pathlib import Path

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

_TIME = re.compile(r"(seconds_elapsed|time|t|timestamp)(?: ?[(\[](\w+)[)\]])?")
_AXIS = re.compile(r"(.*?) ?_?([xyz])(?: ?[(\[](.+)[)\]])?")
_SECONDS = {"s": 1.0, "sec": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_ACCELERATIONS = ("acceleration", "accelerometer", "accel", "acc", "gf", "a", "linear acceleration", "")
_RATES = ("gyroscope", "gyro", "w", "g", "")
_UNITS = {"m/s^2": 1.0, "m/s2": 1.0, "m/s²": 1.0, "m/s/s": 1.0, "g": GRAVITY}
_RATE_UNITS = {"rad/s": 1.0, "deg/s": np.pi / 180, "°/s": np.pi / 180}
_BEST_FIRST = ("totalacceleration", "accelerometer", "raw data", "linear acceleration", "linear accelerometer")


def read_recording(path: Path) -> Stroke:
    """A CSV, or an app's folder of them. Times start at 0. Where the app took gravity out, it is put back along z."""
    gyroscope = None
    if path.is_dir():
        files = {file.stem.lower(): file for file in sorted(path.iterdir()) if file.suffix.lower() == ".csv"}
        name = next((name for name in _BEST_FIRST if name in files), None)
        if name is None:
            raise BallError(f"{path}: holds no Accelerometer.csv or TotalAcceleration.csv; give the CSV itself")
        path, gyroscope = files[name], files.get("gyroscope")
    stroke = _read_file(path)
    rates = stroke.rates
    if gyroscope and (other := _read_file(gyroscope)).rates is not None:
        inside = (other.times[0] <= stroke.times) & (stroke.times <= other.times[-1])
        rates = curves.linear(other.times, other.rates, stroke.times) * inside[:, None]
    return Stroke(stroke.times - stroke.times[0], stroke.accelerations, rates)


def _axes(names: Sequence[str], kinds: Sequence[str], units: dict[str, float]) -> tuple[list[str], str, str] | None:
    """The x, y and z columns of the first kind that has all three, that kind, and their unit."""
    parsed = [match for name in names if (match := _AXIS.fullmatch(name)) and (match[3] or "") in ("", *units)]
    for kind in kinds:
        own = {match[2]: match for match in parsed if match[1] == kind}
        if len(own) == 3:
            return [own[axis][0] for axis in "xyz"], kind, own["x"][3] or ""
    return None


def _is_header(names: list[str]) -> bool:
    axes = _axes(names, _ACCELERATIONS, _UNITS) or _axes(names, _RATES, _RATE_UNITS)
    return bool(axes and any(map(_TIME.fullmatch, names)))


def _read_file(path: Path) -> Stroke:
    """A gyroscope's own file gives a device that lies still and turns."""
    sheet = Sheet(path, _is_header, "a time, and x, y and z in m/s^2, g or rad/s")
    times = _times(sheet)
    felt, turning = _axes(sheet.columns, _ACCELERATIONS, _UNITS), _axes(sheet.columns, _RATES, _RATE_UNITS)
    if felt and felt == turning:  # Bare x, y and z: only the file's name says what they are.
        felt, turning = (None, turning) if "gyro" in path.stem.lower() else (felt, None)
    values = np.zeros((len(times), 3))
    if felt:
        values = sheet.numbers(felt[0])
        sizes = rot.norm(values)
        in_g = felt[1] == "gf" or (abs(np.median(sizes) - 1) < 0.15 and rot.norm(values.mean(axis=0)) > 0.5)
        values *= _UNITS.get(felt[2], GRAVITY if in_g else 1.0)
    if felt is None or "linear" in felt[1] or rot.norm(values.mean(axis=0)) < 0.2 * GRAVITY:
        values[:, 2] += GRAVITY
    rates = sheet.numbers(turning[0]) * _RATE_UNITS.get(turning[2], 1.0) if turning else None
    axes = np.eye(3) if "t" in sheet.columns else FROM_PHONE
    times, kept = np.unique(times, return_index=True)
    if len(times) < 2:
        raise BallError(f"{path}: all rows have the same time; export it again, with more decimals")
    return Stroke(times, values[kept] @ axes, None if rates is None else rates[kept] @ axes)


def _times(sheet: Sheet) -> Array:
    matches = [match for name in sheet.columns if (match := _TIME.fullmatch(name))]
    name, _, unit = (best := min(matches, key=lambda match: match[1] != "seconds_elapsed"))[0], best[1], best[2]
    if unit and unit not in _SECONDS:
        raise BallError(f"{sheet.path}: the time is in {unit}; give it in one of {', '.join(_SECONDS)}")
    cells = sheet.text(name)
    if ":" in cells[0]:  # Physics Toolbox's clock time: hours, minutes, seconds and perhaps milliseconds.
        parts = [[parse_number(p, f"{sheet.path}: line {n}") for p in c.split(":")] for n, c in zip(sheet.lines, cells)]
        times = np.unwrap([np.dot(row[:4], [3600, 60, 1, 1e-3][: len(row)]) for row in parts], period=86400)
    else:
        times = sheet.numbers([name])[:, 0] * _SECONDS[unit or "s"]
    if np.median(np.diff(np.unique(times)) if np.ptp(times) else 0) >= 1:
        raise BallError(f"{sheet.path}: samples are a second or more apart; name the time's unit, as in `time (ms)`")
    return times
