"""Motion as rows that say nothing of where it is, so that any frame can follow any other.

A row is the pose against a smooth course over the floor, and that course's step since the row before.
"""

from collections.abc import Sequence

import numpy as np

from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take, from_floor, on_floor

FPS = 60.0
AHEAD, ASIDE, TURN = 0, 1, 2
PLANTED, ROOT, TURNS = slice(3, 5), slice(5, 8), slice(8, None)
COURSE_BLUR = 0.22 * FPS
BLEND_FRAMES = (10, 26)


def rows_of(take: Take) -> Array:
    course, heading = curves.smooth(on_floor(take.root), COURSE_BLUR), np.unwrap(rot.heading(take.rotations[:, 0]))
    heading = curves.smooth(np.pad(heading, 20, "edge"), COURSE_BLUR)[20:-20]
    down = np.pad(feet.planted(take).astype(float), ((1, 1), (0, 0)), "edge")
    return rows_against(take, course, heading, curves.ease(curves.smooth(down, 0.03 * FPS)[1:-1] * 1.7))


def rows_against(take: Take, course: Array, heading: Array, planted: Array) -> Array:
    """`course` is x + iy, and `heading` radians, in each frame."""
    back = rot.about(rot.UP, -heading)
    steps, turns = np.diff(course) * np.exp(-1j * heading[1:]), np.diff(heading)
    moves = np.column_stack([steps.real, steps.imag, turns])
    turned = rot.continuous(rot.multiply(back[:, None], take.rotations)).reshape(len(take), -1)
    return np.hstack([np.vstack([moves[:1], moves]), planted, rot.rotate(back, take.root - from_floor(course)), turned])


def take_of(rows: Array, course: Array, heading: Array, skeleton: Skeleton) -> Take:
    turn = rot.about(rot.UP, heading)
    rotations = rot.multiply(turn[:, None], rot.unit(rows[:, TURNS].reshape(len(rows), len(JOINTS), 4)))
    return Take(skeleton, from_floor(course) + rot.rotate(turn, rows[:, ROOT]), rotations, FPS)


def travelled(rows: Array, place: complex, heading: float) -> tuple[Array, Array]:
    """The course and heading of rows that go on from a place and heading."""
    headings = heading + np.cumsum(rows[:, TURN])
    return place + np.cumsum((rows[:, AHEAD] + 1j * rows[:, ASIDE]) * np.exp(1j * headings)), headings


def spliced(parts: Sequence[Array]) -> Array:
    """One after another. At each seam the gap in pose and in velocity dies away, the longer the wider it is."""
    raw = np.concatenate(parts)
    raw[:, TURNS] = rot.continuous(raw[:, TURNS].reshape(len(raw), -1, 4)).reshape(len(raw), -1)
    rows, seams = raw.copy(), np.cumsum([len(part) for part in parts])
    for earlier, seam, later in zip([0, *seams], seams[:-1], seams[1:]):
        coming = raw[seam + 1] - raw[seam] if later - seam > 1 else 0 * raw[seam]
        leaving = raw[seam - 1] - raw[seam - 2] if seam - earlier > 1 else coming
        gap, pace = raw[seam - 1] + (leaving + coming) / 2 - raw[seam], leaving - coming
        frames = int(np.clip(6 + 22 * np.sqrt(gap @ gap), *BLEND_FRAMES))
        t = np.arange(min(frames, len(raw) - seam))[:, None] / frames
        pace[: PLANTED.stop] = 0
        fading = gap * (1 - t * t * (3 - 2 * t)) + pace * frames * t * (1 - t) ** 4
        fading[:, PLANTED] = gap[PLANTED] * np.maximum(1 - t * frames / 6, 0)
        rows[seam : seam + len(t)] += fading
    rows[:, PLANTED] = rows[:, PLANTED].clip(0, 1)
    return rows
