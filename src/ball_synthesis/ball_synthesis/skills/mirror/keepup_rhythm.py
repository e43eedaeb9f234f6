"""What a person's last keep-ups say of the next: when it will come, and what kind it will be."""

from collections import deque
from statistics import median

from ball_synthesis.skills.mirror.keepup_strokes import Part, Stroke

LONGEST_BEAT = 1.6
"""Seconds. After a longer pause the person has stopped."""
PACE_BEATS = 5
"""The pace is the median of so many beats, so that one stumble does not change it."""
FIRST_SPREAD = 0.15
"""The share of a beat by which a person is taken to be late, until some beats have shown it."""
LONGEST_PATTERN = 8
LEAST_MATCHES = 3
"""So many strokes in a row must repeat earlier ones before a pattern is trusted."""
SAME_KICK = 0.3
"""Metres between the toes of two kicks of one kind."""
SAME_STANCE = 0.3
"""Metres that a person may move between the two strokes that start the play."""


class KeepupRhythm:
    """`strokes` are those since the person last paused."""

    def __init__(self) -> None:
        self.strokes: deque[Stroke] = deque(maxlen=2 * LONGEST_PATTERN)
        self._beats: deque[float] = deque(maxlen=2 * PACE_BEATS)

    def add(self, stroke: Stroke) -> None:
        if self.strokes and stroke.top - self.last.top <= LONGEST_BEAT:
            self._beats.append(stroke.top - self.last.top)
        else:
            self.strokes.clear()
            self._beats.clear()
        self.strokes.append(stroke)

    @property
    def last(self) -> Stroke:
        return self.strokes[-1]

    @property
    def is_set(self) -> bool:
        """Whether there has been a beat. `beat` and `spread` need one."""
        return bool(self._beats)

    @property
    def is_juggling(self) -> bool:
        """Whether the last two strokes were clear ones, on one spot."""
        if not self.is_set:
            return False
        before = self.strokes[-2]
        return before.is_clear and self.last.is_clear and abs(self.last.place - before.place) < SAME_STANCE

    @property
    def beat(self) -> float:
        """Seconds from one stroke to the next."""
        return median(list(self._beats)[-PACE_BEATS:])

    @property
    def spread(self) -> float:
        """Seconds by which the longest of the recent beats was longer."""
        longest = max(self._beats) - self.beat
        return longest if len(self._beats) >= PACE_BEATS else max(longest, FIRST_SPREAD * self.beat)

    def share_of(self, part: Part) -> float:
        return sum(stroke.part == part for stroke in self.strokes) / len(self.strokes)

    def foreseen(self, ahead: int = 1) -> Stroke | None:
        """The earlier stroke that the one so many `ahead` will be like, if the person is repeating a pattern."""
        strokes = list(self.strokes)
        if not self.last.is_settled:  # It cannot be compared yet.
            strokes.pop()
            ahead += 1
        for length in range(1, LONGEST_PATTERN + 1):
            pairs = list(zip(strokes[length:], strokes))[-max(length, LEAST_MATCHES) :]
            if len(pairs) >= LEAST_MATCHES and all(_are_alike(*pair) for pair in pairs):
                return strokes[-length:][(ahead - 1) % length]
        return None

    def likely_side(self) -> str:
        """The leg that will play next. People keep to one leg or take turns, and either repeats after two."""
        sides = [stroke.side for stroke in self.strokes if stroke.side]
        return sides[-2:][0] if sides else "r"


def _are_alike(one: Stroke, other: Stroke) -> bool:
    return (one.part, one.side) == (other.part, other.side) and abs(one.toe - other.toe) < SAME_KICK
