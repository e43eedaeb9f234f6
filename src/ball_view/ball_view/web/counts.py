"""A row of large figures in the page's panel."""

from collections.abc import Mapping

_STYLE = "display:grid;grid-template-columns:repeat(3,1fr);text-align:center;padding:4px 12px"


def counts_html(counts: Mapping[str, str]) -> str:
    """Three figures, each over its title."""
    cells = (
        f'<div><b data-role="{title}" style="font-size:26px">{count}</b><br><small>{title}</small></div>'
        for title, count in counts.items()
    )
    return f'<div style="{_STYLE}">{"".join(cells)}</div>'
