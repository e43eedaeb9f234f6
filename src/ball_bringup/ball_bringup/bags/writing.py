"""Writing a bag so that a crash costs only what came since the last flush.

Each MCAP file says all that metadata.yaml does, so that can be made from the files at any time: see `repair`.
"""

import fcntl
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

FORMAT = 1
FILE_NANOSECONDS = 15 * 60 * 10**9
"""A file's index is held in memory until it is closed, so no file may grow for ever."""
SYNC_SECONDS = 5.0
_FOREVER = {"sec": 9223372036, "nsec": 854775807}


@dataclass(frozen=True)
class Topic:
    """`profiles` has the QoS of each publisher, from `profile`."""

    name: str
    kind: str
    definition: str
    type_hash: str
    profiles: Sequence[Mapping[str, Any]]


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
    """Version 9, as Jazzy's rosbag2 has it."""
    spans = [
        (start := file["starting_time"]["nanoseconds_since_epoch"], start + file["duration"]["nanoseconds"])
        for file in files
        if file["message_count"]
    ] or [(0, 0)]
    return {
        "version": 9,
        "storage_identifier": "mcap",
        "duration": {"nanoseconds": max(end for _, end in spans) - min(spans)[0]},
        "starting_time": {"nanoseconds_since_epoch": min(spans)[0]},
        "message_count": sum(file["message_count"] for file in files),
        "topics_with_message_count": list(topics),
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": [file["path"] for file in files],
        "files": list(files),
        "custom_data": dict(custom),
        "ros_distro": os.environ.get("ROS_DISTRO", "jazzy"),
    }


class BagWriter:
    """Into a folder that exists, after any files that are there. A file is locked while it is written."""

    def __init__(self, folder: Path, custom: Mapping[str, str]) -> None:
        self._folder, self._custom, self._last = folder, {**custom, "format": str(FORMAT)}, 0
        self._first, self._synced = 0, 0.0
        self._begin_file()

    def write(self, topic: Topic, stamp: int, data: bytes) -> None:
        """`stamp` is when it was received, in nanoseconds. The bag's own never runs backwards."""
        self._last = stamp = max(stamp, self._last)
        if self._first and stamp - self._first > FILE_NANOSECONDS:
            self.close()
            self._begin_file()
        self._first = self._first or stamp
        if topic.name not in self._channels:
            schema = self._writer.register_schema(
                topic.kind, "ros2msg" * bool(topic.definition), topic.definition.encode()
            )
            about = {
                "offered_qos_profiles": yaml.safe_dump(list(topic.profiles), sort_keys=False),
                "topic_type_hash": topic.type_hash,
            }
            self._channels[topic.name] = self._writer.register_channel(topic.name, "cdr", schema, about)
        self._writer.add_message(self._channels[topic.name], stamp, data, stamp)

    def flush(self) -> None:
        self._writer.flush()
        if time.monotonic() > self._synced + SYNC_SECONDS:  # Against a power cut.
            os.fdatasync(self._file)
            self._synced = time.monotonic()

    def close(self) -> None:
        with self._file:
            self._writer.finish()

    def abandon(self) -> None:
        """After an error, leave the file as it is."""
        self._file.raw.close()

    def _begin_file(self) -> None:
        self._file = (self._folder / f"{self._folder.name}_{len(list(self._folder.glob('*.mcap')))}.mcap").open("xb")
        fcntl.flock(self._file, fcntl.LOCK_EX)
        self._writer, self._channels = Writer(self._file), dict[str, int]()
        self._first, self._synced = 0, time.monotonic()
        self._writer.start("ros2", "ball")
        # Without this record, rosbag2 takes the file for version 8, whose QoS policies are numbers.
        self._writer.add_metadata("rosbag2", {"serialized_metadata": yaml.safe_dump(metadata([], [], self._custom))})
        self._writer.flush()
