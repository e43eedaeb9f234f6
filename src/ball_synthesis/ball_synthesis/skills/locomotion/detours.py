"""Bending a path round props and players. Places are x + iy, in metres."""

from collections.abc import Iterable, Sequence

import numpy as np

from ball_motion import curves
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion.obstacles import STEPPING_ROOM, Obstacles
from ball_synthesis.skills.locomotion.route import ROUNDING

PASSING_ROOM = 0.45
"""Metres that are left between a path and what it passes, where there is as much."""
SAMPLE_METRES = 0.1
BEND_METRES = 5.0
"""A path is bent no further than this from what it goes round."""
LEAST_LEAD = 0.6
"""Metres. A detour leaves a straight path this much earlier than its own width."""
STRAIGHT_RADIANS = 0.1
LEAST_DRAWN_ROOM = 0.2
"""Metres. A corner with this much room was drawn round something on purpose, and is only widened."""
LEAST_BLUR = 0.35
"""Metres over which a path is pushed aside, so that the bend is one that a body can take."""
FASTEST_WIDENING = 0.4
"""Metres of room for each metre of path, from an end that has too little."""
PUSHES = 40
CLOSE_ENOUGH = 0.01
"""Metres."""


def round_props(
    path: Array,
    props: Iterable[StageProp],
    players: Sequence[complex] = (),
    *,
    room: float = PASSING_ROOM,
    rounding: float = ROUNDING["walk"],
) -> Array:
    """Return a path that leaves `room` to the props, and to players who stand at some places.

    It has that room once its corners are rounded over `rounding` metres, as a Route does. A slalom keeps its sides.
    A path that ends in something is cut short, and one that is clear is given back as it is.
    """
    return round_obstacles(path, Obstacles.of_props(props) + Obstacles.of_players(players), room, rounding)


def round_obstacles(path: Array, obstacles: Obstacles, room: float, rounding: float) -> Array:
    if len(path) < 2 or not len(obstacles.near(path, room + rounding).places):
        return path
    points = resampled(path)
    is_near = obstacles.near(path, BEND_METRES).room_at(points) < BEND_METRES
    parts = np.split(points, np.flatnonzero(np.diff(is_near)) + 1)
    is_bent = False
    for index, part in enumerate(parts):
        if len(part) > 1 and obstacles.room_at(_blurred(part, rounding)).min() < room - CLOSE_ENOUGH:
            clear = _with_detours(part, obstacles, min(room, STEPPING_ROOM))
            parts[index] = _widened(clear, obstacles.near(clear, BEND_METRES), room, rounding)
            is_bent = True
    return np.concatenate(parts) if is_bent else path


def _with_detours(points: Array, obstacles: Obstacles, room: float) -> Array:
    """Each stretch that has less than `room` is replaced by the shortest way round, which begins in good time."""
    directions = np.exp(1j * np.angle(np.gradient(points)))
    clear = np.union1d([0], np.flatnonzero(obstacles.room_at(points) >= room))
    is_kept = np.isin(np.arange(len(points)), clear)
    for start, end in zip(clear, clear[1:]):
        if end == start + 1:
            continue
        if _straight_for(directions[start:end]) == end - start:
            width = abs(obstacles.way_round(points[start], points[end], room) - points[start]).max()
            lead = round((LEAST_LEAD + width) / SAMPLE_METRES)
            is_kept[start + 1 - _straight_for(directions[start::-1][:lead]) : start + 1] = False
            is_kept[end : end + _straight_for(directions[end:][:lead])] = False
        elif obstacles.room_at(points[start:end]).min() > LEAST_DRAWN_ROOM:
            is_kept[start:end] = True
    kept = np.union1d(clear[[0, -1]], np.flatnonzero(is_kept))
    way = [points[0]]
    for start, end in zip(kept, kept[1:]):
        way += [points[end]] if end == start + 1 else list(obstacles.way_round(points[start], points[end], room)[1:])
    return resampled(np.array(way if len(way) > 1 else way * 2))


def _straight_for(directions: Array) -> int:
    """For how many samples a path keeps its direction. A detour ends there, so that it cuts off no drawn corner."""
    is_bent = abs(np.angle(directions / directions[0])) > STRAIGHT_RADIANS
    return int(np.append(is_bent, True).argmax())


def _widened(points: Array, obstacles: Obstacles, room: float, rounding: float) -> Array:
    """Push a path aside, a little at a time, wherever its rounded line has too little room. The ends stay."""
    blur = max(rounding, LEAST_BLUR)
    room_at_start, room_at_end = obstacles.room_at(points[[0, -1]])
    for _ in range(PUSHES):
        from_start = np.arange(len(points)) * SAMPLE_METRES
        from_end = from_start[::-1]
        possible = np.minimum(room_at_start + FASTEST_WIDENING * from_start, room_at_end + FASTEST_WIDENING * from_end)
        offsets = _blurred(points, rounding)[:, None] - obstacles.places
        lacks = np.maximum(np.minimum(possible, room)[:, None] + obstacles.radii - abs(offsets), 0)
        if lacks.max(initial=0) < CLOSE_ENOUGH:
            break
        # Only the drawn line knows for sure on which side a thing is passed: rounding may cut across it.
        left = 1j * np.exp(1j * np.angle(np.gradient(points)))
        sides = np.sign(((points[:, None] - obstacles.places) / left[:, None]).real)
        pushes = left * ((lacks * (sides > 0)).max(axis=1) - (lacks * (sides < 0)).max(axis=1))
        freedom = curves.ease(np.minimum(from_start, from_end) / blur)
        points = resampled(points + _blurred(pushes, blur) * freedom)
    return points


def _blurred(values: Array, metres: float) -> Array:
    return curves.smooth(values, metres / SAMPLE_METRES) if metres else values


def resampled(points: Array) -> Array:
    """The same path, with points about SAMPLE_METRES apart."""
    progress = np.append(0, np.cumsum(abs(np.diff(points))))
    samples = max(round(progress[-1] / SAMPLE_METRES), 1) + 1
    return np.interp(np.linspace(0, progress[-1], samples), progress, points)
