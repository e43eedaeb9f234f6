"""Following a route: a few seconds of it are planned at a time, and the last piece ends in a stand on the spot."""

from cmath import exp, phase
from dataclasses import replace

import numpy as np

from ball_motion import curves
from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion import gaits, search
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.pace import Pace
from ball_synthesis.skills.locomotion.plan import Plan
from ball_synthesis.skills.locomotion.route import ROUNDING, Route, Stretch
from ball_synthesis.skills.locomotion.stepping import wrapped
from ball_synthesis.skills.locomotion.track import FPS

PIECE_FRAMES = 170
"""How much of a path is planned at once. The last piece is up to LAST_PIECE_FRAMES long."""
LAST_PIECE_FRAMES = 200
SIGHT_SECONDS = 4.5
"""The pace is planned for this much of the way, so that a piece brakes for what comes after it."""
SEAM_FRAMES = 50
"""The next piece replaces this many frames of the last one, whose feet were aimed with no future."""
SETTLING_FRAMES = 20
COASTS = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0)
"""A body on the move goes straight on for the least of these that lets it bend onto a new path.

Their unit is the way in which it could stop, and a corner's rounding.
"""
REJOINING = 1.5
"""A detour is joined this many times as far along as the body has coasted."""
WIDEST_SWERVE = 0.25
"""m/s by which a body's velocity may point beside a new path."""
ALIGNING_METRES = 0.3
ALIGNING_SECONDS = 0.5
"""A body faces along a new path within those metres, and what it covers in these seconds."""
JOINING_FRAMES = 30
JOINING_PUSH = 2.0
"""What is left of a body's own motion dies away in those frames, or in as many as these m/s^2 need."""
HEADING_BLUR_FRAMES = 4


class Journey:
    """It sets out at once from where a plan is, along points x + iy.

    `arrival` is the frame at which the body stands at the end. Until `is_planned_to_end`, that is an estimate.
    A detour begins where the body is, so the body does not turn back for the points that it has coasted past.
    """

    def __init__(self, plan: Plan, points: Array, gait: str, *, is_detour: bool = False) -> None:
        self._plan = plan
        self._gait = gait
        self._cruise = plan.graph.speeds[gait]
        self.arrival = 0
        self.is_planned_to_end = False

        plan.frames.progress[plan.index] = 0
        velocity = plan.last_step * FPS
        grip = gaits.grip_for(plan.graph, gait, plan.velocity.real)
        coast = (grip.stopping_metres(abs(velocity)) + ROUNDING[gait]) / 2 * exp(1j * phase(velocity))
        for share in COASTS:
            lead_in = [plan.place, plan.place + share * coast] if share else [plan.place]
            onward = Route(points, 0).points_after(REJOINING * abs(share * coast)) if is_detour else points
            self._route = Route(np.concatenate([lead_in, onward]), ROUNDING[gait])
            ahead, pace = self._way_after(plan.now)
            swerve = (velocity * exp(-1j * phase(ahead.places[1] - ahead.places[0]))) - abs(velocity)
            if plan.velocity.real < gaits.SLOWEST_STEP or (abs(swerve) < WIDEST_SWERVE and not pace.is_too_fast):
                break
        self._plan_piece(plan.now, ahead, pace)

    @property
    def is_over(self) -> bool:
        return self.is_planned_to_end and self._plan.now >= self.arrival

    @property
    def metres_left(self) -> float:
        return self._route.length - self._progress

    def points_left(self, skipped: float) -> Array:
        """The rest of the route, from `skipped` metres further on."""
        return self._route.points_after(self._progress + skipped)

    def plan_further(self) -> None:
        start = max(self._plan.end - SEAM_FRAMES, self._plan.now)
        self._plan_piece(start, *self._way_after(start))

    @property
    def _progress(self) -> float:
        return float(self._plan.frames.progress[self._plan.index])

    def _way_after(self, start: int) -> tuple[Stretch, Pace]:
        """The route ahead of the frame `start`, with headings that go on from the body's own, and the pace along it."""
        plan = self._plan
        index = start - plan.first
        ahead = self._route.stretch(plan.frames.progress[index], self._cruise * SIGHT_SECONDS)
        direction = phase(ahead.places[1] - ahead.places[0])
        speed = max((plan.step_at(start) * FPS * exp(-1j * direction)).real, 0)

        heading = plan.frames.headings[index]
        aside = wrapped(heading - ahead.headings[0])
        aligning = min(ALIGNING_METRES + ALIGNING_SECONDS * speed, np.ptp(ahead.progress))
        aligned = curves.ease((ahead.progress - ahead.progress[0]) / aligning)
        ahead = replace(ahead, headings=heading + ahead.headings - ahead.headings[0] - aside * aligned)
        return ahead, Pace(ahead, speed, self._cruise, gaits.grip_for(plan.graph, self._gait, speed))

    def _plan_piece(self, start: int, ahead: Stretch, pace: Pace) -> None:
        plan = self._plan
        progress = pace.progress()
        self.is_planned_to_end = ahead.ends_route and len(progress) <= LAST_PIECE_FRAMES
        metres_beyond = self._route.length - progress[-1]
        self.arrival = start + len(progress) + round(metres_beyond / self._cruise * FPS) + SETTLING_FRAMES

        course = Course(ahead.place_at(progress), ahead.heading_at(progress), progress)
        course = course.lasting(len(course) + JOINING_FRAMES if self.is_planned_to_end else PIECE_FRAMES)
        index = start - plan.first
        step = plan.step_at(start)
        # A sway of the body at the start dies away with an acceleration of four times its speed over the time.
        sway = abs(step - (course.places[1] - course.places[0])) * FPS
        frames = max(JOINING_FRAMES, 4 * sway / JOINING_PUSH * FPS)
        places = _joined(course.places, plan.frames.places[index], step, frames)
        headings = curves.smooth(course.headings, HEADING_BLUR_FRAMES)
        headings = _joined(headings, plan.frames.headings[index], plan.turning_at(start), JOINING_FRAMES)
        course = Course(places, headings, course.progress)
        plan.go_along(start, gaits.frames_for(plan, start, course, self._gait, stops=self.is_planned_to_end), course)
        if self.is_planned_to_end:
            self.arrival = min(self.arrival, plan.end - search.HORIZON // 2)


def _joined(wanted: Array, last: complex, rate: complex, frames: float) -> Array:
    """Values that go on from the `last` one at its `rate` a frame, and become those wanted within some frames."""
    wanted_rate = wanted[1] - wanted[0]
    keys = np.array([0, min(frames, len(wanted))])
    offsets = np.array([[last - (wanted[0] - wanted_rate)], [0]])
    slopes = np.array([[rate - wanted_rate], [0]])
    return wanted + curves.hermite(keys, offsets, slopes, np.arange(1, len(wanted) + 1))[:, 0]
