"""Conventional IK over the whole body: damped least squares, within the joints' ranges.

A state is a pose as one row: the pelvis's position, then every joint's rotation vector.
"""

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
"""Metres by which a finger may be missed, and the most of a miss that one step tries to close."""
WIDEST_CHANGE = 0.7
"""Radians that one step may turn a joint."""
PIN_WEIGHT = 5.0
BALANCE_WEIGHT = 0.6
BALANCE_ROOM, BALANCE_TOLERANCE = 0.06, 0.01
"""Metres that the weight may be from the middle of the planted feet, and by which that may be missed."""
LEAST_DAMPING, MISS_DAMPING = 1e-4, 0.15
"""Damping grows with the square of the worst miss, so that a target out of reach does not make the body shake."""

# How readily each part moves, against a limb's joint of the same range.
_ROOT_READINESS = 0.06
_READINESS = {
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
_RANGES = np.minimum(limits.HIGHEST - limits.LOWEST, 1.5)
_JOINT_FREEDOM = _RANGES**2 * [[_READINESS.get(joint.rpartition("_")[2], 1)] for joint in JOINTS]
_FREEDOM = np.concatenate([[_ROOT_READINESS] * 3, _JOINT_FREEDOM.ravel()])
# The pelvis may go anywhere, but stays upright.
_LOWEST = np.concatenate([[-np.inf] * 3, [-0.5, -0.5, -1.0], limits.LOWEST[1:].ravel()])
_HIGHEST = np.concatenate([[np.inf] * 3, [0.5, 1.1, 1.0], limits.HIGHEST[1:].ravel()])
_MASS_SHARES = centre_of_mass(np.eye(len(JOINTS)))
_SKEW = np.cross(np.eye(3)[:, None], np.eye(3)).transpose(0, 2, 1).reshape(3, 9)
"""A vector times this is its cross-product matrix, flattened."""
_PARENTS = PARENTS.tolist()


def solve(
    state: Array, skeleton: Skeleton, fingers: Sequence[Finger], pins: Sequence[Finger], *, steps: int = 5
) -> Array:
    """A state nearby that meets the fingers and `pins`, with its weight over the pins, or else leans toward them."""
    state = state.clip(_LOWEST, _HIGHEST)
    targets = [*fingers, *pins]
    joints = [INDEX[target.joint] for target in targets]
    origins = np.array([target.origin for target in targets])
    weights = np.repeat([1, PIN_WEIGHT], [len(fingers), len(pins)])
    across = np.array([target.across for target in targets]) * weights[:, None, None]
    free = slice(len(fingers))

    for _ in range(steps):
        matrices, positions = _forward(state, skeleton)
        errors = (across @ (origins - positions[joints])[..., None])[..., 0]
        misses = rot.norm(errors)
        tipping = _tipping(positions, origins[len(fingers) :])
        if misses.max() < TOLERANCE and np.hypot(*tipping) < BALANCE_TOLERANCE:
            break
        errors[free] *= np.minimum(LONGEST_STEP / (misses[free, None] + 1e-9), 1)

        jacobians = _jacobians(state, matrices, positions, joints)
        balance_weight = BALANCE_WEIGHT if tipping.any() else 0.0
        rows = np.vstack([(across @ jacobians[:-1]).reshape(-1, len(state)), balance_weight * jacobians[-1, :2]])
        wanted = np.concatenate([errors.ravel(), balance_weight * tipping])
        damping = LEAST_DAMPING + MISS_DAMPING * min(misses[free].max(initial=0), 0.5) ** 2
        state = _stepped(state, rows, wanted, damping)
    return state


def _forward(state: Array, skeleton: Skeleton) -> tuple[Array, Array]:
    """Each joint's rotation matrix and position, in the world."""
    matrices = rot.to_matrix(rot.from_rotvec(state[3:].reshape(-1, 3)))
    for joint, parent in enumerate(_PARENTS[1:], start=1):
        matrices[joint] = matrices[parent] @ matrices[joint]
    return matrices, state[:3] + LINEAGE @ (matrices[PARENTS] @ skeleton.offsets[..., None])[..., 0]


def _tipping(positions: Array, pinned: Array) -> Array:
    """How far, in x and y, the centre of mass must move to be over some pinned points."""
    if not len(pinned):
        return np.zeros(2)
    gap = (pinned.mean(axis=0) - _MASS_SHARES @ positions)[:2]
    return gap * max(1 - BALANCE_ROOM / (np.hypot(*gap) + 1e-9), 0)


def _jacobians(state: Array, matrices: Array, positions: Array, joints: list[int]) -> Array:
    """Of some joints' positions, and last of the centre of mass: (joints + 1, 3, state)."""
    # A change in a rotation vector turns its joint by the left Jacobian, in the parent's frame.
    vectors = state[3:].reshape(-1, 3)
    angles = rot.norm(vectors)[:, None, None] + 1e-6
    skews = (vectors @ _SKEW).reshape(-1, 3, 3)
    axes = np.eye(3) + (1 - np.cos(angles)) / angles**2 * skews + (angles - np.sin(angles)) / angles**3 * skews @ skews
    axes[1:] = matrices[PARENTS[1:]] @ axes[1:]

    # Each joint carries a point wholly or not at all, and the centre of mass by the share of the mass below it.
    carried = np.vstack([LINEAGE[joints], _MASS_SHARES @ LINEAGE])
    moments = np.concatenate(
        [positions[joints, None] * carried[:-1, :, None], [(LINEAGE.T * _MASS_SHARES) @ positions]]
    )
    levers = ((carried[..., None] * positions - moments) @ _SKEW).reshape(len(carried), -1, 3, 3)
    by_rotations = (levers @ axes).swapaxes(1, 2).reshape(len(carried), 3, -1)
    return np.concatenate([np.tile(np.eye(3), (len(carried), 1, 1)), by_rotations], axis=2)


def _stepped(state: Array, rows: Array, wanted: Array, damping: float) -> Array:
    freedom = _FREEDOM
    for _ in range(2):  # The second time is without the joints that are at a limit and would go past it.
        change = freedom * (np.linalg.solve((rows * freedom) @ rows.T + damping * np.eye(len(wanted)), wanted) @ rows)
        is_blocked = ((state <= _LOWEST) & (change < 0)) | ((state >= _HIGHEST) & (change > 0))
        freedom = np.where(is_blocked, 0.0, freedom)
    return (state + change * min(WIDEST_CHANGE / (abs(change).max() + 1e-9), 1)).clip(_LOWEST, _HIGHEST)
