"""The skill `hands`: juggling by tracked hands, by clips or by a siteswap, and fetching the balls for it."""

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

from ball_analysis.hands.cycles import CycleFinder, CycleStore
from ball_analysis.hands.recordings import points_of
from ball_analysis.hands.tracking import Tracker
from ball_character import Argument, BodyState, Entry, Input, Inputs, Intent, Placement, Request
from ball_character.balls import BallState
from ball_character.state import WorldState
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.skeleton import Skeleton
from ball_synthesis.heights import height_warnings
from ball_synthesis.skills.fitting import NEEDS_LIKE_SIZE
from ball_synthesis.skills.hands import picking_up, siteswap
from ball_synthesis.skills.hands.base import ARRIVING_SECONDS, DIRECT, DROP, FETCH, SWITCH_SECONDS, HandSkill
from ball_synthesis.skills.hands.direct import DirectPlay
from ball_synthesis.skills.hands.figure import BALL
from ball_synthesis.skills.hands.own_balls import OwnBalls
from ball_synthesis.skills.hands.scripted import ScriptedPlay
from ball_synthesis.skills.hands.settings import MOST_BALLS, Settings, Tally
from ball_synthesis.skills.hands.tempo import HEIGHT_UNUSED, tempo_warnings
from ball_synthesis.skills.showing import Turn

CLIPS = "clips"
WAYS = (DIRECT, CLIPS, "3", "441", "531", "5")
"""The ways to play that viewers offer."""

SHOWN_SECONDS = 2.0
"""A way to play counts as played once it has been juggled for this long."""
WARM_UP_SECONDS = 6.0
"""A scene opens this far into a pattern, when all its balls are in."""
OTHER_BODY = f"juggling by hand {NEEDS_LIKE_SIZE}"

_USUAL = Settings()
_SETTINGS = tuple(field.name for field in fields(Settings))


class Hands(HandSkill):
    """Each time that it is entered, it picks up one ball, or, once it has them all, juggles."""

    moves = (*WAYS, FETCH, DROP)
    arguments = (
        Argument("pattern", DIRECT, "How the hands play: direct, clips, or a siteswap such as 441"),
        Argument("balls", _USUAL.balls, "In the hands, unless a siteswap says", within=(1, MOST_BALLS), live=True),
        Argument("spacing", _USUAL.spacing, "Metres between the hands", within=(0.2, 0.8), live=True),
        Argument("height", _USUAL.height, "Metres that an ordinary throw rises", within=(0.2, 4.0), live=True),
        Argument(
            "assist",
            _USUAL.assist,
            "0 throws with the hand's velocity, and 1 to the other hand",
            within=(0.0, 1.0),
            live=True,
        ),
    )

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self._first_way = self._way_named(str(self.options["pattern"]) or DIRECT)
        self._settings = Settings()
        self._plays_at_home = False
        self._play: DirectPlay | ScriptedPlay | None = None
        self._start_afresh()

    def spell(self, name: str) -> str | None:
        return "".join(map(str, siteswap.parse(name))) if any(map(str.isdigit, name)) else None

    def begin(self, world: WorldState) -> bool:
        if not self._fitting.is_of_like_size:
            raise BallError(OTHER_BODY)
        self._start_afresh()
        self._reset(None, world, Placement(world.home, world.home_heading))
        self._plays_at_home = True  # The viewer's handles are there, and so is a robot.
        if self._way == DIRECT or len(self._own):
            self._start_play(world, ready_at=world.time)
        else:
            start = world.time - WARM_UP_SECONDS
            self._play = ScriptedPlay(self._pattern(self._way), self._settings, self._tally, self._own, start)
            self._play.skip_to(world.time)
        return True

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        name = request.name if request else ""
        if name == DROP:
            return Entry()
        if not self._fitting.is_of_like_size:
            raise BallError(OTHER_BODY)
        if name == FETCH and not world.balls_for_me(BALL.kind):
            raise BallError("there is no juggling ball to fetch; ask for a pattern, such as 3, which adds them")
        if ball := self._next_to_fetch(request, world):
            return picking_up.entry_by(ball, body)
        return Entry(world.home, world.home_heading) if self._plays_at_home else Entry()

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        if not world.balls_for_me(BALL.kind):
            self._start_afresh()
        here = Placement(body.place, body.heading)
        if request and request.name == DROP:
            self._reset(request, world, here)
        elif ball := self._next_to_fetch(request, world):
            self._reset(request, world, here)
            self._stoop_for(ball, body, world)
        else:
            self._reset(request, world, Placement(world.home, world.home_heading) if self._plays_at_home else here)
            self._way = self._way_for(request)
            self._start_play(world, ready_at=world.time + ARRIVING_SECONDS)

    def prepare(self) -> None:
        if isinstance(self._play, DirectPlay):
            self._play.prepare()

    def _perform(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        return self._juggle(time, inputs, world) if self._play else self._spill(time, world)

    def _way_named(self, text: str) -> str:
        name = text.strip().lower()
        way = name if name in (DIRECT, CLIPS) else self.spell(name)
        if way is None:
            raise UnknownNameError("move", text, [*WAYS, "any other siteswap"])
        return way

    def _start_afresh(self) -> None:
        """These two outlast a push and a fetch."""
        self._way = self._first_way
        self._tally = Tally()

    def _reset(self, request: Request | None, world: WorldState, placement: Placement) -> None:
        super()._reset(request, world, placement)
        self._own = OwnBalls(world, placement)
        self._way_began = world.time
        self._is_prolonged = False
        self._tracker = Tracker()
        self._finder = CycleFinder()
        self._clip = ""
        self._play = None
        self._told_pace: tuple[str, ...] = ()
        self._read_settings()

    def _read_settings(self) -> None:
        for name in _SETTINGS:
            setattr(self._settings, name, self.options[name])

    def _way_for(self, request: Request | None) -> str:
        return request.name if request and request.name != FETCH else self._way

    def _pattern(self, way: str) -> siteswap.Pattern:
        return (self.options["balls"],) if way in (DIRECT, CLIPS) else tuple(map(int, way))

    def _next_to_fetch(self, request: Request | None, world: WorldState) -> BallState | None:
        """The nearest loose ball, unless the hands have as many as the way to play needs."""
        needed = siteswap.ball_count(self._pattern(self._way_for(request)))
        return next((state for state in world.balls_for_me(BALL.kind)[:needed] if not state.holder), None)

    def _start_play(self, world: WorldState, ready_at: float) -> None:
        if self._way == DIRECT:
            self._play = DirectPlay(self._tracker, self._settings, self._tally, self._own, world.time, ready_at)
        else:
            self._play = ScriptedPlay(self._pattern(self._way), self._settings, self._tally, self._own, world.time)

    def _juggle(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        self._own.world = world
        self._read_settings()
        turn = self._take_turn(time, inputs)
        request = turn.taken[0] if turn.taken else None
        if (request and request.name == DROP) or self._gives_way(inputs):
            self._play = None
            return replace(self._spill(time, world), **vars(turn))
        if request:
            self._switch(self._way_for(request), world)
        for sample in inputs.samples:
            self._observe(sample)

        play = self._play
        assert play is not None
        if isinstance(play, ScriptedPlay):
            play.play(self._pattern(self._way))
        pose, plans = play.step(time)
        if plans:
            self._plans = self._own.to_world(plans)
            self._check_pace(world.beat)
        activity = self._activity(self._way, self._clip)
        return Intent(self._shown(time, pose), activity=activity, prompt=self._way == DIRECT, **vars(turn))

    def _take_turn(self, time: float, inputs: Inputs) -> Turn:
        """A request for the way that is being played, as a show makes to fill its seconds, only prolongs that."""
        has_been_seen = time >= self._juggled_since() + SHOWN_SECONDS
        is_repeat = bool(inputs.requests) and inputs.requests[0].name == self._way
        if is_repeat and not (has_been_seen or self._showing.is_over):
            inputs = replace(inputs, requests=())
        turn = self._showing.step(time, inputs, has_been_seen=has_been_seen)
        if self._is_prolonged:
            turn = Turn(turn.taken, [*turn.played, *turn.abandoned])
        if turn.taken:
            self._is_prolonged = is_repeat and has_been_seen
        return turn

    def _juggled_since(self) -> float:
        if isinstance(self._play, ScriptedPlay):
            return max(self._way_began, self._play.in_pattern_since)
        return self._way_began

    def _switch(self, way: str, world: WorldState) -> None:
        changes_play = (way == DIRECT) != (self._way == DIRECT)
        self._way = way
        self._way_began = world.time
        self._clip = ""
        if changes_play:
            self._ease_from_body(world)
            self._start_play(world, ready_at=world.time + SWITCH_SECONDS)

    def _observe(self, sample: Input) -> None:
        self._tracker.observe(sample.time, sample.value)
        if self._way != CLIPS or not sample.value or not isinstance(self._play, ScriptedPlay):
            return
        rightmost = min(sample.value, key=lambda hand: hand.palm[1])
        cycle = self._finder.feed(sample.time, points_of(rightmost))
        if cycle and self._store:
            self._play.cycle = self._store.nearest(cycle)
            self._clip = self._play.cycle.name

    @cached_property
    def _store(self) -> CycleStore | None:
        try:
            return CycleStore.load()
        except BallError as error:
            self._to_warn.append(f"the hands keep to one clip, since the recorded ones cannot be read: {error}")
            return None

    def _check_pace(self, beat: float) -> None:
        """Warn once if the throws cannot have the height that is set, or cannot fall on the world's `beat`."""
        if not isinstance(self._play, ScriptedPlay):
            return
        if beat:
            warnings = tempo_warnings(beat, *self._play.beat_range, f"the pattern {self._way}")
            if self._settings.height != _USUAL.height:
                warnings += (HEIGHT_UNUSED,)
        else:
            warnings = height_warnings(self._settings.height, self._play.height_reached)
        if warnings != self._told_pace:
            self._told_pace = warnings
            self._to_warn += warnings
