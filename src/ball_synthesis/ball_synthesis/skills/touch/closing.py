"""Conventional IK over the whole body: damped least squares, within the joints' ranges."""

from collections.abc import Sequence

import numpy as np

from ball_motion import limits
from ball_motion import rotations as rot
from ball_motion.fingers import Finger
from ball_motion.mass import centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, LINEAGE, PARENTS, Skeleton

TOLERANCE = 0.002
LONGEST_STEP = 0.25
PIN_WEIGHT, BALANCE_WEIGHT = 5.0, 0.6
BALANCE_ROOM = 0.06
"""Metres that the weight may be from the middle of the planted feet."""
_EASE = {
    "pelvis": 0.15,
    "spine": 0.25,
    "chest": 0.3,
    "neck": 0.3,
    "head": 0.1,
    "clavicle": 0.2,
    "wrist": 0.3,
    "hand": 0.1,
    "toe": 0,
}
_FREEDOM = np.concatenate(
    [
        [0.06] * 3,
        (
            np.minimum(limits.HIGHEST - limits.LOWEST, 1.5) ** 2
            * [[_EASE.get(j.rpartition("_")[2], 1)] for j in JOINTS]
        ).ravel(),
    ]
)
_LOWEST, _HIGHEST = (
    np.concatenate([[far] * 3, bound.ravel()]) for far, bound in ((-np.inf, limits.LOWEST), (np.inf, limits.HIGHEST))
)
_LOWEST[3:6], _HIGHEST[3:6] = [-0.5, -0.5, -1.0], [0.5, 1.1, 1.0]  # The pelvis stays upright.
_MASS = centre_of_mass(np.eye(len(JOINTS)))
_SKEW = np.cross(np.eye(3)[:, None], np.eye(3)).transpose(0, 2, 1).reshape(3, 9)
_PARENTS = PARENTS.tolist()


def closed(
    state: Array,
    skeleton: Skeleton,
    fingers: Sequence[Finger],
    pins: Sequence[Finger],
    *,
    steps: int = 5,
    balance: bool = True,
) -> Array:
    """A state nearby that meets the fingers and `pins`, with its weight over the pins. Out of reach, it leans
    toward them."""
    held, state = [*fingers, *pins], state.clip(_LOWEST, _HIGHEST)
    joints, origins = [INDEX[own.joint] for own in held], np.array([own.origin for own in held])
    across = (
        np.array([own.across for own in held]) * np.repeat([1, PIN_WEIGHT], [len(fingers), len(pins)])[:, None, None]
    )
    carried, middle = (
        np.vstack([LINEAGE[joints], _MASS @ LINEAGE]),
        origins[len(fingers) :].mean(axis=0) if pins and balance else None,
    )
    for _ in range(steps):
        vectors = state[3:].reshape(-1, 3)
        turns = rot.to_matrix(rot.from_rotvec(vectors))
        for joint, parent in enumerate(_PARENTS[1:], start=1):
            turns[joint] = turns[parent] @ turns[joint]
        places = state[:3] + LINEAGE @ (turns[PARENTS] @ skeleton.offsets[..., None])[..., 0]
        errors = (across @ (origins - places[joints])[..., None])[..., 0]
        sizes, tipping = rot.norm(errors), np.zeros(2)
        if middle is not None:
            tipping = (middle - _MASS @ places)[:2]
            tipping *= max(1 - BALANCE_ROOM / (np.hypot(*tipping) + 1e-9), 0)
        if sizes.max() < TOLERANCE and np.hypot(*tipping) < 0.01:
            break
        errors[: len(fingers)] *= np.minimum(LONGEST_STEP / (sizes[: len(fingers), None] + 1e-9), 1)
        # A change in a rotation vector turns its joint by the left Jacobian, in the parent's frame.
        angles, cross = rot.norm(vectors)[:, None, None] + 1e-6, (vectors @ _SKEW).reshape(-1, 3, 3)
        axes = (
            np.eye(3) + (1 - np.cos(angles)) / angles**2 * cross + (angles - np.sin(angles)) / angles**3 * cross @ cross
        )
        axes[1:] = turns[PARENTS[1:]] @ axes[1:]
        moments = np.concatenate([places[joints, None] * carried[:-1, :, None], [(LINEAGE.T * _MASS) @ places]])
        levers = ((carried[..., None] * places - moments) @ _SKEW).reshape(len(carried), -1, 3, 3)
        rows = np.concatenate(
            [np.tile(np.eye(3), (len(carried), 1, 1)), (levers @ axes).swapaxes(1, 2).reshape(len(carried), 3, -1)],
            axis=2,
        )
        rows = np.vstack([(across @ rows[:-1]).reshape(-1, len(state)), rows[-1, :2] * BALANCE_WEIGHT * tipping.any()])
        wanted, freedom = np.concatenate([errors.ravel(), BALANCE_WEIGHT * tipping]), _FREEDOM
        damping = (1e-4 + 0.15 * min(sizes[: len(fingers)].max(initial=0), 0.5) ** 2) * np.eye(len(wanted))
        for _ in range(2):  # Again without the joints that are at a limit and would go past it.
            change = freedom * (np.linalg.solve((rows * freedom) @ rows.T + damping, wanted) @ rows)
            freedom = freedom * ~(((state <= _LOWEST) & (change < 0)) | ((state >= _HIGHEST) & (change > 0)))
        state = (state + change * min(0.7 / (abs(change).max() + 1e-9), 1)).clip(_LOWEST, _HIGHEST)
    return state
