"""The course of a footballer's pelvis from one state to another, in a given time. Places are x + iy."""

from cmath import phase, rect
from dataclasses import dataclass

import numpy as np

from ball_character.state import FPS
from ball_motion import curves
from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.obstacles import Obstacles
from ball_synthesis.skills.locomotion.stepping import wrapped

FASTEST = 3.4
FASTEST_ASIDE = 1.25
FASTEST_BACK = 1.5
"""m/s."""
HARDEST_PUSH = 5.2
"""m/s^2."""
FASTEST_TURN = 3.8
"""rad/s."""
RAMP_SECONDS = 0.9
"""Speed is gained and lost over this long, where there is time."""
ROOM = 0.42
"""Metres from the pelvis to whatever it goes round."""
CORNER_SECONDS = 0.17
"""Corners are blurred by this long, so a faster body takes them wider."""
FACING_METRES = 0.9
SIDESTEPPING_METRES = 2.6
"""A body may turn to face a way that is longer than the first. It would rather step sideways or back up to the second."""
TURNING_SECONDS = 0.45
TURNING_SECONDS_A_RADIAN = 0.28
EASE = 0.55
"""The share of the limits that an unhurried body uses."""


@dataclass(frozen=True)
class State:
    """Of a pelvis. The `velocity` is in m/s, as x + iy."""

    place: complex
    heading: float
    velocity: complex = 0j

    @classmethod
    def at(cls, course: Course, frame: int) -> "State":
        frame = min(frame, len(course) - 1)
        velocity = curves.rate_of(course.places, FPS)[frame]
        return cls(complex(course.places[frame]), float(course.headings[frame]), complex(velocity))


def course_of(places: Array, headings: Array) -> Course:
    return Course(places, headings, np.zeros(len(places)))


def joined(*courses: Course) -> Course:
    """Each starts on the last frame of the one before."""
    places = np.concatenate([courses[0].places[:1], *(course.places[1:] for course in courses)])
    headings = np.concatenate([courses[0].headings[:1], *(course.headings[1:] for course in courses)])
    return course_of(places, np.unwrap(headings))


def between(start: State, end: State, frames: int, obstacles: Obstacles, effort: float = 1.0) -> Course | None:
    """A course whose frame 0 is one state, and whose frame `frames` is the other, if a share of all effort does it.

    It is the sum of three motions: the first velocity dies away, the last one builds up, and a way from rest to rest
    covers what those two leave. So both ends are met exactly, however short the time.
    """
    times = np.arange(frames + 1) / FPS
    ramp = min(RAMP_SECONDS, times[-1] * 0.6)
    rising = curves.ease(times / ramp)
    slowing = start.velocity * _integral(1 - rising)
    speeding = end.velocity * _integral(1 - rising[::-1])
    rests = np.array([start.place + slowing[-1], end.place - speeding[-1]])
    way = obstacles.near(rests, 3 * ROOM).way_round(rests[0], rests[1], ROOM)

    along = np.concatenate([[0], np.cumsum(abs(np.diff(way)) + 1e-9)])
    bearings = np.unwrap(np.angle(np.diff(way)))
    # A way that runs against the velocity at one end leaves time there to stop and turn round.
    pauses = ramp * np.array([_against(start.velocity, bearings[0]), _against(end.velocity, bearings[-1])])
    pauses *= min(along[-1] / FACING_METRES, 1) * min(times[-1] / (4 * ramp), 1)
    progress = _integral(curves.ease((times - pauses[0]) / ramp) * curves.ease((times[::-1] - pauses[1]) / ramp) + 1e-9)
    progress *= along[-1] / progress[-1]
    places = np.interp(progress, along, way)
    if len(way) > 2:
        rounding = curves.smooth(places, CORNER_SECONDS * FPS) - places
        places += rounding * np.minimum(rising, rising[::-1])
    places += slowing - slowing[-1] + speeding

    with_ends = np.concatenate([[start.place - start.velocity / FPS], places, [end.place + end.velocity / FPS]])
    if abs(np.diff(with_ends, 2)).max() * FPS**2 > HARDEST_PUSH * effort:
        return None

    if along[-1] < SIDESTEPPING_METRES:
        course = course_of(places, start.heading + wrapped(end.heading - start.heading) * _turn_shares(times, effort))
        if _is_possible(course, effort):
            return course
    if along[-1] < FACING_METRES:
        return None
    bearings = bearings[np.searchsorted(along, progress).clip(1, len(bearings)) - 1]
    bearings = curves.smooth(bearings, 1.5 * CORNER_SECONDS * FPS)
    course = course_of(places, _facing(bearings, start.heading, end.heading, times, pauses, effort))
    return course if _is_possible(course, effort) else None


def _is_possible(course: Course, effort: float) -> bool:
    """Whether a body can follow a course with a share of all that it can do."""
    velocities = course.velocities
    return bool(
        abs(course.turn_rates).max() <= FASTEST_TURN * effort**0.5
        and abs(velocities).max() <= max(FASTEST * effort, abs(velocities[[0, -1]]).max() + 0.1)
        and abs(velocities.imag).max() <= max(FASTEST_ASIDE * effort**0.5, abs(velocities.imag[[0, -1]]).max() + 0.2)
        and -velocities.real.min() <= max(FASTEST_BACK * effort, 0.1 - velocities.real[0])
    )


def to_stand(start: State, place: complex | None, heading: float, obstacles: Obstacles) -> Course:
    """An unhurried course to a stand at a place, or with none, to wherever the body comes to rest."""
    stopping_seconds = 0.4 + abs(start.velocity) / (HARDEST_PUSH * EASE)
    end = State(start.place + start.velocity * stopping_seconds * 0.4 if place is None else place, heading)
    frames = round(max(stopping_seconds, abs(end.place - start.place) / FASTEST) * FPS)
    for effort in np.linspace(EASE, 1, 16):
        if course := between(start, end, frames, obstacles, effort):
            return course
        frames = round(frames * 1.15)
    course = between(start, end, round(stopping_seconds * FPS) if place is None else frames, obstacles, np.inf)
    assert course is not None
    return course


def toward(place: complex, other: complex, otherwise: float) -> float:
    """The heading from one place to another, unless they are as good as the same."""
    return phase(other - place) if abs(other - place) > 1e-3 else otherwise


def _integral(rates: Array) -> Array:
    return np.concatenate([[0], np.cumsum(rates[1:] + rates[:-1])]) / (2 * FPS)


def _against(velocity: complex, bearing: float) -> float:
    """From 0 for a body that stands or goes along a bearing, to 1 for one that runs across it or the other way."""
    return float(curves.ease(abs(velocity - rect(abs(velocity), bearing)) / (2 * FASTEST_ASIDE)))


def _turning_seconds(turn: float, effort: float) -> float:
    return float((TURNING_SECONDS + TURNING_SECONDS_A_RADIAN * abs(turn)) / min(effort, 1) ** 0.5)


def _turn_shares(times: Array, effort: float) -> Array:
    """A turn is made early, since a player wants to see what comes."""
    return curves.ease(times / min(times[-1], _turning_seconds(np.pi, effort)))


def _facing(bearings: Array, first: float, last: float, times: Array, pauses: Array, effort: float) -> Array:
    """Headings that turn from the first to the bearings of a way, and from those to the last."""
    setting_out = wrapped(first - bearings[0])
    arriving = wrapped(last - bearings[-1])
    seconds = np.array([_turning_seconds(turn, effort) for turn in (setting_out, arriving)])
    seconds = np.minimum(seconds, times[-1] - pauses / 2)
    headings = bearings + setting_out * (1 - curves.ease((times - pauses[0] / 2) / seconds[0]))
    headings += arriving * (1 - curves.ease((times[::-1] - pauses[1] / 2) / seconds[1]))
    return headings - headings[0] + first
