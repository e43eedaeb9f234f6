"""Clips: the shortest stretches of a take that can be chained."""

from dataclasses import dataclass, replace

from ball_analysis.touches import Touch
from ball_motion.rotations import Array
from ball_motion.skeleton import opposite
from ball_motion.take import Take

_OTHER_WORD = {"left": "right", "right": "left"}


@dataclass(frozen=True, eq=False)
class Clip:
    """Frames 0 to `entry_end` blend with the clip before, and those from `exit_start` with the next.

    A juggling clip runs from stand to stand, with one touch between. A dribbling clip runs from hold to hold,
    so its two touches are those sections. `planted` (frames, 2) says how firmly each foot stands, from 0 to 1.
    `start` is the second of its take at which it begins. `is_spliced` marks a crossover that was made by joining
    two clips, and was not captured.
    """

    name: str
    move: str
    take: Take
    planted: Array
    touches: tuple[Touch, ...]
    entry_end: int
    exit_start: int
    start: float
    is_spliced: bool = False

    @property
    def group(self) -> str:
        """L or R (H for the head, C for the chest) in juggling; LL, LR, RL or RR in dribbling."""
        return "".join(touch.joint[0].upper() for touch in self.touches)

    @property
    def seams(self) -> tuple[int, int]:
        """The middle frames of the entry and the exit."""
        return self.entry_end // 2, (self.exit_start + len(self.take) - 1) // 2

    def mirrored(self) -> "Clip":
        """The same clip, played on the other side of the body."""
        side, _, rest = self.move.partition("_")
        return replace(
            self,
            name=f"{self.name}/mirrored",
            move=f"{_OTHER_WORD[side]}_{rest}" if side in _OTHER_WORD else self.move,
            take=self.take.mirrored(),
            planted=self.planted[:, ::-1],
            touches=tuple(replace(touch, joint=opposite(touch.joint)) for touch in self.touches),
        )
