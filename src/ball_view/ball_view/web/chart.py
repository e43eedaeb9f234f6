"""A live chart of the last few seconds."""

from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np
import viser
from viser.uplot import Series

SECONDS_SHOWN = 6.0
SHORTEST_STEP = 0.015
"""Seconds. Samples that come faster would fall on the same pixel."""
REDRAW_SECONDS = 0.1


class Chart:
    """`lines` are names and colours, and `limits` are the lowest and highest value that it shows."""

    def __init__(self, server: viser.ViserServer, lines: Mapping[str, str], limits: tuple[float, float]) -> None:
        self._server = server
        self._rows: deque[tuple[float, ...]] = deque(maxlen=round(SECONDS_SHOWN / SHORTEST_STEP))
        self._has_news = False
        self._plot = server.gui.add_uplot(
            tuple(np.zeros((1 + len(lines), 1))),
            (Series(label="s"), *(Series(label=name, stroke=colour, width=1.5) for name, colour in lines.items())),
            scales={"x": {"time": False, "range": (-SECONDS_SHOWN, 0)}, "y": {"range": limits}},
            legend={"live": False},
            aspect=2.0,
        )

    def add(self, time: float, values: Sequence[float]) -> None:
        while self._rows and time < self._rows[-1][0]:  # Time has gone back, as in a replay.
            self._rows.pop()
        if not self._rows or time >= self._rows[-1][0] + SHORTEST_STEP:
            self._rows.append((time, *values))
            self._has_news = True

    def draw(self) -> None:
        if self._has_news and self._server.get_clients():
            times, *columns = np.nan_to_num(np.array(self._rows)).T
            self._plot.data = (times - times[-1], *columns)
            self._has_news = False
