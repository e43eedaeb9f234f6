"""A juggler of a pair whose arms follow a person's hands. All is in the frame of its figure."""

from dataclasses import replace

import numpy as np

from ball_analysis.hands.tracking import Tracker
from ball_character import Placement, WorldState
from ball_motion import rotations as rot
from ball_motion.hands import SIGNS
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_physics.plan import let_fly
from ball_synthesis.skills.hand_passing import passes
from ball_synthesis.skills.hand_passing.duet import SHARE, Duet
from ball_synthesis.skills.hand_passing.holds import FILLED_SLOTS, free_slot
from ball_synthesis.skills.hand_passing.rhythm import FLIGHT_BEATS, free_moment
from ball_synthesis.skills.hands import figure, throwing
from ball_synthesis.skills.hands.direct import AWAY_SECONDS, OUTSIDE, SETTLE_SECONDS, DirectPlay, OwnBall
from ball_synthesis.skills.hands.figure import BALL, LEFT, RIGHT
from ball_synthesis.skills.hands.own_balls import OwnBalls
from ball_synthesis.skills.hands.settings import Settings, Tally

TOWARD_SPEED = 0.6
TOWARD_SLOPE = 0.5
"""A throw is toward the partner if the hand goes forward at so many m/s, and at this share of its upward speed."""
AIM_AHEAD = 0.05
"""Metres in front of the hand's usual place that a throw is aimed at, since a low hand meets it further back."""
NEAREST_FLIGHT = 0.2
"""Metres ahead of the pelvis. A ball that has come past the hands is left to bounce off the body."""
MAKE_ROOM_HEIGHT = 0.35
"""Metres above the hand. A falling ball is then about a tenth of a second from it."""
SAME_BEAT = 0.9
"""Beats within which a pass of the partner's is the answer to the person's next one, and not a ball too many."""


class TrackedJuggler(DirectPlay):
    """Direct play, in which balls come from the partner and go to it. A ball that lies on the floor hops back."""

    def __init__(
        self,
        tracker: Tracker,
        settings: Settings,
        tally: Tally,
        placement: Placement,
        world: WorldState,
        ready_at: float,
    ) -> None:
        super().__init__(tracker, settings, tally, OwnBalls(world, placement), world.time, ready_at)
        self._balls = [ball for ball in self._balls if ball.is_held]
        self._placement = placement
        self._duet: Duet | None = None
        self._received_at = -np.inf
        self._loose_since: dict[int, float] = {}

    @property
    def is_resting(self) -> bool:
        return all(ball.is_held for ball in self._balls)

    def play(self, time: float, duet: Duet | None, world: WorldState) -> tuple[Take, dict[int, list[Contact]]]:
        """The pose, and by ball number each plan that has changed, in the world."""
        self._duet = duet
        self._own.world = world
        pose, plans = self.step(time)
        if duet:
            duet.stations[world.me].spots = self._placement.point(self._catch_spots(time))
            duet.stations[world.me].busy = ((), ())
        return pose, self._own.to_world(plans)

    def _catch_spots(self, time: float) -> Array:
        """If only one hand is tracked, it gets all the passes."""
        spots = self._usual_cups + OUTSIDE * SIGNS[:, None] * rot.LEFT + AIM_AHEAD * rot.FORWARD
        live = [side for side in (LEFT, RIGHT) if self._tracker.tracks[side].is_live(time)]
        return spots[live * 2] if len(live) == 1 else spots

    def _match_ball_count(self, time: float, pose: Take) -> None:
        """Forget the balls that have been let go, and take on those that come."""
        self._balls = [ball for ball in self._balls if ball.is_held or ball.is_flying]
        self._settings.balls = len(self._own.world.balls)
        since = self._loose_since
        loose = [state for state in self._own.world.balls if not state.holder and state.ball.kind == BALL.kind]
        self._loose_since = {state.number: since.get(state.number, time) for state in loose}
        for state in loose:
            if state.number not in since and (seen := passes.flight_of(state)):
                self._receive(time, state.number, self._placement.inverse.contact(seen))
            elif time > self._loose_since[state.number] + AWAY_SECONDS and self._lacks_a_ball():
                self._balls.append(OwnBall(self._own.index_of(state.number), RIGHT))
                self._hop_back(time, self._balls[-1])
                return

    def _lacks_a_ball(self) -> bool:
        """Not while the partner is away, since it then picks up its own."""
        world = self._own.world
        if self._duet and not self._duet.partner_of(world.me).is_there:
            return False
        pair = self._duet.stations if self._duet else [world.me]
        return sum(state.holder in pair for state in world.balls) < SHARE * len(pair)

    def _receive(self, time: float, number: int, coming: Contact) -> None:
        if coming.velocity[0] >= 0 or coming.centre[0] < passes.REACH_AHEAD[1]:
            return
        spots = self._catch_spots(time)
        arrival = flight.fly(coming.centre, coming.velocity, (spots[0, 0] - coming.centre[0]) / coming.velocity[0])
        misses = rot.norm(self._usual_cups - arrival)
        if misses.min() < passes.REACH_ASIDE:
            ball = OwnBall(self._own.index_of(number), int(misses.argmin()), was_thrown=True)
            self._balls.append(ball)
            self._replan(ball, [replace(coming, kind=Kind.RELEASE)])
            self._received_at = time

    def _throw(self, time: float, pose: Take, side: int, hand_velocity: Array) -> None:
        ball = self._held_by(side)[0]
        super()._throw(time, pose, side, hand_velocity)
        duet = self._duet
        if duet is None:
            return
        partner = duet.partner_of(self._own.world.me)
        beat = duet.feel(side, time, may_start=partner.is_there and partner.is_ready)
        if not duet.is_running or not self._is_pass(time, beat, duet, hand_velocity):
            return
        release = ball.contacts[-1]
        wanted = time + FLIGHT_BEATS * duet.rhythm.period
        lands = free_moment(wanted, partner.busy[1 - side], time + passes.SHORTEST_FLIGHT)
        target = self._placement.inverse.point(partner.spots[1 - side])
        release = replace(release, velocity=self._aim(time, release.centre, target, lands - time))
        self._replan(ball, [release, let_fly(release, time + passes.LOOSE_AFTER_SECONDS)])

    def _aim(self, time: float, start: Array, target: Array, seconds: float) -> Array:
        """A little ahead, which keeps it clear of the next throw, and aside if it would meet a ball that is up."""
        others = passes.planned_flights((state for state in self._own.world.balls if state.holder), self._placement)
        ends = target + AIM_AHEAD * rot.FORWARD + throwing.CATCH_DETOURS
        return throwing.clearest_flight(start[None], ends, time, time + seconds, others)[2]

    def _is_pass(self, time: float, beat: int, duet: Duet, hand_velocity: Array) -> bool:
        """A throw toward the partner is one. So is one on a passing beat, unless the person is a ball short."""
        if hand_velocity[0] > max(TOWARD_SPEED, TOWARD_SLOPE * hand_velocity[2]):
            return True
        has_answer = time < self._received_at + SAME_BEAT * duet.rhythm.period
        return duet.is_passing_beat(beat) and len(self._balls) - has_answer >= SHARE

    def _fly(self, time: float, pose: Take, ball: OwnBall, pulls: Array) -> Array:
        centre = super()._fly(time, pose, ball, pulls)
        if ball.is_flying and ball.flown(time)[1][2] < 0 and centre[2] < self._cups[ball.side, 2] + MAKE_ROOM_HEIGHT:
            self._make_room(time, ball.side)
        if ball.is_flying and ball.was_thrown and centre[0] < NEAREST_FLIGHT:
            self._tally.count_drop()
            self._lose(time, ball, *ball.flown(time))
        return centre

    def _held_by(self, side: int) -> list[OwnBall]:
        """That on the palm comes first, since no other lies in its way."""
        return sorted(super()._held_by(side), key=lambda ball: -FILLED_SLOTS.index(ball.slot % len(FILLED_SLOTS)))

    def _make_room(self, time: float, side: int) -> None:
        """A ball that is still on the palm rolls off it, since another is about to land there."""
        held = self._held_by(side)
        if held and held[0].slot == figure.PALM:
            ball = held[0]
            ball.slot = free_slot([other.slot for other in held])
            before = replace(ball.contacts[-1], time=time)
            after = replace(before, time=time + SETTLE_SECONDS, grip=figure.grip(side, ball.slot))
            self._replan(ball, [before, after])
