"""A robot's joints and base, from the messages that carry them."""

from collections.abc import Sequence

import numpy as np
from geometry_msgs.msg import Pose
from sensor_msgs.msg import JointState

from ball_motion.rotations import Array
from ball_ros.convert import finite, to_array, to_rotation
from ball_ros.errors import BadMessageError


def decode_angles(state: JointState, names: Sequence[str]) -> dict[str, float]:
    """Return the angles of those of the `names` that it has. Any other joint is passed over."""
    if len(state.name) != len(state.position):
        raise BadMessageError("it does not have a position for each name")
    angles = {name: angle for name, angle in zip(state.name, state.position) if name in names}
    if not angles:
        raise BadMessageError(f"it names none of the robot's joints, which are {', '.join(names)}")
    finite(np.array(list(angles.values())))
    return angles


def decode_pose(pose: Pose) -> tuple[Array, Array]:
    """Return its position and rotation."""
    return to_array(pose.position), to_rotation(pose.orientation)
