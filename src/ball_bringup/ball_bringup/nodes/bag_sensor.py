"""A bag's sensor topics, restamped, into a live scene."""

import time
from pathlib import Path

from ball_msgs.msg import AnimatorState
from rclpy.serialization import deserialize_message

from ball_bringup.bags.contents import stamp_of
from ball_bringup.bags.inputs import TYPES, choose_inputs
from ball_bringup.bags.reading import Bag
from ball_ros import qos
from ball_ros.clocks import Restamper
from ball_ros.convert import to_stamp
from ball_ros.message_types import message_class
from ball_ros.node import BallNode


class BagSensor(BallNode):
    """The bag's scene and this one begin together, so that each request falls on the same clip."""

    def __init__(self) -> None:
        super().__init__("bag_sensor")
        path = Path(self.parameter("sensor", "", "The bag"))
        inputs = self.parameter("inputs", ",".join(TYPES), "The topics that the scene takes, parted by commas")
        chosen = choose_inputs(path, inputs.split(","), self.parameter("topics", "", "The bag's topics to use"))
        self._loop = self.parameter("loop", False, "Start again at the end")
        self._bag = Bag(path)
        self._outputs = {
            topic: self.create_publisher(message_class(TYPES[own]), own, qos.FAST_STREAM)
            for topic, own in chosen.items()
        }
        self.get_logger().info("feeding " + ", ".join(f"{topic} to {own}" for topic, own in chosen.items()))
        first_state = next(self._bag.messages(f"{self._bag.namespace}/animator_state"), None)
        own_clock = first_state and abs(stamp_of(first_state[2]) - first_state[1]) < 10**10
        self._bag_origin = stamp_of(first_state[2]) if first_state and own_clock else self._bag.start
        self._shift: int | None = None
        self._last_tick = 0
        deadline = time.monotonic() + 10
        while not all(p.get_subscription_count() for p in self._outputs.values()) and time.monotonic() < deadline:
            time.sleep(0.05)
        time.sleep(0.3)  # For the listeners to find us too.
        # The animator waits for this subscription.
        self.listen(AnimatorState, "animator_state", self._follow, qos.LATCHED)
        self.create_timer(0.005, self._tick)

    def _follow(self, state: AnimatorState) -> None:
        if self._shift is None:
            self._rewind(stamp_of(state) - self._bag_origin)

    def _rewind(self, shift: int) -> None:
        self._shift, self._coming = shift, self._bag.raw(self._outputs)
        self._restampers = {topic: Restamper() for topic in self._outputs}
        self._next = next(self._coming, None)

    def _tick(self) -> None:
        now, before, self._last_tick = self.now(), self._last_tick, self.now()
        if self._shift is None:
            return
        if now < before or (self._loop and not self._next):
            self._rewind(now - self._bag.start)
        while self._next and self._next[1] + self._shift <= now:
            (topic, received, data), self._next = self._next, next(self._coming, None)
            try:
                message = deserialize_message(data, self._outputs[topic].msg_type)
            except Exception:  # rclpy's error for bytes that do not fit has no class of its own.
                self.warn_once(f"dropped a message of {topic} that does not fit its type")
                continue
            if hasattr(message, "header"):
                stamp = self._restampers[topic].observe(stamp_of(message) or received, received)
                message.header.stamp = to_stamp(max(stamp + self._shift, 0))
            self._outputs[topic].publish(message)
            if not self._next and not self._loop:
                self.get_logger().info("the bag has ended")
