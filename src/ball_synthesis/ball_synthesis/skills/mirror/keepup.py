"""The mirror's sport `juggle`: each lift of a foot, a knee or the head keeps a football up.

A flight is fixed as the ball leaves, so it is aimed a little after the stroke that the rhythm foretells. When the
stroke shows, the touch is put at the point of that flight which suits it best, and the avatar's limb makes up the rest.
Lengths that are named here are metres on the standard avatar.
"""

from dataclasses import dataclass
from math import inf, sqrt
from typing import NamedTuple

from ball_character.state import TICK
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES, Skeleton
from ball_motion.take import Take, from_floor, on_floor
from ball_physics import flight
from ball_physics.balls import FOOTBALL, Contact, Kind
from ball_synthesis.skills.hands.settings import Tally
from ball_synthesis.skills.mirror import keepup_touches as touches
from ball_synthesis.skills.mirror.ball_play import BallPlay, Moment
from ball_synthesis.skills.mirror.keepup_dodging import Dodging
from ball_synthesis.skills.mirror.keepup_rhythm import KeepupRhythm
from ball_synthesis.skills.mirror.keepup_strokes import LOWERED, Part, Stroke, StrokeWatch
from ball_synthesis.skills.mirror.keepup_touches import FootTouch, HeadTouch, KneeTouch, Touch

HEIGHTS = {Part.FOOT: (0.52, 0.28), Part.KNEE: (1.1, 0.8)}
"""The highest and the lowest ball that a part plays."""
AIMED_HEIGHTS = {Part.FOOT: 0.4, Part.KNEE: 0.97}
AIMED_DISTANCES = {Part.FOOT: 0.58, Part.KNEE: 0.5}
HEADER_STEP = 0.07
"""The hips go this far forward under a header, to balance the arch of the back."""
WIDEST_AIM = 0.35
"""A ball that went further aside would come back through the body."""
SHORTEST_FLIGHT = 0.42
HEAD_FLIGHT = 0.72
"""Seconds. A quicker ball to or from the head would not clear the face."""
LONGEST_FLIGHT = 1.5
LEAST_MARGIN = 0.07
"""Seconds. Even a steady person's stroke is seen a little early or late."""
KNEE_SECONDS = 0.12
FREQUENT_SHARE = 0.15
"""A ball passes the knee about so many seconds before the foot. One who plays this share by knee gets it that late."""
HOP_SECONDS = 0.7
MOST_WAITED_BEATS = 2
NOTICE_SECONDS = {Part.FOOT: 0.11, Part.KNEE: 0.08}
"""A leg that is already on its way needs this long to get to the ball."""
EASY_SECONDS = 0.16
"""A leg that starts this long before the touch is not hurried."""
WEIGHT_SHIFT = 0.04
"""A foot that is this much further from under the pelvis than the other is about to lift."""
HIGHEST_THIGH = 1.3
GLANCE_SECONDS = 0.008
"""A ball that is lower, and will be in a thigh within about half a step, is struck now."""
KEPT_SPIN = 0.4
"""The share of the ball's spin that outlasts a touch."""
HELPING_ASSIST = 0.5
"""From this `assist` up, the avatar plays one ball for a person who is late, and flicks a low ball up to a header."""


@dataclass(frozen=True)
class _Forgiveness:
    """A ball is aimed up to `margin` seconds late, and a leg waits up to `wait` seconds for it.

    The foot goes up to `miss` metres from where the person has it, and the body up to `stretch` beyond its easy reach.
    """

    margin: float
    wait: float
    miss: float
    stretch: float
    helps: bool

    @classmethod
    def of(cls, assist: float) -> "_Forgiveness":
        return cls(
            margin=0.25 * assist,
            wait=0.08 + 0.55 * assist,
            miss=0.3 + 1.2 * assist,
            stretch=0.05 + 0.2 * assist,
            helps=assist >= HELPING_ASSIST,
        )


class _Meeting(NamedTuple):
    """The second at which a joint meets the ball, and the ball's centre (3,) then."""

    joint: str
    time: float
    centre: Array


class Keepup(BallPlay):
    ball = FOOTBALL

    def __init__(self, skeleton: Skeleton, tally: Tally | None = None) -> None:
        super().__init__(skeleton, tally)
        self._watch = StrokeWatch(skeleton)
        self._dodging = Dodging()
        self._rhythm = KeepupRhythm()
        self._forgiveness = _Forgiveness.of(0.0)
        self._touches: list[Touch] = []
        self._shown: tuple[float, Take] | None = None
        """The last step's second and pose, until the dodging has seen them."""
        self._stroke: Stroke | None = None
        """The newest stroke, until it has been played or missed."""
        self._header: _Meeting | None = None
        """Where the last planned flight ends, if that is at the head."""
        self._is_owed = False
        """Whether the avatar has played a ball for which no stroke has come yet."""
        self._repaid_until = -inf
        """A stroke whose top is before this second belongs to a touch that is already planned."""

    def _play(self, moment: Moment) -> Take:
        self.prepare()
        self._forgiveness = _Forgiveness.of(moment.assist)
        stroke = self._watch.step(moment.time, moment.pose)
        if stroke and moment.is_seen:
            self._note(moment, stroke)
        if not self.is_in_play:
            self._start(moment)
        elif moment.time >= self.plan[-1].time:
            self._meet_flight(moment)

        self._touches = [touch for touch in self._touches if touch.end > moment.time]
        pose = moment.pose.copy()
        self._dodging.apply(pose, self._watch.heading)
        for touch in self._touches:
            touch.apply(moment.time, pose)
        if self.is_in_play and self._rhythm.is_set:
            self._glance_off_thigh(moment, pose)
        self._shown = moment.time, pose
        return pose

    def prepare(self) -> None:
        if self._shown:
            time, pose = self._shown
            self._shown = None
            is_flying = self.is_in_play and time >= self.plan[0].time
            self._dodging.watch(time, pose, self._centre_at(time) if is_flying else None)

    def _note(self, moment: Moment, stroke: Stroke) -> None:
        self._rhythm.add(stroke)
        self._is_owed = False
        is_played = stroke.top <= self._repaid_until
        self._repaid_until = -inf
        self._stroke = None if is_played else stroke
        if is_played and self.is_in_play and self._rhythm.is_set and self.plan[-1].time > moment.time:
            coming = self.plan[-1]
            self._strike(_Meeting(coming.joint, coming.time, coming.centre), stroke.top)

    def _start(self, moment: Moment) -> None:
        """Two strokes give the pace, and the ball hops up for the third, or if it cannot for the fourth."""
        if not (self._stroke and self._stroke.is_settled):
            return
        self._stroke = None
        if not self._rhythm.is_juggling:
            return
        for beats in range(1, MOST_WAITED_BEATS + 1):
            arrival = self._rhythm.last.top + beats * self._rhythm.beat + self._margin()
            if self._call_ball(moment, self._aim_point(None, arrival), arrival, HOP_SECONDS):
                self._header = None
                self._is_owed = True  # The person must play the first touch.
                return

    def _meet_flight(self, moment: Moment) -> None:
        """Plan the next touch if it is time to, or let the ball drop if it is too late."""
        if not self._rhythm.is_set:
            self._let_drop(moment)
        elif self._header:
            self._head(moment, self._header)
        elif self._stroke and self._stroke.part != Part.HEAD:
            self._answer_lift(moment, self._stroke)
        elif self._stroke:
            self._set_up_header(moment)
        elif self._window(Part.FOOT)[1] - moment.time <= EASY_SECONDS:
            self._cover(moment)

    def _answer_lift(self, moment: Moment, stroke: Stroke) -> None:
        if stroke.part == Part.KNEE and self._lift(moment, stroke, Part.KNEE):
            self._stroke = None
            return
        # Until the foot must set out, the stroke may yet turn out to be a knee's.
        foot_time = max(self._window(Part.FOOT)[0], stroke.top)
        if stroke.is_settled or min(foot_time, self._window(Part.FOOT)[1]) - moment.time <= EASY_SECONDS:
            self._stroke = None
            self._lift(moment, stroke, Part.FOOT)

    def _lift(self, moment: Moment, stroke: Stroke, part: Part) -> bool:
        """Play the ball with a part of the stroke's leg, as near to the stroke's top as the flight allows."""
        first, last = self._window(part)
        first = max(first, moment.time + NOTICE_SECONDS[part])
        time = max(min(stroke.top, last), first)
        if first >= last or time - stroke.top > self._forgiveness.wait:
            return False
        size = self.skeleton.scale
        miss = abs(on_floor(self._centre_at(time)) - self._watch.in_world(stroke.toe * size))
        if part == Part.FOOT and miss > self._forgiveness.miss * size:
            return False
        touch = self._leg_touch(moment, part, stroke.side, time)
        if touch:
            self._strike(self._begin(touch), stroke.top)
        return bool(touch)

    def _set_up_header(self, moment: Moment) -> None:
        """The person heads a ball that was sent to their feet, so a foot flicks it up to the head."""
        first, last = self._window(Part.FOOT)
        first = (first + last) / 2  # From higher up, the ball would go back through the knee.
        if first - moment.time > EASY_SECONDS:
            return
        self._stroke = None
        time = max(first, min(moment.time + EASY_SECONDS, last))
        if self._forgiveness.helps and time - moment.time >= NOTICE_SECONDS[Part.FOOT]:
            touch = self._leg_touch(moment, Part.FOOT, self._free_side(moment.pose), time)
            if touch:
                self._send_to_head(self._begin(touch), touch.time + HEAD_FLIGHT)

    def _cover(self, moment: Moment) -> None:
        """No stroke has shown. The avatar plays one ball in the hope that it is only late."""
        last = self._window(Part.FOOT)[1]
        if last - moment.time < NOTICE_SECONDS[Part.FOOT]:
            self._let_drop(moment)
        elif self._forgiveness.helps and moment.is_seen and not (self._is_owed or self._watch.is_walking):
            touch = self._leg_touch(moment, Part.FOOT, self._free_side(moment.pose), last)
            if touch:
                self._strike_unasked(touch)

    def _head(self, moment: Moment, header: _Meeting) -> None:
        """A ball that comes to the head is headed, whichever part the person plays with."""
        if header.time - moment.time > HeadTouch.lead_seconds:
            return
        if self._is_owed:
            if header.time - moment.time < HeadTouch.easing_seconds:
                self._let_drop(moment)
            return
        miss = abs(on_floor(header.centre - self._forehead()))
        if miss > (touches.MOST_LEAN + self._forgiveness.stretch) * self.skeleton.scale:
            self._let_drop(moment)
            return
        self._stroke = None
        self._strike_unasked(HeadTouch(moment.time, header.time, header.centre, moment.pose, self._watch.heading))

    def _glance_off_thigh(self, moment: Moment, pose: Take) -> None:
        """A knee that came up too late to be planned for still plays a falling ball that it runs into."""
        last = self._flight_before(moment.time)
        is_falling = moment.time > flight.time_down_to(last, HIGHEST_THIGH * self.skeleton.scale)
        has_stroke = abs(self._rhythm.last.top - moment.time) < self._rhythm.beat / 2
        is_planned = self.plan[-1].time > moment.time and self.plan[-1].joint.endswith("knee")
        if not (is_falling and has_stroke) or is_planned:
            return
        side = touches.thigh_under(pose, self._centre_at(moment.time + GLANCE_SECONDS))
        if side:
            self._stroke = None
            self._strike(_Meeting(f"{side}_knee", moment.time, self._centre_at(moment.time)), self._rhythm.last.top)

    def _leg_touch(self, moment: Moment, part: Part, side: str, time: float) -> Touch | None:
        """None if the ball is out of reach."""
        other_stands = self._watch.soles[1 - SIDES.index(side)] < LOWERED / 3
        time = _on_a_tick(time)
        kind = KneeTouch if part == Part.KNEE else FootTouch
        touch = kind(moment.time, time, self._centre_at(time), moment.pose, side, holds_other=other_stands)
        slack = touches.KNEECAP if part == Part.KNEE else self._forgiveness.stretch
        return touch if abs(touch.beyond) <= slack else None

    def _free_side(self, pose: Take) -> str:
        """The leg for a touch that the person has not chosen: one that is off the floor or bears no weight."""
        left, right = self._watch.soles
        if abs(left - right) > LOWERED / 2:
            return "l" if left > right else "r"
        left, right = (abs(on_floor(pose.position(f"{side}_toe") - pose.root)[0]) for side in SIDES)
        if abs(left - right) > WEIGHT_SHIFT:
            return "l" if left > right else "r"
        return self._rhythm.likely_side()

    def _strike_unasked(self, touch: Touch) -> None:
        """The touch stands for the person's next stroke, which is still to come."""
        self._is_owed = True
        beat = self._rhythm.beat
        top = max(self._rhythm.last.top + beat, touch.time)
        self._repaid_until = top + beat / 2
        self._strike(self._begin(touch), top, ahead=2)

    def _begin(self, touch: Touch) -> _Meeting:
        self._touches.append(touch)
        return _Meeting(touch.joint, touch.time, touch.centre)

    def _strike(self, touch: _Meeting, top: float, ahead: int = 1) -> None:
        """Send the ball on to the stroke that follows the one at the second `top`."""
        foreseen = self._rhythm.foreseen(ahead)
        is_header = bool(foreseen and foreseen.part == Part.HEAD)
        shortest = HEAD_FLIGHT if is_header != (touch.joint == "head") else SHORTEST_FLIGHT
        arrival = top + self._rhythm.beat + (0.0 if is_header else self._margin())
        arrival = touch.time + min(max(arrival - touch.time, shortest), LONGEST_FLIGHT)
        if is_header:
            self._send_to_head(touch, arrival)
        else:
            self._send(touch, self._aim_point(foreseen, arrival), arrival)
            self._header = None

    def _send_to_head(self, touch: _Meeting, arrival: float) -> None:
        arrival = _on_a_tick(arrival)
        centre = self._forehead() + from_floor(self._watch.drift(arrival))
        self._send(touch, centre, arrival)
        self._header = _Meeting("head", arrival, centre)

    def _send(self, touch: _Meeting, target: Array, arrival: float) -> None:
        last = self._flight_before(touch.time)
        before, rotation = flight.arrival(last, touch.time)
        after = flight.launch_velocity(touch.centre, target, arrival - touch.time)
        strike = flight.solve_strike(self.ball, before, after, last.spin * KEPT_SPIN, rot.UP * Touch.flick_speed)
        contact = Contact(
            Kind.STRIKE,
            touch.time,
            touch.joint,
            touch.centre,
            rotation,
            velocity=after,
            spin=strike.spin,
            normal=strike.normal,
            limb_velocity=strike.limb_velocity,
        )
        self._replan([last, contact])

    def _margin(self) -> float:
        """Seconds by which the ball comes after the foretold stroke. A leg can wait, but cannot know beforehand."""
        for_knees = KNEE_SECONDS * min(self._rhythm.share_of(Part.KNEE) / FREQUENT_SHARE, 1.0)
        return min(self._rhythm.spread + LEAST_MARGIN + for_knees, self._forgiveness.margin)

    def _aim_point(self, foreseen: Stroke | None, arrival: float) -> Array:
        """Where the foreseen stroke plays. For any other, ahead of the middle, where both legs reach."""
        part = foreseen.part if foreseen else Part.FOOT
        left = min(max(foreseen.toe.imag, -WIDEST_AIM), WIDEST_AIM) if foreseen else 0.0
        ahead = sqrt(AIMED_DISTANCES[part] ** 2 - (left / 2) ** 2)
        size = self.skeleton.scale
        place = self._watch.in_world(complex(ahead, left) * size) + self._watch.drift(arrival)
        return from_floor(place) + rot.UP * AIMED_HEIGHTS[part] * size

    def _forehead(self) -> Array:
        return from_floor(self._watch.in_world(HEADER_STEP * self.skeleton.scale)) + touches.forehead(
            self.skeleton, self._watch.heading
        )

    def _window(self, part: Part) -> tuple[float, float]:
        """The first and the last second at which the falling ball is at a height for a part."""
        high, low = (flight.time_down_to(self.plan[-1], height * self.skeleton.scale) for height in HEIGHTS[part])
        return high, low

    def _centre_at(self, time: float) -> Array:
        last = self._flight_before(time)
        return flight.fly(last.centre, last.velocity, time - last.time)

    def _flight_before(self, time: float) -> Contact:
        """The contact from which the ball is flying at a second."""
        return next((contact for contact in reversed(self.plan) if contact.time < time), self.plan[0])


def _on_a_tick(second: float) -> float:
    """A touch between two of the world's poses would never be seen to meet the ball."""
    return round(second / TICK) * TICK
