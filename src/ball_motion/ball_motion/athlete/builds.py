"""The athlete's builds."""

from collections.abc import Mapping
from typing import NamedTuple


class Build(NamedTuple):
    """`targets` are MakeHuman's, with the share of each. The rest fits the result to the standard avatar.

    `girth` and `head_size` scale MakeHuman's. `shoulder_width` and `hip_width` are metres from the middle to where
    the flesh of a limb is centred, which may be a little off its joint, and `hips_ahead` is the same forwards.
    """

    targets: Mapping[str, float]
    girth: float
    head_size: float
    shoulder_width: float
    hip_width: float
    hips_ahead: float
    shorts_length: float
    """A share of the thigh."""
    forehead: tuple[float, float, float, float]
    """Metres from the eyes up to the hairline, from the middle of the forehead to the temple."""
    brow_width: float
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
        head_size=0.98,
        shoulder_width=0.177,
        hip_width=0.097,
        hips_ahead=-0.018,
        shorts_length=0.56,
        forehead=(0.064, 0.065, 0.067, 0.046),
        brow_width=0.0064,
        has_ponytail=False,
    ),
    "woman": Build(
        _young("female", muscle=0.6) | {"breast/female-young-maxmuscle-averageweight-mincup-maxfirmness": 0.3},
        girth=1.0,
        head_size=1.04,
        shoulder_width=0.162,
        hip_width=0.095,
        hips_ahead=0.0,
        shorts_length=0.42,
        forehead=(0.07, 0.067, 0.055, 0.034),
        brow_width=0.0042,
        has_ponytail=True,
    ),
}
