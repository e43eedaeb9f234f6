"""A bag in; its topics and `/clock` out, as they were recorded."""

import time
from bisect import bisect_left
from collections import deque
from functools import cached_property
from math import inf, isfinite
from typing import Any

from ball_msgs.msg import Playback, PlaybackControl
from rclpy.exceptions import InvalidTopicNameException
from rosgraph_msgs.msg import Clock

from ball_bringup.bags.reading import POSE_TYPE, Bag
from ball_bringup.bags.replay_topics import foreign_topics, replay_names
from ball_bringup.nodes.recent_gestures import GestureHistory
from ball_motion.errors import BallError
from ball_ros import qos
from ball_ros.convert import to_header, to_stamp
from ball_ros.message_types import message_class
from ball_ros.node import BallNode

SLOWEST, FASTEST = 0.01, 100.0
"""Times real time."""
MOST_SECONDS = 1e9
TICK_SECONDS = 0.005
LONGEST_TICK = 0.1
"""Seconds. After a longer stall the replay goes on where it was, and sends no burst."""
DISCOVERY_SECONDS = 3.6
"""The wait before playing. A listener with Fast DDS's default settings often announces itself only after 3 s."""
SETTLE = 150_000_000
"""After a seek, this many nanoseconds are played at once, so that every stream has a message."""
MOST_STATES_A_SECOND = 8
SPARE_STATES = 20
"""A latched topic with more messages than these two allow is a stream, and SETTLE restores it."""
STEPS_WITHOUT_POSES = 100
"""A step back is one of this many parts of a bag that has no poses."""


class Player(BallNode):
    def __init__(self) -> None:
        super().__init__("player")
        self._bag = Bag(self.parameter("bag", "", "The bag to play"), self.warn_once)
        self._speed = self.parameter("speed", 1.0, "Times real time", within=(SLOWEST, FASTEST))
        self._loop = self.parameter("loop", False, "Start again at the end")
        self._paused = self.parameter("paused", False, "Wait at the start")
        self._stays = self.parameter("stay", False, "Pause at the end, instead of ending the scene")
        seconds = (0.0, MOST_SECONDS)
        self._duration = self.parameter("duration", 0.0, "Seconds until the scene ends; 0 for never", within=seconds)
        start = self.parameter("start", 0.0, "Seconds into the bag", within=seconds)
        self._first = min(self._bag.start + round(1e9 * start), self._bag.end)

        original = self.parameter("original_topics", False, "Play remapped topics under their names in the bag")
        names = replay_names(self._bag, original_topics=original)
        self._outputs = self._make_outputs(names, original=original)
        self._gestures = GestureHistory(self, self._bag, names)
        self._clock_publisher = None
        if "/clock" not in self._outputs:
            self._clock_publisher = self.create_publisher(Clock, "/clock", qos.STREAM)
        self._status = self.create_publisher(Playback, "playback", qos.LATCHED)
        self._pose_topic = self._bag.scene_topic("pose")

        self._position = self._first
        self._coming = self._bag.raw([])
        self._next: tuple[str, int, bytes] | None = None
        self._started = False
        self._began = time.monotonic()
        self._last_tick = self._began
        self._listener_counts = deque([0] * 4, maxlen=4)
        self._failure: BallError | None = None
        self.listen(PlaybackControl, "playback_control", self._control)
        self.wall_timer(TICK_SECONDS, self._tick)
        self.wall_timer(0.1, self._show)
        self.wall_timer(0.1, self._greet_listeners)

    def _make_outputs(self, names: dict[str, str], *, original: bool) -> dict[str, Any]:
        """A publisher for each of the bag's topics that is played."""
        bag = self._bag
        own_robot = self.parameter("robot", "", "The scene's robot, which takes the place of the bag's")
        without_markers = self.parameter("without_markers", False, "Leave `markers` to a node that makes them anew")
        foreign = foreign_topics(bag)
        outputs = {}
        for topic, name in names.items():
            if (own_robot and name.startswith("robot/")) or (without_markers and name == "markers"):
                continue
            kind = bag.topics[topic].msgtype
            if not (message_type := message_class(kind)):
                self.warn_once(f"{topic} is left out, since its type {kind} is not installed")
                continue
            latched = qos.STATIC if topic == "/tf_static" else qos.LATCHED
            profile = latched if bag.is_latched(topic) else qos.FAST_STREAM
            try:
                outputs[topic] = self.create_publisher(message_type, name, profile)
            except InvalidTopicNameException:  # ROS 1 allows more.
                self.warn_once(f"{topic} is left out, since ROS 2 allows no such name")
                continue
            if topic in foreign and not original:
                self.get_logger().info(
                    f"{topic} is played as {outputs[topic].topic_name}; original_topics:=true keeps its name"
                )
        if not outputs:
            raise bag.lacks("topic of a type that is installed")
        return outputs

    @cached_property
    def _states(self) -> dict[str, list[tuple[int, bytes]]]:
        """Every message of the latched topics that seldom change. They must be restored after a seek."""
        bag = self._bag
        most = MOST_STATES_A_SECOND * (bag.end - bag.start) / 1e9 + SPARE_STATES
        topics = [topic for topic in self._outputs if bag.is_latched(topic) and bag.topics[topic].msgcount < most]
        states: dict[str, list[tuple[int, bytes]]] = {topic: [] for topic in topics}
        for topic, stamp, data in bag.raw(topics):
            states[topic].append((stamp, data))
        return states

    def _tick(self) -> None:
        if self._failure:
            raise self._failure
        now = time.monotonic()
        step = min(now - self._last_tick, LONGEST_TICK)
        self._last_tick = now
        running_for = now - self._began - DISCOVERY_SECONDS
        if running_for < 0:
            return
        if not self._started:
            self._seek(self._first)
        if 0 < self._duration < running_for:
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
        """One that comes during a pause needs the poses too. It is sent a little later, once both ends have matched."""
        if self._pose_topic not in self._outputs:
            return
        counts = self._listener_counts
        poses = (output for topic, output in self._outputs.items() if self._bag.topics[topic].msgtype == POSE_TYPE)
        counts.append(sum(output.get_subscription_count() for output in poses))
        if self._paused and self._started and counts[1] > counts[0]:
            self._seek(self._position)

    def _play_to(self, position: int, most_poses: float = inf) -> None:
        """Or up to so many poses. Where a bag has none, any message counts."""
        position = min(position, self._bag.end)
        poses = 0
        while self._next and self._next[1] <= position:
            topic, stamp, data = self._next
            if topic == self._pose_topic or self._pose_topic not in self._outputs:
                poses += 1
            if poses > most_poses:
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
        if since > self._bag.start:
            self._restore_states(since)
        self._started = True
        self._coming = self._bag.raw(self._outputs, since)
        self._next = next(self._coming, None)
        self._play_to(position)
        if self._paused and since == self._bag.start:
            self._play_to(self._bag.end, most_poses=2)  # So that there is something to see.

    def _restore_states(self, position: int) -> None:
        for topic, states in self._states.items():
            earlier = states[: bisect_left(states, position, key=lambda state: state[0])]
            in_force = earlier if topic == "/tf_static" else earlier[-1:]
            for _, data in in_force:
                self._outputs[topic].publish(data)

    def _control(self, control: PlaybackControl) -> None:
        if not isfinite(control.value) or abs(control.value) > MOST_SECONDS:
            raise BallError("its value must be a finite number")
        if control.action not in (control.PLAY, control.PAUSE, control.STEP, control.SEEK, control.SPEED):
            raise BallError("its action must be PLAY, PAUSE, STEP, SEEK or SPEED")
        try:
            self._obey(control)
        except BallError as error:  # The bag is at fault, and not the message: the next tick ends the replay.
            self._failure = error
        self._show()

    def _obey(self, control: PlaybackControl) -> None:
        if control.action == control.SPEED:
            self._speed = min(max(control.value, SLOWEST), FASTEST)
        elif control.action == control.SEEK:
            self._seek(self._bag.start + round(1e9 * control.value))
        elif control.action == control.STEP:
            self._step(control.value)
        elif control.action == control.PAUSE:
            self._paused = True
        else:
            self._paused = False
            if not self._next:
                self._seek(self._first)

    def _step(self, poses: float) -> None:
        self._paused = True
        if poses >= 0:
            self._play_to(self._bag.end, most_poses=max(round(poses), 1))
            return
        recorded = self._bag.topics.get(self._pose_topic)
        count = recorded.msgcount if recorded else STEPS_WITHOUT_POSES
        self._seek(self._position + round(poses * (self._bag.end - self._bag.start) / count))

    def _show(self) -> None:
        status = Playback(
            header=to_header(self._position),
            position=(self._position - self._bag.start) / 1e9,
            duration=(self._bag.end - self._bag.start) / 1e9,
            speed=self._speed,
            paused=self._paused,
        )
        self._status.publish(status)
        self._gestures.tell(self._position)
