"""The athlete's builds."""

from collections.abc import Mapping
from typing import NamedTuple


class Build(NamedTuple):
    """`targets` are MakeHuman's, with the share of each. The rest fits the result to the standard avatar.

    `girth` and `head_size` scale MakeHuman's. `shoulder_width` and `hip_width` are metres from the middle to where
    the flesh of a limb is centred, which may be a little off its joint.
    """

    targets: Mapping[str, float]
    girth: float
    head_size: float
    shoulder_width: float
    hip_width: float
    shorts_length: float
    """A share of the thigh."""
    has_ponytail: bool


def _young(sex: str, muscle: float) -> dict[str, float]:
    return {
        **{f"macrodetails/{people}-{sex}-young": 1 / 3 for people in ("african", "asian", "caucasian")},
        f"macrodetails/universal-{sex}-young-maxmuscle-averageweight": muscle,
        f"macrodetails/proportions/{sex}-young-maxmuscle-averageweight-idealproportions": 0.5,
    }


BUILDS = {
    "man": Build(
        _young("male", muscle=0.8),
        girth=0.97,
        head_size=1.0,
        shoulder_width=0.183,
        hip_width=0.097,
        shorts_length=0.62,
        has_ponytail=False,
    ),
    "woman": Build(
        _young("female", muscle=0.6),
        girth=1.04,
        head_size=1.05,
        shoulder_width=0.17,
        hip_width=0.098,
        shorts_length=0.5,
        has_ponytail=True,
    ),
}
