"""The twenty shipped gestures, and what a device feels when an arm draws them in the air. All of it is generated."""

from dataclasses import dataclass

import numpy as np

from ball_analysis.gestures.stroke import Stroke
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array

STILL_SHARE = 0.25
"""The hand is still at either end for this share of a straight line's time."""
BLUR_SHARE = 0.05
"""Its path is smoothed by this share of that time, since no arm makes a sharp corner."""
LEAST_CURVATURE = 0.3
"""Added to a part's curvature, so that a straight one is not drawn infinitely fast."""
LENGTH_POWER = 0.7
"""A part's time grows with its length to this power, since people draw longer lines faster."""
RAMP_LINES = 0.5
RAMP_GROWTH = 0.1
"""The speed rises, and later falls, in this many lines' time, and in this much more for each line's time over one."""

_SHARES = np.linspace(0, 1, 41)
_CIRCLE = -1j * np.exp(-2j * np.pi * _SHARES)
_S = np.cos(3 * np.pi * _SHARES) + 1j * (1 - 2 * _SHARES)


def lines(*corners: complex) -> list[Array]:
    """The straight parts from each corner to the next."""
    return [start + (end - start) * _SHARES for start, end in zip(corners, corners[1:])]


def _with_mirror(name: str, mirrored: str, parts: list[Array]) -> dict[str, list[Array]]:
    return {name: parts, mirrored: [-part.conj() for part in parts]}


SHAPES: dict[str, list[Array]] = {
    **_with_mirror("right", "left", lines(-1, 1)),
    "up": lines(-1j, 1j),
    "down": lines(1j, -1j),
    **_with_mirror("circle_clockwise", "circle_counterclockwise", [_CIRCLE]),
    **_with_mirror("square_clockwise", "square_counterclockwise", lines(-1 - 1j, -1 + 1j, 1 + 1j, 1 - 1j, -1 - 1j)),
    **_with_mirror("up_right", "up_left", lines(-1 - 1j, -1 + 1j, 1 + 1j)),
    **_with_mirror("right_down", "left_down", lines(-1 + 1j, 1 + 1j, 1 - 1j)),
    **_with_mirror("vee_right", "vee_left", lines(-1 + 1j, -1j, 1 + 1j)),
    **_with_mirror("peak_right", "peak_left", lines(-1 - 1j, 1j, 1 - 1j)),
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


def _timing(parts: list[Array]) -> tuple[list[Array], Array]:
    """Each part's share of its time at each point, slower where it bends, and each part's time in lines."""
    shares = []
    spans = []
    for part in parts:
        steps = np.diff(part)
        curvatures = abs(np.gradient(np.unwrap(np.angle(steps)))) / abs(steps)
        durations = abs(steps) * (LEAST_CURVATURE + curvatures) ** (1 / 3)  # The two-thirds power law.
        ticks = np.concatenate([[0], np.cumsum(durations)])
        shares.append(ticks / ticks[-1])
        spans.append((abs(steps).sum() / 2) ** LENGTH_POWER)
    return shares, np.array(spans)


def drawn(name: str, style: Style, *, rate: float = 50.0) -> Stroke:
    """A shipped shape drawn from rest to rest, with a little stillness at either end, sampled at `rate` Hz."""
    return swung(*traced(SHAPES[name], style, rate=rate), style)


def traced(parts: list[Array], style: Style, *, rate: float = 50.0) -> tuple[Array, Array]:
    """The times (n,), and the angles (n, 2) to the left and down at which an arm points, as it draws any shape."""
    shares, spans = _timing(parts)
    starts = style.pace * (np.cumsum(spans) - spans - style.rounding * np.arange(len(spans)))
    still = STILL_SHARE * style.pace
    times = np.arange(-still, starts[-1] + style.pace * spans[-1] + still, 1 / rate)
    points = np.full(len(times), parts[0][0], dtype=complex)
    for part, share, start, span in zip(parts, shares, starts, spans):
        since = (times - start) / style.pace
        ramp = RAMP_LINES + RAMP_GROWTH * (span - 1)
        speed = curves.ease(since / ramp) * curves.ease((span - since) / ramp)
        progress = np.cumsum(speed)
        points += np.interp(progress / progress[-1], share, part) - part[0]
    left_and_down = np.column_stack([-points.real * style.width, -points.imag])
    left_and_down = curves.smooth(left_and_down, BLUR_SHARE * style.pace * rate)
    angles = left_and_down * style.size / 2 / style.arm
    return times - times[0], angles


def swung(times: Array, angles: Array, style: Style) -> Stroke:
    """What a device feels on an arm that points left and down by `angles` (n, 2), in radians, at even times."""
    rate = 1 / (times[1] - times[0])
    hand = style.arm * rot.rotate(rot.from_euler("zy", angles), rot.FORWARD)
    hand[:, 0] *= min(style.follow, 1)  # A hand that does not turn keeps to a plane.
    hand[:, 0] += style.reach * hand[:, 2]
    device = rot.from_euler("zy", angles * style.follow)
    felt = curves.rate_of(curves.rate_of(hand, rate), rate) + GRAVITY * rot.UP
    rates = 2 * rot.multiply(rot.inverse(device), curves.rate_of(device, rate))[:, :3]
    return Stroke(times, rot.unrotate(device, felt), rates)
