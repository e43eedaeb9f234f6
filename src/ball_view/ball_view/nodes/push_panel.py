"""The viewer's part for pushes: click any player's body to push it away, or drag from it to push that way."""

from collections.abc import Callable
from typing import Any

import numpy as np
import viser
from ball_msgs.msg import Push
from rclpy.publisher import Publisher

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_ros import qos
from ball_ros.convert import filled, to_header
from ball_ros.node import BallNode
from ball_view.web.stage import Stage

# Impulses are in newton seconds.
USUAL_IMPULSE = 50
STRONGEST_IMPULSE = 400
IMPULSE_A_METRE = 120.0
"""Of a drag. One as long as the avatar is tall knocks it down."""


class PushPanel:
    def __init__(self, node: BallNode, server: viser.ViserServer, stage: Stage) -> None:
        self.on_click: Callable[[viser.SceneNodePointerEvent[Any]], None] | None = None
        """It is told of each click that has pushed."""
        self._node = node
        self._pushes: dict[str, Publisher] = {}
        self._folder = server.gui.add_folder("Push: tap or drag the body", order=7, visible=False)
        with self._folder:
            self._size = server.gui.add_slider(
                "strength", min=5, max=STRONGEST_IMPULSE, step=5, initial_value=USUAL_IMPULSE
            )
            self._size.hint = "The impulse of a tap, in newton seconds"
        stage.on_body_click = self._click
        stage.on_body_drag = self._drag

    def add_player(self, prefix: str) -> None:
        self._pushes[prefix] = self._node.create_publisher(Push, f"{prefix}push", qos.STREAM)

    def show(self) -> None:
        """Call it once there is a body to push."""
        self._folder.visible = True

    def _click(self, prefix: str, joint: str, event: viser.SceneNodePointerEvent[Any]) -> None:
        level_direction = rot.unit(np.multiply(event.ray_direction, [1, 1, 0]))
        self._send(prefix, joint, level_direction * self._size.value)
        if self.on_click:
            self.on_click(event)

    def _drag(self, prefix: str, joint: str, event: viser.SceneNodeDragEvent[Any]) -> None:
        if event.phase == "end":
            impulse = np.subtract(event.end_position, event.start_position) * IMPULSE_A_METRE
            self._send(prefix, joint, impulse.clip(-STRONGEST_IMPULSE, STRONGEST_IMPULSE))

    def _send(self, prefix: str, joint: str, impulse: Array) -> None:
        push = Push(header=to_header(self._node.now()), joint=joint)
        filled(push.impulse, impulse)
        self._pushes[prefix].publish(push)
