"""What can be changed while the hands play, and how the play has gone."""

from dataclasses import dataclass

from ball_motion.hands import USUAL_SPACING

MOST_BALLS = 5


@dataclass
class Settings:
    """`spacing` is between the hands, and `height` is that of an ordinary throw, both in metres.

    With an `assist` of 0, a ball leaves with the hand's velocity. With 1, its flight is solved to reach the other hand.
    """

    balls: int = 3
    spacing: float = USUAL_SPACING
    height: float = 0.6
    assist: float = 1.0


@dataclass
class Tally:
    """`run` counts the catches since the last drop, and `best` is the longest run."""

    throws: int = 0
    catches: int = 0
    drops: int = 0
    run: int = 0
    best: int = 0

    def count_catch(self) -> None:
        self.catches += 1
        self.run += 1
        self.best = max(self.best, self.run)

    def count_drop(self) -> None:
        self.drops += 1
        self.run = 0
