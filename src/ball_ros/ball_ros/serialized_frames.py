"""A TFMessage that is kept as its bytes. rclpy takes half a millisecond to convert the avatar's 67 transforms."""

import re
import struct
from collections.abc import Sequence

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from rclpy.serialization import serialize_message
from tf2_msgs.msg import TFMessage

from ball_motion.rotations import Array

STAMP = struct.Struct("=iI")
NUMBERS = struct.Struct("=7d")
"""As CDR lays out a Time and a Transform, in this machine's byte order."""
STAMP_MARK = (-2, 0xFEFDFCFB)
NUMBERS_MARK = (-1e308, -2e307, -3e307, -4e307, -5e307, -6e307, -7e307)
"""Values by which those are found in the bytes. They hold 0xFF, which no name in UTF-8 does."""


class SerializedFrames:
    """The middleware serializes the message once, for these pairs of parent and child. Only numbers change later."""

    def __init__(self, links: Sequence[tuple[str, str]]) -> None:
        marked = serialize_message(TFMessage(transforms=[_marked(parent, child) for parent, child in links]))
        self._bytes = np.frombuffer(marked, np.uint8).copy()
        self._stamp_bytes = _indices(marked, STAMP.pack(*STAMP_MARK))
        self._number_bytes = _indices(marked, NUMBERS.pack(*NUMBERS_MARK))

    def encode(self, stamp: Time, transforms: Array) -> bytes:
        """Give what a publisher of TFMessage can send. `transforms` (links, 7) are translations and quaternions."""
        self._bytes[self._stamp_bytes] = np.frombuffer(STAMP.pack(stamp.sec, stamp.nanosec), np.uint8)
        self._bytes[self._number_bytes] = np.ascontiguousarray(transforms, dtype=float).view(np.uint8)
        return self._bytes.tobytes()


def _marked(parent: str, child: str) -> TransformStamped:
    frame = TransformStamped(child_frame_id=child)
    frame.header.frame_id = parent
    frame.header.stamp.sec, frame.header.stamp.nanosec = STAMP_MARK
    translation = frame.transform.translation
    rotation = frame.transform.rotation
    translation.x, translation.y, translation.z, rotation.x, rotation.y, rotation.z, rotation.w = NUMBERS_MARK
    return frame


def _indices(data: bytes, mark: bytes) -> Array:
    """Give the index of each byte of a mark, wherever it occurs: (occurrences, bytes)."""
    starts = np.array([found.start() for found in re.finditer(re.escape(mark), data)])
    return starts[:, None] + np.arange(len(mark))
