"""The page's controls and move buttons, and the queue as the paper shows it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Any

import viser

SIDES = ("left", "right")


class MovePanel:
    """A click on a move calls `perform` with its name, and a click on a control calls `control`."""

    def __init__(
        self, server: viser.ViserServer, perform: Callable[[str], None], control: Callable[[str], None]
    ) -> None:
        self._gui = server.gui
        self._perform = perform
        self._control = control
        self._controls: Mapping[str, Sequence[str]] = {}
        self._control_groups: list[viser.GuiButtonGroupHandle] = []
        self._queue = server.gui.add_html("", order=0)
        self._folder = server.gui.add_folder(None, order=0.4, visible=False)
        self._moves: list[str] = []
        self._groups: list[viser.GuiButtonGroupHandle] = []

    def show_queue(self, current: str, following: str, waiting: Sequence[str]) -> None:
        self._queue.content = queue_html(current, following, waiting)

    def hide_queue(self) -> None:
        self._queue.content = ""

    def offer_controls(self, controls: Mapping[str, Sequence[str]]) -> None:
        """A row of buttons for each title."""
        if controls == self._controls:
            return
        self._controls = controls
        for group in self._control_groups:
            group.remove()
        self._control_groups = [
            self._add_group(title, names, self._control, order=0.6 + row / 100)
            for row, (title, names) in enumerate(controls.items())
        ]

    def offer(self, moves: Sequence[str], *, enabled: bool) -> None:
        """Unless `enabled`, as in a replay, no button is shown."""
        self._folder.visible = enabled
        if list(moves) == self._moves:
            return
        self._moves = list(moves)
        for group in self._groups:
            group.remove()
        with self._folder:
            self._groups = [self._add_group("", names, self._perform) for names in group_by_side(moves).values()]

    def _add_group(
        self, label: str, names: Sequence[str], choose: Callable[[str], None], order: float | None = None
    ) -> viser.GuiButtonGroupHandle:
        by_title = {_title(name): name for name in names}
        group = self._gui.add_button_group(label, list(by_title), order=order)
        group.on_click(partial(_on_click, by_title, choose))
        return group


async def _on_click(by_title: dict[str, str], choose: Callable[[str], None], event: Any) -> None:
    """As a coroutine it runs at once, before another click in the group can change the value."""
    if event.target.value in by_title:
        choose(by_title[event.target.value])


def group_by_side(moves: Sequence[str]) -> dict[str, list[str]]:
    """The moves of no side, then the left ones, then the right ones. The page wraps each group's buttons."""
    groups: dict[str, list[str]] = {label: [] for label in ("general", *SIDES)}
    for move in moves:
        side, _, kind = move.partition("_")
        groups[side if side in SIDES and kind else "general"].append(move)
    return {label: group for label, group in groups.items() if group}


def queue_html(current: str, following: str, waiting: Sequence[str]) -> str:
    """The current move in yellow, the next in green, and then those that wait."""
    columns = {
        "now": _chip(current or "…", "current"),
        "next": _chip(following or "…", "next"),
        f"waiting: {len(waiting)}": "".join(_chip(move, "waiting") for move in waiting),
    }
    cells = "".join(f"<small>{title}</small><div>{chips}</div>" for title, chips in columns.items())
    return f'<div data-role="queue">{cells}</div>'


def _title(name: str) -> str:
    return name.replace("_", " ")


def _chip(name: str, role: str) -> str:
    return f'<span data-role="{role}">{escape(_title(name))}</span>'
