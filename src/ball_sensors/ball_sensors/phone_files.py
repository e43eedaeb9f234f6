"""Recordings as phyphox, Sensor Logger and Physics Toolbox save them, and plain `t,ax,ay,az`.

iOS gives accelerations with the opposite sign to Android's and ours, and turning rates with the same. phyphox
corrects that itself. Sensor Logger does so only with its switch "Standardise Units & Frames", which is off at first.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ball_analysis.gestures.stroke import Stroke
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.formats.spreadsheet import Sheet
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_sensors.motion_tables import MotionTable, read_motion_table
from ball_sensors.phone_exports import acceleration_stem, check_is_no_other_format, tables_in, unpacked
from ball_sensors.samples import FROM_PHONE

LEAST_GRAVITY = 0.2 * GRAVITY
"""m/s^2. A recording with a smaller mean has had its gravity taken out."""
USUAL_UP = np.array([0, 1, 1]) / np.sqrt(2)
"""In a phone's axes. It is held with its screen up, or its top up, or between the two."""
UPSIDE_DOWN = -0.3 * GRAVITY
"""m/s^2 along USUAL_UP. A mean under this is of a phone that is upside down, or of a reversed sign."""

Warn = Callable[[str], None]


def read_recording(path: Path, warn: Warn = lambda _: None) -> Stroke:
    """A CSV, or an app's folder or zip of them. Times start at 0, and gravity is put back where the app took it out.

    `warn` is told when the sign of the accelerations is a guess.
    """

    def warn_of_path(doubt: str) -> None:
        warn(f"{path}: {doubt}")

    if path.is_dir():
        return _read_folder(path, warn_of_path)
    check_is_no_other_format(path)
    if path.suffix.lower() == ".zip":
        with unpacked(path) as folder:
            return _read_folder(folder, warn_of_path)
    table = read_motion_table(path)
    is_of_export = _is_sensor_logger(table) and "acceler" in path.stem.lower()
    return _stroke(table, tables_in(path.parent) if is_of_export else {}, warn_of_path)


def _read_folder(folder: Path, warn: Warn) -> Stroke:
    files = tables_in(folder)
    return _stroke(read_motion_table(files[acceleration_stem(files, folder)]), files, warn)


def _stroke(table: MotionTable, files: dict[str, Path], warn: Warn) -> Stroke:
    """`files` are the export's tables, by their stems."""
    accelerations = _with_gravity(table, files, warn)
    rates = table.rates
    if "gyroscope" in files and (gyroscope := read_motion_table(files["gyroscope"])).rates is not None:
        inside = (gyroscope.times[0] <= table.times) & (table.times <= gyroscope.times[-1])
        rates = curves.linear(gyroscope.times, gyroscope.rates, table.times) * inside[:, None]
    is_in_our_axes = "t" in table.columns  # No app names its time so.
    to_ours = np.eye(3) if is_in_our_axes else FROM_PHONE
    return Stroke(table.times - table.times[0], accelerations @ to_ours, None if rates is None else rates @ to_ours)


def _with_gravity(table: MotionTable, files: dict[str, Path], warn: Warn) -> Array:
    """The accelerations with gravity and with our sign, (n, 3). Where the export has no gravity, it is put along z."""
    level = GRAVITY * rot.UP
    felt = table.accelerations
    if felt is None:  # A gyroscope's own file gives a device that stays in place and turns.
        return np.tile(level, (len(table.times), 1))
    has_gravity = not table.is_linear and float(rot.norm(felt.mean(axis=0))) >= LEAST_GRAVITY
    if not has_gravity and "gravity" in files:
        gravity = read_motion_table(files["gravity"])
        if gravity.accelerations is not None:
            felt = felt + curves.linear(gravity.times, gravity.accelerations, table.times)
            has_gravity = True
    if _is_reversed(table, files, felt.mean(axis=0) if has_gravity else None, warn):
        felt = -felt
    return felt if has_gravity else felt + level


def _is_reversed(table: MotionTable, files: dict[str, Path], gravity: Array | None, warn: Warn) -> bool:
    """Whether the accelerations have iOS's sign. `gravity` is their mean, if they hold it."""
    seems_reversed = gravity is not None and bool(gravity @ USUAL_UP < UPSIDE_DOWN)
    if _is_sensor_logger(table):
        if "metadata" in files:
            return _metadata_says_reversed(files["metadata"])
        if "totalacceleration" in files:  # Only Android writes that file.
            return False
        if seems_reversed:
            warn("gravity points the wrong way, so it is read as an iPhone's; put its Metadata.csv with it to be sure")
        elif gravity is None:
            warn("it is read as Android's, and an iPhone's would come out reversed; give the whole export to be sure")
        return seems_reversed
    may_be_toolbox_on_ios = "gfx" in table.columns and "tgf" not in table.columns  # `TgF` is Android's total.
    if may_be_toolbox_on_ios and seems_reversed:
        warn("gravity points the wrong way, so it is read as an iPhone's; if it lay face down, record it face up")
        return True
    return False


def _is_sensor_logger(table: MotionTable) -> bool:
    return "seconds_elapsed" in table.columns


def _metadata_says_reversed(path: Path) -> bool:
    """Versions before 1.29 have no switch, and no column for it."""
    sheet = Sheet(path, lambda names: "platform" in names, "the column platform")
    platform = sheet.known("platform", ["ios", "android"], "platform")[0]
    if not platform:
        raise BallError(f"{path}: line {sheet.lines[0]}: the platform is empty; write ios or android there")
    has_switch = "standardisation" in sheet.columns
    is_standardised = has_switch and sheet.known("standardisation", ["true", "false"], "standardisation")[0] == "true"
    return platform == "ios" and not is_standardised
