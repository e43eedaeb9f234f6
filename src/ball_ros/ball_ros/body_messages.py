"""A tracked body as its message, and back."""

from array import array
from functools import lru_cache

import numpy as np
from ball_msgs.msg import TrackedBody as TrackedBodyMessage

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS
from ball_motion.tracked_body import POINT_INDEX, POINTS, TrackedBody
from ball_ros.convert import to_stamp
from ball_ros.errors import BadMessageError

FURTHEST = 200.0
"""Metres from the origin. This is more than a sports hall, and less than a body that is given in millimetres."""
WIDEST = 5.0
"""Metres between two points of one person, along any axis. A body that is given in centimetres is wider."""


def encode_body(body: TrackedBody, stamp: int, frame: str = "") -> TrackedBodyMessage:
    """`stamp` is in nanoseconds. Only the points that the sensor gives are sent."""
    given = np.flatnonzero(body.confidences > 0)
    message = TrackedBodyMessage(names=[POINTS[index] for index in given.tolist()], placed=body.is_placed)
    message.header.stamp = to_stamp(stamp)
    message.header.frame_id = frame
    message.positions = _doubles(body.positions[given])
    message.confidences = _doubles(body.confidences[given])
    if body.rotations is not None:
        orientations = np.zeros((len(POINTS), 4))
        orientations[: len(JOINTS)] = np.where(np.isnan(body.rotations), 0, body.rotations)
        message.orientations = _doubles(orientations[given])
    return message


def decode_body(message: TrackedBodyMessage) -> TrackedBody:
    """A point that is not finite, or has no confidence, counts as not given. So does an orientation of zeros."""
    count = len(message.names)
    if not count:
        return TrackedBody.nobody()
    indices = _indices(tuple(message.names))
    if len(message.positions) != 3 * count:
        raise BadMessageError("it must hold three positions (x, y, z) for each name")
    if len(message.confidences) not in (0, count):
        raise BadMessageError("it must hold one confidence for each name, or none")
    if len(message.orientations) not in (0, 4 * count):
        raise BadMessageError("it must hold four orientations (x, y, z, w) for each name, or none")

    points = np.frombuffer(message.positions).reshape(count, 3)
    sureness = np.frombuffer(message.confidences) if len(message.confidences) else np.ones(count)
    is_given = np.isfinite(points).all(axis=1) & (sureness > 0)
    points = points[is_given]
    if not len(points):
        return TrackedBody.nobody()
    if any(_is_too_large(coordinates) for coordinates in points.T.tolist()):
        raise BadMessageError("its positions are too large for a person; give them in metres")

    given = indices[is_given]
    positions = np.full((len(POINTS), 3), np.nan)
    positions[given] = points
    confidences = np.zeros(len(POINTS))
    confidences[given] = np.minimum(sureness[is_given], 1)
    rotations = None
    if len(message.orientations):
        rotations = _joint_rotations(given, np.frombuffer(message.orientations).reshape(count, 4)[is_given])
    return TrackedBody(positions, confidences, rotations, message.placed)


def _is_too_large(coordinates: list[float]) -> bool:
    """Along one axis. Plain numbers are quicker than numpy for so few."""
    least = min(coordinates)
    most = max(coordinates)
    return max(-least, most) > FURTHEST or most - least > WIDEST


def _doubles(values: Array) -> "array[float]":
    return array("d", values.astype(float).tobytes())


@lru_cache(maxsize=64)  # A sensor sends the same few lists of names again and again.
def _indices(names: tuple[str, ...]) -> Array:
    for name in names:
        if name not in POINT_INDEX:
            raise BadMessageError(f"it names the point {name[:40]!r}; the points are {', '.join(POINTS)}")
    if len(set(names)) < len(names):
        raise BadMessageError("it names a point twice")
    return np.array([POINT_INDEX[name] for name in names])


def _joint_rotations(indices: Array, orientations: Array) -> Array | None:
    """Return (joints, 4) with NaN where there is none, or None if no joint has one."""
    is_given = (indices < len(JOINTS)) & np.isfinite(orientations).all(axis=1) & orientations.any(axis=1)
    if not is_given.any():
        return None
    lengths = rot.norm(orientations[is_given].clip(-2, 2))
    if abs(lengths - 1).max() > 0.01:
        raise BadMessageError("it holds a quaternion that is not of unit length")
    rotations = np.full((len(JOINTS), 4), np.nan)
    rotations[indices[is_given]] = orientations[is_given] / lengths[:, None]
    return rotations
