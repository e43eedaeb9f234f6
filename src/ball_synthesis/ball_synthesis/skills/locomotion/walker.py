"""Endless motion from the graph. Whatever is asked takes over at the next frame that has not been shown."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.foot_lock import plant_feet
from ball_motion.rotations import Array
from ball_motion.take import Take, join, on_floor
from ball_synthesis.blending import calmed
from ball_synthesis.skills.clips.sequencer import POWER_RANGE, Request
from ball_synthesis.skills.locomotion import search, track
from ball_synthesis.skills.locomotion.actions import Action
from ball_synthesis.skills.locomotion.area import kept_within
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.route import LONGEST, SHORTEST, Route, Stretch, check_path
from ball_synthesis.skills.locomotion.similarity import cloud_of
from ball_synthesis.skills.locomotion.track import AHEAD, ASIDE, FPS, PLANTED, TURN
from ball_synthesis.stunts import flight_of, stunt

HORIZON = 170
"""Frames that are planned ahead. Planning starts again when half are left."""
HISTORY = 200
TURNS = {"turn_left": np.pi / 2, "turn_right": -np.pi / 2, "turn_around": np.pi}
DOUBLES = {"double_flip": ("flip", 2), "twist": ("jump", 1), "double_twist": ("jump", 2)}
TURN_RATE = 2.0
ROUNDING = {"walk": 0.33, "run": 0.75, "backward": 0.33}
SHUFFLE_SPEED = 0.35
STRIKING_DISTANCE = 0.88
MOST_WAITING = 8
ROUGHEST_ACTION = 220.0
PIECE_METRES = {"walk": 4.0, "run": 10.0}
"""How much of a path is planned at once: about three seconds of it. The last piece is up to twice as long."""
STRIDE_FRAMES = 70
SEAM_FRAMES = 30
"""The next piece of a path replaces this many frames of the last one, whose feet were planted with no future."""
NEW_PATH_FRAMES = 24
"""Paths and goals are taken up at most this often, which is about once a step. Only the newest one counts."""
SAME_PLACE = 0.05
"""Metres within which a path or goal is the one that is being followed already."""
REJOIN_METRES = 0.5
"""After a push, the path is rejoined this far beyond where it was left."""
SETTLING_FRAMES = 20
COASTING_FRAMES = 30
"""A body on the move goes straight on for this long before it bends toward a new path."""


@dataclass(frozen=True, eq=False)
class _Plan:
    """By frame: the motion, its rows before the feet were planted, its course and heading, its feet, the graph's
    frame that it plays (or -1), and the metres of the route that lie behind it."""

    take: Take
    rows: Array
    course: Array
    heading: Array
    planted: Array
    source: Array
    progress: Array

    def __getitem__(self, frames: slice) -> "_Plan":
        return _Plan(*(part[frames] for part in vars(self).values()))

    def then(self, other: "_Plan") -> "_Plan":
        arrays = (np.concatenate(pair) for pair in list(zip(vars(self).values(), vars(other).values()))[1:])
        return _Plan(join([self.take, other.take]), *arrays)


class Walker:
    """`gait` is what it does between actions, and `version` counts the plans.

    Left alone it keeps within `area` metres of the origin. Given a `rival`'s place (x + iy), it faces that from
    striking distance. `path` is the last one that it took up, as points x + iy.
    """

    def __init__(
        self,
        graph: MotionGraph,
        *,
        place: complex = 0,
        heading: float = 0.0,
        area: float = 4.0,
        rival: complex | None = None,
    ) -> None:
        self.graph, self.area, self.rival, self.gait, self.version = graph, area, rival, "rest", 0
        self.moves = self._known_moves()
        self.action: Action | None = None
        self.action_name, self.action_power, self.waiting = "", 1.0, deque[Request]()
        self.route: Route | None = None
        self.path = np.zeros(0, dtype=complex)
        self._next_path: Array | None = None
        self._path_began = -NEW_PATH_FRAMES
        self._stop_is_planned = False
        self._steering: tuple[float, float] | None = None
        self._wanted_heading, self._first, self._now, self._busy_until = heading, -3, 0, 0
        frames = graph.nodes[graph.parts["rest"].argmax()] + np.arange(-2, 2)
        rows, still = graph.rows[frames], np.ones(len(frames))
        take = track.take_of(rows, still * place, still * heading, graph.skeleton)
        self._plan = _Plan(
            take, rows, still * complex(place), still * heading, rows[:, PLANTED].copy(), frames, 0 * still
        )
        plant_feet(take, self._plan.planted)
        self._replan()

    @property
    def move(self) -> str:
        return self.action_name or ("path" if self.route else self.gait if self.gait != "rest" else self.moves[0])

    @property
    def motion(self) -> tuple[Take, float]:
        """The last few seconds and all that is planned, and the time of its first frame."""
        return self._plan.take, self._first / FPS

    @property
    def busy_until(self) -> float:
        """When the action or the path ends. For a path whose end is not yet planned, it is an estimate."""
        return self._busy_until / FPS

    def resolve(self, name: str) -> str:
        key = "_".join(name.lower().replace("-", " ").split())
        key = {
            "stop": self.moves[0],
            "stand": self.moves[0],
            "guard": self.moves[0],
            "backflip": "flip",
            "flip_twice": "double_flip",
            "circle_twice": "double_twist",
        }.get(key, key)
        if key not in self.moves:
            raise UnknownNameError("move", name, self.moves)
        return key

    def poses(self, times: Array) -> Take:
        return self._plan.take.at(times * FPS - self._first)

    def advance(self, time: float) -> None:
        """Call it before asking for poses up to a second on."""
        self._now = max(self._now, min(int(time * FPS) + 2, self._planned_until - 1))
        if (self.action or (self.route and self._stop_is_planned)) and self._now >= self._busy_until:
            self.gait = "rest" if self.route else self.gait
            self.action, self.action_name, self.route, self.version = None, "", None, self.version + 1
            self._wanted_heading = self._plan.heading[self._now - self._first]
            self._replan()
        while self.waiting and not self.action:
            self._obey(self.waiting.popleft())
        if self._next_path is not None and not self.action and self._now >= self._path_began + NEW_PATH_FRAMES:
            self.follow(self._next_path)
        while self._planned_until - self._now < HORIZON // 2:
            if self.route and not self._stop_is_planned:
                self._lengthen(self.route)
            else:
                self._replan()
        if (old := self._now - self._first - HISTORY) > HISTORY // 4:
            self._plan, self._first = self._plan[old:], self._first + old

    def request(self, request: Request) -> None:
        if len(self.waiting) >= MOST_WAITING:
            raise BallError(f"{MOST_WAITING} moves are waiting already")
        self.waiting.append(replace(request, name=self.resolve(request.name)))
        self._next_path = None

    def steer(self, speed: float, turn_rate: float) -> None:
        """In m/s ahead and rad/s to the left. Both 0 is a stop."""
        steering = (round(float(np.clip(speed, -2, 6)), 1), round(float(np.clip(turn_rate, -3, 3)), 1))
        if steering != (self._steering or (0, 0)):
            self._steering = steering if any(steering) else None
            self.route = self._next_path = None
            self.gait = self._available(
                "run" if speed > 2.1 else "walk" if speed > 0.15 else "backward" if speed < -0.15 else "rest"
            )
            self._wanted_heading = self._plan.heading[self._now - self._first]
            if not self.action:
                self._replan()

    def ask_for_path(self, points: Array) -> None:
        """Follow points x + iy soon, unless newer ones come first. One point is a goal. This call plans nothing."""
        self.graph.require("run" if "run" in self.graph.parts else "walk")
        here = self._plan.course[self._now - self._first]
        if len(points) > 1:
            check_path(points)
        if abs(points[0] - here) > LONGEST:
            raise BallError(f"it lies over {LONGEST:.0f} m away; give places in metres")
        is_followed = self.route and len(points) == len(self.path) and abs(points - self.path).max() < SAME_PLACE
        self._next_path = None if is_followed else points

    def follow(self, points: Array, *, gait: str | None = None) -> None:
        """Set out now on a path of points x + iy, by way of its start."""
        self._next_path, self._steering = None, None
        self.action, self.action_name = None, ""
        self._path_began = self._now
        self._set_out(points, self._available(gait or ("run" if self.gait == "run" else "walk")))
        if self.route:
            self.path = points

    def resume(self, pose: Take, time: float) -> None:
        """Go on as before from a pose that something else has left the body in."""
        progress = self._plan.progress[self._now - self._first]
        self._now = int(time * FPS) + 2
        still = pose[[0, 0, 0, 0]]
        course, heading = on_floor(still.root), rot.heading(still.rotations[:, 0])
        rows = track.rows_against(still, course, heading, np.ones((4, 2)))
        self._plan = _Plan(still, rows, course, heading, rows[:, PLANTED].copy(), np.full(4, -1), np.zeros(4))
        self._first = self._now - 3
        self._wanted_heading = heading[0]
        self.action, self.action_name = None, ""
        if self.route:
            self._set_out(self.route.points_after(progress + REJOIN_METRES), self.gait)
        if not self.route:
            self._replan()

    @property
    def _planned_until(self) -> int:
        return self._first + len(self._plan.take)

    def _set_out(self, points: Array, gait: str) -> None:
        now = self._now - self._first
        here = self._plan.course[now]
        if abs(np.diff(np.append(here, points))).sum() < SHORTEST:
            self._halt()
            return
        lead_in = [here]
        coasting = (here - self._plan.course[now - 1]) * COASTING_FRAMES
        if SHORTEST < abs(coasting) < abs(points[0] - here):
            lead_in.append(here + coasting)
        self.gait = gait
        self.route = Route(np.concatenate([lead_in, points]), ROUNDING[gait])
        self._plan.progress[now] = 0
        self._commit(*self._next_piece(self.route, self._now))

    def _halt(self) -> None:
        self.route = None
        if self.gait != "rest":
            self.gait = "rest"
            self._wanted_heading = self._plan.heading[self._now - self._first]
            self._replan()

    def _next_piece(self, route: Route, start: int) -> tuple[list[range], Stretch]:
        """The graph's frames for a few seconds after the frame `start`, and the way ahead. The last ends in a stand."""
        piece = PIECE_METRES[self.gait]
        ahead = route.stretch(self._plan.progress[start - self._first], 2 * piece)
        self._stop_is_planned = ahead.ends_route and ahead.length <= 2 * piece
        lead, node = self._way_into(self.gait, start)
        gone = self._metres_in(lead)

        def turn(before: Array, after: Array, _: Array) -> Array:
            return ahead.heading_at(gone + after) - ahead.heading_at(gone + before)

        metres = ahead.length if self._stop_is_planned else piece
        stretches = lead + search.go_on(self.graph, node, self.gait, turn, speed=None, metres=metres - gone)
        if self._stop_is_planned:
            stretches, node = self._with_stop(stretches, len(lead), ahead.length)
            self._busy_until = start + sum(map(len, stretches)) + SETTLING_FRAMES
            stretches += self._idle(node, "rest")
        else:
            frames_a_metre = sum(map(len, stretches)) / self._metres_in(stretches)
            self._busy_until = start + round((route.length - ahead.progress[0]) * frames_a_metre)
        return stretches, ahead

    def _lengthen(self, route: Route) -> None:
        """Add a piece of the route to the plan, with no seam: its feet are planted from a stride earlier."""
        start = max(self._planned_until - SEAM_FRAMES, self._now)
        stretches, ahead = self._next_piece(route, start)
        index = start - self._first
        stride, replaced = self._plan[max(index - STRIDE_FRAMES, 0) : index + 1], self._plan[index + 1 :]
        source, runs = self._rows_of(stretches)
        rows = track.spliced([stride.rows, *runs])[len(stride.rows) :]
        course, heading, progress = self._along(rows, ahead, start)

        all_rows = np.vstack([stride.rows, rows])
        take = track.take_of(
            all_rows, np.append(stride.course, course), np.append(stride.heading, heading), self.graph.skeleton
        )
        planted = all_rows[:, PLANTED].copy()
        plant_feet(take, planted)
        take = calmed(take, self.graph.roughest)[len(stride.rows) :]
        overlap = slice(0, len(replaced.rows) // 3)
        faded = replaced.take[overlap].blended(take[overlap], curves.ease(np.linspace(0, 1, overlap.stop)))
        take = join([faded, take[overlap.stop :]])
        piece = _Plan(take, rows, course, heading, planted[len(stride.rows) :], source, progress)
        self._plan = self._plan[: index + 1].then(piece)
        self.version += 1

    def _with_stop(self, stretches: list[range], fewest: int, metres: float) -> tuple[list[range], int]:
        """As many of the stretches as leave room to stop within `metres`, the way to rest, and the node reached."""
        for count in range(len(stretches), max(fewest, 1) - 1, -1):
            frame = stretches[count - 1].stop
            stop, node = search.way_into(self.graph, "rest", frame, self.graph.clouds[frame])
            if self._metres_in(stretches[:count] + stop) <= metres:
                break
        return stretches[:count] + stop, node

    def _metres_in(self, stretches: Sequence[range]) -> float:
        return float(sum(self.graph.rows[stretch, AHEAD].sum() for stretch in stretches))

    def _known_moves(self) -> list[str]:
        kinds, gaits = {a.kind for a in self.graph.actions}, [gait for gait in self.graph.parts if gait != "rest"]
        names = (
            {a.name for a in self.graph.actions}
            | kinds
            | {name for name, (kind, _) in DOUBLES.items() if kind in kinds}
        )
        return ["guard", *sorted(names)] if self.rival is not None else ["stand", *gaits, *TURNS, *sorted(names)]

    def _available(self, gait: str) -> str:
        return next(
            own for own in (gait, *["walk", "run"] * (gait in ("walk", "run")), "rest") if own in self.graph.parts
        )

    def _obey(self, request: Request) -> None:
        self.route, self._steering = None, None
        if request.name in TURNS:
            self._wanted_heading += TURNS[request.name]
        elif request.name in self.graph.parts or request.name == self.moves[0]:
            self.gait = request.name if request.name in self.graph.parts else "rest"
        else:
            return self._act(request)
        self._replan()

    def _act(self, request: Request) -> None:
        """An early transition: straight into the instance whose start is most like the pose now."""
        fitting, turns = [a for a in self.graph.actions if request.name in (a.name, a.kind)], None
        if not fitting:
            kind, turns = DOUBLES[request.name]
            fitting = [a for a in self.graph.actions if a.kind == kind]
        gaps = self.graph.apart(self._cloud(self._now)[None], np.array([cloud_of(a.take[:8])[1] for a in fitting]))[0]
        action, power = fitting[int(gaps.argmin())], float(np.clip(request.power, *POWER_RANGE))
        take = stunt(action.take, power=power, turns=turns if flight_of(action.take) else None)
        rows = track.rows_of(take)
        if self.rival is not None and action.joint != "pelvis":  # Turn, so that the blow goes its way.
            now = self._now - self._first
            course, heading = track.travelled(rows, self._plan.course[now], self._plan.heading[now])
            blow = (
                on_floor(track.take_of(rows, course, heading, take.skeleton).position(action.joint))[action.peak]
                - course[0]
            )
            aim = np.angle((self.rival - course[0]) / blow)
            rows[:, TURN] += aim * np.diff(curves.ease(np.arange(len(rows) + 1) / min(action.peak, 20)))
        stretches, node = search.way_into(self.graph, self.gait, None, cloud_of(take)[-1])
        self.action, self.action_name, self.action_power, self._busy_until = (
            action,
            request.name,
            power,
            self._now + len(rows),
        )
        self._commit(stretches + self._idle(node, self.gait), action=rows)

    def _cloud(self, frame: int) -> Array:
        now = frame - self._first
        first = max(now - 6, 0)
        return cloud_of(self._plan.take[first : now + 7])[now - first]

    def _way_into(self, gait: str, start: int) -> tuple[list[range], int]:
        frame = int(self._plan.source[start - self._first])
        return search.way_into(
            self.graph, gait, frame + 1 if 0 <= frame < self.graph.ends[frame] - 2 else None, self._cloud(start)
        )

    def _idle(self, node: int, gait: str, turn_rate: float = 0.0) -> list[range]:
        speed = self._steering[0] if self._steering and gait != "rest" else None
        return search.go_on(
            self.graph, node, gait, lambda _, __, seconds: turn_rate * seconds, speed=speed, frames=HORIZON
        )

    def _replan(self) -> None:
        now = self._now - self._first
        place, heading = self._plan.course[now], self._plan.heading[now]
        ahead = place + np.exp(1j * heading) * {"walk": 1.5, "run": 4.0, "backward": -1.5, "rest": 0}[self.gait]
        if self.rival is not None:
            self._wanted_heading = heading + np.angle((self.rival - place) * np.exp(-1j * heading))
        elif self.gait != "rest" and not self._steering and abs(ahead) > max(self.area, abs(place)):
            self._wanted_heading = heading + np.angle(-place / (ahead - place))
        stretches, node = self._way_into(self.gait, self._now)
        rate = self._steering[1] if self._steering else (self._wanted_heading - heading) / 2
        self._commit(stretches + self._idle(node, self.gait, rate))

    def _rows_of(self, stretches: Sequence[range]) -> tuple[Array, list[Array]]:
        """The stretches' frames, and the rows of each unbroken run of them."""
        frames = np.concatenate([np.arange(stretch.start, stretch.stop) for stretch in stretches])
        runs = np.split(frames, np.flatnonzero(np.diff(frames) != 1) + 1)
        return frames, [self.graph.rows[run] for run in runs]

    def _commit(self, stretches: Sequence[range], ahead: Stretch | None = None, *, action: Array | None = None) -> None:
        """Replace all that was not yet shown by an `action`'s rows, if any, and then the graph's stretches."""
        now, plan = self._now - self._first, self._plan
        frames, runs = self._rows_of(stretches)
        shown = plan[now - 2 : now + 1]
        before = track.rows_against(shown.take, shown.course, shown.heading, shown.planted)
        acted = [] if action is None else [action]
        rows = track.spliced([before, *acted, *runs])[3:]
        if ahead:
            course, heading, progress = self._along(rows, ahead, self._now)
        else:
            if action is None:
                self._bend(rows, plan.course[now], plan.heading[now], before[-1, TURN])
            course, heading = track.travelled(rows, plan.course[now], plan.heading[now])
            progress = np.zeros(len(rows))
        take = join([shown.take[-1:], track.take_of(rows, course, heading, self.graph.skeleton)])
        planted = np.vstack([shown.planted[-1:], rows[:, PLANTED]])
        plant_feet(take, planted, continues=True)
        take = calmed(join([shown.take[:-1], take]), self.graph.roughest if action is None else ROUGHEST_ACTION)[3:]
        source = np.concatenate([np.full(len(rows) - len(frames), -1), frames])
        self._plan = plan[: now + 1].then(_Plan(take, rows, course, heading, planted[1:], source, progress))
        self.version += 1

    def _bend(self, rows: Array, place: complex, heading: float, turning: float) -> None:
        """Whatever turn the chosen frames lack is bent into them. Planting the feet then hides it."""
        frames = np.arange(len(rows) + 1)
        if self._steering:
            rows[:, TURN] = turning + (self._steering[1] / FPS - turning) * curves.ease(frames[1:] / 15)
        else:
            left = self._wanted_heading - heading
            span = max(1.5 * abs(left) / (TURN_RATE / (1 + (self.gait == "run"))) * FPS, 40)
            ends = np.array([0, span]), np.array([[0], [left]]), np.array([[turning], [0]])
            rows[:, TURN] = np.diff(curves.hermite(*ends, frames)[:, 0])
            if self.gait == "run":
                rows[:, TURN] = kept_within(self.area, rows[:, AHEAD], rows[:, TURN], place, heading, turning)
        if self.rival is not None and abs(short := abs(self.rival - place) - STRIKING_DISTANCE) > 0.06:
            rows[:, AHEAD] += short * np.diff(curves.ease(frames / max(1.5 * abs(short) / SHUFFLE_SPEED * FPS, 30)))

    def _along(self, rows: Array, ahead: Stretch, start: int) -> tuple[Array, Array, Array]:
        """The course, heading and progress of rows that go along the path at their own pace, after a frame."""
        steps = np.hypot(rows[:, AHEAD], 0.5 * rows[:, ASIDE]) + 1e-9
        if self._stop_is_planned:  # The last steps are stretched to end on the spot.
            steps[self._busy_until - start :] = 0
            steps *= ahead.length / steps.sum()
        along = np.cumsum(steps)
        before, heading = self._plan.heading[start - self._first - 1 :][:2]
        headings = _turned_onto(ahead.heading_at(along), heading, heading - before)
        return ahead.place_at(along), headings, ahead.progress_at(along)


def _turned_onto(wanted: Array, heading: float, turning: float) -> Array:
    """Headings that go on from a body's own, and from its turn in radians a frame, and soon become those wanted."""
    wanted = curves.smooth(wanted, 4)
    wanted += 2 * np.pi * np.round((heading - wanted[0]) / (2 * np.pi))
    wanted_turning = wanted[1] - wanted[0]
    offset = heading - (wanted[0] - wanted_turning)
    frames = 20 + 14 * abs(offset)
    ends = np.array([0, frames]), np.array([[offset], [0]]), np.array([[turning - wanted_turning], [0]])
    return wanted + curves.hermite(*ends, np.arange(1, len(wanted) + 1))[:, 0]
