"""The page's score, and its choice of the player who is directed. A player who is alone has neither."""

from collections.abc import Mapping, Sequence
from html import escape

import viser

from ball_view import looks

_ROW_STYLE = "display:flex;flex-wrap:wrap;gap:4px 16px;padding:4px 12px;font-size:15px"
_SHIRT_STYLE = "display:inline-block;width:.8em;height:.8em;margin-right:5px;border-radius:50%;border:1px solid #888"


class TeamPanel:
    def __init__(self, server: viser.ViserServer) -> None:
        self._players: list[str] = []
        self._score = server.gui.add_html("", order=-1.9)
        self._choice = server.gui.add_dropdown("player", ["-"], order=-1.8, visible=False)
        self._choice.hint = "Moves and paths go to this player"
        self._follows = server.gui.add_checkbox("camera follows", True, order=-1.7, visible=False)

    @property
    def chosen(self) -> str:
        """A player's name."""
        return self._choice.value

    @property
    def camera_follows(self) -> bool:
        return self._follows.value

    def show(self, players: Sequence[str], score: Mapping[str, int]) -> None:
        """`score` is empty where there is nothing to score in."""
        if list(players) != self._players:
            self._players = list(players)
            self._choice.options = players
        self._choice.visible = len(players) > 1
        self._follows.visible = len(players) > 1 or bool(score)
        self._score.content = score_html(players, score) if self._follows.visible else ""


def score_html(players: Sequence[str], score: Mapping[str, int]) -> str:
    """Each player's shirt, name and score."""
    entries = []
    for number, name in enumerate(players):
        red, green, blue = (round(255 * share) for share in looks.kit(number)["shirt"])
        shirt = f'<span style="{_SHIRT_STYLE};background:rgb({red},{green},{blue})"></span>'
        count = f" <b>{score[name]}</b>" if name in score else ""
        entries.append(f'<span data-role="player">{shirt}{escape(name)}{count}</span>')
    return f'<div style="{_ROW_STYLE}">{"".join(entries)}</div>'
