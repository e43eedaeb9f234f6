"""Single vectors and quaternions (x, y, z, w) as plain numbers, which are ten times quicker than arrays of one."""

from collections.abc import Sequence
from math import cos, sin, sqrt

Numbers = Sequence[float]


def ease(share: float) -> float:
    """Rise smoothly from 0 to 1 as the share does, and stay there."""
    if share <= 0:
        return 0.0
    return share * share * (3 - 2 * share) if share < 1 else 1.0


def dot(a: Numbers, b: Numbers) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Numbers, b: Numbers) -> Numbers:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def multiply(a: Numbers, b: Numbers) -> Numbers:
    """Return the rotation that is b and then a."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def rotate(q: Numbers, vector: Numbers) -> Numbers:
    x, y, z, w = q
    vx, vy, vz = vector
    tx = 2 * (y * vz - z * vy)
    ty = 2 * (z * vx - x * vz)
    tz = 2 * (x * vy - y * vx)
    return vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx


def inverse(q: Numbers) -> Numbers:
    return -q[0], -q[1], -q[2], q[3]


def about_y(angle: float) -> Numbers:
    return 0.0, sin(angle / 2), 0.0, cos(angle / 2)


def about_z(angle: float) -> Numbers:
    return 0.0, 0.0, sin(angle / 2), cos(angle / 2)


def between(a: Numbers, b: Numbers) -> Numbers:
    """Return the shortest rotation from direction a to direction b."""
    x, y, z = cross(a, b)
    return _unit(x, y, z, sqrt(dot(a, a) * dot(b, b)) + dot(a, b) + 1e-12)


def blend(a: Numbers, b: Numbers, weight: float) -> Numbers:
    """Blend from a at weight 0 to b at 1 along the shorter arc."""
    kept = 1 - weight if dot(a, b) + a[3] * b[3] >= 0 else weight - 1
    return _unit(
        kept * a[0] + weight * b[0],
        kept * a[1] + weight * b[1],
        kept * a[2] + weight * b[2],
        kept * a[3] + weight * b[3],
    )


def _unit(x: float, y: float, z: float, w: float) -> Numbers:
    size = sqrt(x * x + y * y + z * z + w * w)
    return x / size, y / size, z / size, w / size
