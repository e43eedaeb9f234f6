"""From a take with no ball to its contacts, sections and clips (Choi and Kwon, sections 3 and 4.1)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.dribbles import find_holds
from ball_analysis.hands.throws import find_throws
from ball_analysis.kicks import find_kicks, find_stands
from ball_analysis.touches import BONES, Touch, joints_of
from ball_motion import curves, feet
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.take import Take
from ball_physics.balls import BASKETBALL, FOOTBALL, JUGGLING_BALL

BALLS = {"juggle": FOOTBALL, "dribble": BASKETBALL, "hands": JUGGLING_BALL}
SPORT_BONES = {"juggle": ("feet", "knees", "head"), "dribble": ("hands",), "hands": ("hands",)}
_SIGNS = {
    "juggle": "no foot, knee or head rises as if to play a ball",
    "dribble": "no hand pushes a ball down",
    "hands": "no hand rises as if to throw a ball",
}
LONGEST_SEAM_SECONDS = 0.7
SHORTEST_SEAM_SECONDS = 0.08

Section = tuple[int, int]


class NoContactsError(BallError):
    def __init__(self, take: Take, sport: str) -> None:
        sign = _SIGNS[sport]
        super().__init__(
            f"{take.name}: no contacts found: {sign}; check the sport ({sport}) and the bones, or use another take"
        )


@dataclass(frozen=True, eq=False)
class Analysis:
    """`joints` are the interaction bones. Sections are pairs of first and last frame."""

    take: Take
    sport: str
    joints: tuple[str, ...]
    touches: tuple[Touch, ...]

    @cached_property
    def stands(self) -> list[Section]:
        return find_stands(self.take, self.touches) if self.sport == "juggle" else []

    @property
    def attached(self) -> list[Section]:
        return [(touch.first, touch.last) for touch in self.touches if touch.last > touch.first]

    @property
    def detached(self) -> list[Section]:
        return [(a.last, b.first) for a, b in zip(self.touches, self.touches[1:])]

    @cached_property
    def clips(self) -> list[Clip]:
        take = self.take
        down = feet.planted(take).astype(float)
        # A foot's hold on the floor fades out beyond the frames where it stands, never within them.
        planted = curves.ease(curves.smooth(np.pad(down, ((1, 1), (0, 0)), "edge"), 0.03 * take.fps)[1:-1] * 1.7)
        if self.sport == "juggle":
            seams, played = self.stands, [(touch,) for touch in self.touches]
        else:
            seams, played = [(t.first, t.last) for t in self.touches], list(zip(self.touches, self.touches[1:]))  # type: ignore[arg-type]
        longest, clips = round(LONGEST_SEAM_SECONDS * take.fps), list[Clip]()
        for (start, entry_end), (exit_start, end), touches in zip(seams, seams[1:], played):
            start, end = max(start, entry_end - longest), min(end, exit_start + longest)
            if self.sport == "dribble" and min(entry_end - start, end - exit_start) < SHORTEST_SEAM_SECONDS * take.fps:
                continue
            if exit_start <= start:
                continue
            if touches[-1].move[-4:] in ("", "shot") and touches[0].joint != touches[-1].joint:
                continue  # No later push confirms that the other hand took the ball.
            own = tuple(replace(t, first=max(t.first, start) - start, last=min(t.last, end) - start) for t in touches)
            frames, name = slice(start, end + 1), f"{Path(take.name).stem}/{len(clips)}"
            clips.append(
                Clip(
                    name,
                    own[0].move,
                    take[frames],
                    planted[frames],
                    own,
                    entry_end - start,
                    exit_start - start,
                    start / take.fps,
                )
            )
        return clips


def interaction_joints(sport: str, bones: Iterable[str]) -> tuple[str, ...]:
    """The joints that `bones` name, which must suit the sport; none for the sport's own choice."""
    if sport not in SPORT_BONES:
        raise UnknownNameError("sport", sport, SPORT_BONES)
    allowed, joints = joints_of(SPORT_BONES[sport]), joints_of(bones)
    for joint in joints:
        if joint not in allowed:
            raise UnknownNameError(f"{sport} bone", joint, [word for word in BONES if BONES[word][0] in allowed])
    return joints


def analyze(take: Take, sport: str, *, bones: Sequence[str] = ()) -> Analysis:
    """Find where a `juggle`, `dribble` or `hands` take would touch a ball.

    `bones` are words such as `feet`, `left_knee`, `head` or `r_hand`. Without them, juggling looks at feet and
    knees, and at the head only if those find nothing.
    """
    chosen = interaction_joints(sport, bones)
    usual = [joints_of(["hands"])] if sport != "juggle" else [joints_of(["feet", "knees"]), ("head",)]
    for joints in [chosen] if chosen else usual:
        touches = (
            {"juggle": find_kicks, "dribble": find_holds, "hands": find_throws}[sport](take, joints)
            if len(take) > 4
            else []
        )
        if touches:
            return Analysis(take, sport, joints, tuple(touches))
    raise NoContactsError(take, sport)
