"""A walker's motion: the last few seconds that were shown, and the next few that are planned."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ball_character.joining import planted_in
from ball_motion import rotations as rot
from ball_motion.foot_lock import plant_feet
from ball_motion.rotations import Array
from ball_motion.take import Take, join, on_floor
from ball_motion.transition import coasted, inertialized
from ball_synthesis.blending import calmed
from ball_synthesis.skills.locomotion import search, track
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.similarity import WINDOW, cloud_of
from ball_synthesis.skills.locomotion.track import PLANTED

KEPT_FRAMES = 200
"""Of the past. A dribble's contacts are found in them, too."""
LEAD_IN_FRAMES = 3
"""New frames go on from this many that were shown, which give their velocity."""
STRIDE_FRAMES = 70
SEAM_HALF_LIFE = 0.05
NO_SOURCE = -1


@dataclass(frozen=True, eq=False)
class Course:
    """By frame: the smooth `places` (x + iy) and `headings` that rows play along, and the route's metres so far."""

    places: Array
    headings: Array
    progress: Array

    @classmethod
    def of_rows(cls, rows: Array, place: complex, heading: float) -> "Course":
        """Where rows go by their own steps and turns."""
        return cls(*track.travelled(rows, place, heading), np.zeros(len(rows)))


@dataclass(frozen=True, eq=False)
class Frames:
    """The motion, with its feet locked, and by frame what it was made of. `sources` are the graph's frames."""

    take: Take
    rows: Array
    planted: Array
    sources: Array
    places: Array
    headings: Array
    progress: Array

    def __len__(self) -> int:
        return len(self.rows)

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
        sources = graph.nodes[graph.parts["rest"].argmax()] + np.arange(-2, LEAD_IN_FRAMES - 2)
        rows = graph.rows[sources]
        places = np.full(len(rows), complex(place))
        headings = np.full(len(rows), float(heading))
        take = track.take_of(rows, places, headings, graph.skeleton)
        planted = rows[:, PLANTED].copy()
        plant_feet(take, planted)
        return cls(graph, Frames(take, rows, planted, sources, places, headings, np.zeros(len(rows))))

    @classmethod
    def after(cls, graph: MotionGraph, recent: Take) -> "Plan":
        """From the last two poses of any other motion."""
        take = join([coasted(recent[::-1], LEAD_IN_FRAMES - 2)[::-1], recent])
        places = on_floor(take.root)
        headings = np.unwrap(rot.heading(take.rotations[:, 0]))
        planted = np.tile(planted_in(recent[1:]), (len(take), 1))
        rows = track.rows_against(take, places, headings, planted)
        sources = np.full(len(take), NO_SOURCE)
        return cls(graph, Frames(take, rows, planted, sources, places, headings, np.zeros(len(take))))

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
        return self.place - complex(self.frames.places[self.index - 1])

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

    def way_into(self, gait: str, frame: int) -> tuple[list[range], int]:
        """The graph's stretches that lead on from a frame into a gait, and the node that they reach."""
        source = int(self.frames.sources[frame - self.first])
        plays_on = source != NO_SOURCE and source < self.graph.ends[source] - 2
        return search.way_into(self.graph, gait, source + 1 if plays_on else None, self.cloud_at(frame))

    def rows_after_now(self, stretches: Sequence[range], action: Array | None = None) -> Array:
        """An action's rows, if any, and then the stretches', spliced onto the body as it was last shown."""
        shown = self._lead_in()
        parts = [track.rows_against(shown.take, shown.places, shown.headings, shown.planted)]
        if action is not None:
            parts.append(action)
        return track.spliced(parts + self._unbroken_runs(stretches))[LEAD_IN_FRAMES:]

    def replace_future(self, stretches: Sequence[range], rows: Array, course: Course, roughest: float) -> None:
        """By the rows that `rows_after_now` gave. Motion that jolts more than `roughest` m/s^2 is smoothed."""
        shown = self._lead_in()
        take = join([shown.take[-1:], track.take_of(rows, course.places, course.headings, self.graph.skeleton)])
        planted = np.vstack([shown.planted[-1:], rows[:, PLANTED]])
        plant_feet(take, planted, continues=True)
        take = calmed(join([shown.take[:-1], take]), roughest)[LEAD_IN_FRAMES:]
        self._go_on_after(self.now, stretches, take, rows, planted[1:], course)

    def rows_after(self, frame: int, stretches: Sequence[range]) -> Array:
        """The stretches' rows, spliced onto a planned frame."""
        stride = self._stride_before(frame)
        return track.spliced([stride.rows, *self._unbroken_runs(stretches)])[len(stride) :]

    def replace_after(self, frame: int, stretches: Sequence[range], rows: Array, course: Course) -> None:
        """By the rows that `rows_after` gave. The feet are locked from a stride earlier, so the seam is very small."""
        stride = self._stride_before(frame)
        all_rows = np.vstack([stride.rows, rows])
        places = np.append(stride.places, course.places)
        headings = np.append(stride.headings, course.headings)
        take = track.take_of(all_rows, places, headings, self.graph.skeleton)
        planted = all_rows[:, PLANTED].copy()
        plant_feet(take, planted)
        take = calmed(take, self.graph.roughest)[len(stride) :]
        index = frame - self.first
        take = inertialized(take, self.frames.take[index - 1 : index + 1], SEAM_HALF_LIFE)
        self._go_on_after(frame, stretches, take, rows, planted[len(stride) :], course)

    def _lead_in(self) -> Frames:
        return self.frames[self.index + 1 - LEAD_IN_FRAMES : self.index + 1]

    def _stride_before(self, frame: int) -> Frames:
        index = frame - self.first
        return self.frames[max(index - STRIDE_FRAMES, 0) : index + 1]

    def _unbroken_runs(self, stretches: Sequence[range]) -> list[Array]:
        sources = _frames_in(stretches)
        return [self.graph.rows[run] for run in np.split(sources, np.flatnonzero(np.diff(sources) != 1) + 1)]

    def _go_on_after(
        self, frame: int, stretches: Sequence[range], take: Take, rows: Array, planted: Array, course: Course
    ) -> None:
        sources = _frames_in(stretches)
        sources = np.concatenate([np.full(len(rows) - len(sources), NO_SOURCE), sources])
        new = Frames(take, rows, planted, sources, course.places, course.headings, course.progress)
        self.frames = self.frames[: frame - self.first + 1].then(new)
        self.version += 1


def _frames_in(stretches: Sequence[range]) -> Array:
    return np.concatenate([np.arange(stretch.start, stretch.stop) for stretch in stretches])
