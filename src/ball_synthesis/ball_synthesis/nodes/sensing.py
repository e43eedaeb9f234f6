"""The topics that a player's skills list as their inputs, from messages to the world's events."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from ball_msgs.msg import AvatarPose, ClipSelection, Touches, TrackedBody, TrackedHands
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import Path
from sensor_msgs.msg import Joy
from std_msgs.msg import Header

from ball_character import Input, Push, Request
from ball_character.character import POWER_RANGE
from ball_character.skill import Selection
from ball_motion.errors import BallError
from ball_motion.take import Take, on_floor
from ball_ros import qos
from ball_ros.body_messages import decode_body
from ball_ros.convert import PoseCodec, finite, nanoseconds, to_array
from ball_ros.errors import BadMessageError
from ball_ros.hand_messages import decode_hands
from ball_ros.message_types import message_class
from ball_ros.node import BallNode
from ball_ros.path_messages import decode_path
from ball_ros.touch_messages import decode_touches
from ball_synthesis.nodes.live_player import LivePlayer
from ball_synthesis.scene_clock import SceneClock
from ball_synthesis.skills.recovery.blows import blow

TWIST_SECONDS, STICK_SECONDS = 0.6, 2.0
"""With no further word on `cmd_vel`, or from a stick, the avatar stops after this long."""
STICK_SPEED = 3.0
STICK_TURN_RATE = 2.0
STICK_DEAD_ZONE = 0.1
CLOCK_DRIFT = 1e-5
"""Seconds a sample by which a tracker's clock is allowed to fall behind ours."""
LATEST_SAMPLE = 0.2
"""A tracker's sample that seems this much later than the quickest one shows that its clock has jumped."""
LONGEST_BLOW_STEP = 0.2


class Sensing:
    """`answer` is called after a sample that a prompt skill should show at once."""

    def __init__(self, node: BallNode, clock: SceneClock, player: LivePlayer, answer: Callable[[], None]) -> None:
        self._node = node
        self._clock = clock
        self._player = player
        self._send = player.send
        self._answer = answer
        self._tracker_leads: dict[str, float] = {}
        self._stick_is_held = False
        self._is_steering = False

    def listen(self, options: Mapping[str, Any]) -> None:
        """Ours are decoded. Any other topic's messages are given to the skill as they are."""
        inputs = {topic: kind for skill in self._player.character.skills for topic, kind in skill.inputs.items()}
        ours: dict[str, Callable[[], object]] = {
            "clip": partial(self._listen, ClipSelection, "clip", self._take_clip),
            "tracked_hands": partial(self._listen, TrackedHands, "tracked_hands", self._take_hands, qos.RECENT),
            "tracked_body": partial(self._listen, TrackedBody, "tracked_body", self._take_body, qos.RECENT),
            "touches": partial(self._listen, Touches, "touches", self._take_touches),
            "path": partial(self._listen, Path, "path", self._take_path, qos.NEWEST, large=True),
            "goal_pose": partial(self._listen, PoseStamped, "goal_pose", self._take_goal, qos.NEWEST),
            "cmd_vel": partial(self._listen_for_steering, is_stamped=options.get("twist_stamped", False)),
            "blows": partial(_Blows, self._node, self._player),
        }
        for topic, type_name in inputs.items():
            if topic in ours:
                ours[topic]()
            elif kind := message_class(type_name):
                self._listen(kind, topic, partial(self._take_any, topic))
            else:
                raise BallError(f"a skill takes {topic} as {type_name}, which is not installed; install its package")

    def _listen(self, kind: type, topic: str, *arguments: Any, **options: Any) -> None:
        self._node.listen(kind, self._player.topic(topic), *arguments, **options)

    def _time(self, header: Header | None = None) -> float:
        return self._clock.time_of(nanoseconds(header.stamp) if header else 0, self._node.now())

    def _take_any(self, topic: str, message: Any) -> None:
        self._send(Input(topic, message, time=self._time(getattr(message, "header", None))))

    def _take_clip(self, clip: ClipSelection) -> None:
        power = float(np.clip(finite(np.array(clip.power or 1.0)), *POWER_RANGE))
        self._send(
            Input("clip", Selection(clip.number, clip.move, clip.clip, 0.0, power, clip.request), time=self._time())
        )

    def _take_touches(self, touches: Touches) -> None:
        self._send(Input("touches", decode_touches(touches), time=self._time(touches.header)))

    def _take_hands(self, message: TrackedHands) -> None:
        self._take_tracked("tracked_hands", decode_hands(message), message.header)

    def _take_body(self, message: TrackedBody) -> None:
        self._take_tracked("tracked_body", decode_body(message), message.header)

    def _take_tracked(self, topic: str, sample: object, header: Header) -> None:
        """A filter needs the device's own spacing of samples. Its clock is tied to ours by the quickest of them."""
        time = self._time()
        if self._clock.is_paused or not self._clock.has_begun:
            return
        sent = ((nanoseconds(header.stamp) or self._node.now()) - self._clock.origin) / 1e9
        lead = time - sent
        least_lead = self._tracker_leads.get(topic, 0.0)
        if lead - least_lead < LATEST_SAMPLE:
            lead = min(least_lead + CLOCK_DRIFT, lead)
        self._tracker_leads[topic] = lead
        self._send(Input(topic, sample, time=sent + lead))
        self._answer()

    def _take_path(self, data: bytes) -> None:
        places = decode_path(data)
        if len(places) < 2:
            raise BadMessageError("a path needs two or more points; send a single one on goal_pose")
        self._send(Request("path", data=places, time=self._time()))

    def _take_goal(self, goal: PoseStamped) -> None:
        self._send(Request("path", data=on_floor(to_array(goal.pose.position)[None]), time=self._time(goal.header)))

    def _listen_for_steering(self, *, is_stamped: bool) -> None:
        """A node can take a topic as one type only."""
        if is_stamped:
            advice = "for Twist, leave out twist_stamped:=true"
            self._listen(TwistStamped, "cmd_vel", lambda stamped: self._take_twist(stamped.twist), advice=advice)
        else:
            advice = "for TwistStamped, launch with twist_stamped:=true"
            self._listen(Twist, "cmd_vel", self._take_twist, advice=advice)
        self._listen(Joy, "joy", self._take_stick)

    def _take_twist(self, twist: Twist) -> None:
        self._steer(twist.linear.x, twist.angular.z, TWIST_SECONDS)

    def _take_stick(self, joy: Joy) -> None:
        if len(joy.axes) < 2 or len(joy.axes) == 3:  # A Wii Remote's three axes are its accelerometer, and no stick.
            return
        left, ahead = joy.axes[:2]
        was_held = self._stick_is_held
        self._stick_is_held = max(abs(left), abs(ahead)) > STICK_DEAD_ZONE
        if self._stick_is_held:
            self._steer(ahead * STICK_SPEED, left * STICK_TURN_RATE, STICK_SECONDS)
        elif was_held:
            self._steer(0.0, 0.0, STICK_SECONDS)

    def _steer(self, speed: float, turn_rate: float, seconds: float) -> None:
        finite(np.array([speed, turn_rate]))
        was_steering = self._is_steering
        self._is_steering = bool(speed or turn_rate)
        if self._is_steering or was_steering:  # An idle driver's stream of zeros must not end other moves.
            self._send(Request("steer", data=(speed, turn_rate, seconds), time=self._time()))


class _Blows:
    """The blows of the avatar in the namespace above, as pushes. Each of its actions lands once."""

    def __init__(self, node: BallNode, player: LivePlayer) -> None:
        self._player = player
        self._codec = PoseCodec()
        self._power = 0.0
        self._before: tuple[int, Take] | None = None
        attacker = f"{node.get_namespace()}/{player.prefix}".rstrip("/").rpartition("/")[0]
        node.listen(ClipSelection, f"{attacker}/clip", self._expect, qos.STREAM)
        node.listen(AvatarPose, f"{attacker}/pose", self._collide, qos.RECENT)

    def _expect(self, clip: ClipSelection) -> None:
        self._power = float(finite(np.array(clip.power)).clip(0, POWER_RANGE[1]))

    def _collide(self, message: AvatarPose) -> None:
        stamp = nanoseconds(message.header.stamp)
        pose = self._codec.decode(message)
        before = self._before
        self._before = (stamp, pose)
        own = self._player.world.trails[self._player.name]
        if not (before and self._power and own):
            return
        seconds = (stamp - before[0]) / 1e9
        if 0 < seconds < LONGEST_BLOW_STEP and (hit := blow(before[1], pose, seconds, own.newest, self._power)):
            self._power = 0.0
            self._player.send(Push(*hit, time=self._player.world.time))
