"""Seeing a keep-up's stroke as it begins: a foot or a knee that lifts, or a dip of the knees under a header."""

from cmath import phase, rect
from dataclasses import dataclass
from enum import Enum
from math import exp, inf

from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, Skeleton
from ball_motion.take import Take

# Lengths are metres on the standard avatar.
LIFTED = 0.1
"""A sole that is higher has begun a stroke. A walker's clears the floor by less, and so does a camera's noise."""
LOWERED = 0.06
LIFTED_AGAIN = 0.09
"""A foot that is kept off the floor begins another stroke when it has risen by this much."""
LIFT_SECONDS = 0.11
"""From there to the top of the stroke."""
LANDING_SECONDS = 0.28
"""A foot that is up again sooner than this after its top has only bounced."""
PAST_TOP = 0.03
"""A sole that has sunk by this much is on its way down."""
KNEE_DROP = 0.15
"""A knee plays if it is less far below its hip, ahead of it, and with the foot hanging behind it."""
KNEE_SOLE = 0.16
KNEE_AHEAD = 0.32
SHIN_BEHIND = 0.04
HALF_STANCE = 0.1
CLEAR_REACH = 0.22
CLEAR_HEIGHT = 0.2
"""A clear stroke takes the toe this far ahead or aside, or this high and not behind, where a runner's is highest."""

DIPPED = 0.085
"""A pelvis that has sunk by this much is loading a header."""
LEAST_DIP = 0.04
FACE_CREDIT = 0.08
"""A face that is turned straight up would count for this much of the dip, and one turned down against it."""
CLEAR_FACE = 0.2
"""The sine of the face's elevation in a clear header. A squat has a level face."""
DIP_SECONDS = 0.34
"""From the dip to the touch."""

SHORTEST_BEAT = 0.3
"""Seconds. Nobody strikes twice in less."""
SETTLING_SECONDS = 0.3
"""The stance follows the pelvis this slowly, which takes out the sway of a stroke."""
DRIFTING_SECONDS = 3.0
"""The drift is averaged over a few strokes."""
SINKING_SECONDS = 4.0
"""The standing height follows a sinking pelvis this slowly."""
WALKING_SPEED = 0.45
WALKING_SECONDS = 0.7
"""The m/s of the stance, averaged over about this long, above which a lifted foot is only a step."""


class Part(Enum):
    FOOT = "foot"
    KNEE = "knee"
    HEAD = "head"


@dataclass
class Stroke:
    """It is reported as it begins, and filled in until it `is_settled`. `top` is the second of the person's touch.

    `side` is empty for the head. `toe` is where the foot was when highest, as metres ahead + i * left of the stance.
    A stroke that `is_clear` is hard to take for anything else. `place` is the stance's, as x + iy.
    """

    part: Part
    side: str
    top: float
    place: complex
    toe: complex = 0j
    height: float = 0.0
    is_clear: bool = False
    is_settled: bool = False


class StrokeWatch:
    """`place` (x + iy) and `heading` (radians) are the person's stance, and `soles` (2,) the feet's heights."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._size = skeleton.scale
        self.place = 0j
        self.heading = 0.0
        self.soles = [0.0, 0.0]
        self._velocity = 0j
        self._drift = 0j
        self._standing_height = 0.0
        self._time = -inf
        self._last_top = -inf
        self._lifts: dict[str, Stroke] = {}
        self._troughs = dict.fromkeys(SIDES, inf)
        """The lowest that each sole has been since the top of its last lift."""
        self._header: Stroke | None = None

    @property
    def is_walking(self) -> bool:
        return abs(self._velocity) > WALKING_SPEED * self._size

    def in_world(self, offset: complex) -> complex:
        """The place that is so many metres ahead + i * left of the stance."""
        return self.place + offset * rect(1, self.heading)

    def drift(self, second: float) -> complex:
        """How far the stance will have moved by a second, as x + iy. Few people stay on one spot."""
        return self._drift * (second - self._time + SETTLING_SECONDS)

    def step(self, time: float, pose: Take) -> Stroke | None:
        """Gives a stroke at the step at which it begins."""
        positions = pose.positions()
        self._follow_stance(time, pose)
        self.soles = (feet.sole_heights(pose, positions)[0] / self._size).tolist()
        begun = [self._watch_leg(time, side, sole, positions[0]) for side, sole in zip(SIDES, self.soles)]
        begun.append(self._watch_head(time, pose))
        for stroke in begun:
            if stroke and stroke.top - self._last_top >= SHORTEST_BEAT and not self.is_walking:
                self._last_top = stroke.top
                return stroke
        return None

    def _follow_stance(self, time: float, pose: Take) -> None:
        seconds = time - self._time
        self._time = time
        share = 1 - exp(-seconds / SETTLING_SECONDS)
        x, y, height = pose.root[0].tolist()
        step = (complex(x, y) - self.place) * share
        self.place += step
        if seconds > 0:
            self._velocity += (step / seconds - self._velocity) * (1 - exp(-seconds / WALKING_SECONDS))
            self._drift += (step / seconds - self._drift) * (1 - exp(-seconds / DRIFTING_SECONDS))
        self.heading += phase(rect(1, float(rot.heading(pose.rotations[0, 0])) - self.heading)) * share
        if height < self._standing_height:
            share = 1 - exp(-seconds / SINKING_SECONDS)
        self._standing_height += (height - self._standing_height) * share

    def _watch_leg(self, time: float, side: str, sole: float, joints: Array) -> Stroke | None:
        stroke = self._lifts.get(side)
        if stroke is None or (time > stroke.top + LANDING_SECONDS and sole > self._troughs[side] + LIFTED_AGAIN):
            if sole - min(self.soles) < LIFTED:
                return None
            self._troughs[side] = inf
            stroke = self._lifts[side] = Stroke(Part.FOOT, side, time + LIFT_SECONDS, self.place)
            self._fill_in(stroke, sole, joints)
            return stroke
        if sole < stroke.height - PAST_TOP or time > stroke.top + LIFT_SECONDS:
            stroke.is_settled = True
            self._troughs[side] = min(self._troughs[side], sole)
        elif sole > stroke.height and not stroke.is_settled:
            self._fill_in(stroke, sole, joints)
        if sole < LOWERED and time > stroke.top + LANDING_SECONDS:
            del self._lifts[side]
        return None

    def _fill_in(self, stroke: Stroke, sole: float, joints: Array) -> None:
        """By the highest pose so far."""
        hip, knee, ankle, toe = (joints[INDEX[f"{stroke.side}_{part}"]] for part in ("hip", "knee", "ankle", "toe"))
        into_stance = rect(1 / self._size, -self.heading)
        thigh = complex(*(knee - hip)[:2]) * into_stance
        shin = complex(*(ankle - knee)[:2]) * into_stance
        is_raised = hip[2] - knee[2] < KNEE_DROP * self._size and thigh.real > KNEE_AHEAD
        is_hanging = sole > KNEE_SOLE and shin.real < -SHIN_BEHIND
        stroke.part = Part.KNEE if is_raised and is_hanging else Part.FOOT
        stroke.height = sole
        stroke.toe = (complex(*toe[:2]) - self.place) * into_stance
        is_out = max(stroke.toe.real, abs(stroke.toe.imag) - HALF_STANCE) > CLEAR_REACH
        stroke.is_clear = is_out or (sole > CLEAR_HEIGHT and stroke.toe.real > 0)

    def _watch_head(self, time: float, pose: Take) -> Stroke | None:
        dip = (self._standing_height - pose.root[0, 2]) / self._size
        if dip < LEAST_DIP and not self._header:
            return None
        face = float(rot.rotate(pose.rotations[0, INDEX["head"]], rot.FORWARD)[2])
        if self._header:
            self._header.is_clear |= face > CLEAR_FACE
            self._header.is_settled = self._header.is_clear or time > self._header.top
            if dip < LEAST_DIP and time > self._header.top:
                self._header = None
        elif dip + FACE_CREDIT * face > DIPPED and max(self.soles) < LIFTED:
            self._header = Stroke(Part.HEAD, "", time + DIP_SECONDS, self.place)
            return self._header
        return None
