"""Messages to arrays and back. A time is in seconds after an `origin` in nanoseconds, which keeps it exact."""

from array import array
from collections.abc import Sequence
from math import isfinite
from typing import Any

import numpy as np
from ball_msgs.msg import AvatarPose
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Pose, Quaternion, Twist
from std_msgs.msg import Header

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take
from ball_ros.errors import BadMessageError
from ball_ros.node import WORLD

NOT_FINITE = "it holds a number that is not finite"


def to_stamp(origin: int, seconds: float = 0.0) -> Time:
    whole, part = divmod(origin + round(seconds * 1e9), 10**9)
    return Time(sec=whole, nanosec=part)


def nanoseconds(stamp: Time) -> int:
    return stamp.sec * 10**9 + stamp.nanosec


def to_header(origin: int, seconds: float = 0.0) -> Header:
    return Header(stamp=to_stamp(origin, seconds), frame_id=WORLD)


def filled(message: Any, values: Sequence[float] | Array) -> Any:
    """A Point, Vector3 or Quaternion, with its fields set."""
    for field, value in zip("xyzw", values.tolist() if isinstance(values, np.ndarray) else values):
        setattr(message, field, float(value))
    return message


def to_pose(position: Array, rotation: Array) -> Pose:
    return filled_pose(Pose(), position, rotation)


def filled_pose(pose: Pose, position: Array, rotation: Array) -> Pose:
    """A message makes all its parts when it is made, so filling those is twice as fast as giving it new ones."""
    filled(pose.position, position)
    filled(pose.orientation, rotation)
    return pose


def to_twist(velocity: Array, spin: Array) -> Twist:
    return filled_twist(Twist(), velocity, spin)


def filled_twist(twist: Twist, velocity: Array, spin: Array) -> Twist:
    filled(twist.linear, velocity)
    filled(twist.angular, spin)
    return twist


def to_array(message: Any) -> Array:
    """Of a Point, Vector3 or Quaternion."""
    values = [message.x, message.y, message.z]
    if hasattr(message, "w"):
        values.append(message.w)
    return _finite_array(values)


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
        raise BadMessageError(NOT_FINITE)
    return values


def _finite_array(values: Sequence[float]) -> Array:
    """For a few numbers, this is faster than `finite`."""
    if not all(map(isfinite, values)):
        raise BadMessageError(NOT_FINITE)
    return np.asarray(values, dtype=float)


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
        return self.as_take(*self.arrays(message), fps)

    def arrays(self, message: AvatarPose) -> tuple[Array, Array]:
        """The first half of `decode`: checked positions (joints, 3) and rotations (joints, 4) in the world."""
        count = len(JOINTS)
        if tuple(message.names) != JOINTS or (len(message.positions), len(message.orientations)) != (
            3 * count,
            4 * count,
        ):
            raise BadMessageError("it does not hold the avatar's joints, in order")
        positions = _finite_array(message.positions).reshape(count, 3)
        rotations = _finite_array(message.orientations).reshape(count, 4)
        if abs(rot.dot(rotations, rotations) - 1).max() > 0.01:
            raise BadMessageError("it holds a quaternion that is not of unit length")
        return positions, rotations

    def as_take(self, positions: Array, rotations: Array, fps: float = 60.0) -> Take:
        if abs(self._skeleton.positions(positions[0], rotations) - positions).max() > 1e-4:
            self._skeleton = Skeleton.of_pose(positions, rotations)
        return Take(self._skeleton, positions[None, 0], rotations[None], fps)
