"""A body, a queue of requests, and the skills that play them."""

from cmath import exp, phase
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import radians

from ball_character.agenda import Agenda, Job
from ball_character.bearing import Bearing
from ball_character.beat import BeatCheck
from ball_character.carrying import with_balls_carried
from ball_character.casting import opening_skill, skill_for
from ball_character.events import Cancel, Event, Input, Outcome, Push, Request, Status
from ball_character.joining import Join
from ball_character.names import moves_of
from ball_character.placement import Placement
from ball_character.skill import Entry, Inputs, Intent, Response, Skill, Travel
from ball_character.state import BodyState, WorldState
from ball_motion.errors import BallError

NEAR_METRES = 0.12
NEAR_RADIANS = radians(20)
MOST_APPROACHES = 8
"""A ball may be knocked away as the body comes up to it. After this many tries, the request is refused."""
LONGEST_QUEUE = 32
LINGER_SECONDS = 3.0
"""A character that is to wait plays on for this long first, so that a director can ask for the next move."""
POWER_RANGE = (0.4, 3.0)


@dataclass
class _Arrivals:
    """What has come for the playing skill since its last step."""

    cancelled: list[Request]
    samples: list[Input]
    pushes: list[Push]


class Character:
    """It plays its requests in order, each by the skill that knows it, and goes by `travel` to where that can start.

    A push comes first: the `response` takes over, and afterwards the interrupted skill is taken up again. The first
    skill opens the scene at `place` (x + iy) and `heading` (radians). With `waits`, the character instead stands
    whenever nothing is asked.
    """

    def __init__(
        self,
        name: str,
        skills: Sequence[Skill],
        *,
        travel: Travel,
        response: Response | None = None,
        place: complex = 0j,
        heading: float = 0.0,
        waits: bool = False,
    ) -> None:
        self.name = name
        self.skills = skills
        self.travel = travel
        self.response = response
        self.home = place
        self.home_heading = heading
        self.waits = waits
        self.plays_along = False
        """Whether nobody directs it, so that it passes back by itself."""
        self.longest_queue = LONGEST_QUEUE
        self.moves = moves_of(skills)
        self.reset()

    def reset(self) -> None:
        for skill in filter(None, (*self.skills, self.travel, self.response)):
            skill.reset()
        self.agenda = Agenda()
        self.playing: Skill | None = None
        self.last_played: Skill = self.travel
        self.warnings: list[str] = []
        self.drops_balls = False
        """Set when the balls that it has are to go loose. The world clears it."""
        self._has_begun = False
        self._arrivals = _Arrivals([], [], [])
        self._join: Join | None = None
        self._bearing = Bearing()
        self._beat_check = BeatCheck()
        self._to_resume: Skill | None = None
        self._carrying_for: Skill | None = None
        self._handing_over: Skill | None = None
        self._goal: Job | Skill | None = None
        self._is_going = False
        self._approaches = 0
        self._busy_at = 0.0

    def stage_of(self, request: Request) -> tuple[str, int]:
        """Whether a request is waiting, approaching or playing, and how many wait before it."""
        job = self.agenda.find(request)
        if job is None or job in self.agenda.taken:
            return ("waiting" if job is None else "playing"), 0
        return ("approaching" if job is self._goal else "waiting"), self.agenda.waiting.index(job)

    def take(self, event: Event, world: WorldState) -> None:
        """An event whose time has come."""
        if isinstance(event, Request):
            self._queue(event, world)
        elif isinstance(event, Cancel):
            self._cancel(event.request, world.time)
        elif isinstance(event, Push):
            self._take_push(event, world)
        elif self.playing and event.topic in self.playing.inputs:
            self._arrivals.samples.append(event)

    def step(self, world: WorldState) -> Intent:
        if not self._has_begun:
            self._begin(world)
        elif self.playing is None or self.playing is self.travel:
            self._go_toward_next(world.bodies[self.name], world)
        skill = self.playing
        assert skill is not None
        self.last_played = skill

        arrivals = self._arrivals
        self._arrivals = _Arrivals([], [], [])
        requests = self.agenda.next_for(skill) if self.agenda.waiting else []
        leave = self._should_leave(skill, bool(requests), world.time)
        following = self.agenda.first_not_for(skill) if self.agenda.waiting else None
        inputs = Inputs(
            requests,
            arrivals.cancelled,
            leave,
            arrivals.samples,
            arrivals.pushes,
            following=following.request if following else None,
            hand_over=following is not None and _can_hand_over(skill, following.skill),
        )
        intent = skill.step(world.time, inputs, world)
        self._account_for(skill, intent, world.time)
        if world.beat:
            self.warnings += self._beat_check.warnings(world)
        if intent.asks:
            intent.asks = [replace(ask, is_urgent=True) for ask in intent.asks]

        own_pose = intent.pose
        if skill is self.travel and self._carrying_for:
            intent.pose = with_balls_carried(intent.pose, world, world.time - self._busy_at)
        if self._join:
            intent.pose = self._join.apply(world.time, intent.pose, intent.planted)
            if self._join.is_over:
                self._join = None
        if self.response and skill is not self.response and (flinch := self.response.overlay(world.time, intent.pose)):
            intent.pose = flinch.pose
            intent.reports = {**intent.reports, **flinch.reports}
        is_checked = intent.is_checked and intent.pose is own_pose
        intent.pose = self._bearing.apply(world.time, intent.pose, is_checked=is_checked)
        return intent

    def _begin(self, world: WorldState) -> None:
        self._has_begun = True
        first = None if self.waits else opening_skill(self.skills, world)
        if first and first.begin(world):
            self.playing = first
        else:
            self.travel.begin(world)
            self.playing = self.travel
            self._to_resume = first

    def job_for(self, request: Request, world: WorldState, before: Skill | None = None) -> Job:
        """What a request would become if it came now, or behind a move of the skill `before`. BallError refuses it."""
        if not request.power >= 0:
            raise BallError("its power must be a number, 0 or more")
        is_behind_others = self.agenda.waiting and not request.is_urgent
        before = before or (self.agenda.waiting[-1].skill if is_behind_others else self.playing)
        skill, name = skill_for(request, self.skills, before, world)
        power = min(max(request.power, POWER_RANGE[0]), POWER_RANGE[1])
        return Job(request, skill, replace(request, name=name, power=power))

    def _queue(self, request: Request, world: WorldState) -> None:
        try:
            job = self.job_for(request, world)
            if request.data is not None:
                for earlier in [other for other in self.agenda.waiting if other.request.data is not None]:
                    self.agenda.end(earlier, Status.CANCELLED, world.time, "a newer one has replaced it")
            if len(self.agenda.waiting) >= self.longest_queue and not request.is_urgent:
                raise BallError(f"{self.longest_queue} moves are waiting already")
        except BallError as error:
            self.agenda.record(Outcome(request, Status.REFUSED, world.time, str(error)))
            return
        self.agenda.add(job)

    def _cancel(self, request: Request | None, time: float) -> None:
        jobs = self.agenda.taken + self.agenda.waiting if request is None else [self.agenda.find(request)]
        for job in filter(None, jobs):
            if job in self.agenda.taken:
                self._arrivals.cancelled.append(job.request)
            reason = "the queue was cleared" if request is None else "it was cancelled"
            self.agenda.end(job, Status.CANCELLED, time, reason)

    def _take_push(self, push: Push, world: WorldState) -> None:
        body = world.bodies.get(self.name)
        skill = self.playing
        if self.response is None or body is None:
            self.warnings.append(f"a push at {push.time:.2f} s finds no body that can take it")
            return
        try:
            push = self.response.check(push)
        except BallError as error:
            self.warnings.append(f"dropped a push: {error}")
            return
        if push.relative:
            push = replace(push, impulse=Placement(0, body.heading).vector(push.impulse), relative=False)
        if not (skill and skill.takes_pushes):
            has_ball = any(state.holder == self.name for state in world.balls)
            if self.response.flinches(body, push, world.time, busy=has_ball):
                return
            self._interrupt(world.time)
            self._switch_to(self.response, body, world)
            self.response.enter(body, None, world)
        self._arrivals.pushes.append(push)

    def _interrupt(self, time: float) -> None:
        """A move with a ball is tried again, and a path goes on. Any other move that had begun is lost."""
        for job in list(self.agenda.taken):
            if job.skill.ball is None and job.request.data is None:
                self.agenda.end(job, Status.CANCELLED, time, "a push has interrupted it")
        self.agenda.put_back()
        if self.playing is not None and self.playing is not self.travel:
            self._to_resume = self.playing
        self.drops_balls = True
        self._handing_over = None
        self._approaches = 0

    def _go_toward_next(self, body: BodyState, world: WorldState) -> None:
        """Enter the skill that is wanted next if the body is where that needs it. Otherwise set out, or stand."""
        if not self._is_going:
            while (goal := self._next_goal()) and self._can_enter(goal) and not self._try(goal, body, world):
                pass
        if self._handing_over and self.playing in (None, self.travel):  # Nothing has taken the ball over.
            self.drops_balls = True
        self._handing_over = None
        if self.playing is None:
            self._switch_to(self.travel, body, world)
            self.travel.enter(body, None, world)

    def _next_goal(self) -> Job | Skill | None:
        return self.agenda.waiting[0] if self.agenda.waiting else self._to_resume

    def _can_enter(self, goal: Job | Skill) -> bool:
        """Not while a ball is still held for a hand-over to another skill, whose request is no longer there."""
        return not self._handing_over or (isinstance(goal, Job) and _can_hand_over(self._handing_over, goal.skill))

    def _try(self, goal: Job | Skill, body: BodyState, world: WorldState) -> bool:
        """False if the goal had to be given up."""
        skill, request = (goal.skill, goal.request) if isinstance(goal, Job) else (goal, None)
        if goal is not self._goal:
            self._goal = goal
            self._approaches = 0
        if self._carrying_for not in (None, skill):  # Its balls must first be seen to fall.
            self._carrying_for = None
            self.drops_balls = True
            if self.playing is self.travel:
                self.travel.enter(body, None, world)  # From the arms as they were shown, which it did not raise.
            return True
        try:
            entry = skill.entry(body, request, world)
            if not _is_at(body, entry):
                self._approach(entry, body, world)
            elif world.time >= max(entry.not_before, request.not_before if request else 0.0):
                skill.enter(body, request, world)
                self._switch_to(skill, body, world)
                self._to_resume = None
                if isinstance(goal, Job):
                    self.agenda.take(goal)
        except BallError as error:
            if isinstance(goal, Job):
                self.agenda.end(goal, Status.REFUSED, world.time, str(error))
            else:
                self.warnings.append(f"cannot play on: {error}")
                self._to_resume = None
            return False
        return True

    def _approach(self, entry: Entry, body: BodyState, world: WorldState) -> None:
        self._approaches += 1
        if self._approaches > MOST_APPROACHES:
            raise BallError(f"the place where it must start was not reached in {MOST_APPROACHES} tries")
        self.travel.go_to(body, entry, world)
        goal = self._goal
        if self.playing is not self.travel:
            self._switch_to(self.travel, body, world)
        self._goal = goal
        self._is_going = True

    def _switch_to(self, skill: Skill, body: BodyState, world: WorldState) -> None:
        self.playing = skill
        self._join = None if skill.joins_itself else Join(body, world.time)
        self._bearing = Bearing()  # Any breath is in the pose that the skill goes on from.
        self._arrivals = _Arrivals([], [], [])
        self._is_going = False
        self._busy_at = world.time
        if skill is not self.travel:
            self._goal = self._carrying_for = None

    def _should_leave(self, skill: Skill, has_requests: bool, time: float) -> bool:
        if skill is self.travel:
            return self._is_going and self._next_goal() is not self._goal
        if has_requests or self.agenda.taken:
            self._busy_at = time
        if self.agenda.waiting:
            return not has_requests
        return self.waits and time > self._busy_at + LINGER_SECONDS

    def _account_for(self, skill: Skill, intent: Intent, time: float) -> None:
        agenda = self.agenda
        for request in intent.taken:
            if (job := agenda.find(request)) and job in agenda.waiting:
                agenda.take(job)
        for request, second in intent.landed:
            if job := agenda.find(request):
                agenda.landings[job] = second
        for request in intent.played:
            if job := agenda.find(request):
                agenda.end(job, Status.PLAYED, time)
        for request in intent.abandoned:
            if job := agenda.find(request):
                agenda.end(job, Status.CANCELLED, time, "a later request has taken over")
        for request, reason in intent.refused:
            if job := agenda.find(request):
                agenda.end(job, Status.REFUSED, time, reason)
        self.warnings += intent.warnings
        if not intent.done:
            return
        if skill is self.travel:
            self._is_going = False
            return
        if intent.again:
            agenda.put_back()
            self._to_resume = self._carrying_for = skill
        elif intent.hands_over:
            self._handing_over = skill
        elif skill is not self.response:
            self.drops_balls = True
        for job in list(agenda.taken):
            agenda.end(job, Status.PLAYED, time)
        self.playing = None


def _can_hand_over(skill: Skill, following: Skill) -> bool:
    return following.takes_over and skill.ball is not None and skill.ball == following.ball


def _is_at(body: BodyState, entry: Entry) -> bool:
    if entry.place is not None and abs(entry.place - body.place) > NEAR_METRES:
        return False
    return entry.heading is None or abs(phase(exp(1j * (entry.heading - body.heading)))) <= NEAR_RADIANS
