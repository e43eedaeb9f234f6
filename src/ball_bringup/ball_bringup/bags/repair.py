"""Making a bag whole for every tool: its files' indexes, and metadata.yaml. What is replaced is kept beside it."""

import fcntl
import itertools
import os
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import yaml
from rosbags.rosbag2.metadata import dump_qos_v8, dump_qos_v9

from ball_bringup import cli
from ball_bringup.bags.copies import apply_journal, has_journal, unpack
from ball_bringup.bags.layout import (
    MCAP,
    METADATA,
    METADATA_KEY,
    PACKED,
    ROS1,
    SQLITE,
    Layout,
    Metadata,
    Warn,
    count_faults,
    find_layout,
    storage_kind,
    unpacked_name,
)
from ball_bringup.bags.salvage import copy_sound_part, is_cut, is_intact, summary_of
from ball_bringup.bags.storage import DamagedFileError, StorageFile
from ball_bringup.bags.writing import METADATA_VERSION, header_of, metadata
from ball_motion.errors import BallError
from ball_motion.files import written_whole

UNLOCK_SECONDS = 1.0
"""A recorder that has just been killed takes a moment to let go of its file."""


def needs_repair(path: Path) -> bool:
    """Whether a bag needs to be repaired. To tell, it reads every message."""
    layout = find_layout(path, _ignore)
    if not all(_is_sound(file, layout.path) for file in layout.files):
        return True
    if not _takes_metadata(layout):
        return False
    if layout.faults or layout.metadata is None:
        return True
    entries = _metadata_of(layout)["topics_with_message_count"]
    counts: Counter[str] = Counter()
    for entry in entries:
        counts[entry["topic_metadata"]["name"]] += entry["message_count"]
    lacks_an_entry = len(entries) > max(len(counts), len(layout.metadata.topics))
    return lacks_an_entry or bool(count_faults(layout.metadata, counts))


def repair(path: Path, *, thorough: bool = True, warn: Warn = cli.warn) -> int:
    """Repair a bag in place, and return its number of messages.

    Unless it is `thorough`, it trusts files that were closed.
    """
    layout = find_layout(path, _ignore)
    folder = layout.files[0].parent
    if not os.access(folder, os.W_OK):
        raise BallError(f"{folder}: it is write-protected; change its permissions, or repair a copy of it")
    try:
        files = [_unpacked(file) for file in layout.files]
        for file in files:
            if not _is_closed(file) or (thorough and not _is_sound(file, layout.path)):
                _mend(file, warn)
        tree = _metadata_of(Layout(layout.path, files, layout.metadata, []))
        if _takes_metadata(layout):
            _write_metadata(tree, folder / METADATA)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise BallError(f"{path}: cannot be repaired ({cause}); check the disk and its permissions") from None
    count = tree["message_count"]
    if layout.metadata and (claimed := layout.metadata.counts.total()) > count:
        warn(f"{layout.path}: {claimed - count} of its {claimed} messages are lost; copy the bag again if you can")
    return count


def _ignore(warning: str) -> None:
    """Drop a warning while a bag is only looked over. What is wrong with it is said once, as it is mended."""


def _takes_metadata(layout: Layout) -> bool:
    return layout.path.is_dir() and storage_kind(layout.files[0]) != ROS1


def _is_closed(file: Path) -> bool:
    return not is_cut(file) if file.suffix == MCAP else not has_journal(file)


def _is_sound(file: Path, bag: Path) -> bool:
    """Damage that cannot be mended here is an error."""
    if not _is_closed(file):
        return False
    try:
        with closing(StorageFile(file, bag, _ignore)) as storage:
            for _ in storage.messages(storage.connections):
                pass
            return not storage.cut and (file.suffix != MCAP or is_intact(file))
    except DamagedFileError:
        if storage_kind(file) != MCAP:
            raise
        return False


def _unpacked(file: Path) -> Path:
    """All of a bag's files must be packed or none, and a recorder that dies leaves its last one unpacked."""
    if file.suffix != PACKED:
        return file
    target = file.with_name(unpacked_name(file))
    if not target.exists():
        with written_whole(target) as scratch:
            unpack(file, scratch)
    return target


def _mend(file: Path, warn: Warn) -> None:
    if file.suffix == SQLITE:
        apply_journal(file)
        return
    if _is_being_recorded(file):
        raise BallError(f"{file}: it is still being recorded; stop the scene first")
    with written_whole(file) as scratch:
        damage = copy_sound_part(file, scratch)
        kept = _set_aside(file, "cut" if is_cut(file) else "damaged")
    if damage:
        warn(
            f"{file}: byte {damage[0]}: it was damaged, and any messages there are lost; "
            f"the file as it was is kept as {kept.name}"
        )


def _is_being_recorded(file: Path) -> bool:
    deadline = time.monotonic() + UNLOCK_SECONDS
    with file.open("rb") as stream:
        while time.monotonic() < deadline:
            with suppress(BlockingIOError):
                fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
                return False
            time.sleep(0.05)
    return True


def _set_aside(file: Path, ending: str) -> Path:
    """Set a file aside under a name that is free, so that a second repair keeps what the first one did."""
    endings = itertools.chain([ending], (f"{ending}{number}" for number in itertools.count(2)))
    names = (file.with_name(f"{file.name}.{ending}") for ending in endings)
    return file.rename(next(name for name in names if not name.exists()))


def _write_metadata(tree: dict[str, Any], path: Path) -> None:
    text = yaml.safe_dump({METADATA_KEY: tree}, sort_keys=False).encode()
    if path.exists() and path.read_bytes() == text:
        return
    with written_whole(path) as scratch:
        scratch.write_bytes(text)
        if path.exists():
            _set_aside(path, "old")


def _metadata_of(layout: Layout) -> dict[str, Any]:
    """A topic whose QoS differs between files gets an entry for each list, which is what rosbags needs to read all."""
    before = layout.metadata or Metadata()
    stated = before.tree or header_of([file for file in layout.files if file.suffix == MCAP])
    # An older bag keeps the older form, so that the ROS that recorded it can still play it.
    names_policies = stated.get("version") == METADATA_VERSION
    dump_qos = dump_qos_v9 if names_policies else dump_qos_v8
    hashes = {topic.get("type", ""): topic.get("type_description_hash", "") for topic in before.topics}
    files = []
    topics: dict[str, dict[str, Any]] = {}
    for file in layout.files:
        with closing(StorageFile(file, layout.path, _ignore)) as storage:
            files.append(_file_entry(storage))
        hashes |= _type_hashes(file)
        for connection in storage.connections:
            about = {
                "name": connection.topic,
                "type": connection.msgtype,
                "serialization_format": getattr(connection.ext, "serialization_format", ""),
                "offered_qos_profiles": dump_qos(getattr(connection.ext, "offered_qos_profiles", [])),
            }
            entry = topics.setdefault(repr(about), {"topic_metadata": about, "message_count": 0})
            about["type_description_hash"] = connection.digest or hashes.get(connection.msgtype, "")
            entry["message_count"] += connection.msgcount

    tree = metadata(files, list(topics.values()), stated.get("custom_data") or {})
    tree["version"] = METADATA_VERSION if names_policies else METADATA_VERSION - 1
    tree["storage_identifier"] = "sqlite3" if storage_kind(layout.files[0]) == SQLITE else "mcap"
    tree["ros_distro"] = stated.get("ros_distro", "")
    if str(stated.get("compression_mode")).lower() == "message":
        tree["compression_mode"] = stated["compression_mode"]
        tree["compression_format"] = "zstd"
    return tree


def _file_entry(storage: StorageFile) -> dict[str, Any]:
    return {
        "path": storage.path.name,
        "starting_time": {"nanoseconds_since_epoch": storage.start},
        "duration": {"nanoseconds": storage.end - storage.start},
        "message_count": storage.count,
    }


def _type_hashes(file: Path) -> dict[str, str]:
    """Return the type hashes in an MCAP file's channels, which rosbags does not pass on."""
    summary = summary_of(file) if file.suffix == MCAP else None
    if summary is None:
        return {}
    return {
        summary.schemas[channel.schema_id].name: channel.metadata["topic_type_hash"]
        for channel in summary.channels.values()
        if channel.schema_id in summary.schemas and channel.metadata.get("topic_type_hash")
    }
