"""The viewer's part for juggling by hand: the count, the muscles, and handles for the mouse."""

import time
from functools import partial
from typing import Any

import numpy as np
import viser
from ball_msgs.msg import TrackedHands

from ball_motion.hands import SIGNS, USUAL_SPACING, Hand
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import nanoseconds
from ball_ros.hand_messages import encode_hands
from ball_view import looks
from ball_view.nodes.watcher import Watcher
from ball_view.web.chart import REDRAW_SECONDS, Chart
from ball_view.web.stage import Stage

MOUSE_RATE = 60.0
"""Samples of the hands a second."""
EASING_HALF_LIFE = 0.035
"""Seconds, of each of the two lags between the pointer and the hand."""
LONGEST_CATCH_UP = 0.5
"""Seconds."""
FURTHEST_DRAG = 0.4
"""Metres from its rest, along each axis."""
FASTEST_HAND = 1.8
"""m/s. A flick crosses half a metre of the scene at once, which no juggler's hand does."""
FOLLOW_THROUGH_SECONDS = 0.12
"""How long a hand goes on after it is let go. A flick is over before the lags have brought the hand up to speed."""
HANDLE_RADIUS = 0.15
"""Metres. On a phone that is a fingertip's width, which is enough to grab while the hand moves."""

# The trailing space tells the two triceps apart.
_MUSCLE_LINES = {"left biceps": "#d6402a", "triceps": "#f0a090", "right biceps": "#2a6fd6", "triceps ": "#9dbdf0"}
_SITESWAP_HINT = "A siteswap: each digit is the beats until that ball is thrown again. Try 3, 441 or 531"
_REST = np.outer(SIGNS, [0, USUAL_SPACING / 2, 0])


class HandPanel:
    def __init__(self, node: Watcher, server: viser.ViserServer, *, mouse: bool) -> None:
        self._node = node
        self._folder = server.gui.add_folder("Hands", order=2, visible=False)
        with self._folder:
            self._count = server.gui.add_html("")
            self._chart = Chart(server, _MUSCLE_LINES, (0, 1))
            self._siteswap = server.gui.add_text("pattern", "423", hint=_SITESWAP_HINT)
            self._play = server.gui.add_button("play it")
        self._play.on_click(lambda _: node.director.perform(self._siteswap.value, node.chosen.prefix))
        node.wall_timer(REDRAW_SECONDS, self._chart.draw)
        self._mouse = _MouseHands(node, server) if mouse else None

    def show(self, stage: Stage, pose: Take) -> None:
        if self._mouse:
            self._mouse.show(pose)
        muscles = self._node.muscles
        if len(muscles.activations) != len(_MUSCLE_LINES):
            return
        self._folder.visible = True
        self._siteswap.visible = self._play.visible = not self._node.is_replay
        self._chart.add(nanoseconds(muscles.header.stamp) / 1e9, muscles.activations)
        tally = self._node.first.tally
        count = f'<b data-role="catches">{tally.catches}</b> catches, {tally.drops} drops, best run {tally.best}'
        self._count.content = f'<div style="padding:0 12px;font-size:14px">{count}</div>'
        stage.show_muscles(pose, [looks.muscle_colour(activation) for activation in muscles.activations])


class _MouseHands:
    """A handle on each hand. Drag it up quickly to throw; let go, and the hand goes back to rest."""

    def __init__(self, node: Watcher, server: viser.ViserServer) -> None:
        self._node = node
        self._publisher = node.create_publisher(TrackedHands, "tracked_hands", qos.STREAM)
        # Each of these has a row for the left hand and one for the right, in metres.
        self._grabbed_at = np.zeros((2, 3))
        self._goals = _REST.copy()
        self._half_eased = _REST.copy()
        self._palms = _REST.copy()
        self._rests_from = np.zeros(2)
        """For each hand, the second of the monotonic clock from which it goes back to rest."""
        self._sent = time.monotonic()
        self._handles = [
            server.scene.add_icosphere(f"/handle{side}", HANDLE_RADIUS, (40, 220, 160), opacity=0.35) for side in (0, 1)
        ]
        # viser compares handles by their looks, so these two are equal: each callback is told its side.
        for side, handle in enumerate(self._handles):
            handle.on_drag(partial(self._drag, side))
        server.on_client_disconnect(lambda _: self._rests_from.fill(0))
        node.wall_timer(1 / MOUSE_RATE, self._send)

    def show(self, pose: Take) -> None:
        for handle, joint in zip(self._handles, ("l_hand", "r_hand")):
            handle.position = pose.position(joint)[0]

    async def _drag(self, side: int, event: viser.SceneNodeDragEvent[Any]) -> None:
        if event.phase == "start":
            self._grabbed_at[side] = event.start_position
        self._goals[side] = _REST[side] + (event.end_position - self._grabbed_at[side])
        self._rests_from[side] = time.monotonic() + FOLLOW_THROUGH_SECONDS if event.phase == "end" else np.inf

    def _send(self) -> None:
        """A busy viewer sends the samples that it has missed, or the animator would take the hands for lost."""
        now = time.monotonic()
        stamp = self._node.now()
        goals = np.where(self._sent < self._rests_from[:, None], self._goals, _REST)
        elapsed = min(now - self._sent, LONGEST_CATCH_UP)
        self._sent = now
        count = max(round(elapsed * MOUSE_RATE), 1)
        step = elapsed / count
        for steps_ago in reversed(range(count)):
            self._ease(goals.clip(-FURTHEST_DRAG, FURTHEST_DRAG), step)
            hands = [Hand(side, palm) for side, palm in zip("lr", self._palms)]
            sample_stamp = max(stamp - round(steps_ago * step * 1e9), 0)
            self._publisher.publish(encode_hands(hands, sample_stamp, self._node.frame("tracker")))

    def _ease(self, goals: Array, seconds: float) -> None:
        """Drags come about 20 times a second: two lags in a row make a smooth stroke of them."""
        share = 1 - 0.5 ** (seconds / EASING_HALF_LIFE)
        step = share * (goals - self._half_eased)
        self._half_eased += step.clip(-FASTEST_HAND * seconds, FASTEST_HAND * seconds)
        self._palms += share * (self._half_eased - self._palms)
