"""What the avatar adds to a person's pose, so that its foot, knee or head is under the ball at the touch.

Each touch eases in from the person's pose and back into it. Lengths that are named here are metres on the standard
avatar.
"""

from abc import ABC, abstractmethod
from functools import lru_cache
from math import acos, asin, atan2, cos, hypot, radians, sin, sqrt

import numpy as np

from ball_analysis.surfaces import top_surface
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.body import SHOE_RADIUS
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES, TOE_HEIGHT, Skeleton, below, both
from ball_motion.take import Take
from ball_physics.balls import FOOTBALL

FOOT_DISTANCE = 0.64
"""Along the floor, from the hip to a ball that falls past the knee onto the foot."""
KNEE_DISTANCE = 0.45
KNEECAP = 0.09
"""A ball that is further off, or nearer, by up to this much can still be played by the knee."""
MOST_LEAN = 0.14
"""The hips move by up to this much to make that distance."""
HIGHEST_HIP = 0.875
"""A higher hip would pull the standing foot off the floor."""
SINK_PER_LEAN = 0.2
STRETCH = 0.96
"""The share of its length to which a leg reaches out."""
THIGH_RADIUS = 0.06
ON_TOP = 0.4
"""The sine of the least elevation at which a ball is on top of a thigh, and not beside it."""
SHIN_TILT = radians(15)
"""Under a raised knee, the shin hangs back by this much, and the foot points down by FOOT_DROOP."""
FOOT_DROOP = radians(35)
HEADER_PITCHES = {"spine": -3, "chest": -7, "neck": -28, "head": -54}
"""Degrees forward. The back is arched, and the forehead is on top."""
HEADER_PELVIS = 0.855

_HIPS = both("hip")
_ANKLES = both("ankle")
_TRUNK = [INDEX[joint] for joint in HEADER_PITCHES]
_ARMS = np.concatenate([below(f"{side}_clavicle") for side in SIDES])


def _ease(share: float) -> float:
    """`curves.ease` for one number, at a tenth of its cost."""
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


class Touch(ABC):
    """It meets the ball's `centre` (3,) at the second `time`, with the `joint` that a contact should name.

    It is made from the pose at the second `now`, and the `heading` of the person's stance.
    """

    joint: str
    easing_seconds = 0.2
    lead_seconds = 0.36
    """It begins no sooner than this before the ball comes."""
    hold_seconds = 0.02
    return_seconds = 0.27
    flick_speed = 1.5
    """m/s at which the part rises through the ball. It dips before, and follows through, within `flick_seconds`."""
    flick_seconds = 0.16

    def __init__(self, now: float, time: float, centre: Array) -> None:
        self.time = time
        self.centre = centre
        self._begin = max(now, time - self.lead_seconds)
        self._easing = min(self.easing_seconds, time - self._begin)
        self.end = time + self.hold_seconds + self.return_seconds

    def apply(self, time: float, pose: Take) -> None:
        """Edit a one-frame take."""
        coming = (time - self._begin) / self._easing
        going = (self.end - time) / self.return_seconds
        if min(coming, going) > 0:
            rise = self.flick_speed * float(curves.push(np.array(time - self.time), self.flick_seconds))
            self._pose(pose, min(coming, going), rot.UP * rise)

    @abstractmethod
    def _pose(self, pose: Take, progress: float, flick: Array) -> None:
        """`progress` runs from 0, which leaves the person's pose, to 1 or more, where the part is at the ball."""


class _LegTouch(Touch):
    """The playing hip is held at one place. The other foot, if it stands, stays there meanwhile."""

    distance: float
    travel_lag = 0.15
    """The share of the progress that a foot only rises or sinks, so that it leaves and meets the floor from above."""

    def __init__(self, now: float, time: float, centre: Array, pose: Take, side: str, *, holds_other: bool) -> None:
        super().__init__(now, time, centre)
        self.side = side
        self._leg = SIDES.index(side)
        size = pose.skeleton.scale
        joints = pose.positions()[0]
        self._standing = joints[_ANKLES[1 - self._leg]] if holds_other else None

        hip = joints[_HIPS[self._leg]]
        line = (centre - hip) * [1, 1, 0]
        self._toward = rot.unit(line)
        excess = float(rot.norm(line)) - self.distance * size
        lean = min(max(excess, -MOST_LEAN * size), MOST_LEAN * size)
        self.beyond = (excess - lean) / size
        """How far off the ball still is, after the hips have leant. It is negative for one that is too near."""
        self._hip = hip + self._toward * lean
        self._hip[2] = min(hip[2], HIGHEST_HIP * size) - SINK_PER_LEAN * abs(lean)

    def _pose(self, pose: Take, progress: float, flick: Array) -> None:
        weight = _ease(progress)
        travel = _ease((progress - self.travel_lag) / (1 - self.travel_lag))
        joints = pose.positions()[0]
        ankles = joints[_ANKLES]
        shift = (self._hip - joints[_HIPS[self._leg]]) * weight
        pose.root[0] += shift
        ankle = self._turn_leg(pose, weight) + flick
        ankles[self._leg] += (ankle - ankles[self._leg]) * [travel, travel, weight]
        if self._standing is not None:
            ankles[1 - self._leg] += (self._standing - ankles[1 - self._leg]) * weight
        ik.reach_legs(pose, (ankles - joints[_HIPS] - shift)[None])

    @abstractmethod
    def _turn_leg(self, pose: Take, weight: float) -> Array:
        """Turn the leg's joints by a share of what the touch needs, and give the ankle's place at the touch."""


class FootTouch(_LegTouch):
    """The foot is laid level, pointing at the ball. It keeps the person's roll, so an inside kick stays one."""

    distance = FOOT_DISTANCE

    def __init__(self, now: float, time: float, centre: Array, pose: Take, side: str, *, holds_other: bool) -> None:
        super().__init__(now, time, centre, pose, side, holds_other=holds_other)
        self.joint = f"{side}_toe"
        self._ankle = INDEX[f"{side}_ankle"]
        # The ball lands on the shoe over the toe joint. The instep rises a little above that.
        self._shoe = pose.skeleton.offsets[INDEX[self.joint]] + rot.UP * (SHOE_RADIUS - TOE_HEIGHT)
        self._under_ball = centre - rot.UP * (FOOTBALL.radius + SHOE_RADIUS + 0.005)

        # The standing knee bends for a ball that is low and far.
        ankle = self._under_ball - self._toward * self._shoe[0] - rot.UP * self._shoe[2]
        along = float(rot.norm((ankle - self._hip)[:2]))
        drop = sqrt(max((STRETCH * pose.skeleton.leg_length) ** 2 - along**2, 0.0))
        self._hip[2] = min(self._hip[2], ankle[2] + drop)

    def _turn_leg(self, pose: Take, weight: float) -> Array:
        foot = pose.rotations[0, self._ankle]
        level = rot.multiply(rot.between(rot.rotate(foot, rot.FORWARD), self._toward), foot)
        joints = slice(self._ankle, self._ankle + 2)
        pose.rotations[0, joints] = rot.blend(pose.rotations[0, joints], level, weight)
        return self._under_ball - rot.rotate(level, self._shoe)


class KneeTouch(_LegTouch):
    """The thigh points at the ball, and passes just under it."""

    distance = KNEE_DISTANCE
    flick_speed = 1.2

    def __init__(self, now: float, time: float, centre: Array, pose: Take, side: str, *, holds_other: bool) -> None:
        super().__init__(now, time, centre, pose, side, holds_other=holds_other)
        self.joint = f"{side}_knee"
        skeleton = pose.skeleton
        thigh = skeleton.length(self.joint)
        apart = FOOTBALL.radius + THIGH_RADIUS * skeleton.scale
        along = float(rot.norm((centre - self._hip)[:2]))
        above = centre[2] - self._hip[2]
        distance = hypot(along, above)
        if distance < hypot(thigh, apart):
            under = asin(min(apart / distance, 1.0))
        else:  # It is beyond the thigh, and meets the kneecap.
            under = acos(min((distance**2 + thigh**2 - apart**2) / (2 * distance * thigh), 1.0))
        elevation = atan2(above, along) - under

        pitches = np.array([-elevation - np.pi / 2, SHIN_TILT, FOOT_DROOP, FOOT_DROOP])
        yaw = rot.about(rot.UP, atan2(self._toward[1], self._toward[0]))
        self._rotations = rot.multiply(yaw, rot.about(rot.LEFT, pitches))
        knee = self._hip + thigh * (self._toward * cos(elevation) + rot.UP * sin(elevation))
        self._ankle = knee + rot.rotate(self._rotations[1], skeleton.offsets[INDEX[f"{side}_ankle"]])

    def _turn_leg(self, pose: Take, weight: float) -> Array:
        leg = below(f"{self.side}_hip")
        pose.rotations[0, leg] = rot.blend(pose.rotations[0, leg], self._rotations, weight)
        return self._ankle


class HeadTouch(Touch):
    """The back arches early and stays so, out of the way of a ball that rises and falls past the face."""

    joint = "head"
    easing_seconds = 0.3
    lead_seconds = 0.66
    hold_seconds = 0.3
    return_seconds = 0.4
    flick_speed = 0.55
    flick_seconds = 0.3

    def __init__(self, now: float, time: float, centre: Array, pose: Take, heading: float) -> None:
        super().__init__(now, time, centre)
        header = _header(pose.skeleton)[0].placed(heading, 0j)
        self._trunk = header.rotations[0, _TRUNK]
        self._head = centre - (forehead(pose.skeleton, heading) - header.position("head")[0])

    def _pose(self, pose: Take, progress: float, flick: Array) -> None:
        weight = _ease(progress)
        joints = pose.positions()[0]
        rotations = pose.rotations[0]
        chest = rotations[INDEX["chest"]].copy()
        rotations[_TRUNK] = rot.blend(rotations[_TRUNK], self._trunk, weight)
        turn = rot.multiply(rotations[INDEX["chest"]], rot.inverse(chest))
        rotations[_ARMS] = rot.multiply(turn, rotations[_ARMS])
        shift = (self._head + flick - pose.position("head")[0]) * weight
        pose.root[0] += shift
        ik.reach_legs(pose, (joints[_ANKLES] - joints[_HIPS] - shift)[None])


def thigh_under(pose: Take, centre: Array) -> str:
    """The side of the thigh on top of which a ball at `centre` (3,) lies, if there is one."""
    joints = pose.positions()[0]
    for side in SIDES:
        hip = joints[INDEX[f"{side}_hip"]]
        thigh = joints[INDEX[f"{side}_knee"]] - hip
        along = min((centre - hip) @ thigh / (thigh @ thigh), 1.0)
        away = centre - hip - along * thigh
        distance = float(rot.norm(away))
        if distance < FOOTBALL.radius + THIGH_RADIUS * pose.skeleton.scale and away[2] > ON_TOP * distance:
            return side
    return ""


def forehead(skeleton: Skeleton, heading: float) -> Array:
    """The centre (3,) of a ball that is being headed by someone whose pelvis is over the origin."""
    return rot.rotate(rot.about(rot.UP, heading), _header(skeleton)[1])


@lru_cache(maxsize=8)
def _header(skeleton: Skeleton) -> tuple[Take, Array]:
    """The trunk's pose in a header at the origin, facing +x, and the ball's centre."""
    rotations = np.tile(rot.IDENTITY, (1, len(JOINTS), 1))
    rotations[0, _TRUNK] = rot.about(rot.LEFT, np.radians(list(HEADER_PITCHES.values())))
    pose = Take(skeleton, rot.UP[None] * HEADER_PELVIS * skeleton.scale, rotations, fps=1.0)
    return pose, pose.point("head", top_surface(pose, "head", FOOTBALL.radius).grip)[0]
