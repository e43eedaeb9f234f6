"""A menu of the moves for RViz, speaking the interactive-marker protocol under `menu/`."""

from collections.abc import Callable, Sequence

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


class MoveMenu:
    def __init__(self, node: BallNode, choose: Callable[[str], None]) -> None:
        self._choose = choose
        self._moves: list[str] = []
        self._update = InteractiveMarkerUpdate(
            server_id=node.get_fully_qualified_name(), type=InteractiveMarkerUpdate.UPDATE
        )
        self._updates = node.create_publisher(InteractiveMarkerUpdate, "menu/update", qos.STREAM)
        node.create_service(GetInteractiveMarkers, "menu/get_interactive_markers", self._list)
        node.listen(InteractiveMarkerFeedback, "menu/feedback", self._select)

    def offer(self, moves: Sequence[str]) -> None:
        if list(moves) == self._moves:
            return
        self._moves = list(moves)
        button = Marker(type=Marker.CUBE, color=ColorRGBA(r=0.2, g=0.7, b=0.4, a=1.0))
        filled(button.scale, (0.2, 0.2, 0.2))
        menu = InteractiveMarker(name="moves", description="moves", scale=0.5)
        menu.header.frame_id = WORLD
        filled(menu.pose.position, (0.0, 1.2, 1.4))
        mode = InteractiveMarkerControl.MENU
        menu.controls = [
            InteractiveMarkerControl(name="menu", interaction_mode=mode, always_visible=True, markers=[button])
        ]
        menu.menu_entries = [MenuEntry(id=number, title=move) for number, move in enumerate(moves, start=1)]
        self._update.markers = [menu]
        self._update.seq_num += 1
        self._updates.publish(self._update)

    def _list(
        self, _: GetInteractiveMarkers.Request, response: GetInteractiveMarkers.Response
    ) -> GetInteractiveMarkers.Response:
        response.sequence_number, response.markers = self._update.seq_num, self._update.markers
        return response

    def _select(self, feedback: InteractiveMarkerFeedback) -> None:
        if feedback.event_type == InteractiveMarkerFeedback.MENU_SELECT and 1 <= feedback.menu_entry_id <= len(
            self._moves
        ):
            self._choose(self._moves[feedback.menu_entry_id - 1])
