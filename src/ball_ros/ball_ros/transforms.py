"""Single transforms: by tf_transformations where ROS has it, and by the library under it elsewhere."""

from collections.abc import Sequence
from math import atan2, hypot

try:
    from tf_transformations import quaternion_from_euler
except ImportError:
    from transforms3d.euler import euler2quat

    def quaternion_from_euler(roll: float, pitch: float, yaw: float) -> list[float]:
        w, x, y, z = euler2quat(roll, pitch, yaw)
        return [x, y, z, w]


def z_axis_along(direction: Sequence[float]) -> list[float]:
    """A quaternion (x, y, z, w) that points the z axis, which is a cylinder's, along a direction."""
    x, y, z = direction
    return list(quaternion_from_euler(0.0, atan2(hypot(x, y), z), atan2(y, x)))
