"""The motions that an arm may make, and the best swing among them. Arrays are over the model's joints."""

import daqp
import numpy as np

from ball_motion.rotations import Array
from ball_robots.braking import acceleration_limits
from ball_robots.keepup.control.model import Model
from ball_robots.keepup.cubic import Cubic

LIMIT_SHARE = 0.75
"""Of each joint's top speed and acceleration, that a trajectory may use."""
TORQUE_SHARE = 0.6
"""The same of its effort. The rest is for the servo, the ball's blow, and what the model has wrong."""
PLANNED_SHARE = 0.94
"""Of those, that a swing is planned for. Its model is linear, so the exact check needs some room."""
RANGE_MARGIN = 0.05
"""Radians."""
CHECKED_SHARES = np.linspace(0, 1, 5)
"""The instants of a cubic at which the limits are checked."""
STOP_SECONDS = (0.06, 0.1, 0.15, 0.25, 0.4, 0.7)
"""The first of these that keeps the limits is the length of a stop. A brisk one leaves time to dip for a low ball."""
TRAVEL_SHARE = 0.2
"""Of the limits, on the way to the ready pose."""
SHORTEST_TRAVEL = 0.5

# Each weight is about the millimetres by which the ball then misses, for each unit of error.
POSE_WEIGHTS = np.array([1000.0, 1000.0, 1500.0, 2000.0, 2000.0])
"""For the paddle's position and tilt. It is wide, so it matters less where on it the ball lands."""
VELOCITY_WEIGHTS = np.array([200.0, 200.0, 300.0, 15.0, 15.0])
ANGLE_WEIGHT, SPEED_WEIGHT, ACCELERATION_WEIGHT = 30.0, 2.0, 0.1
"""These settle what the paddle leaves free."""


class ArmLimits:
    """`acceleration` is the limit that the robot's YAML states in rad/s^2, or 0."""

    def __init__(self, model: Model, acceleration: float) -> None:
        self._model = model
        self._speeds = LIMIT_SHARE * model.top_speeds
        self._accelerations = LIMIT_SHARE * acceleration_limits(model.top_speeds, acceleration)
        self._torques = TORQUE_SHARE * model.efforts
        self._ranges = model.ranges + np.array([[RANGE_MARGIN], [-RANGE_MARGIN]])

    def allow(self, cubic: Cubic) -> bool:
        low, high = self._ranges
        for share in CHECKED_SHARES:
            angles, speeds, accelerations = cubic.at(share * cubic.seconds)
            is_in_range = (low < angles).all() and (angles < high).all()
            is_gentle = (abs(speeds) < self._speeds).all() and (abs(accelerations) < self._accelerations).all()
            is_strong_enough = (abs(self._model.torques(angles, speeds, accelerations)) < self._torques).all()
            if not (is_in_range and is_gentle and is_strong_enough):
                return False
        return True

    def stop(self, angles: Array, speeds: Array) -> Cubic | None:
        """Return an even braking to rest, or None if there is none within the limits."""
        stops = (Cubic(angles, speeds, -speeds / seconds, -speeds / seconds, seconds) for seconds in STOP_SECONDS)
        return next(filter(self.allow, stops), None)

    def travel(self, start: Array, end: Array) -> Cubic:
        """Return a slow move from rest to rest."""
        way = abs(end - start)
        # Such a cubic peaks at 1.5 times its mean speed, and starts at an acceleration of 6 way / t^2.
        for_speed = 1.5 * way / (TRAVEL_SHARE * self._speeds)
        for_acceleration = np.sqrt(6 * way / (TRAVEL_SHARE * self._accelerations))
        seconds = max(for_speed.max(), for_acceleration.max(), SHORTEST_TRAVEL)
        still = np.zeros_like(way)
        return Cubic.between((start, still), (end, still), seconds)

    def swing(
        self, start: tuple[Array, Array], end: tuple[Array, Array], seconds: float, jacobian: Array
    ) -> Cubic | None:
        """Return the cubic within the limits that comes nearest to the `end`'s angles and speeds, or None.

        Nearness is that of the paddle, whose `jacobian` (5, joints) at the end gives its velocity and its tilting.
        The unknowns of the programme are the cubic's first and last accelerations.
        """
        end_angles, end_speeds = end
        coasted_angles, angle_rows, speed_rows = _linear_state(start, seconds, 1.0)
        joints = np.eye(len(end_angles))
        of_angles = np.vstack([POSE_WEIGHTS[:, None] * jacobian, ANGLE_WEIGHT * joints])
        of_speeds = np.vstack([VELOCITY_WEIGHTS[:, None] * jacobian, SPEED_WEIGHT * joints])
        rows = np.vstack([of_angles @ angle_rows, of_speeds @ speed_rows])
        wanted = np.append(of_angles @ (end_angles - coasted_angles), of_speeds @ (end_speeds - start[1]))
        hessian = rows.T @ rows + ACCELERATION_WEIGHT**2 * np.eye(rows.shape[1])

        guards, lower, upper = zip(*self._guards(start, end, seconds))
        bounds = PLANNED_SHARE * np.tile(self._accelerations, 2)
        all_lower = np.concatenate([-bounds, *lower])
        all_upper = np.concatenate([bounds, *upper])
        kinds = np.zeros(len(all_lower), dtype=np.int32)
        solution, _, status, _ = daqp.solve(hessian, -wanted @ rows, np.vstack(guards), all_upper, all_lower, kinds)
        if status < 1:
            return None
        first, last = solution.reshape(2, -1)
        cubic = Cubic(*start, first, last, seconds)
        return cubic if self.allow(cubic) else None

    def _guards(
        self, start: tuple[Array, Array], end: tuple[Array, Array], seconds: float
    ) -> list[tuple[Array, Array, Array]]:
        """Return the limits as rows over the unknowns, each with its lower and upper bounds."""
        guards = []
        speeds = PLANNED_SHARE * self._speeds
        for share in CHECKED_SHARES[1:]:
            coasted_angles, angle_rows, speed_rows = _linear_state(start, seconds, share)
            low, high = self._ranges - coasted_angles
            guards.append((angle_rows, low + RANGE_MARGIN, high - RANGE_MARGIN))
            guards.append((speed_rows, -speeds - start[1], speeds - start[1]))
        torques = PLANNED_SHARE * self._torques
        for state, which in ((start, [1, 0]), (end, [0, 1])):
            self._model.place(*state)
            inertia, bias = self._model.dynamics()
            guards.append((np.hstack([part * inertia for part in which]), -torques - bias, torques - bias))
        return guards


def _linear_state(start: tuple[Array, Array], seconds: float, share: float) -> tuple[Array, Array, Array]:
    """Return the angles to which the joints would coast in a share of a cubic's time.

    With them come the rows (joints, 2 joints) by which its first and last accelerations add to the angles, and to
    the speeds.
    """
    angles, speeds = start
    joints = np.eye(len(angles))
    angle_rows = seconds**2 * np.hstack([(share**2 / 2 - share**3 / 6) * joints, share**3 / 6 * joints])
    speed_rows = seconds * np.hstack([(share - share**2 / 2) * joints, share**2 / 2 * joints])
    return angles + speeds * (share * seconds), angle_rows, speed_rows
