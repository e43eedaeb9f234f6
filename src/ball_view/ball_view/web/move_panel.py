"""A button for each move, and the queue as the paper shows it: current in yellow, next in green, then those waiting."""

from collections.abc import Callable, Sequence
from html import escape

import viser


def _chip(name: str, role: str, colour: str, size: float) -> str:
    style = "display:inline-block;margin:2px;padding:4px 8px;border-radius:6px;color:#222;"
    style += f"background:{colour};font-size:{size}em"
    return f'<span data-role="{role}" title="{role}" style="{style}">{escape(name.replace("_", " "))}</span>'


def queue_html(current: str, following: str, waiting: Sequence[str]) -> str:
    rows = {
        "current": _chip(current or "…", "current", "#ffd84d", 1.15),
        "next": _chip(following or "…", "next", "#b9f0b0", 1.0),
        "waiting": "".join(_chip(move, "waiting", "#e6e8ee", 0.8) for move in waiting),
    }
    cells = "".join(f"<small>{title}</small><div>{chips}</div>" for title, chips in rows.items())
    # A fixed height keeps the buttons below from moving under the pointer.
    layout = "display:grid;grid-template:40px 36px 60px/4em 1fr;align-items:baseline;overflow:hidden;padding:0 12px"
    return f'<div style="{layout}">{cells}</div>'


class MovePanel:
    def __init__(self, server: viser.ViserServer, choose: Callable[[str], None]) -> None:
        self._gui, self._choose = server.gui, choose
        self._queue = server.gui.add_html(queue_html("", "", []), order=0)
        self._warnings = server.gui.add_html("", order=-2)
        self._folder = server.gui.add_folder("Moves", order=5)
        self._buttons: dict[str, viser.GuiButtonHandle] = {}

    def warn(self, troubles: Sequence[str]) -> None:
        style = "margin:4px 12px;padding:4px 8px;border-radius:6px;background:#ffd9d4;color:#611;font-size:13px"
        self._warnings.content = "".join(f'<div role="alert" style="{style}">{escape(text)}</div>' for text in troubles)

    def show(self, moves: Sequence[str], current: str, following: str, waiting: Sequence[str]) -> None:
        self._queue.content = queue_html(current, following, waiting)
        if list(self._buttons) == list(moves):
            return
        while self._buttons:
            self._buttons.popitem()[1].remove()
        with self._folder:
            for move in moves:
                self._buttons[move] = self._gui.add_button(move.replace("_", " "))
                self._buttons[move].on_click(lambda _, move=move: self._choose(move))  # type: ignore[misc]
