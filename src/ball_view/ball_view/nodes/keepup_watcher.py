"""What both viewers know of a robot that keeps a ball up."""

from collections.abc import Callable
from typing import Any

import numpy as np
from ball_msgs.msg import BallEstimate, KeepUpState
from geometry_msgs.msg import PointStamped

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_ros import qos
from ball_ros.convert import to_array
from ball_ros.errors import BadMessageError
from ball_ros.node import WORLD, BallNode
from ball_view import keepup_lines
from ball_view.looks import Colour
from ball_view.nodes.newest import Newest

FRESH_NANOSECONDS = 350_000_000
"""How long a point is shown after its last message. It is three periods of the slowest, which is `serve_point`."""
LOOK_SECONDS = 1.0
"""How often the graph is asked for the type of `measured_ball`."""
ESTIMATE_RADIUS = 0.035
"""Metres. With no simulator, nothing says how large the ball is."""
_POINT_TYPE = "geometry_msgs/msg/PointStamped"
_NO_LINE = np.zeros((0, 3))


class KeepUpWatcher:
    """`state` is None in any other scene. `on_first_state` is called when that changes."""

    def __init__(self, node: BallNode, on_first_state: Callable[[], None]) -> None:
        self._node = node
        self._on_first_state = on_first_state
        self.state: KeepUpState | None = None
        self._strike: tuple[Array, Array] | None = None
        self._measured = _FreshPoint(node, PointStamped, "measured_ball", "point")
        self._estimate = _FreshPoint(node, BallEstimate, "ball_estimate", "position")
        self._serve_point = _FreshPoint(node, PointStamped, "serve_point", "point")
        self._camera_sends_points = False
        node.listen(KeepUpState, "keepup_state", self._take_state, qos.LATCHED)

    def lines(self, ball_radius: float | None) -> dict[str, tuple[Array, Colour]]:
        """To draw, by name: the measured ball, the coming strike, and where a ball is wanted.

        `ball_radius` is None where there is no true ball. The estimate may then stand for the measurement.
        """
        if not self.state:
            return {}
        radius = ball_radius or ESTIMATE_RADIUS
        measured = self._measured.position() if self._camera_sends_points else None
        if measured is None and ball_radius is None:
            measured = self.estimate()
        serve_point = self._serve_point.position()
        cross = _NO_LINE if measured is None else keepup_lines.cross(measured, radius)
        ring = _NO_LINE if serve_point is None else keepup_lines.ring(serve_point, radius)
        strike = keepup_lines.strike_mark(*self._strike, radius) if self._strike else _NO_LINE
        return {
            "measured_ball": (cross, keepup_lines.MEASURED_COLOUR),
            "strike": (strike, keepup_lines.STRIKE_COLOUR),
            "serve_point": (ring, keepup_lines.SERVE_COLOUR),
        }

    def estimate(self) -> Array | None:
        """Where the tracker takes the ball to be."""
        return self._estimate.position() if self.state else None

    def _look_for_points(self) -> None:
        """A camera may send poses instead, and a subscription to points would then give its topic two types."""
        if not self._camera_sends_points:
            publishers = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name("measured_ball"))
            self._camera_sends_points = any(publisher.topic_type == _POINT_TYPE for publisher in publishers)

    def _take_state(self, state: KeepUpState) -> None:
        self._strike = _decode_strike(state)
        is_first = self.state is None
        self.state = state
        if is_first:
            self._look_for_points()
            self._node.wall_timer(LOOK_SECONDS, self._look_for_points)
            self._on_first_state()


class _FreshPoint:
    """The point in a `field` of a topic's messages, for as long as they keep coming and are in the world's frame."""

    def __init__(self, node: BallNode, kind: type, topic: str, field: str) -> None:
        self._node = node
        self._field = field
        self._newest = Newest(node, kind, topic, self._decode)
        self._position: Array | None = None
        self._heard = 0

    def position(self) -> Array | None:
        now = self._node.now()  # It stands still while the simulator is paused, so the point then stays.
        if (position := self._newest.take()) is not None:
            self._position = position
            self._heard = now
        return self._position if 0 <= now - self._heard < FRESH_NANOSECONDS else None

    def _decode(self, message: Any) -> Array | None:
        is_in_world = message.header.frame_id in (WORLD, "")
        return to_array(getattr(message, self._field)) if is_in_world else None


def _decode_strike(state: KeepUpState) -> tuple[Array, Array] | None:
    """Return the ball's centre and the unit normal."""
    if not state.has_strike:
        return None
    normal = to_array(state.strike_normal)
    if not normal.any():
        raise BadMessageError("its strike has no normal")
    return to_array(state.strike), rot.unit(normal)
