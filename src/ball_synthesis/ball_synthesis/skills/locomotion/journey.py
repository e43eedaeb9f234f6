"""Following a route: a few seconds of it are planned at a time, and the last piece ends in a stand on the spot."""

from collections.abc import Sequence

import numpy as np

from ball_motion import curves
from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion import search
from ball_synthesis.skills.locomotion.plan import Course, Plan
from ball_synthesis.skills.locomotion.route import ROUNDING, SHORTEST, Route, Stretch
from ball_synthesis.skills.locomotion.track import AHEAD, ASIDE

PIECE_METRES = {"walk": 4.0, "run": 10.0}
"""How much of a path is planned at once: about three seconds of it. The last piece is up to twice as long."""
SEAM_FRAMES = 30
"""The next piece replaces this many frames of the last one, whose feet were planted with no future."""
SETTLING_FRAMES = 20
COASTING_FRAMES = 30
"""A body on the move goes straight on for this long before it bends toward a new path."""
ALIGNING_FRAMES = 20
ALIGNING_FRAMES_A_RADIAN = 14
"""How long a body takes to face along a path."""
HEADING_BLUR_FRAMES = 4


class Journey:
    """It sets out at once from where a plan is, along points x + iy.

    `arrival` is the frame at which the body stands at the end. Until `is_planned_to_end`, that is an estimate.
    """

    def __init__(self, plan: Plan, points: Array, gait: str) -> None:
        lead_in = [plan.place]
        coasting = plan.last_step * COASTING_FRAMES
        if SHORTEST < abs(coasting) < abs(points[0] - plan.place):
            lead_in.append(plan.place + coasting)
        self._route = Route(np.concatenate([lead_in, points]), ROUNDING[gait])
        self._plan = plan
        self._gait = gait
        self.arrival = 0
        self.is_planned_to_end = False

        plan.frames.progress[plan.index] = 0
        stretches, ahead = self._next_piece(plan.now)
        rows = plan.rows_after_now(stretches)
        plan.replace_future(stretches, rows, self._course(rows, ahead, plan.now), plan.graph.roughest)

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
        stretches, ahead = self._next_piece(start)
        rows = self._plan.rows_after(start, stretches)
        self._plan.replace_after(start, stretches, rows, self._course(rows, ahead, start))

    @property
    def _progress(self) -> float:
        return float(self._plan.frames.progress[self._plan.index])

    def _next_piece(self, start: int) -> tuple[list[range], Stretch]:
        """The graph's frames for a few seconds after the frame `start`, and the way ahead."""
        plan = self._plan
        piece = PIECE_METRES[self._gait]
        ahead = self._route.stretch(plan.frames.progress[start - plan.first], 2 * piece)
        self.is_planned_to_end = ahead.ends_route and ahead.length <= 2 * piece
        lead, node = plan.way_into(self._gait, start)
        gone = self._metres_in(lead)

        def wanted_turn(before: Array, after: Array, _: Array) -> Array:
            return ahead.heading_at(gone + after) - ahead.heading_at(gone + before)

        metres = ahead.length if self.is_planned_to_end else piece
        stretches = lead + search.go_on(plan.graph, node, self._gait, wanted_turn, metres=metres - gone)
        if self.is_planned_to_end:
            stretches, node = self._with_stop(stretches, len(lead), ahead.length)
            self.arrival = start + sum(map(len, stretches)) + SETTLING_FRAMES
            stretches += search.keep_going(plan.graph, node, "rest")
        else:
            frames_a_metre = sum(map(len, stretches)) / self._metres_in(stretches)
            self.arrival = start + round((self._route.length - ahead.progress[0]) * frames_a_metre)
        return stretches, ahead

    def _with_stop(self, stretches: list[range], fewest: int, metres: float) -> tuple[list[range], int]:
        """As many of the stretches as leave room to stop within `metres`, the way to rest, and the node reached."""
        graph = self._plan.graph
        for count in range(len(stretches), max(fewest, 1) - 1, -1):
            frame = stretches[count - 1].stop
            stop, node = search.way_into(graph, "rest", frame, graph.clouds[frame])
            if self._metres_in(stretches[:count] + stop) <= metres:
                break
        return stretches[:count] + stop, node

    def _metres_in(self, stretches: Sequence[range]) -> float:
        return float(sum(self._plan.graph.rows[stretch, AHEAD].sum() for stretch in stretches))

    def _course(self, rows: Array, ahead: Stretch, start: int) -> Course:
        """Of rows that go along the route at their own pace, after the frame `start`."""
        steps = np.hypot(rows[:, AHEAD], 0.5 * rows[:, ASIDE]) + 1e-9
        if self.is_planned_to_end:  # The last steps are stretched to end on the spot.
            steps[self.arrival - start :] = 0
            steps *= ahead.length / steps.sum()
        along = np.cumsum(steps)
        heading = self._plan.frames.headings[start - self._plan.first]
        headings = _turned_onto(ahead.heading_at(along), heading, self._plan.turning_at(start))
        return Course(ahead.place_at(along), headings, ahead.progress_at(along))


def _turned_onto(wanted: Array, heading: float, turning: float) -> Array:
    """Headings that go on from a body's own, and from its turn in radians a frame, and soon become those wanted."""
    wanted = curves.smooth(wanted, HEADING_BLUR_FRAMES)
    wanted += 2 * np.pi * np.round((heading - wanted[0]) / (2 * np.pi))
    wanted_turning = wanted[1] - wanted[0]
    offset = heading - (wanted[0] - wanted_turning)
    keys = np.array([0, ALIGNING_FRAMES + ALIGNING_FRAMES_A_RADIAN * abs(offset)])
    offsets = np.array([[offset], [0]])
    slopes = np.array([[turning - wanted_turning], [0]])
    return wanted + curves.hermite(keys, offsets, slopes, np.arange(1, len(wanted) + 1))[:, 0]
