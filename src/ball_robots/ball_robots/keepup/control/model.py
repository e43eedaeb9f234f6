"""The controller's own model of a robot, in Pinocchio.

Pinocchio's `q` starts with a humanoid's base position and quaternion, and its `v` with the base's velocity and spin
in the base's own frame. The driven joints follow, in Pinocchio's order.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pinocchio as pin

from ball_motion.errors import BallError
from ball_motion.rotations import UP, Array
from ball_robots.keepup.player import Player
from ball_robots.keepup.signals import RobotState

IK_DAMPING = 1e-4
LONGEST_IK_STEP = 0.3
"""Radians. The linear model holds for about this far."""
_WORLD_AXES = pin.LOCAL_WORLD_ALIGNED


@dataclass(frozen=True, eq=False)
class Residual:
    """Rows of an IK problem: the `jacobian` (rows, v) of some quantity, and the `error` (rows,) still to make up."""

    jacobian: Array
    error: Array


class Model:
    """After `place`, it answers for that state. Arrays over joints are in Pinocchio's order, which `order` gives."""

    def __init__(self, player: Player) -> None:
        floating = [pin.JointModelFreeFlyer()] if player.anatomy else []
        try:
            self.pin = pin.buildModelFromXML(player.bare_urdf(), *floating)
        except (RuntimeError, ValueError):
            raise BallError(f"{player.urdf.name}: its masses cannot be read; check it with check_urdf") from None
        self.size: int = self.pin.nv
        self.joints = slice(self.size - len(player.joints), None)
        """Where the joints are in `v`."""
        self._angles = slice(self.pin.nq - len(player.joints), None)
        self.names: list[str] = list(self.pin.names)[1 + len(floating) :]
        self.order = np.array([player.names.index(name) for name in self.names])
        """For each of our joints, its place among the player's."""
        self.player_order = np.argsort(self.order)
        self.ranges = player.ranges[:, self.order]
        self.top_speeds = player.top_speeds[self.order]
        self.efforts = player.efforts[self.order]
        self.pin.armature[self.joints] = player.rotor_inertias[self.order]
        self.data = self.pin.createData()
        self.q: Array = pin.neutral(self.pin)
        self.v: Array = np.zeros(self.size)

    @property
    def angles(self) -> Array:
        return self.q[self._angles]

    def add_frame(self, link: str, frame_to_link: Array) -> int:
        """Return the number of a new frame that is fixed to a link by a transform (4, 4)."""
        parent = self.pin.frames[self.pin.getFrameId(link, pin.BODY)]
        placement = parent.placement * pin.SE3(frame_to_link)
        frame = self.pin.addFrame(pin.Frame(f"frame {self.pin.nframes}", parent.parentJoint, placement, pin.OP_FRAME))
        self.data = self.pin.createData()
        return frame

    def coordinates(self, state: RobotState) -> tuple[Array, Array]:
        """Return `q` and `v` of a humanoid."""
        base = state.base
        q = np.concatenate([base.position, base.rotation, state.angles[self.order]])
        v = np.concatenate([base.velocity, base.spin, state.speeds[self.order]])
        return q, v

    def place(self, q: Array, v: Array | None = None) -> None:
        """Work out the kinematics, with every acceleration at zero."""
        self.q = q
        self.v = np.zeros(self.size) if v is None else v
        pin.computeJointJacobians(self.pin, self.data, q)
        pin.centerOfMass(self.pin, self.data, q, self.v, np.zeros(self.size))

    def pose(self, frame: int) -> tuple[Array, Array]:
        """Return a frame's position, and its rotation (3, 3) into the world."""
        placement = pin.updateFramePlacement(self.pin, self.data, frame)
        return placement.translation.copy(), placement.rotation.copy()

    def jacobian(self, frame: int) -> Array:
        """Return (6, v): the frame's velocity and then its spin, along the world's axes."""
        return pin.getFrameJacobian(self.pin, self.data, frame, _WORLD_AXES)

    def drift(self, frame: int) -> Array:
        """Return the acceleration (6,) that the frame has while no joint accelerates."""
        return pin.getFrameClassicalAcceleration(self.pin, self.data, frame, _WORLD_AXES).vector

    def centre_of_mass(self) -> tuple[Array, Array, Array]:
        """Return its position, its velocity and its drift."""
        return self.data.com[0].copy(), self.data.vcom[0].copy(), self.data.acom[0].copy()

    def angular_momentum_per_mass(self) -> Array:
        """Return it (3,) about the centre of mass, in m^2/s."""
        return pin.computeCentroidalMomentum(self.pin, self.data).angular / self.data.mass[0]

    def centre_of_mass_jacobian(self) -> Array:
        return pin.jacobianCenterOfMass(self.pin, self.data, self.q)

    def dynamics(self) -> tuple[Array, Array]:
        """Return the inertia (v, v), and the torques (v,) of gravity and of the motion. Ask for any `drift` first."""
        return pin.crba(self.pin, self.data, self.q), pin.nonLinearEffects(self.pin, self.data, self.q, self.v)

    def torques(self, q: Array, v: Array, accelerations: Array) -> Array:
        """Return those that a motion needs. It must be placed anew afterwards."""
        return pin.rnea(self.pin, self.data, q, v, accelerations)

    def give(self, frame: int, depth: float, added_inertia: Array | float = 0.0) -> Array:
        """Return the velocity (3,) that a point, `depth` metres under a frame, gains from 1 N s straight upward.

        The joints are free, but for any `added_inertia` (joints,) in kg m^2.
        """
        jacobian = self.jacobian(frame)
        at_point = jacobian[:3] + pin.skew(UP * depth) @ jacobian[3:]
        inertia, _ = self.dynamics()
        added = np.zeros(self.size)
        added[self.joints] = added_inertia
        return at_point @ np.linalg.solve(inertia + np.diag(added), at_point[2])

    def moved(self, q: Array, step: Array) -> Array:
        return pin.integrate(self.pin, q, step)

    def ik_step(self, residuals: Sequence[Residual]) -> None:
        """Take one step of damped least squares from where it is placed, within the joints' ranges."""
        jacobian = np.vstack([residual.jacobian for residual in residuals])
        error = np.concatenate([residual.error for residual in residuals])
        step = np.linalg.solve(jacobian.T @ jacobian + IK_DAMPING * np.eye(self.size), jacobian.T @ error)
        q = self.moved(self.q, step * LONGEST_IK_STEP / max(abs(step).max(), LONGEST_IK_STEP))
        q[self._angles] = q[self._angles].clip(*self.ranges)
        self.place(q)

    def posture_residual(self, angles: Array, weight: float) -> Residual:
        return Residual(weight * np.eye(self.size)[self.joints], weight * (angles - self.angles))


def rotation_error(wanted: Array, actual: Array) -> Array:
    """Return the rotation vector, in the world, that turns one rotation matrix into the wanted one."""
    return pin.log3(wanted @ actual.T)
