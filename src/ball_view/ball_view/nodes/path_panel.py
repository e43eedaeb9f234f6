"""The viewer's part for paths: click the floor to draw one."""

import numpy as np
import viser
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path

from ball_ros import qos
from ball_ros.convert import filled, to_header
from ball_view import looks
from ball_view.nodes.watcher import Watcher
from ball_view.web.stage import Stage


class PathPanel:
    def __init__(self, node: Watcher, server: viser.ViserServer) -> None:
        self._node, self._points = node, list[np.ndarray]()
        self._paths = node.create_publisher(Path, "path", qos.STREAM)
        with server.gui.add_folder("Path", order=0.5):
            server.gui.add_markdown("Click the floor to draw a path.")
            server.gui.add_button("walk it").on_click(lambda _: self._send())
            server.gui.add_button("clear").on_click(lambda _: self._points.clear())
        server.scene.on_click()(self._add)

    def show(self, stage: Stage) -> None:
        points = np.array(self._points) if self._points else self._node.path
        lone = np.array([[-0.1, 0, 0], [0.1, 0, 0]]) if len(points) == 1 else 0
        stage.show_line("path", points + lone + [0, 0, 0.01], looks.PATH_COLOUR, thickness=0.04, segments=200)

    def _add(self, event: viser.SceneClickEvent) -> None:
        origin, direction = np.array(event.ray_origin), np.array(event.ray_direction)
        if direction[2] < -0.02 and len(self._points) < 200:
            self._points.append(origin - direction * origin[2] / direction[2])

    def _send(self) -> None:
        points, self._points, header = self._points, [], to_header(self._node.now())
        poses = [PoseStamped(header=header) for _ in points]
        for pose, point in zip(poses, points):
            filled(pose.pose.position, point)
        if poses:
            self._paths.publish(Path(header=header, poses=poses * (1 + (len(poses) == 1))))
