"""One quadratic programme for all of a humanoid's torques.

The unknowns are the accelerations (v,) and a wrench (6,) on each planted sole, in that sole's level frame. The floating
base's dynamics, the joints' limits, and friction and the centre of pressure under each sole are constraints. All else
is a weighted task.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import daqp
import numpy as np

from ball_motion.rotations import Array
from ball_robots.keepup.control.model import Model

FRICTION = 0.6
"""Along each axis. A rubber sole on a hard floor has more."""
SOLE_SHARE = 0.8
"""Of the sole's length and width, within which the centre of pressure stays."""
TORQUE_SHARE = SPEED_SHARE = 0.85
RANGE_MARGIN = 0.01
"""Radians."""
RANGE_HORIZON, SPEED_HORIZON = 0.06, 0.02
"""Seconds for which a joint could keep its acceleration and stay within its range, and its top speed."""
PRESSURE_WEIGHT = 30.0
"""For each N m about the wanted centre of pressure, where a task's weight is for each m/s^2 or rad/s^2."""
WRENCH_WEIGHTS = np.array([0.02, 0.02, 0.005, 0.3, 0.1, 0.1])
"""For each N and N m. They share the load between two feet, and keep it near the middle of each."""
ACCELERATION_WEIGHT = 0.01
_NO_BOUND = 1e30
_SOFT, _EQUALITY = 8, 5
"""DAQP's kinds of constraint."""
_BASE = slice(6)


@dataclass(frozen=True, eq=False)
class Task:
    """The wish that `jacobian` (rows, v) times the accelerations be `wanted` (rows,), with `weights` (rows,)."""

    jacobian: Array
    wanted: Array
    weights: Array


@dataclass(frozen=True, eq=False)
class Support:
    """A planted sole: its `position` (3,), the rotation (3, 3) of its heading, its `jacobian` (6, v) and its `cone`."""

    position: Array
    heading: Array
    jacobian: Array
    cone: Array


def wrench_cone(half_size: Array) -> Array:
    """Return rows (10, 6) that are all negative for a wrench which neither slides, tips nor twists a sole."""
    length, width = SOLE_SHARE * half_size
    per_newton = {0: FRICTION, 1: FRICTION, 3: width, 4: length, 5: FRICTION * length / 2}
    upward = np.eye(6)[2]
    return np.array([sign * np.eye(6)[axis] - most * upward for axis, most in per_newton.items() for sign in (1, -1)])


def solve(
    model: Model, tasks: Sequence[Task], supports: Sequence[Support], pressure: Array
) -> tuple[Array, Array] | None:
    """Return the accelerations (v,) and the torques (joints,), or None if the limits leave no way.

    `pressure` (3,) is where on the floor the centre of pressure should be.
    """
    size = model.size
    unknowns = size + 6 * len(supports)
    inertia, bias = model.dynamics()
    dynamics = np.zeros((size, unknowns))
    dynamics[:, :size] = inertia
    cones = np.zeros((sum(len(support.cone) for support in supports), unknowns))
    moments = np.zeros((2, unknowns))
    for number, support in enumerate(supports):
        wrench = slice(size + 6 * number, size + 6 * number + 6)
        to_world = np.zeros((6, 6))
        to_world[:3, :3] = support.heading
        to_world[3:, 3:] = support.heading
        dynamics[:, wrench] = -support.jacobian.T @ to_world
        cones[len(support.cone) * number : len(support.cone) * (number + 1), wrench] = support.cone
        x, y, _ = support.position - pressure
        moments[:, wrench] = np.array([[0, 0, y, 1, 0, 0], [0, 0, -x, 0, 1, 0]]) @ to_world

    weights = np.concatenate([task.weights for task in tasks])
    rows = weights[:, None] * np.vstack([task.jacobian for task in tasks])
    wanted = weights * np.concatenate([task.wanted for task in tasks])
    smallness = np.concatenate([np.full(size, ACCELERATION_WEIGHT), *[WRENCH_WEIGHTS] * len(supports)])
    hessian = np.diag(smallness**2) + PRESSURE_WEIGHT**2 * moments.T @ moments
    hessian[:size, :size] += rows.T @ rows
    gradient = np.zeros(unknowns)
    gradient[:size] = -wanted @ rows

    least, most = _acceleration_bounds(model)
    efforts = np.zeros(size)
    efforts[model.joints] = TORQUE_SHARE * model.efforts
    lower = np.concatenate([least, -efforts - bias, np.full(len(cones), -_NO_BOUND)])
    upper = np.concatenate([most, efforts - bias, np.zeros(len(cones))])
    kinds = np.zeros(len(lower), dtype=np.int32)
    kinds[size:][_BASE] = _EQUALITY
    kinds[:size][model.joints] = _SOFT
    solution, _, status, _ = daqp.solve(hessian, gradient, np.vstack([dynamics, cones]), upper, lower, kinds)
    if status < 1 or not np.isfinite(solution).all():
        return None
    return solution[:size], (dynamics @ solution + bias)[model.joints]


def _acceleration_bounds(model: Model) -> tuple[Array, Array]:
    speeds = model.v[model.joints]
    coasted = model.angles + speeds * RANGE_HORIZON
    low, high = model.ranges
    top_speeds = SPEED_SHARE * model.top_speeds
    least = np.full(model.size, -_NO_BOUND)
    most = np.full(model.size, _NO_BOUND)
    least[model.joints] = np.maximum(
        2 * (low + RANGE_MARGIN - coasted) / RANGE_HORIZON**2, (-top_speeds - speeds) / SPEED_HORIZON
    )
    most[model.joints] = np.minimum(
        2 * (high - RANGE_MARGIN - coasted) / RANGE_HORIZON**2, (top_speeds - speeds) / SPEED_HORIZON
    )
    return np.minimum(least, most), most
