"""A player's requests and pushes, from topics to the world's events."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from ball_msgs import msg
from std_msgs.msg import Header

from ball_character import Outcome, Push, Request, Status
from ball_motion.errors import UnknownNameError
from ball_ros import qos
from ball_ros.allowance import PUSHES
from ball_ros.convert import nanoseconds, to_array, to_header
from ball_ros.move_messages import GoalEchoes, checked_power
from ball_ros.node import BallNode
from ball_synthesis.bindings import Bindings
from ball_synthesis.nodes.binding_topics import BindingTopics
from ball_synthesis.nodes.live_player import LivePlayer
from ball_synthesis.nodes.requests import RequestTopics, declare_bindings
from ball_synthesis.scene_clock import SceneClock

GESTURE_IMPULSE = 45.0
"""N s of a push by a gesture of ordinary power."""
WAYS = {"forward": (1, 0, 0), "left": (0, 1, 0), "back": (-1, 0, 0), "right": (0, -1, 0)}


@dataclass(frozen=True)
class RequestSettings:
    """The animator's parameters that hold for every player's requests. `delay` is in seconds."""

    delay: float
    bindings: Bindings
    has_selector: bool

    @classmethod
    def declare(cls, node: BallNode) -> "RequestSettings":
        return cls(
            node.parameter("delay", 0.05, "Seconds from a request's stamp to its effect", within=(0.0, 2.0)),
            declare_bindings(node),
            node.parameter("selector", False, "Take requests only from the selector"),
        )


class Asking:
    """Where the scene has a selector, requests come from that, on `request`. Otherwise they are bound here."""

    def __init__(self, node: BallNode, clock: SceneClock, player: LivePlayer, settings: RequestSettings) -> None:
        self._node = node
        self._clock = clock
        self._player = player
        self._delay = settings.delay
        self._bindings = settings.bindings
        self._sources: WeakKeyDictionary[Request, str] = WeakKeyDictionary()
        self._echoes = GoalEchoes(node, player.topic("move"))
        self._aliases = node.create_publisher(msg.MoveAliases, player.topic("move_aliases"), qos.LATCHED)
        node.listen(msg.MoveRequest, player.topic("request"), self._take_request)
        if not settings.has_selector:
            RequestTopics(node, self._bindings, self._take_unless_selected, player.prefix)
            BindingTopics(node, self._bindings, player.prefix)
        node.listen(msg.Push, player.topic("push"), self._take_push, limit=PUSHES)
        node.listen(msg.Gesture, player.topic("gesture"), self._push_by_gesture)
        aliases = dict.fromkeys(alias for skill in player.character.skills for alias in skill.aliases)
        self._aliases.publish(msg.MoveAliases(header=to_header(node.now()), names=list(aliases)))

    def effective(self, header: Header | None = None) -> float:
        """The scene's second at which a message takes effect."""
        stamp = nanoseconds(header.stamp) if header else 0
        return self._clock.time_of(stamp, self._node.now()) + self._delay

    def ask(self, name: str, power: float, target: str) -> Request:
        """For a goal of the action."""
        header = to_header(self._node.now())
        request = self._player.send(Request(name, checked_power(power), target, time=self.effective(header)))
        self._echoes.announce(header, name, request.power)
        return request

    def warn_of(self, refusal: Outcome) -> None:
        assert refusal.status == Status.REFUSED
        source = self._sources.get(refusal.request)
        if source and refusal.reason.startswith("unknown move"):
            self._node.warn_once(f"{source} is bound to no move of this scene")
        else:
            whose = f" of {self._player.name}" if self._player.has_company else ""
            self._node.warn_once(f"refused a request{whose}: {refusal.reason}")

    def _take_unless_selected(self, message: msg.MoveRequest) -> None:
        if not self._node.others_publish(self._player.topic("request")):
            self._take_request(message)

    def _take_request(self, message: msg.MoveRequest) -> None:
        if not self._echoes.is_new(message):
            return
        name, *alternatives = message.names
        power = checked_power(message.power)
        request = Request(name, power, alternatives=tuple(alternatives), time=self.effective(message.header))
        self._sources[self._player.send(request)] = message.source

    def _take_push(self, push: msg.Push) -> None:
        self._player.send(Push(push.joint, to_array(push.impulse), time=self.effective(push.header)))

    def _push_by_gesture(self, gesture: msg.Gesture) -> None:
        if word := next(self._bindings.moves("pushes", gesture.label), ""):
            if word not in WAYS:
                raise UnknownNameError("way to push", word, WAYS)
            size = GESTURE_IMPULSE * np.clip(checked_power(gesture.power), 0.1, 3) ** 1.5
            impulse = size * np.array(WAYS[word])
            self._player.send(Push("chest", impulse, relative=True, time=self.effective(gesture.header)))
