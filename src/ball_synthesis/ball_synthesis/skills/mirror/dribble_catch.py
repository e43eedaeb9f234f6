"""Taking a ball that comes up from the floor. Its flight is fixed, so only the hand and the moment are chosen."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Contact, Kind
from ball_synthesis.skills.mirror.dribble_arm import Arm
from ball_synthesis.skills.mirror.dribble_strokes import Person

# Where on its flight a ball can be taken.
FALLING_SPEED = 1.5  # m/s. One that falls faster is not caught from above.
LOWEST_CATCH = 0.25  # Metres from the floor to its centre.
FLIGHT_STEP = 1 / 120  # Seconds between the points that are tried.

# Where a hand is expected.
REACH_SECONDS = 0.25  # It sets out this long before it meets the ball.
COASTING_SECONDS = 0.1  # It keeps its speed for about this long.
RISING_SHARE = 0.7  # One that is below the ball rises by this share of the gap within REACH_SECONDS.

# What chooses a meeting. Each is worth so many metres of reach.
OFF_BEAT_COST = 1.5  # For each second from when the ball is due.
OUT_OF_REACH_COST = 3.0  # For each metre that the hand would still lack.
HEIGHT_WORTH = 1.2  # For each metre that a hand is higher, or is about to be: that one will push.
OTHER_HAND_COSTS = (0.05, 0.3)  # For the hand that the ball was not aimed at, in doubt and when sure.

# The catch.
GRASP_METRES = 0.13  # The fingers take a ball that is this near its place in the palm,
GRASP_SECONDS = 0.12  # and draw it in within this time.
TOUCH_METRES = 0.01  # A ball that is this near the hand has met it.
CUSHION_SHARE = 0.5  # Of the ball's speed against the hand, that the hand gives way with,
CUSHION_SPEED = 1.5  # up to these m/s.


class _Meeting(NamedTuple):
    """After `wait` seconds, the ball will `miss` the person's hand by this vector."""

    cost: float
    arm: Arm
    miss: Array
    wait: float


class Catch:
    """For the flight from a `bounce`, which was aimed to be in an arm's hand at the second `due`.

    `sureness` that it is the right `arm` runs from 0 to 1. The other may take its place.
    """

    def __init__(self, bounce: Contact, due: float, arm: Arm, sureness: float) -> None:
        self.arm = arm
        self.is_reaching = False
        self._bounce = bounce
        self._due = due
        self._other_hand_cost = float(np.interp(sureness, [0, 1], OTHER_HAND_COSTS))
        longest = max((bounce.velocity[2] + FALLING_SPEED) / GRAVITY, due - bounce.time + GRASP_SECONDS)
        since = np.arange(0, longest, FLIGHT_STEP)
        centres = flight.fly(bounce.centre, bounce.velocity, since)
        is_high_enough = centres[:, 2] > LOWEST_CATCH
        self._times = bounce.time + since[is_high_enough]
        self._centres = centres[is_high_enough]
        self._wait = np.inf
        self._gap = np.inf
        """Metres from the ball to its place in the palm, at the last step."""

    def is_missed(self, time: float) -> bool:
        return not len(self._times) or time > self._times[-1]

    def reach(self, time: float, dt: float, person: Person, arms: Iterable[Arm], furthest: float) -> None:
        """Steer the arm that meets the ball most easily, by no more than `furthest` metres, once it is time to."""
        self.is_reaching = False
        first = int(np.searchsorted(self._times, time - FLIGHT_STEP / 2))
        waits = self._times[first:] - time
        if waits[0] > REACH_SECONDS:
            return
        meetings = [self._meeting(person, arm, first, waits, furthest) for arm in arms]
        meeting = min(meetings, key=lambda meeting: meeting.cost)
        if meeting.wait > REACH_SECONDS:
            return
        self.is_reaching = True
        self.arm = meeting.arm
        self._wait = meeting.wait
        self.arm.steer(_capped(meeting.miss, furthest), meeting.wait, dt)

    def _meeting(self, person: Person, arm: Arm, first: int, waits: Array, furthest: float) -> _Meeting:
        hand = arm.hand
        coasting = COASTING_SECONDS * (1 - np.exp(-waits / COASTING_SECONDS))
        spots = arm.spot(person.facing) + waits[:, None] * person.travel
        misses = self._centres[first:] - spots - coasting[:, None] * (hand.velocity - person.travel)
        misses[:, 2] -= RISING_SHARE * np.maximum(misses[:, 2], 0) * np.minimum(waits / REACH_SECONDS, 1)
        distances = rot.norm(misses)
        costs = distances + OUT_OF_REACH_COST * np.maximum(distances - furthest, 0)
        costs += OFF_BEAT_COST * abs(self._times[first:] - self._due)
        best = costs.argmin()
        cost = costs[best] - HEIGHT_WORTH * (hand.sample.height + COASTING_SECONDS * hand.velocity[2])
        if arm is not self.arm:
            cost += self._other_hand_cost
        return _Meeting(cost, arm, misses[best], waits[best])

    def grasp(self, time: float, dt: float, pose: Take) -> list[Contact]:
        """The plan of a held ball, if the hand in the pose that is shown takes it now. It is empty otherwise."""
        if not self.is_reaching or time < self._times[0]:
            return []
        arm = self.arm
        joint = arm.hand.joint
        centre = flight.fly(self._bounce.centre, self._bounce.velocity, time - self._bounce.time)
        turn = pose.rotations[0, INDEX[joint]]
        grip = rot.unrotate(turn, centre - pose.position(joint)[0])
        gap = float(rot.norm(grip - arm.grip))
        is_touching = rot.norm(grip) < rot.norm(arm.grip) + TOUCH_METRES
        is_nearest = self._wait < dt or (gap > self._gap and self._wait < GRASP_SECONDS)
        self._gap = gap
        if gap > GRASP_METRES or not (is_touching or is_nearest):
            return []

        velocity, rotation = flight.arrival(self._bounce, time)
        hand_velocity = arm.hand.velocity + arm.rate
        arm.rate = arm.rate + _capped(CUSHION_SHARE * (velocity - hand_velocity), CUSHION_SPEED)
        catch = Contact(
            Kind.CATCH,
            time,
            joint,
            centre,
            rotation,
            velocity=hand_velocity,
            normal=rot.rotate(turn, rot.unit(grip)),
            limb_velocity=hand_velocity,
            grip=grip,
            grip_rotation=rot.multiply(rot.inverse(turn), rotation),
        )
        return [catch, replace(catch, time=time + GRASP_SECONDS, grip=arm.grip)]


def _capped(vector: Array, longest: float) -> Array:
    return vector * longest / max(float(rot.norm(vector)), longest)
