"""A scripted juggler's coming catches and throws, and the poses and the balls' plans that follow from them.

All is in the frame of the juggler's figure, but for the plans that it gives to the world.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import dist

import numpy as np

from ball_character import Placement, WorldState
from ball_character.balls import BallState, lying
from ball_character.state import FPS
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_physics.plan import let_fly
from ball_synthesis.skills.hand_passing import passes
from ball_synthesis.skills.hand_passing.arm import Arm
from ball_synthesis.skills.hand_passing.holds import REMEMBERED, Catch, Event, Holds, Incoming, Throw
from ball_synthesis.skills.hand_passing.rhythm import LEAST_GAP
from ball_synthesis.skills.hands import throwing
from ball_synthesis.skills.hands.figure import BALL, HEAD, HOME, LEFT, RIGHT
from ball_synthesis.skills.hands.gaze import Gaze
from ball_synthesis.skills.hands.hand_track import Key
from ball_synthesis.skills.hands.settings import Tally

PARTNERS_FACE = np.array([HOME[0], 0, HEAD[2] - 0.03])
"""Where the head turns between throws."""
NOTICE_SECONDS = 0.32
"""The head turns to a ball that it did not expect no sooner than this. So does a hand."""
SAME_FLIGHT = 0.03
"""Metres. A ball that is to come down this near to where it was expected is on the same flight."""
BATCH_SECONDS = 0.45
"""Poses are made this far ahead at once, and again whenever anything changes."""
KEPT_SECONDS = 0.5
HOP_FROM = 0.85
HOP_SPACING = 0.2
"""Metres ahead of the juggler at which new balls lie, and between them."""
HOP_SECONDS = 0.8
HOP_STAGGER_SECONDS = 0.3
SWAY_LEAD = 1.7
"""Seconds for each radian of its heading, so that two who face each other do not sway as one."""


class Schedule:
    """The balls are held as in `past` now, and as in `future` once all that is planned has happened."""

    def __init__(self, held: Mapping[int, Contact], placement: Placement, tally: Tally, time: float) -> None:
        self.arms = [Arm(side, time) for side in (LEFT, RIGHT)]
        self.past = self.future = Holds(held)
        self._placement = placement
        self._to_world = lru_cache(REMEMBERED)(placement.contact)
        self._sway_lead = SWAY_LEAD * placement.heading
        self._tally = tally
        self._now = time
        self._events: list[Event] = []
        self._passes: list[Throw] = []
        self._gaze = Gaze(PARTNERS_FACE)
        self._seen: dict[int, tuple[Sequence[Contact], str]] = {}
        """Each other ball's plan and holder when it was last looked at."""
        self._told: dict[int, list[float]] = {}
        """The times of each plan as the world was last given it."""
        self._has_news = True
        self._poses: Take | None = None
        self._poses_began = time

    @property
    def is_resting(self) -> bool:
        return not self._events and all(arm.ends_at_rest and arm.last.time <= self._now for arm in self.arms)

    def advance(self, time: float) -> None:
        self._now = time
        while self._events and self._events[0].key.time <= time:
            event = self._events.pop(0)
            self.past = self.past.after([])
            if self.past.apply(event):
                self._count(event)
            self.past.forget_before(time)
            self._passes = self.passes_after(time - KEPT_SECONDS)

    def has_ball(self, side: int, time: float) -> bool:
        return bool(self.past.after(event for event in self._events if event.key.time < time).stacks[side])

    def passes_after(self, time: float) -> list[Throw]:
        return [throw for throw in self._passes if throw.key.time > time]

    def add(self, throw: Throw, catch: Catch | None = None) -> None:
        """The end of a hand's next stroke, and the catch of a self."""
        self.arms[throw.side].add_stroke(throw.key)
        self._poses = None
        self._events.append(throw)
        if catch:
            self._expect(catch, Contact(Kind.RELEASE, throw.key.time, "", throw.key.position, velocity=throw.velocity))
        else:
            self._passes.append(throw)
        self._replay()

    def bring_in(self, numbers: Sequence[int]) -> None:
        """New balls hop in from the floor ahead, one after another, each to the hand that has fewer."""
        for index, number in enumerate(numbers):
            left, right = map(len, self.future.stacks)
            side = LEFT if left < right else RIGHT
            rest = lying(BALL, complex(HOP_FROM, HOP_SPACING * (index - 1)), self._now)
            time = self._now + NOTICE_SECONDS + index * HOP_STAGGER_SECONDS
            end = passes.CATCH_SPOTS[side]
            velocity = flight.launch_velocity(rest.centre, end, HOP_SECONDS)
            hop = Contact(Kind.RELEASE, time, "", rest.centre, velocity=velocity)
            key = throwing.catching_key(time + HOP_SECONDS, end, flight.arrival(hop, time + HOP_SECONDS)[0])
            self._expect(Catch(side, key, Incoming(number, hop, (rest,))), hop)
            self._replay()

    def hold_back(self, throw: Throw) -> None:
        """A pass is not thrown after all."""
        self._events.remove(throw)
        self._passes.remove(throw)
        self.arms[throw.side].hold_back(throw.key, self._now)
        self._poses = None
        self._replay()

    def redirect(self, throw: Throw, velocity: Array) -> None:
        """The fingers send a pass a little otherwise than the arm swings."""
        throw.velocity = velocity
        self._told = {}
        self._replay()

    def rest(self, side: int, time: float, offset: Array | float = 0.0) -> None:
        """End a hand's next stroke at rest, at an offset from its usual place."""
        self.arms[side].add_stroke(self.arms[side].rest_key(time, offset))
        self._poses = None

    def look(self, world: WorldState) -> None:
        """Go to meet each ball that has been sent this way, and give up those that no longer come."""
        for state in world.balls:
            if state.holder == world.me or state.ball.kind != BALL.kind:
                continue
            contacts, holder = self._seen.get(state.number, (None, ""))
            if contacts is not state.contacts or holder != state.holder:
                self._seen[state.number] = state.contacts, state.holder
                self._told.pop(state.number, None)
                self._look_at(state)

    def flights(self, world: WorldState) -> list[Sequence[Contact]]:
        """Its own plans, and the flights that others have planned."""
        own = [passes.flown_on(plan) for plan in self.future.plans.values()]
        others = [state for state in world.balls if state.holder not in ("", world.me)]
        return own + passes.planned_flights(others, self._placement)

    def changed_plans(self, world: WorldState) -> dict[int, list[Contact]]:
        """By ball number. A ball that is being passed to it is planned only once it is loose."""
        if not self._has_news:
            return {}
        self._has_news = False
        plans = {}
        for number, plan in self.future.plans.items():
            holder = world.balls[number].holder if number < len(world.balls) else ""
            has_gone = plan[-1].kind == Kind.SERVE and plan[-1].time < self._now - 1e-9 and holder != world.me
            times = [contact.time for contact in plan]
            if holder in ("", world.me) and not has_gone and self._told.get(number) != times:
                self._told[number] = times
                plans[number] = list(map(self._to_world, plan))
        return plans

    def pose(self, time: float) -> Take:
        frames = (time - self._poses_began) * FPS
        frame = round(frames)
        is_on_tick = abs(frames - frame) < 1e-3
        if self._poses is None or frame >= len(self._poses) or not is_on_tick:
            for arm in self.arms:
                arm.forget_before(time)
            self._gaze.forget_before(time - KEPT_SECONDS)
            times = time + np.arange(round(BATCH_SECONDS * FPS) if is_on_tick else 1) / FPS
            self._poses = throwing.poses_along([arm.track for arm in self.arms], self._gaze, times, self._sway_lead)
            self._poses_began = time
            frame = 0
        return self._poses[frame : frame + 1]

    def _look_at(self, state: BallState) -> None:
        seen = passes.flight_of(state)
        coming = self._placement.inverse.contact(seen) if seen else None
        key = passes.meeting(coming) if coming else None
        known = self._catch_of(state.number)
        if known and key and _is_same(known.key, key):
            self._has_news |= not state.holder
            return
        if known:
            self._events.remove(known)
            self.arms[known.side].remove_catch(known.key)
            self._replay()
        if coming and key and (side := self._hand_for(key)) is not None:
            self._expect(Catch(side, key, Incoming(state.number, coming)), coming)
            self._replay()

    def _catch_of(self, number: int) -> Catch | None:
        catches = (event for event in self._events if isinstance(event, Catch))
        return next((own for own in catches if isinstance(own.source, Incoming) and own.source.number == number), None)

    def _hand_for(self, key: Key) -> int | None:
        """The hand on that side, if it has the time."""
        side = LEFT if key.position[1] > 0 else RIGHT
        gap = min(abs(key.time - time) for time in self.arms[side].busy)
        return side if key.time > self._now + NOTICE_SECONDS and gap > LEAST_GAP / 2 else None

    def _expect(self, catch: Catch, leaving: Contact) -> None:
        is_noticed_soon = leaving.time < self._poses_began + BATCH_SECONDS + NOTICE_SECONDS
        if is_noticed_soon or catch.key.time < self.arms[catch.side].last.time:
            self._poses = None
        self._events.append(catch)
        self.arms[catch.side].add_catch(catch.key, self._now)
        self._gaze.expect(let_fly(leaving, max(leaving.time, self._now + NOTICE_SECONDS)), catch.key.time)

    def _replay(self) -> None:
        self._events.sort(key=lambda event: event.key.time)
        self.future = self.past.after(self._events)
        self._has_news = True

    def _count(self, event: Event) -> None:
        if isinstance(event, Throw):
            self._tally.throws += 1
        else:
            self._tally.count_catch()


def _is_same(expected: Key, seen: Key) -> bool:
    return dist(expected.position, seen.position) + abs(expected.time - seen.time) < SAME_FLIGHT
