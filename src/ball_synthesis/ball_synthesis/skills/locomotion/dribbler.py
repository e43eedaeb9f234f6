"""The ball of a walk that dribbles. Its contacts are found in the planned motion, as in any take."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import TYPE_CHECKING

import numpy as np

from ball_analysis.analysis import NoContactsError, analyze
from ball_analysis.inference import plans_of
from ball_character import Activity, BodyState, Entry, Intent, WorldState
from ball_character.balls import BallState
from ball_character.state import FPS, TICK
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics.balls import BASKETBALL, Contact, Kind
from ball_physics.flight import launch_velocity
from ball_synthesis.skills.fetching import entry_for
from ball_synthesis.skills.locomotion.plan import Plan
from ball_synthesis.skills.locomotion.standing_room import with_room

if TYPE_CHECKING:
    from ball_synthesis.skills.basketball.pickup import Pickup

RAISING_SECONDS = 0.5
"""After a pickup, the arm takes this long to join the dribble, and keeps the ball meanwhile."""
SHORTEST_RISE_SECONDS = 0.15
FETCHING = Activity("fetch")


class Dribbler:
    """It adds its ball when the scene opens, and picks that up again whenever it has been lost."""

    def __init__(self) -> None:
        self._number = 0
        self._version = -1
        self._picking_up: Iterator[Intent] = iter(())
        self._hold: Contact | None = None
        self._hold_ends = 0.0
        self._contacts: list[Contact] = []

    def begin(self, world: WorldState) -> None:
        state = _ball_in(world)
        self._number = state.number if state else len(world.balls)
        self._version = -1
        self._picking_up = iter(())
        self._hold = None
        self._contacts = []

    def entry(self, body: BodyState, world: WorldState) -> Entry:
        state = _ball_in(world)
        return with_room(entry_for(state, body), state.resting_place, world) if state else Entry()

    def enter(self, body: BodyState, world: WorldState) -> Take | None:
        """Gives the motion that picks the ball up. A scene that opened without this skill has no ball to pick up."""
        from ball_synthesis.skills.basketball.pickup import Pickup

        self.begin(world)
        state = _ball_in(world)
        if state is None:
            return None
        pickup = Pickup(body, state, world.time)
        self._picking_up = self._intents_of(pickup)
        self._hold = pickup.contacts[-1]
        self._hold_ends = world.time + len(pickup.take) / FPS + RAISING_SECONDS
        return pickup.take

    def pick_up(self) -> Intent | None:
        """The next tick of the pickup, while there is one."""
        return next(self._picking_up, None)

    def is_in_flight(self, time: float) -> bool:
        """Whether the ball is on its way to the hand. A body that changed its course now would miss it."""
        index = _index_at(self._contacts, time)
        if index < 0 or self._contacts[index].kind == Kind.CATCH:
            return False
        return bool(_from_next(Kind.CATCH, self._contacts, time))

    def contacts(self, plan: Plan, began: float, time: float) -> Mapping[int, Sequence[Contact]]:
        """The ball's new plan, whenever the walker's has changed. Its frame 0 was at the second `began`."""
        if plan.version == self._version:
            return {}
        self._version = plan.version
        try:
            found = plans_of(analyze(plan.frames.take, "dribble"))[0]
        except NoContactsError:
            return {}
        contacts = [replace(contact, time=contact.time + began + plan.first / FPS) for contact in found]
        if self._hold:
            contacts = self._after_hold(self._hold, contacts, time)
        else:
            contacts = _going_on(self._contacts, contacts, time, plan.frames.take, began + plan.first / FPS)
        self._contacts = contacts
        return {self._number: contacts}

    def _after_hold(self, hold: Contact, contacts: list[Contact], time: float) -> list[Contact]:
        """The ball stays in the hand that picked it up until the first push that comes late enough."""
        for index, contact in enumerate(contacts):
            if contact.kind == Kind.RELEASE and contact.time > self._hold_ends:
                if contact.time < time:
                    self._hold = None
                return [hold, *contacts[index:]]
        return [hold]

    def _intents_of(self, pickup: "Pickup") -> Iterator[Intent]:
        for frame in range(len(pickup.take)):
            contacts = {self._number: pickup.contacts} if frame == 0 else {}
            yield Intent(pickup.take[frame : frame + 1], pickup.planted[frame], contacts, FETCHING)


def _going_on(old: list[Contact], new: list[Contact], time: float, take: Take, began: float) -> list[Contact]:
    """The new plan, but for the hold or the flight that the ball is in. The take starts at the second `began`.

    A falling ball is sent to the hand by its bounce. A rising one is met where it is, and drawn into the palm.
    """
    index = _index_at(old, time)
    if not 0 <= index < len(old) - 1:
        return new
    last, coming = old[index : index + 2]
    if last.kind == Kind.CATCH:
        later = _from_next(Kind.RELEASE, new, time - TICK)
        return [last, *later] if later and later[0].joint == last.joint else new
    if coming.kind == Kind.BOUNCE:
        later = _from_next(Kind.CATCH, new, coming.time + SHORTEST_RISE_SECONDS)
        if not later:
            return new
        velocity = launch_velocity(coming.centre, later[0].centre, later[0].time - coming.time)
        return [last, replace(coming, velocity=velocity), *later]
    later = _from_next(Kind.RELEASE, new, coming.time)
    if not later or later[0].joint != coming.joint:
        return new
    pose = take.at(np.array([(coming.time - began) * FPS]))
    grip = rot.unrotate(pose.rotations[0, INDEX[coming.joint]], coming.centre - pose.position(coming.joint)[0])
    return [last, replace(coming, grip=grip), *later]


def _index_at(contacts: list[Contact], time: float) -> int:
    """Of the last contact by a second, or -1."""
    return sum(contact.time <= time for contact in contacts) - 1


def _from_next(kind: Kind, contacts: list[Contact], time: float) -> list[Contact]:
    """The first contact of a kind after a second, and all that follow it."""
    return list(dropwhile(lambda contact: contact.kind != kind or contact.time <= time, contacts))


def _ball_in(world: WorldState) -> BallState | None:
    return next(iter(world.balls_for_me(BASKETBALL.kind)), None)
