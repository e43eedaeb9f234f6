"""The skills of the scenes `walk` and `spar`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ball_character import Argument, BodyState, Entry, Inputs, Intent, Request, WorldState
from ball_character.state import TICK
from ball_motion.errors import BallError
from ball_motion.formats.path import read_path
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_physics.balls import BASKETBALL
from ball_synthesis.skills.locomotion.dribbler import Dribbler
from ball_synthesis.skills.locomotion.graph_skill import GraphSkill, Kind, News, Playing
from ball_synthesis.skills.locomotion.loading import load_graph
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.route import LONGEST, check_path
from ball_synthesis.skills.locomotion.sparrer import Sparrer
from ball_synthesis.skills.locomotion.walker import TURNS, USUAL_AREA, Walker
from ball_synthesis.takes import TAKE_ARGUMENTS, listed, reading_options

PATH = "path"
STEER = "steer"
NEW_PATH_SECONDS = 0.4
"""Paths and goals are taken up at most this often, which is about once a step. Only the newest one counts."""
NEW_STEERING_SECONDS = 0.1
SAME_PLACE = 0.05
"""Metres within which a path or goal is the one that is being followed already."""
REJOIN_METRES = 0.5
"""After a push, the path is rejoined this far beyond where it was left."""


class Locomotion(GraphSkill):
    """Gaits, turns and actions by name, and two requests with data.

    `path` has points x + iy, of which one alone is a goal. `steer` has m/s ahead, rad/s to the left, and the seconds
    after which it lapses.
    """

    arguments = (
        *TAKE_ARGUMENTS,
        Argument("area", USUAL_AREA, "Metres from the origin that it roams within", within=(1.5, 100.0)),
        Argument("path", "", "A CSV of x and y to walk first", is_file=True),
        Argument("dribble", False, "Dribble a basketball on the way"),
        Argument("twist_stamped", False, "Take cmd_vel as TwistStamped, instead of Twist"),
    )
    inputs: ClassVar[Mapping[str, str]] = {
        "path": "nav_msgs/msg/Path",
        "goal_pose": "geometry_msgs/msg/PoseStamped",
        "cmd_vel": "geometry_msgs/msg/Twist",
    }

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self.ball = BASKETBALL if self.options["dribble"] else None
        self._dribbler = Dribbler() if self.ball else None
        self._first_path = None
        if file := self.options["path"]:
            self._first_path = read_path(Path(file)) @ [1, 1j]
            check_path(self._first_path, str(file))
            if self.options.get("idle") == "wait":
                self.warnings.append(f"{file}: it is not walked with idle:=wait; leave that out, or send it on `path`")
        self._to_go_on_with: tuple[str, Array | None] | None = ("rest", None)
        """The gait and the points that the next step takes up."""

    def reset(self) -> None:
        super().reset()
        self._to_go_on_with = ("rest", None)

    def spell(self, name: str) -> str | None:
        return name.lower() if name.lower() in (PATH, STEER) else None

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        if request and request.name == PATH:
            _points_of(request, body.place)
        elif request and request.name == STEER:
            _steering_of(request)
        return self._dribbler.entry(body, world) if self._dribbler else Entry()

    def begin(self, world: WorldState) -> bool:
        super().begin(world)
        self._to_go_on_with = ("rest", self._first_path)
        if self._dribbler:
            self._dribbler.begin(world)
        return True

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        """With no request, or with the path that it was on, it has been pushed, and goes on as before."""
        playing = self._playing
        is_same_path = playing is not None and playing.kind == Kind.PATH and playing.request is request
        to_go_on_with = self._where_it_was() if request is None or is_same_path else None
        pickup = self._dribbler.enter(body, world) if self._dribbler else None
        self._start(world, pickup[-2:] if pickup else body.recent, None if is_same_path else request)
        if pickup:
            self._began += len(pickup) * TICK
        self._to_go_on_with = to_go_on_with
        if is_same_path:
            self._playing = playing

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        if self._dribbler and (picking_up := self._dribbler.pick_up()):
            if self._entered_for in inputs.cancelled:
                self._entered_for = None
            if self._playing and self._playing.request in inputs.cancelled:
                self._playing = None
                self._to_go_on_with = None
            return picking_up
        self.walker.look_about(world)
        route = self._go_on()
        if self.walker.steering and time >= self._steering_lapses and not self._awaits_ball(time):
            self.walker.steer(0, 0)
        intent = super().step(time, inputs, world)
        if route is not None:
            intent.reports = {"route": route, **intent.reports}
        if self._dribbler:
            intent.contacts = self._dribbler.contacts(self.walker.plan, self._began, time)
        return intent

    def _load_graph(self, skeleton: Skeleton | None) -> MotionGraph:
        kind = "dribble" if self.options["dribble"] else "walk"
        return load_graph(kind, listed(self.options["motion"]), skeleton=skeleton, **reading_options(self.options))

    def _gaits_and_turns(self) -> Sequence[str]:
        return ["stand", *(gait for gait in self.graph.parts if gait != "rest"), *TURNS]

    def _new_walker(self, world: WorldState, recent: Take | None) -> Walker:
        self._path = np.zeros(0, dtype=complex)
        self._next_taken_at = {PATH: 0.0, STEER: 0.0}
        self._steering_lapses = 0.0
        area = self.options["area"]
        return Walker(self.graph, place=world.home, heading=world.home_heading, recent=recent, area=area)

    def _where_it_was(self) -> tuple[str, Array | None] | None:
        """The gait and the rest of the path, if any. Steering has lapsed by now."""
        if self._to_go_on_with:  # It has not yet set out.
            return self._to_go_on_with
        if self.walker.steering:
            return None
        journey = self.walker.journey
        return self.walker.gait, journey.points_left(REJOIN_METRES) if journey else None

    def _go_on(self) -> Array | None:
        """Take up the first path, or what a push has interrupted. Gives the path's points, if there is one."""
        if self._to_go_on_with is None:
            return None
        self.walker.gait, points = self._to_go_on_with
        self._to_go_on_with = None
        if points is None:
            return None
        return self._shown_route(self.walker.follow(points))

    def _must_wait(self, request: Request, time: float) -> bool:
        """A stream's requests wait only for their turn, and meanwhile a newer one may replace them."""
        if self._awaits_ball(time):
            return True
        if request.name in self._next_taken_at:
            return self.walker.action is not None or time < self._next_taken_at[request.name]
        return super()._must_wait(request, time)

    def _awaits_ball(self, time: float) -> bool:
        return self._dribbler is not None and self._dribbler.is_in_flight(time)

    def _play(self, request: Request, time: float, news: News) -> None:
        if request.name == PATH:
            self._take_up_path(request, time, news)
        elif request.name == STEER:
            self._steer(request, time, news)
        else:
            super()._play(request, time, news)

    def _take_up_path(self, request: Request, time: float, news: News) -> None:
        points = _points_of(request, self.walker.plan.place)
        is_same = len(points) == len(self._path) and abs(points - self._path).max() < SAME_PLACE
        if not (is_same and self.walker.journey):
            way = self.walker.follow(points)
            if (short := abs(way[-1] - points[-1])) > SAME_PLACE:
                news.warnings.append(
                    f"a prop or a player stands at the end of the path, so it stops {short:.1f} m away"
                )
            self._path = points
            self._next_taken_at[PATH] = time + NEW_PATH_SECONDS
            if self.walker.journey:
                news.reports["route"] = self._shown_route(way)
        self._make_way(news)
        self._playing = Playing(request, Kind.PATH, time, holds_until=request.time)

    def _steer(self, request: Request, time: float, news: News) -> None:
        speed, turn_rate, seconds = _steering_of(request)
        before = self.walker.steering
        self.walker.steer(speed, turn_rate)
        self._steering_lapses = time + seconds
        if self.walker.steering != before:
            self._next_taken_at[STEER] = time + NEW_STEERING_SECONDS
            self._make_way(news)
        news.played.append(request)

    def _shown_route(self, points: Array) -> Array:
        return points if len(points) > 1 else np.append(self.walker.plan.place, points)


class Sparring(GraphSkill):
    """Actions from a guard, at a rival who stands at striking distance ahead of the character's home."""

    arguments = TAKE_ARGUMENTS

    def _load_graph(self, skeleton: Skeleton | None) -> MotionGraph:
        return load_graph("spar", listed(self.options["motion"]), skeleton=skeleton, **reading_options(self.options))

    def _gaits_and_turns(self) -> Sequence[str]:
        return ["guard"]

    def _new_walker(self, world: WorldState, recent: Take | None) -> Walker:
        return Sparrer(self.graph, world.home, world.home_heading, recent)


def _points_of(request: Request, here: complex) -> Array:
    points = _numbers_of(request, complex)
    if points.ndim > 1 or not points.size:
        raise BallError("a path needs its points as x + iy; send them on `path`, or one on `goal_pose`")
    points = points.reshape(-1)
    if len(points) > 1:
        check_path(points)
    if not abs(points[0] - here) <= LONGEST:
        raise BallError(f"it lies over {LONGEST:.0f} m away; give places in metres")
    return points


def _steering_of(request: Request) -> list[float]:
    numbers = _numbers_of(request, float)
    if numbers.shape != (3,) or not np.isfinite(numbers).all():
        raise BallError("steering needs a speed, a rate of turn and its seconds, all finite; send it on `cmd_vel`")
    return numbers.tolist()


def _numbers_of(request: Request, kind: type) -> Array:
    """Empty if its data are none, or no numbers."""
    try:
        return np.array([] if request.data is None else request.data, dtype=kind)
    except (TypeError, ValueError):
        return np.zeros(0)
