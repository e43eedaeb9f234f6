"""The page's part for the scene mirror: the count of touches, and a line on what to do next."""

import viser

from ball_view.web.counts import counts_html


class MirrorPanel:
    def __init__(self, server: viser.ViserServer) -> None:
        self._html = server.gui.add_html("", order=0, visible=False)

    def show(self, counts: dict[str, str], advice: str) -> None:
        """With no `advice`, the panel is hidden. viser sends only what has changed."""
        self._html.visible = bool(advice)
        line = f'<div data-role="advice" style="padding:4px 12px;font-size:14px;min-height:3em">{advice}</div>'
        self._html.content = (counts_html(counts) if counts else "") + line
