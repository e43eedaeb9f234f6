"""A bag in; its topics and `/clock` out, as they were recorded."""

import time
from bisect import bisect_left
from collections import deque
from math import isfinite

from ball_msgs.msg import Playback, PlaybackControl
from rosgraph_msgs.msg import Clock

from ball_bringup.bags.reading import Bag
from ball_ros import qos
from ball_ros.convert import to_header, to_stamp
from ball_ros.message_types import message_class
from ball_ros.node import BallNode

NEVER_PLAYED = (
    "/rosout",
    "/parameter_events",
    "/playback",
    "/playback_control",
    "/joint_trajectory",
    "/measured_joint_states",
)
"""The last two would move a real robot."""
SPEEDS = (0.01, 100.0)
DISCOVERY_SECONDS = 3.6
"""The wait before playing. A listener with Fast DDS's default settings often announces itself only after 3 s."""
SETTLE = 150_000_000
"""After a seek, this many nanoseconds are played at once, so that every stream has a message."""
MOST_STATES_A_SECOND = 8


class Player(BallNode):
    def __init__(self) -> None:
        super().__init__("player")
        self._bag = bag = Bag(self.parameter("bag", "", "The bag to play"))
        self._speed = self.parameter("speed", 1.0, "Times real time", within=SPEEDS)
        self._loop = self.parameter("loop", False, "Start again at the end")
        self._paused = self.parameter("paused", False, "Wait at the start")
        self._stays = self.parameter("stay", False, "Pause at the end, instead of ending the scene")
        self._duration = self.parameter("duration", 0.0, "Seconds until the scene ends; 0 for never", within=(0.0, 1e9))
        self._first = min(
            bag.start + round(1e9 * self.parameter("start", 0.0, "Seconds into the bag", within=(0.0, 1e9))), bag.end
        )
        own_robot = self.parameter("robot", "", "The scene's robot, which takes the place of the bag's")
        self._outputs = {}
        for name, topic in bag.topics.items():
            if not (kind := message_class(topic.msgtype)):
                self.warn_once(f"{name} is left out, since its type {topic.msgtype} is not installed")
            elif not name.endswith(NEVER_PLAYED) and not (own_robot and name.startswith(f"{bag.namespace}/robot/")):
                own = name.removeprefix(f"{bag.namespace}/") if bag.namespace else name
                latched = qos.STATIC if name == "/tf_static" else qos.LATCHED
                self._outputs[name] = self.create_publisher(
                    kind, own, latched if bag.is_latched(name) else qos.FAST_STREAM
                )
        self._clock_publisher = (
            None if "/clock" in self._outputs else self.create_publisher(Clock, "/clock", qos.STREAM)
        )
        self._status = self.create_publisher(Playback, "playback", qos.LATCHED)
        # Latched topics that seldom change must be restored after a seek.
        most = MOST_STATES_A_SECOND * (bag.end - bag.start) / 1e9 + 20
        self._states: dict[str, list[tuple[int, bytes]]] = {
            name: [] for name in self._outputs if bag.is_latched(name) and bag.topics[name].msgcount < most
        }
        self._states_read = False
        self._pose = f"{bag.namespace}/pose"
        self._began = self._ticked = time.monotonic()
        self._position, self._coming = self._first, bag.raw([])
        self._next = next(self._coming, None)
        self._started, self._listeners = False, deque([0] * 4, maxlen=4)
        self.listen(PlaybackControl, "playback_control", self._control)
        self.wall_timer(0.005, self._tick)
        self.wall_timer(0.1, self._show)
        self.wall_timer(0.1, self._greet_listeners)

    def _tick(self) -> None:
        now = time.monotonic()
        step, self._ticked = min(now - self._ticked, 0.1), now
        if now < self._began + DISCOVERY_SECONDS:
            return
        if not self._started:
            self._seek(self._first)
        if 0 < self._duration < now - self._began - DISCOVERY_SECONDS:
            self.finish()
        if self._paused:
            return
        if self._next:
            self._play_to(self._position + round(1e9 * step * self._speed))
        elif self._loop:
            self._seek(self._first)
        elif self._stays:
            self._paused = True
        else:
            for publisher in self._outputs.values():
                publisher.wait_for_all_acked(qos.LAST_WORDS)
            self.finish()

    def _greet_listeners(self) -> None:
        """One that comes during a pause needs the pose too. It is sent a little later, once both ends have matched."""
        if self._pose in self._outputs:
            self._listeners.append(self._outputs[self._pose].get_subscription_count())
            if self._paused and self._started and self._listeners[1] > self._listeners[0]:
                self._seek(self._position)

    def _play_to(self, position: int, poses: int = 1 << 62) -> None:
        """Or up to so many poses. Where a bag has none, any message counts."""
        position = min(position, self._bag.end)
        while self._next and self._next[1] <= position:
            topic, stamp, data = self._next
            if (topic == self._pose or self._pose not in self._outputs) and (poses := poses - 1) < 0:
                position = stamp - 1
                break
            self._outputs[topic].publish(data)
            self._next = next(self._coming, None)
        self._position = position
        if self._clock_publisher:
            self._clock_publisher.publish(Clock(clock=to_stamp(position)))

    def _seek(self, position: int) -> None:
        position = min(max(position, self._bag.start), self._bag.end)
        since = max(position - SETTLE, self._bag.start)
        if since > self._bag.start and not self._states_read:
            self._states_read = True
            for topic, stamp, data in self._bag.raw(self._states):
                self._states[topic].append((stamp, data))
        for topic, states in self._states.items():
            known = states[: bisect_left(states, (since, b""))]
            for _, data in known if topic == "/tf_static" else known[-1:]:
                self._outputs[topic].publish(data)
        self._coming, self._started = self._bag.raw(self._outputs, since), True
        self._next = next(self._coming, None)
        self._play_to(position)
        if self._paused and since == self._bag.start:
            self._play_to(self._bag.end, poses=2)

    def _control(self, control: PlaybackControl) -> None:
        if not isfinite(control.value) or abs(control.value) > 1e9:
            raise ValueError("its value must be a finite number")
        if control.action == control.SPEED:
            self._speed = min(max(control.value, SPEEDS[0]), SPEEDS[1])
        elif control.action == control.SEEK:
            self._seek(self._bag.start + round(1e9 * control.value))
        elif control.action == control.STEP and control.value >= 0:
            self._paused = True
            self._play_to(self._bag.end, poses=max(round(control.value), 1))
        elif control.action == control.STEP:
            count = self._bag.topics[self._pose].msgcount if self._pose in self._bag.topics else 100
            self._paused = True
            self._seek(self._position + round(control.value * (self._bag.end - self._bag.start) / count))
        else:
            self._paused = control.action != control.PLAY
            if not self._paused and not self._next:
                self._seek(self._first)
        self._show()

    def _show(self) -> None:
        position, duration = ((stamp - self._bag.start) / 1e9 for stamp in (self._position, self._bag.end))
        status = Playback(position=position, duration=duration, speed=self._speed, paused=self._paused)
        status.header = to_header(self._position)
        self._status.publish(status)
