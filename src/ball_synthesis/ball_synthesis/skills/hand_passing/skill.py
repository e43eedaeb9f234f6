"""The skill `passing`: one of two jugglers who pass six balls, scripted or driven by a person's hands."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import floor
from typing import Any

import numpy as np

from ball_character import Argument, BodyState, Entry, Inputs, Intent, Placement, Request, WorldState
from ball_character.balls import BallState
from ball_character.names import resolve
from ball_character.state import TICK
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.skeleton import Skeleton
from ball_physics import flight
from ball_synthesis.heights import height_warnings
from ball_synthesis.skills.hand_passing import gathering
from ball_synthesis.skills.hand_passing.counts import ALIASES, COUNTS, STOP
from ball_synthesis.skills.hand_passing.duet import Duet
from ball_synthesis.skills.hand_passing.partnering import Partnering, is_call
from ball_synthesis.skills.hand_passing.rhythm import BEAT_SECONDS, FLIGHT_BEATS
from ball_synthesis.skills.hand_passing.standing import Person, Standing
from ball_synthesis.skills.hand_passing.tracked import TrackedJuggler
from ball_synthesis.skills.hands import picking_up, tempo
from ball_synthesis.skills.hands.base import DIRECT, DROP, FETCH, HandSkill
from ball_synthesis.skills.hands.settings import Settings, Tally
from ball_synthesis.skills.showing import Showing, Turn

OTHER_BODY = "passing is played by the standard avatar; give the player `skeleton: standard`, and no rig"
USUAL_HEIGHT = Settings().height


@dataclass
class _Answers(Turn):
    """What became of the requests in one tick. The fields are those of an Intent."""

    refused: list[tuple[Request, str]] = field(default_factory=list)
    landed: list[tuple[Request, float]] = field(default_factory=list)


class HandPassing(HandSkill):
    """A request to either juggler is for both. They meet, gather their balls, and start on the same beat.

    It is entered anew for each thing that it must walk for: to tell the partner, to pick up a ball, and at its place.
    """

    moves = (*COUNTS, STOP, FETCH, DROP)
    aliases = ALIASES
    keeps_cues = True
    parting_moves = (*COUNTS, DROP)
    arguments = (
        Argument("pattern", "4_count", "What is passed when nothing is asked: 4_count, 3_count, 2_count or 1_count"),
        Argument("height", USUAL_HEIGHT, "Metres that a throw rises, which sets the beat", within=(0.2, 4.0)),
    )

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self._usual_count = self._count_named(str(self.options["pattern"]))
        self.reset()

    def reset(self) -> None:
        self._pair = Partnering(self._usual_count)
        self._person = Person(Settings(height=self.options["height"]))
        self._tally = Tally()
        self._standing: Standing | None = None
        self._to_take_up: Request | None = None
        self._answered_calls: list[Request] = []

    def suits(self, request: Request, world: WorldState) -> bool:
        return request.name not in (STOP, FETCH, DROP) or self._pair.duet is not None

    def begin(self, world: WorldState) -> bool:
        if not self._fitting.is_of_like_size:
            raise BallError(OTHER_BODY)
        self._reset(None, world, Placement(world.home, world.home_heading))
        self._standing = Standing(
            gathering.opening_balls(world), self._placement, self._person, self._tally, world.time
        )
        self._to_take_up = Request(self._usual_count)
        return True

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        if request and request.name == DROP:
            return Entry()
        if not self._fitting.is_of_like_size:
            raise BallError(OTHER_BODY)
        if request and is_call(request):
            self._pair.answer(request, world, is_asked=False)
        elif request and request is not self._pair.request:
            self._pair.check(request, world)
            return Entry()  # The partner is told first, so that both set out at once.
        if ball := self._claim_ball(world):
            return picking_up.entry_by(ball, body)
        place = self._place(world)
        return Entry(place.place, place.heading) if place else Entry()

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        call, request = (request, None) if is_call(request) else (None, request)
        self._reset(request, world, Placement(body.place, body.heading))
        self._answered_calls = [call] if call else []
        if request and request.name == DROP:
            self._pair.leave()
        elif request and request is not self._pair.request:
            self._to_take_up = request
            self._stand(world)
        elif ball := self._claim_ball(world):
            self._stoop_for(ball, body, world)
        else:
            self._placement = self._place(world) or self._placement
            self._stand(world)

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        self._person.observe(inputs.samples, time)
        if inputs.requests:
            inputs = self._answer_calls(inputs, world)
        if duet := self._pair.duet:
            duet.stations[world.me].heard = time
        intent = super().step(time, inputs, world)
        intent.played = [*intent.played, *self._answered_calls]
        intent.asks = self._pair.calls()
        self._answered_calls = []
        if intent.done and not intent.again:
            self._pair.leave()
        return intent

    def prepare(self) -> None:
        if self._standing and isinstance(self._standing.juggler, TrackedJuggler):
            self._standing.juggler.prepare()

    def _count_named(self, text: str) -> str:
        try:
            name = resolve(text, [self])[0][1]
        except UnknownNameError:
            name = ""
        if name not in COUNTS:
            raise UnknownNameError("passing pattern", text[:100], COUNTS)
        return name

    def _reset(self, request: Request | None, world: WorldState, placement: Placement) -> None:
        super()._reset(request, world, placement)
        self._standing = None
        self._to_take_up = None
        self._answered_calls = []

    def _place(self, world: WorldState) -> Placement | None:
        return self._pair.duet.stations[world.me].placement if self._pair.duet else None

    def _claim_ball(self, world: WorldState) -> BallState | None:
        """The ball to pick up next, if there is one and the partner is not in the way. The partner is told."""
        duet = self._pair.duet
        ball = gathering.to_fetch(duet, world)
        if duet is None:
            return ball
        if ball and gathering.is_in_the_way(ball, duet, world):
            ball = None
        duet.stations[world.me].heard = world.time
        duet.stations[world.me].fetches = ball.number if ball else None
        return ball

    def _stand(self, world: WorldState) -> None:
        held = gathering.held_balls(world, self._placement)
        self._standing = Standing(held, self._placement, self._person, self._tally, world.time)

    def _answer_calls(self, inputs: Inputs, world: WorldState) -> Inputs:
        """Gives the inputs without the partner's calls."""
        for call in filter(is_call, inputs.requests):
            self._pair.answer(call, world, is_asked=not self._showing.is_over)
            self._answered_calls.append(call)
        return replace(inputs, requests=[request for request in inputs.requests if not is_call(request)])

    def _perform(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        standing = self._standing
        if standing is None:
            return self._spill(time, world)
        if not world.bodies:  # At the opening, the partner cannot be seen yet.
            pose, self._plans = standing.play(None, world)
            return Intent(self._shown(time, pose), activity=self._activity(STOP))

        answers = self._answer_requests(inputs, world, is_resting=standing.juggler.is_resting)
        duet = self._pair.duet
        must_leave = self._wind_down(inputs, duet, world)
        is_dropping = any(request.name == DROP for request in answers.taken)
        if is_dropping or (must_leave and (standing.is_person or standing.is_still(duet))):
            self._pair.leave()
            self._standing = None
            return replace(self._spill(time, world), **vars(answers))

        if standing.switch_arms(duet, world):
            self._ease_from_body(world)
        if duet:
            duet.stations[world.me].is_asked = not self._showing.is_over
            standing.keep_time(duet, world, must_leave=must_leave)
        pose, self._plans = standing.play(duet, world)
        sets_out = duet is not None and standing.sets_out(duet, world)
        return Intent(
            self._shown(time, pose),
            activity=self._activity(_move_of(duet, time), DIRECT if standing.is_person else ""),
            prompt=standing.is_person,
            done=sets_out,
            again=sets_out,
            **vars(answers),
        )

    def _answer_requests(self, inputs: Inputs, world: WorldState, *, is_resting: bool) -> _Answers:
        shown = None if self._showing.is_over or self._to_take_up else self._pair.request
        has_shown = shown is not None and self._pair.has_shown(world, is_resting=is_resting)
        landing = self._pair.landing()
        if inputs.requests and not self._is_due(inputs.requests[0], world, has_shown=has_shown):
            inputs = replace(inputs, requests=())
        answers = _Answers(**vars(self._showing.step(world.time, inputs, has_been_seen=has_shown)))
        if shown and landing is not None:
            answers.landed.append((shown, landing))

        request = answers.taken[0] if answers.taken else self._to_take_up
        self._to_take_up = None
        if request and request.name == DROP:
            answers.landed.append((request, world.time))
            return answers
        if request:
            trouble = self._take_up(request, world)
        else:
            trouble = "" if self._showing.is_over else self._pair.trouble(world)
        if trouble and self._showing.is_over:
            self._to_warn.append(f"the balls are only held, since {trouble}")
        elif trouble:
            answers.refused.append((request or self._pair.request, trouble))
            self._showing = Showing(None, world.time)
        return answers

    def _is_due(self, request: Request, world: WorldState, *, has_shown: bool) -> bool:
        """Each count is seen before the next begins. A stop or a drop does not wait for a pair to start."""
        is_next = self._showing.is_over or has_shown
        is_running = self._pair.duet is not None and self._pair.duet.is_running
        if request.name not in (STOP, DROP) or (request.name == STOP and is_running):
            return is_next
        return (is_next or not is_running) and world.time > (request.at or 0.0) - TICK / 2

    def _take_up(self, request: Request, world: WorldState) -> str:
        """Gives the reason why it cannot be played, if there is one."""
        period, warnings = _pace(self.options["height"], world.beat)
        try:
            self._pair.take_up(request, world, period)
        except BallError as error:
            return str(error)
        self._to_warn += warnings
        return ""

    def _wind_down(self, inputs: Inputs, duet: Duet | None, world: WorldState) -> bool:
        """Gives whether another skill is to have the body. One that is only to wait stops, and keeps its balls."""
        if not self._gives_way(inputs) or (duet and duet.partner_of(world.me).is_asked):
            return False
        if duet and duet.asker == world.me and inputs.following is None:
            duet.call(0)
        return inputs.following is not None


def _pace(height: float, music: float) -> tuple[float, tuple[str, ...]]:
    """The seconds of a beat, for throws of a height or for the beat of any `music`, and what is to be warned of."""
    if music:
        warnings = tempo.tempo_warnings(music, *BEAT_SECONDS, "passing")
        unused = (tempo.HEIGHT_UNUSED,) if height != USUAL_HEIGHT else ()
        return tempo.beat_for(music, *BEAT_SECONDS), warnings + unused
    wanted = flight.hang_time(height) / FLIGHT_BEATS
    period = float(np.clip(wanted, *BEAT_SECONDS))
    return period, height_warnings(height, height * (period / wanted) ** 2)


def _move_of(duet: Duet | None, time: float) -> str:
    """That which is being passed at a second."""
    if duet is None or not duet.end_beat or (beat := floor(duet.rhythm.beat_at(time))) >= duet.end_beat:
        return STOP
    _, count = duet.count_on(beat)
    return f"{count}_count"
