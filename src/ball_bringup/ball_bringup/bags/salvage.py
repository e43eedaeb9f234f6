"""Reading what is sound in an MCAP file that is cut or damaged. The format is at https://mcap.dev/spec.

The mcap library stops at the first bad byte. Here it parses one record at a time, so that the rest is not lost.
"""

import mmap
import re
import struct
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from mcap import records
from mcap.opcode import Opcode
from mcap.reader import SeekingReader
from mcap.stream_reader import StreamReader
from mcap.summary import Summary
from mcap.writer import Writer
from rosbags.rosbag2.metadata import parse_qos

from ball_motion.errors import BallError

MAGIC = b"\x89MCAP0\r\n"
_RECORD_HEAD = struct.Struct("<BQ")
"""A record's opcode, and the length of what follows."""
_FOOTER = struct.Struct("<BQQQI")
"""The same, then where the summary and its offsets begin, and the summary's checksum."""
_CHUNK_HEAD = re.compile(rb"\x06(.{8}).{28}(?:\x04\0\0\0zstd|\x03\0\0\0lz4|\0\0\0\0)(.{8})", re.DOTALL)
"""The opcode, the length, two times, a size and a checksum, the compression's name, and the length of the data."""
_CONTENT = (Opcode.SCHEMA, Opcode.CHANNEL, Opcode.MESSAGE, Opcode.CHUNK, Opcode.METADATA, Opcode.ATTACHMENT)
_OPCODES = frozenset(Opcode)
_DEFINITION_ENCODINGS = ("ros2msg", "ros2idl", "omgidl")


def is_cut(file: Path) -> bool:
    """Whether it lacks the mark with which a writer ends it."""
    with file.open("rb") as stream:
        stream.seek(max(file.stat().st_size - len(MAGIC), len(MAGIC)))
        return stream.read() != MAGIC


def summary_of(file: Path) -> Summary | None:
    """The index at the file's end, if it has one that can be read."""
    with file.open("rb") as stream, suppress(Exception):  # Damage shows as any of a dozen errors.
        return SeekingReader(stream).get_summary()
    return None


def metadata_records(file: Path, name: str) -> Iterator[dict[str, str]]:
    """Yield an MCAP file's metadata records of one name. It unpacks no message, so it is quick."""
    for record in _sound_records(file, [Opcode.METADATA], damage=[]):
        if record.name == name:
            yield record.metadata


def copy_sound_part(file: Path, target: Path) -> list[int]:
    """Write all that can be read as a whole, indexed file. Gives the offsets of damage, other than a cut."""
    with file.open("rb") as stream:
        head = stream.read(len(MAGIC))
    # A power cut can leave a new file full of zeros.
    if not MAGIC.startswith(head) and any(head) and is_cut(file):
        raise BallError(f"{file}: not an MCAP file; move it out of the bag")
    damage: list[int] = []
    with target.open("wb") as output:
        copier = _Copier(Writer(output, enable_data_crcs=True), summary_of(file) or Summary())
        for record in _sound_records(file, _CONTENT, damage):
            copier.copy(record)
        copier.writer.finish()
    return damage


class _Copier:
    """A schema or a channel is taken from its first mention, or from the file's summary if that was in the damage."""

    def __init__(self, writer: Writer, summary: Summary) -> None:
        self.writer = writer
        self._schemas = dict(summary.schemas)
        self._channels = dict(summary.channels)
        self._new_schema_ids = {0: 0}  # The id 0 stands for no schema.
        self._new_channel_ids: dict[int, int] = {}
        writer.start("ros2", "ball")

    def copy(self, record: Any) -> None:
        writer = self.writer
        match record:
            case records.Schema():
                self._schemas[record.id] = record
            case records.Channel():
                self._channels[record.id] = record
                self._register(record.id)
            case records.Message() if self._register(record.channel_id):
                channel = self._new_channel_ids[record.channel_id]
                writer.add_message(channel, record.log_time, record.data, record.publish_time, record.sequence)
            case records.Metadata():
                writer.add_metadata(record.name, record.metadata)
            case records.Attachment():
                writer.add_attachment(record.create_time, record.log_time, record.name, record.media_type, record.data)

    def _register(self, channel_id: int) -> bool:
        """Gives whether the channel is known, and so whether its messages can be written."""
        if channel_id in self._new_channel_ids:
            return True
        channel = self._channels.get(channel_id)
        if channel is None:
            return False
        if channel.schema_id not in self._new_schema_ids:
            schema = self._schemas.get(channel.schema_id)
            if schema is None:
                return False
            self._new_schema_ids[schema.id] = self.writer.register_schema(schema.name, *_usable_definition(schema))
        schema_id = self._new_schema_ids[channel.schema_id]
        self._new_channel_ids[channel_id] = self.writer.register_channel(
            channel.topic, channel.message_encoding, schema_id, _usable_metadata(channel)
        )
        return True


def _usable_definition(schema: records.Schema) -> tuple[str, bytes]:
    """Return a schema's encoding and text, or none: rosbags refuses a whole file for one that it cannot read."""
    with suppress(UnicodeDecodeError):
        if schema.encoding in _DEFINITION_ENCODINGS and schema.data.decode():
            return schema.encoding, schema.data
    return "", b""


def _usable_metadata(channel: records.Channel) -> dict[str, str]:
    """Return a channel's metadata, without its QoS if that cannot be read."""
    try:
        parse_qos(channel.metadata.get("offered_qos_profiles", ""))
    except Exception:
        return channel.metadata | {"offered_qos_profiles": ""}
    return channel.metadata


def is_intact(file: Path) -> bool:
    """Whether a closed file passes every check that the format allows, also in the parts that rosbags never reads."""
    damage: list[int] = []
    in_chunk: set[tuple[int, int]] = set()
    after_index = False
    for record in _sound_records(file, (*_CONTENT, Opcode.MESSAGE_INDEX), damage):
        if isinstance(record, records.MessageIndex):  # Each chunk is followed by an index for each of its channels.
            after_index = True
            if any((record.channel_id, time) not in in_chunk for time, _ in record.records):
                return False
        elif isinstance(record, records.Message):
            if after_index:
                in_chunk.clear()
                after_index = False
            in_chunk.add((record.channel_id, record.log_time))
    return not damage and _checksums_hold(file)


def _checksums_hold(file: Path) -> bool:
    """Whether the checksums of the data section and of the summary are right.

    A writer that made none has left a zero.
    """
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        footer = len(data) - len(MAGIC) - _FOOTER.size
        *_, summary_start, _, summary_checksum = _FOOTER.unpack_from(data, footer)
        summary_start = min(summary_start or footer, footer)
        data_end = summary_start - _RECORD_HEAD.size - 4
        data_checksum = _number(data[summary_start - 4 : summary_start])
        with memoryview(data) as view:
            data_holds = data_checksum in (0, zlib.crc32(view[:data_end]))
            summary_holds = summary_checksum in (0, zlib.crc32(view[summary_start : footer + _FOOTER.size - 4]))
    return data_holds and summary_holds


def _sound_records(file: Path, wanted: Collection[int], damage: list[int]) -> Iterator[Any]:
    """The `wanted` records, with chunks unpacked. The offset of each part that is passed over is added to `damage`."""
    if file.stat().st_size <= len(MAGIC):
        return
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        offset: int | None = len(MAGIC)
        while offset is not None:
            end = _end_of_record(data, offset)
            if end is None:
                end = _next_chunk(data, offset + 1)
                if end is not None or data[-len(MAGIC) :] == MAGIC:
                    damage.append(offset)
            elif data[offset] == Opcode.DATA_END:
                return
            elif data[offset] in wanted:
                parsed = _parse(data[offset:end])
                if parsed is None:
                    damage.append(offset)
                yield from parsed or ()
            offset = end


def _end_of_record(data: mmap.mmap, offset: int) -> int | None:
    """None unless a whole record begins there. Most state their length twice, which shows a damaged one."""
    body = offset + _RECORD_HEAD.size
    if body > len(data):
        return None
    opcode, length = _RECORD_HEAD.unpack_from(data, offset)
    if opcode not in _OPCODES or body + length > len(data):
        return None
    if opcode == Opcode.CHUNK:
        head = _CHUNK_HEAD.match(data, offset)
        fits = head is not None and head.end() + _number(head[2]) == body + length
    elif opcode == Opcode.MESSAGE_INDEX:  # A channel's id in 2 bytes, the entries' length in 4, and the entries.
        fits = 6 + _number(data[body + 2 : body + 6]) == length
    elif opcode == Opcode.DATA_END:  # A checksum alone.
        fits = length == 4
    else:
        fits = True
    return body + length if fits else None


def _next_chunk(data: mmap.mmap, offset: int) -> int | None:
    while head := _CHUNK_HEAD.search(data, offset):
        if _end_of_record(data, head.start()):
            return head.start()
        offset = head.start() + 1
    return None


def _parse(record: bytes) -> list[Any] | None:
    """The record, or those in it if it is a chunk. None if it is damaged."""
    # The parser reads until it meets a footer.
    footer = _FOOTER.pack(Opcode.FOOTER, _FOOTER.size - _RECORD_HEAD.size, 0, 0, 0)
    try:
        *parsed, _ = StreamReader(BytesIO(record + footer + MAGIC), skip_magic=True, validate_crcs=True).records
    except Exception:  # From the parser, a checksum or the decompressor.
        return None
    return parsed


def _number(little_endian: bytes) -> int:
    return int.from_bytes(little_endian, "little")
