"""Readable copies of storage files that rosbags cannot open where they lie."""

import fcntl
import hashlib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import zstandard

from ball_bringup.bags.layout import MCAP, PACKED, SQLITE, Warn, storage_kind, unpacked_name
from ball_bringup.bags.salvage import copy_sound_part, is_cut
from ball_motion.errors import BallError
from ball_motion.files import user_file

_SCRATCH_PREFIX = "ball-unpacked-"
_URI_MARKS = set("?#%")
"""rosbags puts an SQLite file's path into a URI as it is."""


@contextmanager
def readable(file: Path, warn: Warn, *, rewrite: bool = False) -> Iterator[tuple[Path, bool]]:
    """The file, or a copy that may be deleted when the block ends; and whether the file was cut short.

    Open it within the block. An open file outlives its name, and goes with its process, however that ends.
    `rewrite` asks for a fresh copy of an MCAP file even if it is whole.
    """
    kind = storage_kind(file)
    has_odd_name = kind == SQLITE and bool(_URI_MARKS & set(str(file)))
    if file.suffix != PACKED and not has_journal(file) and not has_odd_name:
        cut = kind == MCAP and is_cut(file)
        yield (_mended_in_cache(file, warn) if cut or rewrite else file), cut
        return
    with _scratch_folder() as scratch:
        copy = scratch / f"copy{kind}"
        try:
            if file.suffix == PACKED:
                unpack(file, copy)
            elif has_journal(file):
                shutil.copyfile(file, copy)
                shutil.copyfile(_journal(file), _journal(copy))
                apply_journal(copy)
            else:
                copy.symlink_to(file.absolute())
        except OSError as error:
            raise BallError(
                f"{file}: cannot be copied to {scratch.parent} to be read ({error.strerror}); "
                "check its permissions, or set TMPDIR to a folder with room"
            ) from None
        cut = kind == MCAP and is_cut(copy)
        if cut or rewrite:
            mended = scratch / f"mended{kind}"
            _warn_of_damage(file, copy_sound_part(copy, mended), warn)
            copy = mended
        yield copy, cut or has_journal(file)


def unpack(file: Path, target: Path) -> None:
    try:
        with file.open("rb") as packed, target.open("wb") as output:
            zstandard.ZstdDecompressor().copy_stream(packed, output)
    except zstandard.ZstdError as error:
        raise BallError(f"{file}: it cannot be unpacked ({error}); copy it again, or move it out of the bag") from None


def has_journal(file: Path) -> bool:
    """Whether a recorder left messages in SQLite's write-ahead log, where rosbags does not look."""
    return _journal(file).is_file() and _journal(file).stat().st_size > 0


def apply_journal(file: Path) -> None:
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _journal(file: Path) -> Path:
    return file.with_name(f"{file.name}-wal")


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """It is locked while in use. One with files and no lock is of a process that was killed, and is cleared away."""
    for old in Path(tempfile.gettempdir()).glob(f"{_SCRATCH_PREFIX}*"):
        with suppress(OSError):
            if any(old.iterdir()):
                with _locked(old):
                    shutil.rmtree(old)
    with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX) as name, _locked(Path(name)):
        try:
            yield Path(name)
        finally:
            for file in Path(name).iterdir():
                file.unlink()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def _mended_in_cache(file: Path, warn: Warn) -> Path:
    """Mending takes seconds, and a launch opens its bag more than once. The cache keeps only the last bag's files."""
    status = file.stat()
    folder = user_file("cache", "mended") / _digest(file.absolute().parent)
    prefix = _digest(unpacked_name(file))
    copy = folder / f"{prefix}-{_digest(status.st_size, status.st_mtime_ns)}{MCAP}"
    if copy.is_file():
        return copy
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for other_bag in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(other_bag, ignore_errors=True)
        for outdated in set(folder.glob(f"{prefix}-*")) - {copy}:
            outdated.unlink(missing_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            mended = Path(scratch, copy.name)
            damage = copy_sound_part(file, mended)
            _warn_of_damage(file, damage, warn)
            if damage:  # Under a name that is never looked for, so that the warning comes every time.
                copy = copy.with_stem(f"{prefix}-damaged")
            mended.replace(copy)
    except OSError as error:
        raise BallError(
            f"{file}: a readable copy cannot be made in {folder.parent} ({error.strerror}); "
            "set XDG_CACHE_HOME to a folder with room"
        ) from None
    return copy


def _warn_of_damage(file: Path, offsets: list[int], warn: Warn) -> None:
    if offsets:
        warn(f"{file}: byte {offsets[0]}: it is damaged, and the messages there are left out; copy it again if you can")


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]
