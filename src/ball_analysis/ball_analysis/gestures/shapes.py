"""The twenty shipped gestures, and what a device feels when an arm draws them in the air. All of it is generated."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ball_analysis.gestures.stroke import Stroke
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array

_T = np.linspace(0, 1, 41)
_CIRCLE = -1j * np.exp(-2j * np.pi * _T)
_S = np.cos(3 * np.pi * _T) + 1j * (1 - 2 * _T)


def _lines(*corners: complex) -> list[Array]:
    return [start + (end - start) * _T for start, end in zip(corners, corners[1:])]


def _with_mirror(name: str, mirrored: str, parts: list[Array]) -> dict[str, list[Array]]:
    return {name: parts, mirrored: [-part.conj() for part in parts]}


SHAPES: dict[str, list[Array]] = {
    **_with_mirror("right", "left", _lines(-1, 1)),
    "up": _lines(-1j, 1j),
    "down": _lines(1j, -1j),
    **_with_mirror("circle_clockwise", "circle_counterclockwise", [_CIRCLE]),
    **_with_mirror("square_clockwise", "square_counterclockwise", _lines(-1 - 1j, -1 + 1j, 1 + 1j, 1 - 1j, -1 - 1j)),
    **_with_mirror("up_right", "up_left", _lines(-1 - 1j, -1 + 1j, 1 + 1j)),
    **_with_mirror("right_down", "left_down", _lines(-1 + 1j, 1 + 1j, 1 - 1j)),
    **_with_mirror("vee_right", "vee_left", _lines(-1 + 1j, -1j, 1 + 1j)),
    **_with_mirror("peak_right", "peak_left", _lines(-1 - 1j, 1j, 1 - 1j)),
    **_with_mirror("s_down", "z_down", [_S]),
    **_with_mirror("s_up", "z_up", [_S[::-1]]),
}
"""Each as its smooth parts: points right + i up, from -1 to 1, as the person who draws it sees them."""


@dataclass(frozen=True)
class Style:
    """`size` is the shape's height and `arm` the distance to the joint that it swings about, in metres. `pace` is the
    seconds that one straight line takes, `follow` how far the device turns with the arm, and `rounding` how far each
    part of the shape overlaps the next in time. `width` is a share of the height, and `reach` is how far the hand
    goes forward for each metre that it rises."""

    size: float = 0.45
    pace: float = 0.6
    arm: float = 0.55
    follow: float = 0.8
    rounding: float = 0.15
    width: float = 1.0
    reach: float = 0.0


STYLES = (
    Style(),
    Style(0.35, 0.5, 0.6, 0.0, 0.1),
    Style(0.3, 0.45, 0.4, 1.0, 0.3),
    Style(0.45, 0.8, 0.55, 1.0, 0.05),
    Style(0.7, 0.65, 0.55, 1.0, 0.2, 0.6),
    Style(0.6, 0.8, 0.4, 1.0, 0.3, 0.6),
    Style(0.6, 0.55, 0.55, 0.7, 0.3, 0.5, 0.4),
    Style(0.5, 0.6, 0.5, 1.0, 0.2, 0.6, 0.3),
)


@cache
def _timing(name: str) -> tuple[list[Array], Array]:
    """Each part's share of its time at each point, slower where it bends, and each part's time in lines."""
    shares, spans = [], []
    for part in SHAPES[name]:
        steps = np.diff(part)
        bends = abs(np.gradient(np.unwrap(np.angle(steps)))) / abs(steps)
        ticks = np.concatenate([[0], np.cumsum(abs(steps) * (0.3 + bends) ** (1 / 3))])  # The two-thirds power law.
        shares.append(ticks / ticks[-1])
        spans.append((abs(steps).sum() / 2) ** 0.7)
    return shares, np.array(spans)


def drawn(name: str, style: Style, *, rate: float = 50.0) -> Stroke:
    """A shape drawn from rest to rest, with a little stillness at either end, sampled at `rate` Hz."""
    shares, spans = _timing(name)
    starts = style.pace * (np.cumsum(spans) - spans - style.rounding * np.arange(len(spans)))
    still = 0.25 * style.pace
    times = np.arange(-still, starts[-1] + style.pace * spans[-1] + still, 1 / rate)
    place = np.full(len(times), SHAPES[name][0][0], dtype=complex)
    for part, share, start, span in zip(SHAPES[name], shares, starts, spans):
        # The speed rises and falls within half a line's time, and is steady between.
        since, ramp = (times - start) / style.pace, 0.5 + 0.1 * (span - 1)
        gone = np.cumsum(curves.ease(since / ramp) * curves.ease((span - since) / ramp))
        place += np.interp(gone / gone[-1], share, part) - part[0]
    angles = (
        curves.smooth(np.column_stack([-place.real * style.width, -place.imag]), 0.05 * style.pace * rate)
        * style.size
        / 2
        / style.arm
    )
    return swung(times - times[0], angles, style)


def swung(times: Array, angles: Array, style: Style) -> Stroke:
    """Of an arm that points left and down by `angles` (n, 2), in radians, at even times."""
    rate = 1 / (times[1] - times[0])
    hand = style.arm * rot.rotate(rot.from_euler("zy", angles), rot.FORWARD)
    hand[:, 0] *= min(style.follow, 1)  # A hand that does not turn keeps to a plane.
    hand[:, 0] += style.reach * hand[:, 2]
    device = rot.from_euler("zy", angles * style.follow)
    felt = curves.rate_of(curves.rate_of(hand, rate), rate) + GRAVITY * rot.UP
    rates = 2 * rot.multiply(rot.inverse(device), curves.rate_of(device, rate))[:, :3]
    return Stroke(times, rot.unrotate(device, felt), rates)
