"""One spell on the court, from when the skill is entered until it is done: a chain of passages.

The next passage begins when one is over, or when there is news and the ball is safely in a hand.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from ball_character import Activity, BodyState, Inputs, Intent, Request, WorldState
from ball_character.balls import BallState
from ball_character.state import FPS
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.take import Take, join, on_floor
from ball_physics.balls import BASKETBALL, Contact
from ball_synthesis.skills import game
from ball_synthesis.skills.basketball.pickup import Pickup
from ball_synthesis.skills.court import catching, gait, moves, poses
from ball_synthesis.skills.court.course import STANDING_SPEED
from ball_synthesis.skills.court.draft import Draft, Passage, tick_of
from ball_synthesis.skills.court.jobs import CATCH, DROP, FETCH, SHOTS, Jobs
from ball_synthesis.skills.court.playing import Playmaker
from ball_synthesis.skills.court.repertoire import Repertoire
from ball_synthesis.skills.court.sheet import Sheet

CLAIM_TICKS = 9
"""A ball stays loose until this long before its catch, so that it still hits whatever is in its way."""
HOLD_SECONDS = 0.3
"""A player who plays along holds the ball for at least this long before passing it back."""
IDLE_HOLD_SECONDS = 2.5
"""With nothing asked, a ball that is in both hands stays there for this long, and is then dribbled."""
AT_THE_FEET = 1.5
COURTESY_SECONDS = 10.0
"""A ball that lies within those metres of another player is left to that one for this long, unless it is fetched."""
RELAX_SECONDS = 0.5
TOLD_CONTACTS = 48
"""Of a long dribble's contacts, this many are told at a time, once a second."""


@dataclass
class Memory:
    """What a player keeps from one spell to the next. `partner` is whoever last passed to this player."""

    shots_taken: int = 0
    had_ball: bool = False
    partner: str = ""
    activity: Activity = Activity("")  # noqa: RUF009


class _Exit(Enum):
    """How the spell ends when its passage does."""

    DONE = auto()
    TO_FETCH = auto()


class Spell:
    """It goes on from two `recent` poses. The `ball` is in a hand by its `hold`, if there is one."""

    def __init__(
        self,
        repertoire: Repertoire,
        options: Mapping[str, Any],
        memory: Memory,
        *,
        recent: Take,
        ball: BallState | None,
        hold: Contact | None,
        time: float,
    ) -> None:
        self.jobs = Jobs()
        self._repertoire = repertoire
        self._options = options
        self._memory = memory
        self._number = ball.number if ball else -1
        self._tick = tick_of(time)
        # Until the first step plans a passage, this empty one stands for the poses so far.
        self._passage = Passage(self._tick - 1, recent[[0, 1, 1, 1]], [hold] if hold else [], None, fixed_from=0)
        self._idle_since = time
        self._exit: _Exit | None = None
        self._is_leaving = False
        self._watched: object = None
        """The plan of the loose ball, when it was last looked at."""
        self._claim_tick = -1
        self._next_telling: int | None = None

    def pick_up(self, body: BodyState, ball: BallState) -> None:
        pickup = Pickup(body, ball, self._tick / FPS)
        passage = Passage(self._tick, join([body.pose, pickup.take]), list(pickup.contacts), None, fixed_from=0)
        self._show(passage, FETCH)
        for job in self.jobs.playing:
            if job.request.name == FETCH:
                job.ends = passage.last - 1
                job.landed = pickup.contacts[1].time

    def places_ahead(self) -> Array:
        return on_floor(self._passage.take.root[self._passage.frame(self._tick) :])

    def way_left(self) -> dict[Request, Array]:
        """The rest of the path that is being run, by its request."""
        passage = self._passage
        ways = {}
        for job in filter(lambda job: job.has_path, self.jobs.playing):
            if job.ends is not None:
                ways[job.request] = on_floor(passage.take.root[passage.frame(self._tick) : passage.frame(job.ends) + 1])
            elif job.way is not None:
                ways[job.request] = job.way
        return ways

    def step(self, inputs: Inputs, world: WorldState) -> Intent:
        self._tick = tick = tick_of(world.time)
        intent = Intent(self._passage.pose(tick))
        for request in inputs.cancelled:
            self.jobs.forget(request)
        if self._exit:
            intent.done = tick >= self._passage.last
            intent.again = intent.done and self._exit == _Exit.TO_FETCH
        else:
            if world.me in world.bodies:  # On the scene's first tick, nobody has a place yet.
                self.jobs.take(inputs, world, intent)
            if tick >= self._passage.last or self._has_news(inputs, world):
                self._go_on(inputs, world, intent)
                intent.pose = self._passage.pose(tick)
        self._tell_contacts(intent)
        self._end_jobs(intent)
        intent.activity = self._memory.activity
        return intent

    def _has_news(self, inputs: Inputs, world: WorldState) -> bool:
        playing = self.jobs.playing
        is_unclaimed = self._tick <= self._claim_tick
        if is_unclaimed or not self._passage.contacts:
            ball = world.balls[self._number]
            return is_unclaimed if ball.holder else ball.contacts is not self._watched
        if len(playing) > 1 and playing[0].awaits_cue(world.time):
            return False
        must_leave = inputs.leave and not playing and not self._is_leaving
        return (self.jobs.have_changed or must_leave) and self._passage.can_cut(self._tick)

    def _go_on(self, inputs: Inputs, world: WorldState, intent: Intent) -> None:
        draft = self._draft()
        ways = self.way_left()
        for job in self.jobs.playing:
            job.way = ways.get(job.request)
            job.ends = None
        self.jobs.have_changed = self._is_leaving = False
        self._claim_tick = -1
        self._memory.had_ball = draft.hold is not None
        if draft.hold is None:
            self._without_ball(draft, world)
            return

        is_free = not self.jobs.playing and not inputs.leave and world.time >= self._idle_since + HOLD_SECONDS
        if is_free and world.plays_along and len(world.bodies) > 1:
            self.jobs.add(Request(game.PASS, target=self._memory.partner), world.time)
        maker = Playmaker(self._repertoire, world, self._options["accuracy"], self._memory.shots_taken)
        if not self.jobs.playing:
            self._idle(maker.player, draft, inputs, intent)
            return
        job, *following = self.jobs.playing
        # A path with a cue keeps that first, and is joined to its lay-up afterwards.
        self.jobs.have_changed = bool(following) and job.awaits_cue(world.time)
        if following and not self.jobs.have_changed:
            self._show(maker.lay_up(following[0], draft, job), job.request.name)
        else:
            self._show(maker.play(job, draft), job.request.name)
        intent.asks = maker.asks
        intent.warnings = maker.warnings

    def _draft(self) -> Draft:
        """To go on from the pose that is due at this tick."""
        passage = self._passage
        tick = self._tick
        if passage.sheet and tick < passage.fixed_from:
            sheet = passage.sheet.cut(tick / FPS)
        else:
            frame = passage.frame(tick)
            sheet = Sheet(passage.take[frame - 2 : frame], (tick - 1) / FPS)
        return Draft(sheet, tick, passage.hold_at(tick))

    def _idle(self, player: moves.Player, draft: Draft, inputs: Inputs, intent: Intent) -> None:
        """With the ball and nothing to play: keep it, hand it over or let it go."""
        sheet = draft.sheet
        self._is_leaving = inputs.leave
        is_standing = abs(sheet.velocity) < STANDING_SPEED and gait.feet_down(sheet) < draft.time + 0.05
        if inputs.leave and not inputs.hand_over:
            self._show(player.drop(draft)[0], DROP)
            self._exit = _Exit.DONE
        elif inputs.leave and is_standing:
            passage = player.hold(draft, HOLD_SECONDS)
            self._show(replace(passage, contacts=passage.contacts[:1]), "hold")
            intent.done = intent.hands_over = True
        elif draft.is_gathered and draft.time < self._idle_since + IDLE_HOLD_SECONDS:
            self._show(player.hold(draft, HOLD_SECONDS), "hold")
        else:
            self._show(player.dribble_on_the_spot(draft, 0 if inputs.leave else moves.SPOT_SECONDS), game.DRIBBLE)

    def _without_ball(self, draft: Draft, world: WorldState) -> None:
        """Catch the ball, wait for it, or end: to fetch it, or because nothing needs it."""
        wanted = self.jobs.requests
        ball = ball_for(wanted[-1], world) if wanted else None
        if ball is None or wanted[0].name == DROP or must_fetch(ball, wanted[0], world):
            stood = gait.stand(draft.sheet, poses.STANDING_HEIGHT)
            relaxed = moves.relax(draft, world.time + RELAX_SECONDS)
            self._show(draft.passage(tick_of(max(stood, gait.feet_down(draft.sheet), relaxed))), "stand")
            self._exit = _Exit.DONE if ball is None else _Exit.TO_FETCH
            return

        self._number = ball.number
        self._watched = ball.contacts
        reception = self._repertoire.reception
        if caught := catching.is_under_way(ball) and catching.catch(draft.anew(), reception, ball, world):
            passage, tick = caught
            self._show(passage, CATCH)
            self._claim_tick = self._next_telling = tick - CLAIM_TICKS
            return
        toward = world.bodies[ball.holder].place if ball.holder else complex(on_floor(ball.centre))
        self._show(catching.show_hands(draft, reception, toward), "ready")

    def _show(self, passage: Passage, move: str) -> None:
        self._passage = passage
        self._next_telling = passage.first if passage.contacts else None
        self._name(move)

    def _name(self, move: str) -> None:
        last = self._memory.activity
        self._memory.activity = Activity(move, number=last.number + (move != last.move), until=self._passage.last / FPS)

    def _tell_contacts(self, intent: Intent) -> None:
        if self._next_telling is not None and self._tick >= self._next_telling:
            coming = self._passage.since(self._tick)
            intent.contacts = {self._number: coming[:TOLD_CONTACTS]}
            self._next_telling = self._tick + round(FPS) if len(coming) > TOLD_CONTACTS else None

    def _end_jobs(self, intent: Intent) -> None:
        has_ball = bool(self.jobs.calls) and self._passage.hold_at(self._tick) is not None
        for request in self.jobs.end(self._tick, intent, has_ball=has_ball):
            self._idle_since = self._tick / FPS
            self._memory.shots_taken += request.name in SHOTS
            if request.name == CATCH:
                self._memory.partner = request.target if request.is_urgent else ""
            if self.jobs.playing and self.jobs.playing[0].ends is not None:
                self._name(self.jobs.playing[0].request.name)


def ball_for(request: Request | None, world: WorldState) -> BallState:
    """The player's own, or that of the passer whom a catch names, or the nearest, and by choice a loose one."""
    balls = [ball for ball in world.balls if ball.ball == BASKETBALL]
    if not balls:
        raise BallError("there is no basketball to play with")
    passer = request.target if request and request.name == CATCH else ""

    def remoteness(ball: BallState) -> tuple[bool, bool, bool, float]:
        is_coming = bool(passer) and (ball.holder == passer or catching.is_under_way(ball))
        metres = abs(complex(on_floor(ball.centre)) - world.bodies[world.me].place)
        return ball.holder != world.me, not is_coming, bool(ball.holder), metres

    return min(balls, key=remoteness) if len(balls) > 1 else balls[0]


def must_fetch(ball: BallState, request: Request | None, world: WorldState) -> bool:
    """Whether to go and pick a ball up. Unless a move needs it, that is left to whoever is nearest."""
    if ball.holder or catching.is_under_way(ball):
        return False
    metres = {name: abs(body.place - ball.resting_place) for name, body in world.bodies.items()}
    if metres[world.me] == min(metres.values()):
        return True
    if request is None or request.name == CATCH:
        return False
    has_waited = world.time > max(request.time, ball.resting_time) + COURTESY_SECONDS
    return request.name == FETCH or min(metres.values()) > AT_THE_FEET or has_waited
