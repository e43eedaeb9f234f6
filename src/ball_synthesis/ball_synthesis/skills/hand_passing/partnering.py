"""One juggler's side of a duet: making it, calling the partner into it, and answering the requests by it."""

from collections.abc import Sequence
from math import inf

from ball_character import Request, WorldState
from ball_synthesis.skills.game import receiver_for
from ball_synthesis.skills.hand_passing import meeting
from ball_synthesis.skills.hand_passing.counts import COUNTS, STOP
from ball_synthesis.skills.hand_passing.duet import Duet, Station

SHOWN_BEATS = 6
"""A count has been played this many beats after its first pass."""
SHOWN_SECONDS = 3.0
"""With a person, who may not throw at all, it has been played after this time."""
PATIENCE_SECONDS = 15.0
"""A partner that has not been heard of for this long is not coming. One that fell is back sooner."""


def is_call(request: Request | None) -> bool:
    """Whether a request is a partner's call into a duet."""
    return request is not None and isinstance(request.data, Duet)


class Partnering:
    """`move` is the count that this juggler was last asked for, or STOP. Without a `duet` it only holds its balls."""

    def __init__(self, move: str) -> None:
        self.move = move
        self._duet: Duet | None = None
        self._asks: list[Request] = []
        self._called_at = -inf
        self._request: Request | None = None

    @property
    def duet(self) -> Duet | None:
        return None if self._duet is None or self._duet.is_over else self._duet

    def stations(self, duet: Duet, world: WorldState) -> tuple[Station, Station]:
        """Its own, and its partner's."""
        return duet.stations[world.me], duet.stations[duet.partner_of(world.me)]

    def check(self, request: Request | None, world: WorldState) -> None:
        """BallError says why a count that is asked for cannot be passed."""
        if request and request.name in COUNTS and not is_call(request) and not self._goes_on(request):
            meeting.places_for(receiver_for(request, world), world)

    def ask(self, request: Request, world: WorldState, period: float) -> None:
        """Have the pair play a count, or stop. BallError says why it cannot."""
        move = self.move if request.name not in (*COUNTS, STOP) else request.name
        if move != STOP and not self._goes_on(request):
            places = meeting.places_for(receiver_for(request, world), world)
            self.leave()
            self._duet = Duet(places, world.time, world.me, period, world.beat)
        self.move = move
        self._request = request
        self._called_at = world.time
        if duet := self.duet:
            self._call_count(duet, world)
            if move != STOP and not self.stations(duet, world)[1].is_there(world.time):
                self._asks.append(
                    Request(move, target=world.me, data=duet, who=duet.partner_of(world.me), time=world.time)
                )

    def has_taken_up(self, request: Request) -> bool:
        return request is self._request

    def answer(self, call: Request, world: WorldState, *, is_asked: bool) -> None:
        """Join the partner's duet, unless it is in an older one. If it `is_asked` for a count itself, that holds."""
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
        asks = self._asks
        self._asks = []
        return asks

    def has_shown(self, world: WorldState, *, is_resting: bool) -> bool:
        """Whether what was last asked for has been seen."""
        duet = self.duet
        if duet is None:
            return is_resting
        if duet.is_led:
            return world.time > self._called_at + SHOWN_SECONDS
        if not duet.count:
            return is_resting and self.stations(duet, world)[1].is_ready
        return duet.is_running and world.time >= duet.rhythm.time_of(duet.first_pass + SHOWN_BEATS)

    def landed(self, request: Request) -> list[tuple[Request, float]]:
        """A count's contact is its first pass."""
        duet = self.duet
        if duet is None or not duet.is_running or duet.is_led:
            return []
        return [(request, duet.rhythm.time_of(duet.first_pass))]

    def trouble(self, world: WorldState) -> str:
        """Why the count that is asked for will not be passed, if it will not."""
        duet = self.duet
        if self.move == STOP:
            return ""
        if duet is None:
            return "the partner has left"
        if world.time > max(self.stations(duet, world)[1].heard, self._called_at) + PATIENCE_SECONDS:
            return f"{duet.partner_of(world.me)} has not come to pass; it needs the skill passing, and must be free"
        return ""

    def _goes_on(self, request: Request) -> bool:
        return self.duet is not None and request.target in ("", *self.duet.stations)

    def _call_count(self, duet: Duet, world: WorldState) -> None:
        duet.asker = world.me
        duet.call(COUNTS.get(self.move, 0), self._request.at if self._request else None)
