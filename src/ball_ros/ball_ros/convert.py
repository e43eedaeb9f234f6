"""Messages to arrays and back. A time is in seconds after an `origin` in nanoseconds, which keeps it exact."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from ball_msgs.msg import AvatarPose
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, Quaternion, Twist, Vector3
from std_msgs.msg import Header

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take
from ball_ros.errors import BadMessageError
from ball_ros.node import WORLD


def to_stamp(origin: int, seconds: float = 0.0) -> Time:
    whole, part = divmod(origin + round(seconds * 1e9), 10**9)
    return Time(sec=whole, nanosec=part)


def nanoseconds(stamp: Time) -> int:
    return stamp.sec * 10**9 + stamp.nanosec


def to_header(origin: int, seconds: float = 0.0) -> Header:
    return Header(stamp=to_stamp(origin, seconds), frame_id=WORLD)


def filled(message: Any, values: Sequence[float] | Array) -> Any:
    """A Point, Vector3 or Quaternion, with its fields set."""
    for field, value in zip("xyzw", values):
        setattr(message, field, float(value))
    return message


def to_pose(position: Array, rotation: Array) -> Pose:
    return Pose(position=filled(Point(), position), orientation=filled(Quaternion(), rotation))


def to_twist(velocity: Array, spin: Array) -> Twist:
    return Twist(linear=filled(Vector3(), velocity), angular=filled(Vector3(), spin))


def to_array(message: Any) -> Array:
    """Of a Point, Vector3 or Quaternion."""
    return finite(np.array([getattr(message, field) for field in "xyzw" if hasattr(message, field)]))


def to_rotation(message: Quaternion) -> Array:
    rotation = to_array(message)
    squared_length = rotation @ rotation
    if abs(squared_length - 1) > 0.01:
        raise BadMessageError("it holds a quaternion that is not of unit length")
    return rotation / squared_length**0.5


def check_in_world(header: Header) -> None:
    """A header that names no frame is taken to mean the world."""
    if header.frame_id not in ("", WORLD):
        raise BadMessageError(f"its frame must be {WORLD}")


def finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise BadMessageError("it holds a number that is not finite")
    return values


class PoseCodec:
    """Turns one-frame takes into AvatarPose and back. It keeps one Skeleton for as long as the proportions stay."""

    def __init__(self) -> None:
        self._message = AvatarPose(names=list(JOINTS))
        self._message.header.frame_id = WORLD
        self._skeleton = Skeleton.standard()

    def encode(self, pose: Take, stamp: Time) -> AvatarPose:
        """The message is reused by the next call."""
        self._message.header.stamp = stamp
        self._message.positions = array("d", pose.positions().tobytes())
        self._message.orientations = array("d", pose.rotations.tobytes())
        return self._message

    def decode(self, message: AvatarPose, fps: float = 60.0) -> Take:
        count = len(JOINTS)
        if tuple(message.names) != JOINTS or (len(message.positions), len(message.orientations)) != (
            3 * count,
            4 * count,
        ):
            raise BadMessageError("it does not hold the avatar's joints, in order")
        positions = finite(np.frombuffer(message.positions)).reshape(count, 3)
        rotations = finite(np.frombuffer(message.orientations)).reshape(count, 4)
        if abs(rot.dot(rotations, rotations) - 1).max() > 0.01:
            raise BadMessageError("it holds a quaternion that is not of unit length")
        if abs(self._skeleton.positions(positions[0], rotations) - positions).max() > 1e-4:
            self._skeleton = Skeleton.of_pose(positions, rotations)
        return Take(self._skeleton, positions[None, 0], rotations[None], fps)
