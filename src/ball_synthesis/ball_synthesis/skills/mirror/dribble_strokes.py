"""What a person's hands say about a dribble: when one pushes, and when and where the next push will be.

Lengths are metres on the standard avatar, which are multiplied by the skeleton's scale.
"""

from collections import deque
from dataclasses import dataclass
from itertools import pairwise, takewhile
from math import exp, hypot
from statistics import median
from typing import NamedTuple

import numpy as np

from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, opposite
from ball_motion.take import Take

HAND_SMOOTHING = 0.03
"""Seconds over which a hand's velocity is averaged. Any longer, and a push would be seen late."""
BODY_SMOOTHING = 0.12
"""Seconds over which the body's heading and pace are averaged, so that a step's sway is left out."""
KEPT_PACE = 0.75
"""Over a ball's flight, a dribbler is expected to keep this share of their pace,"""
PACE_TREND = 0.7
"""and to gain this share of what they have just gained."""
TOP_SECONDS = 0.3
"""A fall begins at the hand's highest place within this time,"""
FALL_DEPTH = 0.05
"""once it is this far below it,"""
SINKING_SPEED = 0.2
FALL_PAUSE = 0.22
"""and ends when it has risen as far again, or has sunk by less than those m/s for so many seconds."""

# What makes a fall a push, once the ball is in play.
PUSH_SPEED = 0.7  # m/s.
PUSH_DEPTH = 0.09
OWN_SHARE = 0.35  # Of the fall, that the arm makes and not the trunk.

# What makes a push so clear that it may start a ball.
CLEAR_SPEED = 1.0  # m/s.
CLEAR_DEPTH = 0.15
CLEAR_OWN_DEPTH = 0.12
CLEAR_UNDER_SHOULDER = 0.33  # A boxer's and a waver's hands stay higher than this.
CLEAR_OVER_SHOULDER = 0.2  # A hand that starts any higher is coming down from overhead.
ARM_SWING_SHARE = 0.45  # An arm swings if the other one makes this share of the opposite movement.
BOTH_ARMS_SHARE = 0.8  # Both arms are let fall if the other one makes this share of the same movement.

# What makes a clear push plain: it is nothing else that arms do.
PLAIN_SECONDS = 0.35  # From the top. An arm that is only lowered takes longer.
PLAIN_SLANT = 1.0  # Metres that the hand may go back for each that it goes down, since a punch is drawn back.
PLAIN_SWING = 0.07  # The other hand swings forward by less than this, if this one goes back at all.
FREE_HAND_HANGS = 0.42  # Under its shoulder. A runner and a boxer carry the other hand higher.
FREE_HAND_RESTS = 0.48  # With the other hand so low, a push is unmistakable.

# What makes a small or high push count, though it is not clear: the other hand keeps still.
STILL_SHARE = 0.4  # Of the pushing hand's fall, that the other may move.
LONE_UNDER_SHOULDER = 0.22
EVEN_RATIO = 1.4  # Of the longer period to the shorter, in a run of such pushes.

SHORTEST_CHANGE = 0.5
"""Seconds from a push to one of the other hand. A runner's arms change sooner."""
SHORTEST_PERIOD = 0.3
LONGEST_PERIOD = 1.35
USUAL_PERIOD = 0.75
"""Seconds from one push to the next."""
REMEMBERED_PUSHES = 4


@dataclass(frozen=True)
class _Sample:
    """A hand's `height` over the floor, and how far it `hangs` under its shoulder and is `ahead` of the pelvis."""

    time: float = 0.0
    height: float = 0.0
    hangs: float = 0.0
    ahead: float = 0.0


@dataclass
class Fall:
    """A hand's way down, so far. `top` and `other_top` are both hands as it began.

    It is graded as it goes, by the figures above. It `is_noted` in the rhythm, and `is_played` once it has sent a ball.
    """

    top: _Sample
    other_top: _Sample
    bottom: _Sample
    speed: float = 0.0
    depth: float = 0.0
    is_push: bool = False
    is_clear: bool = False
    is_plain: bool = False
    is_unmistakable: bool = False
    is_lone: bool = False
    is_noted: bool = False
    is_played: bool = False


class Hand:
    """`wrist` and its `velocity` are in the world. `fall` is None unless the hand is on its way down."""

    def __init__(self, side: str) -> None:
        self.side = side
        self.joint = f"{side}_hand"
        self.wrist = np.zeros(3)
        self.forearm = np.zeros(3)
        """The direction from the elbow to the wrist."""
        self.velocity = np.zeros(3)
        self.sample = _Sample()
        self.fall: Fall | None = None
        self._recent: deque[tuple[_Sample, _Sample]] = deque()
        """This hand and the other, since the last fall."""

    def follow_fall(self, other: "Hand", scale: float) -> None:
        now = self.sample
        if self.fall:
            has_risen = now.height - self.fall.bottom.height > FALL_DEPTH * scale
            if has_risen or now.time - self.fall.bottom.time > FALL_PAUSE:
                self.fall = None
        if not self.fall:
            self._recent.append((now, other.sample))
            while self._recent[0][0].time < now.time - TOP_SECONDS:
                self._recent.popleft()
            top, other_top = max(self._recent, key=lambda both: both[0].height)
            if top.height - now.height < FALL_DEPTH * scale:
                return
            self.fall = Fall(top, other_top, now)
            self._recent.clear()

        fall = self.fall
        if now.height < fall.bottom.height - SINKING_SPEED * (now.time - fall.bottom.time):
            fall.bottom = now
        fall.speed = max(fall.speed, -float(self.velocity[2]))
        fall.depth = fall.top.height - now.height
        if now.hangs > 0 and fall.speed > PUSH_SPEED and fall.depth > PUSH_DEPTH * scale:
            fall.is_push |= now.hangs - fall.top.hangs > OWN_SHARE * fall.depth
        if fall.is_push and not fall.is_clear and self._is_clear(fall, other, scale):
            fall.is_clear = True
            free_hand_hangs = (other.sample.hangs + fall.other_top.hangs) / 2 / scale
            strides = now.ahead < fall.top.ahead and other.sample.ahead - fall.other_top.ahead > PLAIN_SWING * scale
            fall.is_plain = self._is_brisk(fall) and free_hand_hangs > FREE_HAND_HANGS and not strides
            fall.is_unmistakable = fall.is_plain and free_hand_hangs > FREE_HAND_RESTS
        if fall.is_push and now.hangs > LONE_UNDER_SHOULDER * scale and self._is_brisk(fall):
            moved = hypot(other.sample.hangs - fall.other_top.hangs, other.sample.ahead - fall.other_top.ahead)
            fall.is_lone |= moved < STILL_SHARE * (now.hangs - fall.top.hangs)

    def _is_brisk(self, fall: Fall) -> bool:
        is_downward = fall.top.ahead - self.sample.ahead < PLAIN_SLANT * fall.depth
        return is_downward and self.sample.time - fall.top.time < PLAIN_SECONDS

    def _is_clear(self, fall: Fall, other: "Hand", scale: float) -> bool:
        own_depth = self.sample.hangs - fall.top.hangs
        is_strong = (
            fall.speed > CLEAR_SPEED and fall.depth > CLEAR_DEPTH * scale and own_depth > CLEAR_OWN_DEPTH * scale
        )
        is_low = self.sample.hangs > CLEAR_UNDER_SHOULDER * scale and fall.top.hangs > -CLEAR_OVER_SHOULDER * scale
        other_depth = other.sample.hangs - fall.other_top.hangs
        other_rises = other_depth < -ARM_SWING_SHARE * own_depth and other.sample.hangs < CLEAR_UNDER_SHOULDER * scale
        is_alone = other_depth < BOTH_ARMS_SHARE * own_depth and not other_rises
        # A runner's hand falls as it swings back, while the other swings forward.
        back_swing = fall.top.ahead - self.sample.ahead
        other_swing = other.sample.ahead - fall.other_top.ahead
        swings = back_swing > own_depth / 2 and other_swing > ARM_SWING_SHARE * back_swing
        return is_strong and is_low and is_alone and not swings


class Person:
    """The two `hands`, and the body's `place` and expected `travel` in the world. `facing` is a unit x + iy."""

    def __init__(self) -> None:
        self.hands = {side: Hand(side) for side in SIDES}
        self.place = np.zeros(3)
        self.travel = np.zeros(3)
        self.facing = 1 + 0j
        self._pace = np.zeros(3)
        self._earlier_pace = np.zeros(3)
        self._time: float | None = None

    def other(self, hand: Hand) -> Hand:
        return self.hands[opposite(hand.joint)[0]]

    def watch(self, time: float, pose: Take) -> float:
        """Take in a one-frame take. Gives the seconds since the last."""
        dt = 0.0 if self._time is None else time - self._time
        joints = pose.positions()[0]
        points = joints.tolist()  # Plain numbers are quicker than numpy, one at a time.
        place = np.array([*points[0][:2], 0.0])
        left, right = points[INDEX["l_shoulder"]], points[INDEX["r_shoulder"]]
        facing = complex(left[1] - right[1], right[0] - left[0])
        if dt > 0:
            share = 1 - exp(-dt / BODY_SMOOTHING)
            self._pace = self._pace + ((place - self.place) / dt - self._pace) * share
            self._earlier_pace = self._earlier_pace + (self._pace - self._earlier_pace) * share
            self.travel = KEPT_PACE * self._pace + PACE_TREND * (self._pace - self._earlier_pace)
            facing = self.facing + (facing / (abs(facing) or 1) - self.facing) * share
        self.facing = facing / abs(facing) if facing else self.facing
        self.place = place
        self._time = time

        for side, hand in self.hands.items():
            wrist = joints[INDEX[f"{side}_wrist"]]
            if dt > 0:
                hand.velocity += ((wrist - hand.wrist) / dt - hand.velocity) * (1 - exp(-dt / HAND_SMOOTHING))
            hand.wrist = wrist
            hand.forearm = (wrist - joints[INDEX[f"{side}_elbow"]]) / pose.skeleton.length(f"{side}_wrist")
            height = float(wrist[2] + hand.forearm[2] * pose.skeleton.length(hand.joint))
            hangs = float(joints[INDEX[f"{side}_shoulder"], 2]) - height
            hand.sample = _Sample(time, height, hangs, self.seen(wrist).real)
        for hand in self.hands.values():
            hand.follow_fall(self.other(hand), pose.skeleton.scale)
        return dt

    def seen(self, point: Array) -> complex:
        """A point as metres ahead + i metres to the left of the body."""
        return complex(point[0] - self.place[0], point[1] - self.place[1]) / self.facing

    def placed(self, seen: complex, height: float) -> Array:
        """Undo `seen`."""
        level = seen * self.facing
        return self.place + np.array([level.real, level.imag, height])


class _Push(NamedTuple):
    time: float
    side: str
    fall: Fall


class Rhythm:
    """The last few pushes. The next is expected a `period` after the last, which was at `time` by the hand `side`."""

    def __init__(self) -> None:
        self.time = -np.inf
        self.side = ""
        self.period = USUAL_PERIOD
        self._run: list[_Push] = []
        """The pushes that have followed on from each other."""

    @property
    def changes(self) -> int:
        """How many times in a row the latest pushes have changed hands."""
        latest_first = pairwise(reversed(self._run))
        return len(list(takewhile(lambda pair: pair[0].side != pair[1].side, latest_first)))

    @property
    def keeps_hand(self) -> bool:
        """Whether the last three pushes were by one hand."""
        return len(self._run) >= 3 and all(push.side == self.side for push in self._run[-3:])

    @property
    def is_dribble(self) -> bool:
        """Two plain pushes make one. So do three of one hand at an even pace, wherever the other is held."""
        if self.keeps_hand and all(push.fall.is_lone or push.fall.is_plain for push in self._run[-3:]):
            shorter, longer = sorted(self._gaps()[-2:])
            if longer < EVEN_RATIO * shorter:
                return True
        are_plain = len(self._run) >= 2 and all(push.fall.is_plain for push in self._run[-2:])
        return are_plain and not (self.changes and self._gaps()[-1] < SHORTEST_CHANGE)

    def ends_with(self, fall: Fall) -> bool:
        return bool(self._run) and self._run[-1].fall is fall

    def is_outdone_by(self, fall: Fall) -> bool:
        """Whether a fall is plain where the last push was not, as when that one only lowered an arm."""
        return fall.is_plain and bool(self._run) and not self._run[-1].fall.is_plain

    def note(self, time: float, side: str, fall: Fall) -> None:
        """A push that comes too soon after the last takes its place."""
        earlier = [push for push in self._run if time - push.time >= SHORTEST_PERIOD]
        if earlier and time - earlier[-1].time > LONGEST_PERIOD:
            earlier = []
        self._run = [*earlier, _Push(time, side, fall)][-REMEMBERED_PUSHES:]
        self.time = time
        self.side = side
        if earlier:
            self.period = median(self._gaps())

    def _gaps(self) -> list[float]:
        return [later.time - push.time for push, later in pairwise(self._run)]
