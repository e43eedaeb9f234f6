"""A bag's sensor topics, restamped, into a live scene."""

import time

from ball_msgs.msg import AnimatorState
from rclpy.serialization import deserialize_message

from ball_bringup.bags.inputs import STAMPED_TYPES, TYPES, inputs_in
from ball_bringup.bags.reading import Bag, stamp_of
from ball_ros import qos
from ball_ros.clocks import Restamper
from ball_ros.convert import to_stamp
from ball_ros.message_types import message_class
from ball_ros.node import BallNode

TICK_SECONDS = 0.005
LISTENER_SECONDS = 10.0
"""The longest wait for the scene's nodes to subscribe."""
MATCH_SECONDS = 0.3
"""From when we have found a listener until it has found us too."""
SAME_CLOCK = 10 * 10**9
"""Nanoseconds. A stamp that is further from the time of its recording is on another clock, such as a simulator's."""


class BagSensor(BallNode):
    """The bag's scene and this one begin together, so that each request falls on the same clip."""

    def __init__(self) -> None:
        super().__init__("bag_sensor")
        self._bag = Bag(self.parameter("sensor", "", "The bag"), self.warn_once)
        inputs = self.parameter("inputs", ",".join(TYPES), "The topics that the scene takes, parted by commas")
        types = STAMPED_TYPES if self.parameter("twist_stamped", False, "Feed cmd_vel as TwistStamped") else TYPES
        asked = self.parameter("topics", "", "The bag's topics to use")
        player = self.parameter("player", "", "The further player whom it feeds; empty for the first")
        chosen = inputs_in(self._bag, inputs.split(","), asked, types, player=player)
        self._loop = self.parameter("loop", False, "Start again at the end")
        self._outputs = {
            topic: self.create_publisher(message_class(types[own]), own, qos.FAST_STREAM)
            for topic, own in chosen.items()
        }
        self.get_logger().info("feeding " + ", ".join(f"{topic} to {own}" for topic, own in chosen.items()))
        self._bag_origin = self._start_of_recorded_scene()
        self._shift: int | None = None
        self._last_tick = 0
        self._rewind()
        self._wait_for_listeners()
        # The animator waits for this subscription.
        self.listen(AnimatorState, "animator_state", self._follow, qos.LATCHED)
        self.create_timer(TICK_SECONDS, self._tick)

    def _start_of_recorded_scene(self) -> int:
        for _, received, state in self._bag.messages(self._bag.scene_topic("animator_state")):
            return stamp_of(state) if abs(stamp_of(state) - received) < SAME_CLOCK else self._bag.start
        return self._bag.start

    def _wait_for_listeners(self) -> None:
        deadline = time.monotonic() + LISTENER_SECONDS
        while time.monotonic() < deadline:
            if all(publisher.get_subscription_count() for publisher in self._outputs.values()):
                break
            time.sleep(0.05)
        time.sleep(MATCH_SECONDS)

    def _follow(self, state: AnimatorState) -> None:
        """The first state fixes the shift, in nanoseconds, from the bag's time to ours."""
        if self._shift is None:
            self._shift = stamp_of(state) - self._bag_origin

    def _rewind(self) -> None:
        self._restampers = {topic: Restamper() for topic in self._outputs}
        self._coming = self._bag.raw(self._outputs)
        self._next = next(self._coming, None)

    def _tick(self) -> None:
        now = self.now()
        jumped_back = now < self._last_tick
        self._last_tick = now
        if self._shift is None:
            return
        if jumped_back or (self._loop and not self._next):
            self._shift = now - self._bag.start
            self._rewind()
        while self._next and self._next[1] + self._shift <= now:
            self._publish(*self._next, shift=self._shift)
            self._next = next(self._coming, None)
            if not self._next and not self._loop:
                self.get_logger().info("the bag has ended")

    def _publish(self, topic: str, received: int, data: bytes, *, shift: int) -> None:
        publisher = self._outputs[topic]
        try:
            message = deserialize_message(data, publisher.msg_type)
        except Exception:  # rclpy's error for bytes that do not fit has no class of its own.
            self.warn_once(f"dropped a message of {topic} that does not fit its type")
            return
        if hasattr(message, "header"):
            stamp = self._restampers[topic].observe(stamp_of(message) or received, received)
            message.header.stamp = to_stamp(max(stamp + shift, 0))
        publisher.publish(message)
