"""One storage file of a bag.

Files are opened one by one, and not through their folder: there, rosbags passes over every topic whose QoS in a file
differs from that in metadata.yaml, and says nothing.
"""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import zstandard
from rosbags.interfaces import Connection
from rosbags.rosbag2 import Reader

from ball_bringup.bags.copies import readable
from ball_bringup.bags.layout import MCAP, ROS1, Warn, storage_kind
from ball_bringup.bags.salvage import summary_of
from ball_motion.errors import BallError

LONGEST_CAUSE = 120
"""Characters of a library's error that are quoted."""


class DamagedFileError(BallError):
    """A storage file that cannot be read to its end. `bag` is the path that the user gave."""

    def __init__(self, file: Path, bag: Path, cause: object) -> None:
        self.cause = " ".join(str(cause).split())[:LONGEST_CAUSE] or type(cause).__name__
        if storage_kind(file) == MCAP:
            advice = f"`ball bag repair {shlex.quote(str(bag))}` saves what is sound"
        elif storage_kind(file) == ROS1:
            advice = "copy it again, or run ROS 1's `rosbag reindex` on it"
        else:
            advice = "copy it again" if file == bag else "copy it again, or move it out of the bag"
        super().__init__(f"{file}: it is damaged ({self.cause}); {advice}")


class StorageFile:
    """`connections` are its topics. `start` and `end` are the nanoseconds of its first and last messages."""

    def __init__(self, path: Path, bag: Path, warn: Warn) -> None:
        self.path = path
        self._bag = bag
        try:
            self._reader, self.cut = _open(path, warn)
        except BallError:
            raise
        except PermissionError:
            raise BallError(f"{path}: it may not be read; check its permissions") from None
        except Exception as error:  # rosbags lets those of its parsers and of SQLite through.
            _refuse_if_not_ros(path)
            raise DamagedFileError(path, bag, error) from None
        self.connections: list[Connection] = list(self._reader.connections)
        self.count = sum(connection.msgcount for connection in self.connections)
        self.start: int = self._reader.start_time if self.count else 0
        self.end: int = self._reader.end_time - 1 if self.count else 0

    def messages(self, connections: list[Connection], start: int | None = None) -> Iterator[tuple[str, int, bytes]]:
        """The topic, time and CDR bytes of each message on some of its connections, in order."""
        expected = sum(connection.msgcount for connection in connections)
        if not expected or (start is not None and start > self.end):
            return
        # rosbags 0.11.0 passes over a chunk that ends exactly at the start, so it is asked for a nanosecond more.
        asked = None if start is None else start - 1
        count = 0
        try:
            for connection, time, data in self._reader.messages(connections, asked):
                count += 1
                if time != asked:
                    yield connection.topic, time, _unpacked(bytes(data))
        except Exception as error:
            raise DamagedFileError(self.path, self._bag, error) from None
        from_first = start is None or start <= self.start
        if from_first and count != expected:
            raise DamagedFileError(self.path, self._bag, f"its index counts {expected} messages and leads to {count}")

    def close(self) -> None:
        self._reader.close()


def _refuse_if_not_ros(file: Path) -> None:
    """MCAP also holds Protobuf, JSON and others. Such a file is not damaged, and must not be repaired."""
    summary = summary_of(file) if file.suffix == MCAP else None
    encodings = {channel.message_encoding for channel in summary.channels.values()} if summary else set()
    if encodings and "cdr" not in encodings:
        raise BallError(f"{file}: its messages are {min(encodings)!r}, not ROS 2's; give a bag that ROS recorded")


def _open(file: Path, warn: Warn, *, rewrite: bool = False) -> tuple[Any, bool]:
    """An open reader, and whether the file was cut short."""
    file.open("rb").close()  # rosbags would report a lack of permission as damage.
    try:
        with readable(file, warn, rewrite=rewrite) as (source, cut):
            reader = _reader_for(source)
            reader.open()
            return reader, cut
    except KeyError as error:
        # rosbag2 writes this encoding when it finds no definition of a type, and rosbags fails on it.
        if error.args == ("unknown",) and storage_kind(file) == MCAP and not rewrite:
            return _open(file, warn, rewrite=True)
        raise


def _reader_for(file: Path) -> Any:
    if storage_kind(file) == ROS1:
        from ball_bringup.bags.ros1 import Ros1Reader

        return Ros1Reader(file)
    return Reader(file)


def _unpacked(data: bytes) -> bytes:
    """`--compression-mode message` packs each message. CDR begins with a zero, so it is never taken for one."""
    if data.startswith(zstandard.FRAME_HEADER):
        return zstandard.ZstdDecompressor().decompressobj().decompress(data)
    return data
