"""The viewer's part for paths: click the floor to draw one."""

import numpy as np
import viser
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.publisher import Publisher

from ball_motion.rotations import Array
from ball_ros import qos
from ball_ros.convert import filled, to_header
from ball_view import looks
from ball_view.nodes.watcher import Watcher
from ball_view.web.stage import Stage

MOST_POINTS = 200
LEAST_DIP = 0.02
"""The sine of a ray's angle below the horizon. A flatter one meets the floor too far away to be meant."""
LINE_THICKNESS = 0.04
_ABOVE_FLOOR = np.array([0, 0, 0.01])
_DASH = np.array([[-0.1, 0, 0], [0.1, 0, 0]])


class PathPanel:
    def __init__(self, node: Watcher, server: viser.ViserServer) -> None:
        self._node = node
        self._points: list[Array] = []
        self._paths: dict[str, Publisher] = {}
        with server.gui.add_folder("Path", order=0.5):
            server.gui.add_markdown("Click the floor to draw a path.")
            server.gui.add_button("walk it").on_click(lambda _: self._send())
            server.gui.add_button("erase it").on_click(lambda _: self._points.clear())
        server.scene.on_click()(self._add_point)

    def add_player(self, prefix: str) -> None:
        self._paths[prefix] = self._node.create_publisher(Path, f"{prefix}path", qos.STREAM)

    def show(self, stage: Stage) -> None:
        """The path that is being drawn, or else the one that the chosen player follows."""
        points = np.array(self._points) if self._points else self._node.chosen.path
        if len(points) == 1:
            points = points + _DASH  # One point alone would not show.
        stage.show_line(
            "path", points + _ABOVE_FLOOR, looks.PATH_COLOUR, thickness=LINE_THICKNESS, segments=MOST_POINTS
        )

    def _add_point(self, event: viser.SceneClickEvent) -> None:
        origin = np.array(event.ray_origin)
        direction = np.array(event.ray_direction)
        if direction[2] < -LEAST_DIP and len(self._points) < MOST_POINTS:
            self._points.append(origin - direction * origin[2] / direction[2])

    def _send(self) -> None:
        points = self._points
        self._points = []
        if not points:
            return
        if len(points) == 1:
            points = [points[0], points[0]]  # A path needs two.
        header = to_header(self._node.now())
        poses = [PoseStamped(header=header) for _ in points]
        for pose, point in zip(poses, points):
            filled(pose.pose.position, point)
        self._paths[self._node.chosen.prefix].publish(Path(header=header, poses=poses))
