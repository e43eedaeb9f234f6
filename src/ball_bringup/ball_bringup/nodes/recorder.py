"""Every topic of the scene in; a bag out."""

import shlex
import time
from collections import deque
from pathlib import Path
from typing import Any, NamedTuple

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ball_bringup.bags.arrivals import ArrivalEstimator
from ball_bringup.bags.definitions import definition, type_hash
from ball_bringup.bags.layout import storage_files
from ball_bringup.bags.repair import repair
from ball_bringup.bags.writing import SHARED_TOPICS, BagWriter, Topic, ball_version, custom_data_of, profile
from ball_motion.errors import BallError
from ball_ros.message_types import message_class
from ball_ros.node import RECORDER, BallNode

DEPTH = 4000
"""Messages that a topic can hold between takes: four seconds of a 1 kHz sensor."""
FLUSH_SECONDS = 0.2
"""The most that a crash may cost."""
TAKE_SECONDS = 0.02
"""Between takes, where the middleware does not stamp arrivals. It bounds the error of a message's time."""
LINGER_SECONDS = 3.0
"""The longest wait, at the end, for the other nodes to stop."""
START_SECONDS = 15.0
"""While nodes start they wait for the recorder, so for this long it looks for new topics more often."""
LOOK_SECONDS_AT_START = 0.1
LOOK_SECONDS = 0.5
RESEND_SECONDS = 2.0
"""By this long after a topic's first message, any earlier ones that are still to come have been sent again."""


class _Kind(NamedTuple):
    """The part of a QoS that decides which publishers and subscriptions match."""

    reliable: bool
    latched: bool


class _Message(NamedTuple):
    """`arrived` is in nanoseconds on our clock, and `sent` on the sender's."""

    arrived: int
    sent: int
    data: bytes
    topic: Topic


class _Tap:
    """One topic. No one QoS takes all from every publisher, so there is a subscription for each kind that is seen.

    A message that comes by several is told by the nanosecond at which it was sent, and by its number.
    """

    def __init__(self, node: Any, name: str, kind: str, message_type: type) -> None:
        self._node = node
        self._message_type = message_type
        self._profiles: list[dict[str, Any]] = []
        text = definition(kind)
        self.topic = Topic(name, kind, text, type_hash(kind, text), self._profiles)
        self._subscriptions: dict[_Kind, Any] = {}
        self._seen: set[tuple[int, int | None]] = set()
        self._seen_in_order: deque[tuple[int, int | None]] = deque()
        self._estimator = ArrivalEstimator()
        self._last_take = time.time_ns()
        self.stamps_arrivals = False
        self._first_heard: float | None = None
        self._lowest_number: int | None = None

    def look(self) -> None:
        """Subscribe to match every publisher that there is now."""
        kinds = {_Kind(reliable=False, latched=False)}  # This one matches even a publisher that comes and goes unseen.
        offered = []
        for publisher in self._node.get_publishers_info_by_topic(self.topic.name):
            reliable = publisher.qos_profile.reliability == ReliabilityPolicy.RELIABLE
            latched = publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
            usual_depth = 1 if latched else 100  # Discovery does not always tell it.
            kinds.add(_Kind(reliable, latched))
            offered.append(
                profile(reliable=reliable, latched=latched, depth=publisher.qos_profile.depth or usual_depth)
            )
        if offered:
            self._profiles[:] = offered
        for kind in kinds - self._subscriptions.keys():
            qos = QoSProfile(
                depth=DEPTH,
                reliability=ReliabilityPolicy.RELIABLE if kind.reliable else ReliabilityPolicy.BEST_EFFORT,
                durability=DurabilityPolicy.TRANSIENT_LOCAL if kind.latched else DurabilityPolicy.VOLATILE,
            )
            self._subscriptions[kind] = self._node.create_subscription(
                self._message_type, self.topic.name, lambda _: None, qos, raw=True
            )

    def take(self) -> list[_Message]:
        """The messages that have come since the last call."""
        while len(self._seen_in_order) > DEPTH:
            self._seen.discard(self._seen_in_order.popleft())
        earliest = self._last_take
        self._last_take = time.time_ns()
        taken = [
            (data, info)
            for subscription in self._subscriptions.values()
            for data, info in take_all(subscription)
            if self._is_new(info)
        ]
        if not taken:
            return []
        if not self._profiles:
            self.look()
        received = [info["received_timestamp"] for _, info in taken]
        # Middleware that stamps a message as it is taken, or not at all, never gives a time before the take.
        if any(0 < stamp < self._last_take for stamp in received):
            self.stamps_arrivals = True
        if not self.stamps_arrivals:
            sent = [info["source_timestamp"] for _, info in taken]
            received = self._estimator.arrivals(sent, earliest, time.time_ns())
        return [
            _Message(arrived, info["source_timestamp"], data, self.topic)
            for arrived, (data, info) in zip(received, taken)
        ]

    def missed_at_start(self) -> int:
        """How many messages came before the first that was taken. 0 until that is sure, or if they have no numbers."""
        if self._first_heard is None or time.monotonic() < self._first_heard + RESEND_SECONDS:
            return 0
        return (self._lowest_number or 1) - 1

    def _is_new(self, info: dict[str, Any]) -> bool:
        number = info.get("publication_sequence_number")
        key = (info["source_timestamp"], number)
        if key in self._seen:
            return False
        self._seen.add(key)
        self._seen_in_order.append(key)
        if number and (self._lowest_number is None or number < self._lowest_number):
            self._lowest_number = number
            self._first_heard = self._first_heard or time.monotonic()
        return True


def take_all(subscription: Any) -> list[tuple[bytes, dict[str, Any]]]:
    """Each waiting message's bytes, with what the middleware says of it."""
    messages = []
    with subscription.handle:
        while taken := subscription.handle.take_message(subscription.msg_type, True):
            messages.append(taken)
    return messages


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
            "ball_version": ball_version(),
        }
        others = self.parameter("other_topics", "", "Topics outside the namespace to record too, parted by commas")
        self._others = {*SHARED_TOPICS, *others.split(",")}
        self._prefix = self.get_namespace().rstrip("/") + "/"
        self._resumed = self._is_own_folder(custom["run"])
        try:
            self._folder.mkdir(parents=True, exist_ok=self._resumed)
            self._writer: BagWriter | None = BagWriter(self._folder, custom)
        except OSError as error:
            raise BallError(f"{self._folder}: cannot be made ({error.strerror}); choose another folder") from None
        if self._resumed:
            self.warn_once(f"{self._folder} goes on in a new file, and lacks what was sent while the recorder was down")
        # No executor spins this node: taking messages in batches costs a fraction of a callback for each.
        self._tapper = rclpy.create_node(
            f"_{RECORDER}",
            start_parameter_services=False,
            enable_rosout=False,
            use_global_arguments=False,
            namespace=self.get_namespace(),
        )
        self._taps: dict[str, _Tap] = {}
        self._unwritten: list[_Message] = []
        self._count = 0
        self._began = time.monotonic()
        self._next_look = self._began
        self.wall_timer(TAKE_SECONDS, self._take_between_flushes)
        self.wall_timer(FLUSH_SECONDS, self._write)
        self.wall_timer(LOOK_SECONDS_AT_START, self._look)
        self.wall_timer(1.0, self._report)
        self._look()

    def _is_own_folder(self, run: str) -> bool:
        """Whether this launch began it. A recorder that died at once has left no message in it, and no name."""
        if not run or not self._folder.is_dir():
            return False
        files = storage_files(self._folder)
        is_blank = all(file in files and not file.stat().st_size for file in self._folder.iterdir())
        return is_blank or custom_data_of(files).get("run") == run

    def _look(self) -> None:
        now = time.monotonic()
        if now < self._next_look:
            return
        if now > self._began + START_SECONDS:
            self._next_look = now + LOOK_SECONDS
        for name, kinds in self._tapper.get_topic_names_and_types():
            if name in self._taps or not (name.startswith(self._prefix) or name in self._others):
                continue
            if "/_action/" in name:  # An action's own topics are hidden. Its goals are on `move`, and end on `outcome`.
                continue
            if message_type := message_class(kinds[0]):
                self._taps[name] = _Tap(self._tapper, name, kinds[0], message_type)
            else:
                self.warn_once(f"{name} is left out, since its type {kinds[0]} is not installed")
        for tap in self._taps.values():
            tap.look()

    def _take_between_flushes(self) -> None:
        if not any(tap.stamps_arrivals for tap in self._taps.values()):
            self._take()

    def _take(self) -> None:
        for tap in self._taps.values():
            self._unwritten += tap.take()

    def _write(self) -> None:
        self._take()
        batch = sorted(self._unwritten, key=lambda message: (message.arrived, message.sent))
        self._unwritten = []
        if not self._writer:
            return
        try:
            for message in batch:
                self._writer.write(message.topic, message.arrived, message.data)
            self._writer.flush()
            self._count += len(batch)
        except OSError as error:
            self._stop(error)

    def _stop(self, error: OSError) -> None:
        command = f"ball bag repair {shlex.quote(str(self._folder))}"
        self.get_logger().error(f"recording has stopped ({error.strerror}); make room, then run `{command}`")
        if self._writer:
            self._writer.abandon()
        self._writer = None

    def _report(self) -> None:
        self.report("recording" if self._writer else "stopped", healthy=bool(self._writer), messages=self._count)
        poses = self._taps.get(self.resolve_topic_name("pose"))
        if poses and not self._resumed and (missed := poses.missed_at_start()):
            self.warn_once(
                f"the scene began before the recorder, so {self._folder} lacks its first {missed} poses; "
                "to record the opening, give record:= to the launch that starts the scene"
            )

    def destroy_node(self) -> None:
        """All nodes are told to stop at once, so this one waits for the others' last words."""
        deadline = time.monotonic() + LINGER_SECONDS
        while time.monotonic() < deadline and self._others_run():
            time.sleep(TAKE_SECONDS)
            self._write()
        self._write()
        if self._writer:
            try:
                self._writer.close()
                count = repair(self._folder, thorough=False, warn=self.warn_once)
                self.get_logger().info(f"{self._folder} holds {count} messages")
            except OSError as error:
                self._stop(error)
        self._tapper.destroy_node()
        super().destroy_node()

    def _others_run(self) -> bool:
        return any(
            f"{publisher.node_namespace.rstrip('/')}/".startswith(self._prefix) and publisher.node_name != RECORDER
            for publisher in self.get_publishers_info_by_topic("/diagnostics")
        )
