"""Forces as lines, for both viewers."""

from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

Colour = tuple[float, float, float]
STRING_LENGTH = 1.6


def _xyz(point: Any) -> Array:
    return np.nan_to_num([point.x, point.y, point.z])


def balance_lines(balance: Any) -> dict[str, tuple[Array, Colour]]:
    """Of a Balance message: the push as an arrow, the centre of mass with its plumb line, and the support area."""
    lines = dict.fromkeys(("force", "centre_of_mass", "support"), np.zeros((0, 3)))
    if balance.stage:
        tip, centre = _xyz(balance.point), _xyz(balance.centre_of_mass)
        way = rot.unit(impulse := _xyz(balance.impulse))
        head, barb = tip - 0.14 * way, 0.05 * rot.UP
        tail = head - way * min(0.15 + rot.norm(impulse) / 100, 1.5)
        lines["force"] = np.array([tail, head, head - 0.1 * way + barb, head, head - 0.1 * way - barb])
        cross = centre * [1, 1, 0.01] + 0.04 * np.array(
            [[0, 0, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 0], [0, 1, 0], [0, -1, 0]]
        )
        lines["centre_of_mass"] = np.vstack([centre, cross])
        lines["support"] = np.array(
            [_xyz(p) + 0.005 * rot.UP for p in [*balance.support, *balance.support[:1]]]
        ).reshape(-1, 3)
    colours = (0.9, 0.15, 0.1), (0.85, 0.2, 0.85), (0.1, 0.75, 0.3)
    return {name: (points, colour) for (name, points), colour in zip(lines.items(), colours)}


def string_lines(strings: Any) -> dict[str, tuple[Array, Colour]]:
    """Of a PuppetStrings message. A slack string is not drawn."""
    return {
        f"string{number}": (
            _xyz(point) + np.outer([0, STRING_LENGTH][: 1 + (tension > 1)], _xyz(way)),
            (0.45, 0.4, 0.35),
        )
        for number, (point, way, tension) in enumerate(zip(strings.points, strings.directions, strings.tensions))
    }
