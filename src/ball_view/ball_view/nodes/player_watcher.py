"""What a viewer knows of one player."""

from collections import deque
from functools import partial

import numpy as np
from ball_msgs.msg import AnimatorState, AvatarPose, Balance, Gesture, MoveQueue, PuppetStrings, Tally
from builtin_interfaces.msg import Time
from nav_msgs.msg import Path
from visualization_msgs.msg import MarkerArray

from ball_character import Prop
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import PoseCodec, nanoseconds, to_array
from ball_ros.errors import BadMessageError
from ball_ros.node import BallNode
from ball_view.force_lines import balance_lines, string_lines
from ball_view.looks import Colour
from ball_view.nodes.prop_messages import decode_props

POSES_KEPT = 4
"""The balls' states follow the pose of the same stamp by fewer frames than this."""


class PlayerWatcher:
    """Keeps the newest message of each of a player's topics, whose names begin with `prefix`, such as `other/`.

    `number` is its place among the players.
    """

    def __init__(self, node: BallNode, prefix: str) -> None:
        self.prefix = prefix
        self.name = ""
        self.number = 0
        self.pose_time = 0.0
        """The stamp, in seconds, of the pose that `pose` last gave."""
        self.state = AnimatorState()
        self.queue = MoveQueue()
        self.gesture = Gesture()
        self.tally = Tally()
        self.balance = Balance()
        self.path = np.zeros((0, 3))
        self.props: list[Prop] = []
        self._strings = PuppetStrings()
        self._node = node
        self._codec = PoseCodec()
        self._poses: deque[AvatarPose] = deque(maxlen=POSES_KEPT)
        self._is_watching = False

        for kind, topic, attribute, profile in (
            (AnimatorState, "animator_state", "state", qos.LATCHED),
            (MoveQueue, "queue", "queue", qos.LATCHED),
            (Gesture, "gesture", "gesture", qos.INPUT),
            (Tally, "tally", "tally", qos.LATCHED),
            (Balance, "balance", "balance", qos.RECENT),
            (PuppetStrings, "strings", "_strings", qos.NEWEST),
        ):
            node.listen(kind, prefix + topic, partial(setattr, self, attribute), profile)
        node.listen(Path, f"{prefix}route", self._take_path, qos.LATCHED)
        node.listen(MarkerArray, f"{prefix}props", self._take_props, qos.LATCHED)

    def watch(self) -> None:
        """Subscribe to its poses, for good."""
        if not self._is_watching:
            self._is_watching = True
            self._node.listen(AvatarPose, f"{self.prefix}pose", self._poses.append, qos.NEWEST)

    def pose(self, stamp: Time) -> Take | None:
        """The one with a stamp if there is one, or else the newest. None until there is a good one."""
        if not self._poses:
            return None
        in_step = (pose for pose in self._poses if pose.header.stamp == stamp)
        message = next(in_step, self._poses[-1])
        self.pose_time = nanoseconds(message.header.stamp) / 1e9
        try:
            return self._codec.decode(message)
        except BadMessageError as error:
            self._node.warn_once(f"dropped a message on {self.prefix}pose: {error}")
            return None

    def forces(self) -> dict[str, tuple[Array, Colour]]:
        """Lines to draw, by name."""
        return balance_lines(self.balance) | string_lines(self._strings)

    def _take_path(self, path: Path) -> None:
        self.path = np.array([to_array(pose.pose.position) for pose in path.poses]).reshape(-1, 3)

    def _take_props(self, message: MarkerArray) -> None:
        self.props = decode_props(message)
