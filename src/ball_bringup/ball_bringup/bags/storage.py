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
            with path.open("rb"), readable(path, warn) as (source, self.cut):
                self._reader = _reader_for(source)
                self._reader.open()
        except BallError:
            raise
        except PermissionError:
            raise BallError(f"{path}: it may not be read; check its permissions") from None
        except Exception as error:  # rosbags lets those of its parsers and of SQLite through.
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
        count = 0
        try:
            for connection, time, data in self._reader.messages(connections, start):
                count += 1
                yield connection.topic, time, _unpacked(bytes(data))
        except Exception as error:
            raise DamagedFileError(self.path, self._bag, error) from None
        from_first = start is None or start <= self.start
        if from_first and count != expected:
            raise DamagedFileError(self.path, self._bag, f"its index counts {expected} messages and leads to {count}")

    def close(self) -> None:
        self._reader.close()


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
