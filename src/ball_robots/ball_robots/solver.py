"""Differential IK: one quadratic programme a frame, on Pinocchio's Jacobians and DAQP, the solver under mink and pink.

Neither of those bounds acceleration together with the distance needed to stop, nor guards capsules on a plain URDF.
"""

import copy
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots.braking import BOTH_WAYS, BRAKING_SHARE, acceleration_limits, clip, speed_bounds
from ball_robots.kinematic_model import build_model, load_pinocchio, moved_pose
from ball_robots.quadratic_programme import QuadraticProgramme

SPEED_SHARE = 0.999
"""The share of its top speed that a joint uses, so that rounding never takes it over."""
LONGEST_FREE_STEP = 0.15
"""Radians. While speed is not limited, a longer step would leave the range in which the Jacobians hold."""
LONGEST_BASE_STEP = 1.0
"""Metres or radians."""
BASE_SPIN_ACCELERATION = 150.0
"""Rad/s^2 about each axis. It is more than a person's pelvis needs, and keeps a guard from flipping the robot."""
STEERING_COST = 100.0
"""The cost of a squared radian by which a steered joint strays. It outweighs posture and damping by far."""
STEERING_SECONDS = 0.04
"""The time constant with which steered joints close the last of the way, so that they arrive gently."""
STEERING_SPEED = 8.0
"""Rad/s. A steered joint goes no faster than a person's arm swings, whatever its motor could do."""
_BASE_FREEDOMS = 6
_TRAVEL, _SPIN = slice(0, 3), slice(3, 6)  # Among the unknowns of a floating robot.
# (v @ _SKEW).reshape(3, 3) is the matrix of the cross product with v.
_SKEW = np.cross(np.eye(3)[:, None], np.eye(3)).transpose(0, 2, 1).reshape(3, 9)


@dataclass(frozen=True, eq=False)
class Site:
    """A frame that is fixed to a link. `transform` (4, 4) takes its points into the link's frame."""

    link: str
    transform: Array


class Steering(NamedTuple):
    """Some joints, by their indices among a solver's free ones, and the angles that they are to go to."""

    joints: Array
    angles: Array


class Solver:
    """A robot's state, and steps of IK on it.

    `positions` (sites, 3) and `rotations` (sites, 3, 3) are those of the sites, in the world. Only joints that move a
    site, mimic none and are not `held` are solved. `free` has their indices among the URDF's moving joints, and
    `angles`, `speeds`, `limits` and `acceleration` are theirs. The unknowns of a step are the base's twist, if it
    floats, and then these.

    A step is linear and a robot is not. `drift` (sites, 3) is how far the last step took each site beyond what its
    Jacobian said. In a smooth motion the next step drifts alike, so a task that allows for it is right to second order.
    """

    def __init__(
        self,
        urdf: Urdf,
        sites: Sequence[Site],
        rest: Array,
        *,
        floats: bool,
        acceleration: float,
        held: Collection[str] = (),
    ) -> None:
        self._urdf = urdf
        self._rest = rest
        self._base_size = _BASE_FREEDOMS if floats else 0

        used = {joint for site in sites for joint in urdf.chain(site.link)}
        drivers = {joint.mimic[0] if joint.mimic else joint.name for joint in used} - set(held)
        self._has_mimics = any(joint.mimic for joint in used)
        self.free = np.array([index for index, name in enumerate(urdf.names) if name in drivers])
        self.limits = urdf.limits[:, self.free].copy()
        self._top_speeds = np.array([urdf.moving[index].speed for index in self.free]) * SPEED_SHARE
        self.acceleration = acceleration_limits(self._top_speeds, acceleration)

        self._model = build_model(urdf, floats)
        self._data = self._model.createData()
        self._jacobians: tuple[Array, Array] | None = None
        self._map_joints()
        self._map_sites(sites)
        self.reset(np.concatenate([np.zeros(3), rot.IDENTITY]))

    def _map_joints(self) -> None:
        """Write the angles of the model's joints as a linear function of the free ones."""
        urdf = self._urdf
        first_joint = 2 if self._base_size else 1  # Pinocchio lists the world first, and then a floating base.
        model_order = [urdf.names.index(name) for name in list(self._model.names)[first_joint:]]
        free_names = [urdf.names[index] for index in self.free]
        self._free_to_model = np.zeros((len(model_order), len(self.free)))
        for row, index in enumerate(model_order):
            joint = urdf.moving[index]
            driver, factor, _ = joint.mimic or (joint.name, 1, 0)
            if driver in free_names:
                self._free_to_model[row, free_names.index(driver)] = factor
        self._model_offsets = self._rest[model_order] - self._free_to_model @ self._rest[self.free]

        base = self._base_size
        self._unknowns_to_model = np.zeros((self._model.nv, base + len(self.free)))
        self._unknowns_to_model[:base, :base] = np.eye(base)
        self._unknowns_to_model[base:, base:] = self._free_to_model

    def _map_sites(self, sites: Sequence[Site]) -> None:
        """Find the model's joint that each site is fixed to, and the Jacobian's columns that move it."""
        model = self._model
        frames = [model.frames[model.getFrameId(site.link, load_pinocchio().BODY)] for site in sites]
        # Pinocchio 2, the last that runs on the numpy of ROS 2 Jazzy, calls it `parent`.
        parents = [frame.parentJoint if hasattr(frame, "parentJoint") else frame.parent for frame in frames]
        self._carriers, self._carrier_of_site = np.unique(parents, return_inverse=True)
        self._site_to_carrier = np.array(
            [frame.placement.homogeneous @ site.transform for frame, site in zip(frames, sites)]
        )
        self._moves_site = np.zeros((len(sites), 3, model.nv))
        for row, parent in enumerate(parents):
            for joint in list(model.supports[parent])[1:]:
                first = model.idx_vs[joint]
                self._moves_site[row, :, first : first + model.nvs[joint]] = 1
        if not self._has_mimics:
            # Each unknown is then one column of the model's, so `jacobians` can drop the others first.
            self._moves_site = abs(self._moves_site @ self._unknowns_to_model)

    def reset(self, base: Array) -> None:
        """Put the robot at rest. `base` (7,) is the root link's position and quaternion."""
        self.base = base
        self.place(self.rest_angles)

    def place(self, angles: Array) -> None:
        """Put the free joints at these angles, at rest."""
        self.angles = angles.clip(*self.limits)
        self._update_sites()
        self._stand_still()

    def _stand_still(self) -> None:
        self.speeds = np.zeros(len(self.free))
        self._spare = np.zeros((2, len(self.free)))  # How much further the last step could have taken each joint.
        self._base_velocity = np.zeros(3)  # It is in the world, and the spin is in the base's frame.
        self._base_spin = np.zeros(3)
        self.drift = np.zeros_like(self.positions)

    def twin(self) -> "Solver":
        """Return a solver for the same robot in the same pose, whose steps leave this one as it is."""
        twin = copy.copy(self)
        twin._data = self._model.createData()
        twin.base = self.base.copy()
        twin.place(self.angles)
        return twin

    @property
    def rest_angles(self) -> Array:
        """The angles of the free joints at rest."""
        return self._rest[self.free]

    @property
    def all_angles(self) -> Array:
        """The angles of all the URDF's moving joints."""
        angles = self._rest.copy()
        angles[self.free] = self.angles
        return self._urdf.with_mimics(angles)

    def jacobians(self) -> tuple[Array, Array]:
        """Return the linear and the angular Jacobian of every site, in the world: (sites, 3, unknowns) each."""
        if self._jacobians is None:
            self._jacobians = self._compute_jacobians()
        return self._jacobians

    def _compute_jacobians(self) -> tuple[Array, Array]:
        twists = self._data.J if self._has_mimics else self._data.J @ self._unknowns_to_model
        # Pinocchio's twists are about the origin. A point p moves at v - p x w.
        crosses = (self._unshifted_positions @ _SKEW).reshape(-1, 3)
        linear = (twists[:3] - (crosses @ twists[3:]).reshape(self._moves_site.shape)) * self._moves_site
        angular = twists[3:] * self._moves_site
        if self._has_mimics:
            return linear @ self._unknowns_to_model, angular @ self._unknowns_to_model
        return linear, angular

    def step(
        self,
        seconds: float,
        *,
        rows: Array,
        wanted: Array,
        guards: Array,
        least: Array,
        posture: float,
        damping: float,
        limited: bool = True,
        steering: Steering | None = None,
        base_acceleration: float = np.inf,
    ) -> None:
        """Move by the least-squares x of `rows @ x = wanted`, with `guards @ x >= least` if the hard limits allow.

        `posture` draws the joints toward rest, and `damping` shortens the step. Without `limited`, only the joints'
        ranges bind, and the robot is left standing still. Joints in `steering` put that before the rows. A floating
        base's origin accelerates by at most `base_acceleration`, in m/s^2.
        """
        base = self._base_size
        if limited:
            speeds = speed_bounds(self.angles, self.speeds, seconds, self.limits, self._top_speeds, self.acceleration)
            joint_bounds = speeds * seconds
        else:
            joint_bounds = (self.limits - self.angles).clip(-LONGEST_FREE_STEP, LONGEST_FREE_STEP)
        bounds = np.empty((2, base + len(self.free)))
        bounds[:, :base] = BOTH_WAYS * LONGEST_BASE_STEP
        bounds[:, base:] = joint_bounds

        hessian = rows.T @ rows
        diagonal = hessian.reshape(-1)[:: len(hessian) + 1]
        diagonal += damping + posture
        gradient = -wanted @ rows
        gradient[base:] += posture * (self.angles - self.rest_angles)
        if steering:
            diagonal[base + steering.joints] += STEERING_COST
            gradient[base + steering.joints] -= STEERING_COST * self._steered_step(steering, seconds)

        problem = QuadraticProgramme(hessian, gradient, guards, least)
        if base and limited:
            change = self._solve_floating(problem, bounds, seconds, base_acceleration)
        else:
            change = problem.solve(bounds)
        self._spare = joint_bounds - change[base:]
        expected = self.positions + self.jacobians()[0] @ change
        self._move(change)
        if limited:
            self.speeds = change[base:] / seconds
            self.drift = self.positions - expected
        else:
            self._stand_still()

    def amend(self, seconds: float, *, rows: Array, wanted: Array, guards: Array, least: Array, damping: float) -> None:
        """Add to the last step, with the joints alone and within the same limits. The arguments are as for `step`."""
        base = self._base_size
        joint_rows = rows[:, base:]
        hessian = joint_rows.T @ joint_rows + damping * np.eye(len(self.free))
        change = QuadraticProgramme(hessian, -wanted @ joint_rows, guards[:, base:], least).solve(self._spare)
        self._spare = self._spare - change
        self.speeds = self.speeds + change / seconds
        self._move(np.concatenate([np.zeros(base), change]))

    def _solve_floating(self, problem: QuadraticProgramme, bounds: Array, seconds: float, acceleration: float) -> Array:
        """Solve a step in which the base keeps to its own limits of acceleration, and note the base's new velocity."""
        base_to_world = load_pinocchio().Quaternion(self.base[3:]).matrix()
        bounds[:, _SPIN] = (self._base_spin + BOTH_WAYS * BASE_SPIN_ACCELERATION * seconds) * seconds
        change = problem.solve(bounds)
        coasting = self._base_velocity @ base_to_world * seconds
        push = change[_TRAVEL] - coasting
        excess = np.sqrt(push @ push) / (acceleration * seconds**2)
        if excess > 1:
            # The limit is a ball, which is not linear. The base is put on it, and the joints make up the rest.
            bounds[:, _TRAVEL] = coasting + push / excess
            change = problem.solve(bounds)
        self._base_velocity = base_to_world @ change[_TRAVEL] / seconds
        self._base_spin = change[_SPIN] / seconds
        return change

    def _move(self, change: Array) -> None:
        if self._base_size:
            self.base = moved_pose(self.base, change[_TRAVEL], change[_SPIN])
        self.angles = clip(self.angles + change[self._base_size :], self.limits[0], self.limits[1])
        self._update_sites()

    def _steered_step(self, steering: Steering, seconds: float) -> Array:
        """Return each joint's step toward its angle, at a pace that it can brake from."""
        way = steering.angles - self.angles[steering.joints]
        stoppable = np.sqrt(BRAKING_SHARE * self.acceleration[steering.joints] * abs(way))
        longest = np.minimum(stoppable, STEERING_SPEED) * seconds
        return (way * (1 - np.exp(-seconds / STEERING_SECONDS))).clip(-longest, longest)

    def shift(self, offset: Array) -> None:
        """Move the whole robot by a vector in the world."""
        self.base[:3] += offset
        self.positions: Array = self.positions + offset

    def _update_sites(self) -> None:
        configuration = self._free_to_model @ self.angles + self._model_offsets
        if self._base_size:
            configuration = np.concatenate([self.base, configuration])
        load_pinocchio().computeJointJacobians(self._model, self._data, configuration)
        placements = self._data.oMi
        carrier_to_world = np.array([placements[joint].homogeneous for joint in self._carriers.tolist()])
        site_to_world = carrier_to_world.take(self._carrier_of_site, axis=0) @ self._site_to_carrier
        self.positions = site_to_world[:, :3, 3].copy()
        self.rotations = site_to_world[:, :3, :3]
        self._unshifted_positions = self.positions  # The Jacobian was made here, and `shift` does not renew it.
        self._jacobians = None
