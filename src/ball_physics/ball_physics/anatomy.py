"""The avatar as rigid parts, hinges and masses, and as a URDF for PyBullet.

Ball joints are three hinges in a row, since PyBullet gives its spherical joints no limits.
"""

from typing import NamedTuple
from xml.etree import ElementTree as xml

import numpy as np
from numpy.typing import ArrayLike

from ball_motion import limits
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, LINEAGE, SIDES, Skeleton, both

USUAL_KG = 65.1
FOOT_WIDTH = 0.095
FOOT_HEIGHT = 0.06
HEEL_LENGTH, TOE_LENGTH = 0.068, 0.06
"""Metres of sole behind the ankle and beyond the toe joint, on the standard avatar."""
SIDEWAYS_LIMIT = 1.4
"""Radians. The middle one of three hinges stays short of gimbal lock."""
THINNEST_CAPSULE = 0.015
"""Metres of radius. Thinner capsules, such as eyes, do not collide."""
SHORTEST_PART = 0.15
"""Metres, for a part's inertia."""
LEAST_INERTIA = 0.006
"""kg m^2. Lighter parts would make the simulation jitter."""
SPACER_KG, SPACER_INERTIA = 0.02, 0.002
"""The links between a ball joint's hinges need some mass."""


class _Kind(NamedTuple):
    """A kind of part, such as a thigh, named after the joint at its base.

    `axes` are those of its hinges, in order, and `torque` is their strength in N m. `mass_share` is of the whole body
    (after Dempster). Its centre of mass is `centre_share` of the way to the joint `tip`.
    """

    axes: str
    torque: float
    mass_share: float
    tip: str
    centre_share: float = 0.45


_KINDS = {
    "pelvis": _Kind(axes="", torque=0, mass_share=0.142, tip="spine", centre_share=0.0),
    "spine": _Kind(axes="yxz", torque=250, mass_share=0.139, tip="chest"),
    "chest": _Kind(axes="yxz", torque=220, mass_share=0.216, tip="neck"),
    "neck": _Kind(axes="yxz", torque=40, mass_share=0.081, tip="head", centre_share=1.3),
    "shoulder": _Kind(axes="yxz", torque=70, mass_share=0.028, tip="elbow"),
    "elbow": _Kind(axes="y", torque=55, mass_share=0.022, tip="hand"),
    "hip": _Kind(axes="yxz", torque=200, mass_share=0.1, tip="knee"),
    "knee": _Kind(axes="y", torque=220, mass_share=0.0465, tip="ankle"),
    "ankle": _Kind(axes="yx", torque=130, mass_share=0.0145, tip="toe"),
}


def kind_of(joint: str) -> str:
    """Return a joint's name without its side."""
    return joint.rpartition("_")[2]


PARTS = [joint for joint in JOINTS if kind_of(joint) in _KINDS]
"""The rigid parts, each named after the joint at its base."""
PART_JOINTS = np.array([INDEX[part] for part in PARTS])
OWNER = np.array([np.flatnonzero(LINEAGE[joint, PART_JOINTS])[-1] for joint in range(len(JOINTS))])
"""The index of the part that carries each of the avatar's joints."""
SHARES = np.array([_KINDS[kind_of(part)].mass_share for part in PARTS])
"""Each part's share of the body's mass."""
FEET = [PARTS.index(f"{side}_ankle") for side in SIDES]
HINGES = [(part, axis) for part in PARTS for axis in _KINDS[kind_of(part)].axes]
TORQUES = np.array([_KINDS[kind_of(part)].torque for part, _ in HINGES], dtype=float)
"""Each hinge's strength in N m, at USUAL_KG."""


def _hinge_range(part: str, axis: str) -> Array:
    entry = INDEX[part], "xyz".index(axis)
    bounds = np.array([limits.LOWEST[entry], limits.HIGHEST[entry]])
    return bounds.clip(-SIDEWAYS_LIMIT, SIDEWAYS_LIMIT) if axis == "x" else bounds


RANGES = np.column_stack([_hinge_range(part, axis) for part, axis in HINGES])
"""The lowest and highest angle of each hinge, in radians: (2, hinges)."""


def sole(skeleton: Skeleton) -> Array:
    """Return the corners (4, 3) of a sole, in the ankle's frame."""
    heel = -HEEL_LENGTH * skeleton.scale
    tip = skeleton.offsets[INDEX["l_toe"], 0] + TOE_LENGTH * skeleton.scale
    edges = -FOOT_WIDTH / 2, FOOT_WIDTH / 2
    return np.array([(x, y, -skeleton.ankle_height) for x in (heel, tip) for y in edges])


def centres(skeleton: Skeleton) -> Array:
    """Return each part's centre of mass in its joint's frame: (parts, 3)."""
    rest = skeleton.rest_positions
    rows = []
    for part in PARTS:
        kind = _KINDS[kind_of(part)]
        tip = part.replace(kind_of(part), kind.tip)
        rows.append((rest[INDEX[tip]] - rest[INDEX[part]]) * kind.centre_share)
    return np.array(rows)


def urdf(skeleton: Skeleton, kilograms: float) -> str:
    """Return the body as URDF text. Its movable joints are HINGES, in order."""
    robot = xml.Element("robot", name="avatar")
    body = body_of(skeleton)
    rest = skeleton.rest_positions
    # A hand gives way at the wrist, which has no hinge here. If it collided, the arm would stand on its fingertips.
    collides = (body.radii > THINNEST_CAPSULE) & ~np.isin(body.joints, both("hand"))
    for index, (part, centre) in enumerate(zip(PARTS, centres(skeleton))):
        axes = _KINDS[kind_of(part)].axes
        spacer_count = max(len(axes) - 1, 0)
        mass = SHARES[index] * kilograms - SPACER_KG * spacer_count
        capsules = np.flatnonzero((OWNER[body.joints] == index) & collides)
        link = _add_link(robot, part, mass, centre, _inertia(part, mass, centre, body.radii[capsules].max()))
        if index in FEET:
            _add_shoe(link, sole(skeleton))
        else:
            for capsule in capsules:
                start, end = body.ends[capsule] + rest[body.joints[capsule]] - rest[INDEX[part]]
                _add_capsule(link, start, end, body.radii[capsule])
        if axes:
            _add_hinges(robot, part, axes, rest)
    xml.indent(robot)  # Bullet cuts a line at 8,191 characters, even in the middle of a number.
    return xml.tostring(robot, encoding="unicode")


def _inertia(part: str, mass: float, centre: Array, capsule_radius: float) -> Array:
    """Return the principal moments (3,) of an upright cylinder that is a little wider than the part's capsules."""
    radius = 1.15 * capsule_radius
    # A centre of mass lies a little short of half way along. The neck's is in the head, and tells no length.
    length = SHORTEST_PART if part == "neck" else max(2.2 * float(rot.norm(centre)), SHORTEST_PART)
    across = mass * (3 * radius**2 + length**2) / 12
    along = mass * radius**2 / 2
    return np.maximum([across, across, along], LEAST_INERTIA)


def _words(numbers: ArrayLike) -> str:
    return " ".join(f"{number:.6f}" for number in np.ravel(numbers))


def _add_link(robot: xml.Element, name: str, mass: float, centre: Array, inertia: Array) -> xml.Element:
    link = xml.SubElement(robot, "link", name=name)
    inertial = xml.SubElement(link, "inertial")
    xml.SubElement(inertial, "origin", xyz=_words(centre))
    xml.SubElement(inertial, "mass", value=_words(mass))
    ixx, iyy, izz = map(_words, inertia)
    xml.SubElement(inertial, "inertia", ixx=ixx, iyy=iyy, izz=izz, ixy="0", ixz="0", iyz="0")
    return link


def _add_shape(link: xml.Element, shape: str, centre: Array, rotation: Array, **sizes: str) -> None:
    collision = xml.SubElement(link, "collision")
    xml.SubElement(collision, "origin", xyz=_words(centre), rpy=_words(rot.to_euler("zyx", rotation)[::-1]))
    geometry = xml.SubElement(collision, "geometry")
    xml.SubElement(geometry, shape, sizes)


def _add_shoe(link: xml.Element, corners: Array) -> None:
    """A foot is a box, so that it stands flat."""
    centre = corners.mean(axis=0) + FOOT_HEIGHT / 2 * rot.UP
    size = np.ptp(corners, axis=0) + FOOT_HEIGHT * rot.UP
    _add_shape(link, "box", centre, rot.IDENTITY, size=_words(size))


def _add_capsule(link: xml.Element, start: Array, end: Array, radius: float) -> None:
    axis = end - start
    rotation = rot.between(rot.UP, axis)
    _add_shape(link, "capsule", (start + end) / 2, rotation, radius=_words(radius), length=_words(rot.norm(axis)))


def _add_hinges(robot: xml.Element, part: str, axes: str, rest: Array) -> None:
    """Join a part to the one above it by a hinge for each axis, with a spacer between each two."""
    ancestors = np.flatnonzero(LINEAGE[INDEX[part], PART_JOINTS])  # The last is the part itself.
    parent = PARTS[ancestors[-2]]
    offset = rest[INDEX[part]] - rest[INDEX[parent]]
    for axis in axes:
        if axis == axes[-1]:
            child = part
        else:
            child = f"{part}_{axis}_spacer"
            _add_link(robot, child, SPACER_KG, np.zeros(3), np.full(3, SPACER_INERTIA))
        lower, upper = RANGES[:, HINGES.index((part, axis))]
        joint = xml.SubElement(robot, "joint", name=f"{part}_{axis}", type="revolute")
        xml.SubElement(joint, "parent", link=parent)
        xml.SubElement(joint, "child", link=child)
        xml.SubElement(joint, "origin", xyz=_words(offset))
        xml.SubElement(joint, "axis", xyz=_words(rot.AXES["xyz".index(axis)]))
        xml.SubElement(joint, "limit", lower=_words(lower), upper=_words(upper), effort="0", velocity="40")
        parent = child
        offset = np.zeros(3)
