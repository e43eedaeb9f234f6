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
"""m/s."""
LOWEST_BLOW = 0.3
"""Metres. A foot that is lower is taking a step."""
HARDEST_BLOW = 500.0
"""N s."""
SWEEP_SAMPLES = 4
"""A fist crosses a body's width between two poses, so its way is tried at several points."""
_STRIKERS = [INDEX[joint] for joint in STRIKING_KG]


def blow(before: Take, attacker: Take, seconds: float, target: Take, power: float) -> tuple[str, Array] | None:
    """The body part that is hit between two poses, and the impulse in N s. A powerful blow has more body behind it."""
    start = before.positions()[0, _STRIKERS]
    end = attacker.positions()[0, _STRIKERS]
    velocities = (end - start) / seconds
    swept = start + (end - start) * np.linspace(0, 1, SWEEP_SAMPLES)[:, None, None]

    body = body_of(target.skeleton)
    axes = np.broadcast_to(body.axes(target), (*swept.shape[:2], len(body.radii), 2, 3))
    gaps = body.gaps(axes, swept)[0].min(axis=0)
    gaps[(rot.norm(velocities) < SLOWEST_BLOW) | (end[:, 2] < LOWEST_BLOW)] = np.inf
    striker, capsule = np.unravel_index(gaps.argmin(), gaps.shape)
    if gaps[striker, capsule] > FIST_RADIUS:
        return None

    kilograms = list(STRIKING_KG.values())[striker] * power**1.5
    size = min(kilograms * rot.norm(velocities[striker]), HARDEST_BLOW)
    # The impulse goes half along the limb's way, flattened, and half through the target, as the attacker's weight does.
    along = rot.unit(velocities[striker]) * [1, 1, 0.5]
    through = rot.unit((target.root[0] - attacker.root[0]) * [1, 1, 0])
    return JOINTS[body.joints[capsule]], size * rot.unit(along + through)
