"""The viewer's part for paths: click the floor to draw one."""

import math
import time
from collections import deque
from typing import Any, NamedTuple

import numpy as np
import viser
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.publisher import Publisher

from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import filled, to_header
from ball_view import looks
from ball_view.nodes.routes import followed_route
from ball_view.nodes.watcher import Watcher
from ball_view.web.stage import Stage

WALK = "walk it"
ERASE = "erase it"
MOST_POINTS = 200
LEAST_DIP = 0.02
"""The sine of a ray's angle below the horizon. A flatter one meets the floor too far away to be meant."""
SAME_CLICK_SECONDS = 0.5
SAME_CLICK_SHARE = 0.02
"""Of the view's size. viser reports a click on a body twice: where the pointer went down, and where it came up."""
LINE_THICKNESS = 0.04
_ABOVE_FLOOR = np.array([0, 0, 0.01])
_DASH = np.array([[-0.1, 0, 0], [0.1, 0, 0]])


class _Click(NamedTuple):
    page: int
    place: tuple[float, float]
    time: float

    def is_same_as(self, other: "_Click") -> bool:
        is_near = math.dist(self.place, other.place) < SAME_CLICK_SHARE
        return self.page == other.page and is_near and abs(self.time - other.time) < SAME_CLICK_SECONDS


class PathPanel:
    def __init__(self, node: Watcher, server: viser.ViserServer) -> None:
        self._node = node
        self._points: dict[_Click, Array] = {}
        self._pushes: deque[_Click] = deque(maxlen=MOST_POINTS)
        self._start = np.zeros(3)
        self._cleared_route: Array | None = None
        self._paths: dict[str, Publisher] = {}
        server.gui.add_button_group("", (WALK, ERASE), order=0.2).on_click(self._press)
        server.scene.on_click()(self._add_point)  # type: ignore[arg-type]  # viser awaits a coroutine too.

    @property
    def is_drawing(self) -> bool:
        return len(self._drawn()) > 0

    def add_player(self, prefix: str) -> None:
        self._paths[prefix] = self._node.create_publisher(Path, f"{prefix}path", qos.STREAM)

    def clear(self) -> None:
        """Erase the path that is being drawn, and the one that was being followed."""
        self._points = {}
        self._cleared_route = self._node.chosen.path  # A paused animator would say only later that it has ended.

    def skip_click(self, event: viser.SceneNodePointerEvent[Any]) -> None:
        """This click was on a body, so it is not for the floor behind. viser may report either first."""
        self._pushes.append(_Click(event.client_id, event.screen_pos, time.monotonic()))

    def show(self, stage: Stage, pose: Take) -> None:
        """The path that is being drawn, or else the one that the chosen player follows. The `pose` is that player's."""
        self._start = pose.root[0] * [1, 1, 0]
        points = self._drawn()
        if not len(points) and self._node.chosen.path is not self._cleared_route:
            points = followed_route(self._node.chosen)
        if len(points) == 1:
            points = points + _DASH  # One point alone would not show.
        stage.show_line(
            "path", points + _ABOVE_FLOOR, looks.PATH_COLOUR, thickness=LINE_THICKNESS, segments=MOST_POINTS
        )

    def _drawn(self) -> Array:
        """The points (n, 3) that have been clicked. It works on copies, since clicks come in another thread."""
        clicks = self._points.copy()
        pushes = list(self._pushes)
        points = [point for click, point in clicks.items() if not any(map(click.is_same_as, pushes))]
        return np.reshape(points, (-1, 3))

    async def _press(self, event: viser.GuiEvent[Any]) -> None:
        if event.target.value == WALK:
            self._send()
        else:
            self._points = {}

    async def _add_point(self, event: viser.SceneClickEvent) -> None:
        origin = np.array(event.ray_origin)
        direction = np.array(event.ray_direction)
        if direction[2] < -LEAST_DIP and len(self._points) < MOST_POINTS:
            click = _Click(event.client_id, event.screen_pos, time.monotonic())
            self._points[click] = origin - direction * origin[2] / direction[2]

    def _send(self) -> None:
        points = list(self._drawn())
        self._points = {}
        self._pushes.clear()
        if not points:
            return
        if len(points) == 1:
            points = [self._start, *points]  # A path needs two.
        header = to_header(self._node.now())
        poses = [PoseStamped(header=header) for _ in points]
        for pose, point in zip(poses, points):
            filled(pose.pose.position, point)
        self._paths[self._node.chosen.prefix].publish(Path(header=header, poses=poses))
