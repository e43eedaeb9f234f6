"""The page's alerts, controls and move buttons, and the queue as the paper shows it."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

import viser

ROW_CHARACTERS = 40
"""How much text fits across the panel. A button's margins take as much room as BUTTON_CHARACTERS."""
BUTTON_CHARACTERS = 4
_CHIP_STYLE = "display:inline-block;margin:2px;padding:4px 8px;border-radius:6px;color:#222"
_ALERT_STYLE = "margin:4px 12px;padding:4px 8px;border-radius:6px;background:#ffd9d4;color:#611;font-size:13px"
# A fixed height keeps the buttons below from moving under the pointer.
_QUEUE_STYLE = "display:grid;grid-template:40px 36px 60px/4em 1fr;align-items:baseline;overflow:hidden;padding:0 12px"


class MovePanel:
    """A click on a move calls `perform` with its name, and a click on one of the `controls` calls `control`."""

    def __init__(
        self,
        server: viser.ViserServer,
        perform: Callable[[str], None],
        controls: Sequence[str],
        control: Callable[[str], None],
    ) -> None:
        self._gui = server.gui
        self._perform = perform
        self._alerts = server.gui.add_html("", order=-2)
        self._controls = self._add_row(controls, control, order=-0.5)
        self._controls.visible = False
        self._queue = server.gui.add_html(queue_html("", "", []), order=0)
        self._folder = server.gui.add_folder("Moves", order=0.7, visible=False)
        self._moves: list[str] = []
        self._rows: list[viser.GuiButtonGroupHandle] = []

    def show_alerts(self, alerts: Sequence[str]) -> None:
        boxes = (f'<div role="alert" style="{_ALERT_STYLE}">{escape(text)}</div>' for text in alerts)
        self._alerts.content = "".join(boxes)

    def show_queue(self, current: str, following: str, waiting: Sequence[str]) -> None:
        self._queue.content = queue_html(current, following, waiting)

    def offer(self, moves: Sequence[str], *, enabled: bool) -> None:
        """Unless `enabled`, as in a replay, no button is shown."""
        if self._controls.visible != enabled:
            self._controls.visible = enabled
            self._folder.visible = enabled
        if list(moves) == self._moves:
            return
        self._moves = list(moves)
        for row in self._rows:
            row.remove()
        with self._folder:
            self._rows = [self._add_row(row, self._perform) for row in arrange_in_rows(moves)]

    def _add_row(
        self, names: Sequence[str], choose: Callable[[str], None], order: float | None = None
    ) -> viser.GuiButtonGroupHandle:
        by_title = {_title(name): name for name in names}
        row = self._gui.add_button_group(None, list(by_title), order=order)  # type: ignore[arg-type]
        row.on_click(partial(_on_click, by_title, choose))
        return row


async def _on_click(by_title: dict[str, str], choose: Callable[[str], None], event: Any) -> None:
    """As a coroutine it runs at once, before another click in the row can change the value."""
    if event.target.value in by_title:
        choose(by_title[event.target.value])


def arrange_in_rows(moves: Sequence[str]) -> list[list[str]]:
    """A move's left and right form share a row of their own, and come after the others, which are packed."""
    pairs = [
        [move, twin]
        for move in moves
        if move.startswith("left_") and (twin := move.replace("left_", "right_", 1)) in moves
    ]
    paired = {move for pair in pairs for move in pair}
    rows: list[list[str]] = []
    for move in moves:
        if move in paired:
            continue
        if not rows or sum(len(name) + BUTTON_CHARACTERS for name in [*rows[-1], move]) > ROW_CHARACTERS:
            rows.append([])
        rows[-1].append(move)
    return rows + pairs


def queue_html(current: str, following: str, waiting: Sequence[str]) -> str:
    """The current move in yellow, the next in green, and then those that wait."""
    rows = {
        "current": _chip(current or "…", "current", "#ffd84d", size=1.15),
        "next": _chip(following or "…", "next", "#b9f0b0", size=1.0),
        "waiting": "".join(_chip(move, "waiting", "#e6e8ee", size=0.8) for move in waiting),
    }
    cells = "".join(f"<small>{title}</small><div>{chips}</div>" for title, chips in rows.items())
    return f'<div style="{_QUEUE_STYLE}">{cells}</div>'


def _title(name: str) -> str:
    return name.replace("_", " ")


def _chip(name: str, role: str, colour: str, *, size: float) -> str:
    style = f"{_CHIP_STYLE};background:{colour};font-size:{size}em"
    return f'<span data-role="{role}" title="{role}" style="{style}">{escape(_title(name))}</span>'
