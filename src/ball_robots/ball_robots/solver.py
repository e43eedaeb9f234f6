"""Differential IK: one quadratic programme a frame, on Pinocchio's Jacobians and DAQP, the solver under mink and pink.

Neither of those bounds acceleration together with the distance needed to stop, nor guards capsules on a plain URDF.
Pinocchio and DAQP come with the extra `robot`, so they are imported only when they are needed.
"""

import copy
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple
from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf

SECONDS_TO_SPEED = 0.07
"""A joint with no stated acceleration takes this long to reach its top speed."""
SPEED_SHARE = 0.999
"""The share of its top speed that a joint uses, so that rounding never takes it over."""
BRAKING_SHARE = 0.7
"""The share of its acceleration with which a joint plans to stop at the end of its range."""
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
_NO_BOUND = 1e3
_SOFT_CONSTRAINT = 8  # DAQP's flag for a constraint that gives way when all cannot be met.
_BASE_FREEDOMS = 6
_TRAVEL, _SPIN = slice(0, 3), slice(3, 6)  # Among the unknowns of a floating robot.
_BOTH_WAYS = np.array([[-1.0], [1.0]])
# (v @ _SKEW).reshape(3, 3) is the matrix of the cross product with v.
_SKEW = np.cross(np.eye(3)[:, None], np.eye(3)).transpose(0, 2, 1).reshape(3, 9)


def acceleration_limits(top_speeds: Array, stated: float) -> Array:
    """Return each joint's limit in rad/s^2. It is the `stated` one, unless that is zero."""
    return np.full(len(top_speeds), stated) if stated else top_speeds / SECONDS_TO_SPEED


def speed_bounds(
    angles: Array, speeds: Array, seconds: float, limits: Array, top_speeds: Array, acceleration: Array
) -> Array:
    """Return the least and most speed (2, joints) for the next step, such that each joint can stop within `limits`.

    Where they conflict, a joint's range and top speed come before its acceleration, and that before braking in time.
    """
    # In these arrays the first row is toward the lower limit, and the second toward the upper.
    room = np.maximum((limits - angles) * _BOTH_WAYS, 0)
    legal = np.minimum(room / seconds, top_speeds)
    change = acceleration * seconds
    # This is v^2 = 2 a d, corrected for braking in whole steps.
    stoppable = np.sqrt(2 * BRAKING_SHARE * acceleration * room + change**2 / 4) - change / 2
    safe = np.minimum(stoppable, legal)

    slowest = speeds - change
    fastest = speeds + change
    least = np.minimum(np.maximum(-safe[0], slowest), fastest)
    most = np.maximum(np.minimum(safe[1], fastest), slowest)
    return _clip(np.array([least, most]), -legal[0], legal[1])


def _clip(values: Array, lower: Array, upper: Array) -> Array:
    """This is `np.clip`, whose checks cost more than its work on arrays this small."""
    return np.minimum(np.maximum(values, lower), upper)


@cache
def _pinocchio() -> Any:
    import pinocchio

    return pinocchio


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

        self._model = _build_model(urdf, floats)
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
        frames = [model.frames[model.getFrameId(site.link, _pinocchio().BODY)] for site in sites]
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
        bounds[:, :base] = _BOTH_WAYS * LONGEST_BASE_STEP
        bounds[:, base:] = joint_bounds

        hessian = rows.T @ rows
        diagonal = hessian.reshape(-1)[:: len(hessian) + 1]
        diagonal += damping + posture
        gradient = -wanted @ rows
        gradient[base:] += posture * (self.angles - self.rest_angles)
        if steering:
            diagonal[base + steering.joints] += STEERING_COST
            gradient[base + steering.joints] -= STEERING_COST * self._steered_step(steering, seconds)

        problem = _Problem(hessian, gradient, guards, least)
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
        change = _Problem(hessian, -wanted @ joint_rows, guards[:, base:], least).solve(self._spare)
        self._spare = self._spare - change
        self.speeds = self.speeds + change / seconds
        self._move(np.concatenate([np.zeros(base), change]))

    def _solve_floating(self, problem: "_Problem", bounds: Array, seconds: float, acceleration: float) -> Array:
        """Solve a step in which the base keeps to its own limits of acceleration, and note the base's new velocity."""
        base_to_world = _pinocchio().Quaternion(self.base[3:]).matrix()
        bounds[:, _SPIN] = (self._base_spin + _BOTH_WAYS * BASE_SPIN_ACCELERATION * seconds) * seconds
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
            self.base = _moved(self.base, change[_TRAVEL], change[_SPIN])
        self.angles = _clip(self.angles + change[self._base_size :], self.limits[0], self.limits[1])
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
        _pinocchio().computeJointJacobians(self._model, self._data, configuration)
        placements = self._data.oMi
        carrier_to_world = np.array([placements[joint].homogeneous for joint in self._carriers.tolist()])
        site_to_world = carrier_to_world.take(self._carrier_of_site, axis=0) @ self._site_to_carrier
        self.positions = site_to_world[:, :3, 3].copy()
        self.rotations = site_to_world[:, :3, :3]
        self._unshifted_positions = self.positions  # The Jacobian was made here, and `shift` does not renew it.
        self._jacobians = None


class _Problem(NamedTuple):
    """To minimise `x @ hessian @ x / 2 + gradient @ x`, with `guards @ x >= least` where that can be."""

    hessian: Array
    gradient: Array
    guards: Array
    least: Array

    def solve(self, bounds: Array) -> Array:
        """Return the best x within hard bounds (2, unknowns). If the search fails, it is the shortest x in them."""
        import daqp

        size = len(self.gradient)
        lower, upper = np.empty((2, size + len(self.least)))
        lower[:size], upper[:size] = bounds
        lower[size:] = self.least
        upper[size:] = _NO_BOUND
        kinds = np.zeros(len(lower), dtype=np.int32)
        kinds[size:] = _SOFT_CONSTRAINT
        guards = np.ascontiguousarray(self.guards)
        solution, _, status, _ = daqp.solve(self.hessian, self.gradient, guards, upper, lower, kinds)
        if status < 1 or not np.isfinite(solution).all():
            solution = np.zeros(size)
        return _clip(solution, bounds[0], bounds[1])


def _moved(pose: Array, travel: Array, turn: Array) -> Array:
    """Return a position and quaternion (7,) after a straight move and a rotation vector, both in its own frame."""
    pinocchio = _pinocchio()
    moved = pinocchio.SE3ToXYZQUAT(pinocchio.XYZQUATToSE3(pose) * pinocchio.SE3(pinocchio.exp3(turn), travel))
    moved[3:] /= np.sqrt(moved[3:] @ moved[3:])
    return moved


def rotation_errors(wanted: Array, rotations: Array) -> Array:
    """Return the rotation vectors (n, 3), in the world, that take matrices (n, 3, 3) to those wanted."""
    log = _pinocchio().log3
    return np.array([log(gap) for gap in wanted @ rotations.swapaxes(1, 2)])


def approach(errors: Array, target_steps: Array, seconds: float, braking: float | Array) -> Array:
    """Return how far (n, 3) to go in one step after targets that have just moved by `target_steps`.

    Each keeps pace with its target, and closes the rest of its error no faster than it can brake.
    """
    lag = errors - target_steps
    share = np.minimum(seconds * np.sqrt(2 * braking / (rot.norm(lag) + 1e-9)), 1)
    return target_steps + lag * share[:, None]


def _build_model(urdf: Urdf, floats: bool) -> Any:
    pinocchio = _pinocchio()
    text = _kinematic_xml(urdf)
    if floats:
        return pinocchio.buildModelFromXML(text, pinocchio.JointModelFreeFlyer())
    return pinocchio.buildModelFromXML(text)


def _kinematic_xml(urdf: Urdf) -> str:
    """Return the same tree, with nothing in it that Pinocchio's parser might refuse or model otherwise."""

    def words(numbers: Array) -> str:
        return " ".join(map(str, numbers.tolist()))

    robot = xml.Element("robot", name="robot")
    for link in (urdf.root, *urdf.above):
        xml.SubElement(robot, "link", name=link)
    for joint in urdf.joints:
        roll_pitch_yaw = rot.to_euler("zyx", rot.from_matrix(joint.origin[:3, :3]))[::-1]
        element = xml.SubElement(robot, "joint", name=joint.name, type=joint.kind.replace("continuous", "revolute"))
        xml.SubElement(element, "parent", link=joint.parent)
        xml.SubElement(element, "child", link=joint.child)
        xml.SubElement(element, "origin", xyz=words(joint.origin[:3, 3]), rpy=words(roll_pitch_yaw))
        xml.SubElement(element, "axis", xyz=words(joint.axis))
        xml.SubElement(element, "limit", effort="1", velocity="1")
    return xml.tostring(robot, encoding="unicode")
