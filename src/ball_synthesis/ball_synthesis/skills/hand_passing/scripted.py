"""A scripted juggler of a pair: it throws on the pair's beats, and chooses between a self and a pass.

Each hand's stroke is planned just before it begins. All is in the frame of the juggler's figure.
"""

from collections.abc import Mapping
from math import inf

from ball_character import Placement, WorldState
from ball_motion import rotations as rot
from ball_motion.hands import USUAL_SPACING
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact
from ball_synthesis.skills.hand_passing import passes
from ball_synthesis.skills.hand_passing.duet import SHARE, Duet, Station
from ball_synthesis.skills.hand_passing.holds import Catch, Throw
from ball_synthesis.skills.hand_passing.rhythm import FLIGHT_BEATS, LEAST_GAP, free_moment
from ball_synthesis.skills.hand_passing.schedule import Schedule
from ball_synthesis.skills.hands import throwing
from ball_synthesis.skills.hands.figure import LEFT, RIGHT
from ball_synthesis.skills.hands.hand_track import Key
from ball_synthesis.skills.hands.settings import Tally

AHEAD_SECONDS = 0.15
"""A stroke is planned this long before it begins."""
SHORTEST_STROKE = 0.42
"""Seconds from one throw or rest of a hand to its next throw."""
SETTLE_SECONDS = 0.5
"""From a hand's last throw or catch until it is at rest."""
SIGNAL_LIFT = 0.16 * rot.UP
SIGNAL_SECONDS = (0.65, 0.65)
"""Before a run, the hands rise for the first time, and then come down into the first throw for the second."""
THROW_SHARE = 0.9
"""Of a ball's velocity, that the hand has. The fingers give the rest."""
FINGER_CLEARANCE = 0.16
"""The hand rises more slowly by this share of a pass's forward speed, so that the ball clears the fingertips."""
REACTION_SECONDS = 0.35
"""A pass that is due sooner than this after the partner has gone is still thrown."""
LAST_LOOK_SECONDS = 0.2
"""This long before a pass to a person, it is aimed anew at where the person's hand is."""
FOLLOW_SECONDS = 2.0
PASS_WITHIN_BEATS = 2.5
"""After a person's last throw, it juggles on for so many seconds, and plans passes for so many beats."""


class ScriptedJuggler:
    """It starts at rest, with the balls that are `held`, by their numbers in the world."""

    def __init__(self, held: Mapping[int, Contact], placement: Placement, tally: Tally, time: float) -> None:
        self._placement = placement
        self._schedule = Schedule(held, placement, tally, time)
        self._spots = placement.point(passes.CATCH_SPOTS)
        self._last_throw = -inf
        self._signalled = -inf
        self._to_aim: list[Throw] = []

    @property
    def is_resting(self) -> bool:
        return self._schedule.is_resting

    def bring_in(self, count: int, world: WorldState) -> None:
        """Add so many balls to the world."""
        self._schedule.bring_in(range(len(world.balls), len(world.balls) + count))

    def play(self, time: float, duet: Duet | None, world: WorldState) -> tuple[Take, dict[int, list[Contact]]]:
        """The pose, and by ball number each plan that has changed, in the world."""
        schedule = self._schedule
        schedule.advance(time)
        schedule.look(world)
        if duet:
            partner = duet.partner_of(world.me)
            self._mind_partner(time, partner)
            self._signal(time, duet)
        for side in sorted((RIGHT, LEFT), key=self._order):
            if schedule.arms[side].last.time > time + AHEAD_SECONDS:
                break
            beat = self._next_beat(side, time, duet)
            if duet and beat is not None:
                self._plan_beat(side, beat, duet, partner, world)
            else:
                self._plan_rest(side, time)
        if duet:
            duet.stations[world.me].spots = self._spots
            duet.stations[world.me].busy = [arm.busy for arm in schedule.arms]
            duet.stations[world.me].loads = [len(stack) for stack in schedule.future.stacks]
        return schedule.pose(time), schedule.changed_plans(world)

    def _order(self, side: int) -> float:
        return self._schedule.arms[side].last.time

    def _mind_partner(self, time: float, partner: Station) -> None:
        if not partner.is_there:
            for throw in self._schedule.passes_after(time + REACTION_SECONDS):
                self._schedule.hold_back(throw)
            self._to_aim = []
        while self._to_aim and self._to_aim[0].key.time < time + LAST_LOOK_SECONDS:
            throw = self._to_aim.pop(0)
            start = throw.key.position
            target = self._placement.inverse.point(partner.spots[1 - throw.side])
            seconds = float((target[0] - start[0]) / throw.velocity[0])
            self._schedule.redirect(throw, flight.launch_velocity(start, target, seconds))

    def _signal(self, time: float, duet: Duet) -> None:
        """Up, down, and go: how two jugglers start together."""
        if duet.is_led or not duet.is_running or duet.planned >= duet.first_beat:
            return
        up, down = SIGNAL_SECONDS
        top = duet.rhythm.time_of(duet.first_beat) - down
        if self._signalled < time and time < top - up < time + AHEAD_SECONDS:
            self._signalled = top
            for side, arm in enumerate(self._schedule.arms):
                arm.wait_until(top - up)
                self._schedule.rest(side, top, SIGNAL_LIFT)

    def _next_beat(self, side: int, time: float, duet: Duet | None) -> int | None:
        """On which a hand is next to throw, if it is to."""
        if duet is None or not self._is_wanted(time, duet):
            return None
        stacks = self._schedule.past.stacks
        is_first = self._last_throw < time - FOLLOW_SECONDS / 2
        if is_first and len(stacks[side]) < len(stacks[1 - side]):
            return None  # The hand that has more balls begins.
        earliest = max(max(self._schedule.arms[side].last.time, time) + SHORTEST_STROKE, self._last_throw + LEAST_GAP)
        beat = duet.rhythm.next_beat(side, max(earliest, duet.rhythm.time_of(duet.first_beat)))
        return beat if beat < duet.end_beat else None

    def _is_wanted(self, time: float, duet: Duet) -> bool:
        """With a person who has paused, it only goes on to give back a ball too many."""
        return not duet.is_led or time < duet.led_at + FOLLOW_SECONDS or self._schedule.future.ball_count > SHARE

    def _plan_rest(self, side: int, time: float) -> None:
        arm = self._schedule.arms[side]
        if arm.ends_at_rest:
            return
        catches = [key.time for key in arm.coming_catches]
        if catches and not arm.last.velocity.any():
            if catches[0] > time + SETTLE_SECONDS:
                return
            arm.wait_until(time)
        settled = max([arm.last.time, *catches[:1]]) + SETTLE_SECONDS
        self._schedule.rest(side, free_moment(settled, arm.busy, time))

    def _plan_beat(self, side: int, beat: int, duet: Duet, partner: Station, world: WorldState) -> None:
        schedule = self._schedule
        arm = schedule.arms[side]
        is_moving = arm.last.velocity.any() or arm.coming_catches
        begins = arm.last.time if is_moving else max(arm.last.time, duet.rhythm.time_of(beat - 2))
        if begins > world.time + AHEAD_SECONDS:
            return
        arm.wait_until(world.time if is_moving else max(begins, world.time))
        time = free_moment(duet.rhythm.time_of(beat), arm.busy, arm.last.time + SHORTEST_STROKE)
        lands = time + duet.rhythm.time_of(beat + FLIGHT_BEATS) - duet.rhythm.time_of(beat)
        duet.planned = max(duet.planned, beat)
        self._last_throw = time

        if not schedule.has_ball(side, time):
            schedule.rest(side, time, -throwing.EMPTY_DIP * rot.UP)
        elif partner.is_there and self._passes_on(beat, duet, partner, world.time):
            self._plan_pass(side, time, lands, partner, world)
        else:
            self._plan_self(side, time, lands, world)

    def _passes_on(self, beat: int, duet: Duet, partner: Station, now: float) -> bool:
        """A pass leaves a gap in its own pattern, which the partner's pass must fill, or else a ball too many."""
        side = throwing.side_of(beat)
        future = self._schedule.future
        balls = future.ball_count
        if balls > SHARE:
            return duet.is_passing_beat(beat) or len(future.stacks[1 - side]) > 1
        if not duet.is_led:
            return duet.is_passing_beat(beat) and balls == SHARE and partner.loads[side] > 0
        # A person's passes cannot be seen ahead, so those that will answer its own are taken on trust.
        owed = len(self._schedule.passes_after(now - duet.rhythm.period / 2))
        is_playing = now < duet.led_at + PASS_WITHIN_BEATS * duet.rhythm.period
        return duet.is_passing_beat(beat) and is_playing and balls + owed >= SHARE

    def _plan_self(self, side: int, time: float, lands: float, world: WorldState) -> None:
        lands = free_moment(lands, self._schedule.arms[1 - side].busy, time + passes.SHORTEST_FLIGHT)
        ends = throwing.spot(1 - side, USUAL_SPACING, 1) + throwing.CATCH_DETOURS
        throw, end = self._aimed(side, _throwing_spot(side), ends, (time, lands), world, is_pass=False)
        key = throwing.catching_key(lands, end, throw.velocity - rot.UP * GRAVITY * (lands - time))
        self._schedule.add(throw, Catch(1 - side, key, throw))

    def _plan_pass(self, side: int, time: float, lands: float, partner: Station, world: WorldState) -> None:
        """Straight across: from the right hand to the partner's left, or from the left to its right."""
        lands = free_moment(lands, partner.busy[1 - side], time + passes.SHORTEST_FLIGHT)
        ends = self._placement.inverse.point(partner.spots[1 - side]) - throwing.CATCH_DETOURS
        start = _throwing_spot(side) + passes.RELEASE_OFFSET
        throw, _ = self._aimed(side, start, ends, (time, lands), world, is_pass=True)
        self._schedule.add(throw)
        if partner.is_person:
            self._to_aim.append(throw)

    def _aimed(
        self, side: int, start: Array, ends: Array, times: tuple[float, float], world: WorldState, *, is_pass: bool
    ) -> tuple[Throw, Array]:
        """A throw that keeps clear of the other balls between two `times`, and which of the ends it goes to."""
        others = self._schedule.flights(world)
        start, end, velocity = throwing.clearest_flight(start + throwing.THROW_DETOURS, ends, *times, others)
        hand_velocity = THROW_SHARE * velocity - FINGER_CLEARANCE * abs(velocity[0]) * rot.UP
        return Throw(side, Key(times[0], start, hand_velocity), velocity, is_pass), end


def _throwing_spot(side: int) -> Array:
    return throwing.spot(side, USUAL_SPACING, -1) + throwing.THROW_LIFT * rot.UP
