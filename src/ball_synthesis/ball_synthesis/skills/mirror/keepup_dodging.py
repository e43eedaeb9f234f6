"""The avatar's hands, knees and face keep out of a football's way, as a person who feels no ball cannot make them."""

from math import exp, hypot, inf, radians
from typing import NamedTuple

from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES
from ball_motion.take import Take

HAND_WAY = (-0.22, 0.16)
"""Metres ahead and outward by which a hand gives way at most."""
KNEE_SWIVEL = radians(60)
"""The most by which a knee turns out, about the line from the hip to the ankle."""
LEAN = radians(22)
"""The most by which the back leans away."""
LAG_SECONDS = 0.05
UNSEEN = 0.002
"""A joint that gives way by a smaller share is left alone."""


class _Room(NamedTuple):
    """A joint gives way fully to a ball within `near` metres along the floor and `level` metres in height.

    It ignores one beyond `far` or `apart`. The ball falls fast, so the heights are wide.
    """

    near: float
    far: float
    level: float = 0.4
    apart: float = 0.95

    def threat(self, x: float, y: float, z: float) -> float:
        """From 0 to 1, for a ball that is so many metres from the joint."""
        closeness = (self.far - hypot(x, y)) / (self.far - self.near)
        if closeness <= 0:
            return 0.0
        return float(curves.ease(closeness) * curves.ease((self.apart - abs(z)) / (self.apart - self.level)))


_ROOMS = {"head": _Room(near=0.2, far=0.36)}
for _side in SIDES:
    _ROOMS[f"{_side}_hand"] = _Room(near=0.14, far=0.32)
    _ROOMS[f"{_side}_knee"] = _Room(near=0.12, far=0.28)


class Dodging:
    """It is applied before the touches, which override it, and it watches the pose that is shown after them."""

    def __init__(self) -> None:
        self._shares = dict.fromkeys(_ROOMS, 0.0)
        self._time = -inf

    def watch(self, time: float, shown: Take, centre: Array | None) -> None:
        """`centre` (3,) is the ball's, or None while it is out of play."""
        catching_up = 1 - exp((self._time - time) / LAG_SECONDS)
        self._time = time
        offsets = None if centre is None else (centre - shown.positions()[0]).tolist()
        for joint, room in _ROOMS.items():
            threat = room.threat(*offsets[INDEX[joint]]) if offsets else 0.0
            self._shares[joint] += (threat - self._shares[joint]) * catching_up

    def apply(self, pose: Take, heading: float) -> None:
        """Edit a one-frame take."""
        shares = {joint: share for joint, share in self._shares.items() if share > UNSEEN}
        if not shares:
            return
        joints = pose.positions()[0]
        yaw = rot.about(rot.UP, heading)
        ahead, left = rot.rotate(yaw, rot.FORWARD), rot.rotate(yaw, rot.LEFT)
        for side in SIDES:
            if share := shares.get(f"{side}_hand"):
                arm = joints[INDEX[f"{side}_hand"]] - joints[INDEX[f"{side}_shoulder"]]
                way = ahead * HAND_WAY[0] + left * HAND_WAY[1] * SIDE_SIGN[side]
                ik.turn_joint(pose, f"{side}_shoulder", rot.between(arm, arm + way * share)[None])
            if share := shares.get(f"{side}_knee"):
                axis = rot.unit(joints[INDEX[f"{side}_hip"]] - joints[INDEX[f"{side}_ankle"]])
                bones = [INDEX[f"{side}_hip"], INDEX[f"{side}_knee"]]
                swivel = rot.about(axis, KNEE_SWIVEL * SIDE_SIGN[side] * share)
                pose.rotations[0, bones] = rot.multiply(swivel, pose.rotations[0, bones])
        if share := shares.get("head"):
            ik.turn_joint(pose, "spine", rot.about(left, -LEAN * share)[None])
