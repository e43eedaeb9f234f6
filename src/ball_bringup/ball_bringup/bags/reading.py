"""Any ROS 2 or ROS 1 bag, cut or whole."""

import heapq
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection, MessageDefinitionFormat, Qos, QosDurability
from rosbags.rosbag2.metadata import parse_qos
from rosbags.typesys import TypesysError, get_types_from_msg
from rosbags.typesys.store import Typestore

from ball_bringup import cli
from ball_bringup.arguments import parse_remappings
from ball_bringup.bags.definitions import definition, typestore
from ball_bringup.bags.layout import MCAP, Warn, count_faults, find_layout
from ball_bringup.bags.storage import StorageFile
from ball_bringup.bags.writing import FORMAT, custom_data_of
from ball_motion.errors import BallError
from ball_motion.files import check_format

POSE_TYPE = "ball_msgs/msg/AvatarPose"


@dataclass(frozen=True)
class RecordedTopic:
    """A topic over all of a bag's files. `definition` is the .msg text that the bag embeds, or is empty."""

    msgtype: str
    msgcount: int
    definition: str
    latched: bool


def stamp_of(message: Any) -> int:
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


class Bag:
    """`topics` are those with messages, by name. `start` and `end` are nanoseconds on the recorder's clock.

    All of these come from the storage files. `warn` is told wherever metadata.yaml says otherwise.
    """

    def __init__(self, path: str | Path, warn: Warn = cli.warn) -> None:
        layout = find_layout(path, warn)
        self.path = layout.path
        self.warn = warn
        self._metadata = layout.metadata
        self._files = [StorageFile(file, self.path, warn) for file in layout.files]

        mcap_files = [file for file in layout.files if file.suffix == MCAP]
        lacks_metadata = self.path.is_dir() and self._metadata is None
        self.cut = any(file.cut for file in self._files) or bool(mcap_files and lacks_metadata)
        if self._metadata:
            self.custom = self._metadata.custom
        else:
            self.custom = custom_data_of(mcap_files)
        if self.is_ours:
            check_format(self.custom, FORMAT, self.path)

        filled = [file for file in self._files if file.count]
        self.start = min((file.start for file in filled), default=0)
        self.end = max((file.end for file in filled), default=0)
        connections = defaultdict(list)
        for file in filled:
            for connection in file.connections:
                connections[connection.topic].append(connection)
        topics = {name: self._merge(name, connections[name]) for name in sorted(connections)}
        self.topics = {name: topic for name, topic in topics.items() if topic}

        counts = Counter({name: sum(one.msgcount for one in own) for name, own in connections.items()})
        if faults := layout.faults + count_faults(self._metadata, counts):
            warn(
                f"{self.path}: {'; '.join(faults)}. The files are read as they are; "
                f"copy the bag again, or run `ball bag repair {shlex.quote(str(self.path))}`"
            )

    @property
    def is_ours(self) -> bool:
        """Whether `record:=` made it."""
        return "ball_version" in self.custom

    @cached_property
    def namespace(self) -> str:
        """The namespace of the bag's first avatar, or an empty text if it holds none.

        A further player's lies below the scene's.
        """
        poses = [name for name, topic in self.topics.items() if topic.msgtype == POSE_TYPE]
        outermost = min(poses, key=lambda name: name.count("/"), default="")
        return self.custom.get("namespace", "").rstrip("/") or outermost.rpartition("/")[0]

    @cached_property
    def remappings(self) -> dict[str, str]:
        """A map from a scene's own name for a topic to the full name that `remap:=` gave it while it was recorded."""
        pairs = {}
        with suppress(ValueError):  # Another program may keep anything under this key.
            for argument in shlex.split(self.custom.get("arguments", "")):
                if argument.startswith("remap:="):
                    pairs = parse_remappings(argument.removeprefix("remap:="))
        return {
            own.removeprefix(f"{self.namespace}/"): other if other.startswith("/") else f"{self.namespace}/{other}"
            for own, other in pairs.items()
        }

    def scene_topic(self, own: str) -> str:
        """The name under which a scene's topic, such as `pose`, was recorded."""
        return self.remappings.get(own, f"{self.namespace}/{own}")

    def typed_topic(self, own: str, kind: str) -> str:
        """The same, or empty unless the bag has it. Another program may use the same name for another type."""
        name = self.scene_topic(own)
        return name if name in self.topics and self.topics[name].msgtype == kind else ""

    def is_latched(self, topic: str) -> bool:
        return topic == "/tf_static" or self.topics[topic].latched

    def raw(self, topics: Iterable[str], start: int | None = None) -> Iterator[tuple[str, int, bytes]]:
        """The topic, time and CDR bytes of each message on those of these topics that it has, in order."""
        wanted = {(name, self.topics[name].msgtype) for name in topics if name in self.topics}
        streams = []
        for file in self._files:
            chosen = [one for one in file.connections if (one.topic, one.msgtype) in wanted and _is_cdr(one)]
            streams.append(file.messages(chosen, start))
        return heapq.merge(*streams, key=lambda message: message[1])

    def messages(self, *topics: str) -> Iterator[tuple[str, int, Any]]:
        """The same, decoded by the definitions in the bag, or by those installed."""
        stores = {name: self._typestore(self.topics[name]) for name in topics if name in self.topics}
        for name, time, data in self.raw(topics):
            kind = self.topics[name].msgtype
            try:
                message = stores[name].deserialize_cdr(data, kind)
            except Exception:  # Older releases of rosbags have no class for it.
                raise BallError(
                    f"{self.path}: {name} at {(time - self.start) / 1e9:.2f} s: the message is no {kind}; "
                    "copy the bag again, or source the version of the package that recorded it"
                ) from None
            yield name, time, message

    def lacks(self, wanted: str) -> BallError:
        listed = ", ".join(f"{name} ({topic.msgtype})" for name, topic in self.topics.items())
        return BallError(f"{self.path}: it has no {wanted}; it has {listed or 'no message at all'}")

    def _merge(self, name: str, connections: list[Connection]) -> RecordedTopic | None:
        """A topic has a connection in each file, and in ROS 1 for each publisher. It is read as its commonest type."""
        counts: Counter[str] = Counter()
        for connection in filter(_is_cdr, connections):
            counts[connection.msgtype] += connection.msgcount
        kind, count = counts.most_common(1)[0] if counts else ("", 0)
        if left_out := sum(connection.msgcount for connection in connections) - count:
            cause = f"they are not of its usual type, {kind}" if count else "they are not serialized as CDR"
            self.warn(f"{self.path}: {left_out} messages on {name} are left out, since {cause}")
        if not count:
            return None
        own = [connection for connection in connections if connection.msgtype == kind]
        texts = [one.msgdef.data for one in own if one.msgdef.format == MessageDefinitionFormat.MSG]
        offered = [qos for one in own for qos in getattr(one.ext, "offered_qos_profiles", [])]
        durabilities = [qos.durability for qos in offered + self._qos_in_metadata(name)]
        latched_in_ros1 = any(getattr(one.ext, "latching", None) for one in own)
        latched = latched_in_ros1 or QosDurability.TRANSIENT_LOCAL in durabilities
        return RecordedTopic(kind, count, max(texts, key=len, default=""), latched)

    def _qos_in_metadata(self, name: str) -> list[Qos]:
        """Some bags state it only there."""
        offered = []
        for topic in self._metadata.topics if self._metadata else []:
            if topic["name"] == name:
                with suppress(Exception):  # It is the user's text, and the files' own QoS serves without it.
                    offered += parse_qos(topic["offered_qos_profiles"])
        return offered

    def _typestore(self, topic: RecordedTopic) -> Typestore:
        for text in filter(None, (topic.definition, definition(topic.msgtype))):
            with suppress(TypesysError):
                return typestore(get_types_from_msg(text, topic.msgtype))
        raise BallError(f"{self.path}: it lacks the definition of {topic.msgtype}; source its package")


def _is_cdr(connection: Connection) -> bool:
    """A ROS 1 connection names no format, and is turned into CDR as it is read."""
    return getattr(connection.ext, "serialization_format", "cdr") == "cdr"
