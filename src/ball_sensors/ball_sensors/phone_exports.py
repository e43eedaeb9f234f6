"""Finding a recording's CSV files in what a phone app exports: one file, a folder or a zip."""

import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ball_motion.errors import BallError

BEST_FIRST = (
    "totalacceleration",
    "accelerometer",
    "raw data",
    "linear acceleration",
    "linear accelerometer",
    "accelerometeruncalibrated",
)
"""The files that may hold the acceleration, by their stems. Calibrated ones with gravity come first."""
COMPANIONS = ("gravity", "gyroscope", "metadata")
"""The files that are read with it."""
MOST_UNPACKED_BYTES = 256 << 20
"""Of the files that are read from a zip. An hour of three sensors at 100 Hz is about 110 MiB."""
_OTHER_FORMATS = (".xls", ".xlsx", ".ods", ".numbers", ".json", ".sqlite")
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""`zipfile` unpacks these a block at a time, and stops at the stated size. With the others it does not."""


def check_is_no_other_format(path: Path) -> None:
    """The apps also export workbooks and databases, and phyphox offers `.xls` first."""
    if path.suffix.lower() in _OTHER_FORMATS:
        raise BallError(
            f"{path}: {path.suffix} files are not read; export the recording from the app as CSV, "
            "or save its acceleration sheet as CSV in a spreadsheet program"
        )


def tables_in(folder: Path) -> dict[str, Path]:
    """A folder's CSV files, by their stems in lower case. Sensor Logger leaves an empty one for a silent sensor."""
    files = [file for file in sorted(folder.glob("*")) if _is_table(file.name) and file.is_file()]
    return {file.stem.lower(): file for file in files if file.stat().st_size}


def acceleration_stem(stems: Iterable[str], where: Path) -> str:
    """Which of a recording's tables holds the acceleration. A lone table may have any name."""
    candidates = [stem for stem in stems if stem not in COMPANIONS]
    for stem in BEST_FIRST:
        if stem in candidates:
            return stem
    if len(candidates) == 1:
        return candidates[0]
    raise BallError(
        f"{where}: holds no Accelerometer.csv, TotalAcceleration.csv or Raw Data.csv; "
        "export the accelerometer as CSV, or give that CSV itself"
    )


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Yield a scratch folder with the tables that are needed from a zip. Errors name the zip in place of it."""
    with TemporaryDirectory(prefix="ball-") as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                for member in _needed_members(archive, path):
                    target = Path(scratch, _inner_path(member).name)
                    with archive.open(member) as packed, target.open("wb") as file:
                        shutil.copyfileobj(packed, file)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
            cause = "it has a password" if "encrypted" in str(error) else error
            raise BallError(f"{path}: cannot be unpacked ({cause}); copy it again, or give its folder") from None
        try:
            yield Path(scratch)
        except BallError as error:
            raise BallError(str(error).replace(scratch, str(path))) from None


def _needed_members(archive: zipfile.ZipFile, path: Path) -> list[zipfile.ZipInfo]:
    """The acceleration's table and its companions, which may be in a folder within the zip."""
    folders: dict[PurePosixPath, dict[str, zipfile.ZipInfo]] = {}
    for member in archive.infolist():
        inner = _inner_path(member)
        if _is_table(inner.name) and member.file_size and inner.parent.name != "meta":  # phyphox's notes are there.
            folders.setdefault(inner.parent, {})[inner.stem.lower()] = member
    if len(folders) > 1:
        raise BallError(f"{path}: holds {len(folders)} folders of CSV files; unpack it, and give one of them")
    tables = next(iter(folders.values()), {})
    members = [tables[stem] for stem in (acceleration_stem(tables, path), *COMPANIONS) if stem in tables]
    if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
        raise BallError(f"{path}: unpacks to over {MOST_UNPACKED_BYTES >> 20} MiB; unpack it, and give its folder")
    if any(member.compress_type not in _BOUNDED_METHODS for member in members):
        raise BallError(f"{path}: is packed by a method other than Deflate; unpack it, and give its folder")
    return members


def _inner_path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _is_table(name: str) -> bool:
    """macOS adds a hidden `._` file beside each real one."""
    return name.lower().endswith(".csv") and not name.startswith(".")
