"""The viewer's part for gestures: the live signal, each label, and the shapes. It appears with the signal."""

from collections import deque
from html import escape

import viser
from ball_msgs.msg import Gesture
from sensor_msgs.msg import Imu

from ball_ros import qos
from ball_ros.convert import nanoseconds
from ball_ros.node import BallNode
from ball_view.gesture_plots import shapes_svg
from ball_view.web.chart import Chart


class GesturePanel:
    def __init__(self, node: BallNode, server: viser.ViserServer) -> None:
        self._node, self._seen = node, deque[str](maxlen=3)
        self._folders = [
            server.gui.add_folder(title, order=order, visible=False)
            for title, order in (("Gestures", 1), ("Shapes to draw", 9))
        ]
        with self._folders[0]:
            self._labels = server.gui.add_html(self._html())
            self._chart = Chart(server, {"forward": "#d6402a", "left": "#2a9d4b", "up (m/s²)": "#2a6fd6"}, (-25, 30))
        with self._folders[1]:
            self._shapes = server.gui.add_html(shapes_svg(columns=4))
        node.listen(Imu, "imu/data_raw", self._feel, qos.RECENT)
        node.listen(Gesture, "gesture", self._name)
        node.wall_timer(0.1, self._chart.draw)

    def _feel(self, imu: Imu) -> None:
        for folder in self._folders:
            if not folder.visible:
                folder.visible = True
        felt = imu.linear_acceleration
        self._chart.add((nanoseconds(imu.header.stamp) or self._node.now()) / 1e9, (felt.x, felt.y, felt.z))

    def _name(self, gesture: Gesture) -> None:
        name = escape(gesture.label[:60].replace("_", " "))
        self._seen.appendleft(f'<b data-role="gesture">{name}</b> {gesture.confidence:.0%}, power {gesture.power:.1f}')
        self._labels.content, self._shapes.content = self._html(), shapes_svg(gesture.label, columns=4)

    def _html(self) -> str:
        rows = "".join(f'<div style="opacity:{1 - 0.35 * age}">{row}</div>' for age, row in enumerate(self._seen))
        return f'<div style="height:62px;padding:0 12px;font-size:13px;overflow:hidden">{rows or "none yet"}</div>'
