"""The viewer's switch for the demo sensors. It says whether one is driving, and appears only if one runs."""

import time
from functools import partial

import viser
from rclpy.client import Client
from std_msgs.msg import String
from std_srvs.srv import Trigger

from ball_ros import qos
from ball_ros.demo import DISABLE, DRIVING, ENABLE, GIVE_WAY, OFF, STATE_TOPIC, WAITING
from ball_view.nodes.player_watcher import PlayerWatcher
from ball_view.nodes.watcher import Watcher

TICK_SECONDS = 0.2
HALT_SECONDS = 2.0
"""A gesture that the demo has just made can still set the avatar off for this long."""
STAND = "stand"
_STAYS = (STAND, "path")
"""What is not halted. A path is a person's own."""
_LABELS = {
    DRIVING: "A demo is playing. Tap to stop it",
    WAITING: "Demo waits for you. Tap to stop it",
    OFF: "The demo is off. Tap to start it",
}


class DemoPanel:
    """viser's threads only leave a note of what a person did. The node's own thread then acts on it."""

    def __init__(self, node: Watcher, server: viser.ViserServer) -> None:
        self._node = node
        self._services: dict[str, dict[str, Client]] = {}
        self._states: dict[str, str] = {}
        self._is_tapped = False
        self._has_input = False
        self._was_drawing = False
        self._halts_until: dict[PlayerWatcher, float] = {}
        self.is_drawing = False
        """Set it while a path is being drawn. The demo then stays quiet, and the avatar stands."""
        self._button = server.gui.add_button(_LABELS[DRIVING], order=-1.95, visible=False)
        self._button.on_click(lambda _: setattr(self, "_is_tapped", True))
        node.wall_timer(TICK_SECONDS, self._tick)

    def add_player(self, prefix: str) -> None:
        names = (ENABLE, DISABLE, GIVE_WAY)
        self._services[prefix] = {name: self._node.create_client(Trigger, prefix + name) for name in names}
        self._node.listen(String, prefix + STATE_TOPIC, partial(self._take_state, prefix), qos.LATCHED)

    def give_way(self) -> None:
        """Call it for an input that the demo cannot hear on a topic."""
        self._has_input = True

    def _take_state(self, prefix: str, state: String) -> None:
        self._states[prefix] = state.data

    def _tick(self) -> None:
        # A replay has a demo's states too, but not its services.
        running = [player for player in self._node.players if self._has_demo(player)]
        states = {self._states[player.prefix] for player in running}
        state = next((state for state in (DRIVING, WAITING) if state in states), OFF)
        self._button.visible = bool(running)
        self._button.label = _LABELS[state]
        self._button.color = "orange" if state == DRIVING else "gray"

        if self._is_tapped:
            self._is_tapped = False
            self.stop_halting()
            for player in running:
                self._call(player, ENABLE if state == OFF else DISABLE)
                if self._states[player.prefix] == DRIVING:
                    self._halt(player)
        chosen = self._node.chosen
        if chosen in running and (self._has_input or self.is_drawing):
            self._call(chosen, GIVE_WAY)
        if self.is_drawing and not self._was_drawing and chosen in running:
            self._halt(chosen)
        self._has_input = False
        self._was_drawing = self.is_drawing
        self._keep_halting()

    def _has_demo(self, player: PlayerWatcher) -> bool:
        return player.prefix in self._states and self._services[player.prefix][DISABLE].service_is_ready()

    def _call(self, player: PlayerWatcher, name: str) -> None:
        self._services[player.prefix][name].call_async(Trigger.Request())

    def _halt(self, player: PlayerWatcher) -> None:
        """A walk that the demo began would go on without it."""
        if STAND in player.state.moves:
            self._halts_until[player] = time.monotonic() + HALT_SECONDS

    def stop_halting(self) -> None:
        """Call it when a person asks for a move, which must not be cut short."""
        self._halts_until = {}

    def _keep_halting(self) -> None:
        for player, until in self._halts_until.items():
            is_asked = STAND in (player.state.next_move, *player.queue.moves[-1:])
            if time.monotonic() < until and player.state.move not in _STAYS and not is_asked:
                self._node.director.perform(STAND, player.prefix)
