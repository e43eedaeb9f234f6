"""A character's requests, from when they are made until each has its outcome."""

from dataclasses import dataclass
from itertools import takewhile

from ball_character.events import Outcome, Request, Status
from ball_character.skill import Skill


@dataclass(frozen=True, eq=False)
class Job:
    """A request as it was `asked`, the `skill` that is to play it, and the `request` that the skill is given."""

    asked: Request
    skill: Skill
    request: Request


class Agenda:
    """Jobs are `waiting`, first in line first, or `taken` by the playing skill. `outcomes` gathers how they end."""

    def __init__(self) -> None:
        self.waiting: list[Job] = []
        self.taken: list[Job] = []
        self.outcomes: list[Outcome] = []
        self.landings: dict[Job, float] = {}
        """The second of a job's contact, where its skill has told that."""

    def next_for(self, skill: Skill) -> list[Request]:
        """The requests at the head of the line that are this skill's."""
        return [job.request for job in takewhile(lambda job: job.skill is skill, self.waiting)]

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
        self.outcomes.append(Outcome(job.asked, status, time, reason, self.landings.pop(job, None)))
