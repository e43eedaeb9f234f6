"""Differential IK: one quadratic programme a frame, on Pinocchio's Jacobians and DAQP, the solver under mink and pink.

Neither of those bounds acceleration together with the distance needed to stop, nor guards capsules on a plain URDF.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf

SECONDS_TO_SPEED = 0.07
"""A joint with no stated acceleration takes this long to reach its top speed."""
_SOFT = 8
_SKEW = np.cross(np.eye(3)[:, None], np.eye(3)).transpose(0, 2, 1).reshape(3, 9)


def speed_bounds(angles: Array, speeds: Array, step: float, limits: Array, top: Array, acceleration: Array) -> Array:
    """The least and most speed (2, joints) for the next step, such that each joint can still stop within its limits."""
    room, change = np.maximum((limits - angles) * [[-1], [1]], 0), acceleration * step
    most = np.minimum(np.minimum(np.sqrt(1.4 * acceleration * room + change**2 / 4) - change / 2, room / step), top)
    hard = np.minimum(room / step, top)
    low, high = np.maximum(-most[0], speeds - change), np.minimum(most[1], speeds + change)
    return np.array([np.minimum(low, speeds + change), np.maximum(high, speeds - change)]).clip(-hard[0], hard[1])


def _pinocchio() -> Any:
    """It is of the extra `robot`, as DAQP is, and so is imported only when needed."""
    import pinocchio

    return pinocchio


@dataclass(frozen=True, eq=False)
class Site:
    """A frame that is fixed to a link, as a (4, 4) transform in it."""

    link: str
    transform: Array


class Solver:
    """`places` (sites, 3) and `turns` (sites, 3, 3) are where the sites are in the world. Only joints that move a site,
    and mimic none, are solved; `free` has their places among the URDF's moving joints."""

    def __init__(self, urdf: Urdf, sites: Sequence[Site], rest: Array, *, floats: bool, acceleration: float) -> None:
        self._urdf, self._rest, self.base_size = urdf, rest, 6 * floats
        used = {joint for site in sites for joint in urdf.chain(site.link)}
        drivers = {joint.mimic[0] if joint.mimic else joint.name for joint in used}
        self.free = np.array([place for place, name in enumerate(urdf.names) if name in drivers])
        self.limits, self.top = (
            urdf.limits[:, self.free].copy(),
            np.array([urdf.moving[n].speed for n in self.free]) * 0.999,
        )
        self.acceleration = np.full(len(self.free), acceleration) if acceleration else self.top / SECONDS_TO_SPEED
        text = _kinematic_xml(urdf)
        self._model = model = (
            _pinocchio().buildModelFromXML(text, _pinocchio().JointModelFreeFlyer())
            if floats
            else _pinocchio().buildModelFromXML(text)
        )
        self._data, first = model.createData(), 1 + floats
        order = [urdf.names.index(name) for name in list(model.names)[first:]]
        self._spread = np.zeros((len(order), len(self.free)))  # From the free joints to all of Pinocchio's.
        names = [urdf.names[n] for n in self.free]
        for row, joint in enumerate(urdf.moving[n] for n in order):
            driver, factor, _ = joint.mimic or (joint.name, 1, 0)
            if driver in names:
                self._spread[row, names.index(driver)] = factor
        self._others = rest[order] - self._spread @ rest[self.free]
        self._columns = np.zeros((model.nv, self.base_size + len(self.free)))
        self._columns[: self.base_size, : self.base_size], self._columns[self.base_size :, self.base_size :] = (
            np.eye(self.base_size),
            self._spread,
        )
        frames = [model.frames[model.getFrameId(site.link, _pinocchio().BODY)] for site in sites]
        # Pinocchio 2, the last that runs on the numpy of ROS 2 Jazzy, calls it `parent`.
        parents = [frame.parentJoint if hasattr(frame, "parentJoint") else frame.parent for frame in frames]
        self._joints, self._joint_of = np.unique(parents, return_inverse=True)
        self._local = np.array([frame.placement.homogeneous @ site.transform for frame, site in zip(frames, sites)])
        carried = np.zeros((len(sites), 1, model.nv))
        for row, parent in enumerate(parents):
            for joint in list(model.supports[parent])[1:]:
                carried[row, 0, model.idx_vs[joint] : model.idx_vs[joint] + model.nvs[joint]] = 1
        self._carried, self._plain = carried, not any(joint.mimic for joint in used)
        if self._plain:
            self._carried = abs(carried @ self._columns)
        self.reset(np.array([0, 0, 0, 0, 0, 0, 1.0]))

    def reset(self, base: Array) -> None:
        """At rest. `base` is the root link's x, y, z and quaternion."""
        self.base, self.angles, self.speeds = base, self._rest[self.free].clip(*self.limits), np.zeros(len(self.free))
        self._update()

    @property
    def all_angles(self) -> Array:
        """Of the URDF's moving joints."""
        angles = self._rest.copy()
        angles[self.free] = self.angles
        return self._urdf.with_mimics(angles)

    def jacobians(self) -> tuple[Array, Array]:
        """Of each site's place and turn: (sites, 3, unknowns) twice."""
        whole = self._data.J @ self._columns if self._plain else self._data.J
        linear = (whole[:3] - (self._unshifted @ _SKEW).reshape(-1, 3, 3) @ whole[3:]) * self._carried
        angular = whole[3:] * self._carried
        return (linear, angular) if self._plain else (linear @ self._columns, angular @ self._columns)

    def step(
        self,
        seconds: float,
        rows: Array,
        wanted: Array,
        guards: Array,
        least: Array,
        *,
        posture: float,
        damping: float,
        limited: bool = True,
    ) -> None:
        """Move by the least squares of `rows` x = `wanted`, with `guards` x >= `least` if the hard limits allow.

        `posture` draws the joints toward rest. Without `limited`, only their positions are limited.
        """
        size, base = rows.shape[1], self.base_size
        if limited:
            bounds = speed_bounds(self.angles, self.speeds, seconds, self.limits, self.top, self.acceleration) * seconds
        else:
            bounds = (self.limits - self.angles).clip(-0.15, 0.15)
        hessian, slope = rows.T @ rows, -wanted @ rows
        hessian.flat[:: size + 1] += damping + posture
        slope[base:] += posture * (self.angles - self._rest[self.free])
        lower = np.concatenate([[-1.0] * base, bounds[0], least])
        upper = np.concatenate([[1.0] * base, bounds[1], np.full(len(least), 1e3)])
        kinds = np.zeros(len(lower), dtype=np.int32)
        kinds[size:] = _SOFT
        import daqp

        change, _, status, _ = daqp.solve(hessian, slope, np.ascontiguousarray(guards), upper, lower, kinds)
        if status < 1 or not np.isfinite(change).all():
            change = np.zeros(size)
        moved = change[base:].clip(*bounds)
        self.angles, self.speeds = (self.angles + moved).clip(*self.limits), moved / seconds * limited
        if base:
            self.base = _pinocchio().SE3ToXYZQUAT(_pinocchio().XYZQUATToSE3(self.base) * _pinocchio().exp6(change[:6]))
            self.base[3:] /= np.sqrt(self.base[3:] @ self.base[3:])
        self._update()

    def shift(self, by: Array) -> None:
        self.base[:3] += by
        self.places: Array = self.places + by

    def _update(self) -> None:
        angles = self._spread @ self.angles + self._others
        _pinocchio().computeJointJacobians(
            self._model, self._data, np.concatenate([self.base, angles]) if self.base_size else angles
        )
        placed = self._data.oMi
        world = np.array([placed[joint].homogeneous for joint in self._joints.tolist()])[self._joint_of] @ self._local
        self.places, self.turns = world[:, :3, 3], world[:, :3, :3]
        self._unshifted = self.places  # Where they were when the Jacobian was made.


def turn_errors(wanted: Array, turns: Array) -> Array:
    """The rotation vectors (n, 3) from matrices to those wanted, in the world."""
    return np.array([_pinocchio().log3(gap) for gap in wanted @ turns.swapaxes(1, 2)])


def approach(errors: Array, pace: Array, seconds: float, braking: float | Array) -> Array:
    """How far to go in one step after targets (n, 3) that moved by `pace`: no faster than can be braked."""
    lag = errors - pace
    return pace + lag * np.minimum(seconds * np.sqrt(2 * braking / (rot.norm(lag) + 1e-9)), 1)[:, None]


def _kinematic_xml(urdf: Urdf) -> str:
    """The same tree, with nothing in it that Pinocchio's parser might refuse or model otherwise."""
    robot = xml.Element("robot", name="robot")
    for link in (urdf.root, *urdf.above):
        xml.SubElement(robot, "link", name=link)
    for joint in urdf.joints:
        element = xml.SubElement(robot, "joint", name=joint.name, type=joint.kind.replace("continuous", "revolute"))
        turn = rot.to_euler("zyx", rot.from_matrix(joint.origin[:3, :3]))[::-1]
        xyz, rpy, axis = (" ".join(map(str, values.tolist())) for values in (joint.origin[:3, 3], turn, joint.axis))
        parts = {"parent": {"link": joint.parent}, "child": {"link": joint.child}, "origin": {"xyz": xyz, "rpy": rpy}}
        for tag, values in (parts | {"axis": {"xyz": axis}, "limit": {"effort": "1", "velocity": "1"}}).items():
            xml.SubElement(element, tag, values)
    return xml.tostring(robot, encoding="unicode")
