"""Differential IK: one quadratic programme a frame, on Pinocchio's Jacobians and DAQP, the solver under mink and pink.

Neither of those bounds acceleration together with the distance needed to stop, nor guards capsules on a plain URDF.
Pinocchio and DAQP come with the extra `robot`, so they are imported only when they are needed.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any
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
_NO_BOUND = 1e3
_SOFT_CONSTRAINT = 8  # DAQP's flag for a constraint that gives way when all cannot be met.
_BASE_FREEDOMS = 6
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
    room = np.maximum((limits - angles) * [[-1], [1]], 0)
    legal = np.minimum(room / seconds, top_speeds)
    change = acceleration * seconds
    # This is v^2 = 2 a d, corrected for braking in whole steps.
    stoppable = np.sqrt(2 * BRAKING_SHARE * acceleration * room + change**2 / 4) - change / 2
    safe = np.minimum(stoppable, legal)

    slowest = speeds - change
    fastest = speeds + change
    least = np.minimum(np.maximum(-safe[0], slowest), fastest)
    most = np.maximum(np.minimum(safe[1], fastest), slowest)
    return np.array([least, most]).clip(-legal[0], legal[1])


def _pinocchio() -> Any:
    import pinocchio

    return pinocchio


@dataclass(frozen=True, eq=False)
class Site:
    """A frame that is fixed to a link. `transform` (4, 4) takes its points into the link's frame."""

    link: str
    transform: Array


class Solver:
    """A robot's state, and steps of IK on it.

    `positions` (sites, 3) and `rotations` (sites, 3, 3) are those of the sites, in the world. Only joints that move a
    site, and mimic none, are solved. `free` has their indices among the URDF's moving joints, and `angles`, `speeds`,
    `limits` and `acceleration` are theirs. The unknowns of a step are the base's twist, if it floats, and then these.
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
        self._moves_site = np.zeros((len(sites), 1, model.nv))
        for row, parent in enumerate(parents):
            for joint in list(model.supports[parent])[1:]:
                first = model.idx_vs[joint]
                self._moves_site[row, 0, first : first + model.nvs[joint]] = 1
        if not self._has_mimics:
            # Each unknown is then one column of the model's, so `jacobians` can drop the others first.
            self._moves_site = abs(self._moves_site @ self._unknowns_to_model)

    def reset(self, base: Array) -> None:
        """Put the robot at rest. `base` (7,) is the root link's position and quaternion."""
        self.base = base
        self.angles = self._rest[self.free].clip(*self.limits)
        self.speeds = np.zeros(len(self.free))
        self._update_sites()

    def place(self, angles: Array) -> None:
        """Put the free joints at these angles, at rest."""
        self.angles = angles.clip(*self.limits)
        self.speeds = np.zeros(len(self.free))
        self._update_sites()

    @property
    def all_angles(self) -> Array:
        """The angles of all the URDF's moving joints."""
        angles = self._rest.copy()
        angles[self.free] = self.angles
        return self._urdf.with_mimics(angles)

    def jacobians(self) -> tuple[Array, Array]:
        """Return the linear and the angular Jacobian of every site, in the world: (sites, 3, unknowns) each."""
        twists = self._data.J if self._has_mimics else self._data.J @ self._unknowns_to_model
        # Pinocchio's twists are about the origin. A point p moves at v - p x w.
        crosses = (self._unshifted_positions @ _SKEW).reshape(-1, 3, 3)
        linear = (twists[:3] - crosses @ twists[3:]) * self._moves_site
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
    ) -> None:
        """Move by the least-squares x of `rows @ x = wanted`, with `guards @ x >= least` if the hard limits allow.

        `posture` draws the joints toward rest, and `damping` shortens the step. Without `limited`, only the joints'
        ranges bind, and the robot is left standing still.
        """
        base = self._base_size
        if limited:
            speeds = speed_bounds(self.angles, self.speeds, seconds, self.limits, self._top_speeds, self.acceleration)
            bounds = speeds * seconds
        else:
            bounds = (self.limits - self.angles).clip(-LONGEST_FREE_STEP, LONGEST_FREE_STEP)

        hessian = rows.T @ rows
        hessian.flat[:: len(hessian) + 1] += damping + posture  # This is its diagonal.
        gradient = -wanted @ rows
        gradient[base:] += posture * (self.angles - self._rest[self.free])
        lower = np.concatenate([[-LONGEST_BASE_STEP] * base, bounds[0]])
        upper = np.concatenate([[LONGEST_BASE_STEP] * base, bounds[1]])
        change = _solve(hessian, gradient, lower, upper, guards, least)

        joint_change = change[base:].clip(*bounds)
        self.angles = (self.angles + joint_change).clip(*self.limits)
        self.speeds = joint_change / seconds if limited else np.zeros_like(joint_change)
        if base:
            self.base = _moved_by_twist(self.base, change[:base])
        self._update_sites()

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
        site_to_world = carrier_to_world[self._carrier_of_site] @ self._site_to_carrier
        self.positions = site_to_world[:, :3, 3]
        self.rotations = site_to_world[:, :3, :3]
        self._unshifted_positions = self.positions  # The Jacobian was made here, and `shift` does not renew it.


def _solve(hessian: Array, gradient: Array, lower: Array, upper: Array, guards: Array, least: Array) -> Array:
    """Minimise a quadratic between hard bounds, with soft guards. If that fails, the result is no change."""
    import daqp

    size = len(gradient)
    all_lower = np.concatenate([lower, least])
    all_upper = np.concatenate([upper, np.full(len(least), _NO_BOUND)])
    kinds = np.zeros(len(all_lower), dtype=np.int32)
    kinds[size:] = _SOFT_CONSTRAINT
    solution, _, status, _ = daqp.solve(hessian, gradient, np.ascontiguousarray(guards), all_upper, all_lower, kinds)
    if status < 1 or not np.isfinite(solution).all():
        return np.zeros(size)
    return solution


def _moved_by_twist(pose: Array, twist: Array) -> Array:
    """Return a position and quaternion (7,) after a twist (6,) in its own frame."""
    pinocchio = _pinocchio()
    moved = pinocchio.SE3ToXYZQUAT(pinocchio.XYZQUATToSE3(pose) * pinocchio.exp6(twist))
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
