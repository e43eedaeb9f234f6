"""The skill `passing`: one of two jugglers who pass six balls, scripted or driven by a person's hands."""

from cmath import phase, rect
from collections.abc import Mapping
from dataclasses import replace
from math import inf, radians
from typing import Any

from ball_analysis.hands.tracking import Tracker
from ball_character import Argument, BodyState, Entry, Inputs, Intent, Placement, Request, WorldState
from ball_character.balls import BallState
from ball_character.names import resolve
from ball_motion.errors import BallError
from ball_motion.skeleton import Skeleton
from ball_physics import flight
from ball_synthesis.skills.hand_passing import gathering
from ball_synthesis.skills.hand_passing.counts import ALIASES, COUNTS, STOP
from ball_synthesis.skills.hand_passing.duet import Duet
from ball_synthesis.skills.hand_passing.partnering import Partnering, is_call
from ball_synthesis.skills.hand_passing.rhythm import BEAT_SECONDS, FLIGHT_BEATS
from ball_synthesis.skills.hand_passing.scripted import ScriptedJuggler
from ball_synthesis.skills.hand_passing.tracked import TrackedJuggler
from ball_synthesis.skills.hands import picking_up, tempo
from ball_synthesis.skills.hands.base import ARRIVING_SECONDS, DIRECT, DROP, FETCH, SWITCH_SECONDS, HandSkill
from ball_synthesis.skills.hands.figure import BALL, HANDS
from ball_synthesis.skills.hands.own_balls import as_it_is
from ball_synthesis.skills.hands.settings import Settings, Tally
from ball_synthesis.skills.showing import Showing

HEIGHTS = (0.33, 1.27)
"""Metres. These give the quickest and the slowest beat."""
UNTRACKED_SECONDS = 4.0
"""A person whose hands have not been seen for this long has gone, and the script takes over."""
IN_PLACE_METRES = 0.03
IN_PLACE_RADIANS = radians(2)
"""A juggler that stands this near to its place passes from where it is."""
DROPPED_HEIGHT = 0.5
"""Metres under which a loose ball has been dropped."""
OTHER_BODY = "passing is played by the standard avatar; give the player `skeleton: standard`, and no rig"

_USUAL = Settings()


class HandPassing(HandSkill):
    """A request to either juggler is for both. They meet, gather their balls, and start on the same beat."""

    moves = (*COUNTS, STOP, FETCH, DROP)
    aliases = ALIASES
    keeps_cues = True
    arguments = (
        Argument(
            "pattern", "4_count", "What the pair passes when nothing is asked: 4_count, 3_count, 2_count or 1_count"
        ),
        Argument("height", _USUAL.height, "Metres that a throw rises, which sets the beat", within=HEIGHTS),
        Argument(
            "assist", _USUAL.assist, "0 throws with a person's velocity, and 1 aims", within=(0.0, 1.0), live=True
        ),
    )

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self._first_move = resolve(str(self.options["pattern"]), [self])[0][1]
        if self._first_move not in (*COUNTS, STOP):
            raise BallError(f"{self._first_move} is no pattern; use one of: {', '.join(COUNTS)}")
        self._settings = Settings(height=self.options["height"])
        self.reset()

    def reset(self) -> None:
        self._pair = Partnering(self._first_move)
        self._tally = Tally()
        self._tracker = Tracker()
        self._tracked_at = -inf
        self._juggler: ScriptedJuggler | TrackedJuggler | None = None
        self._to_take_up: Request | None = None

    def suits(self, request: Request, world: WorldState) -> bool:
        return request.name not in (STOP, FETCH, DROP) or self._pair.duet is not None

    def begin(self, world: WorldState) -> bool:
        if not self._fitting.is_of_like_size:
            raise BallError(OTHER_BODY)
        self._reset(None, world, Placement(world.home, world.home_heading))
        held = gathering.opening_balls(world)
        self._juggler = ScriptedJuggler(held, self._placement, self._tally, world.time)
        self._to_take_up = Request(self._first_move)
        return True

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        if request and request.name == DROP:
            return Entry()
        if not self._fitting.is_of_like_size:
            raise BallError(OTHER_BODY)
        if request and request.name == FETCH and not world.balls_for_me(BALL.kind):
            raise BallError("there is no juggling ball to fetch; ask for a pattern, such as 4_count, which adds them")
        self._pair.check(request, world)
        if request and is_call(request):
            self._pair.answer(request, world, is_asked=False)
        if self._must_agree(request):
            return Entry()
        if ball := self._claim_ball(world):
            return picking_up.entry_by(ball, body)
        place = self._place(world)
        return Entry(place.place, place.heading) if place else Entry()

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        here = Placement(body.place, body.heading)
        self._reset(None if is_call(request) else request, world, here)
        self._call = request if is_call(request) else None
        self._juggler = None
        if request and request.name == DROP:
            self._pair.leave()
        elif self._must_agree(request):
            self._to_take_up = request
            self._stand(world)
        elif ball := self._claim_ball(world):
            self._stoop_for(ball, body, world)
        else:
            self._placement = self._place(world) or here
            self._stand(world)

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        for sample in inputs.samples:
            self._tracker.observe(sample.time, sample.value)
            if sample.value:
                self._tracked_at = time
        calls = [request for request in inputs.requests if is_call(request)]
        for call in calls:
            self._pair.answer(call, world, is_asked=not self._showing.is_over)
        if calls:
            inputs = replace(inputs, requests=[request for request in inputs.requests if not is_call(request)])
        if duet := self._pair.duet:
            duet.stations[world.me].heard = time

        intent = super().step(time, inputs, world)
        intent.played = [*intent.played, *calls, *filter(None, [self._call])]
        intent.asks = self._pair.calls()
        self._call = None
        if intent.done and not intent.again:
            self._pair.leave()
        return intent

    def prepare(self) -> None:
        if isinstance(self._juggler, TrackedJuggler):
            self._juggler.prepare()

    def _reset(self, request: Request | None, world: WorldState, placement: Placement) -> None:
        super()._reset(request, world, placement)
        self._request = request
        self._call: Request | None = None
        self._eased_in_at = world.time + ARRIVING_SECONDS

    def _must_agree(self, request: Request | None) -> bool:
        """A new request is first told to the partner, so that both set out at once."""
        return request is not None and not is_call(request) and not self._pair.has_taken_up(request)

    def _place(self, world: WorldState) -> Placement | None:
        return self._pair.duet.stations[world.me].placement if self._pair.duet else None

    def _claim_ball(self, world: WorldState) -> BallState | None:
        """The ball to pick up next, if there is one and the partner is not in the way. The partner is told."""
        duet = self._pair.duet
        ball = gathering.to_fetch(duet, world)
        if ball and gathering.is_in_the_way(ball, duet, world):
            ball = None
        if duet:
            duet.stations[world.me].heard = world.time
            duet.stations[world.me].fetches = ball.number if ball else None
        return ball

    def _stand(self, world: WorldState) -> None:
        """With the balls that it has, as a scripted juggler."""
        inverse = self._placement.inverse
        mine = [state for state in world.balls if state.holder == world.me and state.carrier in HANDS]
        held = {state.number: inverse.contact(as_it_is(state, world)) for state in mine}
        self._juggler = ScriptedJuggler(held, self._placement, self._tally, world.time)

    def _perform(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        if self._juggler is None:
            return self._spill(time, world)
        answers = self._take_requests(time, inputs, world) if world.bodies else {}
        duet = self._pair.duet
        is_let_off = self._gives_way(inputs) and not (duet and self._pair.stations(duet, world)[1].is_asked)
        must_leave = is_let_off and inputs.following is not None
        if is_let_off and duet and duet.asker == world.me and not must_leave:
            duet.call(0)  # A character that is to wait keeps the balls in its hands.
        if (self._request and self._request.name == DROP) or (must_leave and self._is_still(duet, world)):
            self._pair.leave()
            self._juggler = None
            return replace(self._spill(time, world), **answers)

        must_go = bool(world.bodies) and self._must_go(duet, world)
        if duet and not must_go:
            self._add_lacking_balls(duet, world)
        self._mind_person(time, world)
        if duet:
            self._keep_time(duet, world, is_free=not (must_go or must_leave))
        self._settings.assist = self.options["assist"]
        pose, plans = self._juggler.play(time, duet, world)
        self._plans = plans
        goes = must_go and self._juggler.is_resting and self._can_go(duet, world)
        is_person = isinstance(self._juggler, TrackedJuggler)
        activity = self._activity(self._move_shown(duet, time), DIRECT if is_person else "")
        return Intent(self._shown(time, pose), activity=activity, prompt=is_person, done=goes, again=goes, **answers)

    def _take_requests(self, time: float, inputs: Inputs, world: WorldState) -> dict[str, Any]:
        """The fields of an Intent that say what has become of them."""
        assert self._juggler is not None
        shown = None if self._showing.is_over else self._request
        landed = self._pair.landed(shown) if shown else []
        has_shown = not self._to_take_up and self._pair.has_shown(world, is_resting=self._juggler.is_resting)
        trouble = self._pair.trouble(world) if shown and not self._to_take_up else ""
        turn = self._showing.step(time, inputs, has_been_seen=has_shown and not trouble)
        if turn.taken:
            self._request = self._to_take_up = turn.taken[0]
            trouble = ""
        if self._to_take_up and self._to_take_up.name != DROP:
            trouble = self._take_up(self._to_take_up, world)
        self._to_take_up = None

        refused = []
        if trouble and self._request and not self._showing.is_over:
            refused.append((self._request, trouble))
            self._showing = Showing(None, time)
        elif trouble:
            self._to_warn.append(f"the balls are only held, since {trouble}")
        return {**vars(turn), "landed": landed, "refused": refused}

    def _take_up(self, request: Request, world: WorldState) -> str:
        """Gives the reason why it cannot be played, if there is one."""
        period = flight.hang_time(self._settings.height) / FLIGHT_BEATS
        if world.beat:
            period = tempo.beat_for(world.beat, *BEAT_SECONDS)
            self._to_warn += tempo.tempo_warnings(world.beat, *BEAT_SECONDS, "passing")
            self._to_warn += [tempo.HEIGHT_UNUSED] if self._settings.height != _USUAL.height else []
        try:
            self._pair.ask(request, world, period)
        except BallError as error:
            return str(error)
        return ""

    def _is_still(self, duet: Duet | None, world: WorldState) -> bool:
        """Whether the pair has stopped, and every ball is caught. A person cannot be waited for."""
        assert self._juggler is not None
        if isinstance(self._juggler, TrackedJuggler):
            return True
        return self._juggler.is_resting and not (duet and duet.is_running)

    def _must_go(self, duet: Duet | None, world: WorldState) -> bool:
        """Whether it is to walk to its place, or to a ball. While a person plays, dropped balls hop back."""
        if duet and not _is_near(duet.stations[world.me].placement, self._placement):
            return True
        is_wanted = not duet.is_led if duet else bool(self._request and self._request.name == FETCH)
        ball = gathering.to_fetch(duet, world) if is_wanted else None
        return ball is not None and ball.centre[2] < DROPPED_HEIGHT

    def _can_go(self, duet: Duet | None, world: WorldState) -> bool:
        ball = gathering.to_fetch(duet, world)
        return not (duet and duet.is_running) and not (ball and gathering.is_in_the_way(ball, duet, world))

    def _add_lacking_balls(self, duet: Duet, world: WorldState) -> None:
        juggler = self._juggler
        is_idle = isinstance(juggler, ScriptedJuggler) and juggler.is_resting
        if is_idle and (count := gathering.lacking_balls(duet, world)):
            juggler.bring_in(count, world)

    def _mind_person(self, time: float, world: WorldState) -> None:
        """Go over between the script and a person's hands, once the pair has stopped for that."""
        assert self._juggler is not None
        duet = self._pair.duet
        has_other_person = duet is not None and self._pair.stations(duet, world)[1].is_person
        is_tracked = time < self._tracked_at + UNTRACKED_SECONDS and not has_other_person
        self._is_switching = is_tracked != isinstance(self._juggler, TrackedJuggler)
        if not self._is_switching or not self._juggler.is_resting or (duet and duet.is_running) or not world.bodies:
            return
        self._ease_from_body(world)
        if is_tracked:
            ready_at = max(time + SWITCH_SECONDS, self._eased_in_at)
            self._juggler = TrackedJuggler(self._tracker, self._settings, self._tally, self._placement, world, ready_at)
        else:
            self._stand(world)

    def _keep_time(self, duet: Duet, world: WorldState, *, is_free: bool) -> None:
        """Tell the partner how it stands. Stop the run if either cannot go on, and start one when both can."""
        assert self._juggler is not None
        me, partner = self._pair.stations(duet, world)
        is_free = is_free and not self._is_switching
        me.seen = world.time
        me.is_asked = not self._showing.is_over
        me.is_person = isinstance(self._juggler, TrackedJuggler)
        me.is_ready = is_free and self._juggler.is_resting
        me.fetches = None
        if not (is_free and partner.is_there(world.time)):
            duet.halt()
        elif duet.can_start and gathering.has_all_balls(duet, world):
            duet.start(world.time)

    def _move_shown(self, duet: Duet | None, time: float) -> str:
        if duet is None or not duet.is_running:
            return STOP
        return f"{duet.count_on(int(duet.rhythm.beat_at(time)))[1]}_count"


def _is_near(wanted: Placement, present: Placement) -> bool:
    turn = phase(rect(1, wanted.heading - present.heading))
    return abs(wanted.place - present.place) < IN_PLACE_METRES and abs(turn) < IN_PLACE_RADIANS
