"""The viewer's part for gestures: the live signal, each label, and the shapes. It appears with either."""

from collections import deque
from functools import partial
from html import escape

import numpy as np
import viser
from ball_msgs.msg import Gesture, RecentGestures
from sensor_msgs.msg import Imu

from ball_analysis.imu_units import AccelerationUnit
from ball_ros import qos
from ball_ros.convert import nanoseconds
from ball_view.gesture_plots import shapes_svg
from ball_view.nodes.watcher import Watcher
from ball_view.web.chart import REDRAW_SECONDS, Chart

LABELS_SHOWN = 3
LONGEST_LABEL = 60


class GesturePanel:
    def __init__(self, node: Watcher, server: viser.ViserServer) -> None:
        self._node = node
        self._recent: deque[str] = deque(maxlen=LABELS_SHOWN)
        self._is_replayed = False
        self._signal_folder = server.gui.add_folder("Gestures", order=1, visible=False)
        self._shapes_folder = server.gui.add_folder("Shapes to draw", order=9, visible=False)
        with self._signal_folder:
            self._labels = server.gui.add_html(self._html())
            self._chart = Chart(server, {"forward": "#d6402a", "left": "#2a9d4b", "up (m/s²)": "#2a6fd6"}, (-25, 30))
        with self._shapes_folder:
            self._shapes = server.gui.add_html(shapes_svg(columns=4))
        node.listen(RecentGestures, "recent_gestures", self._show_replayed, qos.LATCHED)
        node.wall_timer(REDRAW_SECONDS, self._chart.draw)

    def add_player(self, prefix: str) -> None:
        """The chart has the chosen player's signal, and the labels are anyone's."""
        self._node.listen(
            Imu, f"{prefix}imu/data_raw", partial(self._show_sample, prefix, AccelerationUnit()), qos.RECENT
        )
        self._node.listen(Gesture, f"{prefix}gesture", partial(self._show_gesture, prefix))

    def _appear(self) -> None:
        if not self._signal_folder.visible:
            self._signal_folder.visible = True
            self._shapes_folder.visible = True

    def _show_sample(self, prefix: str, unit: AccelerationUnit, imu: Imu) -> None:
        self._appear()
        if prefix != self._node.chosen.prefix:
            return
        stamp = nanoseconds(imu.header.stamp) or self._node.now()
        acceleration = imu.linear_acceleration
        values = acceleration.x, acceleration.y, acceleration.z
        if np.isfinite(values).all():
            self._chart.add(stamp / 1e9, unit.in_si(stamp / 1e9, values))

    def _show_gesture(self, prefix: str, gesture: Gesture) -> None:
        if not self._is_replayed:
            self._recent.appendleft(_row(prefix, gesture))
            self._show_recent(gesture.label)

    def _show_replayed(self, recent: RecentGestures) -> None:
        """A replay can be anywhere in its bag, so it gives the whole list."""
        self._is_replayed = True
        self._recent.clear()
        for topic, gesture in zip(recent.topics, recent.gestures):
            self._recent.appendleft(_row(topic.removesuffix("gesture"), gesture))
        self._show_recent(recent.gestures[-1].label if recent.gestures else "")

    def _show_recent(self, newest: str) -> None:
        if self._recent:  # A paused replay sends no signal.
            self._appear()
        self._labels.content = self._html()
        self._shapes.content = shapes_svg(newest, columns=4)

    def _html(self) -> str:
        rows = "".join(f'<div style="opacity:{1 - 0.35 * age}">{row}</div>' for age, row in enumerate(self._recent))
        return f'<div style="height:62px;padding:0 12px;font-size:13px;overflow:hidden">{rows or "none yet"}</div>'


def _row(prefix: str, gesture: Gesture) -> str:
    name = escape(prefix + gesture.label[:LONGEST_LABEL].replace("_", " "))
    return f'<b data-role="gesture">{name}</b> {gesture.confidence:.0%} sure, power {gesture.power:.1f}'
