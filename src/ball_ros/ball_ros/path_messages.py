"""The places of a nav_msgs/Path, straight from its bytes.

rclpy makes six objects for each pose and holds the interpreter meanwhile, which is seconds for a planner's long path.
"""

import struct

import numpy as np

from ball_motion.rotations import Array
from ball_ros.convert import finite
from ball_ros.errors import BadMessageError

_PREAMBLE_BYTES = 4
_STAMP_BYTES = 8
_POSE_BYTES = 7 * 8


def decode_path(data: bytes) -> Array:
    """Each pose's place on the floor, as x + iy. In CDR, a number's offset is a multiple of its own size."""
    order = "<" if data[1] % 2 else ">"
    read_count = struct.Struct(f"{order}I").unpack_from
    read_place = struct.Struct(f"{order}2d").unpack_from
    body = memoryview(data)[_PREAMBLE_BYTES:]

    def after_header(offset: int) -> int:
        (frame_id_bytes,) = read_count(body, offset + _STAMP_BYTES)
        return offset + _STAMP_BYTES + 4 + frame_id_bytes

    places = []
    try:
        offset = after_header(0)
        offset += -offset % 4
        (count,) = read_count(body, offset)
        offset += 4
        for _ in range(count):
            offset = after_header(offset)
            offset += -offset % 8
            places.append(complex(*read_place(body, offset)))
            offset += _POSE_BYTES
    except struct.error:
        raise BadMessageError("it is cut short") from None
    return finite(np.array(places, dtype=complex))
