"""One juggler's side of a duet: making it, calling the partner into it, and judging its requests by it."""

from collections.abc import Sequence
from math import inf

from ball_character import Request, WorldState
from ball_synthesis.skills.game import receiver_for
from ball_synthesis.skills.hand_passing import meeting
from ball_synthesis.skills.hand_passing.counts import COUNTS, STOP
from ball_synthesis.skills.hand_passing.duet import Duet

SHOWN_BEATS = 6
"""A count has been played this many beats after its first pass."""
SHOWN_SECONDS = 3.0
"""With a person, who may not throw at all, it has been played after this time."""
UNSEEN_SECONDS = 0.1
"""A partner that has not stood in the duet for this long is called."""
PATIENCE_SECONDS = 15.0
"""A partner that has not been heard of for this long is not coming. One that fell is back sooner."""


def is_call(request: Request | None) -> bool:
    """Whether a request is a partner's call into a duet."""
    return request is not None and isinstance(request.data, Duet)


class Partnering:
    """`request` is the last that it has taken up. A fetch goes on with the last count, at first the `usual` one."""

    def __init__(self, usual: str) -> None:
        self.request = Request(usual)
        self._count = usual
        self._duet: Duet | None = None
        self._calls: list[Request] = []
        self._asked_at = -inf

    @property
    def duet(self) -> Duet | None:
        """Without one, the juggler only holds its balls."""
        return None if self._duet is None or self._duet.is_over else self._duet

    def check(self, request: Request, world: WorldState) -> None:
        """BallError says why a request cannot be taken up."""
        if self._needs_new_duet(request):
            meeting.places_for(receiver_for(request, world), world)

    def take_up(self, request: Request, world: WorldState, period: float) -> None:
        """Have the pair pass, with a beat of `period` seconds, or stop. BallError says why it cannot."""
        if self._needs_new_duet(request):
            places = meeting.places_for(receiver_for(request, world), world)
            self.leave()
            self._duet = Duet(places, world.time, world.me, period, world.beat)
        self.request = request
        self._asked_at = world.time
        if request.name in COUNTS:
            self._count = request.name
        if duet := self.duet:
            self._call_count(duet, world)
            partner = duet.partner_of(world.me)
            if request.name != STOP and partner.seen < world.time - UNSEEN_SECONDS:
                self._calls.append(Request(self._count, target=world.me, data=duet, who=partner.name, time=world.time))

    def answer(self, call: Request, world: WorldState, *, is_asked: bool) -> None:
        """Join the partner's duet, unless it is in an older one. If it `is_asked` for something itself, that holds."""
        duet = call.data
        if duet.is_over or (self.duet and self.duet.rank <= duet.rank):
            return
        self.leave()
        self._duet = duet
        if is_asked:
            self._call_count(duet, world)

    def leave(self) -> None:
        if self._duet:
            self._duet.halt()
            self._duet.is_over = True

    def calls(self) -> Sequence[Request]:
        """Those that are still to be sent."""
        calls = self._calls
        self._calls = []
        return calls

    def has_shown(self, world: WorldState, *, is_resting: bool) -> bool:
        """Whether what was last asked for has been seen."""
        duet = self.duet
        if duet is None:
            return is_resting and self.request.name == STOP
        if duet.is_led:
            return world.time > self._asked_at + SHOWN_SECONDS
        if not duet.count:
            return is_resting and duet.partner_of(world.me).is_ready
        return duet.is_running and world.time >= duet.rhythm.time_of(duet.first_pass + SHOWN_BEATS)

    def landing(self) -> float | None:
        """The second of the contact of what was last asked for, if that is known: a count's first pass, or the stop."""
        duet = self.duet
        if duet is None or duet.is_led:
            return None
        if duet.is_running:
            return duet.rhythm.time_of(duet.first_pass)
        return None if duet.count else max(duet.rhythm.time_of(duet.end_beat), self._asked_at)

    def trouble(self, world: WorldState) -> str:
        """Why what was last asked for will not be seen, if it will not."""
        if self.duet is None:
            return "" if self.request.name == STOP else "the partner has left"
        partner = self.duet.partner_of(world.me)
        if world.time > max(partner.heard, self._asked_at) + PATIENCE_SECONDS:
            return f"{partner.name} has not come to pass; it needs the skill passing, and no other partner"
        return ""

    def _needs_new_duet(self, request: Request) -> bool:
        return request.name != STOP and (self.duet is None or request.target not in ("", *self.duet.stations))

    def _call_count(self, duet: Duet, world: WorldState) -> None:
        duet.asker = world.me
        if self.request.name == STOP:
            duet.call(0, self.request.at)
        elif self.request.name in COUNTS:
            duet.call(COUNTS[self.request.name], self.request.at)
        else:
            duet.call(duet.count or COUNTS[self._count], self.request.at)
