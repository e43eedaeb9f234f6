"""One world: it owns the time, the balls and the characters.

It runs on ticks of its own, and every event falls on the first tick at or after its stamp. So the same events give the
same play, live or offline, at any rate of output.
"""

import heapq
from cmath import rect
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from math import floor
from typing import Any

from ball_character.balls import BallState, WorldBall, lying
from ball_character.character import Character
from ball_character.events import Cancel, Event, Outcome, Request, Status
from ball_character.impacts import Impacts
from ball_character.score import Point, Score
from ball_character.skill import Activity, Intent, Prop
from ball_character.state import FPS, TICK, BodyState, WorldState
from ball_character.trail import PoseTrail
from ball_motion.errors import BallError
from ball_motion.props import StageProp
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.plan import Plan
from ball_physics.rebounds import Rebounds
from ball_physics.scoring import first_score

AHEAD_OF_PLAYER = 1.0
"""Metres. A ball with no place of its own lies here, unless the opening skill has it in play."""
MOST_UNREAD = 10_000
"""Reports and warnings that nobody collects are forgotten after this many."""


@dataclass(frozen=True, eq=False)
class Frame:
    """The world at a `time`. Mappings are by character. `plan_number` changes whenever the balls' `plan` does.

    `outcomes`, `reports` (each a character, a topic and a value) and `warnings` are those since the frame before.
    """

    time: float
    poses: Mapping[str, Take]
    activities: Mapping[str, Activity]
    props: Mapping[str, Sequence[Prop]]
    plan: Plan
    plan_number: int
    outcomes: Sequence[Outcome]
    reports: Sequence[tuple[str, str, Any]]
    warnings: Sequence[str]
    score: Score = field(default_factory=Score)


class World:
    """Each of `balls` is a kind and the place (x + iy) where it lies, or None to leave that to the opening skill."""

    def __init__(
        self,
        characters: Sequence[Character],
        balls: Sequence[tuple[Ball, complex | None]] = (),
        props: Sequence[StageProp] = (),
        *,
        seed: int = 0,
        beat: float = 0.0,
        drag: bool = False,
    ) -> None:
        self.characters = {character.name: character for character in characters}
        if not characters or len(self.characters) < len(characters):
            raise BallError("a world needs one or more characters, each with a name of its own")
        self.seed = seed
        self.beat = beat
        self.drag = drag
        self.props = {prop.name: prop for prop in props}
        self.keeps_history = False
        self.director: Callable[[World], Iterable[Event]] | None = None
        """It is asked for events before every tick."""
        self._first = characters[0]
        self._laid_out = balls
        self._impacts = Impacts(props)
        self._rebounds = Rebounds(props, drag=drag)
        self._plan_number = 0
        self.reset()

    def reset(self) -> None:
        """Start again at time 0. Requests that have not ended are forgotten."""
        self.time = -TICK
        """Of the last tick."""
        self.outcomes: list[Outcome] = []
        self.warnings: deque[str] = deque(maxlen=MOST_UNREAD)
        self.activities = {name: Activity("") for name in self.characters}
        self.trails = {name: PoseTrail() for name in self.characters}
        self.balls: list[WorldBall] = []
        self.score = Score(dict.fromkeys(self.characters, 0))
        self._look()
        self._reports: deque[tuple[str, str, Any]] = deque(maxlen=MOST_UNREAD)
        self._events: list[tuple[float, int, Event]] = []
        self._arrival = count()
        self._is_prompt = False
        self._plan_number += 1
        for character in self.characters.values():
            character.reset()
        ahead = self._first.home + rect(AHEAD_OF_PLAYER, self._first.home_heading)
        for ball, place in self._laid_out:
            added = self._add_ball(ball)
            added.contacts = [lying(ball, ahead if place is None else place)]
            added.holder = self._first.name if place is None else ""

    def send(self, events: Iterable[Event]) -> None:
        """One that is stamped in the past falls on the next tick."""
        for event in events:
            heapq.heappush(self._events, (event.time, next(self._arrival), event))

    @property
    def pending(self) -> int:
        """How many events wait for their time."""
        return len(self._events)

    def cancel(self, request: Request | None = None) -> int:
        """Take back one request or all, at once, even if their time has not come. Gives how many were taken back."""
        before = len(self.outcomes)
        for character in self.characters.values():
            character.take(Cancel(request), self.state_for(character, self.time))
            self._collect(character)
        kept = []
        for entry in sorted(self._events):
            event = entry[2]
            if isinstance(event, Request) and (request is None or request is event):
                self.outcomes.append(Outcome(event, Status.CANCELLED, self.time, "it was cancelled"))
            else:
                kept.append(entry)
        self._events = kept
        return len(self.outcomes) - before

    def step(self, time: float, events: Iterable[Event] = ()) -> Frame:
        """The world at a second that is not before the last one asked for."""
        self.send(events)
        while self.time < time + TICK and not self._is_prompt:  # A pose between two ticks needs one more on each side.
            self.tick()
        if self._is_prompt and time > self.time + 1e-4:
            self._advance(time)
        outcomes = self.outcomes
        self.outcomes = []
        frame = Frame(
            time,
            {name: trail.at(time) for name, trail in self.trails.items()},
            dict(self.activities),
            {name: each.last_played.props for name, each in self.characters.items()},
            [(ball.ball, ball.contacts) for ball in self.balls],
            self._plan_number,
            outcomes,
            list(self._reports),
            list(self.warnings),
            self.score,
        )
        self._reports.clear()
        self.warnings.clear()
        return frame

    def tick(self) -> None:
        """Go on to the next tick."""
        self._advance((floor(self.time * FPS + 0.3) + 1) / FPS)

    def prepare(self) -> None:
        """Let the skills work ahead, at a moment when nothing waits for a pose."""
        for character in self.characters.values():
            if character.playing:
                character.playing.prepare()

    @property
    def is_prompt(self) -> bool:
        """Whether a skill wants a step for each sample of its sensor."""
        return self._is_prompt

    def state_for(self, character: Character, time: float) -> WorldState:
        """Bodies and balls are as they were at the last tick."""
        balls = [self._state_of(number) for number in range(len(self.balls))]
        return WorldState(
            time,
            self.seed,
            balls,
            self._bodies,
            character.name,
            character.home,
            character.home_heading,
            props=self.props,
            plays_along=character.plays_along,
            beat=self.beat,
            drag=self.drag,
        )

    def _look(self) -> None:
        """Bodies and balls are looked at once a tick, and all characters share what is then worked out about them."""
        self._recents = {name: trail.snapshot() for name, trail in self.trails.items()}
        self._bodies = {
            name: BodyState(self._recents[name], self.characters[name].playing)
            for name, trail in self.trails.items()
            if trail
        }
        self._ball_states: dict[int, BallState] = {}

    def _state_of(self, number: int) -> BallState:
        ball = self.balls[number]
        state = self._ball_states.get(number)
        if state is None or state.contacts is not ball.contacts or state.holder != ball.holder:
            recent = self._recents[ball.holder or self._first.name]
            state = BallState(number, ball.ball, ball.contacts, ball.holder, max(self.time, 0), recent)
            self._ball_states[number] = state
        return state

    def _advance(self, time: float) -> None:
        is_opening = self.time < 0
        if self.director:
            self.send(self.director(self))
        while self._events and self._events[0][0] <= time + 1e-9:
            self._deliver(heapq.heappop(self._events)[2], time)
        loose = [self._state_of(number) for number, ball in enumerate(self.balls) if not (ball.holder or is_opening)]
        before = {name: trail.newest for name, trail in self.trails.items() if trail}

        intents = {}
        for name, character in self.characters.items():
            self._drop_if_asked(character)
            intents[name] = intent = character.step(self.state_for(character, time))
            self._take_plans(character, intent, time)
        self.time = time
        for name, intent in intents.items():
            self._record(self.characters[name], intent)
        self._look()
        self._count_points()
        self._is_prompt = any(intent.prompt for intent in intents.values())

        self._let_go(intents, is_opening)
        loose = [state for state in loose if self.balls[state.number].contacts is state.contacts]
        if loose:
            now = {name: intent.pose for name, intent in intents.items()}
            for number, (contact, player) in self._impacts.find(loose, before, now, time).items():
                self.balls[number].played_by = self.balls[number].played_by or player
                self._loosen(number, _played_by(player, contact))

    def _count_points(self) -> None:
        for ball in self.balls:
            if ball.coming_point and ball.coming_point.time <= self.time:
                self.score = self.score.after(ball.coming_point)
                ball.coming_point = None
                ball.has_scored = not ball.holder

    def _deliver(self, event: Event, time: float) -> None:
        character = self.characters.get(event.who or self._first.name)
        if character:
            character.take(event, self.state_for(character, time))
            return
        reason = f"there is no character {event.who!r}; use one of: {', '.join(self.characters)}"
        if isinstance(event, Request):
            self.outcomes.append(Outcome(event, Status.REFUSED, time, reason))
        else:
            self.warnings.append(reason)

    def _record(self, character: Character, intent: Intent) -> None:
        self.trails[character.name].add(self.time, intent.pose)
        if intent.activity:
            self.activities[character.name] = intent.activity
        self._reports.extend((character.name, topic, value) for topic, value in intent.reports.items())
        self.send(intent.asks)
        self._collect(character)

    def _collect(self, character: Character) -> None:
        if character.agenda.outcomes or character.warnings:
            self.outcomes += character.agenda.outcomes
            self.warnings += character.warnings
            character.agenda.outcomes.clear()
            character.warnings.clear()

    def _take_plans(self, character: Character, intent: Intent, time: float) -> None:
        for number, contacts in sorted(intent.contacts.items()):
            if number == len(self.balls) and character.last_played.ball:
                self._add_ball(character.last_played.ball)
            ball = self.balls[number]
            if ball.holder not in ("", character.name):
                self.warnings.append(f"{character.name} cannot play ball {number}, which {ball.holder} has")
                continue
            if self.time < 0:
                ball.contacts = []
            ball.holder = ball.played_by = character.name
            ball.has_scored = False
            ball.replan([_played_by(character.name, contact) for contact in contacts], time)
            self._plan_number += 1

    def _add_ball(self, kind: Ball) -> WorldBall:
        ball = WorldBall(kind)
        ball.history = [] if self.keeps_history else None
        self.balls.append(ball)
        return ball

    def _let_go(self, intents: Mapping[str, Intent], is_opening: bool) -> None:
        for character in self.characters.values():
            self._drop_if_asked(character)
        for number, ball in enumerate(self.balls):
            if not ball.holder:
                continue
            last = ball.contacts[-1]
            intent = intents[ball.holder]
            if last.kind == Kind.SERVE and last.time <= self.time:
                self._loosen(number, last)
            elif is_opening and number not in intent.contacts:
                ball.holder = ""
            elif intent.done and not intent.hands_over and not (state := self._state_of(number)).carrier:
                self._loosen(number, state.let_go())

    def _drop_if_asked(self, character: Character) -> None:
        if character.drops_balls:
            character.drops_balls = False
            for number, ball in enumerate(self.balls):
                if ball.holder == character.name:
                    self._loosen(number, self._state_of(number).let_go())

    def _loosen(self, number: int, contact: Contact) -> None:
        ball = self.balls[number]
        ball.loosen(_played_by(ball.holder, contact), self.time, self._rebounds)
        if not ball.has_scored and (
            scoring := first_score(ball.ball, ball.contacts, contact.time, self.props.values())
        ):
            ball.coming_point = Point(*scoring, ball.played_by or self._first.name)
        self._plan_number += 1


def _played_by(name: str, contact: Contact) -> Contact:
    """A contact with a joint is that character's, unless it is already another's."""
    return replace(contact, who=name) if contact.joint in INDEX and not contact.who else contact
