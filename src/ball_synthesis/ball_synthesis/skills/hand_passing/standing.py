"""A juggler where it stands: who moves its arms, when the pair starts and stops, and when it must walk."""

from cmath import phase, rect
from collections.abc import Iterable, Mapping
from math import inf, radians

from ball_analysis.hands.tracking import Tracker
from ball_character import Input, Placement, WorldState
from ball_motion.take import Take
from ball_physics.balls import Contact
from ball_synthesis.skills.hand_passing import gathering
from ball_synthesis.skills.hand_passing.duet import Duet
from ball_synthesis.skills.hand_passing.scripted import ScriptedJuggler
from ball_synthesis.skills.hand_passing.tracked import TrackedJuggler
from ball_synthesis.skills.hands.base import ARRIVING_SECONDS
from ball_synthesis.skills.hands.settings import Settings, Tally

UNTRACKED_SECONDS = 4.0
"""A person whose hands have not been seen for this long has gone, and the script takes over."""
IN_PLACE_METRES = 0.03
IN_PLACE_RADIANS = radians(2)
"""A juggler that stands this near to its place passes from where it is."""
DROPPED_HEIGHT = 0.5
"""Metres under which a loose ball has been dropped."""


class Person:
    """Whoever's hands are tracked, if anyone's are."""

    def __init__(self, settings: Settings) -> None:
        self.tracker = Tracker()
        self.settings = settings
        self._seen = -inf

    def observe(self, samples: Iterable[Input], time: float) -> None:
        for sample in samples:
            self.tracker.observe(sample.time, sample.value)
            if sample.value:
                self._seen = time

    def is_there(self, time: float) -> bool:
        return time < self._seen + UNTRACKED_SECONDS


class Standing:
    """It begins scripted and at rest, with the balls that are `held`, by number and in the figure's frame."""

    def __init__(
        self, held: Mapping[int, Contact], placement: Placement, person: Person, tally: Tally, time: float
    ) -> None:
        self.juggler: ScriptedJuggler | TrackedJuggler = ScriptedJuggler(held, placement, tally, time)
        self._placement = placement
        self._person = person
        self._tally = tally

    @property
    def is_person(self) -> bool:
        return isinstance(self.juggler, TrackedJuggler)

    def is_still(self, duet: Duet | None) -> bool:
        """Whether the pair has stopped, and this juggler has caught all its balls."""
        return self.juggler.is_resting and not (duet and duet.is_running)

    def switch_arms(self, duet: Duet | None, world: WorldState) -> bool:
        """Go over between the script and a person, if that is due and the pair has stopped. Gives whether it did."""
        if not (self._must_switch(duet, world) and self.is_still(duet)):
            return False
        if self.is_person:
            held = gathering.held_balls(world, self._placement)
            self.juggler = ScriptedJuggler(held, self._placement, self._tally, world.time)
        else:
            tracker = self._person.tracker
            ready_at = world.time + ARRIVING_SECONDS
            self.juggler = TrackedJuggler(tracker, self._person.settings, self._tally, self._placement, world, ready_at)
        return True

    def keep_time(self, duet: Duet, world: WorldState, *, must_leave: bool) -> None:
        """Tell the partner how it stands. Stop the run if either cannot go on, and start one when both can."""
        is_free = not (must_leave or self._must_walk(duet, world) or self._must_switch(duet, world))
        is_idle = is_free and self.juggler.is_resting
        if is_idle and isinstance(self.juggler, ScriptedJuggler) and (count := gathering.lacking_balls(duet, world)):
            self.juggler.bring_in(count, world)

        duet.attend(world.me, world.time)
        me = duet.stations[world.me]
        me.is_person = self.is_person
        me.is_ready = is_free and self.juggler.is_resting
        if not (is_free and duet.partner_of(world.me).is_there):
            duet.halt()
        elif duet.can_start and gathering.has_all_balls(duet, world):
            duet.start(world.time)

    def play(self, duet: Duet | None, world: WorldState) -> tuple[Take, dict[int, list[Contact]]]:
        """The figure's pose, and by ball number each plan that has changed, in the world."""
        return self.juggler.play(world.time, duet, world)

    def sets_out(self, duet: Duet, world: WorldState) -> bool:
        """Whether it is now to walk to its place, or to a ball."""
        if not (self.is_still(duet) and self._must_walk(duet, world)):
            return False
        ball = gathering.to_fetch(duet, world)
        return ball is None or not gathering.is_in_the_way(ball, duet, world)

    def _must_switch(self, duet: Duet | None, world: WorldState) -> bool:
        """Only one of a pair can set the rhythm, so the first person to come has it."""
        has_other_person = duet is not None and duet.partner_of(world.me).is_person
        return self.is_person != (self._person.is_there(world.time) and not has_other_person)

    def _must_walk(self, duet: Duet, world: WorldState) -> bool:
        """While a person plays, nobody goes after a dropped ball, since it hops back."""
        wanted = duet.stations[world.me].placement
        turn = phase(rect(1, wanted.heading - self._placement.heading))
        if abs(wanted.place - self._placement.place) > IN_PLACE_METRES or abs(turn) > IN_PLACE_RADIANS:
            return True
        ball = None if duet.is_led else gathering.to_fetch(duet, world)
        return ball is not None and ball.centre[2] < DROPPED_HEIGHT
