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
RAMP_SHARE = 0.6
"""Speed is gained and lost over that long, or over this share of a shorter time."""
ROOM = 0.42
"""Metres from the pelvis to whatever it goes round."""
CORNER_SECONDS = 0.17
"""Corners are blurred by this long, so a faster body takes them wider."""
FACING_METRES = 0.9
SIDESTEPPING_METRES = 2.6
"""A body may turn to face a way that is longer than the first. It would rather sidestep, up to the second."""
TURNING_SECONDS = 0.45
TURNING_SECONDS_A_RADIAN = 0.28
TURNING_PAUSE = 0.6
"""A body that has to turn right round waits for this share of the turn before it runs."""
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
    """A course whose frame 0 is one state, and whose frame `frames` is the other, if a share of all effort does it."""
    trip = _Trip(start, end, frames, obstacles)
    if trip.metres < SIDESTEPPING_METRES and _is_possible(course := trip.sidestepping(effort), trip, effort):
        return course
    if trip.metres > FACING_METRES and _is_possible(course := trip.facing(effort), trip, effort):
        return course
    return None


class _Trip:
    """The sum of three motions: the first velocity dies away, the last one builds up, and a way from rest to rest
    covers what those two leave. So both ends are met exactly, however short the time.
    """

    def __init__(self, start: State, end: State, frames: int, obstacles: Obstacles) -> None:
        self.start = start
        self.end = end
        self._times = np.arange(frames + 1) / FPS
        self._seconds = frames / FPS
        self._ramp = min(RAMP_SECONDS, self._seconds * RAMP_SHARE)
        self._rising = curves.ease(self._times / self._ramp)
        slowing = start.velocity * _integral(1 - self._rising)
        speeding = end.velocity * _integral(1 - self._rising[::-1])
        self._momentum = slowing - slowing[-1] + speeding

        rests = np.array([start.place + slowing[-1], end.place - speeding[-1]])
        self._way = obstacles.near(rests, 3 * ROOM).way_round(rests[0], rests[1], ROOM)
        self._along = np.concatenate([[0], np.cumsum(abs(np.diff(self._way)) + 1e-9)])
        self._bearings = np.unwrap(np.angle(np.diff(self._way)))
        self.metres = float(self._along[-1])

    def sidestepping(self, effort: float) -> Course:
        """The body turns early to its last heading, since a player wants to see what comes."""
        places, _ = self._places(self._pauses(np.zeros(2)))
        shares = curves.ease(self._times / min(self._seconds, _turning_seconds(np.pi, effort)))
        return course_of(places, self.start.heading + wrapped(self.end.heading - self.start.heading) * shares)

    def facing(self, effort: float) -> Course:
        """The body turns to face its way, and from that to its last heading."""
        setting_out = wrapped(self.start.heading - self._bearings[0])
        arriving = wrapped(self.end.heading - self._bearings[-1])
        seconds = np.array([_turning_seconds(turn, effort) for turn in (setting_out, arriving)])
        pauses = self._pauses(TURNING_PAUSE * seconds * np.abs([setting_out, arriving]) / np.pi)
        places, progress = self._places(pauses)

        legs = np.searchsorted(self._along, progress).clip(1, len(self._bearings)) - 1
        headings = curves.smooth(self._bearings[legs], 1.5 * CORNER_SECONDS * FPS)
        delays = self._pauses(np.zeros(2)) / 2
        seconds = np.minimum(seconds, self._seconds - delays)
        headings += setting_out * (1 - curves.ease((self._times - delays[0]) / seconds[0]))
        headings += arriving * (1 - curves.ease((self._times[::-1] - delays[1]) / seconds[1]))
        return course_of(places, headings - headings[0] + self.start.heading)

    def _pauses(self, least: Array) -> Array:
        """The seconds at each end that the way leaves free. One that runs against the velocity there needs more."""
        against = [_against(self.start.velocity, self._bearings[0]), _against(self.end.velocity, self._bearings[-1])]
        share = min(self.metres / FACING_METRES, 1) * min(self._seconds / (4 * self._ramp), 1)
        return np.maximum(self._ramp * np.array(against), least) * share

    def _places(self, pauses: Array) -> tuple[Array, Array]:
        """With the metres of the way that each frame has covered."""
        setting_out = curves.ease((self._times - pauses[0]) / self._ramp)
        arriving = curves.ease((self._times[::-1] - pauses[1]) / self._ramp)
        progress = _integral(setting_out * arriving + 1e-9)
        progress *= self.metres / progress[-1]
        places = np.interp(progress, self._along, self._way)
        if len(self._way) > 2:
            rounding = curves.smooth(places, CORNER_SECONDS * FPS) - places
            places += rounding * np.minimum(self._rising, self._rising[::-1])
        return places + self._momentum, progress


def _is_possible(course: Course, trip: _Trip, effort: float) -> bool:
    """Whether a body can follow a course with a share of all that it can do."""
    before = trip.start.place - trip.start.velocity / FPS
    after = trip.end.place + trip.end.velocity / FPS
    if abs(np.diff(np.concatenate([[before], course.places, [after]]), 2)).max() * FPS**2 > HARDEST_PUSH * effort:
        return False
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
