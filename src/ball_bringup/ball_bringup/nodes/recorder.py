"""Every topic of the scene in; a bag out."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ball_bringup.bags.definitions import definition, type_hash
from ball_bringup.bags.repair import header_of, mcap_files, repair
from ball_bringup.bags.writing import BagWriter, Topic, profile
from ball_motion.errors import BallError
from ball_ros.message_types import message_class
from ball_ros.node import RECORDER, BallNode

SHARED_TOPICS = ("/tf", "/tf_static", "/diagnostics", "/clock")
DEPTH = 4000
FLUSH_SECONDS = 0.2
LINGER_SECONDS = 3.0


class _Tap:
    """One topic. No one QoS takes all from every publisher, so there is a subscription for each kind that is seen.

    A message that comes by several is told by the nanosecond at which it was sent.
    """

    def __init__(self, node: Any, name: str, kind: str, message: type) -> None:
        self._node, self._message, self._profiles = node, message, list[dict[str, Any]]()
        text = definition(kind)
        self.topic = Topic(name, kind, text, type_hash(kind, text), self._profiles)
        self._subscriptions: dict[tuple[bool, bool], Any] = {}
        self._order: deque[int] = deque()
        self._seen: set[int] = set()

    def look(self) -> None:
        kinds, offered = {(False, False)}, []
        for publisher in self._node.get_publishers_info_by_topic(self.topic.name):
            reliable = publisher.qos_profile.reliability == ReliabilityPolicy.RELIABLE
            latched = publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
            kinds.add((reliable, latched))
            offered.append(
                profile(
                    reliable=reliable, latched=latched, depth=publisher.qos_profile.depth or (1 if latched else 100)
                )
            )
        self._profiles[:] = offered or self._profiles
        for reliable, latched in kinds - self._subscriptions.keys():
            qos = QoSProfile(
                depth=DEPTH,
                reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
                durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
            )
            made = self._node.create_subscription(self._message, self.topic.name, lambda _: None, qos, raw=True)
            self._subscriptions[reliable, latched] = made

    def take(self) -> Iterator[tuple[int, int, bytes]]:
        """When each new message was received and sent, and its bytes."""
        while len(self._order) > DEPTH:
            self._seen.discard(self._order.popleft())
        for subscription in list(self._subscriptions.values()):
            with subscription.handle:
                while taken := subscription.handle.take_message(self._message, True):
                    sent = taken[1]["source_timestamp"]
                    if sent not in self._seen:
                        self._seen.add(sent)
                        self._order.append(sent)
                        if not self._profiles:
                            self.look()
                        yield taken[1]["received_timestamp"] or time.time_ns(), sent, taken[0]


class Recorder(BallNode):
    def __init__(self) -> None:
        super().__init__(RECORDER)
        self._folder = Path(self.parameter("record", "", "The folder to make"))
        custom = {
            "scene": self.parameter("scene", "", "Kept in the bag"),
            "arguments": self.parameter("arguments", "", "Kept in the bag"),
            "seed": str(self.parameter("seed", 0, "Kept in the bag", within=(0, 2**63 - 1))),
            "run": self.parameter("run", "", "Tells the folder of this launch, to go on with after a restart"),
            "namespace": self.get_namespace(),
            "ball_version": _version(),
        }
        others = self.parameter("other_topics", "", "Topics outside the namespace to record too, parted by commas")
        self._others = {*SHARED_TOPICS, *others.split(",")}
        files = mcap_files(self._folder)
        resumed = custom["run"] and files and header_of(files[0]).get("custom_data", {}).get("run") == custom["run"]
        try:
            self._folder.mkdir(parents=True, exist_ok=bool(resumed))
            self._writer: BagWriter | None = BagWriter(self._folder, custom)
        except OSError as error:
            raise BallError(f"{self._folder}: cannot be made ({error.strerror}); choose another folder") from None
        # No executor spins this node: taking messages in batches costs a fraction of a callback for each.
        self._tapper = rclpy.create_node(
            f"_{RECORDER}",
            start_parameter_services=False,
            enable_rosout=False,
            use_global_arguments=False,
            namespace=self.get_namespace(),
        )
        self._taps: dict[str, _Tap] = {}
        self._count, self._began, self._looked = 0, time.monotonic(), 0.0
        self.wall_timer(FLUSH_SECONDS, self._write)
        self.wall_timer(0.1, self._look)
        self.wall_timer(1.0, self._report)
        self._look()

    def _look(self) -> None:
        now = time.monotonic()
        if now > self._began + 15 and now < self._looked + 0.5:
            return
        self._looked = now
        for name, kinds in self._tapper.get_topic_names_and_types():
            if name not in self._taps and (name.startswith(f"{self.get_namespace()}/") or name in self._others):
                if message := message_class(kinds[0]):
                    self._taps[name] = _Tap(self._tapper, name, kinds[0], message)
                else:
                    self.warn_once(f"{name} is left out, since its type {kinds[0]} is not installed")
        for tap in self._taps.values():
            tap.look()

    def _write(self) -> None:
        batch = [(*message, tap.topic) for tap in self._taps.values() for message in tap.take()]
        if not self._writer:
            return
        try:
            for received, _, data, topic in sorted(batch, key=lambda row: row[:2]):
                self._writer.write(topic, received, data)
            self._writer.flush()
            self._count += len(batch)
        except OSError as error:
            self._stop(error)

    def _stop(self, error: OSError) -> None:
        writer, self._writer = self._writer, None
        self.get_logger().error(
            f"recording has stopped ({error.strerror}); make room, then run `ball bag repair {self._folder}`"
        )
        if writer:
            writer.abandon()

    def _report(self) -> None:
        self.report("recording" if self._writer else "stopped", healthy=bool(self._writer), messages=self._count)

    def destroy_node(self) -> None:
        """All nodes are told to stop at once, so this one waits for the others' last words."""
        deadline, space = time.monotonic() + LINGER_SECONDS, self.get_namespace()
        while time.monotonic() < deadline and any(
            publisher.node_namespace == space and publisher.node_name != RECORDER
            for publisher in self.get_publishers_info_by_topic("/diagnostics")
        ):
            time.sleep(0.05)
            self._write()
        self._write()
        if self._writer:
            try:
                self._writer.close()
                self.get_logger().info(f"{self._folder} holds {repair(self._folder)} messages")
            except OSError as error:
                self._stop(error)
        self._tapper.destroy_node()
        super().destroy_node()


def _version() -> str:
    for name in ("ball", "ball_bringup"):
        with suppress(PackageNotFoundError):
            return version(name)
    return "unknown"
