"""The torques that a motion asks of a robot, by inverse dynamics on its URDF's masses.

With the base's six freedoms first, M a + h = [0, torques] + sum of J^T w over the soles. The first six rows give the
wrench that the floor must supply, and the others then give the torques. Rotors, friction and the ball are left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.reports.masses import build_model
from ball_robots.reports.support import distances_outside, sole_wrenches, zero_moment_points
from ball_robots.trace import Trace, angular_velocities

SMOOTHING_SECONDS = 0.015
"""The blur before the motion is differentiated. It takes out single frames' jitter, and 4 % of a swing at 3 Hz."""
_BASE_FREEDOMS = 6
_FIRST_JOINT = 2  # Pinocchio lists the world first, and then the base.


@dataclass(frozen=True, eq=False)
class Loads:
    """`torques` (frames, joints) are over the URDF's moving joints, in N m, or in N for one that slides.

    `zero_moment_points` (frames, 3) are on the floor, and `outside` (frames,) the metres from them to the planted
    soles. Both are zero for a robot with no feet.
    """

    torques: Array
    zero_moment_points: Array
    outside: Array


class Dynamics:
    """A robot's masses. `feet` are the links that carry its left and right sole, if it has any."""

    def __init__(self, urdf: Urdf, feet: Sequence[str] = ()) -> None:
        import pinocchio

        self._pinocchio = pinocchio
        self._model = build_model(urdf)
        self._data = self._model.createData()
        if not any(inertia.mass > 0 for inertia in list(self._model.inertias)[_FIRST_JOINT:]):
            raise BallError("the URDF gives its moving links no mass; give each an <inertial>")

        names = list(self._model.names)[_FIRST_JOINT:]
        self._model_order = [urdf.names.index(name) for name in names]
        legs = [{joint.name for joint in urdf.chain(foot)} for foot in feet]
        self._in_leg = np.array([[name in leg for name in names] for leg in legs])

        # A mimic has no motor. By virtual work, its torque falls on the joint that it follows.
        self._model_to_motors = np.zeros((len(names), len(names)))
        for row, index in enumerate(self._model_order):
            mimic = urdf.moving[index].mimic
            if mimic and mimic[0] in urdf.names:
                self._model_to_motors[row, urdf.names.index(mimic[0])] = mimic[1]
            else:
                self._model_to_motors[row, index] = 1

    def loads(self, trace: Trace) -> tuple[Loads, Loads]:
        """Return the loads of a motion, and those of standing still in each of its poses."""
        motion = trace.motion
        poses = np.column_stack([motion.base_positions, motion.base_rotations, motion.angles[:, self._model_order]])
        velocities, accelerations = self._rates(trace)
        pinocchio = self._pinocchio
        moving = np.empty_like(velocities)
        still = np.empty_like(velocities)
        for frame, pose in enumerate(poses):
            moving[frame] = pinocchio.rnea(self._model, self._data, pose, velocities[frame], accelerations[frame])
            still[frame] = pinocchio.computeGeneralizedGravity(self._model, self._data, pose)
        if not trace.has_feet:
            return self._on_mount(moving), self._on_mount(still)

        twists = np.empty((len(poses), 6, len(self._model_order)))
        for frame, pose in enumerate(poses):
            twists[frame] = pinocchio.computeJointJacobians(self._model, self._data, pose)[:, _BASE_FREEDOMS:]
        return self._on_feet(moving, twists, trace), self._on_feet(still, twists, trace)

    def _rates(self, trace: Trace) -> tuple[Array, Array]:
        """Return velocities and accelerations (frames, freedoms). The base's are in its own frame."""
        motion = trace.motion
        fps = trace.take.fps
        sigma = SMOOTHING_SECONDS * fps
        rotations = motion.base_rotations
        world_rates = np.column_stack(
            [
                curves.rate_of(motion.base_positions, fps),
                angular_velocities(rotations, fps),
                curves.rate_of(motion.angles[:, self._model_order], fps),
            ]
        )
        velocities = curves.smooth(world_rates, sigma)
        accelerations = curves.rate_of(velocities, fps)
        for rates in (velocities, accelerations):
            rates[:, :3] = rot.unrotate(rotations, rates[:, :3])
            rates[:, 3:6] = rot.unrotate(rotations, rates[:, 3:6])
        # Pinocchio wants the rate of the velocity's components, in a frame that turns.
        accelerations[:, :3] -= rot.cross(velocities[:, 3:6], velocities[:, :3])
        return velocities, accelerations

    def _on_mount(self, forces: Array) -> Loads:
        torques = forces[:, _BASE_FREEDOMS:] @ self._model_to_motors
        return Loads(torques, zero_moment_points=np.zeros((len(forces), 3)), outside=np.zeros(len(forces)))

    def _on_feet(self, forces: Array, twists: Array, trace: Trace) -> Loads:
        """`twists` (frames, 6, joints) are those of a unit speed of each joint, about the world's origin."""
        motion = trace.motion
        force = rot.rotate(motion.base_rotations, forces[:, :3])
        moment = rot.rotate(motion.base_rotations, forces[:, 3:6]) + rot.cross(motion.base_positions, force)
        wrenches = np.column_stack([force, moment])
        carried = (sole_wrenches(wrenches, trace.soles, trace.planted) @ twists * self._in_leg).sum(axis=1)
        return Loads(
            torques=(forces[:, _BASE_FREEDOMS:] - carried) @ self._model_to_motors,
            zero_moment_points=zero_moment_points(wrenches),
            outside=distances_outside(wrenches, trace.soles, trace.planted),
        )
