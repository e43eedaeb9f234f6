"""A walker's motion: the last few seconds that were shown, and the next few that are planned."""

from cmath import exp
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ball_character.joining import planted_in
from ball_motion import posture
from ball_motion import rotations as rot
from ball_motion.foot_lock import plant_feet
from ball_motion.rotations import Array
from ball_motion.take import Take, join, on_floor
from ball_motion.transition import coasted
from ball_synthesis.blending import calmed
from ball_synthesis.skills.locomotion import search, track
from ball_synthesis.skills.locomotion.carriage import carried_along
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.similarity import WINDOW, cloud_of
from ball_synthesis.skills.locomotion.strides import aim_feet
from ball_synthesis.skills.locomotion.track import FPS, PLANTED, TURN

KEPT_FRAMES = 200
"""Of the past. A dribble's contacts are found in them, too."""
LEAD_IN_FRAMES = 3
"""New frames go on from this many that were shown, which give their velocity."""
NO_SOURCE = -1


@dataclass(frozen=True, eq=False)
class Frames:
    """The motion, with its feet locked, and by frame what it was made of. `sources` are the graph's frames."""

    take: Take
    planted: Array
    sources: Array
    places: Array
    headings: Array
    progress: Array

    def __len__(self) -> int:
        return len(self.take)

    def __getitem__(self, frames: slice) -> "Frames":
        return Frames(*(getattr(self, field.name)[frames] for field in fields(self)))

    def then(self, other: "Frames") -> "Frames":
        names = [field.name for field in fields(self)[1:]]
        arrays = [np.concatenate([getattr(self, name), getattr(other, name)]) for name in names]
        return Frames(join([self.take, other.take]), *arrays)


class Plan:
    """Frames are numbered from the first that is shown. `now` is the last so far, and `version` counts changes."""

    def __init__(self, graph: MotionGraph, lead_in: Frames) -> None:
        self.graph = graph
        self.frames = lead_in
        self.first = -len(lead_in)
        self.now = -1
        self.version = 0

    @classmethod
    def at_rest(cls, graph: MotionGraph, place: complex, heading: float) -> "Plan":
        sources = graph.idle.start + np.arange(LEAD_IN_FRAMES)
        rows = graph.rows[sources]
        places = np.full(len(rows), complex(place))
        headings = np.full(len(rows), float(heading))
        take = track.take_of(rows, places, headings, graph.skeleton)
        planted = rows[:, PLANTED].copy()
        plant_feet(take, planted)
        return cls(graph, Frames(take, planted, sources, places, headings, np.zeros(len(rows))))

    @classmethod
    def after(cls, graph: MotionGraph, recent: Take) -> "Plan":
        """From the last two poses of any other motion."""
        take = join([coasted(recent[::-1], LEAD_IN_FRAMES - 2)[::-1], recent])
        places = on_floor(take.root)
        headings = np.unwrap(rot.heading(take.rotations[:, 0]))
        planted = np.tile(planted_in(recent[1:]), (len(take), 1))
        sources = np.full(len(take), NO_SOURCE)
        return cls(graph, Frames(take, planted, sources, places, headings, np.zeros(len(take))))

    @property
    def end(self) -> int:
        """The first frame that is not planned."""
        return self.first + len(self.frames)

    @property
    def index(self) -> int:
        """Of `now` in `frames`."""
        return self.now - self.first

    @property
    def place(self) -> complex:
        return complex(self.frames.places[self.index])

    @property
    def heading(self) -> float:
        return float(self.frames.headings[self.index])

    @property
    def last_step(self) -> complex:
        """The course's metres in the last frame."""
        return self.step_at(self.now)

    @property
    def velocity(self) -> complex:
        """The course's m/s ahead + i m/s to the left."""
        return self.last_step * FPS * exp(-1j * self.heading)

    def step_at(self, frame: int) -> complex:
        """The course's metres in that frame."""
        index = frame - self.first
        return complex(self.frames.places[index] - self.frames.places[index - 1])

    def turning_at(self, frame: int) -> float:
        """The course's radians in that frame."""
        index = frame - self.first
        return float(self.frames.headings[index] - self.frames.headings[index - 1])

    def show_next(self) -> Take:
        self.now += 1
        if self.index > 1.25 * KEPT_FRAMES:
            forgotten = self.index - KEPT_FRAMES
            self.frames = self.frames[forgotten:]
            self.first += forgotten
        return self.frames.take[self.index : self.index + 1]

    def cloud_at(self, frame: int) -> Array:
        index = frame - self.first
        first = max(index - WINDOW - 1, 0)
        return cloud_of(self.frames.take[first : index + WINDOW + 2])[index - first]

    def way_into(self, gait: str, frame: int, slowest_route: float = search.SLOWEST_ROUTE) -> tuple[list[range], int]:
        """The graph's stretches that lead on from a frame into a gait, and the node that they reach."""
        return search.way_into(self.graph, gait, self.source_after(frame), self.cloud_at(frame), slowest_route)

    def source_after(self, frame: int) -> int | None:
        """The graph's frame that would follow one of the plan's, if its take plays on."""
        source = int(self.frames.sources[frame - self.first])
        return source + 1 if source != NO_SOURCE and source < self.graph.ends[source] - 2 else None

    def go_along(self, frame: int, stretches: Sequence[range], course: Course) -> None:
        """After a frame, play the stretches along a course."""
        sources = search.frames_in(stretches)
        if not self.graph.is_in("rest", sources)[-1]:
            sources = sources[: len(course)]
        course = course.lasting(len(sources))
        own = carried_along(self.graph, sources, course)
        rows = self._spliced_after(frame, _unbroken_runs(own, sources))
        take, planted = self._posed_after(frame, rows, course)
        skid_turns = course.turn_rates / FPS - own[:, TURN]
        aim_feet(take, planted, np.append(0, skid_turns))
        self._go_on_after(frame, sources, take, planted, course, self.graph.roughest)

    def act_after(self, frame: int, action: Array, stretches: Sequence[range], roughest: float) -> None:
        """After a frame, play an action's rows and then the stretches, along the course that they make themselves."""
        sources = search.frames_in(stretches)
        rows = self._spliced_after(frame, [action, *_unbroken_runs(self.graph.rows[sources], sources)])
        index = frame - self.first
        course = Course.of_rows(rows, self.frames.places[index], self.frames.headings[index])
        sources = np.concatenate([np.full(len(action), NO_SOURCE), sources])
        self._go_on_after(frame, sources, *self._posed_after(frame, rows, course), course, roughest)

    def rows_after_now(self, stretches: Sequence[range], action: Array | None = None) -> Array:
        """An action's rows, if any, and then the stretches', spliced onto the body as it was last shown."""
        sources = search.frames_in(stretches)
        parts = _unbroken_runs(self.graph.rows[sources], sources)
        return self._spliced_after(self.now, parts if action is None else [action, *parts])

    def replace_future(self, stretches: Sequence[range], rows: Array, course: Course, roughest: float) -> None:
        """By the rows that `rows_after_now` gave. Motion that jolts more than `roughest` m/s^2 is smoothed."""
        sources = search.frames_in(stretches)
        sources = np.concatenate([np.full(len(rows) - len(sources), NO_SOURCE), sources])
        self._go_on_after(self.now, sources, *self._posed_after(self.now, rows, course), course, roughest)

    def _lead_in(self, frame: int) -> Frames:
        stop = frame - self.first + 1
        return self.frames[stop - LEAD_IN_FRAMES : stop]

    def _spliced_after(self, frame: int, parts: list[Array]) -> Array:
        before = self._lead_in(frame)
        rows = track.rows_against(before.take, before.places, before.headings, before.planted)
        return track.spliced([rows, *parts])[LEAD_IN_FRAMES:]

    def _posed_after(self, frame: int, rows: Array, course: Course) -> tuple[Take, Array]:
        """The motion and its footing, from that frame itself on."""
        before = self._lead_in(frame)[-1:]
        take = track.take_of(rows, course.places, course.headings, self.graph.skeleton)
        if not posture.is_in_range(take):  # A seam's offset can carry a knee past straight.
            posture.hold_in_range(take)
        return join([before.take, take]), np.vstack([before.planted, rows[:, PLANTED]])

    def _go_on_after(
        self, frame: int, sources: Array, take: Take, planted: Array, course: Course, roughest: float
    ) -> None:
        """`take` and `planted` are as `_posed_after` gave them."""
        plant_feet(take, planted, continues=True)
        take = calmed(join([self._lead_in(frame).take[:-1], take]), roughest)[LEAD_IN_FRAMES:]
        if posture.too_deep(take).max() > 0:  # Smoothing a landing can carry the foot through the floor.
            posture.keep_above_floor(take)
        new = Frames(take, planted[1:], sources, course.places, course.headings, course.progress)
        self.frames = self.frames[: frame - self.first + 1].then(new)
        self.version += 1


def _unbroken_runs(rows: Array, sources: Array) -> list[Array]:
    return np.split(rows, np.flatnonzero(np.diff(sources) != 1) + 1)
