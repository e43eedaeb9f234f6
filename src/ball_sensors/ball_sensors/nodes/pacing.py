"""Frames that are given out at their own pace."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from ball_sensors.nodes.player import SETTLE

TICK_SECONDS = 1 / 120
CLOCK_JUMP = 4 * SETTLE
"""Nanoseconds. If the next frame is due further from now, playing has not begun or the clock has jumped."""

Frame = TypeVar("Frame")


class Pacer(Generic[Frame]):
    """Each of the `frames` comes with its second, which is counted from shortly after the first call of `due`."""

    def __init__(self, frames: Iterator[tuple[float, Frame]]) -> None:
        self._frames = frames
        self._next = next(frames, None)
        self._began = 0

    @property
    def has_ended(self) -> bool:
        return self._next is None

    def due(self, now: int) -> Iterator[tuple[Frame, int]]:
        """Give each frame whose time has come, with its stamp. Both times are in nanoseconds."""
        if self._next and abs(self._stamp(self._next[0]) - now) > CLOCK_JUMP:
            self._began = now + SETTLE - round(1e9 * self._next[0])
        while self._next and self._stamp(self._next[0]) <= now:
            seconds, frame = self._next
            yield frame, self._stamp(seconds)
            self._next = next(self._frames, None)

    def _stamp(self, seconds: float) -> int:
        return self._began + round(1e9 * seconds)
