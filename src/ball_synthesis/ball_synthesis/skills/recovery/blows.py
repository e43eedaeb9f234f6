"""Where one avatar's fists and feet meet another's body."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS
from ball_motion.take import Take

STRIKING_KG = {"l_hand": 5.0, "r_hand": 5.0, "l_ankle": 10.0, "r_ankle": 10.0, "l_toe": 10.0, "r_toe": 10.0}
"""The mass that is behind each, about."""
FIST_RADIUS = 0.06
SLOWEST_BLOW = 1.2
_STRIKERS = [INDEX[joint] for joint in STRIKING_KG]


def blow(before: Take, attacker: Take, seconds: float, target: Take, power: float) -> tuple[str, Array] | None:
    """The body part that is hit between two poses, and the impulse in N s. A powerful blow has more body behind it."""
    start, end = (pose.positions()[0, _STRIKERS] for pose in (before, attacker))
    body, velocities = body_of(target.skeleton), (end - start) / seconds
    swept = start + (end - start) * np.linspace(0, 1, 4)[:, None, None]
    gaps = body.gaps(np.broadcast_to(body.axes(target), (*swept.shape[:2], len(body.radii), 2, 3)), swept)[0].min(
        axis=0
    )
    gaps[(rot.norm(velocities) < SLOWEST_BLOW) | (end[:, 2] < 0.3)] = np.inf
    striker, capsule = np.unravel_index(gaps.argmin(), gaps.shape)
    if gaps[striker, capsule] > FIST_RADIUS:
        return None
    size = min(list(STRIKING_KG.values())[striker] * rot.norm(velocities[striker]) * power**1.5, 500)
    through = rot.unit((target.root[0] - attacker.root[0]) * [1, 1, 0])
    return JOINTS[body.joints[capsule]], size * rot.unit(rot.unit(velocities[striker]) * [1, 1, 0.5] + through)
