"""Motion as rows that say nothing of where it is, so that any frame can follow any other.

A row is the pose against a smooth course over the floor, and that course's step since the row before. Its columns are
the step AHEAD and ASIDE in metres, the TURN in radians, how firmly the feet are PLANTED, the ROOT, and the ROTATIONS.
"""

from collections.abc import Sequence

import numpy as np

from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take, from_floor, on_floor
from ball_motion.transition import HALF_LIVES, decayed

FPS = 60.0
AHEAD = 0
ASIDE = 1
TURN = 2
PLANTED = slice(3, 5)
ROOT = slice(5, 8)
ROTATIONS = slice(8, None)

COURSE_BLUR = 0.22 * FPS
"""Frames. It takes the sway of each step out of the course."""
HEADING_PADDING = 20
PLANTING_BLUR = 0.03 * FPS
PLANTING_GAIN = 1.7
"""It makes a foot firm for all the time that it is down, so that it eases in and out while in the air."""

HALF_LIFE = 0.04
HALF_LIFE_A_GAP = 0.15
HALF_LIFE_RANGE = (0.07, 0.18)
"""Seconds, of a seam's transition. It grows with the size of the gap between the two rows."""
PLANTING_FRAMES = 6


def rows_of(take: Take) -> Array:
    course = curves.smooth(on_floor(take.root), COURSE_BLUR)
    heading = np.pad(np.unwrap(rot.heading(take.rotations[:, 0])), HEADING_PADDING, "edge")
    heading = curves.smooth(heading, COURSE_BLUR)[HEADING_PADDING:-HEADING_PADDING]
    is_down = np.pad(feet.planted(take).astype(float), ((1, 1), (0, 0)), "edge")
    planted = curves.ease(curves.smooth(is_down, PLANTING_BLUR)[1:-1] * PLANTING_GAIN)
    return rows_against(take, course, heading, planted)


def rows_against(take: Take, course: Array, heading: Array, planted: Array) -> Array:
    """`course` is x + iy, and `heading` radians, in each frame."""
    steps = np.diff(course) * np.exp(-1j * heading[1:])
    moves = np.column_stack([steps.real, steps.imag, np.diff(heading)])
    to_course = rot.about(rot.UP, -heading)
    root = rot.rotate(to_course, take.root - from_floor(course))
    rotations = rot.continuous(rot.multiply(to_course[:, None], take.rotations))
    return np.hstack([np.vstack([moves[:1], moves]), planted, root, rotations.reshape(len(take), -1)])


def rotations_in(rows: Array) -> Array:
    """(frames, joints, 4), against the course."""
    return rows[:, ROTATIONS].reshape(len(rows), len(JOINTS), 4)


def take_of(rows: Array, course: Array, heading: Array, skeleton: Skeleton) -> Take:
    to_world = rot.about(rot.UP, heading)
    root = from_floor(course) + rot.rotate(to_world, rows[:, ROOT])
    return Take(skeleton, root, rot.multiply(to_world[:, None], rot.unit(rotations_in(rows))), FPS)


def travelled(rows: Array, place: complex, heading: float) -> tuple[Array, Array]:
    """The course and heading of rows that go on from a place and heading."""
    headings = heading + np.cumsum(rows[:, TURN])
    steps = (rows[:, AHEAD] + 1j * rows[:, ASIDE]) * np.exp(1j * headings)
    return place + np.cumsum(steps), headings


def spliced(parts: Sequence[Array]) -> Array:
    """One after another. At each seam the gap in pose and velocity dies away, the more slowly the wider it is."""
    raw = np.concatenate(parts)
    raw[:, ROTATIONS] = rot.continuous(rotations_in(raw)).reshape(len(raw), -1)
    rows = raw.copy()
    seams = np.cumsum([len(part) for part in parts])
    for earlier, seam, later in zip([0, *seams], seams[:-1], seams[1:]):
        coming = raw[seam + 1] - raw[seam] if later - seam > 1 else np.zeros(raw.shape[1])
        leaving = raw[seam - 1] - raw[seam - 2] if seam - earlier > 1 else coming
        gap = raw[seam - 1] + (leaving + coming) / 2 - raw[seam]
        offsets = _dying_away(gap, (leaving - coming) * FPS)[: len(raw) - seam]
        rows[seam : seam + len(offsets)] += offsets
    rows[:, PLANTED] = rows[:, PLANTED].clip(0, 1)
    return rows


def _dying_away(gap: Array, rate: Array) -> Array:
    """The transition's offset in each frame after a seam."""
    half_life = float(np.clip(HALF_LIFE + HALF_LIFE_A_GAP * np.sqrt(gap @ gap), *HALF_LIFE_RANGE))
    frames = np.arange(int(HALF_LIVES * half_life * FPS) + 1)
    rate[: PLANTED.stop] = 0  # The course's steps are velocities already.
    offsets = decayed(gap, rate, frames / FPS, half_life)
    offsets[:, PLANTED] = np.outer(np.maximum(1 - frames / PLANTING_FRAMES, 0), gap[PLANTED])
    return offsets
