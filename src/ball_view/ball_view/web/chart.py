"""A live chart of the last few seconds."""

from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np
import viser
from viser.uplot import Series

SECONDS = 6.0
SHORTEST_STEP = 0.015


class Chart:
    """`lines` are names and colours. `reach` is the range that it shows."""

    def __init__(self, server: viser.ViserServer, lines: Mapping[str, str], reach: tuple[float, float]) -> None:
        self._rows: deque[tuple[float, ...]] = deque(maxlen=round(SECONDS / SHORTEST_STEP))
        self._server, self._fresh = server, False
        self._plot = server.gui.add_uplot(
            tuple(np.zeros((1 + len(lines), 1))),
            (Series(label="s"), *(Series(label=name, stroke=colour, width=1.5) for name, colour in lines.items())),
            scales={"x": {"time": False, "range": (-SECONDS, 0)}, "y": {"range": reach}},
            legend={"live": False},
            aspect=2.0,
        )

    def add(self, time: float, values: Sequence[float]) -> None:
        if self._rows and time < self._rows[-1][0] - 1:
            self._rows.clear()
        if not self._rows or time >= self._rows[-1][0] + SHORTEST_STEP:
            self._rows.append((time, *values))
            self._fresh = True

    def draw(self) -> None:
        if self._fresh and self._server.get_clients():
            times, *columns = np.nan_to_num(np.array(self._rows)).T
            self._plot.data, self._fresh = (times - times[-1], *columns), False
