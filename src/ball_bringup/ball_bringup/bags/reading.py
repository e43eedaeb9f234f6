"""Any rosbag2 bag, cut or whole."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from rosbags.interfaces import MessageDefinitionFormat, QosDurability
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from ball_bringup.bags.definitions import definition
from ball_bringup.bags.repair import mcap_files, needs_repair, repair
from ball_bringup.bags.writing import FORMAT
from ball_motion.errors import BallError
from ball_motion.files import check_format, user_file


class Bag:
    """`topics` are those with messages, by name. `start` and `end` are nanoseconds on the recorder's clock."""

    def __init__(self, path: str | Path) -> None:
        path = Path(path).expanduser()
        self.path = path = path.parent if path.name == "metadata.yaml" else path
        if not path.exists():
            raise BallError(f"{path}: no such bag; check the path")
        try:
            self.cut = needs_repair(path)
            self._reader = Reader(_mended_copy(path) if self.cut else _storage(path))
            self._reader.open()
        except BallError:
            raise
        except Exception as error:  # rosbags lets those of SQLite and of its decompressors through.
            cause = " ".join(str(error).split())[:200]
            raise BallError(f"{path}: cannot be read as a bag ({cause}); try `ball bag repair`") from None
        self.topics = {c.topic: c for c in sorted(self._reader.connections, key=lambda c: c.topic) if c.msgcount}
        self.start, self.end = (self._reader.start_time, self._reader.end_time - 1) if self.topics else (0, 0)
        self.custom: dict[str, str] = dict(self._reader.storage.metadata.custom or {})
        if "ball_version" in self.custom:
            check_format(self.custom, FORMAT, path)

    @cached_property
    def namespace(self) -> str:
        """Of the first avatar in it. Empty if it holds none."""
        spaces = (name.rpartition("/")[0] for name, c in self.topics.items() if c.msgtype == "ball_msgs/msg/AvatarPose")
        return self.custom.get("namespace") or next(spaces, "")

    def is_latched(self, topic: str) -> bool:
        offered = getattr(self.topics[topic].ext, "offered_qos_profiles", [])
        return topic == "/tf_static" or any(qos.durability == QosDurability.TRANSIENT_LOCAL for qos in offered)

    def raw(self, topics: Iterable[str], start: int | None = None) -> Iterator[tuple[str, int, bytes]]:
        """The topic, time and bytes of each message on those of these topics that it has, in order."""
        names = set(topics) & self.topics.keys()
        chosen = [connection for connection in self._reader.connections if connection.topic in names]
        try:
            for connection, time, data in self._reader.messages(chosen, start) if chosen else ():
                yield connection.topic, time, bytes(data)
        except Exception as error:
            raise BallError(f"{self.path}: it is damaged within ({error}); copy it again") from None

    def messages(self, *topics: str) -> Iterator[tuple[str, int, Any]]:
        """The same, decoded by the definitions in the bag, or by those installed."""
        store = get_typestore(Stores.EMPTY)
        for connection in (self.topics[name] for name in topics if name in self.topics):
            embedded = connection.msgdef.format == MessageDefinitionFormat.MSG and connection.msgdef.data
            if not (text := embedded or definition(connection.msgtype)):
                raise BallError(f"{self.path}: it lacks the definition of {connection.msgtype}; source its package")
            store.register(get_types_from_msg(text, connection.msgtype))
        for topic, time, data in self.raw(topics):
            yield topic, time, store.deserialize_cdr(data, self.topics[topic].msgtype)

    def lacks(self, wanted: str) -> BallError:
        listed = ", ".join(f"{name} ({c.msgtype})" for name, c in self.topics.items()) or "no message at all"
        return BallError(f"{self.path}: it has no {wanted}; it has {listed}")


def _storage(path: Path) -> Path:
    if not path.is_dir() or (path / "metadata.yaml").is_file():
        return path
    if len(files := list(path.glob("*.db3"))) != 1:
        raise BallError(f"{path}: it has no metadata.yaml, and no one storage file; give a bag's folder, or its file")
    return files[0]


def _mended_copy(path: Path) -> Path:
    """In the cache, which keeps only the newest."""
    state = [(str(file.absolute()), file.stat().st_size, file.stat().st_mtime_ns) for file in mcap_files(path)]
    copy = user_file("cache", "mended") / hashlib.sha256(repr(state).encode()).hexdigest()[:16]
    if not copy.is_dir():
        copy.parent.mkdir(parents=True, exist_ok=True)
        for old in copy.parent.glob("[!.]*"):
            shutil.rmtree(old, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=copy.parent) as scratch:
            (folder := Path(scratch, "bag")).mkdir()
            repair(path, folder)
            with suppress(OSError):  # Another process got there first.
                folder.rename(copy)
    return copy
