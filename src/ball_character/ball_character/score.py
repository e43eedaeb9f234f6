"""The score of a world."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Point(NamedTuple):
    """A goal or basket, at a second."""

    time: float
    prop: str
    scorer: str


@dataclass(frozen=True)
class Score:
    """Goals and baskets by player; and the `scorer`, `prop` and `time` of the last one, if there has been one."""

    scored: Mapping[str, int] = field(default_factory=dict)
    scorer: str = ""
    prop: str = ""
    time: float = 0.0

    def after(self, point: Point) -> "Score":
        """Return the score with one more for a player."""
        scored = {**self.scored, point.scorer: self.scored.get(point.scorer, 0) + 1}
        return Score(scored, point.scorer, point.prop, point.time)
