"""The viewer's part for juggling by hand: the count, the muscles, and handles for the mouse."""

from typing import Any

import numpy as np
import viser
from ball_msgs.msg import TrackedHands

from ball_motion.hands import SIGNS, USUAL_SPACING, Hand
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import nanoseconds
from ball_ros.hand_messages import encode_hands
from ball_view import looks
from ball_view.nodes.watcher import Watcher
from ball_view.web.chart import Chart
from ball_view.web.stage import Stage

_LINES = {"left biceps": "#d6402a", "triceps": "#f0a090", "right biceps": "#2a6fd6", "triceps ": "#9dbdf0"}
_REST = np.outer(SIGNS, [0, USUAL_SPACING / 2, 0])


class HandPanel:
    def __init__(self, node: Watcher, server: viser.ViserServer, *, mouse: bool) -> None:
        self._node, self._folder = node, server.gui.add_folder("Hands", order=2, visible=False)
        with self._folder:
            self._count, self._chart = server.gui.add_html(""), Chart(server, _LINES, (0, 1))
            siteswap = server.gui.add_text("siteswap", "423")
            server.gui.add_button("play it").on_click(lambda _: node.request(siteswap.value))
        node.wall_timer(0.1, self._chart.draw)
        self._mouse = _Mouse(node, server) if mouse else None

    def show(self, stage: Stage, pose: Take) -> None:
        muscles, tally = self._node.muscles, self._node.tally
        if self._mouse:
            self._mouse.show(pose)
        if len(muscles.activations) != len(_LINES):
            return
        self._folder.visible = True
        self._chart.add(nanoseconds(muscles.header.stamp) / 1e9, muscles.activations)
        count = f'<b data-role="catches">{tally.catches}</b> catches, {tally.drops} drops, best run {tally.best}'
        self._count.content = f'<div style="padding:0 12px;font-size:14px">{count}</div>'
        for number, (joint, ends, radius) in enumerate(looks.muscle_patches(pose.skeleton)):
            placed = np.concatenate([pose.point(joint, end) for end in ends])
            stage.show_capsule(f"muscle{number}", placed, radius, looks.muscle_colour(muscles.activations[number]))


class _Mouse:
    """A handle on each hand. Drag it up quickly to throw; let go, and the hand goes back to rest."""

    def __init__(self, node: Watcher, server: viser.ViserServer) -> None:
        self._node, self._publisher = node, node.create_publisher(TrackedHands, "tracked_hands", qos.STREAM)
        self._wanted, self._eased, self._grabbed = _REST.copy(), np.array([_REST, _REST]), np.zeros((2, 3))
        self._handles = [
            server.scene.add_icosphere(f"/handle{side}", 0.11, (40, 220, 160), opacity=0.35) for side in (0, 1)
        ]
        for handle in self._handles:
            handle.on_drag(self._drag)
        server.on_client_disconnect(lambda _: np.copyto(self._wanted, _REST))
        node.wall_timer(1 / 60, self._send)

    def show(self, pose: Take) -> None:
        for handle, joint in zip(self._handles, ("l_hand", "r_hand")):
            handle.position = pose.position(joint)[0]

    async def _drag(self, event: viser.SceneNodeDragEvent[Any]) -> None:
        side = self._handles.index(event.target)
        if event.phase == "start":
            self._grabbed[side] = event.start_position
        self._wanted[side] = _REST[side] + (event.end_position - self._grabbed[side]) * (event.phase != "end")

    def _send(self) -> None:
        # Drags come about 20 times a second: two lags in a row make a smooth stroke of them.
        self._eased += 0.3 * (np.array([self._wanted.clip(-1, 1), self._eased[0]]) - self._eased)
        hands = [Hand(side, palm) for side, palm in zip("lr", self._eased[1])]
        self._publisher.publish(encode_hands(hands, self._node.now(), self._node.frame("tracker")))
