"""A ROS 1 bag, read as though ROS 2 had recorded it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rosbags.convert.converter import STATIC_MSGTYPE_RENAMES, is_same_wireformat, migrate_bytes
from rosbags.interfaces import Connection, MessageDefinition, MessageDefinitionFormat
from rosbags.rosbag1 import Reader
from rosbags.typesys import TypesysError, get_types_from_msg

from ball_bringup.bags.definitions import definition, typestore

_HEADER = "std_msgs/msg/Header"
_ROS2_HEADER = "builtin_interfaces/Time stamp\nstring frame_id"
_TIME_TYPES = ("builtin_interfaces/msg/Time", "builtin_interfaces/msg/Duration")
_ROS2_TIME = "int32 sec\nuint32 nanosec"

Converter = Callable[[bytes], Any]


class Ros1Reader:
    """Like rosbags' reader of a ROS 2 file: names, types and definitions are ROS 2's, and messages are in CDR."""

    def __init__(self, path: Path) -> None:
        self._reader = Reader(path)
        self._converters: dict[int, Converter] = {}
        self.connections: list[Connection] = []
        self.start_time = 0
        self.end_time = 0

    def open(self) -> None:
        self._reader.open()
        self.start_time = self._reader.start_time
        self.end_time = self._reader.end_time
        conversions = {}  # There is a connection for each publisher, and parsing a definition is slow.
        for old in self._reader.connections:
            key = old.msgtype, old.msgdef.data
            if key not in conversions:
                conversions[key] = _conversion(*key)
            kind, text, converter = conversions[key]
            self._converters[old.id] = converter
            msgdef = MessageDefinition(MessageDefinitionFormat.MSG, text)
            self.connections.append(old._replace(topic="/" + old.topic.lstrip("/"), msgtype=kind, msgdef=msgdef))

    def messages(self, connections: list[Connection], start: int | None) -> Iterator[tuple[Connection, int, Any]]:
        by_id = {connection.id: connection for connection in connections}
        for old, time, data in self._reader.messages(connections, start):
            yield by_id[old.id], time, self._converters[old.id](data)

    def close(self) -> None:
        self._reader.close()


def _conversion(old_kind: str, old_text: str) -> tuple[str, str, Converter]:
    """The ROS 2 type, its definition, and what turns a message into it. Fields that ROS 2 added are left at zero."""
    kind = STATIC_MSGTYPE_RENAMES.get(old_kind, old_kind)
    try:
        old_types = get_types_from_msg(old_text, old_kind)
        times = {name: get_types_from_msg(_ROS2_TIME, name)[name] for name in _TIME_TYPES}
        if text := definition(kind):
            types = get_types_from_msg(text, kind)
        else:
            types = get_types_from_msg(old_text, kind) | get_types_from_msg(_ROS2_HEADER, _HEADER)
        source = typestore(times | old_types)
        target = typestore(times | types)
        text = text or target.generate_msgdef(kind, ros_version=2)[0]
        same_fields = is_same_wireformat(source, target, old_kind, kind)
    except (TypesysError, KeyError):
        # Under its ROS 1 name no node takes it for a ROS 2 type, and it is still counted.
        return old_kind.replace("/msg/", "/"), "", bytes
    if same_fields:
        return kind, text, partial(target.ros1_to_cdr, typename=kind)
    return kind, text, partial(migrate_bytes, source, target, old_kind, kind, {}, src_is2=False, dst_is2=True)
