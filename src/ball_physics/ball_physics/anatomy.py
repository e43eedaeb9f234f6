"""The avatar as hinges and masses, and as a URDF for PyBullet.

Ball joints are three hinges in a row, since PyBullet gives its spherical joints no limits.
"""

from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import limits
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, LINEAGE, SIDES, Skeleton

USUAL_KG = 65.1
# Each part: its hinges, its share of the mass (Dempster), the joint that it reaches to, and the N m of its hinges.
_PARTS = {
    "pelvis": ("", 0.142, "spine", 0),
    "spine": ("yxz", 0.139, "chest", 250),
    "chest": ("yxz", 0.216, "neck", 220),
    "neck": ("yxz", 0.081, "head", 40),
    "shoulder": ("yxz", 0.028, "elbow", 70),
    "elbow": ("y", 0.022, "hand", 55),
    "hip": ("yxz", 0.1, "knee", 200),
    "knee": ("y", 0.0465, "ankle", 220),
    "ankle": ("yx", 0.0145, "toe", 130),
}
PARTS = [joint for joint in JOINTS if joint.rpartition("_")[2] in _PARTS]
PART_JOINTS = np.array([INDEX[part] for part in PARTS])
OWNER = np.array([np.flatnonzero(LINEAGE[joint, PART_JOINTS])[-1] for joint in range(len(JOINTS))])
"""The part that carries each of the avatar's joints."""
SHARES = np.array([_PARTS[part.rpartition("_")[2]][1] for part in PARTS])
HINGES = [(part, axis) for part in PARTS for axis in _PARTS[part.rpartition("_")[2]][0]]
TORQUES = np.array([_PARTS[part.rpartition("_")[2]][3] for part, _ in HINGES], dtype=float)
RANGES = np.array(
    [[bound[INDEX[part], "xyz".index(axis)] for part, axis in HINGES] for bound in (limits.LOWEST, limits.HIGHEST)]
)
RANGES = np.where([axis == "x" for _, axis in HINGES], RANGES.clip(-1.4, 1.4), RANGES)  # Short of gimbal lock.
FEET = [PARTS.index(f"{side}_ankle") for side in SIDES]
FOOT_WIDTH = 0.095


def sole(skeleton: Skeleton) -> Array:
    """Its corners (4, 3), in the ankle's frame."""
    ends = -0.068 * skeleton.scale, skeleton.offsets[INDEX["l_toe"], 0] + 0.06 * skeleton.scale
    return np.array([(x, y * FOOT_WIDTH / 2, -skeleton.ankle_height) for x in ends for y in (-1, 1)])


def centres(skeleton: Skeleton) -> Array:
    """Each part's centre of mass, in its joint's frame: (parts, 3)."""
    rest = skeleton.rest_positions
    ends = [INDEX[part[: -len(kind)] + _PARTS[kind][2]] for part in PARTS for kind in [part.rpartition("_")[2]]]
    shares = np.array([{"pelvis": 0.0, "neck": 1.3}.get(part, 0.45) for part in PARTS])
    return (rest[ends] - rest[PART_JOINTS]) * shares[:, None]


def urdf(skeleton: Skeleton, kilograms: float) -> str:
    """Its movable joints are HINGES, in order."""
    robot, rest, body = xml.Element("robot", name="avatar"), skeleton.rest_positions, body_of(skeleton)

    def words(numbers: object) -> str:
        return " ".join(f"{number:.6f}" for number in np.ravel(numbers))  # type: ignore[call-overload]

    def link(name: str, mass: float, centre: Array, inertia: Array) -> xml.Element:
        element = xml.SubElement(robot, "link", name=name)
        inertial = xml.SubElement(element, "inertial")
        xml.SubElement(inertial, "origin", xyz=words(centre))
        xml.SubElement(inertial, "mass", value=words(mass))
        xml.SubElement(
            inertial, "inertia", dict(zip(("ixx", "iyy", "izz"), map(words, inertia))), ixy="0", ixz="0", iyz="0"
        )
        return element

    def shape(element: xml.Element, kind: str, centre: Array, turn: Array, **sizes: str) -> None:
        collision = xml.SubElement(element, "collision")
        xml.SubElement(collision, "origin", xyz=words(centre), rpy=words(rot.to_euler("zyx", turn)[::-1]))
        xml.SubElement(xml.SubElement(collision, "geometry"), kind, sizes)

    spacer = 0.02  # kg. The links between a ball joint's hinges need some mass.
    for number, (part, centre) in enumerate(zip(PARTS, centres(skeleton))):
        axes, origin = [axis for own, axis in HINGES if own == part], rest[INDEX[part]]
        capsules = np.flatnonzero((OWNER[body.joints] == number) & (body.radii > 0.015))
        mass = SHARES[number] * kilograms - spacer * max(len(axes) - 1, 0)
        radius, length = (
            1.15 * body.radii[capsules].max(),
            0.15 if part == "neck" else max(2.2 * float(rot.norm(centre)), 0.15),
        )
        across = mass * (3 * radius**2 + length**2) / 12
        element = link(part, mass, centre, np.maximum([across, across, mass * radius**2 / 2], 0.006))
        if number in FEET:
            corners = sole(skeleton)
            shape(
                element,
                "box",
                corners.mean(axis=0) + 0.03 * rot.UP,
                rot.IDENTITY,
                size=words(np.ptp(corners, axis=0) + 0.06 * rot.UP),
            )
        for capsule in capsules if number not in FEET else ():
            start, end = body.ends[capsule] + rest[body.joints[capsule]] - origin
            sizes = {"radius": words(body.radii[capsule]), "length": words(rot.norm(end - start))}
            shape(element, "capsule", (start + end) / 2, rot.between(rot.UP, end - start), **sizes)
        above = PARTS[np.flatnonzero(LINEAGE[INDEX[part], PART_JOINTS])[-2]] if axes else ""
        offset = origin - rest[INDEX[above or part]]
        for axis in axes:
            child, hinge = part if axis == axes[-1] else f"{part}_{axis}_spacer", HINGES.index((part, axis))
            if child != part:
                link(child, spacer, np.zeros(3), np.full(3, 0.002))
            joint = xml.SubElement(robot, "joint", name=f"{part}_{axis}", type="revolute")
            xml.SubElement(joint, "parent", link=above)
            xml.SubElement(joint, "child", link=child)
            xml.SubElement(joint, "origin", xyz=words(offset))
            xml.SubElement(joint, "axis", xyz=words(rot.AXES["xyz".index(axis)]))
            xml.SubElement(
                joint, "limit", dict(zip(("lower", "upper"), map(words, RANGES[:, hinge]))), effort="0", velocity="40"
            )
            above, offset = child, np.zeros(3)
    xml.indent(robot)  # Bullet cuts a line at 8,191 characters, even in the middle of a number.
    return xml.tostring(robot, encoding="unicode")
