"""What the page has in every scene: its title, a line on what to try, its alerts, and its way back after an outage."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path

import viser
from viser._messages import RunJavascriptMessage


class Page:
    def __init__(self, server: viser.ViserServer, *, scene: str, description: str, tip: str) -> None:
        settings = {
            "title": f"ball: {scene}" if scene else "ball",
            "css": Path(__file__).with_name("page.css").read_text(),
        }
        script = Path(__file__).with_name("page.js").read_text()
        server._websock_interface.queue_message(RunJavascriptMessage(f"const page = {json.dumps(settings)};\n{script}"))
        server.gui.add_html(f'<div data-role="tip"><b>{escape(description)}</b> {escape(tip)}</div>', order=-3)
        self._alerts = server.gui.add_html("", order=-2)

    def show_alerts(self, alerts: Sequence[str]) -> None:
        """They float over the picture, so that nothing in the panel moves."""
        boxes = "".join(f'<div role="alert">{escape(text)}</div>' for text in alerts)
        self._alerts.content = f'<div class="ball-alerts">{boxes}</div>'
