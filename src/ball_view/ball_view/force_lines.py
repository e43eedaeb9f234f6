"""Forces as lines, for both viewers. A line is its points (n, 3) in the world, and one of no points is not drawn."""

from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_view.looks import Colour

FORCE_COLOUR = (0.9, 0.15, 0.1)
CENTRE_OF_MASS_COLOUR = (0.85, 0.2, 0.85)
SUPPORT_COLOUR = (0.1, 0.75, 0.3)
STRING_COLOUR = (0.45, 0.4, 0.35)

# Lengths are in metres.
STRING_LENGTH = 1.6
SLACK_NEWTONS = 1.0
ARROW_GAP = 0.14
"""The arrow stops this far short of the joint, so that its head stays outside the body."""
SHORTEST_ARROW = 0.15
LONGEST_ARROW = 1.5
ARROW_IMPULSE_A_METRE = 100.0
BARB_LENGTH = 0.1
BARB_SPREAD = 0.05
CROSS_ARM = 0.04
ABOVE_FLOOR = 0.005
"""Lines on the floor are lifted by this, so that they do not flicker in it."""

_NO_LINE = np.zeros((0, 3))
_CROSS = CROSS_ARM * np.array([[0, 0, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 0], [0, 1, 0], [0, -1, 0]])


def balance_lines(balance: Any) -> dict[str, tuple[Array, Colour]]:
    """Return the lines of a Balance message.

    They show the push as an arrow, the centre of mass with its plumb line, and the support area.
    """
    arrow = plumb_line = outline = _NO_LINE
    if balance.stage:
        impulse = _xyz(balance.impulse)
        arrow = _arrow(_xyz(balance.point), impulse) if impulse.any() else _NO_LINE
        plumb_line = _plumb_line(_xyz(balance.centre_of_mass))
        corners = [*balance.support, *balance.support[:1]]
        outline = np.array([_xyz(corner) for corner in corners]).reshape(-1, 3) + ABOVE_FLOOR * rot.UP
    return {
        "force": (arrow, FORCE_COLOUR),
        "centre_of_mass": (plumb_line, CENTRE_OF_MASS_COLOUR),
        "support": (outline, SUPPORT_COLOUR),
    }


def string_lines(strings: Any) -> dict[str, tuple[Array, Colour]]:
    """Return the lines of a PuppetStrings message. A slack string is not drawn."""
    lines = {}
    for number, (point, direction, tension) in enumerate(zip(strings.points, strings.directions, strings.tensions)):
        ends = _xyz(point) + np.outer([0, STRING_LENGTH], _xyz(direction))
        lines[f"string{number}"] = ends if tension > SLACK_NEWTONS else _NO_LINE, STRING_COLOUR
    return lines


def _arrow(point: Array, impulse: Array) -> Array:
    direction = rot.unit(impulse)
    length = min(SHORTEST_ARROW + rot.norm(impulse) / ARROW_IMPULSE_A_METRE, LONGEST_ARROW)
    head = point - ARROW_GAP * direction
    tail = head - length * direction
    neck = head - BARB_LENGTH * direction
    return np.array([tail, head, neck + BARB_SPREAD * rot.UP, head, neck - BARB_SPREAD * rot.UP])


def _plumb_line(centre: Array) -> Array:
    foot = np.array([centre[0], centre[1], 2 * ABOVE_FLOOR])  # Above the support's outline.
    return np.vstack([centre, foot + _CROSS])


def _xyz(point: Any) -> Array:
    return np.nan_to_num([point.x, point.y, point.z])
