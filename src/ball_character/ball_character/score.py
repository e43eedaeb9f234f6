"""The score of a world."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Score:
    """Goals and baskets by player; and the `scorer`, `prop` and `time` of the last, which are empty before the first."""

    scored: Mapping[str, int] = field(default_factory=dict)
    scorer: str = ""
    prop: str = ""
    time: float = 0.0

    def after(self, scorer: str, prop: str, time: float) -> "Score":
        """Return the score with one more for a player."""
        return Score({**self.scored, scorer: self.scored.get(scorer, 0) + 1}, scorer, prop, time)
