"""Where the page's panel is. It never covers the 3D view, so a camera has only to fill that view."""

from pathlib import Path

import viser
from viser._messages import RunJavascriptMessage


def place_panel(server: viser.ViserServer) -> None:
    """To the right of the view, or below it on a phone that is held upright."""
    server.gui.main_panel.dock_right()
    source = Path(__file__).with_name("layout.js").read_text()
    server._websock_interface.queue_message(RunJavascriptMessage(source))
