"""What the analysis of a take finds."""

from collections.abc import Iterable
from dataclasses import dataclass

from ball_motion import curves
from ball_motion.errors import UnknownNameError
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_WORD, SIDES
from ball_motion.take import Take

SMOOTHING_SECONDS = 0.017
_PAIRS = {"feet": ("foot", "ankle"), "knees": ("knee", "knee"), "hands": ("hand", "hand")}
BONES: dict[str, tuple[str, ...]] = {"head": ("head",)}
for _plural, (_single, _part) in _PAIRS.items():
    BONES[_plural] = tuple(f"{side}_{_part}" for side in SIDES)
    BONES |= {f"{SIDE_WORD[side]}_{_single}": (f"{side}_{_part}",) for side in SIDES}
BONES |= {joint: (joint,) for plural in _PAIRS for joint in BONES[plural]}
BONES |= {
    f"{side}_{alias}": (f"{side}_{part}",)
    for side in SIDES
    for alias, part in (("toe", "ankle"), ("foot", "ankle"), ("wrist", "hand"))
}


@dataclass(frozen=True)
class Touch:
    """A joint has the ball from frame `first` to `last`: one frame for a strike, more for a hold.

    `move` names what it does with the ball. It is empty for a hold that the take ends in.
    """

    joint: str
    first: int
    last: int
    move: str = ""


def joints_of(bones: Iterable[str]) -> tuple[str, ...]:
    """The joints that words such as `feet`, `left_knee` or `r_hand` mean. Commas part several."""
    words = [word.strip().lower() for listed in bones for word in listed.split(",") if word.strip()]
    for word in words:
        if word not in BONES:
            raise UnknownNameError("bone", word, BONES)
    return tuple(dict.fromkeys(joint for word in words for joint in BONES[word]))


def height_curve(take: Take, joint: str) -> tuple[Array, Array]:
    """An interaction bone's smoothed height (m) and vertical velocity (m/s), each (frames,)."""
    height = take.position(joint)[:, 2]
    if joint.endswith("ankle"):
        height = (height + take.position(joint.replace("ankle", "toe"))[:, 2]) / 2
    height = curves.smooth(height, SMOOTHING_SECONDS * take.fps)
    return height, curves.rate_of(height, take.fps)
