"""Random shapes and waves that are none of the shipped gestures. The network learns from them what to drop."""

from functools import cache

import numpy as np

from ball_analysis.gestures.shapes import SHAPES, lines
from ball_analysis.gestures.stroke import Stroke
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array

POINTS = 32
"""Shapes are compared by their headings at this many even steps along them."""
LEAST_DIFFERENCE = np.radians(32)
"""A shape whose headings are nearer than this to a gesture's, by their root mean square, is that gesture made badly."""
WIDTHS = (0.5, 1.0)
"""Gestures are drawn anywhere between these widths, as shares of their height."""
SHORTEST_LINE = 0.8
"""Where a shape is 2 high."""
_SHARES = np.linspace(0, 1, 81)


def scribble(random: np.random.Generator) -> list[Array]:
    """A shape in the form of those in SHAPES, and like none of them."""
    kinds = (_polyline, _polyline, _polyline, _curve, _swings, _near_miss, _near_miss)
    while True:
        parts = _fitted(kinds[random.integers(len(kinds))](random))
        apart = np.angle(_headings_of_gestures() / _headings(parts))
        if np.sqrt((apart**2).mean(axis=1)).min() > LEAST_DIFFERENCE:
            return parts


def wave(random: np.random.Generator, rate: float = 50.0) -> Stroke:
    """A device that is waved about in all directions, with no shape in mind."""
    seconds = random.uniform(0.6, 3.0)
    times = np.arange(0, seconds, 1 / rate)
    count = random.integers(1, 6)
    hertz = random.uniform(0.3, random.uniform(1, 5), (count, 3))
    phases = random.uniform(0, 2 * np.pi, (count, 3))
    sizes = random.normal(0, random.uniform(1, 6), (count, 3))
    felt = (sizes * np.sin(2 * np.pi * hertz * times[:, None, None] + phases)).sum(axis=1)
    fading = np.sin(np.pi * times / seconds) ** random.uniform(0, 2)
    return Stroke(times, felt * fading[:, None] + GRAVITY * rot.UP)


def _polyline(random: np.random.Generator) -> list[Array]:
    """Half of them keep to the corners and the middles of a square, as letters and signs do."""
    on_grid = random.random() < 0.5
    count = random.integers(2, 8)
    corners: list[complex] = []
    while len(corners) < count:
        corner = complex(*(random.integers(-1, 2, 2) if on_grid else random.uniform(-1, 1, 2)))
        if not corners or abs(corner - corners[-1]) > SHORTEST_LINE:
            corners.append(corner)
    if random.random() < 0.25 and abs(corners[0] - corners[-1]) > SHORTEST_LINE:
        corners.append(corners[0])
    return lines(*corners)


def _curve(random: np.random.Generator) -> list[Array]:
    """A line that keeps bending, now one way and now the other."""
    bends = random.normal(0, 9, random.integers(1, 6))
    curvature = np.interp(_SHARES, np.linspace(0, 1, len(bends)), bends)
    headings = random.uniform(0, 2 * np.pi) + np.cumsum(curvature) / len(_SHARES)
    return [np.cumsum(np.exp(1j * headings))]


def _swings(random: np.random.Generator) -> list[Array]:
    """To and fro along both axes, at different rates."""
    across, upward = np.cos(np.pi * np.outer(random.uniform(0.5, 6, 2), _SHARES) + random.uniform(0, 2 * np.pi, (2, 1)))
    return [(across + 1j * random.uniform(0.1, 1) * upward) * 1j ** random.integers(4)]


def _near_miss(random: np.random.Generator) -> list[Array]:
    """A gesture that is turned, or that goes on with a line or another gesture."""
    shapes = list(SHAPES.values())
    parts = shapes[random.integers(len(shapes))]
    if random.random() < 0.35:
        quarter_turns = random.integers(1, 4)
        return [part * 1j**quarter_turns for part in parts]
    more = shapes[random.integers(len(shapes))]
    if random.random() < 0.6:
        more = lines(0, 2 * np.exp(0.25j * np.pi * random.integers(8)))
    first, second = (parts, more) if random.random() < 0.5 else (more, parts)
    return [*first, *(part - second[0][0] + first[-1][-1] for part in second)]


def _fitted(parts: list[Array]) -> list[Array]:
    """Moved and scaled, so that the longer side goes from -1 to 1."""
    points = np.concatenate(parts)
    least = complex(points.real.min(), points.imag.min())
    most = complex(points.real.max(), points.imag.max())
    half = max((most - least).real, (most - least).imag) / 2
    return [(part - (least + most) / 2) / half for part in parts]


def _headings(parts: list[Array]) -> Array:
    points = np.concatenate(parts)
    along = np.concatenate([[0], np.cumsum(abs(np.diff(points)))])
    return np.diff(np.interp(np.linspace(0, along[-1], POINTS + 1), along, points)) + 1e-9


@cache
def _headings_of_gestures() -> Array:
    narrowed = [[part.real * width + 1j * part.imag for part in parts] for parts in SHAPES.values() for width in WIDTHS]
    return np.array([_headings(parts) for parts in narrowed])
