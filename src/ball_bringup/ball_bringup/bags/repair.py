"""Making a bag whole from its MCAP files: their indexes, and metadata.yaml."""

import fcntl
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from mcap import records
from mcap.reader import SeekingReader
from mcap.stream_reader import StreamReader
from mcap.writer import Writer

from ball_bringup.bags.writing import metadata
from ball_motion.errors import BallError
from ball_motion.files import written_whole

MAGIC = b"\x89MCAP0\r\n"


def mcap_files(path: Path) -> list[Path]:
    """In the order of their numbers."""
    files = path.glob("[!.]*.mcap") if path.is_dir() else [path] * (path.suffix == ".mcap")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(9), file.name))


def is_cut(file: Path) -> bool:
    with file.open("rb") as stream:
        stream.seek(max(file.stat().st_size - len(MAGIC), len(MAGIC)))
        return stream.read() != MAGIC


def needs_repair(path: Path) -> bool:
    files = mcap_files(path)
    return any(map(is_cut, files)) or bool(files and path.is_dir() and not (path / "metadata.yaml").is_file())


def repair(path: Path, into: Path | None = None) -> int:
    """In place, keeping each cut file as `.cut`, or as a copy `into` a folder. Gives the number of messages."""
    folder, whole = into or (path if path.is_dir() else path.parent), []
    try:
        for file in mcap_files(path):
            whole.append(target := folder / file.name)
            if is_cut(file):
                with written_whole(target) as scratch:
                    _copy_up_to_the_cut(file, scratch, in_place=not into)
            elif into:
                target.symlink_to(file.absolute())
        tree = _metadata_of(whole)
    except OSError as error:
        raise BallError(f"{path}: cannot be repaired ({error.strerror}); check the disk and its permissions") from None
    if path.is_dir() or into:
        with written_whole(folder / "metadata.yaml") as scratch:
            scratch.write_text(yaml.safe_dump({"rosbag2_bagfile_information": tree}, sort_keys=False), encoding="utf-8")
    return tree["message_count"]


def header_of(file: Path) -> dict[str, Any]:
    """The metadata with which a file begins. Empty if it has none."""
    for record in _records(file):
        if isinstance(record, records.Metadata) and record.name == "rosbag2":
            return yaml.safe_load(record.metadata.get("serialized_metadata", "{}"))
        if isinstance(record, records.Message):
            break
    return {}


def _records(file: Path) -> Iterator[Any]:
    # A cut shows as any of a dozen errors, from the parser, a checksum or the decompressor.
    with file.open("rb") as stream, suppress(Exception):
        yield from StreamReader(stream, validate_crcs=True).records


def _is_locked(file: Any) -> bool:
    """A recorder that has just been killed takes a moment to let go."""
    for _ in range(20):
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            return False
        time.sleep(0.05)
    return True


def _copy_up_to_the_cut(file: Path, target: Path, *, in_place: bool) -> None:
    with file.open("rb") as lock, target.open("wb") as output:
        if in_place and _is_locked(lock):
            raise BallError(f"{file}: it is still being recorded; stop the scene first")
        if not MAGIC.startswith(lock.read(len(MAGIC))):
            raise BallError(f"{file}: not an MCAP file; move it out of the bag")
        writer, schemas, channels = Writer(output), {0: 0}, dict[int, int]()
        writer.start("ros2", "ball")
        for r in _records(file):
            if isinstance(r, records.Message) and r.channel_id in channels:
                writer.add_message(channels[r.channel_id], r.log_time, r.data, r.publish_time, r.sequence)
            elif isinstance(r, records.Schema) and r.id not in schemas:
                schemas[r.id] = writer.register_schema(r.name, r.encoding, r.data)
            elif isinstance(r, records.Channel) and r.id not in channels:
                channels[r.id] = writer.register_channel(r.topic, r.message_encoding, schemas[r.schema_id], r.metadata)
            elif isinstance(r, records.Metadata):
                writer.add_metadata(r.name, r.metadata)
        writer.finish()
    if in_place:
        file.rename(file.with_name(f"{file.name}.cut"))


def _metadata_of(files: list[Path]) -> dict[str, Any]:
    listed, topics, header = [], dict[str, Any](), header_of(files[0])
    for file in files:
        with file.open("rb") as stream:
            summary = SeekingReader(stream).get_summary()
        if not summary or not (figures := summary.statistics):
            raise BallError(f"{file}: it was written with no index; add one with `mcap recover`")
        listed.append({
            "path": file.name,
            "starting_time": {"nanoseconds_since_epoch": figures.message_start_time},
            "duration": {"nanoseconds": figures.message_end_time - figures.message_start_time},
            "message_count": figures.message_count,
        })  # fmt: skip
        for number, channel in summary.channels.items():
            offered = channel.metadata.get("offered_qos_profiles", "")
            about = {
                "name": channel.topic,
                "type": summary.schemas[channel.schema_id].name,
                "serialization_format": channel.message_encoding,
                "offered_qos_profiles": (yaml.safe_load(offered) or []) if header else offered,
                "type_description_hash": channel.metadata.get("topic_type_hash", ""),
            }
            entry = topics.setdefault(channel.topic, {"topic_metadata": about, "message_count": 0})
            entry["message_count"] += figures.channel_message_counts.get(number, 0)
    return metadata(listed, list(topics.values()), header.get("custom_data") or {}) | {"version": 9 if header else 8}
