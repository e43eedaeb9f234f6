"""`sport:=dribble`: each push of a hand bounces a basketball.

A hand holds the ball until the person pushes, so a bounce always answers a push. The flight is then aimed by the
person's rhythm, and is fixed. The hand that it comes up nearest to reaches a little, and takes it.
"""

from dataclasses import dataclass, replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, Skeleton
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import BASKETBALL, Contact, Kind
from ball_physics.plan import follow
from ball_synthesis.skills.hands.settings import Tally
from ball_synthesis.skills.mirror import dribble_aim
from ball_synthesis.skills.mirror.ball_play import BallPlay, Moment
from ball_synthesis.skills.mirror.dribble_arm import Arm
from ball_synthesis.skills.mirror.dribble_strokes import SHORTEST_PERIOD, Fall, Person, Rhythm

# Each pair is the value with no assist, and with all of it.
REACH_METRES = (0.1, 0.8)  # How far a hand goes from the person's to take the ball.
HOLD_SECONDS = (0.5, 1.5)  # How long a hand waits for the push.

# The catch.
REACH_SECONDS = 0.25  # A hand sets out this long before it meets the ball.
HAND_COASTS = 0.1  # Seconds for which a hand is expected to keep its speed.
OFF_BEAT_COST = 0.5  # Metres of reach that are worth meeting the ball a second nearer to when it is due.
OTHER_HAND_COST = (
    0.1  # Metres by which the other hand must be nearer, to take the ball from the one that it is meant for.
)
HEIGHT_WORTH = 0.6  # Metres of reach, for each metre that a hand is higher: that one is about to push.
GRASP_METRES = 0.13  # The fingers take a ball that is this near its place in the palm,
GRASP_SECONDS = 0.12  # and draw it in within this time.
CUSHION_SHARE = 0.5  # Of the ball's speed against the hand, that the hand gives way with,
CUSHION_SPEED = 1.5  # up to these m/s.
FALLING_SPEED = 1.5  # m/s. A ball that falls faster than this is not caught from above.
LOWEST_CATCH = 0.25  # Metres from the floor to the ball's centre.
FLIGHT_STEP = 1 / 120
HOLDING_STIFFNESS = 18.0  # 1/s, with which a hand that has the ball goes back to the person's,
FREE_STIFFNESS = 12.0  # and one that has not.

# The push.
SHORTEST_HOLD = 0.05  # Seconds.
RELEASE_SHARE = 0.4  # The ball leaves after this share of the way from the top to a hanging arm's hand,
LATEST_RELEASE = 0.15  # or after so many metres,
RELEASE_SPEED = 0.4  # if the hand still falls at these m/s.
FLIGHT_SHARE = 0.65  # Of the period, for which the ball is out of the hand.
CATCH_UNDER_TOP = 0.05  # Metres. A hand takes the ball on its way up.
HABIT_SHARE = 0.4  # Of the way that a hand's usual place moves toward that of its last push.
LONGEST_FLIGHT = 0.45
CROSSING_SECONDS = 0.2  # A push is a crossover if the hand would pass the body's middle within this time,
CROSSING_SPEED = 0.6  # at these m/s or more.
OTHER_HAND_LEAD = 0.08  # Metres more that the free hand must fall than the one with the ball, to push for it.

# The start and the end.
CALL_SHARE = 0.7  # Of the period, after which a called ball arrives.
LATE_CALL_SHARE = 0.95  # Or this, if it cannot be there so soon.
RESTART_SECONDS = 3.0  # Within this time of a drop, one clear push brings the ball back.
DOUBT_SECONDS = 4.0  # The dribble is over if no push has been clear for this long, as when the person only runs.


@dataclass(frozen=True, eq=False)
class _Flight:
    """The way up from a `bounce`: the `centres` (n, 3) at those `times` (n,) at which a hand could take the ball.

    It was aimed to be taken at the second `due`.
    """

    bounce: Contact
    due: float
    times: Array
    centres: Array

    @classmethod
    def after(cls, bounce: Contact, due: float) -> "_Flight":
        longest = max((bounce.velocity[2] + FALLING_SPEED) / GRAVITY, due - bounce.time + GRASP_SECONDS)
        since = np.arange(0, longest, FLIGHT_STEP)
        centres = flight.fly(bounce.centre, bounce.velocity, since)
        can_take = centres[:, 2] > LOWEST_CATCH
        return cls(bounce, due, bounce.time + since[can_take], centres[can_take])


class Dribble(BallPlay):
    """The ball is loose, or in a `_flight`, or else held. `_arm` has it, or is meant to take it."""

    ball = BASKETBALL

    def __init__(self, skeleton: Skeleton, tally: Tally | None = None) -> None:
        super().__init__(skeleton, tally)
        self._person = Person()
        self._arms = {side: Arm(skeleton, hand) for side, hand in self._person.hands.items()}
        self._arm = self._arms["r"]
        self._rhythm = Rhythm()
        self._flight: _Flight | None = None
        self._dropped_at = -np.inf
        self._clear_at = -np.inf
        self._released_at = -np.inf
        self._wanted_until = -np.inf
        self._wait = 0.0
        self._gap = np.inf
        """Seconds until the reaching hand is to meet the ball, and the metres that it lacked at the last step."""
        self._tops: dict[str, tuple[complex, float]] = {}
        """Where each hand had the ball as its last push began: as the body sees it, and how high."""

    def _play(self, moment: Moment) -> Take:
        dt = self._person.watch(moment.time, moment.pose)
        self._note_clear_pushes(moment.time)
        if not self.is_in_play:
            if moment.time < self._wanted_until:
                self._call(moment)
        elif not moment.is_seen or moment.time - self._clear_at > DOUBT_SECONDS:
            self._drop(moment)

        busy = None
        if self._flight:
            busy = self._reach(moment, self._flight, dt)
        elif self.is_in_play:
            busy = self._arm
            busy.settle(dribble_aim.way_out(moment.pose, busy.spot(self._person.facing)), HOLDING_STIFFNESS, dt)
        pose = moment.pose.copy()
        for arm in (self._other(self._arm), self._arm):
            if arm is not busy:
                arm.settle(0.0, FREE_STIFFNESS, dt)
            arm.turn(dt, onto_ball=self.is_in_play and arm is self._arm)
            arm.apply(pose, self._person.facing)

        if self._flight and busy:
            self._try_catch(moment, self._flight, pose, dt)
        elif self.is_in_play and not self._flight:
            self._await_push(moment, pose)
        return pose

    def _note_clear_pushes(self, time: float) -> None:
        """Two in a rhythm call the ball, to be in the hand for the third."""
        for arm in self._arms.values():
            fall = arm.hand.fall
            if not (fall and fall.is_clear):
                continue
            self._clear_at = time
            is_held = self.is_in_play and not self._flight
            is_echo = self.is_in_play and arm is not self._arm
            if not (fall.is_noted or is_held or is_echo or time - self._rhythm.time < SHORTEST_PERIOD):
                follows = self._note_push(time, arm, fall)
                if follows or time - self._dropped_at < RESTART_SECONDS:
                    self._wanted_until = time + CALL_SHARE * self._rhythm.period

    def _call(self, moment: Moment) -> None:
        rhythm = self._rhythm
        arm = self._arms[rhythm.side]
        if rhythm.alternates:
            arm = self._other(arm)
        for periods in (CALL_SHARE, LATE_CALL_SHARE, 1 + CALL_SHARE):
            due = rhythm.time + periods * rhythm.period
            centre = self._expected_catch(moment.pose, arm, due - moment.time)
            hop = self._call_ball(moment, centre, due, CALL_SHARE * rhythm.period)
            if hop:
                self._arm = arm
                self._flight = _Flight.after(hop, due)
                self._wanted_until = -np.inf
                return

    def _reach(self, moment: Moment, free: _Flight, dt: float) -> Arm | None:
        """Choose the hand and the point of the flight that meet most easily. Gives the arm, once it has set out."""
        first = np.searchsorted(free.times, moment.time - FLIGHT_STEP / 2)
        if first == len(free.times):
            self._drop(moment)
            return None
        waits = free.times[first:] - moment.time
        if waits[0] > REACH_SECONDS:
            return None
        travel = self._person.travel
        coasting = HAND_COASTS * (1 - np.exp(-waits / HAND_COASTS))
        meetings = []
        for arm in self._arms.values():
            spots = arm.spot(self._person.facing) + np.outer(waits, travel)
            misses = free.centres[first:] - spots - np.outer(coasting, arm.hand.velocity - travel)
            costs = rot.norm(misses) + OFF_BEAT_COST * abs(free.times[first:] - free.due)
            best = costs.argmin()
            cost = costs[best] - HEIGHT_WORTH * arm.hand.sample.height + (0 if arm is self._arm else OTHER_HAND_COST)
            meetings.append((cost, arm, misses[best], waits[best]))
        _, arm, miss, wait = min(meetings, key=lambda meeting: meeting[0])
        reach = _assisted(REACH_METRES, moment.assist) * self.skeleton.scale
        distance = float(rot.norm(miss))
        if wait > REACH_SECONDS:
            return None
        self._arm = arm
        self._wait = wait
        arm.steer(miss * reach / max(distance, reach), wait, dt)
        return arm

    def _try_catch(self, moment: Moment, free: _Flight, pose: Take, dt: float) -> None:
        arm = self._arm
        joint = arm.hand.joint
        if moment.time < free.bounce.time + SHORTEST_HOLD:
            return
        centre = flight.fly(free.bounce.centre, free.bounce.velocity, moment.time - free.bounce.time)
        turn = pose.rotations[0, INDEX[joint]]
        grip = rot.unrotate(turn, centre - pose.position(joint)[0])
        gap = float(rot.norm(grip - arm.grip))
        is_touching = rot.norm(grip) < rot.norm(arm.grip) + 0.01
        is_nearest = self._wait < dt or (gap > self._gap and self._wait < GRASP_SECONDS)
        self._gap = gap
        if gap > GRASP_METRES or not (is_touching or is_nearest):
            return
        velocity, rotation = flight.arrival(free.bounce, moment.time)
        hand_velocity = arm.hand.velocity + arm.rate
        cushion = CUSHION_SHARE * (velocity - hand_velocity)
        arm.rate += cushion * CUSHION_SPEED / max(float(rot.norm(cushion)), CUSHION_SPEED)
        catch = Contact(
            Kind.CATCH,
            moment.time,
            joint,
            centre,
            rotation,
            velocity=hand_velocity,
            normal=rot.rotate(turn, rot.unit(grip)),
            limb_velocity=hand_velocity,
            grip=grip,
            grip_rotation=rot.multiply(rot.inverse(turn), rotation),
        )
        self._flight = None
        self._replan([catch, replace(catch, time=moment.time + GRASP_SECONDS, grip=arm.grip)])

    def _await_push(self, moment: Moment, pose: Take) -> None:
        held = moment.time - self.plan[0].time
        if held > _assisted(HOLD_SECONDS, moment.assist):
            self._drop(moment)
            return
        if held < SHORTEST_HOLD or moment.time - self._released_at < SHORTEST_PERIOD:
            return
        own = self._arm.hand.fall
        other = self._other(self._arm)
        if own and self._lets_go(self._arm, own):
            own.is_played = True
            self._note_push(moment.time, self._arm, own)
            self._release(moment, pose, other if self._crosses(self._arm) else self._arm)
        elif (fall := other.hand.fall) and fall.is_clear and not fall.is_played:
            # The person has changed hands without our seeing it, so the ball is sent across.
            if fall.depth > (own.depth if own else 0) + OTHER_HAND_LEAD:
                alternated = self._rhythm.alternates
                fall.is_played = True
                self._note_push(moment.time, other, fall)
                self._release(moment, pose, self._arm if alternated and self._rhythm.alternates else other)

    def _lets_go(self, arm: Arm, fall: Fall) -> bool:
        """A ball leaves a hand at its fastest, which is about half way down."""
        if not fall.is_push or fall.is_played:
            return False
        arm_length = self.skeleton.length("l_elbow") + self.skeleton.length("l_wrist")
        halfway = min(RELEASE_SHARE * (arm_length - fall.top.hangs), LATEST_RELEASE * self.skeleton.scale)
        return fall.depth > halfway and -arm.hand.velocity[2] > RELEASE_SPEED

    def _crosses(self, arm: Arm) -> bool:
        person = self._person
        sign = SIDE_SIGN[arm.hand.side]
        outside = sign * person.seen(arm.hand.wrist).imag
        inward_speed = -sign * person.seen(person.place + arm.hand.velocity - person.travel).imag
        return inward_speed > CROSSING_SPEED and outside < inward_speed * CROSSING_SECONDS

    def _release(self, moment: Moment, pose: Take, catcher: Arm) -> None:
        catch = self.plan[0]
        track = follow(self.ball, self.plan, np.array([moment.time]), pose).track
        start = track.centres[0]
        start[2] = max(start[2], self.ball.radius + 0.01)
        seconds = min(FLIGHT_SHARE * self._rhythm.period, LONGEST_FLIGHT)
        seconds = min(seconds, dribble_aim.rising_seconds(start[2], self._expected_catch(pose, catcher, seconds)[2]))
        end = self._expected_catch(pose, catcher, seconds)
        velocity, spin = dribble_aim.aim(pose, self._person.travel, start, end, seconds)
        grip = rot.unrotate(pose.rotations[0, INDEX[catch.joint]], start - pose.position(catch.joint)[0])
        release = replace(
            catch,
            kind=Kind.RELEASE,
            time=moment.time,
            centre=start,
            rotation=track.rotations[0],
            velocity=velocity,
            spin=spin,
            normal=-rot.UP,
            limb_velocity=velocity,
            grip=grip,
        )
        self._arm = catcher
        bounce = flight.bounce(self.ball, release, flight.landing_time(self.ball, release))
        self._flight = _Flight.after(bounce, moment.time + seconds)
        self._released_at = moment.time
        self._replan([release, bounce])

    def _note_push(self, time: float, arm: Arm, fall: Fall) -> bool:
        if fall.is_noted:
            return False
        fall.is_noted = True
        spot = arm.spot(self._person.facing)
        seen = self._person.seen(spot)
        usual, _ = self._tops.get(arm.hand.side, (seen, 0.0))
        self._tops[arm.hand.side] = usual + (seen - usual) * HABIT_SHARE, float(spot[2]) + fall.depth
        return self._rhythm.note(time, arm.hand.side)

    def _expected_catch(self, pose: Take, arm: Arm, seconds: float) -> Array:
        """A hand comes back to where it last pushed from. One that has not pushed mirrors the other."""
        pusher = self._rhythm.side
        seen, height = self._tops[pusher]
        if arm.hand.side != pusher:
            seen = self._person.seen(arm.spot(self._person.facing))
        height = max(height - CATCH_UNDER_TOP, LOWEST_CATCH + 0.1)
        now = self._person.placed(seen, height, 0.0)
        return now + dribble_aim.way_out(pose, now) + self._person.travel * seconds

    def _drop(self, moment: Moment) -> None:
        self._let_drop(moment)
        self._flight = None
        self._dropped_at = moment.time

    def _other(self, arm: Arm) -> Arm:
        return self._arms[self._person.other(arm.hand).side]


def _assisted(values: tuple[float, float], assist: float) -> float:
    return values[0] + (values[1] - values[0]) * assist
