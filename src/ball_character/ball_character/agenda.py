"""A character's requests, from when they are made until each has its outcome."""

from collections import deque
from dataclasses import dataclass
from itertools import takewhile

from ball_character.events import Outcome, Request, Status
from ball_character.skill import Skill

MOST_REMEMBERED = 64


@dataclass(frozen=True, eq=False)
class Job:
    """A request as it was `asked`, the `skill` that is to play it, and the `request` that the skill is given."""

    asked: Request
    skill: Skill
    request: Request

    @property
    def keeps_ball(self) -> bool:
        """Whether the character has a ball once this has been played."""
        parts_with_it = self.request.name in self.skill.parting_moves or bool(self.request.target)
        is_receiving = self.request.is_urgent  # Its target is the passer.
        return self.skill.ball is not None and (is_receiving or not parts_with_it)


class Agenda:
    """Jobs are `waiting`, first in line first, or `taken` by the playing skill. `outcomes` gathers how they end."""

    def __init__(self) -> None:
        self.waiting: list[Job] = []
        self.taken: list[Job] = []
        self.outcomes: list[Outcome] = []
        self.landings: dict[Job, float] = {}
        """The second of a job's contact, where its skill has told that."""
        self.last_played: Job | None = None
        self._remembered: deque[Outcome] = deque(maxlen=MOST_REMEMBERED)

    @property
    def last(self) -> Job | None:
        """The job that a new one would come after."""
        return next(reversed(self.taken + self.waiting), self.last_played)

    def add(self, job: Job) -> None:
        """At the end of the line, or if it is urgent, behind only those that are urgent too."""
        urgent = list(takewhile(lambda other: other.request.is_urgent, self.waiting))
        self.waiting.insert(len(urgent) if job.request.is_urgent else len(self.waiting), job)

    def outcome_of(self, request: Request) -> Outcome | None:
        """Of a request that has lately ended, even if `outcomes` has been collected since."""
        return next((outcome for outcome in self._remembered if outcome.request is request), None)

    def next_for(self, skill: Skill) -> list[Request]:
        """The requests at the head of the line that are this skill's, and that it may go straight on with."""
        own = takewhile(lambda job: job.skill is skill and not job.request.not_before, self.waiting)
        return [job.request for job in own]

    def first_not_for(self, skill: Skill) -> Job | None:
        return next((job for job in self.waiting if job.skill is not skill), None)

    def find(self, request: Request) -> Job | None:
        return next((job for job in self.taken + self.waiting if request is job.asked or request is job.request), None)

    def take(self, job: Job) -> None:
        self.waiting.remove(job)
        self.taken.append(job)

    def put_back(self) -> None:
        """The taken jobs go to the head of the line again."""
        self.waiting[:0] = self.taken
        self.taken = []

    def end(self, job: Job, status: Status, time: float, reason: str = "") -> None:
        (self.taken if job in self.taken else self.waiting).remove(job)
        if status == Status.PLAYED:
            self.last_played = job
        self.record(Outcome(job.asked, status, time, reason, self.landings.pop(job, None)))

    def record(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self._remembered.append(outcome)
