"""Endless motion from the graph. Whatever is asked takes over at the next frame that has not been shown."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.rotations import Array
from ball_motion.take import Take, join, on_floor
from ball_synthesis.blending import calmed
from ball_synthesis.footing import plant_feet
from ball_synthesis.graph import search, track
from ball_synthesis.graph.actions import Action
from ball_synthesis.graph.motion_graph import MotionGraph
from ball_synthesis.graph.route import Route
from ball_synthesis.graph.similarity import cloud_of
from ball_synthesis.graph.track import AHEAD, ASIDE, FPS, PLANTED, TURN
from ball_synthesis.sequencer import POWER_RANGE, Request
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


@dataclass(frozen=True, eq=False)
class _Plan:
    """By frame: the motion, its course and heading, its feet, and the graph's frame that it plays, or -1."""

    take: Take
    course: Array
    heading: Array
    planted: Array
    source: Array

    def __getitem__(self, frames: slice) -> "_Plan":
        return _Plan(*(part[frames] for part in vars(self).values()))

    def then(self, other: "_Plan") -> "_Plan":
        arrays = (np.concatenate(pair) for pair in list(zip(vars(self).values(), vars(other).values()))[1:])
        return _Plan(join([self.take, other.take]), *arrays)


class Walker:
    """`gait` is what it does between actions. Left alone it keeps within `area` metres of the origin, or, where it
    has a
    `rival`'s place (x + iy), faces that from striking distance. `version` counts the plans."""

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
        self._steering: tuple[float, float] | None = None
        self._wanted_heading, self._first, self._now, self._busy_until = heading, -3, 0, 0
        frames = graph.nodes[graph.parts["rest"].argmax()] + np.arange(-2, 2)
        rows, still = graph.rows[frames], np.ones(len(frames))
        take = track.take_of(rows, still * place, still * heading, graph.skeleton)
        self._plan = _Plan(take, still * complex(place), still * heading, rows[:, PLANTED].copy(), frames)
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
        """When the action or the path ends."""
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
        self._now = max(self._now, min(int(time * FPS) + 2, self._first + len(self._plan.take) - 1))
        if (self.action or self.route) and self._now >= self._busy_until:
            self.gait = "rest" if self.route else self.gait
            self.action, self.action_name, self.route, self.version = None, "", None, self.version + 1
            self._wanted_heading = self._plan.heading[self._now - self._first]
            self._replan()
        while self.waiting and not self.action:
            self._obey(self.waiting.popleft())
        if self._first + len(self._plan.take) - self._now < HORIZON // 2:
            self._replan()
        if (old := self._now - self._first - HISTORY) > HISTORY // 4:
            self._plan, self._first = self._plan[old:], self._first + old

    def request(self, request: Request) -> None:
        if len(self.waiting) >= MOST_WAITING:
            raise BallError(f"{MOST_WAITING} moves are waiting already")
        self.waiting.append(replace(request, name=self.resolve(request.name)))

    def steer(self, speed: float, turn_rate: float) -> None:
        """In m/s ahead and rad/s to the left. Both 0 is a stop."""
        steering = (round(float(np.clip(speed, -2, 6)), 1), round(float(np.clip(turn_rate, -3, 3)), 1))
        if steering != (self._steering or (0, 0)):
            self._steering, self.route = steering if any(steering) else None, None
            self.gait = self._available(
                "run" if speed > 2.1 else "walk" if speed > 0.15 else "backward" if speed < -0.15 else "rest"
            )
            self._wanted_heading = self._plan.heading[self._now - self._first]
            if not self.action:
                self._replan()

    def follow(self, points: Array, *, gait: str | None = None, name: str = "the path") -> None:
        """A path of points x + iy. It first walks to its start."""
        gait = self._available(gait or ("run" if self.gait == "run" else "walk"))
        here = self._plan.course[self._now - self._first]
        route = Route(np.concatenate([[here], points]), ROUNDING.get(gait, 0.33), name)
        self.graph.require("walk" if gait == "rest" else gait)
        self.gait, self.route, self._steering, self.action, self.action_name = gait, route, None, None, ""
        lead, node = self._way_into(gait)
        gone = sum(self.graph.rows[stretch, AHEAD].sum() for stretch in lead)

        def turn(before: Array, after: Array, _: Array) -> Array:
            return route.heading(gone + after) - route.heading(gone + before)

        stretches = lead + search.go_on(self.graph, node, gait, turn, speed=None, metres=route.length - gone)
        # Walk back along the plan until there is just room to stop.
        for _ in range(len(stretches)):
            stop, node = search.way_into(self.graph, "rest", stretches[-1].stop, self.graph.clouds[stretches[-1].stop])
            whole = np.concatenate([np.arange(s.start, s.stop) for s in stretches + stop])
            if self.graph.rows[whole, AHEAD].sum() + 0.15 <= route.length + 0.12 or len(stretches) <= len(lead):
                break
            stretches.pop()
        self._busy_until = self._now + len(whole) + 20
        self._commit(stretches + stop + self._idle(node, "rest"), route=route)

    def resume(self, pose: Take, time: float) -> None:
        """Go on as before from a pose that something else has left the body in."""
        reached, self._now = self._plan.course[self._now - self._first], int(time * FPS) + 2
        still = pose[[0, 0, 0, 0]]
        course, heading = on_floor(still.root), rot.heading(still.rotations[:, 0])
        self._plan, self._first = _Plan(still, course, heading, np.ones((4, 2)), np.full(4, -1)), self._now - 3
        self.action, self.action_name, self._wanted_heading, route = None, "", heading[0], self.route
        left = route.points[abs(route.points - reached).argmin() + 10 :] if route else np.zeros(0)
        self.gait, self.route = "rest" if route and len(left) < 10 else self.gait, None
        self.follow(left) if len(left) >= 10 else self._replan()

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
        gaps = self.graph.apart(self._cloud()[None], np.array([cloud_of(a.take[:8])[1] for a in fitting]))[0]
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

    def _cloud(self) -> Array:
        now = self._now - self._first
        first = max(now - 6, 0)
        return cloud_of(self._plan.take[first : now + 7])[now - first]

    def _way_into(self, gait: str) -> tuple[list[range], int]:
        frame = int(self._plan.source[self._now - self._first])
        return search.way_into(
            self.graph, gait, frame + 1 if 0 <= frame < self.graph.ends[frame] - 2 else None, self._cloud()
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
        stretches, node = self._way_into(self.gait)
        rate = self._steering[1] if self._steering else (self._wanted_heading - heading) / 2
        self._commit(stretches + self._idle(node, self.gait, rate))

    def _commit(self, stretches: Sequence[range], *, route: Route | None = None, action: Array | None = None) -> None:
        now, plan = self._now - self._first, self._plan
        frames = np.concatenate([np.arange(stretch.start, stretch.stop) for stretch in stretches])
        runs = np.split(frames, np.flatnonzero(np.diff(frames) != 1) + 1)
        shown = plan[now - 2 : now + 1]
        before = track.rows_against(shown.take, shown.course, shown.heading, shown.planted)
        acted = [] if action is None else [action]
        rows = track.spliced([before, *acted, *(self.graph.rows[run] for run in runs)])[3:]
        if route:
            course, heading = self._along(rows, route, plan.heading[now])
        else:
            if action is None:
                self._bend(rows, plan.course[now], plan.heading[now], before[-1, TURN])
            course, heading = track.travelled(rows, plan.course[now], plan.heading[now])
        take = join([shown.take[-1:], track.take_of(rows, course, heading, self.graph.skeleton)])
        planted = np.vstack([shown.planted[-1:], rows[:, PLANTED]])
        plant_feet(take, planted, continues=True)
        take = calmed(join([shown.take[:-1], take]), self.graph.roughest if action is None else ROUGHEST_ACTION)[3:]
        source = np.concatenate([np.full(len(rows) - len(frames), -1), frames])
        self._plan, self.version = (
            plan[: now + 1].then(_Plan(take, course, heading, planted[1:], source)),
            self.version + 1,
        )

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
        if self.rival is not None and abs(short := abs(self.rival - place) - STRIKING_DISTANCE) > 0.06:
            rows[:, AHEAD] += short * np.diff(curves.ease(frames / max(1.5 * abs(short) / SHUFFLE_SPEED * FPS, 30)))

    def _along(self, rows: Array, route: Route, heading: float) -> tuple[Array, Array]:
        """The course is the path itself, gone along at the frames' own pace."""
        moving = np.arange(len(rows)) < self._busy_until - self._now
        along = np.cumsum(np.hypot(rows[:, AHEAD], 0.5 * rows[:, ASIDE]) * moving + 1e-9)
        along *= route.length / along[-1]
        headings = curves.smooth(route.heading(along), 4)
        off = np.angle(np.exp(1j * (heading - headings[0])))
        settle = 1 - curves.ease(np.arange(1, len(rows) + 1) / (20 + 14 * abs(off)))
        return route.place(along), headings + (heading - off - headings[0]) + off * settle
