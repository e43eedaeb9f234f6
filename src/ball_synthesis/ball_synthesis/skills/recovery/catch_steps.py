"""Where and when the feet go, to stay under a body that a push has sent off.

Places are x + iy in the world, in metres. Lengths are for the standard avatar, and grow with the skeleton.
"""

from cmath import exp, phase, rect
from dataclasses import dataclass
from math import radians

import numpy as np

from ball_character.state import FPS
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take, on_floor

STANCE = 0.11 + np.array([0.125j, -0.125j])
"""The balls of the feet, from the pelvis of a body that faces +x."""
TOE_OUT = np.array([radians(8), -radians(8)])

UNLOADING_SECONDS = 0.03
"""A foot that stands takes this long to leave the floor."""
FIRST_STEP_SECONDS = 0.3
STEP_SECONDS = 0.41
QUICKEST_STEP = 0.2
STEP_HASTE = 0.07
"""Seconds less from one landing to the next, for each m/s."""
SECONDS_A_METRE_UP = 0.15
"""More for the first step, of a foot that was caught high in a kick."""
BOTH_DOWN_SECONDS = 0.05
FORESIGHT_SECONDS = 0.22
"""A foot lands where the body will be this much later, and so brakes it."""
FURTHEST_AHEAD = 0.3
FURTHEST_BEHIND = 0.33
"""Metres from its place in the stand within which a foot can bear the body. One that is left further behind lifts."""
TIPTOE_REACH = 0.07
"""Further, for a foot that is left behind the back, since its heel can rise."""
GRAZING = 0.02
"""Metres. A foot that is higher is in the air."""
RAISED = 0.14
"""Metres. A foot that is higher cannot be put down at once to stand on."""
PUTTING_DOWN_SECONDS = 0.12
FASTEST_SWING = 4.0
"""The most m/s that a foot carries into its first step."""
LOWEST_LIFT, HIGHEST_LIFT = 0.03, 0.09
LIFT_A_METRE = 0.06
FOOT_ROOM = 0.2
PASSING_SHARE = 0.5
"""A foot keeps that many metres from the other as it lands, and through this middle share of its swing."""


@dataclass(frozen=True, eq=False)
class Course:
    """The pelvis's `places` and its `headings` in radians, at `times` from 0."""

    times: Array
    places: Array
    headings: Array

    def place_at(self, time: float) -> complex:
        return complex(np.interp(time, self.times, self.places))

    def heading_at(self, time: float) -> float:
        return float(np.interp(time, self.times, self.headings))

    def speed_at(self, time: float) -> float:
        return float(np.interp(time, self.times, abs(curves.rate_of(self.places, FPS))))


@dataclass(frozen=True)
class Step:
    """A foot (0 is the left) lands at a `time`, as it would stand under a pelvis at `place`."""

    foot: int
    time: float
    place: complex


@dataclass(frozen=True, eq=False)
class Tracks:
    """By frame and foot, (frames, 2): the place of its ball, its yaw, its height, and 1 while it bears weight."""

    toes: Array
    yaws: Array
    lifts: Array
    planted: Array


def first_foot(pose: Take, velocity: complex) -> int:
    """The one that is in the air already, or else the one that is left behind, or on the side of the fall."""
    positions = pose.positions()
    direction = exp(1j * phase(velocity))
    forward = exp(1j * float(rot.heading(pose.rotations[0, 0])))
    sideways = (direction / forward).imag
    along = (on_floor(positions[0, feet.ANKLES]) / direction).real
    heights = feet.sole_heights(pose, positions)[0]
    # The scores are metres. Stepping across the standing leg is the last choice, and lifting that leg comes next.
    scores = 4 * heights - along * (1 - sideways**2) + 0.15 * sideways * np.array([1, -1])
    return int(scores.argmax())


def catching_steps(pose: Take, course: Course) -> list[Step]:
    """Steps from a pose until both feet stand at the end of a course. They are quicker the faster it is."""
    scale = pose.skeleton.scale
    foot = first_foot(pose, complex(course.places[1] - course.places[0]))
    end = complex(course.places[-1])
    steps: list[Step] = []
    time = max(FIRST_STEP_SECONDS - STEP_HASTE / 2 * course.speed_at(0), QUICKEST_STEP)
    time += SECONDS_A_METRE_UP * feet.sole_heights(pose, pose.positions())[0, foot]
    while len(steps) < 2 or steps[-2].place != end:
        place = course.place_at(time)
        ahead = course.place_at(time + FORESIGHT_SECONDS) - place
        if abs(end - place) <= FURTHEST_AHEAD * scale:
            steps.append(Step(foot, time, end))
        else:
            steps.append(Step(foot, time, place + ahead * min(1, FURTHEST_AHEAD * scale / abs(ahead))))
        time += max(STEP_SECONDS - STEP_HASTE * course.speed_at(time), QUICKEST_STEP)
        foot = 1 - foot
    return steps


def foot_tracks(recent: Take, course: Course, steps: list[Step]) -> Tracks:
    """The feet from where two `recent` poses have them, through some steps. Each foot has one or more."""
    positions = recent.positions()
    toes = on_floor(positions[:, feet.TOES])
    velocities = (toes[1] - toes[0]) * FPS
    velocities *= FASTEST_SWING / np.maximum(abs(velocities), FASTEST_SWING)
    heights = np.maximum(feet.sole_heights(recent, positions)[1], 0)
    yaws = rot.heading(recent.rotations[1, feet.ANKLES])
    yaws = course.headings[0] + np.angle(np.exp(1j * (yaws - course.headings[0])))

    shape = (len(course.times), 2)
    tracks = Tracks(np.full(shape, toes[1]), np.full(shape, yaws), np.zeros(shape), np.ones(shape))
    lifting_times = []
    for number, step in enumerate(steps):
        is_in_air = number < 2 and heights[step.foot] > (RAISED if number else GRAZING)
        lifted = 0.0 if is_in_air else _lifting_time(course, tracks, steps, number, recent.skeleton.scale)
        lifting_times.append(lifted)
        _add_swing(tracks, course, step, lifted, recent.skeleton.scale)
        if number < 2:
            share = np.minimum(course.times / (step.time if is_in_air else PUTTING_DOWN_SECONDS), 1)
            tracks.lifts[:, step.foot] += heights[step.foot] * (1 - curves.ease(share))
            tracks.toes[:, step.foot] += is_in_air * velocities[step.foot] * course.times * (1 - share) ** 3
    for step, lifted in zip(steps, lifting_times):
        _swing_round(tracks, course.times, step, lifted, FOOT_ROOM * recent.skeleton.scale)
    return tracks


def _lifting_time(course: Course, tracks: Tracks, steps: list[Step], number: int, scale: float) -> float:
    """Just after the other foot has landed, or sooner if the body has left this one behind."""
    if number == 0:
        return UNLOADING_SECONDS
    foot = steps[number].foot
    stands_from = steps[number - 2].time if number >= 2 else 0.0
    under_pelvis = course.places + STANCE[foot] * scale * np.exp(1j * course.headings)
    direction = exp(1j * phase(course.places[-1] - course.places[0]))
    gaps = under_pelvis - tracks.toes[-1, foot]
    forwardness = np.maximum(np.cos(np.angle(gaps) - course.headings), 0)
    is_too_far = abs(gaps) > (FURTHEST_BEHIND + TIPTOE_REACH * forwardness) * scale
    too_late = course.times[is_too_far & ((gaps / direction).real > 0) & (course.times > stands_from)]
    return float(too_late.min(initial=steps[number - 1].time + BOTH_DOWN_SECONDS))


def _add_swing(tracks: Tracks, course: Course, step: Step, lifted: float, scale: float) -> None:
    foot = step.foot
    heading = course.heading_at(step.time + FORESIGHT_SECONDS)
    other = tracks.toes[-1, 1 - foot]
    gap = step.place + STANCE[foot] * scale * exp(1j * heading) - other
    landing = other + rect(max(abs(gap), FOOT_ROOM * scale), phase(gap))
    shift = landing - tracks.toes[-1, foot]
    share = (course.times - lifted) / (step.time - lifted)
    tracks.toes[:, foot] += shift * curves.ease(share)
    tracks.yaws[:, foot] += (heading + TOE_OUT[foot] - tracks.yaws[-1, foot]) * curves.ease(share)
    height = min(LOWEST_LIFT + LIFT_A_METRE * abs(shift), HIGHEST_LIFT)
    tracks.lifts[:, foot] += height * curves.bump(share, -0.1 if lifted > UNLOADING_SECONDS else 0.0, 0.4, 1.1)
    tracks.planted[:, foot] -= (share >= 0) & (share < 1)


def _swing_round(tracks: Tracks, times: Array, step: Step, lifted: float, room: float) -> None:
    """Bow a swing outward where it comes nearest to the other foot."""
    share = (times - lifted) / (step.time - lifted)
    gaps = tracks.toes[:, step.foot] - tracks.toes[:, 1 - step.foot]
    middle = np.flatnonzero(abs(share - 0.5) < PASSING_SHARE / 2)
    nearest = min(middle, key=lambda frame: abs(gaps[frame]), default=None)
    if nearest is not None and abs(gaps[nearest]) < room:
        shift = rect(room, phase(gaps[nearest])) - gaps[nearest]
        tracks.toes[:, step.foot] += shift * curves.bump(share, 0, share[nearest], 1)
