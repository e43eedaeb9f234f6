"""The skill `court`: basketball with a hoop, cones and other players."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from ball_analysis.dribbles import palm_grip
from ball_character import Activity, BodyState, Entry, Inputs, Intent, Request, Skill, WorldState
from ball_character.balls import BallState
from ball_character.state import FPS
from ball_motion.errors import BallError
from ball_motion.props import HOOP
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, join, on_floor
from ball_physics import planner
from ball_physics.balls import BASKETBALL, Contact
from ball_synthesis.skills import game
from ball_synthesis.skills.basketball.pickup import Pickup
from ball_synthesis.skills.court import catching, gait, generated, playing, poses
from ball_synthesis.skills.court.draft import Draft, Passage, tick_of
from ball_synthesis.skills.court.moves import SPOT_SECONDS, STANDING_SPEED, Player, relax
from ball_synthesis.skills.court.playing import CATCH, DROP, FETCH, LAY_UP, Job, Playmaker
from ball_synthesis.skills.court.repertoire import BOUNCE_PASS, CHEST_PASS, OWN_TAKES, Repertoire
from ball_synthesis.skills.court.sheet import Sheet
from ball_synthesis.skills.fetching import entry_for

CLAIM_TICKS = 9
"""A ball stays loose until this long before its catch, so that it still hits whatever is in its way."""
CALL_SECONDS = 12.0
"""A `catch` to which no ball has come this long after it, or after its cue, is given up."""
HOLD_SECONDS = 0.3
"""A player who plays along holds the ball for this long before passing it back."""
IDLE_HOLD_SECONDS = 2.5
"""With nothing asked, a ball that was caught is held for this long, and then dribbled."""
RELAX_SECONDS = 0.5
PUBLISHED_CONTACTS = 48
"""Of a long dribble, this many are told at a time, every second."""


class _Exit(Enum):
    """How the skill ends when its passage does."""

    DONE = auto()
    TO_FETCH = auto()


class Court(Skill):
    """It plays passages. The next begins when one is over, or when there is news and the ball is safely in a hand."""

    moves = (game.DRIBBLE, game.PASS, BOUNCE_PASS, CATCH, game.SHOOT, LAY_UP, FETCH, DROP)
    aliases = {CHEST_PASS: game.PASS, "jump_shot": game.SHOOT, "lay_up": LAY_UP}  # noqa: RUF012
    parting_moves = (game.PASS, BOUNCE_PASS, game.SHOOT, LAY_UP, DROP)
    arguments = (game.ACCURACY, *OWN_TAKES)
    ball = BASKETBALL
    joins_itself = True
    takes_over = True
    keeps_cues = True

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self._repertoire = Repertoire(self.options, self.skeleton)
        self.warnings = self._repertoire.warnings
        self.reset()

    def reset(self) -> None:
        self._shots_taken = 0
        self._moves_begun = 0
        self._had_ball = False
        self._partner = ""
        """Who last passed to this player, until the ball has been played on."""

    def suits(self, request: Request, world: WorldState) -> bool:
        """Not a standing dribble that `basketball` can play, a shot at a goal, or a move with another ball in hand."""
        held = {ball.ball for ball in world.balls if ball.holder == world.me}
        if request.target in world.props:
            return world.props[request.target].kind == HOOP
        if request.name == game.DRIBBLE and request.data is None:
            return False
        return BASKETBALL in held if held else any(ball.ball == BASKETBALL for ball in world.balls)

    def begin(self, world: WorldState) -> bool:
        in_play = [ball for ball in world.balls_for_me(BASKETBALL.kind) if ball.holder]
        if not in_play:
            return False
        pose = generated.holding_pose(self.skeleton).placed(world.home_heading, world.home)
        hold = planner.catch(None, 0.0, planner.Limb(pose, 0, "r_hand", palm_grip("r_hand")))
        self._start(pose[[0, 0]], hold, in_play[0], None, world)
        return True

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        if request:
            playing.check(request, world)
        elif not any(ball.ball == BASKETBALL for ball in world.balls):
            return Entry()
        ball = _ball_for(request, world)
        if request and request.name == DROP and ball.holder != world.me:
            raise BallError("the avatar has no ball in play")
        return entry_for(ball, body) if self._fetches(ball, request, world) else Entry()

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        ball = _ball_for(request, world) if any(ball.ball == BASKETBALL for ball in world.balls) else None
        is_mine = ball is not None and ball.holder == world.me and bool(ball.carrier)
        hold = (
            [contact for contact in ball.contacts if contact.time <= ball.time + 1e-6][-1] if ball and is_mine else None
        )
        self._start(body.recent, hold, ball, request, world)
        if ball and self._fetches(ball, request, world):
            pickup = Pickup(body, ball, world.time)
            take = join([body.pose, pickup.take])
            self._show(Passage(tick_of(world.time), take, list(pickup.contacts), None, fixed_from=0), FETCH)

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        tick = tick_of(time)
        self._intent = intent = Intent(self._recent[1:])
        self._hear(inputs, tick, world)
        passage = self._passage
        if passage and self._exit and tick >= passage.last:
            intent.done = True
            intent.again = self._exit == _Exit.TO_FETCH
        elif passage is None or tick >= passage.last or self._has_news(passage, tick, inputs, world):
            self._go_on(tick, inputs, world)
        assert self._passage is not None
        intent.pose = self._passage.pose(tick)
        self._tell_contacts(self._passage, tick)
        self._end_jobs(tick)
        return intent

    def _start(
        self, recent: Take, hold: Contact | None, ball: BallState | None, request: Request | None, world: WorldState
    ) -> None:
        self._recent = recent
        self._first_hold = hold
        self._number = ball.number if ball else -1
        self._passage: Passage | None = None
        self._jobs = [Job(request)] if request and request.name != CATCH else []
        """The one that is being played; and behind a dribble, the lay-up that it runs on into."""
        self._calls = [request] if request and request.name == CATCH else []
        self._called_at = world.time
        self._idle_since = world.time
        self._exit: _Exit | None = None
        self._is_stale = False
        self._is_leaving = False
        self._watched: object = None
        """The plan of the loose ball, when it was last looked at."""
        self._catch_tick: int | None = None
        self._next_telling: int | None = None
        self._activity: Activity | None = None

    def _fetches(self, ball: BallState, request: Request | None, world: WorldState) -> bool:
        """Whether to go and pick a ball up. Unless it is asked for, that is left to whoever is nearest."""
        if ball.holder or catching.is_under_way(ball):
            return False
        if request and request.name != CATCH:
            return True
        nearest = min(world.bodies, key=lambda name: abs(world.bodies[name].place - ball.resting_place), default="")
        is_keen = request is not None or self._had_ball or world.plays_along or len(world.bodies) == 1
        return is_keen and nearest == world.me

    def _hear(self, inputs: Inputs, tick: int, world: WorldState) -> None:
        """Take the requests whose turn it is, and forget those that are cancelled."""
        for request in inputs.cancelled:
            self._is_stale |= any(job.request is request for job in self._jobs)
            self._jobs = [job for job in self._jobs if job.request is not request]
            self._calls = [call for call in self._calls if call is not request]
        if self._exit or world.me not in world.bodies:  # On the scene's first tick, nobody has a place yet.
            return
        for request in inputs.requests:
            has_path = [job.request.data is not None for job in self._jobs] == [True]
            if request.name == CATCH and (request.is_urgent or not self._jobs):
                self._calls.append(request)
                self._called_at = world.time
            elif not self._jobs or (has_path and (request.name == LAY_UP or request.data is not None)):
                self._take(request, world)
            else:
                break
            self._intent.taken = [*self._intent.taken, request]

    def _take(self, request: Request, world: WorldState) -> None:
        try:
            playing.check(request, world)
        except BallError as error:
            self._intent.refused = [*self._intent.refused, (request, str(error))]
            return
        if request.data is not None:
            self._intent.abandoned = [*self._intent.abandoned, *(job.request for job in self._jobs)]
            self._jobs = []
        self._jobs.append(Job(request))
        self._is_stale = True

    def _has_news(self, passage: Passage, tick: int, inputs: Inputs, world: WorldState) -> bool:
        if self._exit:
            return False
        is_unclaimed = self._catch_tick is not None and tick <= self._catch_tick - CLAIM_TICKS
        if is_unclaimed or not passage.contacts:
            ball = world.balls[self._number]
            has_changed = ball.contacts is not self._watched and not ball.holder
            return has_changed or (is_unclaimed and bool(ball.holder))
        path = self._jobs[0] if self._jobs else None
        awaits_cue = (
            path is not None and path.request.at is not None and len(self._jobs) > 1 and tick / FPS < (path.landed or 0)
        )
        wants_change = (self._is_stale and not awaits_cue) or (inputs.leave and not self._jobs and not self._is_leaving)
        return wants_change and passage.can_cut(tick)

    def _go_on(self, tick: int, inputs: Inputs, world: WorldState) -> None:
        self._is_stale = False
        self._is_leaving = False
        if self._catch_tick is not None and tick < self._catch_tick:
            self._catch_tick = None
        draft = self._draft(tick)
        self._had_ball = draft.hold is not None
        if draft.hold is None:
            self._without_ball(draft, world)
            return
        self._note_way_left(tick)
        for job in self._jobs[:1]:
            if job.request.name == FETCH:
                job.ends = tick
                self._end_jobs(tick)
        if not self._jobs and not inputs.leave and world.plays_along and len(world.bodies) > 1:
            if world.time >= self._idle_since + HOLD_SECONDS:
                self._jobs = [Job(Request(game.PASS, target=self._partner))]
        maker = Playmaker(self._repertoire, world, self.options["accuracy"], self._shots_taken)
        if self._jobs:
            self._play(maker, draft)
        else:
            self._idle(maker.player, draft, inputs, world)

    def _draft(self, tick: int) -> Draft:
        """To go on from the pose that is due at a tick."""
        passage = self._passage
        if passage is None:
            return Draft(Sheet(self._recent, (tick - 1) / FPS), tick, self._first_hold)
        if passage.sheet and tick < passage.fixed_from:
            return Draft(passage.sheet.cut(tick / FPS), tick, passage.hold_at(tick))
        frame = passage.frame(tick)
        return Draft(Sheet(passage.take[frame - 2 : frame], (tick - 1) / FPS), tick, passage.hold_at(tick))

    def _note_way_left(self, tick: int) -> None:
        """A path that is planned anew goes on from where the player has got to."""
        passage = self._passage
        for job in self._jobs:
            if passage and job.request.data is not None and job.ends is not None:
                job.way = on_floor(passage.take.root[passage.frame(tick) + 1 : passage.frame(job.ends) + 2])
            job.ends = None

    def _play(self, maker: Playmaker, draft: Draft) -> None:
        job, *following = self._jobs
        has_cue_to_come = job.request.at is not None and job.landed is None
        passage = None
        if following and not has_cue_to_come:
            passage = maker.lay_up(following[0], draft, job)
            passage = passage or maker.player.dribble_on_the_spot(playing.anew(draft))
        else:
            self._is_stale = bool(following)
        self._show(passage or maker.play(job, draft), job.request.name)
        self._intent.asks = maker.asks
        self._intent.warnings = maker.warnings

    def _idle(self, player: Player, draft: Draft, inputs: Inputs, world: WorldState) -> None:
        sheet = draft.sheet
        self._is_leaving = inputs.leave
        is_standing = abs(sheet.velocity) < STANDING_SPEED and gait.feet_down(sheet) < world.time + 0.05
        if inputs.leave and not inputs.hand_over:
            self._show(player.drop(draft)[0], DROP)
            self._exit = _Exit.DONE
        elif inputs.leave and is_standing:
            self._show(player.hold(draft, 0), "hold")
            assert draft.hold is not None and self._passage is not None
            self._passage.contacts = [draft.hold]
            self._intent.done = self._intent.hands_over = True
        elif draft.is_gathered and world.time < self._idle_since + IDLE_HOLD_SECONDS:
            self._show(player.hold(draft, HOLD_SECONDS), "hold")
        else:
            self._show(player.dribble_on_the_spot(draft, 0 if inputs.leave else SPOT_SECONDS), game.DRIBBLE)

    def _without_ball(self, draft: Draft, world: WorldState) -> None:
        """Catch the ball, wait for it, or end: to fetch it, or because nothing needs it."""
        wanted = [*(job.request for job in self._jobs), *self._calls]
        ball = _ball_for(wanted[-1], world) if wanted else None
        cue = max((call.at or 0.0 for call in self._calls), default=0.0)
        if self._calls and world.time > max(self._called_at, cue) + CALL_SECONDS:
            self._intent.refused = [*self._intent.refused, *((call, "no ball has come") for call in self._calls)]
            self._calls = []
        if ball is None or self._fetches(ball, wanted[0], world) or wanted[0].name == DROP:
            stood = gait.stand(draft.sheet, poses.STANDING_HEIGHT)
            end = max(stood, gait.feet_down(draft.sheet), relax(draft, world.time + RELAX_SECONDS))
            self._show(draft.passage(tick_of(end)), "stand")
            self._exit = _Exit.DONE if ball is None else _Exit.TO_FETCH
            return

        self._number = ball.number
        self._watched = ball.contacts
        reception = self._repertoire.reception
        pose = world.bodies[world.me].pose
        if caught := catching.is_under_way(ball) and catching.catch(draft, reception, ball, pose):
            passage, self._catch_tick = caught
            self._show(passage, CATCH)
            self._next_telling = max(self._catch_tick - CLAIM_TICKS, draft.first)
            return
        toward = world.bodies[ball.holder].place if ball.holder else complex(on_floor(ball.centre))
        self._show(catching.show_hands(playing.anew(draft), reception, toward), "ready")

    def _show(self, passage: Passage, move: str) -> None:
        self._passage = passage
        self._next_telling = passage.first if passage.contacts else None
        self._name(move, passage)

    def _name(self, move: str, passage: Passage) -> None:
        if self._activity is None or self._activity.move != move:
            self._moves_begun += 1
        self._activity = Activity(move, number=self._moves_begun, until=passage.last / FPS)

    def _tell_contacts(self, passage: Passage, tick: int) -> None:
        if self._next_telling is not None and tick >= self._next_telling:
            coming = passage.since(tick)
            self._intent.contacts = {self._number: coming[:PUBLISHED_CONTACTS]}
            self._next_telling = tick + round(FPS) if len(coming) > PUBLISHED_CONTACTS else None
        self._intent.activity = self._activity

    def _end_jobs(self, tick: int) -> None:
        assert self._passage is not None
        ended = [(job.request, job.landed) for job in self._jobs if job.ends is not None and job.ends <= tick]
        self._jobs = self._jobs[len(ended) :]
        if ended and self._jobs:
            self._name(self._jobs[0].request.name, self._passage)
        self._shots_taken += sum(request.name in (game.SHOOT, LAY_UP) for request, _ in ended)
        if self._calls and (hold := self._passage.hold_at(tick)):
            self._partner = self._calls[-1].target
            ended += [(call, hold.time) for call in self._calls]
            self._calls = []
        if ended:
            self._idle_since = tick / FPS
            self._intent.played = [*self._intent.played, *(request for request, _ in ended)]
            self._intent.landed = [
                *self._intent.landed,
                *((request, tick / FPS if landed is None else landed) for request, landed in ended),
            ]


def _ball_for(request: Request | None, world: WorldState) -> BallState:
    """The player's own, or that of the passer whom a catch names, or one on its way, or the nearest."""
    balls = [ball for ball in world.balls if ball.ball == BASKETBALL]
    if not balls:
        raise BallError("there is no basketball to play with")
    passer = request.target if request and request.name == CATCH else ""
    here = world.bodies[world.me].place

    def remoteness(ball: BallState) -> tuple[bool, bool, bool, bool, float]:
        is_coming = bool(passer) and ball.holder == passer
        distance = abs(complex(on_floor(ball.centre)) - here)
        return (
            ball.holder != world.me,
            not is_coming,
            not (passer and catching.is_under_way(ball)),
            bool(ball.holder),
            distance,
        )

    return min(balls, key=remoteness) if len(balls) > 1 else balls[0]
