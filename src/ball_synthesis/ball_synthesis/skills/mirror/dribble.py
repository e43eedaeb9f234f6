"""`sport:=dribble`: each push of a hand bounces a basketball.

A hand holds the ball until the person pushes, so a bounce always answers a push. The flight is then aimed by the
person's rhythm, and is fixed. The hand that it comes up nearest to reaches a little, and takes it.
"""

from dataclasses import replace
from math import inf

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, Skeleton
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import BASKETBALL, Kind
from ball_physics.plan import follow
from ball_synthesis.skills.hands.settings import Tally
from ball_synthesis.skills.mirror import dribble_aim
from ball_synthesis.skills.mirror.ball_play import BallPlay, Moment
from ball_synthesis.skills.mirror.dribble_arm import Arm
from ball_synthesis.skills.mirror.dribble_catch import Catch
from ball_synthesis.skills.mirror.dribble_strokes import SHORTEST_PERIOD, Fall, Person, Rhythm

# With no assist, and with all of it.
REACH_METRES = (0.1, 0.8)  # How far a hand goes from the person's to take the ball.
HOLD_SECONDS = (0.5, 1.5)  # How long a hand waits for the push.

# With which a hand goes back to the person's, in 1/s.
HOLDING_STIFFNESS = 18.0
FREE_STIFFNESS = 12.0

# The push.
SHORTEST_HOLD = 0.05  # Seconds.
RELEASE_SHARE = 0.4  # The ball leaves after this share of the way from the top to a hanging arm's hand,
LATEST_RELEASE = 0.15  # or after so many metres,
RELEASE_SPEED = 0.4  # if the hand still falls at these m/s.
OTHER_HAND_LEAD = 0.08  # Metres more that the free hand must fall than the one with the ball, to push for it.
PUSHING_FOR_SPEED = 2.0  # m/s with which the hand that has the ball then joins in.

# The aim.
FLIGHT_SHARE = 0.65  # Of the period, for which the ball is out of the hand,
LONGEST_FLIGHT = 0.5  # up to so many seconds. The longer it flies, the further the person strays.
CATCH_UNDER_TOP = 0.1  # Metres. A hand takes the ball on its way up,
LOWEST_AIM = 0.4  # with its centre at least this far over the floor.
HABIT_SHARE = 0.4  # Of the way that a hand's usual place moves toward that of its last push.
CROSSING_SPEEDS = (0.6, 1.7)  # m/s toward the other hand. A slower push stays on its side, and a faster one crosses.
ALTERNATING_ODDS = 0.4  # Added to a crossover's odds, for each that has just been made in a row,
ONE_HANDED_ODDS = 0.2  # and taken from them, if one hand has made the last three.
CROSSING_AHEAD = 0.35  # Metres in front of the body at which either hand can take the ball.

# The start and the end.
CALL_PERIODS = (0.7, 0.95, 1.7)  # After a push, a called ball arrives at the first of these that it can.
CALL_RETRY_SECONDS = 0.1  # A ball that cannot come yet is asked again this often.
RESTART_SECONDS = 3.0  # Within this time of a drop, one clear push brings the ball back.
SETTLING_SECONDS = 0.3  # The avatar takes this long to come into the pose of a person who has just been found.
NEWCOMER_SECONDS = 1.05  # Of someone who is found in mid-dribble a push was missed, so one more may be enough.
DOUBT_SECONDS = 4.0  # The dribble is over if no push has been clear for this long, as when the person only runs.


class Dribble(BallPlay):
    """The ball is loose, or flies toward a `_catch`, or else is held. `_arm` has it, or is meant to take it."""

    ball = BASKETBALL

    def __init__(self, skeleton: Skeleton, tally: Tally | None = None) -> None:
        super().__init__(skeleton, tally)
        self._person = Person()
        self._rhythm = Rhythm()
        self._arms = {side: Arm(skeleton, hand) for side, hand in self._person.hands.items()}
        self._arm = self._arms["r"]
        self._catch: Catch | None = None

        self._places: dict[str, complex] = {}
        """Where each hand usually lets the ball go, as the body sees it."""
        self._top = 0.0
        """The height of a ball in the hand, as the last push began."""
        self._crossing_odds = 0.0
        """How likely it is that the next push is by the other hand than the last."""

        self._found_at = inf
        self._clear_at = -inf
        self._released_at = -inf
        self._dropped_at = -inf
        self._called_at = -inf
        self._wanted_until = -inf

    def _play(self, moment: Moment) -> Take:
        time = moment.time
        dt = self._person.watch(time, moment.pose)
        self._found_at = min(self._found_at, time) if moment.is_seen else inf
        self._note_clear_pushes(time)
        if self.is_in_play and self._is_over(moment):
            self._let_drop(moment)
            self._catch = None
            self._dropped_at = time
        elif not self.is_in_play and self._called_at + CALL_RETRY_SECONDS < time < self._wanted_until:
            self._call(moment)

        pose = self._moved_arms(moment, dt)
        if self._catch:
            if held := self._catch.grasp(time, dt, pose):
                self._catch = None
                self._replan(held)
        elif self.is_in_play:
            self._await_push(time, pose)
        return pose

    def _is_over(self, moment: Moment) -> bool:
        if not moment.is_seen or moment.time - self._clear_at > DOUBT_SECONDS:
            return True
        if self._catch:
            return self._catch.is_missed(moment.time)
        return moment.time - self.plan[0].time > _assisted(HOLD_SECONDS, moment.assist)

    def _moved_arms(self, moment: Moment, dt: float) -> Take:
        facing = self._person.facing
        is_busy = self.is_in_play
        if self._catch:
            furthest = _assisted(REACH_METRES, moment.assist) * self.skeleton.scale
            self._catch.reach(moment.time, dt, self._person, self._arms.values(), furthest)
            self._arm = self._catch.arm
            is_busy = self._catch.is_reaching
        elif self.is_in_play:
            shift = dribble_aim.held_shift(moment.pose, self._arm.spot(facing), self._arm.shift)
            self._arm.settle(shift, HOLDING_STIFFNESS, dt)

        pose = moment.pose.copy()
        for arm in (self._other(self._arm), self._arm):  # The ball's comes last, so that no lean moves it again.
            if not (is_busy and arm is self._arm):
                arm.settle(0.0, FREE_STIFFNESS, dt)
            arm.turn(dt, onto_ball=self.is_in_play and arm is self._arm)
            arm.apply(pose, facing)
        return pose

    def _note_clear_pushes(self, time: float) -> None:
        """Those of an empty hand keep the rhythm, and may call the ball, to be in the hand for the next."""
        is_held = self.is_in_play and not self._catch
        for arm in self._arms.values():
            fall = arm.hand.fall
            if not (fall and (fall.is_clear or fall.is_lone)):
                continue
            self._clear_at = max(self._clear_at, fall.top.time)
            is_echo = time - self._rhythm.time < SHORTEST_PERIOD or (self.is_in_play and arm is not self._arm)
            if not (fall.is_noted or is_held) and (not is_echo or self._rhythm.is_outdone_by(fall)):
                self._note_push(time, arm, fall)
                if self._catch:
                    self._catch.arm, _ = self._expected_arm(arm)
            if fall.is_played or not self._rhythm.ends_with(fall):
                continue
            goes_on = self.is_in_play or (fall.is_clear and time - self._dropped_at < RESTART_SECONDS)
            is_newcomer = SETTLING_SECONDS < fall.top.time - self._found_at < NEWCOMER_SECONDS
            if self._rhythm.is_dribble or goes_on or (fall.is_unmistakable and is_newcomer):
                self._wanted_until = self._rhythm.time + CALL_PERIODS[0] * self._rhythm.period

    def _note_push(self, time: float, arm: Arm, fall: Fall) -> None:
        if fall.is_noted:
            return
        fall.is_noted = True
        hand = arm.hand
        self._rhythm.note(time, hand.side, fall)

        spot = arm.spot(self._person.facing)
        seen = self._person.seen(spot)
        usual = self._places.get(hand.side, seen)
        self._places[hand.side] = usual + (seen - usual) * HABIT_SHARE
        self._top = float(spot[2]) + fall.depth

        toward_other = rot.unit((self._person.other(hand).wrist - hand.wrist) * dribble_aim.LEVEL)
        odds = float(np.interp((hand.velocity - self._person.travel) @ toward_other, CROSSING_SPEEDS, [0, 1]))
        odds += ALTERNATING_ODDS * self._rhythm.changes
        if self._rhythm.keeps_hand:
            odds -= ONE_HANDED_ODDS
        self._crossing_odds = min(max(odds, 0.0), 1.0)

    def _call(self, moment: Moment) -> None:
        self._called_at = moment.time
        rhythm = self._rhythm
        pusher = self._arms[rhythm.side]
        centre = self._expected_centre(moment.pose, pusher)
        for periods in CALL_PERIODS:
            due = rhythm.time + periods * rhythm.period
            ahead = self._person.travel * (due - moment.time)
            if hop := self._call_ball(moment, centre + ahead, due, CALL_PERIODS[0] * rhythm.period):
                self._catch = Catch(hop, due, *self._expected_arm(pusher))
                self._wanted_until = -inf
                return

    def _await_push(self, time: float, pose: Take) -> None:
        if time - self.plan[0].time < SHORTEST_HOLD or time - self._released_at < SHORTEST_PERIOD:
            return
        own = self._arm.hand.fall
        other = self._other(self._arm)
        if own and self._lets_go(self._arm, own):
            self._release(time, pose, self._arm, own)
            return
        fall = other.hand.fall
        if not (fall and fall.is_clear and self._lets_go(other, fall)):
            return
        # The person has changed hands unforeseen. The ball still bounces, and is sent where they now want it.
        if fall.depth > (own.depth if own else 0) + OTHER_HAND_LEAD:
            self._arm.rate = self._arm.rate - PUSHING_FOR_SPEED * rot.UP
            self._release(time, pose, other, fall)

    def _lets_go(self, arm: Arm, fall: Fall) -> bool:
        """A ball leaves a hand at its fastest, which is about half way down."""
        if not fall.is_push or fall.is_played:
            return False
        halfway = min(RELEASE_SHARE * (arm.length - fall.top.hangs), LATEST_RELEASE * self.skeleton.scale)
        return fall.depth > halfway and -arm.hand.velocity[2] > RELEASE_SPEED

    def _release(self, time: float, pose: Take, pusher: Arm, fall: Fall) -> None:
        fall.is_played = True
        self._note_push(time, pusher, fall)
        self._released_at = time

        held = follow(self.ball, self.plan, np.array([time]), pose).track
        start = held.centres[0]
        end = self._expected_centre(pose, pusher)
        seconds = min(FLIGHT_SHARE * self._rhythm.period, LONGEST_FLIGHT, dribble_aim.rising_seconds(start[2], end[2]))
        travel = self._person.travel
        velocity, spin = dribble_aim.aim(pose, travel, start, end + travel * seconds, seconds)

        catch = self.plan[0]
        release = replace(
            catch,
            kind=Kind.RELEASE,
            time=time,
            centre=start,
            rotation=held.rotations[0],
            velocity=velocity,
            spin=spin,
            normal=-rot.UP,
            limb_velocity=velocity,
            grip=rot.unrotate(pose.rotations[0, INDEX[catch.joint]], start - pose.position(catch.joint)[0]),
        )
        bounce = flight.bounce(self.ball, release, flight.landing_time(self.ball, release))
        self._replan([release, bounce])
        self._catch = Catch(bounce, time + seconds, *self._expected_arm(pusher))

    def _expected_arm(self, pusher: Arm) -> tuple[Arm, float]:
        """The one that will push next, and how sure that is, from 0 to 1."""
        arm = self._other(pusher) if self._crossing_odds > 0.5 else pusher
        return arm, abs(2 * self._crossing_odds - 1)

    def _expected_centre(self, pose: Take, pusher: Arm) -> Array:
        """Where the ball is wanted next, if the body stays here. In doubt, that is between the two hands."""
        own = self._places[pusher.hand.side]
        other = self._places.get(self._other(pusher).hand.side, own.conjugate())
        seen = own + (other - own) * self._crossing_odds
        _, sureness = self._expected_arm(pusher)
        seen += (1 - sureness) * max(CROSSING_AHEAD - seen.real, 0)
        centre = self._person.placed(seen, max(self._top - CATCH_UNDER_TOP, LOWEST_AIM))
        return centre + dribble_aim.way_out(pose, centre[None])[0]

    def _other(self, arm: Arm) -> Arm:
        return self._arms[self._person.other(arm.hand).side]


def _assisted(values: tuple[float, float], assist: float) -> float:
    return values[0] + (values[1] - values[0]) * assist
