"""The viewer's controls for a replay. They appear once there is one."""

import math
import time

import viser
from ball_msgs.msg import Playback, PlaybackControl

from ball_ros import qos
from ball_view.nodes.watcher import Watcher

SPEEDS = ("0.1", "0.25", "0.5", "1", "2", "4")
HOLD_SECONDS = 0.5
"""After the slider has been moved, the replay leaves it alone for this long, so that it stays under the finger."""


class PlaybackPanel:
    def __init__(self, node: Watcher, server: viser.ViserServer) -> None:
        self._node = node
        self._controls = node.create_publisher(PlaybackControl, "playback_control", qos.STREAM)
        self._duration = 0.0
        self._held_until = 0.0
        self._folder = server.gui.add_folder("Replay", order=-1, visible=False)
        with self._folder:
            self._position = server.gui.add_html("")
            self._scrubber = server.gui.add_slider("", 0.0, 1.0, 0.01, 0.0, marks=())
            buttons = server.gui.add_button_group("", ("back", "pause", "play", "step"))
            with server.gui.add_form(None) as form:
                self._typed = server.gui.add_text("go to second", "", hint="Type a time, and press Enter")
            speeds = server.gui.add_button_group("", [f"{speed}x" for speed in SPEEDS])
        actions = {
            "back": (PlaybackControl.STEP, -1),
            "pause": (PlaybackControl.PAUSE, 0),
            "play": (PlaybackControl.PLAY, 0),
            "step": (PlaybackControl.STEP, 1),
        }

        # As coroutines these run at once and in order, before the next status can overwrite a value.
        @self._scrubber.on_update
        async def _(event: viser.GuiEvent[viser.GuiSliderHandle[float]]) -> None:
            if event.client:
                self._held_until = time.monotonic() + HOLD_SECONDS
                self._send(PlaybackControl.SEEK, event.target.value)

        form.on_submit(lambda _: self._go_to(self._typed.value))
        buttons.on_click(lambda _: self._send(*actions[buttons.value]))
        speeds.on_click(lambda _: self._send(PlaybackControl.SPEED, float(speeds.value.removesuffix("x"))))
        node.listen(Playback, "playback", self._show, qos.LATCHED)

    def _go_to(self, text: str) -> None:
        try:
            seconds = float(text.replace(",", "."))
        except ValueError:
            seconds = math.nan
        if 0 <= seconds <= self._duration:
            self._send(PlaybackControl.SEEK, seconds)
        else:
            self._node.director.note(f"The replay has no second “{text}”. Type a number from 0 to {self._duration:g}.")

    def _send(self, action: int, value: float) -> None:
        self._controls.publish(PlaybackControl(action=action, value=float(value)))

    def _show(self, playback: Playback) -> None:
        self._folder.visible = True
        self._duration = round(playback.duration + 0.005, 2)  # Rounded up, so that the end can be reached.
        self._scrubber.max = self._duration
        self._folder.label = "Replay: " + ("paused" if playback.paused else f"{playback.speed:g} x")
        self._position.content = f'<div data-role="position">{playback.position:.2f} of {self._duration:.2f} s</div>'
        position = round(playback.position, 2)
        if self._scrubber.value != position and time.monotonic() > self._held_until:
            self._scrubber.value = position  # type: ignore[misc]
