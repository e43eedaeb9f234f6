"""Where a runner is at each moment: a rounded way past the props, taken as fast as its bends allow.

Places are x + iy, in metres.
"""

from cmath import phase
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from ball_character.state import FPS
from ball_motion import curves
from ball_motion.rotations import Array
from ball_motion.transition import decayed
from ball_synthesis.skills.locomotion.stepping import wrapped

SAMPLE_METRES = 0.05
ROUNDING_METRES = 0.42
ROOM = 0.5
"""Metres from the pelvis to a prop's edge, which leave the feet clear of it."""
SWERVE_METRES = 0.85
"""The standard deviation, along the way, of a swerve round a prop."""
DEAD_AHEAD = 0.12
"""Metres. Props that are this near the way's line are passed on alternate sides, as in a slalom."""
MOST_SWERVES = 6
STANDING_SPEED = 0.3
"""m/s."""
GLANCE_SECONDS = 0.4
"""A runner joins a new way this far ahead."""
SHARPEST_TURN = 2.0
"""Radians, from which a runner must stop to turn."""

# In m/s^2. Together they stay well under what a shoe's grip allows.
SPEEDING_UP = 3.0
BRAKING = 3.0
CORNERING = 3.8
FASTEST_TURN = 2.8
"""rad/s."""
PLACE_BLUR_SECONDS = 0.09
YAW_BLUR_SECONDS = 0.14
TURN_ON_THE_MOVE = 0.5
"""The last radians of a turn toward the way are made while setting out."""
JOINING_SECONDS = 0.45
"""What a runner's yaw and velocity differ by from the way's dies away in about this time."""
BRAKING_RESERVE = 1.3
"""A runner who is already too fast for a bend brakes this many times as hard."""
BEND_GRIP = 0.8
"""The share of the grip, squared, that the sharpest bend uses up."""

Post = tuple[complex, float]
"""A circle on the floor that cannot be run through: its place and its radius."""


@dataclass(frozen=True, eq=False)
class Course:
    """The `places` and `yaws` of the pelvis, a tick apart. Yaws do not wrap."""

    places: Array
    yaws: Array

    @property
    def seconds(self) -> float:
        return (len(self.places) - 1) / FPS

    def lasting(self, seconds: float) -> "Course":
        """The same way in another time, at the same speed at both ends."""
        shares = np.linspace(0, 1, max(round(seconds * FPS), 2) + 1)
        frames = (shares * (len(shares) - 1)) - (len(shares) - len(self.places)) * curves.ease(shares)
        known = np.arange(len(self.places), dtype=float)
        both = np.column_stack([self.places, self.yaws])
        warped = curves.hermite(known, both, np.gradient(both, axis=0), frames)
        return replace(self, places=warped[:, 0], yaws=warped[:, 1].real)


def way_along(start: complex, velocity: complex, points: Array, posts: Sequence[Post]) -> Array:
    """Evenly spaced places from a runner's own, by way of some points. It sets out as the runner is going."""
    way = _evenly(np.concatenate([[start], points]))
    speed = abs(velocity)
    if speed > STANDING_SPEED:
        later = way[min(round(speed * GLANCE_SECONDS / SAMPLE_METRES), len(way) - 1) :]
        # The more sharply the way turns off, the further the runner goes on first, as far as it takes to stop.
        sharpness = min(abs(phase((later[0] - start) / velocity)) / SHARPEST_TURN, 1)
        run_on = velocity * GLANCE_SECONDS * (0.4 + sharpness) + sharpness * velocity * speed / (2 * BRAKING)
        way = _evenly(np.concatenate([[start, start + run_on], later]))
    way = _evenly(curves.smooth(way, ROUNDING_METRES / SAMPLE_METRES))
    return _evenly(_round_posts(way, posts))


def _evenly(points: Array) -> Array:
    along = np.concatenate([[0], np.cumsum(abs(np.diff(points)))])
    return np.interp(np.linspace(0, along[-1], max(round(along[-1] / SAMPLE_METRES), 3) + 1), along, points)


def _round_posts(way: Array, posts: Sequence[Post]) -> Array:
    """Swerve aside wherever the way passes a post too closely. Both ends stay where they are."""
    lefts = 1j * np.exp(1j * curves.smooth(np.unwrap(np.angle(np.gradient(way))), 4))
    along = np.arange(len(way)) * SAMPLE_METRES
    freedom = curves.ease(np.minimum(along, along[-1] - along) / SWERVE_METRES)
    passes = sorted(
        (first + int(abs(way[first : last + 1] - place).argmin()), number)
        for number, (place, radius) in enumerate(posts)
        for first, last in curves.runs(abs(way - place) < radius + 2 * ROOM)
    )
    sides: list[float] = []
    for index, number in passes:
        offset = ((way[index] - posts[number][0]) / lefts[index]).real
        alternate = -sides[-1] if sides else 1.0
        sides.append(np.sign(offset) if abs(offset) > DEAD_AHEAD else alternate)

    for _ in range(MOST_SWERVES):
        for (index, number), side in zip(passes, sides):
            place, radius = posts[number]
            offset = (way[index] - place) / lefts[index]
            lacking = sqrt(max((radius + ROOM) ** 2 - offset.imag**2, 0)) - side * offset.real
            if lacking > 0 and freedom[index] > 0.3:
                swerve = freedom * np.exp(-0.5 * ((along - along[index]) / SWERVE_METRES) ** 2)
                way = way + side * lacking * lefts[index] * swerve
    return way


def course_along(way: Array, *, yaw: float, velocity: complex, pace: float, end_speed: float = 0.0) -> Course:
    """From a runner's yaw and velocity, at up to `pace` m/s. One who stands first turns toward the way."""
    step = float(abs(np.diff(way)).mean())
    headings = np.unwrap(np.angle(np.gradient(way)))
    headings += yaw + wrapped(headings[0] - yaw) - headings[0]
    speed = max((velocity * np.exp(-1j * headings[0])).real, 0.0)
    speeds = _speeds(abs(np.gradient(headings)) / step, step, speed, pace, end_speed)

    seconds = np.maximum(2 * step / (speeds[1:] + speeds[:-1] + 1e-9), abs(np.diff(headings)) / FASTEST_TURN)
    # A stand at either end is kept in, so that the blur rounds it off.
    turning = max(abs(headings[0] - yaw) - TURN_ON_THE_MOVE, 0) / FASTEST_TURN
    sets_out = 0.0 if speed > STANDING_SPEED else 2 * PLACE_BLUR_SECONDS + turning
    reached = sets_out + np.concatenate([[0], np.cumsum(seconds)])
    end = reached[-1] + (0.0 if end_speed else 2 * YAW_BLUR_SECONDS)
    times = np.arange(round(end * FPS) + 1) / FPS

    metres = np.arange(len(way)) * step
    along = curves.hermite(reached, metres[:, None], speeds[:, None], times)[:, 0]
    places = curves.smooth(np.interp(along, metres, way), PLACE_BLUR_SECONDS * FPS)
    yaws = curves.smooth(np.interp(times, reached, headings), YAW_BLUR_SECONDS * FPS)
    yaws += (yaw - yaws[0]) * (1 - curves.ease(times / min(sets_out + JOINING_SECONDS, end)))

    lacking = velocity - (places[1] - places[0]) * FPS
    joining = decayed(np.array(0j), np.array(lacking), times, JOINING_SECONDS / 2)
    return Course(places + joining * curves.ease((end - times) / JOINING_SECONDS), yaws)


def _speeds(curvatures: Array, step: float, start: float, pace: float, end: float) -> Array:
    """The fastest speeds at samples `step` metres apart. What a bend takes of the grip is not there to brake with."""
    bends = np.maximum(curvatures, 1e-6)
    into_the_end = np.sqrt(np.maximum(end**2 - SPEEDING_UP * step * np.arange(len(bends))[::-1], 0))
    limits = [np.sqrt(CORNERING / bends), FASTEST_TURN / bends, np.maximum(pace, into_the_end)]
    speeds = np.min(limits, axis=0).tolist()
    speeds[0] = start
    speeds[-1] = min(end, speeds[-1])

    def gained(index: int, most: float) -> float:
        grip_left = sqrt(max(1 - BEND_GRIP * (speeds[index] ** 2 * bends[index] / CORNERING) ** 2, 0.1))
        return sqrt(speeds[index] ** 2 + 2 * most * grip_left * step)

    for index in range(len(speeds) - 1, 1, -1):
        speeds[index - 1] = min(speeds[index - 1], gained(index, BRAKING))
    for index in range(len(speeds) - 1):
        slowest = sqrt(max(speeds[index] ** 2 - 2 * BRAKING_RESERVE * BRAKING * step, 0))
        speeds[index + 1] = max(min(speeds[index + 1], gained(index, SPEEDING_UP)), slowest)
    return np.array(speeds)
