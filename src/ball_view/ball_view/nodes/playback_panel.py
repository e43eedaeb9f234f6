"""The viewer's controls for a replay. They appear once there is one."""

import viser
from ball_msgs.msg import Playback, PlaybackControl

from ball_ros import qos
from ball_ros.node import BallNode

SPEEDS = ("0.1", "0.25", "0.5", "1", "2", "4")


class PlaybackPanel:
    def __init__(self, node: BallNode, server: viser.ViserServer) -> None:
        self._controls = node.create_publisher(PlaybackControl, "playback_control", qos.STREAM)
        self._folder = server.gui.add_folder("Replay", order=-1, visible=False)
        with self._folder:
            self._scrubber = server.gui.add_slider("seconds", 0.0, 1.0, 0.01, 0.0)
            buttons = server.gui.add_button_group("play", ("back", "pause", "play", "step"))
            speeds = server.gui.add_button_group("speed", SPEEDS)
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
                self._send(PlaybackControl.SEEK, event.target.value)

        buttons.on_click(lambda _: self._send(*actions[buttons.value]))
        speeds.on_click(lambda _: self._send(PlaybackControl.SPEED, float(speeds.value)))
        node.listen(Playback, "playback", self._show, qos.LATCHED)

    def _send(self, action: int, value: float) -> None:
        self._controls.publish(PlaybackControl(action=action, value=float(value)))

    def _show(self, playback: Playback) -> None:
        self._folder.visible = True
        self._scrubber.max = round(playback.duration + 0.005, 2)  # Rounded up, so that the end can be reached.
        self._folder.label = "Replay: " + ("paused" if playback.paused else f"{playback.speed:g} x")
        if self._scrubber.value != (position := round(playback.position, 2)):
            self._scrubber.value = position  # type: ignore[misc]
