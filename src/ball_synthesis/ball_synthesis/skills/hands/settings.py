"""What can be changed while the hands play, and how the play has gone."""

from dataclasses import dataclass

from ball_motion.hands import USUAL_SPACING

MOST_BALLS = 5


@dataclass
class Settings:
    """`spacing` is between the hands and `height` that of an ordinary throw, in metres. `assist` runs from 0, where a
    ball leaves with the hand's velocity, to 1, where its flight is solved to reach the other hand."""

    balls: int = 3
    spacing: float = USUAL_SPACING
    height: float = 0.6
    assist: float = 1.0


@dataclass
class Tally:
    throws: int = 0
    catches: int = 0
    drops: int = 0
    run: int = 0
    best: int = 0

    def catch(self, *, counts: bool = True) -> None:
        self.catches, self.run = self.catches + counts, self.run + counts
        self.best = max(self.best, self.run)

    def drop(self, *, counts: bool = True) -> None:
        self.drops, self.run = self.drops + counts, 0
