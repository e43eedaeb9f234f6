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
from ball_view.web.chart import REDRAW_SECONDS, Chart

LABELS_SHOWN = 3
LONGEST_LABEL = 60


class GesturePanel:
    def __init__(self, node: BallNode, server: viser.ViserServer) -> None:
        self._node = node
        self._recent: deque[str] = deque(maxlen=LABELS_SHOWN)
        self._signal_folder = server.gui.add_folder("Gestures", order=1, visible=False)
        self._shapes_folder = server.gui.add_folder("Shapes to draw", order=9, visible=False)
        with self._signal_folder:
            self._labels = server.gui.add_html(self._html())
            self._chart = Chart(server, {"forward": "#d6402a", "left": "#2a9d4b", "up (m/s²)": "#2a6fd6"}, (-25, 30))
        with self._shapes_folder:
            self._shapes = server.gui.add_html(shapes_svg(columns=4))
        node.listen(Imu, "imu/data_raw", self._show_sample, qos.RECENT)
        node.listen(Gesture, "gesture", self._show_gesture)
        node.wall_timer(REDRAW_SECONDS, self._chart.draw)

    def _show_sample(self, imu: Imu) -> None:
        if not self._signal_folder.visible:
            self._signal_folder.visible = True
            self._shapes_folder.visible = True
        stamp = nanoseconds(imu.header.stamp) or self._node.now()
        acceleration = imu.linear_acceleration
        self._chart.add(stamp / 1e9, (acceleration.x, acceleration.y, acceleration.z))

    def _show_gesture(self, gesture: Gesture) -> None:
        name = escape(gesture.label[:LONGEST_LABEL].replace("_", " "))
        figures = f"{gesture.confidence:.0%}, power {gesture.power:.1f}"
        self._recent.appendleft(f'<b data-role="gesture">{name}</b> {figures}')
        self._labels.content = self._html()
        self._shapes.content = shapes_svg(gesture.label, columns=4)

    def _html(self) -> str:
        rows = "".join(f'<div style="opacity:{1 - 0.35 * age}">{row}</div>' for age, row in enumerate(self._recent))
        return f'<div style="height:62px;padding:0 12px;font-size:13px;overflow:hidden">{rows or "none yet"}</div>'
