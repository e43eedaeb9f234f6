"""From a take with no ball to its contacts, sections and clips (Choi and Kwon, sections 3 and 4.1)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.cushions import TRUNK_JOINTS
from ball_analysis.dribbles import find_holds
from ball_analysis.hands.throws import find_throws
from ball_analysis.kicks import find_kicks, find_stands
from ball_analysis.shots import is_ground_shot, is_shot
from ball_analysis.touches import BONES, Touch, joints_of
from ball_motion import curves, feet
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_motion.take_names import short_name
from ball_physics.balls import BASKETBALL, FOOTBALL, JUGGLING_BALL

BALLS = {"juggle": FOOTBALL, "dribble": BASKETBALL, "hands": JUGGLING_BALL}
SPORT_BONES = {"juggle": ("feet", "knees", "head", "chest"), "dribble": ("hands",), "hands": ("hands",)}
_FINDERS: dict[str, Callable[[Take, Sequence[str]], list[Touch]]] = {
    "juggle": find_kicks,
    "dribble": find_holds,
    "hands": find_throws,
}
_SIGNS = {
    "juggle": "no foot, knee, head or chest rises as if to play a ball",
    "dribble": "no hand pushes a ball down",
    "hands": "no hand rises as if to throw a ball",
}
LONGEST_SEAM_SECONDS = 0.7
"""A clip keeps no more of a stand or a hold than this, so that it does not dawdle."""
SHORTEST_SEAM_SECONDS = 0.08
"""A hold that is shorter leaves no room for a blend."""
FEWEST_FRAMES = 5
"""A shorter take has no curve to find a touch in."""
PLANT_BLUR_SECONDS = 0.03
PLANT_GAIN = 1.7
"""Blurring halves a foot's hold at the ends of its stand, and this brings it back to nearly full."""

Section = tuple[int, int]
"""A first and a last frame."""


class NoContactsError(BallError):
    def __init__(self, take: Take, sport: str) -> None:
        sign = _SIGNS[sport]
        super().__init__(
            f"{take.name}: no contacts found: {sign}; check the sport ({sport}) and the bones, or use another take"
        )


@dataclass(frozen=True, eq=False)
class Analysis:
    """What was found in a take. `joints` are the interaction bones. Sections are pairs of first and last frame."""

    take: Take
    sport: str
    joints: tuple[str, ...]
    touches: tuple[Touch, ...]

    @cached_property
    def stands(self) -> list[Section]:
        """Where a juggler stands: before each touch, and after the last."""
        return find_stands(self.take, self.touches) if self.sport == "juggle" else []

    @property
    def attached(self) -> list[Section]:
        """Where the ball is held."""
        return [(touch.first, touch.last) for touch in self.touches if touch.last > touch.first]

    @property
    def detached(self) -> list[Section]:
        """Where the ball flies from one touch to the next."""
        return [(touch.last, following.first) for touch, following in zip(self.touches, self.touches[1:])]

    @cached_property
    def clips(self) -> list[Clip]:
        """The take, cut from each seam to the next. A seam is a stand in juggling, and a hold otherwise."""
        take = self.take
        played: list[tuple[Touch, ...]]
        if self.sport == "juggle":
            seams = self.stands
            played = [(touch,) for touch in self.touches]
        else:
            seams = [(touch.first, touch.last) for touch in self.touches]
            played = list(zip(self.touches, self.touches[1:]))

        planted = _firmness(take)
        longest_seam = round(LONGEST_SEAM_SECONDS * take.fps)
        clips: list[Clip] = []
        for (entry_start, entry_end), (exit_start, exit_end), touches in zip(seams, seams[1:], played):
            start = max(entry_start, entry_end - longest_seam)
            end = min(exit_end, exit_start + longest_seam)
            shorter_seam = min(entry_end - start, end - exit_start)
            if self.sport == "dribble" and shorter_seam < SHORTEST_SEAM_SECONDS * take.fps:
                continue
            if exit_start <= start or _changes_hands_unconfirmed(touches) or is_ground_shot(take, touches[0]):
                continue
            clip = Clip(
                name=f"{short_name(take.name)}/{len(clips)}",
                move=touches[0].move,
                take=take[start : end + 1],
                planted=planted[start : end + 1],
                touches=tuple(_cut(touch, start, end) for touch in touches),
                entry_end=entry_end - start,
                exit_start=exit_start - start,
                start=start / take.fps,
            )
            clips.append(clip)
        return clips


def _firmness(take: Take) -> Array:
    """How firmly each foot stands, (frames, 2). It fades out beyond the frames where it stands, never within them."""
    is_down = feet.planted(take).astype(float)
    padded = np.pad(is_down, ((1, 1), (0, 0)), "edge")
    blurred = curves.smooth(padded, PLANT_BLUR_SECONDS * take.fps)[1:-1]
    return curves.ease(blurred * PLANT_GAIN)


def _changes_hands_unconfirmed(touches: Sequence[Touch]) -> bool:
    """Whether the ball is taken to go to the other hand, though no later push confirms it."""
    last = touches[-1]
    is_pushed_on = last.move and not is_shot(last)
    return last.joint != touches[0].joint and not is_pushed_on


def _cut(touch: Touch, start: int, end: int) -> Touch:
    """The part of a touch within the frames `start` to `end`, counted from `start`."""
    return replace(touch, first=max(touch.first, start) - start, last=min(touch.last, end) - start)


def interaction_joints(sport: str, bones: Iterable[str]) -> tuple[str, ...]:
    """The joints that `bones` name, which must suit the sport; none for the sport's own choice."""
    if sport not in SPORT_BONES:
        raise UnknownNameError("sport", sport, SPORT_BONES)
    allowed = joints_of(SPORT_BONES[sport])
    joints = joints_of(bones)
    for joint in joints:
        if joint not in allowed:
            raise UnknownNameError(f"{sport} bone", joint, [word for word in BONES if BONES[word][0] in allowed])
    return joints


def analyze(take: Take, sport: str, *, bones: Sequence[str] = ()) -> Analysis:
    """Find where a `juggle`, `dribble` or `hands` take would touch a ball.

    `bones` are words such as `feet`, `left_knee`, `head` or `r_hand`. Without them, juggling looks at feet and
    knees, at a chest that leans back, and at a head that looks up. If those find nothing, any rise of the head counts.
    """
    chosen = interaction_joints(sport, bones)
    if len(take) < FEWEST_FRAMES:
        raise NoContactsError(take, sport)
    if sport == "juggle" and not chosen:
        joints, touches = _default_kicks(take)
    else:
        joints = chosen or joints_of(["hands"])
        touches = _FINDERS[sport](take, joints)
    if not touches:
        raise NoContactsError(take, sport)
    return Analysis(take, sport, joints, tuple(touches))


def _default_kicks(take: Take) -> tuple[tuple[str, ...], list[Touch]]:
    """The interaction bones and their touches. The head and the chest are among the bones only if they play."""
    touches = find_kicks(take, joints_of(SPORT_BONES["juggle"]), any_head_rise=False)
    playing = {touch.joint for touch in touches}
    if playing <= {"head"}:
        return ("head",), find_kicks(take, ["head"])
    return (*joints_of(["feet", "knees"]), *(joint for joint in TRUNK_JOINTS if joint in playing)), touches
