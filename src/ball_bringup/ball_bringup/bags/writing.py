"""Writing a bag so that a crash costs only what came since the last flush.

Each MCAP file says all that metadata.yaml does, so that can be made from the files at any time: see `repair`.
"""

import fcntl
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

from ball_bringup.bags.layout import MCAP, storage_files
from ball_bringup.bags.salvage import metadata_records

FORMAT = 1
METADATA_VERSION = 9
"""As Jazzy's rosbag2 has it. Before this version, QoS policies were numbers."""
SHARED_TOPICS = ("/tf", "/tf_static", "/diagnostics", "/clock")
"""Those outside a scene's namespace that are always recorded."""
FILE_NANOSECONDS = 15 * 60 * 10**9
"""A file's index is held in memory until it is closed, so no file may grow for ever."""
SYNC_SECONDS = 5.0
"""The most that a power cut may cost."""
_HEADER_RECORD = "rosbag2"
_QOS_RECORD = "ball_offered_qos_profiles"
_FOREVER = {"sec": 9223372036, "nsec": 854775807}


@dataclass(frozen=True)
class Topic:
    """`profiles` has the QoS of each publisher, from `profile`."""

    name: str
    kind: str
    definition: str
    type_hash: str
    profiles: Sequence[Mapping[str, Any]]


def ball_version() -> str:
    for name in ("ball", "ball_bringup"):
        with suppress(PackageNotFoundError):
            return version(name)
    return "unknown"


def profile(*, reliable: bool, latched: bool, depth: int) -> dict[str, Any]:
    return {
        "history": "keep_last",
        "depth": depth,
        "reliability": "reliable" if reliable else "best_effort",
        "durability": "transient_local" if latched else "volatile",
        "deadline": dict(_FOREVER),
        "lifespan": dict(_FOREVER),
        "liveliness": "automatic",
        "liveliness_lease_duration": dict(_FOREVER),
        "avoid_ros_namespace_conventions": False,
    }


def metadata(files: Sequence[Mapping[str, Any]], topics: Sequence[Any], custom: Mapping[str, str]) -> dict[str, Any]:
    """The tree of metadata.yaml, from its entries for the files and the topics."""
    starts = []
    ends = []
    for file in files:
        if file["message_count"]:
            starts.append(file["starting_time"]["nanoseconds_since_epoch"])
            ends.append(starts[-1] + file["duration"]["nanoseconds"])
    start = min(starts, default=0)
    return {
        "version": METADATA_VERSION,
        "storage_identifier": "mcap",
        "duration": {"nanoseconds": max(ends, default=0) - start},
        "starting_time": {"nanoseconds_since_epoch": start},
        "message_count": sum(file["message_count"] for file in files),
        "topics_with_message_count": list(topics),
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": [file["path"] for file in files],
        "files": list(files),
        "custom_data": dict(custom),
        "ros_distro": os.environ.get("ROS_DISTRO", "jazzy"),
    }


def header_of(files: Sequence[Path]) -> dict[str, Any]:
    """The metadata with which a bag's MCAP files begin. Empty if they have none."""
    for file in files:
        for record in metadata_records(file, _HEADER_RECORD):
            with suppress(yaml.YAMLError):
                header = yaml.safe_load(record.get("serialized_metadata", ""))
                if isinstance(header, dict):
                    return header
    return {}


def custom_data_of(files: Sequence[Path]) -> dict[str, str]:
    return header_of(files).get("custom_data") or {}


class BagWriter:
    """Into a folder that exists, after any files that are there. A file is locked while it is written.

    A topic keeps the QoS list that it had at its first message, in every file and after a restart. metadata.yaml has
    one list for a topic, and rosbags reads nothing of that topic from a file whose list differs.
    """

    def __init__(self, folder: Path, custom: Mapping[str, str], *, name: str = "", splits: bool = True) -> None:
        """Files are called by a `name`, by default the folder's. Unless it `splits`, there is only one."""
        self._folder = folder
        self._name = name or folder.name
        self._splits = splits
        self._custom = {**custom, "format": str(FORMAT)}
        self._offered_qos = _offered_qos_so_far(folder)
        self._last_stamp = 0
        self._begin_file()

    def _begin_file(self) -> None:
        number = len(storage_files(self._folder))
        while (path := self._folder / f"{self._name}_{number}{MCAP}").exists():
            number += 1  # An earlier file was moved away.
        self._file = path.open("xb")
        fcntl.flock(self._file, fcntl.LOCK_EX)
        self._channels: dict[str, int] = {}
        self._first_stamp: int | None = None
        self._synced_at = time.monotonic()
        self._writer = Writer(self._file, enable_data_crcs=True)
        self._writer.start("ros2", "ball")
        # Without this record, rosbag2 takes the file for version 8.
        header = yaml.safe_dump(metadata([], [], self._custom))
        self._writer.add_metadata(_HEADER_RECORD, {"serialized_metadata": header})
        if self._offered_qos:
            self._writer.add_metadata(_QOS_RECORD, self._offered_qos)
        self._writer.flush()

    def write(self, topic: Topic, stamp: int, data: bytes) -> None:
        """`stamp` is when it was received, in nanoseconds. The bag's own never runs backwards."""
        stamp = max(stamp, self._last_stamp)
        self._last_stamp = stamp
        if self._splits and self._first_stamp is not None and stamp - self._first_stamp > FILE_NANOSECONDS:
            self.close()
            self._begin_file()
        if self._first_stamp is None:
            self._first_stamp = stamp
        if topic.name not in self._channels:
            self._channels[topic.name] = self._register(topic)
        self._writer.add_message(self._channels[topic.name], log_time=stamp, data=data, publish_time=stamp)

    def flush(self) -> None:
        self._writer.flush()
        if time.monotonic() > self._synced_at + SYNC_SECONDS:
            os.fdatasync(self._file)
            self._synced_at = time.monotonic()

    def close(self) -> None:
        with self._file:
            self._writer.finish()

    def abandon(self) -> None:
        """After an error, leave the file as it is."""
        self._file.raw.close()

    def _register(self, topic: Topic) -> int:
        if topic.name not in self._offered_qos:
            self._offered_qos[topic.name] = yaml.safe_dump(list(topic.profiles), sort_keys=False)
            self._writer.add_metadata(_QOS_RECORD, {topic.name: self._offered_qos[topic.name]})
        encoding = "ros2msg" if topic.definition else ""
        schema = self._writer.register_schema(topic.kind, encoding, topic.definition.encode())
        about = {"offered_qos_profiles": self._offered_qos[topic.name], "topic_type_hash": topic.type_hash}
        return self._writer.register_channel(topic.name, "cdr", schema, about)


def _offered_qos_so_far(folder: Path) -> dict[str, str]:
    """Each file repeats the lists of those before it, outside its chunks, so a restart need not unpack any."""
    offered: dict[str, str] = {}
    for file in reversed(storage_files(folder)):
        for record in metadata_records(file, _QOS_RECORD):
            offered.update(record)
        if offered:
            break
    return offered
