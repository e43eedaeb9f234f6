"""What the skills that play a motion graph share: gaits, turns and actions on request, and when each is played."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from ball_character import Activity, BodyState, Inputs, Intent, Request, Skill, WorldState
from ball_character.skill import Selection
from ball_character.state import FPS, TICK
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.walker import TURNS, Walker, action_names

GAIT_SECONDS = 2.0
"""A gait or a turn has been played after this long. The gait then goes on."""
LONGEST_STOP_SECONDS = 2.5
"""Some takes never stand quite still, so a body that is to leave is done after this long at the latest."""
NAMES_FOR_REST = ("stop", "stand", "guard")
OTHER_NAMES = {"backflip": "flip", "flip_twice": "double_flip", "circle_twice": "double_twist"}


class Kind(Enum):
    GAIT = auto()
    ACTION = auto()
    PATH = auto()


@dataclass
class Playing:
    """A request that has been taken and has not ended. Others wait for it if they are stamped by `holds_until`.

    With `holds_leaving`, so does the other skill that wants the body.
    """

    request: Request
    kind: Kind
    began: float
    holds_until: float
    holds_leaving: bool = False


@dataclass
class News:
    """What a tick adds to its Intent."""

    taken: list[Request] = field(default_factory=list)
    played: list[Request] = field(default_factory=list)
    abandoned: list[Request] = field(default_factory=list)
    refused: list[tuple[Request, str]] = field(default_factory=list)
    landed: list[tuple[Request, float]] = field(default_factory=list)
    reports: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


class GraphSkill(Skill):
    """The first of its `moves` is its name for rest."""

    joins_itself = True

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self.graph = self._load_graph(skeleton)
        self.skeleton = self.graph.skeleton
        self.warnings += self.graph.warnings
        self.moves = [*self._gaits_and_turns(), *action_names(self.graph)]
        self.aliases = dict.fromkeys(NAMES_FOR_REST, self.moves[0])
        self.aliases |= {name: move for name, move in OTHER_NAMES.items() if move in self.moves}
        self._entered_for: Request | None = None
        self._playing: Playing | None = None
        self._activity = Activity("", number=-1)

    @abstractmethod
    def _load_graph(self, skeleton: Skeleton | None) -> MotionGraph: ...

    @abstractmethod
    def _gaits_and_turns(self) -> Sequence[str]: ...

    @abstractmethod
    def _new_walker(self, world: WorldState, recent: Take | None) -> Walker:
        """One that goes on from two poses, or with none, starts at home."""

    def reset(self) -> None:
        self._entered_for = None
        self._playing = None

    def begin(self, world: WorldState) -> bool:
        self._activity = Activity("", number=-1)
        self._start(world, None, None)
        return True

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        self._start(world, body.recent, request)

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        news = News()
        if self._entered_for:
            self._begin_request(self._entered_for, time, news)
            self._entered_for = None
        if self._playing and self._playing.request in inputs.cancelled:
            self._cancel(self._playing)
        waiting = list(inputs.requests)
        while waiting and not self._must_wait(waiting[0], time):
            news.taken.append(waiting.pop(0))
            self._begin_request(news.taken[-1], time, news)
        is_done = self._come_to_rest(time, inputs.leave, news)

        pose = self.walker.step()
        if self._playing and self._has_ended(self._playing, time):
            news.played.append(self._playing.request)
            self._playing = None
        self._update_activity(time, waiting[0].name if waiting else "")
        return Intent(pose, self.walker.planted, activity=self._activity, done=is_done, **vars(news))

    def places_ahead(self) -> Array:
        return self.walker.places_ahead()

    def _start(self, world: WorldState, recent: Take | None, request: Request | None) -> None:
        self.walker = self._new_walker(world, recent)
        self._began = world.time
        self._entered_for = request
        self._playing = None
        self._leaving_since: float | None = None
        self._action_name = ""
        self._shown: tuple[str, int] | None = None

    def _must_wait(self, request: Request, time: float) -> bool:
        """A queue shows each of its moves, while a command that is given later takes over at once."""
        if self.walker.action:
            return True
        return self._playing is not None and request.time <= self._playing.holds_until

    def _begin_request(self, request: Request, time: float, news: News) -> None:
        try:
            self._play(request, time, news)
        except BallError as error:
            news.refused.append((request, str(error)))

    def _play(self, request: Request, time: float, news: News) -> None:
        name = request.name
        kind = Kind.GAIT
        if name in TURNS:
            self.walker.turn(TURNS[name])
        elif name in self.graph.parts:
            self.walker.set_gait(name)
        elif name == self.moves[0]:
            self.walker.set_gait("rest")
        else:
            kind = Kind.ACTION
            action = self.walker.act(name, request.power)
            self._action_name = name
            news.landed.append((request, self._began + self.walker.contact_frame / FPS))
            clip = Path(action.take.name).stem
            news.reports["clip"] = Selection(self._activity.number + 1, action.name, clip, time, request.power, name)
        self._make_way(news)
        self._playing = Playing(request, kind, time, holds_until=time)

    def _make_way(self, news: News) -> None:
        """A gait that is cut short has still been shown, but a path has not been walked."""
        if self._playing:
            ended = news.abandoned if self._playing.kind == Kind.PATH else news.played
            ended.append(self._playing.request)
            self._playing = None

    def _cancel(self, playing: Playing) -> None:
        """An action cannot be broken off."""
        if playing.kind != Kind.ACTION:
            self.walker.halt()
        self._playing = None

    def _has_ended(self, playing: Playing, time: float) -> bool:
        if playing.kind == Kind.GAIT:
            return time + TICK / 2 >= playing.began + GAIT_SECONDS
        return not (self.walker.action or self.walker.journey)

    def _come_to_rest(self, time: float, leave: bool, news: News) -> bool:
        """Stop if something else wants the body. Gives whether the body now stands for it."""
        playing = self._playing
        # A request for another skill has no stamp here, but one that was already waiting shows on the very next tick.
        if playing and leave and time < playing.holds_until + 2.5 * TICK:
            playing.holds_leaving = True
        if not leave or self.walker.action or (playing and playing.holds_leaving):
            self._leaving_since = None
            return False
        if self._leaving_since is None:
            self._leaving_since = time
            self._make_way(news)
            self.walker.halt()
        return self.walker.is_standing or time > self._leaving_since + LONGEST_STOP_SECONDS

    def _update_activity(self, time: float, next_move: str) -> None:
        walker = self.walker
        if walker.action:
            shown = (self._action_name, walker.busy_until)
        elif walker.journey:
            shown = ("path", 0)
        else:
            shown = (self.moves[0] if walker.gait == "rest" else walker.gait, 0)
        if shown == self._shown and next_move == self._activity.next_move:
            return
        number = self._activity.number if shown == self._shown else self._activity.number + 1
        clip = Path(walker.action.take.name).stem if walker.action else ""
        until = max(self._began + walker.busy_until / FPS, time)
        self._activity = Activity(shown[0], clip, number, until, next_move)
        self._shown = shown
