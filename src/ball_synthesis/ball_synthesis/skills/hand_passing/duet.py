"""What two jugglers have agreed, and what each can see of the other's hands.

One of them makes it, and sends it to the other as the `data` of a request. From then on both read and write it.
No ball changes hands through it: the world's rule says who has each.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, inf

import numpy as np

from ball_character import Placement
from ball_character.state import TICK
from ball_motion.rotations import Array
from ball_synthesis.skills.hand_passing.rhythm import Rhythm
from ball_synthesis.skills.hands.throwing import side_of

SHARE = 3
"""Balls for each juggler."""
LEAD_IN_BEATS = 2
PERSON_LEAD_IN_BEATS = 4
"""Selfs before the first pass. A partner that follows a person needs longer to find the beat."""
SIGNAL_SECONDS = 1.5
"""From the agreement to start until the first throw. Meanwhile both raise their hands and bring them down."""
CUE_BEATS = 4
"""A cue is met by stretching this many beats or more, so none changes by over a quarter."""


@dataclass(eq=False)
class Station:
    """One juggler, as its partner sees it.

    `spots` (2, 3) are where its left and right hand would catch, in the world. `busy` holds the seconds at which each
    is to catch or throw, and `loads` the balls that each will have left after that.

    It was last `heard` at any work for the pair, and last `seen` standing. It `is_there` unless it has been pushed or
    is walking, and it `is_ready` with nothing in the air and nothing to fetch. `fetches` is a ball's number.
    """

    name: str
    placement: Placement
    heard: float
    seen: float = -inf
    is_there: bool = False
    is_ready: bool = False
    is_person: bool = False
    is_asked: bool = False
    fetches: int | None = None
    spots: Array = field(default_factory=lambda: np.zeros((2, 3)))
    busy: Sequence[Sequence[float]] = ((), ())
    loads: Sequence[int] = (0, 0)


class Duet:
    """A run of throws has a `rhythm`, and goes from `first_beat` to just before `end_beat`.

    `count` is that which is wanted, or 0 to stand. Throws up to the beat `planned` can no longer be changed.
    Of two duets that were made for one pair, that of the lower `rank` holds.
    """

    def __init__(self, places: Mapping[str, Placement], time: float, maker: str, period: float, music: float) -> None:
        self.stations = {name: Station(name, placement, time) for name, placement in places.items()}
        self.rank = (time, list(places).index(maker))
        self.asker = maker
        """The juggler that was last asked for something."""
        self.is_over = False
        self.count = 0
        self.rhythm = Rhythm(0, time, period)
        self.first_beat = self.planned = 0
        self.end_beat: float = 0
        self.led_at = -inf
        """The second of a person's last throw."""
        self._led_beat = 0
        self._period = period
        self._music = music
        self._cue: float | None = None
        self._changes: list[tuple[int, int]] = []
        """Each count of this run, after the beat of its first pass."""

    def partner_of(self, name: str) -> Station:
        return next(station for station in self.stations.values() if station.name != name)

    def attend(self, name: str, time: float) -> None:
        """A juggler says this on each step in which it stands. So its partner is there if it has said so since."""
        me = self.stations[name]
        partner = self.partner_of(name)
        partner.is_there = partner.seen >= me.seen > -inf
        me.is_there = True
        me.seen = time
        me.fetches = None

    @property
    def is_running(self) -> bool:
        return self.end_beat == inf

    @property
    def is_led(self) -> bool:
        """Whether a person sets the rhythm."""
        return any(station.is_person for station in self.stations.values())

    @property
    def can_start(self) -> bool:
        """Whether two scripted jugglers are ready for a run that is wanted."""
        are_ready = all(station.is_ready and not station.is_person for station in self.stations.values())
        return are_ready and bool(self.count) and not self.is_running

    @property
    def first_pass(self) -> int:
        """The beat on which the newest count begins."""
        return self._changes[-1][0]

    def count_on(self, beat: int) -> tuple[int, int]:
        """The beat on which the count of a beat began, and that count."""
        return next((change for change in reversed(self._changes) if change[0] <= beat), self._changes[0])

    def is_passing_beat(self, beat: int) -> bool:
        began, count = self.count_on(beat)
        return began <= beat < self.end_beat and (beat - began) % count == 0

    def call(self, count: int, cue: float | None = None) -> None:
        """Change to a count, with its first pass at the second of a `cue`, or else on the next right-hand pass.

        A count of 0 stops the pair. Its cue is for the first beat that has no throw.
        """
        self.count = count
        self._cue = None if self.is_led else cue
        if not count and self.is_running and self._cue is not None:
            self.end_beat = self._beat_for_cue(self._cue)
        elif not count:
            self.halt()
        elif self.is_running:
            beat = self._next_right_pass() if self._cue is None else self._beat_for_cue(self._cue)
            kept = [change for change in self._changes if change[0] < beat]
            self._changes = [*kept[-2:], (beat, count)]
            self._cue = None

    def halt(self) -> None:
        """End the run after a left-hand throw, which leaves two balls in each right hand."""
        self.end_beat = min(self.end_beat, self.planned + 2 - self.planned % 2)

    def start(self, time: float) -> None:
        """Begin a run of two scripted jugglers."""
        lead_in = LEAD_IN_BEATS * self._period
        first_pass = max(time + SIGNAL_SECONDS + lead_in, self._cue or 0.0)
        if self._music:
            first_pass = ceil((first_pass - TICK) / self._music) * self._music
        self._begin_run(0, first_pass - lead_in, LEAD_IN_BEATS)

    def feel(self, side: int, time: float, *, may_start: bool) -> int:
        """A person has thrown with a hand, and the rhythm goes with that. Gives the throw's beat."""
        beats = 1 if side_of(self._led_beat + 1) == side else 2
        self._led_beat += beats
        if self.is_running:
            self.rhythm.follow(self._led_beat, time, (time - self.led_at) / beats)
        elif may_start and self.count:
            self._led_beat %= 2
            self._begin_run(self._led_beat, time, PERSON_LEAD_IN_BEATS)
        self.planned = max(self.planned, self._led_beat)
        self.led_at = time
        return self._led_beat

    def _begin_run(self, beat: int, time: float, first_pass: int) -> None:
        self.rhythm = Rhythm(beat, time, self._period)
        self.first_beat = beat
        self.planned = beat - 1
        self.end_beat = inf
        self._changes = [(first_pass, self.count)]
        self._cue = None

    def _next_right_pass(self) -> int:
        beat = self.planned + 1
        while not self.is_passing_beat(beat) or (beat % 2 and self.count_on(beat)[1] % 2):
            beat += 1
        return beat

    def _beat_for_cue(self, cue: float) -> int:
        """With music no beat is moved, so the count may begin with either hand."""
        soonest = self.planned + CUE_BEATS + self.planned % 2
        wanted = self.rhythm.beat_at(cue)
        if wanted <= soonest:
            return soonest
        if self._music:
            return ceil(self.rhythm.beat_at(cue - TICK))
        beat = 2 * round(wanted / 2)
        self.rhythm.stretch(self.planned, beat, cue)
        return beat
