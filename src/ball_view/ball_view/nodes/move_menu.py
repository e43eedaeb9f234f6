"""A menu of the moves and controls for RViz, speaking the interactive-marker protocol under `menu/`."""

from collections.abc import Callable, Sequence
from functools import partial

from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import (
    InteractiveMarker,
    InteractiveMarkerControl,
    InteractiveMarkerFeedback,
    InteractiveMarkerUpdate,
    Marker,
    MenuEntry,
)
from visualization_msgs.srv import GetInteractiveMarkers

from ball_ros import qos
from ball_ros.convert import filled
from ball_ros.node import WORLD, BallNode
from ball_view.nodes.director import Director
from ball_view.nodes.player_watcher import PlayerWatcher

BUTTON_POSITION = (0.0, 1.2, 1.4)
"""Metres in the world: to the left of an avatar at the origin, and in RViz's first view."""
BUTTON_SIZE = (0.2, 0.2, 0.2)
LONGEST_MENU = 24
"""More moves than this overflow a laptop's screen, so those of each side then go into a submenu."""
SIDES = ("left", "right")
_TOP_LEVEL = 0


class MoveMenu:
    def __init__(self, node: BallNode, director: Director) -> None:
        self._director = director
        self._moves: list[tuple[str, list[str]]] = []
        self._controls: dict[str, Sequence[str]] = {}
        self._entries: list[MenuEntry] = []
        self._actions: dict[int, Callable[[], None]] = {}
        self._update = InteractiveMarkerUpdate(
            server_id=node.get_fully_qualified_name(), type=InteractiveMarkerUpdate.UPDATE
        )
        self._updates = node.create_publisher(InteractiveMarkerUpdate, "menu/update", qos.STREAM)
        node.create_service(GetInteractiveMarkers, "menu/get_interactive_markers", self._list)
        node.listen(InteractiveMarkerFeedback, "menu/feedback", self._select)

    def offer(self, players: Sequence[PlayerWatcher]) -> None:
        """The menu appears once there is an animator to take its requests, so a replay has none."""
        moves = [(player.name, list(player.state.moves)) for player in players]
        is_current = moves == self._moves and self._director.controls == self._controls
        if is_current or not any(own for _, own in moves) or not self._director.has_animator:
            return
        self._moves = moves
        self._controls = self._director.controls
        self._fill_entries(players)
        self._update.markers = [_button(self._entries)]
        self._update.seq_num += 1
        self._updates.publish(self._update)

    def _fill_entries(self, players: Sequence[PlayerWatcher]) -> None:
        """Each of several players has a submenu."""
        self._entries = []
        self._actions = {}
        for player in players:
            self._add_moves(player, self._add_entry(player.name, _TOP_LEVEL) if len(players) > 1 else _TOP_LEVEL)
        for title, controls in self._controls.items():
            group = self._add_entry(title, _TOP_LEVEL)
            for control in controls:
                self._actions[self._add_entry(control, group)] = partial(self._director.control, control)

    def _add_moves(self, player: PlayerWatcher, menu: int) -> None:
        submenus: dict[str, int] = {}
        for move in player.state.moves:
            side, _, kind = move.partition("_")
            parent = menu
            if len(player.state.moves) > LONGEST_MENU and side in SIDES and kind:
                if side not in submenus:
                    submenus[side] = self._add_entry(f"{side} side", menu)
                parent = submenus[side]
            self._actions[self._add_entry(move, parent)] = partial(self._director.perform, move, player.prefix)

    def _add_entry(self, title: str, parent: int) -> int:
        """Gives its id. Those count from 1."""
        self._entries.append(MenuEntry(id=len(self._entries) + 1, parent_id=parent, title=title))
        return len(self._entries)

    def _list(
        self, _: GetInteractiveMarkers.Request, response: GetInteractiveMarkers.Response
    ) -> GetInteractiveMarkers.Response:
        response.sequence_number = self._update.seq_num
        response.markers = self._update.markers
        return response

    def _select(self, feedback: InteractiveMarkerFeedback) -> None:
        if feedback.event_type == InteractiveMarkerFeedback.MENU_SELECT and feedback.menu_entry_id in self._actions:
            self._actions[feedback.menu_entry_id]()
            self._director.send_waiting()


def _button(entries: list[MenuEntry]) -> InteractiveMarker:
    cube = Marker(type=Marker.CUBE, color=ColorRGBA(r=0.2, g=0.7, b=0.4, a=1.0))
    filled(cube.scale, BUTTON_SIZE)
    control = InteractiveMarkerControl(
        name="menu", interaction_mode=InteractiveMarkerControl.MENU, always_visible=True, markers=[cube]
    )
    button = InteractiveMarker(name="moves", description="moves", scale=0.5, controls=[control], menu_entries=entries)
    button.header.frame_id = WORLD
    filled(button.pose.position, BUTTON_POSITION)
    return button
