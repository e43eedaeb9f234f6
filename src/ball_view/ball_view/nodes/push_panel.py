"""The viewer's part for pushes: click a body part to push it away, or drag from it to push that way."""

from typing import Any

import numpy as np
import viser
from ball_msgs.msg import Push

from ball_motion import rotations as rot
from ball_ros import qos
from ball_ros.convert import filled, to_header
from ball_ros.node import BallNode
from ball_view.web.stage import Stage

IMPULSE_A_METRE = 120.0


class PushPanel:
    def __init__(self, node: BallNode, server: viser.ViserServer, stage: Stage) -> None:
        self._node, self._pushes = node, node.create_publisher(Push, "push", qos.STREAM)
        with server.gui.add_folder("Push: click or drag the body", order=7):
            self._size = server.gui.add_slider("N s", 5, 400, 5, 50)
        stage.on_body = self._click, self._drag

    def _click(self, joint: str, event: viser.SceneNodePointerEvent[Any]) -> None:
        self._send(joint, rot.unit(np.multiply(event.ray_direction, [1, 1, 0])) * self._size.value)

    def _drag(self, joint: str, event: viser.SceneNodeDragEvent[Any]) -> None:
        if event.phase == "end":
            self._send(joint, (np.subtract(event.end_position, event.start_position) * IMPULSE_A_METRE).clip(-400, 400))

    def _send(self, joint: str, impulse: np.ndarray) -> None:
        push = Push(header=to_header(self._node.now()), joint=joint)
        filled(push.impulse, impulse)
        self._pushes.publish(push)
