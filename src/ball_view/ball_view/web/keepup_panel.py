"""The page's count of a robot's touches, what the robot is doing, and a key to the lines round it."""

from html import escape

import viser

from ball_view import force_lines, keepup_lines
from ball_view.looks import Colour
from ball_view.web.counts import counts_html

COUNTS = ("touches", "best", "drops")
_KEY = (
    ("measured ball", keepup_lines.MEASURED_COLOUR),
    ("next strike", keepup_lines.STRIKE_COLOUR),
    ("ball wanted here", keepup_lines.SERVE_COLOUR),
)
_BALANCE_KEY = (
    ("support", force_lines.SUPPORT_COLOUR),
    ("centre of mass", force_lines.CENTRE_OF_MASS_COLOUR),
)
_FACTS_STYLE = "display:grid;grid-template-columns:6.5em 1fr;padding:4px 12px;font-size:13px;white-space:nowrap"


class KeepUpPanel:
    def __init__(self, server: viser.ViserServer) -> None:
        self._html = server.gui.add_html("", order=0)
        self._shown: tuple[dict[str, str], bool] | None = None

    def show(self, facts: dict[str, str], *, has_balance: bool) -> None:
        if (facts, has_balance) != self._shown:
            self._shown = facts, has_balance
            counts = counts_html({title: facts[title] for title in COUNTS})
            self._html.content = counts + _facts_html(facts) + _key_html(has_balance=has_balance)


def _facts_html(facts: dict[str, str]) -> str:
    rows = (
        f'<span style="opacity:0.6">{title}</span><span data-role="{title}">{escape(text or "-")}</span>'
        for title, text in facts.items()
        if title not in COUNTS
    )
    return f'<div style="{_FACTS_STYLE}">{"".join(rows)}</div>'


def _key_html(*, has_balance: bool) -> str:
    entries = [*_KEY, *_BALANCE_KEY] if has_balance else _KEY
    chips = " ".join(_key_chip(title, colour) for title, colour in entries)
    return f'<div style="padding:0 12px 8px;font-size:12px">{chips}</div>'


def _key_chip(title: str, colour: Colour) -> str:
    red, green, blue = (round(255 * share) for share in colour)
    swatch = f'<span style="color:rgb({red},{green},{blue})">●</span>'
    return f'<span style="white-space:nowrap;margin-right:6px">{swatch} {title}</span>'
