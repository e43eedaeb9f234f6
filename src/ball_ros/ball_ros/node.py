"""The base of every node."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from std_srvs.srv import Trigger

from ball_motion.errors import BallError
from ball_ros import qos
from ball_ros.allowance import Allowance, Limit

try:
    from rclpy.experimental import EventsExecutor as Executor
except ImportError:  # Early Jazzy releases lack it. This one costs three times the CPU.
    from rclpy.executors import SingleThreadedExecutor as Executor
try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Its name in Humble.
    from rclpy.qos_event import SubscriptionEventCallbacks

WORLD = "world"
RECORDER = "recorder"
LONGEST_WAIT = 20.0
TYPE_CHECK_SECONDS = 2.0
Value = TypeVar("Value", bool, int, float, str)


class BallNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._finished = threading.Event()
        self._published_by_others: dict[str, tuple[float, bool]] = {}
        self._warned: set[str] = set()
        self._patience = time.monotonic() + LONGEST_WAIT
        self._recorded = self.parameter("recorded", False, "Wait for the recorder before publishing anything")
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", qos.STREAM)
        self._input_types: dict[str, tuple[str, str]] = {}
        self.wall_timer(TYPE_CHECK_SECONDS, self._warn_of_other_types)

    def wall_timer(self, seconds: float, callback: Callable[[], object]) -> Any:
        """One that goes on while simulated time stands still."""
        return self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def serve_trigger(self, name: str, act: Callable[[], str]) -> None:
        """Serve a std_srvs/Trigger. `act` gives the answer's text, or refuses by raising BallError."""

        def answer(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
            try:
                response.message = act()
                response.success = True
            except BallError as error:
                response.message = str(error)
            return response

        self.create_service(Trigger, name, answer)

    @property
    def is_simulated(self) -> bool:
        """Whether its time is that of /clock."""
        return self.get_parameter("use_sim_time").value

    def wait_for_listener(self, name: str, topic: str) -> bool:
        """Until a node would get all that we publish on a topic, or LONGEST_WAIT is up. Gives whether it subscribed.

        That node lies in or above this one's namespace, or the topic's.
        """
        publisher = next(
            publisher for publisher in self.publishers if publisher.topic_name == self.resolve_topic_name(topic)
        )
        places = f"{self.get_namespace()}/", self.resolve_topic_name(topic, only_expand=True)

        def has_subscribed() -> bool:
            return any(
                (found.node_name, found.qos_profile.reliability) == (name, ReliabilityPolicy.RELIABLE)
                and any(place.startswith(f"{found.node_namespace.rstrip('/')}/") for place in places)
                for found in self.get_subscriptions_info_by_topic(publisher.topic_name)
            )

        def all_are_matched() -> bool:
            return publisher.get_subscription_count() >= len(self.get_subscriptions_info_by_topic(publisher.topic_name))

        while not (has_subscribed() and all_are_matched()):
            if time.monotonic() > self._patience or self._finished.wait(0.02):
                break
        return has_subscribed()

    def _wait_for_recorder(self) -> None:
        self._patience = time.monotonic() + LONGEST_WAIT  # This node's own start may have taken longer than that.
        topics = {publisher.topic_name for publisher in self.publishers} - {"/parameter_events", "/rosout"}
        unheard = [topic for topic in sorted(topics) if not self.wait_for_listener(f"_{RECORDER}", topic)]
        if unheard and not self._finished.is_set():
            self.warn_once(
                f"the recorder has not subscribed to {', '.join(unheard)} after {LONGEST_WAIT:g} s, so the bag "
                "will lack the opening; check that the recorder runs and can be reached, and record again"
            )

    def spin(self) -> None:
        if self._recorded:
            self._wait_for_recorder()
        executor = Executor()
        executor.add_node(self)
        # Not spin(): EventsExecutor deadlocks when another thread shuts it down.
        while not self._finished.is_set():
            executor.spin_once(0.1)
        executor.shutdown()  # It must let go of the node's entities before they are destroyed.

    def finish(self) -> None:
        """End the process with status 0. Any thread may call it."""
        self._finished.set()

    def parameter(
        self,
        name: str,
        default: Value,
        description: str,
        *,
        within: tuple[Value, Value] | None = None,
        live: bool = False,
    ) -> Value:
        """Declare a parameter and give its value. Only a `live` one can be set while the node runs."""
        descriptor = ParameterDescriptor(description=description, read_only=not live)
        if within and isinstance(default, float):
            descriptor.floating_point_range = [FloatingPointRange(from_value=within[0], to_value=within[1])]
        elif within:
            descriptor.integer_range = [IntegerRange(from_value=within[0], to_value=within[1], step=1)]
        try:
            return self.declare_parameter(name, default, descriptor).value
        except ParameterException:
            limits = f" from {within[0]} to {within[1]}" if within else ""
            raise BallError(
                f"the parameter {name} must be of type {type(default).__name__}{limits}, such as {default!r}"
            ) from None

    def listen(
        self,
        kind: type,
        topic: str,
        callback: Callable[[Any], None],
        profile: QoSProfile = qos.INPUT,
        *,
        large: bool = False,
        limit: Limit | None = None,
        advice: str | None = "remap one of the two",
    ) -> Any:
        """Subscribe. The callback drops a bad message by raising BallError, which is one warning for each cause.

        Any other error is a fault of ours, and ends the node with its traceback. `advice` says what to do
        if the topic's publisher sends another type; None leaves that warning to another node. A `large`
        message comes as bytes, and may come twice. Messages past a `limit` are dropped unread.
        """

        def guarded(message: Any) -> None:
            try:
                callback(message)
            except BallError as error:
                self.warn_once(f"dropped a message on {topic}: {error}")

        if advice:
            wanted_type = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
            self._input_types[self.resolve_topic_name(topic)] = wanted_type, advice
        if limit:
            return self.create_subscription(kind, topic, self._limited(kind, topic, guarded, limit), profile, raw=True)
        if large:
            # Best effort loses a message of many packets. A reliable subscription takes it from a reliable publisher,
            # and need not warn that it misses the others.
            quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
            self.create_subscription(kind, topic, guarded, qos.WHOLE, raw=True, event_callbacks=quiet)
        return self.create_subscription(kind, topic, guarded, profile, raw=large)

    def _limited(
        self, kind: type, topic: str, callback: Callable[[Any], None], limit: Limit
    ) -> Callable[[bytes], None]:
        allowance = Allowance(limit)
        warning = (
            f"dropped messages on {topic}: it takes {limit.a_second} a second, and {limit.at_once} at once; send fewer"
        )

        def take(data: bytes) -> None:
            if allowance.spend(time.monotonic()):
                callback(deserialize_message(data, kind))
            else:
                self.warn_once(warning)

        return take

    def _warn_of_other_types(self) -> None:
        """DDS delivers nothing between two types, and says nothing."""
        for topic, types in self.get_topic_names_and_types():
            if len(types) > 1 and topic in self._input_types:
                wanted, advice = self._input_types[topic]
                for sent in {publisher.topic_type for publisher in self.get_publishers_info_by_topic(topic)} - {wanted}:
                    self.warn_once(f"{topic} is published as {sent}, but is taken here as {wanted}; {advice}")

    def others_publish(self, topic: str) -> bool:
        """Whether a node of another name does. It is looked up once a second."""
        if time.monotonic() > self._published_by_others.get(topic, (0.0, False))[0]:
            found = self.get_publishers_info_by_topic(self.resolve_topic_name(topic))
            self._published_by_others[topic] = (
                time.monotonic() + 1,
                any(one.node_name != self.get_name() for one in found),
            )
        return self._published_by_others[topic][1]

    def warn_once(self, text: str) -> None:
        if text not in self._warned and len(self._warned) < 200:
            self._warned.add(text)
            self.get_logger().warning(text)

    def report(self, summary: str, *, healthy: bool = True, **figures: object) -> None:
        """Say on /diagnostics how this node is doing."""
        status = DiagnosticStatus(name=self.get_fully_qualified_name(), message=summary, hardware_id=self.frame(""))
        status.level = DiagnosticStatus.OK if healthy else DiagnosticStatus.WARN
        status.values = [KeyValue(key=key, value=str(value)) for key, value in figures.items()]
        message = DiagnosticArray(status=[status])
        message.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(message)

    def now(self) -> int:
        """Nanoseconds on the node's clock."""
        return self.get_clock().now().nanoseconds

    def frame(self, name: str) -> str:
        """A TF frame of this avatar."""
        return f"{self.get_namespace()}/{name}".strip("/")
